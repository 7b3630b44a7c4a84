//! The texts about one program that the table, the sheet and the JSON have in common.

use crate::cli::reports::failure::{self, Audience};
use crate::corpus::ScoredSet;
use crate::corpus::score::{NoScore, Points};
use crate::programs::grade::record::{Grade, Graded};
use crate::programs::judge::attempt::Clue;

/// The score out of 100. It is empty for a program that was not run.
pub(super) fn score(grade: &Grade) -> String {
    match &grade.score {
        Some(score) => score.out_of_100.to_string(),
        None => String::new(),
    }
}

pub(super) fn cpu_seconds(grade: &Grade) -> String {
    format!("{:.3}", grade.max_cpu_time().as_secs_f64())
}

/// The points in each subtask. They are empty for a program that was not run.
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
        NoScore::MalformedTest(_) => "mend or remove that test",
    };
    format!("there is no score, since {reason}; {remedy}")
}

/// Whether `clue` suggests a program that may be right, but is written to be run in another way.
fn is_about_conventions(clue: &Clue) -> bool {
    matches!(
        clue,
        Clue::UsesFiles(_)
            | Clue::WantsArgument
            | Clue::SlowLanguage(_)
            | Clue::RightAmongPrompts
            | Clue::OutputIsRight { has_exit_code: true }
    )
}
