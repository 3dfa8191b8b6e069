//! The `scoring` room.
