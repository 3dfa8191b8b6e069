//! Renders a `Report` in each output format.
//!
//! A report may come from a saved file, so each renderer escapes every string for its own format.

mod audit;
mod audit_wording;
mod bounds;
mod bundle;
mod case;
mod doctor;
mod events;
mod exported;
mod findings;
mod generated;
mod html;
mod json;
mod junit;
mod list;
mod live;
mod mark;
mod matrix;
mod outline;
mod page_words;
mod plot;
mod progress;
mod readiness;
mod round;
mod screen;
mod search;
mod statement;
mod stream;
mod stress;
mod terminal;
mod verification;
mod wording;

pub use bundle::{bundled, warnings as bundle_warnings};
pub use doctor::doctor;
pub use events::{Knowledge, ProgressState, ShownCase, StreamEvent, Summary};
pub use html::html;
pub use json::{json, json_line};
pub use junit::junit;
pub use list::list;
pub use live::LiveOutput;
pub use progress::Progress;
pub use round::{CPH_IS_LISTENING, added, added_program, added_statement, listening, received, warning};
pub use statement::problem_set;
pub use stream::VerifyStream;
pub use terminal::{diagnoses, error, notes, statements, terminal};

#[cfg(test)]
mod tests;

/// Whether a file that starts with these bytes is the JSON, JUnit or HTML of an earlier report, even if reformatted.
pub fn is_saved_report(start: &[u8]) -> bool {
    let text: String = String::from_utf8_lossy(start).split_whitespace().collect();
    (text.starts_with("{\"schema\":") && text.contains(",\"command\":"))
        || (text.starts_with("<?xml") && text.contains("?><testsuitesname=\"judge\""))
        || (text.starts_with("<!doctypehtml>") && text.contains("·judge</title>"))
}
