//! The mistakes that people make in these problems, and the tests that catch them.
//!
//! `wrong` holds the wrong solutions, and `designs` builds tests that are aimed at them.
//! `known_tests` runs the one against the other, and `shrink` makes a failing input small. All of
//! them work on a `Grid`, which is a field in memory.

pub(crate) mod designs;
pub(crate) mod grid;
pub(crate) mod known_tests;
pub(crate) mod shrink;
pub(crate) mod wrong;
