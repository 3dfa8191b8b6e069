//! Code shared by the problems' validators and generators. None of it comes from the reference solutions, so that the
//! same misreading of a format cannot go unnoticed in both.

mod generator;
mod rng;
mod validator;

pub use generator::{generate, parse_number};
pub use rng::Rng;
pub use validator::{Reader, Rejection, validate};
