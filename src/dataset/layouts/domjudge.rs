//! DOMjudge takes a Kattis package at the top of a zip. It also needs a time limit, and a statement
//! in HTML, because it does not read LaTeX.

use super::judge::OnlineJudge;
use super::kattis::{self, Dialect};
use super::limits::{JudgeLimits, MB, MIB};
use super::package::{DataFile, JudgeFiles, Package};
use crate::model::error::Error;

pub(super) static JUDGE: OnlineJudge = OnlineJudge {
    name: "domjudge",
    limits: JudgeLimits {
        max_zipped_bytes: Some(256 * MB),
        max_answer_bytes: Some(8 * MIB),
        ..JudgeLimits::NONE
    },
    default_tests: None,
    shows_sample: true,
    pack,
    ..OnlineJudge::DEFAULT
};

fn pack(package: &Package) -> Result<JudgeFiles, Error> {
    check_zip_name(package)?;

    let mut judge_files = kattis::contents(package, Dialect::Domjudge)?;
    let seconds = package.problem.time_limit.as_secs_f64();
    let statement = package.statement.html_page();
    judge_files.files.push(DataFile::new(".timelimit", format!("{seconds}\n")));
    judge_files.files.push(DataFile::new("problem_statement/problem.html", statement));

    let upload = package.upload_zip_advice();
    let subtasks = package.subtask_advice(" Subtasks need DOMjudge 10 and a contest that scores.");
    judge_files.upload_advice = format!("{upload} on the jury's import page.{subtasks}");
    Ok(judge_files)
}

/// Fails if DOMjudge would make an empty id from the name of the zip.
fn check_zip_name(package: &Package) -> Result<(), Error> {
    let Some(stem) = package.container.zip_stem() else {
        return Ok(());
    };
    let is_kept_in_id = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    if stem.bytes().any(is_kept_in_id) {
        return Ok(());
    }

    let error = Error::usage(
        "DOMjudge makes a problem's id from the ASCII letters and digits of its zip's name, \
         and this has none",
    );
    Err(error.with_help(format_args!("call it {}.zip", package.name)))
}
