use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Weak};

/// Stops all running programs and refuses to start new ones. Clones share their state.
#[derive(Clone, Default)]
pub struct Cancel(Arc<State>);

#[derive(Default)]
struct State {
    triggered: AtomicBool,
    workers: Mutex<Vec<Weak<UnixStream>>>,
}

impl Cancel {
    pub fn trigger(&self) {
        self.0.triggered.store(true, Ordering::SeqCst);
        for socket in self.0.workers.lock().unwrap().iter().filter_map(Weak::upgrade) {
            // To a worker this looks as if the judge had died: it kills its program and exits.
            let _ = socket.shutdown(Shutdown::Write);
        }
    }

    pub fn is_triggered(&self) -> bool {
        self.0.triggered.load(Ordering::SeqCst)
    }

    pub(super) fn register(&self, worker: &Arc<UnixStream>) {
        self.0.workers.lock().unwrap().push(Arc::downgrade(worker));
    }
}
