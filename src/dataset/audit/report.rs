//! The report of an audit. The names and the order of these fields are those of its JSON.

use serde::Serialize;

use super::coverage::Coverage;
use crate::bugs::wrong::NotApplicable;
use crate::corpus::Verification;
use crate::corpus::score::Points;
use crate::jobs::check::Compare;
use crate::model::bounds::Subtask;

/// The report of an [`Auditor`](super::Auditor) on one dataset.
///
/// It answers two questions: whether the dataset is correct ([`faults`](Self::faults)), and whether
/// it catches wrong solutions ([`survivors`](Self::survivors)).
#[derive(Debug, Serialize)]
pub struct Audit {
    pub(crate) format: String,
    /// The format was detected and not named, and most answers contradict it. The dataset may
    /// therefore be in another format.
    pub(crate) format_is_contradicted: bool,
    pub(crate) compare: Compare,
    pub(crate) max_rows: u64,
    pub(crate) max_cols: usize,
    /// An input may hold only one field.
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
    /// How the files compare with the manifest, if the set has one.
    pub(crate) manifest: Option<Verification>,
}

/// Which fields the wrong solutions are run on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Rating {
    /// No field. The audit looks only for faults.
    None,
    /// A sample of each test's fields. A small set is rated on every field all the same.
    #[default]
    Sample,
    /// Every field.
    Exact,
}

/// What was found in one test.
#[derive(Debug, Serialize)]
pub(crate) struct TestReport {
    pub name: String,
    pub faults: Vec<TestFault>,
    /// The name of an earlier test with the same input and the same subtasks.
    pub duplicate_of: Option<String>,
    /// Whether the test counts toward the coverage and the catches. For that it must be readable,
    /// and within the limits of the dataset.
    pub rated: bool,
    /// The numbers of the subtasks that it is in.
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

/// How one wrong solution fares on the dataset.
#[derive(Debug, Serialize)]
pub(crate) struct SolutionReport {
    pub name: &'static str,
    pub mistake: &'static str,
    /// A description of a test that catches it.
    pub would_be_caught_by: &'static str,
    pub status: SolutionStatus,
    pub not_applicable_because: Option<NotApplicable>,
    /// The names of the tests that catch it, in their order.
    pub caught_by: Vec<String>,
    /// The score that it would get, unless the dataset's scoring is not known.
    pub score: Option<f64>,
    /// The points that it would earn in each subtask.
    pub subtasks: Vec<Points>,
}

/// How well the tests of one subtask do by themselves.
#[derive(Debug, Serialize)]
pub(crate) struct SubtaskReport {
    #[serde(flatten)]
    pub subtask: Subtask,
    /// The number of its tests.
    pub tests: usize,
    /// The wrong solutions that pass all its tests, although a test within its bounds could catch
    /// them.
    pub survivors: Vec<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum SolutionStatus {
    Caught,
    Survived,
    /// No test within the format and the limits could catch it.
    NotApplicable,
}

impl Audit {
    /// Returns whether the dataset has no [`faults`](Self::faults). A sound dataset can still have
    /// [`survivors`](Self::survivors).
    pub fn is_sound(&self) -> bool {
        self.faults().next().is_none()
    }

    /// Returns a sentence for each fault. A fault is a file that does not match the manifest, an
    /// invalid input, or a wrong or missing answer.
    pub fn faults(&self) -> impl Iterator<Item = &str> {
        let in_manifest = self.manifest.iter().flat_map(|manifest| &manifest.faults);
        let in_tests = self.tests.iter().flat_map(|test| &test.faults).map(|fault| &fault.message);
        in_manifest.chain(in_tests).map(String::as_str)
    }

    /// Returns whether the wrong solutions were run on only a sample of the fields. If so, a field
    /// outside the sample may catch a solution that is reported as a survivor.
    pub fn is_sampled(&self) -> bool {
        self.rating == Rating::Sample
    }

    /// Returns the names of the built-in wrong solutions that pass every test, although some test
    /// could catch them.
    pub fn survivors(&self) -> impl Iterator<Item = &str> {
        self.solutions_with_status(SolutionStatus::Survived).map(|wrong| wrong.name)
    }

    /// Whether a wrong solution survives the whole set, or the tests of one subtask.
    pub(crate) fn is_weak(&self) -> bool {
        self.survivors().next().is_some()
            || self.subtasks.iter().any(|subtask| !subtask.survivors.is_empty())
    }

    /// Returns the whole report as the JSON that `fieldsweep audit --json` prints.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).unwrap_or_default()
    }

    /// The reports of the wrong solutions that have this status.
    pub(crate) fn solutions_with_status(
        &self,
        status: SolutionStatus,
    ) -> impl Iterator<Item = &SolutionReport> {
        self.solutions.iter().filter(move |wrong| wrong.status == status)
    }
}
