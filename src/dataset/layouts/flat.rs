//! Numbered files and nothing else, as QDUOJ and local tools take them.

use super::judge::{FileNames, OnlineJudge};
use super::package::{JudgeFiles, Package, SubtaskTests};
use crate::model::error::Error;

pub(super) static JUDGE: OnlineJudge = OnlineJudge {
    name: "flat",
    default_tests: None,
    has_dependencies: true,
    file_names: FileNames::Any,
    pack,
    ..OnlineJudge::DEFAULT
};

fn pack(package: &Package) -> Result<JudgeFiles, Error> {
    Ok(JudgeFiles {
        test_paths: package.numbered_paths(""),
        upload_advice: upload_advice(package),
        ..JudgeFiles::default()
    })
}

fn upload_advice(package: &Package) -> String {
    let upload = package.upload_zip_advice().to_lowercase();
    let limits = package.limits_in_words();
    let mut advice = format!(
        "For QDUOJ: {upload} as the problem's test cases. Only the manifest holds the limits, \
         {limits}, and any subtasks, so set them on the site."
    );
    if !package.problem.files.is_empty() {
        advice += &format!(" Set the files for input and output to {}.", package.problem.files);
    }

    for SubtaskTests { number, subtask, tests } in package.subtasks() {
        let first = tests.first().unwrap_or(&0) + 1;
        let last = tests.last().unwrap_or(&0) + 1;
        let points = subtask.points;
        advice += &format!(" Subtask {number} is tests {first} to {last}, for {points} points.");
    }
    advice
}
