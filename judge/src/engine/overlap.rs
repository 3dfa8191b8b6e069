//! Several pieces of work that each use the pool, so that one fills the cores that another leaves idle.

use super::Engine;
use crate::error::{Error, IoContext};
use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// How long a result waits for earlier ones, so that quick work is always reported in order.
const MAX_DELAY: Duration = Duration::from_secs(1);

impl Engine {
    /// Starts the items in order, as many at a time as there are jobs. `on_result` gets each result on this thread.
    pub fn overlap<I: Send, T: Send>(
        &self,
        items: Vec<I>,
        work: impl Fn(I) -> Result<T, Error> + Sync,
        on_result: impl FnMut(&T),
    ) -> Result<Vec<T>, Error> {
        let (count, waiting) = (items.len(), Mutex::new(items.into_iter().enumerate()));
        let next = || waiting.lock().unwrap().next();
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for sender in vec![sender; self.jobs().min(count)] {
                let (next, work) = (&next, &work);
                // Sending fails after an error, because the receiver is then dropped.
                let drain = move || std::iter::from_fn(next).all(|(at, item)| sender.send((at, work(item))).is_ok());
                thread::Builder::new().spawn_scoped(scope, drain).context(|| "start a thread".into())?;
            }
            collect(receiver, count, on_result)
        })
    }
}

fn collect<T>(
    receiver: Receiver<(usize, Result<T, Error>)>,
    count: usize,
    mut on_result: impl FnMut(&T),
) -> Result<Vec<T>, Error> {
    let mut results: Vec<Option<T>> = (0..count).map(|_| None).collect();
    let mut unreported: BTreeSet<_> = (0..count).collect();
    loop {
        match receiver.recv_timeout(MAX_DELAY) {
            Ok((at, result)) => results[at] = Some(result?),
            Err(RecvTimeoutError::Timeout) => {
                unreported.retain(|&at| results[at].as_ref().map(&mut on_result).is_none())
            }
            Err(RecvTimeoutError::Disconnected) => return Ok(results.into_iter().flatten().collect()),
        }
        while let Some(result) = unreported.first().and_then(|&at| results[at].as_ref()) {
            on_result(result);
            unreported.pop_first();
        }
    }
}
