//! The `compare` room.
