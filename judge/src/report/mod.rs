//! Renderings of the one result value.
//!
//! A report may come from a saved file, so each renderer makes every string safe for its own medium.

mod case;
mod findings;
mod json;
mod list;
mod matrix;
mod outline;
mod progress;
mod screen;
mod terminal;
mod wording;

pub use json::json;
pub use list::list;
pub use progress::Progress;
pub use terminal::{error, terminal};
