//! The manifest of a new dataset.

use crate::corpus::manifest::{FORMAT_VERSION, Manifest, ProblemRecord, TestRecord};
use crate::dataset::layouts::{OnlineJudge, Package, Packed, Scoring};

pub(super) fn manifest(
    command: &str,
    package: &Package,
    judge: &OnlineJudge,
    packed: &Packed,
) -> Manifest {
    let problem = package.problem;
    let tests =
        package.tests.iter().zip(&packed.test_paths).map(|(test, [input, output])| TestRecord {
            name: test.design.name.clone(),
            purpose: test.design.purpose.clone(),
            subtasks: Vec::from_iter(test.subtask),
            points: test.points.filter(|_| judge.scoring == Scoring::Shared),
            input: test.input.record(input),
            output: Some(test.output.record(output)),
            generated: None,
        });
    Manifest {
        format_version: FORMAT_VERSION,
        fieldsweep_version: env!("CARGO_PKG_VERSION").to_owned(),
        command: command.to_owned(),
        format: problem.shape.format.to_string(),
        layout: judge.name.to_owned(),
        problem: Some(ProblemRecord {
            format_file: problem.shape.format.toml().to_owned(),
            bounds: problem.shape.bounds(),
            time_limit_seconds: problem.time_limit.as_secs_f64(),
            memory_bytes: problem.memory,
            compare: judge.compare,
            subtasks: problem.subtasks.clone(),
        }),
        tests: tests.collect(),
        unfinished: Vec::new(),
        former_tests: Vec::new(),
        manifest_sha256: None,
        other_files: packed.files.iter().map(|file| file.content.record(&file.path)).collect(),
        file_beside: packed.beside.as_ref().map(|file| file.content.record(&file.path)),
    }
}
