//! The `stress` room.
