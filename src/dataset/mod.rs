//! Makes datasets for judges, and audits datasets from any source.

pub(crate) mod audit;
mod content;
pub(crate) mod layouts;
pub(crate) mod plan;
