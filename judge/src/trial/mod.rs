//! The `trial` room.
