//! Places the setter's own solutions among the submissions of a Kattis package. Each must be in the
//! folder of its verdict, or the judge refuses the package.

use std::collections::HashSet;

use super::Dialect;
use crate::dataset::layouts::package::{DataFile, JudgeFiles, Package};
use crate::dataset::layouts::solution::{ExpectedScore, FailureKind, Observed, OwnSolution};

/// Adds the solutions to `judge_files`, which have the built-in submissions already.
pub(super) fn add(package: &Package, dialect: Dialect, judge_files: &mut JudgeFiles) {
    // DOMjudge has no verdict for a part of the points.
    let has_partial_verdict = matches!(dialect, Dialect::Kattis) && package.problem.has_subtasks();
    let names = judge_files.files.iter().filter_map(|file| file.path.rsplit('/').next());
    let mut taken_names: HashSet<String> = names.map(str::to_owned).collect();

    for solution in package.solutions {
        let mut folder = folder_by_score(solution.score, has_partial_verdict);
        if folder.is_none() {
            judge_files.depends_on_runs = true;
            folder = solution.observed.map(|run| folder_by_run(run, has_partial_verdict));
        }
        let Some(folder) = folder else {
            let name = &solution.name;
            let warning = format!("{name} is left out, since only running it shows its verdict");
            judge_files.warnings.push(warning);
            continue;
        };

        let path = format!("submissions/{folder}/{}", path_in_folder(solution, &mut taken_names));
        judge_files.files.push(DataFile::new(path, solution.source.clone()));
    }
}

/// The folder of a solution, if its stated `score` settles its verdict.
fn folder_by_score(score: ExpectedScore, has_partial_verdict: bool) -> Option<&'static str> {
    if score == ExpectedScore::FULL {
        Some("accepted")
    } else if has_partial_verdict && score.is_partial() {
        Some("partially_accepted")
    } else {
        None
    }
}

fn folder_by_run(run: Observed, has_partial_verdict: bool) -> &'static str {
    match run.first_failure {
        None => "accepted",
        Some(_) if has_partial_verdict && run.earns_points => "partially_accepted",
        Some(FailureKind::WrongAnswer) => "wrong_answer",
        Some(FailureKind::TimeLimit) => "time_limit_exceeded",
        Some(FailureKind::RuntimeError) => "run_time_error",
    }
}

fn path_in_folder(solution: &OwnSolution, taken_names: &mut HashSet<String>) -> String {
    let name = solution.name_in_package(&solution.extension(), taken_names);
    match name.strip_suffix(".java") {
        // A Java file must keep the name of its class, so one that was renamed gets a folder.
        Some(stem) if name != solution.file_name => {
            format!("{stem}/{}", solution.name_in_package("java", &mut HashSet::new()))
        }
        _ => name,
    }
}
