//! Renders a `Report` in each output format.
//!
//! A report may come from a saved file, so each renderer escapes every string for its own format.

mod case;
mod doctor;
mod findings;
mod generated;
mod html;
mod json;
mod junit;
mod list;
mod matrix;
mod outline;
mod plot;
mod progress;
mod screen;
mod search;
mod terminal;
mod wording;

pub use doctor::doctor;
pub use html::html;
pub use json::json;
pub use junit::junit;
pub use list::list;
pub use progress::Progress;
pub use terminal::{error, terminal};

#[cfg(test)]
mod tests;
