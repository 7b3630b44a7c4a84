//! Luogu takes one flat zip. A test's name must have exactly one run of digits, and `config.yml`
//! has an entry for each input.

use serde::{Serialize, Serializer};

use super::judge::OnlineJudge;
use super::limits::{JudgeLimits, MB};
use super::package::{DataFile, JudgeFiles, Package, SolvedTest};
use crate::jobs::check::Compare;
use crate::model::error::Error;
use crate::statement::problem::Problem;

pub(super) static JUDGE: OnlineJudge = OnlineJudge {
    name: "luogu",
    compare: Compare::Luogu,
    limits: JudgeLimits {
        max_zipped_bytes: Some(50 * MB),
        max_unzipped_bytes: Some(100 * MB),
        ..JudgeLimits::NONE
    },
    pack,
    ..OnlineJudge::DEFAULT
};

/// The contents of `config.yml`: a map from the name of each input to its settings, in the order of
/// the tests.
struct Config<'a>(Vec<(&'a str, TestSettings)>);

impl Serialize for Config<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, settings)| (name, settings)))
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TestSettings {
    /// In milliseconds.
    time_limit: u64,
    /// In kibibytes.
    memory_limit: u64,
    /// Each test has all the points of its subtask, and the judge must be set to take the minimum.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    subtask_id: Option<usize>,
}

impl TestSettings {
    fn of(test: &SolvedTest, problem: &Problem) -> Self {
        Self {
            time_limit: problem.time_limit.as_millis() as u64,
            memory_limit: problem.memory_limit / 1024,
            score: test.subtask().map(|number| problem.subtasks[number - 1].points),
            subtask_id: test.subtask(),
        }
    }
}

fn pack(package: &Package) -> Result<JudgeFiles, Error> {
    let test_paths = package.numbered_paths("");
    let mut entries = Vec::new();
    for (test, paths) in package.tests.iter().zip(&test_paths) {
        entries.push((paths.input.as_str(), TestSettings::of(test, package.problem)));
    }
    let files = vec![DataFile::yaml("config.yml", &Config(entries))?];

    Ok(JudgeFiles {
        test_paths,
        files,
        upload_advice: upload_advice(package),
        ..JudgeFiles::default()
    })
}

fn upload_advice(package: &Package) -> String {
    let upload = package.upload_zip_advice();
    let subtasks = package.subtask_advice(
        " Then, on the same page, set each subtask to take the least score and the greatest time.",
    );
    format!(
        "{upload} on the problem's test data page.{subtasks} The statement is typed on the site, \
         and `fieldsweep statement` prints it."
    )
}
