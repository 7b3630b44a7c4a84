//! Hydro imports a whole problem, with its tests and their `config.yaml` in `testdata/`.

use std::collections::HashSet;
use std::time::Duration;

use serde::Serialize;

use super::judge::{FileNames, OnlineJudge};
use super::limits::{JudgeLimits, MIB};
use super::package::{DataFile, JudgeFiles, Package, SubtaskTests, TestPaths};
use crate::jobs::check::Compare;
use crate::model::error::Error;
use crate::statement::PictureLinks;

/// How a statement refers to the files in `additional_file/`.
const PICTURE_LINKS: PictureLinks = PictureLinks::ByName("file://");

pub(super) static JUDGE: OnlineJudge = OnlineJudge {
    name: "hydro",
    compare: Compare::Hydro,
    limits: JudgeLimits {
        // An upload must have under 100 files, and each test has two.
        max_tests: Some(49),
        max_unzipped_bytes: Some(256 * MIB - 1),
        max_answer_bytes: Some(32 * MIB),
        max_total_time: Some(Duration::from_secs(60)),
        memory: MIB..=512 * MIB,
        // Hydro treats a score of 0 as one that is not set.
        allows_zero_points: false,
        ..JudgeLimits::NONE
    },
    has_dependencies: true,
    shares_tests: true,
    file_names: FileNames::OfOneStem,
    pack,
    ..OnlineJudge::DEFAULT
};

/// The contents of `problem.yaml`.
#[derive(Serialize)]
struct Metadata<'a> {
    title: &'a str,
}

/// The contents of `testdata/config.yaml`.
#[derive(Serialize)]
struct Config {
    r#type: &'static str,
    time: String,
    memory: String,
    checker_type: &'static str,
    /// The `NAME` of a problem whose programs read `NAME.in` and write `NAME.out`.
    #[serde(skip_serializing_if = "Option::is_none")]
    filename: Option<String>,
    subtasks: Vec<ConfigSubtask>,
}

#[derive(Serialize)]
struct ConfigSubtask {
    id: usize,
    score: u32,
    r#type: SubtaskScoring,
    /// The ids of the subtasks that it depends on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    r#if: Vec<usize>,
    cases: Vec<Case>,
}

/// How the scores of a subtask's tests are combined.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum SubtaskScoring {
    Min,
    Sum,
}

#[derive(Serialize)]
struct Case {
    input: String,
    output: String,
}

impl Case {
    fn of(paths: &TestPaths) -> Self {
        Self { input: paths.input.clone(), output: paths.answer.clone() }
    }
}

fn pack(package: &Package) -> Result<JudgeFiles, Error> {
    let mut files = vec![
        DataFile::yaml("problem.yaml", &Metadata { title: &package.problem.title })?,
        DataFile::new("problem.md", package.statement.markdown_without_title(PICTURE_LINKS)),
        DataFile::yaml("testdata/config.yaml", &config(package))?,
    ];
    files.extend(package.picture_files("additional_file/"));
    files.extend(solution_files(package));

    let upload_advice = format!(
        "{} with Import From Hydro, on the problem list. For a problem that exists, upload the \
         files in testdata/ as its test data.",
        package.upload_zip_advice()
    );
    let test_paths = package.numbered_paths("testdata/");
    Ok(JudgeFiles { test_paths, files, upload_advice, ..JudgeFiles::default() })
}

/// Hydro submits each file in `std/` when it imports the problem. The extension names the language.
fn solution_files(package: &Package) -> Vec<DataFile> {
    let mut taken_names = HashSet::new();
    let mut files = Vec::new();
    for solution in package.solutions {
        let extension = solution.extension();
        let language = if extension == "cpp" { "cc" } else { &extension };
        let name = solution.name_in_package(language, &mut taken_names);
        files.push(DataFile::new(format!("std/{name}"), solution.source.clone()));
    }
    files
}

fn config(package: &Package) -> Config {
    Config {
        r#type: "default",
        time: format!("{}ms", package.problem.time_limit.as_millis()),
        memory: format!("{}m", package.problem.memory_in_mebibytes()),
        checker_type: "default",
        filename: package.problem.files.stem().map(str::to_owned),
        subtasks: config_subtasks(package),
    }
}

/// A problem without subtasks gets a single one, in which each test scores by itself.
fn config_subtasks(package: &Package) -> Vec<ConfigSubtask> {
    // The configuration is in the same folder as the tests.
    let paths = package.numbered_paths("");
    if !package.problem.has_subtasks() {
        let cases = paths.iter().map(Case::of).collect();
        return vec![ConfigSubtask {
            id: 1,
            score: 100,
            r#type: SubtaskScoring::Sum,
            r#if: Vec::new(),
            cases,
        }];
    }

    let mut subtasks = Vec::new();
    for SubtaskTests { number, subtask, tests } in package.subtasks() {
        subtasks.push(ConfigSubtask {
            id: number,
            score: subtask.points,
            r#type: SubtaskScoring::Min,
            r#if: subtask.needs.numbers(),
            cases: tests.iter().map(|&index| Case::of(&paths[index])).collect(),
        });
    }
    subtasks
}
