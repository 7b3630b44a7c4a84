//! CMS: a task folder for its `italy_yaml` loader. A subtask is a count of consecutive tests.

use serde::Serialize;

use super::caps::Caps;
use super::{DataFile, OnlineJudge, Package, Packed};
use crate::jobs::check::Compare;
use crate::model::error::Error;
use crate::statement::lang::Lang;

pub(super) static JUDGE: OnlineJudge = OnlineJudge {
    name: "cms",
    compare: Compare::Cms,
    // It names tests `000`, `001` and so on, and counts off subtasks in the order of those strings.
    caps: Caps { tests_with_subtasks: Some(1000), ..Caps::NONE },
    pack,
    ..OnlineJudge::USUAL
};

#[derive(Serialize)]
struct Task<'a> {
    name: &'a str,
    title: &'a str,
    primary_language: &'static str,
    time_limit: f64,
    memory_limit: u64,
    /// Only empty names mean the standard streams.
    infile: &'static str,
    outfile: &'static str,
    token_mode: &'static str,
    public_testcases: &'static str,
    n_input: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    score_type: Option<&'static str>,
    /// The points and the number of tests of each subtask.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    score_type_parameters: Vec<[usize; 2]>,
}

fn pack(package: &Package) -> Result<Packed, Error> {
    let problem = package.problem;
    let task = Task {
        name: package.name,
        title: &problem.title,
        primary_language: match problem.lang {
            Lang::En => "en",
            Lang::ZhCn => "zh_CN",
            Lang::ZhTw => "zh_TW",
        },
        time_limit: problem.time_limit.as_secs_f64(),
        memory_limit: package.mebibytes(),
        infile: "",
        outfile: "",
        token_mode: "disabled",
        public_testcases: "all",
        n_input: package.tests.len(),
        score_type: (!problem.subtasks.is_empty()).then_some("GroupMin"),
        score_type_parameters: package
            .groups()
            .map(|(_, subtask, tests)| [subtask.points as usize, tests.len()])
            .collect(),
    };
    Ok(Packed {
        test_paths: (0..package.tests.len())
            .map(|index| ["input", "output"].map(|kind| format!("{kind}/{kind}{index}.txt")))
            .collect(),
        files: vec![
            DataFile::yaml("task.yaml", &task)?,
            DataFile::new("statement/statement.pdf", package.statement.pdf()),
        ],
        upload: format!(
            "{} a folder called {}, and run `cmsImportTask -L italy_yaml` on it.",
            if package.is_zip() { "Unpack the zip into" } else { "Make this" },
            package.name
        ),
        ..Packed::default()
    })
}
