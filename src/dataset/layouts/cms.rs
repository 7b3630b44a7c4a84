//! CMS takes a task folder for its `italy_yaml` loader. A subtask is a count of consecutive tests.

use serde::Serialize;

use super::judge::{FileNames, OnlineJudge};
use super::limits::JudgeLimits;
use super::package::{DataFile, JudgeFiles, Package, SubtaskTests, TestPaths};
use crate::jobs::check::Compare;
use crate::model::error::Error;
use crate::statement::lang::Lang;

pub(super) static JUDGE: OnlineJudge = OnlineJudge {
    name: "cms",
    compare: Compare::Cms,
    // CMS names tests `000`, `001` and so on, and counts off subtasks in the order of those
    // strings. A name of four digits would be out of order.
    limits: JudgeLimits { max_tests_with_subtasks: Some(1000), ..JudgeLimits::NONE },
    file_names: FileNames::Any,
    pack,
    ..OnlineJudge::DEFAULT
};

/// The contents of `task.yaml`.
#[derive(Serialize)]
struct TaskConfig<'a> {
    name: &'a str,
    title: &'a str,
    primary_language: &'static str,
    /// In seconds.
    time_limit: f64,
    /// In mebibytes.
    memory_limit: u64,
    /// A program uses a standard stream only if the name of its file is given, and is empty.
    infile: &'a str,
    outfile: &'a str,
    token_mode: &'static str,
    public_testcases: &'static str,
    n_input: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    score_type: Option<&'static str>,
    /// Each subtask as `[points, number of tests]`, which is how CMS reads it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    score_type_parameters: Vec<[usize; 2]>,
}

fn pack(package: &Package) -> Result<JudgeFiles, Error> {
    let test_paths = (0..package.tests.len()).map(test_paths).collect();
    let statement = match package.pdf {
        Some(own) => own.clone(),
        None => package.statement.pdf()?.into(),
    };
    let files = vec![
        DataFile::yaml("task.yaml", &task_config(package))?,
        DataFile::new("statement/statement.pdf", statement),
    ];
    Ok(JudgeFiles {
        test_paths,
        files,
        upload_advice: upload_advice(package),
        ..JudgeFiles::default()
    })
}

fn test_paths(index: usize) -> TestPaths {
    TestPaths {
        input: format!("input/input{index}.txt"),
        answer: format!("output/output{index}.txt"),
    }
}

fn task_config<'a>(package: &Package<'a>) -> TaskConfig<'a> {
    let problem = package.problem;
    let mut score_type_parameters = Vec::new();
    for SubtaskTests { subtask, tests, .. } in package.subtasks() {
        score_type_parameters.push([subtask.points as usize, tests.len()]);
    }

    TaskConfig {
        name: package.name,
        title: &problem.title,
        primary_language: language_code(problem.lang),
        time_limit: problem.time_limit.as_secs_f64(),
        memory_limit: problem.memory_in_mebibytes(),
        infile: problem.files.input.as_deref().unwrap_or_default(),
        outfile: problem.files.output.as_deref().unwrap_or_default(),
        token_mode: "disabled",
        public_testcases: "all",
        n_input: package.tests.len(),
        score_type: if problem.has_subtasks() { Some("GroupMin") } else { None },
        score_type_parameters,
    }
}

fn language_code(lang: Lang) -> &'static str {
    match lang {
        Lang::En => "en",
        Lang::ZhCn => "zh_CN",
        Lang::ZhTw => "zh_TW",
    }
}

fn upload_advice(package: &Package) -> String {
    let make = if package.is_zip() { "Unpack the zip into" } else { "Make this" };
    format!("{make} a folder called {}, and run `cmsImportTask -L italy_yaml` on it.", package.name)
}
