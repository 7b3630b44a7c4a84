//! Makes the manifest of a new dataset.

use super::draft::Draft;
use crate::corpus::manifest::{
    Base64Bytes, FORMAT_VERSION, FileRecord, Manifest, PresentationRecord, ProblemRecord,
    StoryRecord, TestRecord,
};
use crate::dataset::layouts::{DataFile, JudgeFiles, OnlineJudge, Package, Scoring};
use crate::statement::Story;

/// `command` is the command line that makes the same dataset, or is empty.
pub(super) fn manifest(
    command: &str,
    draft: &Draft,
    package: &Package,
    judge_files: &JudgeFiles,
) -> Manifest {
    let judge = draft.settings.layout.judge();
    Manifest {
        format_version: FORMAT_VERSION,
        fieldsweep_version: env!("CARGO_PKG_VERSION").to_owned(),
        command: command.to_owned(),
        format: package.problem.shape.format.to_string(),
        layout: judge.name.to_owned(),
        problem: Some(problem_record(draft, judge)),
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

fn problem_record(draft: &Draft, judge: &OnlineJudge) -> ProblemRecord {
    let problem = &draft.problem;
    ProblemRecord {
        format_file: problem.shape.format.toml().to_owned(),
        bounds: problem.shape.bounds(),
        time_limit_seconds: problem.time_limit.as_secs_f64(),
        memory_bytes: problem.memory_limit,
        compare: judge.compare,
        subtasks: problem.subtasks.clone(),
        ignores_dependencies: problem.has_dependencies() && !judge.has_dependencies,
        files: problem.files.clone(),
        max_bytes: draft.settings.max_bytes,
        presentation: Some(presentation_record(draft)),
    }
}

fn presentation_record(draft: &Draft) -> PresentationRecord {
    let Draft { settings, problem, .. } = draft;
    let sample_inputs = draft.samples().filter_map(|sample| sample.given.as_ref());
    PresentationRecord {
        lang: problem.lang.to_string(),
        name: settings.name.clone(),
        author: settings.author.clone(),
        license: settings.license.clone(),
        words: problem.words.clone(),
        samples: sample_inputs.map(|input| String::from_utf8_lossy(&input.text).into()).collect(),
        solutions: settings.solutions.iter().map(|solution| solution.file_name.clone()).collect(),
        story: problem.story.as_ref().map(story_record),
        pdf: settings.pdf.clone().map(Base64Bytes),
    }
}

fn story_record(story: &Story) -> StoryRecord {
    let pictures = story.pictures().iter();
    StoryRecord {
        markdown: story.markdown().to_owned(),
        pictures: pictures
            .map(|each| (each.link.clone(), Base64Bytes(each.bytes.clone())))
            .collect(),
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
            subtasks: test.subtasks.to_vec(),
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
