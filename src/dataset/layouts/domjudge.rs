//! DOMjudge: a Kattis package at the top of a zip, with a time limit, and a statement in HTML
//! since LaTeX is not read.

use super::caps::{Caps, MB, MIB};
use super::kattis::{self, Dialect};
use super::{Container, DataFile, OnlineJudge, Package, Packed};
use crate::model::error::Error;

pub(super) static JUDGE: OnlineJudge = OnlineJudge {
    name: "domjudge",
    caps: Caps { zipped: Some(256 * MB), output: Some(8 * MIB), ..Caps::NONE },
    usual_tests: None,
    shows_sample: true,
    pack,
    ..OnlineJudge::USUAL
};

fn pack(package: &Package) -> Result<Packed, Error> {
    if let Container::Zip { name, .. } = package.container
        && !name[..name.len() - ".zip".len()]
            .bytes()
            .any(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    {
        let error = Error::usage(
            "DOMjudge makes a problem's id from the ASCII letters and digits of its zip's name, and this has none",
        );
        return Err(error.with_help(format_args!("call it {}.zip", package.name)));
    }
    let mut packed = kattis::contents(package, Dialect::Domjudge)?;
    packed.files.extend([
        DataFile::new(".timelimit", format!("{}\n", package.problem.time_limit.as_secs_f64())),
        DataFile::new("problem_statement/problem.html", package.statement.html_page()),
    ]);
    let scores = if package.problem.subtasks.is_empty() {
        ""
    } else {
        " Subtasks need DOMjudge 10 and a contest that scores."
    };
    packed.upload = format!("{} on the jury's import page.{scores}", package.zip_first());
    Ok(packed)
}
