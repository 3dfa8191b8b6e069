//! When two programs communicate, their workers regularly tell each other whether their program is busy.

use rustix::net::{RecvFlags, SendFlags, recv, send};
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

/// How long a "busy" message stays valid. Longer than the interval between two samples.
const BUSY_TIMEOUT: Duration = Duration::from_millis(100);

pub struct Partner {
    socket: OwnedFd,
    last_busy: Option<Instant>,
}

impl Partner {
    pub fn new(socket: OwnedFd) -> Self {
        Self { socket, last_busy: None }
    }

    /// Reports whether our program is busy, and returns whether the other is.
    pub fn exchange(&mut self, busy: bool) -> bool {
        if busy {
            let _ = send(&self.socket, &[1], SendFlags::DONTWAIT);
        }
        if let Ok((1.., _)) = recv(&self.socket, &mut [0; 1024], RecvFlags::DONTWAIT) {
            self.last_busy = Some(Instant::now());
        }
        self.last_busy.is_some_and(|last_busy| last_busy.elapsed() < BUSY_TIMEOUT)
    }
}
