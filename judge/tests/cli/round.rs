//! A contestant's folders, tools and templates.

mod adding;
mod beside;
mod bundling;
mod folders;
mod interacting;
mod listening;
mod saved;
mod showing;
mod templates;
