//! DMOJ takes a folder with an `init.yml`, in which a subtask is a "batch". The tests lie beside
//! that file, or in a zip that it names. The judge never looks for `init.yml` inside a zip.

use serde::Serialize;

use super::judge::OnlineJudge;
use super::limits::{JudgeLimits, MIB};
use super::package::{Container, DataFile, JudgeFiles, Package, SubtaskTests, TestPaths};
use crate::corpus::DMOJ_CONFIG_NAME;
use crate::jobs::check::Compare;
use crate::model::error::Error;

pub(super) static JUDGE: OnlineJudge = OnlineJudge {
    name: "dmoj",
    compare: Compare::Dmoj,
    limits: JudgeLimits {
        max_answer_bytes: Some(24 * MIB),
        // If a batch of 0 points fails, the judge skips all the batches after it.
        allows_zero_points: false,
        ..JudgeLimits::NONE
    },
    has_dependencies: true,
    shares_tests: true,
    pack,
    ..OnlineJudge::DEFAULT
};

/// The contents of `init.yml`.
#[derive(Serialize)]
struct Config<'a> {
    /// The name of the zip that holds the tests, unless they lie beside this file.
    #[serde(skip_serializing_if = "Option::is_none")]
    archive: Option<&'a str>,
    test_cases: &'a [Case<'a>],
}

#[derive(Serialize)]
#[serde(untagged)]
enum Case<'a> {
    Single {
        r#in: &'a str,
        out: &'a str,
        /// A test within a batch has no points of its own.
        #[serde(skip_serializing_if = "Option::is_none")]
        points: Option<u32>,
    },
    Batch {
        points: u32,
        /// The numbers of the earlier batches that it depends on.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        dependencies: Vec<usize>,
        batched: Vec<Case<'a>>,
    },
}

impl<'a> Case<'a> {
    fn single(paths: &'a TestPaths, points: Option<u32>) -> Self {
        Self::Single { r#in: &paths.input, out: &paths.answer, points }
    }
}

fn pack(package: &Package) -> Result<JudgeFiles, Error> {
    let test_paths = package.numbered_paths("");
    let test_cases = &test_cases(package, &test_paths);
    let mut files = vec![
        DataFile::yaml(DMOJ_CONFIG_NAME, &Config { archive: None, test_cases })?,
        DataFile::new("statement.md", package.statement.markdown_for_dmoj()),
    ];
    files.extend(package.picture_files(""));

    let mut file_beside = None;
    if let Container::Zip { name, config_name } = package.container {
        let config = Config { archive: Some(name), test_cases };
        file_beside = Some(DataFile::yaml(config_name, &config)?);
    }

    let upload_advice = upload_advice(package);
    Ok(JudgeFiles { test_paths, files, file_beside, upload_advice, ..JudgeFiles::default() })
}

/// Returns a batch for each subtask, or without subtasks a case of one point for each test.
fn test_cases<'a>(package: &Package, test_paths: &'a [TestPaths]) -> Vec<Case<'a>> {
    if !package.problem.has_subtasks() {
        return test_paths.iter().map(|paths| Case::single(paths, Some(1))).collect();
    }

    let mut batches = Vec::new();
    for SubtaskTests { subtask, tests, .. } in package.subtasks() {
        let batched = tests.iter().map(|&index| Case::single(&test_paths[index], None)).collect();
        let dependencies = subtask.needs.numbers();
        batches.push(Case::Batch { points: subtask.points, dependencies, batched });
    }
    batches
}

fn upload_advice(package: &Package) -> String {
    let files = match package.container {
        Container::Zip { config_name, .. } if config_name == DMOJ_CONFIG_NAME => {
            format!("the zip, and the {DMOJ_CONFIG_NAME} beside it")
        }
        Container::Zip { config_name, .. } => {
            format!("the zip, and the {config_name} beside it, renamed {DMOJ_CONFIG_NAME},")
        }
        Container::Folder | Container::Document => "the folder's contents".to_owned(),
    };
    let limits = package.limits_in_words();
    let pictures = package.picture_advice();
    format!(
        "Copy {files} into the problem's folder on the judge; the site's upload form would write \
         an init.yml of its own. On the site, set the limits to {limits}, and paste \
         statement.md.{pictures}"
    )
}
