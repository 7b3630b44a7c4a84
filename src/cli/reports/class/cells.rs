//! The texts about one program that the table, the sheet and the JSON have in common.

use crate::cli::reports::failure::{self, Audience};
use crate::cli::reports::mebibytes;
use crate::corpus::ScoredSet;
use crate::corpus::score::{NoScore, Points};
use crate::programs::grade::record::{Grade, Graded};
use crate::programs::judge::attempt::Clue;

/// The score out of 100. It is empty if there is none.
pub(super) fn score(grade: &Grade) -> String {
    match &grade.score {
        Some(score) => score.out_of_100.to_string(),
        None => String::new(),
    }
}

pub(super) fn passed(grade: &Grade) -> String {
    if_judged(grade, grade.passed().to_string())
}

pub(super) fn skipped(grade: &Grade) -> String {
    if_judged(grade, grade.skipped().to_string())
}

pub(super) fn cpu_seconds(grade: &Grade) -> String {
    if_judged(grade, format!("{:.3}", grade.max_cpu_time().as_secs_f64()))
}

pub(super) fn memory_mib(grade: &Grade) -> String {
    if_judged(grade, mebibytes(grade.max_memory()))
}

/// A zero in the row of a program that was not judged could be taken for its result.
fn if_judged(grade: &Grade, cell: String) -> String {
    if grade.is_judged() { cell } else { String::new() }
}

/// How the program took its input and gave its output. It is empty if it was not run.
pub(super) fn io(graded: &Graded) -> String {
    graded.io.as_ref().map(ToString::to_string).unwrap_or_default()
}

/// The points in each subtask. They are empty if there is no score.
pub(super) fn subtask_points(grade: &Grade, dataset: &ScoredSet) -> Vec<String> {
    match &grade.score {
        Some(score) => score.subtasks.iter().map(Points::to_string).collect(),
        None => vec![String::new(); dataset.scheme.subtasks.len()],
    }
}

/// One line on what was left out or chosen, and on any likely cause of the first failure that lies
/// in how the program is run.
pub(super) fn note(graded: &Graded) -> String {
    let mut notes = graded.notes.clone();
    if let Some(first) = graded.grade.first_failure() {
        let clues = first.attempt.clues.iter().filter(|clue| is_about_conventions(clue));
        notes.extend(clues.filter_map(|clue| failure::clue_sentences(clue, Audience::User)));
    }
    if let Some(score) = graded.grade.score_if_lenient {
        notes.push(format!(
            "it would get {score} with `--compare lines`, which forgives whitespace"
        ));
    }
    notes.extend(graded.remedy.map(str::to_owned));
    notes.extend(graded.grade.no_score.as_ref().map(why_no_score));
    notes.join("; ")
}

/// Why there is no score, and what would give one.
pub(super) fn why_no_score(reason: &NoScore) -> String {
    let remedy = match reason {
        NoScore::UnknownScoring(_) | NoScore::Race => "give the subtasks with `--subtask`",
        NoScore::UnknownChecker(_) => "name the comparison that stands for it with `--compare`",
        NoScore::EmptySubtask(_) => "add a test to it, or give other subtasks with `--subtask`",
        NoScore::UntidyTests => "choose `--test-text tidied` or `--test-text stored`",
        NoScore::OnlyPart(_) => "leave out `--part` for a score",
        NoScore::MalformedTest(_) => "mend or remove that test",
    };
    format!("there is no score, since {reason}; {remedy}")
}

/// Whether `clue` suggests a program that may be right, but is written to be run in another way.
fn is_about_conventions(clue: &Clue) -> bool {
    matches!(
        clue,
        Clue::OtherIo(_)
            | Clue::StopsAfterOneField(_)
            | Clue::SlowLanguage(_)
            | Clue::RightAmongPrompts
            | Clue::OutputIsRight { has_exit_code: true }
    )
}
