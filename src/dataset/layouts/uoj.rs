//! UOJ: numbered tests and a `problem.conf`. A subtask is a range of tests, and the sample is an
//! extra test.

use super::caps::Caps;
use super::{DataFile, OnlineJudge, Package, Packed, in_and_out};
use crate::corpus::score::shares;
use crate::jobs::check::Compare;
use crate::model::error::Error;

pub(super) static JUDGE: OnlineJudge = OnlineJudge {
    name: "uoj",
    compare: Compare::Uoj,
    caps: Caps { whole_seconds: true, points_total_100: true, ..Caps::NONE },
    usual_tests: Some(21),
    shows_sample: true,
    pack,
    ..OnlineJudge::USUAL
};

fn pack(package: &Package) -> Result<Packed, Error> {
    let (name, problem) = (package.name, package.problem);
    let samples = usize::from(package.tests[0].is_sample);
    let count = package.tests.len() - samples;
    // Every value is a number or the plain name, so nothing here needs quoting.
    let mut conf = format!(
        "use_builtin_judger on\nuse_builtin_checker lcmp\nn_tests {count}\nn_ex_tests {samples}\nn_sample_tests {samples}\n\
         input_pre {name}\ninput_suf in\noutput_pre {name}\noutput_suf out\ntime_limit {}\nmemory_limit {}\noutput_limit {}\n",
        problem.time_limit.as_secs(),
        package.mebibytes(),
        package
            .tests
            .iter()
            .map(|test| (test.output.len() >> 19) as usize + 1)
            .fold(64, usize::max),
    );
    if problem.subtasks.is_empty() {
        conf.extend(
            shares(100, count)
                .zip(1..)
                .map(|(points, number)| format!("point_score_{number} {points}\n")),
        );
    } else {
        conf += &format!("n_subtasks {}\n", problem.subtasks.len());
    }
    for (number, subtask, tests) in package.groups() {
        let end = tests.last().map_or(0, |last| last + 1 - samples);
        conf += &format!("subtask_end_{number} {end}\nsubtask_score_{number} {}\n", subtask.points);
    }
    let stems = (1..=samples)
        .map(|number| format!("ex_{name}{number}"))
        .chain((1..=count).map(|number| format!("{name}{number}")));
    Ok(Packed {
        test_paths: stems.map(|stem| in_and_out(&stem)).collect(),
        files: vec![
            DataFile::new("problem.conf", conf),
            DataFile::new("statement.md", package.statement.markdown_without_title()),
        ],
        upload: format!(
            "{} on the problem's data page, with hacks turned off, and synchronise. Paste statement.md as the statement.",
            package.zip_first()
        ),
        ..Packed::default()
    })
}
