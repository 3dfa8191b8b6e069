//! The `prepare` room.
