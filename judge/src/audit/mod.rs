//! Finds the bugs that a problem's cases would let through.

mod cover;
mod mutate;
mod rules;
