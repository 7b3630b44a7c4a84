//! What text means, one line at a time, and the message for each fault in it.
//!
//! [`lines`] cuts the text into lines, [`syntax`] reads one line, and [`grammar`] decides which
//! line may follow which. [`diagnose`] words the errors.

pub(super) mod diagnose;
mod excerpt;
pub(super) mod grammar;
pub(super) mod guess;
pub(super) mod lines;
mod mines;
pub(super) mod suggest;
pub(super) mod syntax;
