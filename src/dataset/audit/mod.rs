//! Audits a dataset from any source. An audit finds the dataset's faults, the kinds of field that
//! it covers, and the wrong solutions that it would let through.
//!
//! `job` has the steps of an audit, and `inspect` those for one test. To *rate* a test is to count
//! its `coverage`, and to run the wrong solutions on it. In a large dataset, they are run on only
//! the fields that `sampler` chooses.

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

pub(crate) use coverage::{Coverage, KindCoverage};
pub use report::Audit;
pub(crate) use report::{Rating, SolutionReport, SolutionStatus, TestReport};
pub use settings::Auditor;
