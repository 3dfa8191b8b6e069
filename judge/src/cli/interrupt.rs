//! Handles Ctrl-C and SIGTERM.

use super::status::Status;
use crate::exec::process::Cancel;
use signal_hook::consts::{SIGINT, SIGTERM};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// How long the work gets to stop and clean up. Workers kill their programs even if it does not.
const GRACE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Interrupt {
    was_received: AtomicBool,
    current: Mutex<Cancel>,
}

impl Interrupt {
    pub fn install() -> Arc<Self> {
        let interrupt = Arc::new(Self::default());
        if let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM]) {
            let interrupt = interrupt.clone();
            let _ = std::thread::Builder::new().spawn(move || {
                signals.forever().next();
                interrupt.was_received.store(true, SeqCst);
                interrupt.cancel_current();
                std::thread::sleep(GRACE);
                std::process::exit(Status::Interrupted as i32);
            });
        }
        interrupt
    }

    /// For the next piece of work.
    pub fn token(&self) -> Cancel {
        let token = Cancel::default();
        *self.current.lock().unwrap() = token.clone();
        if self.was_received() {
            token.trigger();
        }
        token
    }

    pub fn cancel_current(&self) {
        self.current.lock().unwrap().trigger();
    }

    pub fn was_received(&self) -> bool {
        self.was_received.load(SeqCst)
    }
}
