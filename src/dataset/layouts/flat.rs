//! Numbered files and nothing else, as QDUOJ and local tools take them.

use super::{OnlineJudge, Package, Packed};
use crate::model::bounds::Subtask;
use crate::model::error::Error;

pub(super) static JUDGE: OnlineJudge =
    OnlineJudge { name: "flat", usual_tests: None, pack, ..OnlineJudge::USUAL };

fn pack(package: &Package) -> Result<Packed, Error> {
    let span = |(number, subtask, tests): (usize, &Subtask, Vec<usize>)| {
        let (first, last) = (tests.first().unwrap_or(&0) + 1, tests.last().unwrap_or(&0) + 1);
        format!(" Subtask {number} is tests {first} to {last}, for {} points.", subtask.points)
    };
    let upload = format!(
        "For QDUOJ: {} as the problem's test cases. Only the manifest holds the limits, {}, and any subtasks, so set them on the site.{}",
        package.zip_first().to_lowercase(),
        package.limits_in_words(),
        package.groups().map(span).collect::<String>(),
    );
    Ok(Packed { test_paths: package.numbered(""), upload, ..Packed::default() })
}
