/// Progress, sent from any thread to whoever draws it.
#[derive(Clone, Debug)]
pub enum Event {
    /// This many more steps are due.
    Planned(u64),
    Finished {
        failed: bool,
    },
    /// What is going on now, in a few words.
    Status(String),
}
