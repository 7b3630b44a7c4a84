//! The groups of tests in a Kattis package. A group is a folder, and its `testdata.yaml` says how
//! it is scored. Each subtask is a group.

use serde::Serialize;

use super::Dialect;
use crate::dataset::layouts::package::{DataFile, Package, digits};
use crate::model::bounds::Subtask;
use crate::model::error::Error;
use crate::statement::problem::Problem;

const DATA_FOLDER: &str = "data";
pub(super) const SAMPLE_FOLDER: &str = "data/sample";
const SECRET_FOLDER: &str = "data/secret";

/// The contents of a `testdata.yaml`.
#[derive(Serialize)]
struct GroupConfig {
    /// Whether the judge goes on with the group after a test fails.
    on_reject: &'static str,
    /// The minimum and the maximum score.
    range: String,
    /// The score of a test that passes.
    #[serde(skip_serializing_if = "Option::is_none")]
    accept_score: Option<u32>,
    grader_flags: &'static str,
    #[serde(skip_serializing_if = "String::is_empty")]
    input_validator_flags: String,
}

impl GroupConfig {
    /// A group that holds other groups, and judges all of them.
    fn outer(max_score: u64, grader_flags: &'static str) -> Self {
        Self {
            on_reject: "continue",
            range: format!("0 {max_score}"),
            accept_score: None,
            grader_flags,
            input_validator_flags: String::new(),
        }
    }

    fn secret(max_score: u64, dialect: Dialect) -> Self {
        let grader_flags = match dialect {
            Dialect::Kattis => "first_error accept_if_any_accepted",
            Dialect::Domjudge => "sum",
        };
        Self::outer(max_score, grader_flags)
    }

    fn sample(dialect: Dialect) -> Self {
        let grader_flags = match dialect {
            Dialect::Kattis => "first_error",
            Dialect::Domjudge => "sum",
        };
        Self { accept_score: Some(0), ..Self::outer(0, grader_flags) }
    }

    /// A group that earns its points only if all its tests pass. The validator is told its bounds.
    fn subtask(subtask: &Subtask, problem: &Problem) -> Self {
        let bounds = problem.tighter_bounds(subtask);
        let flags: Vec<String> = bounds.iter().map(|(key, max)| format!("{key}={max}")).collect();
        Self {
            on_reject: "break",
            range: format!("0 {}", subtask.points),
            accept_score: Some(subtask.points),
            grader_flags: "min",
            input_validator_flags: flags.join(" "),
        }
    }

    fn file_in(&self, folder: &str) -> Result<DataFile, Error> {
        DataFile::yaml(format!("{folder}/testdata.yaml"), self)
    }
}

/// The folder of the secret tests that are in the subtask with this number, or in none.
pub(super) fn secret_folder(package: &Package, subtask: Option<usize>) -> String {
    let Some(number) = subtask else {
        return SECRET_FOLDER.to_owned();
    };
    let subtask_digits = digits(package.problem.subtasks.len());
    format!("{SECRET_FOLDER}/group{number:0subtask_digits$}")
}

/// Returns the `testdata.yaml` of each group. A problem without subtasks needs none.
pub(super) fn config_files(package: &Package, dialect: Dialect) -> Result<Vec<DataFile>, Error> {
    let problem = package.problem;
    let total = problem.total_points();
    let mut files = Vec::new();
    if total > 0 {
        files.push(GroupConfig::outer(total, "ignore_sample").file_in(DATA_FOLDER)?);
        files.push(GroupConfig::secret(total, dialect).file_in(SECRET_FOLDER)?);
        if package.sample_count() > 0 {
            files.push(GroupConfig::sample(dialect).file_in(SAMPLE_FOLDER)?);
        }
    }

    for (subtask, number) in problem.subtasks.iter().zip(1..) {
        let folder = secret_folder(package, Some(number));
        files.push(GroupConfig::subtask(subtask, problem).file_in(&folder)?);
    }
    Ok(files)
}
