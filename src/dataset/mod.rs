//! Making datasets for judges, and rating anyone's.

pub(crate) mod audit;
mod content;
pub(crate) mod lang;
pub(crate) mod layouts;
pub(crate) mod plan;
pub(crate) mod problem;
pub(crate) mod templates;
