//! Makes datasets for judges, and audits datasets from any source.
//!
//! A *dataset* is a set of tests together with the other files that one judge needs. `plan` chooses
//! and stores its tests, `layouts` arranges them for each judge, and `audit` checks and rates them.

pub(crate) mod audit;
mod content;
pub(crate) mod layouts;
pub(crate) mod plan;
