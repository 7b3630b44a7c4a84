//! Makes the manifest of a new dataset.

use crate::corpus::manifest::{FORMAT_VERSION, FileRecord, Manifest, ProblemRecord, TestRecord};
use crate::dataset::layouts::{DataFile, JudgeFiles, OnlineJudge, Package, Scoring};
use crate::statement::problem::Problem;

/// `command` is the command line that makes the same dataset, or is empty.
pub(super) fn manifest(
    command: &str,
    package: &Package,
    judge: &OnlineJudge,
    judge_files: &JudgeFiles,
) -> Manifest {
    Manifest {
        format_version: FORMAT_VERSION,
        fieldsweep_version: env!("CARGO_PKG_VERSION").to_owned(),
        command: command.to_owned(),
        format: package.problem.shape.format.to_string(),
        layout: judge.name.to_owned(),
        problem: Some(problem_record(package.problem, judge)),
        tests: test_records(package, judge, judge_files),
        unfinished: Vec::new(),
        unfinished_numbers: Vec::new(),
        part: None,
        former_tests: Vec::new(),
        manifest_sha256: None,
        other_files: judge_files.files.iter().map(file_record).collect(),
        file_beside: judge_files.file_beside.as_ref().map(file_record),
    }
}

fn problem_record(problem: &Problem, judge: &OnlineJudge) -> ProblemRecord {
    ProblemRecord {
        format_file: problem.shape.format.toml().to_owned(),
        bounds: problem.shape.bounds(),
        time_limit_seconds: problem.time_limit.as_secs_f64(),
        memory_bytes: problem.memory_limit,
        compare: judge.compare,
        subtasks: problem.subtasks.clone(),
        ignores_dependencies: problem.has_dependencies() && !judge.has_dependencies,
        files: problem.files.clone(),
    }
}

fn test_records(
    package: &Package,
    judge: &OnlineJudge,
    judge_files: &JudgeFiles,
) -> Vec<TestRecord> {
    let mut records = Vec::new();
    for (test, paths) in package.tests.iter().zip(&judge_files.test_paths) {
        // In a manifest, a test that has points earns them by itself.
        let points = if judge.scoring == Scoring::Shared { test.points } else { None };
        records.push(TestRecord {
            name: test.design.name.clone(),
            purpose: test.design.purpose.clone(),
            subtasks: Vec::from_iter(test.subtask),
            points,
            input: test.input.record(&paths.input),
            output: Some(test.answer.record(&paths.answer)),
            unstored_output: None,
            generated: None,
        });
    }
    records
}

fn file_record(file: &DataFile) -> FileRecord {
    file.content.record(&file.path)
}
