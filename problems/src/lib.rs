//! What the problems' validators and generators share. Nothing here comes from the references,
//! so one misreading of a format cannot hide in both.

mod generator;
mod rng;
mod validator;

pub use generator::{generate, parse_number};
pub use rng::Rng;
pub use validator::{Reader, Rejection, validate};
