//! Luogu: one flat zip. A test's name has exactly one run of digits, and `config.yml` has an entry
//! for each input.

use serde::Serialize;

use super::caps::{Caps, MB};
use super::{DataFile, OnlineJudge, Package, Packed};
use crate::jobs::check::Compare;
use crate::model::error::Error;

pub(super) static JUDGE: OnlineJudge = OnlineJudge {
    name: "luogu",
    compare: Compare::Luogu,
    caps: Caps { zipped: Some(50 * MB), unzipped: Some(100 * MB), ..Caps::NONE },
    pack,
    ..OnlineJudge::USUAL
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct TestSettings {
    time_limit: u64,
    memory_limit: u64,
    /// Each test has its whole subtask's points, of which the judge is to take the least.
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    subtask_id: Option<usize>,
}

/// A map that keeps the order of the tests.
struct Config<'a>(Vec<(&'a str, TestSettings)>);

impl Serialize for Config<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, test)| (name, test)))
    }
}

fn pack(package: &Package) -> Result<Packed, Error> {
    let (problem, test_paths) = (package.problem, package.numbered(""));
    let entries = package.tests.iter().zip(&test_paths).map(|(test, [input, _])| {
        let score = test.subtask.map(|number| problem.subtasks[number - 1].points);
        (
            &**input,
            TestSettings {
                time_limit: problem.time_limit.as_millis() as u64,
                memory_limit: problem.memory >> 10,
                score,
                subtask_id: test.subtask,
            },
        )
    });
    let config = DataFile::yaml("config.yml", &Config(entries.collect()))?;
    let rule = if problem.subtasks.is_empty() {
        ""
    } else {
        " Then, on the same page, set each subtask to take the least score and the greatest time."
    };
    let upload = format!(
        "{} on the problem's test data page.{rule} The statement is typed on the site.",
        package.zip_first()
    );
    Ok(Packed { test_paths, files: vec![config], upload, ..Packed::default() })
}
