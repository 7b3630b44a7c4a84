//! Numbered files and nothing else, as QDUOJ and local tools take them.

use super::judge::{FileNames, OnlineJudge};
use super::package::{JudgeFiles, Package, SubtaskTests};
use crate::model::error::Error;

pub(super) static JUDGE: OnlineJudge = OnlineJudge {
    name: "flat",
    default_tests: None,
    has_dependencies: true,
    shares_tests: true,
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
        let tests = numbers_in_words(&tests);
        advice += &format!(" Subtask {number} is tests {tests}, for {} points.", subtask.points);
    }
    advice
}

/// The numbers of the tests with these `indices`, as in `1, 4 to 9`.
fn numbers_in_words(indices: &[usize]) -> String {
    let mut runs = Vec::new();
    for run in indices.chunk_by(|earlier, later| earlier + 1 == *later) {
        runs.push(match run {
            [first, .., last] => format!("{} to {}", first + 1, last + 1),
            _ => (run[0] + 1).to_string(),
        });
    }
    runs.join(", ")
}
