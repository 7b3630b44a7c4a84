//! What an audit finds, as data.

use serde::Serialize;

use super::coverage::Coverage;
use crate::bugs::wrong::NotApplicable;
use crate::corpus::Verification;
use crate::corpus::score::Score;
use crate::jobs::check::Compare;
use crate::model::bounds::Subtask;

/// What an [`Auditor`](super::Auditor) finds.
#[derive(Debug, Serialize)]
pub struct Audit {
    pub(crate) format: String,
    /// The format was only detected, and most answers contradict it, so it may be another.
    pub(crate) format_is_contradicted: bool,
    pub(crate) compare: Compare,
    pub(crate) max_rows: u64,
    pub(crate) max_cols: usize,
    pub(crate) single_case: bool,
    pub(crate) tests: Vec<TestReport>,
    pub(crate) answers_without_input: Vec<String>,
    pub(crate) unused_files: Vec<String>,
    pub(crate) coverage: Coverage,
    #[serde(rename = "models")]
    pub(crate) solutions: Vec<SolutionReport>,
    pub(crate) max_fields: Option<u64>,
    pub(crate) subtasks: Vec<SubtaskReport>,
    pub(crate) rating: Rating,
    /// It is `None` for a set that has no manifest.
    pub(crate) manifest: Option<Verification>,
}

/// Which fields the wrong solutions are run on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Rating {
    /// Only faults are looked for.
    None,
    /// A bounded choice of each test's fields. A small set gets an exact rating all the same.
    #[default]
    Sample,
    /// Every field.
    Exact,
}

#[derive(Debug, Serialize)]
pub(crate) struct TestReport {
    pub name: String,
    pub faults: Vec<TestFault>,
    pub duplicate_of: Option<String>,
    /// Whether it counts toward the coverage and the matrix: it can be read, and fits the shape.
    pub rated: bool,
    pub subtasks: Vec<usize>,
}

#[derive(Debug, Serialize)]
pub(crate) struct TestFault {
    pub kind: FaultKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, Serialize, thiserror::Error)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum FaultKind {
    #[error("invalid input")]
    InvalidInput,
    #[error("wrong answer")]
    WrongAnswer,
    #[error("missing answer")]
    MissingAnswer,
}

#[derive(Debug, Serialize)]
pub(crate) struct SolutionReport {
    pub name: &'static str,
    pub mistake: &'static str,
    pub would_be_caught_by: &'static str,
    pub status: SolutionStatus,
    pub not_applicable_because: Option<NotApplicable>,
    /// The names of tests, in their order.
    pub caught_by: Vec<String>,
    #[serde(flatten)]
    pub score: Score,
}

#[derive(Debug, Serialize)]
pub(crate) struct SubtaskReport {
    #[serde(flatten)]
    pub subtask: Subtask,
    pub tests: usize,
    /// The wrong solutions that a test within its bounds could catch, and that none of its own does.
    pub survivors: Vec<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum SolutionStatus {
    Caught,
    Survived,
    NotApplicable,
}

impl Audit {
    /// Whether every input is valid, every answer there and right, and every file as any manifest lists it.
    pub fn is_sound(&self) -> bool {
        self.faults().next().is_none()
    }

    /// A sentence for each file that is not as the manifest lists it, each invalid input, and each wrong or
    /// missing answer.
    pub fn faults(&self) -> impl Iterator<Item = &str> {
        let in_tests = self.tests.iter().flat_map(|test| &test.faults).map(|fault| &fault.message);
        self.manifest
            .iter()
            .flat_map(|manifest| &manifest.faults)
            .chain(in_tests)
            .map(String::as_str)
    }

    /// Whether the wrong solutions were run on only a sample of the fields, so that a survivor may not be one.
    pub fn is_sampled(&self) -> bool {
        self.rating == Rating::Sample
    }

    /// The names of the built-in wrong solutions that no test catches.
    pub fn survivors(&self) -> impl Iterator<Item = &str> {
        self.solutions_that(SolutionStatus::Survived).map(|wrong| wrong.name)
    }

    /// Whether a wrong solution survives the whole set, or the tests of one subtask.
    pub(crate) fn is_weak(&self) -> bool {
        self.survivors().next().is_some()
            || self.subtasks.iter().any(|subtask| !subtask.survivors.is_empty())
    }

    /// All that was found, as the `audit` command prints it.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default()
    }

    pub(crate) fn solutions_that(
        &self,
        status: SolutionStatus,
    ) -> impl Iterator<Item = &SolutionReport> {
        self.solutions.iter().filter(move |wrong| wrong.status == status)
    }
}
