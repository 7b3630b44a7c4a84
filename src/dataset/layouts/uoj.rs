//! UOJ takes numbered tests and a `problem.conf`. A subtask is a range of tests, and a sample is
//! an "extra test".

use super::judge::OnlineJudge;
use super::limits::{JudgeLimits, MIB};
use super::package::{DataFile, JudgeFiles, Package, SubtaskTests, TestPaths};
use crate::corpus::score::shares;
use crate::jobs::check::Compare;
use crate::model::error::Error;
use crate::statement::PictureLinks;

const MIN_OUTPUT_LIMIT_MIB: u64 = 64;

pub(super) static JUDGE: OnlineJudge = OnlineJudge {
    name: "uoj",
    compare: Compare::Uoj,
    limits: JudgeLimits { needs_whole_seconds: true, needs_100_points: true, ..JudgeLimits::NONE },
    // That is the sample, and 20 tests that score.
    default_tests: Some(21),
    shows_sample: true,
    has_dependencies: true,
    pack,
    ..OnlineJudge::DEFAULT
};

fn pack(package: &Package) -> Result<JudgeFiles, Error> {
    let statement = package.statement.markdown_without_title(PictureLinks::BESIDE);
    let mut files = vec![
        DataFile::new("problem.conf", general_settings(package) + &score_settings(package)),
        DataFile::new("statement.md", statement),
    ];
    files.extend(package.picture_files(""));

    let upload_advice = format!(
        "{} on the problem's data page, with hacks turned off, and synchronise. \
         Paste statement.md as the statement.{}",
        package.upload_zip_advice(),
        package.picture_advice()
    );
    Ok(JudgeFiles {
        test_paths: test_paths(package),
        files,
        upload_advice,
        ..JudgeFiles::default()
    })
}

fn scored_test_count(package: &Package) -> usize {
    package.tests.len() - package.sample_count()
}

fn test_paths(package: &Package) -> Vec<TestPaths> {
    let name = package.name;
    let mut paths = Vec::new();
    for number in 1..=package.sample_count() {
        paths.push(TestPaths::in_and_out(&format!("ex_{name}{number}")));
    }
    for number in 1..=scored_test_count(package) {
        paths.push(TestPaths::in_and_out(&format!("{name}{number}")));
    }
    paths
}

/// The first lines of `problem.conf`. Each value is a number or a plain name, so none is quoted.
fn general_settings(package: &Package) -> String {
    let name = package.name;
    let tests = scored_test_count(package);
    let samples = package.sample_count();
    let seconds = package.problem.time_limit.as_secs();
    let memory_limit = package.problem.memory_in_mebibytes();
    let output_limit = output_limit_in_mebibytes(package);
    format!(
        "use_builtin_judger on\n\
         use_builtin_checker lcmp\n\
         n_tests {tests}\n\
         n_ex_tests {samples}\n\
         n_sample_tests {samples}\n\
         input_pre {name}\n\
         input_suf in\n\
         output_pre {name}\n\
         output_suf out\n\
         time_limit {seconds}\n\
         memory_limit {memory_limit}\n\
         output_limit {output_limit}\n"
    )
}

/// Returns a limit that is more than twice the size of the largest answer.
fn output_limit_in_mebibytes(package: &Package) -> u64 {
    let largest_answer = package.tests.iter().map(|test| test.answer.len()).max().unwrap_or(0);
    (2 * largest_answer / MIB + 1).max(MIN_OUTPUT_LIMIT_MIB)
}

/// The lines of `problem.conf` that give the points of each subtask, or else of each test.
fn score_settings(package: &Package) -> String {
    let mut lines = String::new();
    if !package.problem.has_subtasks() {
        for (points, number) in shares(100, scored_test_count(package)).zip(1..) {
            lines += &format!("point_score_{number} {points}\n");
        }
        return lines;
    }

    lines += &format!("n_subtasks {}\n", package.problem.subtasks.len());
    for SubtaskTests { number, subtask, tests } in package.subtasks() {
        // The tests that score are numbered from 1, without the samples.
        let last_test = tests.last().map_or(0, |index| index + 1 - package.sample_count());
        lines += &format!("subtask_end_{number} {last_test}\n");
        lines += &format!("subtask_score_{number} {}\n", subtask.points);
        lines += &dependency_settings(number, &subtask.needs.numbers());
    }
    lines
}

/// The lines that make the subtask with this `number` depend on those that it `needs`.
fn dependency_settings(number: usize, needs: &[usize]) -> String {
    match needs {
        [] => String::new(),
        [only] => format!("subtask_dependence_{number} {only}\n"),
        several => {
            let mut lines = format!("subtask_dependence_{number} many\n");
            for (needed, position) in several.iter().zip(1..) {
                lines += &format!("subtask_dependence_{number}_{position} {needed}\n");
            }
            lines
        }
    }
}
