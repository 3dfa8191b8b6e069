//! The `package` room.
