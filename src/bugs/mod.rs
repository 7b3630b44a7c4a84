//! The mistakes that people make in these problems, and the tests that catch them.
//!
//! `wrong` holds the wrong solutions, and `designs` builds tests that are aimed at them.
//! `known_tests` runs the one against the other, and `shrink` makes a failing input small. All of
//! them work on a `Grid`, which is a field in memory.
//!
//! `boundaries` builds the tests for fast programs. Those are too long to hold, so each is a
//! `sequence` of a few fields that repeat, and `offsets` says where its bytes lie.
//!
//! A test *catches* a wrong solution if that solution's output differs from the right one. A wrong
//! solution that no test of a set catches is a *survivor*. One that no test within the problem's
//! format and limits could ever catch is *not applicable*.

pub(crate) mod boundaries;
pub(crate) mod designs;
pub(crate) mod grid;
pub(crate) mod known_tests;
pub(crate) mod offsets;
pub(crate) mod sequence;
pub(crate) mod shrink;
pub(crate) mod wrong;
