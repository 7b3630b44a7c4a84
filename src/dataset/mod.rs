//! Making datasets for judges, and rating anyone's.

pub(crate) mod audit;
mod content;
pub(crate) mod designs;
pub(crate) mod grid;
mod known_tests;
pub(crate) mod lang;
pub(crate) mod layouts;
pub(crate) mod plan;
pub(crate) mod problem;
pub(crate) mod shrink;
pub(crate) mod templates;
pub(crate) mod wrong;

#[cfg(test)]
pub(crate) use known_tests::applicable;
