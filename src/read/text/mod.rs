//! What text means, one line at a time, and the words for each fault in it.

pub(super) mod diagnose;
mod excerpt;
pub(super) mod grammar;
pub(super) mod guess;
pub(crate) mod lines;
pub(super) mod mines;
pub(super) mod syntax;
