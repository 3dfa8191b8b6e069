//! The workers of two programs that talk to each other keep telling each other whether theirs is busy.

use rustix::net::{RecvFlags, SendFlags, recv, send};
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

/// Longer than the gap between two samples.
const BELIEVED: Duration = Duration::from_millis(100);

pub struct Partner {
    socket: OwnedFd,
    heard: Option<Instant>,
}

impl Partner {
    pub fn new(socket: OwnedFd) -> Self {
        Self { socket, heard: None }
    }

    /// Says whether our program is busy, and returns whether the other is.
    pub fn exchange(&mut self, busy: bool) -> bool {
        if busy {
            let _ = send(&self.socket, &[1], SendFlags::DONTWAIT);
        }
        if let Ok((1.., _)) = recv(&self.socket, &mut [0; 1024], RecvFlags::DONTWAIT) {
            self.heard = Some(Instant::now());
        }
        self.heard.is_some_and(|heard| heard.elapsed() < BELIEVED)
    }
}
