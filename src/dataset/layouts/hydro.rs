//! Hydro: a whole problem to import, with its tests and `config.yaml` in `testdata/`.

use std::time::Duration;

use serde::Serialize;

use super::caps::{Caps, MIB};
use super::{DataFile, OnlineJudge, Package, Packed};
use crate::jobs::check::Compare;
use crate::model::error::Error;

pub(super) static JUDGE: OnlineJudge = OnlineJudge {
    name: "hydro",
    compare: Compare::Hydro,
    caps: Caps {
        // An upload must have under 100 files.
        tests: Some(49),
        unzipped: Some(256 * MIB - 1),
        output: Some(32 * MIB),
        total_time: Some(Duration::from_secs(60)),
        memory: MIB..=512 * MIB,
        // A score of 0 counts as not set.
        zero_points: false,
        ..Caps::NONE
    },
    pack,
    ..OnlineJudge::USUAL
};

#[derive(Serialize)]
struct About<'a> {
    title: &'a str,
}

#[derive(Serialize)]
struct Config {
    r#type: &'static str,
    time: String,
    memory: String,
    checker_type: &'static str,
    subtasks: Vec<ConfigSubtask>,
}

#[derive(Serialize)]
struct ConfigSubtask {
    id: usize,
    score: u32,
    r#type: &'static str,
    cases: Vec<Case>,
}

#[derive(Serialize)]
struct Case {
    input: String,
    output: String,
}

fn pack(package: &Package) -> Result<Packed, Error> {
    let names = package.numbered("");
    let cases = |tests: Vec<usize>| {
        tests
            .into_iter()
            .map(|test| names[test].clone())
            .map(|[input, output]| Case { input, output })
            .collect()
    };
    let mut subtasks: Vec<ConfigSubtask> = package
        .groups()
        .map(|(id, subtask, tests)| ConfigSubtask {
            id,
            score: subtask.points,
            r#type: "min",
            cases: cases(tests),
        })
        .collect();
    if subtasks.is_empty() {
        subtasks.push(ConfigSubtask {
            id: 1,
            score: 100,
            r#type: "sum",
            cases: cases((0..names.len()).collect()),
        });
    }
    let (time, memory) = (
        format!("{}ms", package.problem.time_limit.as_millis()),
        format!("{}m", package.mebibytes()),
    );
    let files = vec![
        DataFile::yaml("problem.yaml", &About { title: &package.problem.title })?,
        DataFile::new("problem.md", package.statement.markdown_without_title()),
        DataFile::yaml(
            "testdata/config.yaml",
            &Config { r#type: "default", time, memory, checker_type: "default", subtasks },
        )?,
    ];
    let upload = format!(
        "{} with Import From Hydro, on the problem list. For a problem that exists, upload the files in testdata/ as its test data.",
        package.zip_first()
    );
    Ok(Packed { test_paths: package.numbered("testdata/"), files, upload, ..Packed::default() })
}
