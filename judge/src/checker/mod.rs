//! The `checker` room.
