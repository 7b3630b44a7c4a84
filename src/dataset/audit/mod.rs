//! Audits a dataset from any source. An audit finds the dataset's faults, the kinds of field that
//! it covers, and the wrong solutions that it would let through.

mod catches;
mod coverage;
mod duplicates;
mod extremes;
mod inspect;
mod job;
mod patterns;
mod rate;
mod report;
mod sampler;
mod settings;

pub(crate) use coverage::Coverage;
pub use report::Audit;
pub(crate) use report::{Rating, SolutionReport, SolutionStatus, TestReport};
pub use settings::Auditor;
