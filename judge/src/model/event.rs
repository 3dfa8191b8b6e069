/// A progress event, sent from any thread to the progress display.
#[derive(Clone, Debug)]
pub enum Event {
    /// This many steps were added to the total.
    Planned(u64),
    Finished {
        failed: bool,
    },
    /// The current activity, in a few words.
    Status(String),
}
