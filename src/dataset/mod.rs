//! Making datasets for judges, and rating anyone's.

pub(crate) mod audit;
mod content;
pub(crate) mod layouts;
pub(crate) mod plan;
