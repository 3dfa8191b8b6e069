//! A contestant's folders, tools and templates.

mod adding;
mod folders;
mod listening;
mod saved;
mod showing;
mod templates;
