//! Why a run failed, in words that a student can act on.

use crate::cli::console::{BAD, ODD, WIDTH, wrap};
use crate::model::text::{count, escape};
use crate::programs::judge::attempt::Clue;
use crate::programs::judge::attempt::{Attempt, Outcome};
use crate::programs::stress::{Counterexample, Repeatability};

/// The most lines of a program's standard error, and of an input, that are shown.
const STDERR_LINES: usize = 12;
const INPUT_LINES: usize = 40;
const LONGEST_LINE: usize = 200;

/// Who a report is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::cli) enum Audience {
    /// The person who ran the command, and can run it again with other flags.
    User,
    /// A program's author, who has only the page.
    Student,
}

/// The lines of `text`, escaped and indented, with each run of equal lines folded into one.
pub(super) fn folded(text: &[u8]) -> Vec<String> {
    let lines: Vec<&[u8]> =
        text.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).collect();
    let show = |run: &[&[u8]]| {
        let cut = if run[0].len() > LONGEST_LINE { "[...]" } else { "" };
        let times = if run.len() > 1 { format!("  [{} times]", run.len()) } else { String::new() };
        format!("  {}{cut}{times}", escape(&run[0][..run[0].len().min(LONGEST_LINE)]))
    };
    lines.chunk_by(|a, b| a == b).map(show).collect()
}

/// The lines of a compiler's or a sanitizer's report that say what is wrong.
fn key_lines(attempt: &Attempt) -> Option<Vec<String>> {
    let lines = folded(&attempt.stderr);
    let first =
        |words: &[&str]| lines.iter().position(|line| words.iter().any(|word| line.contains(word)));
    if !matches!(attempt.outcome, Outcome::CompileError) {
        return first(&["SUMMARY: ", ": runtime error: "]).map(|at| vec![lines[at].clone()]);
    }
    let range = match first(&["SyntaxError", "IndentationError", "TabError"]) {
        // Python gives the place first, and the fault last.
        Some(fault) => {
            lines[..fault].iter().rposition(|line| line.contains("File \"")).unwrap_or(0)..fault + 1
        }
        None => first(&["undefined reference", "error"]).map(|at| at..lines.len().min(at + 3))?,
    };
    Some(lines[range].to_vec())
}

pub(super) fn clue(clue: &Clue, audience: Audience) -> String {
    wrap(
        &match clue {
            Clue::OutputStart(start) => {
                let lines: Vec<_> = folded(start).into_iter().take(6).collect();
                return format!("Its output starts:\n{}", lines.join("\n"));
            }
            Clue::OutputIsRight { has_exit_code } => {
                let flag = if *has_exit_code && audience == Audience::User { " If yours does not, add `--ignore-exit-code`." } else { "" };
                format!("The output is right, but a judge also needs the program to end in time, with exit code 0.{flag}")
            }
            Clue::UsesFiles(files) => {
                let names = files.names().collect::<Vec<_>>().join(" and ");
                let [input, output] = [&files.input, &files.output].map(|name| name.as_deref().unwrap_or("-"));
                let value = input.strip_suffix(".in").filter(|&name| Some(name) == output.strip_suffix(".out")).map_or(format!("{input},{output}"), str::to_owned);
                match audience {
                    Audience::Student => format!("It seems to use {names}, but that is not where this problem has its input and output."),
                    Audience::User => format!("It seems to use {names}. If the problem asks for that, add `--files {value}`."),
                }
            }
            Clue::WantsArgument if audience == Audience::Student => "It seems to expect the name of a file as an argument, and gets none.".to_owned(),
            Clue::WantsArgument => "It seems to expect the input's path as an argument. If the problem asks for that, add `--input-argument`.".to_owned(),
            Clue::SlowLanguage(_) if audience == Audience::Student => return String::new(),
            Clue::SlowLanguage(language) => format!("If this language should have more time, add `--time-factor {}=3`.", <&str>::from(language)),
            Clue::RightAmongPrompts => "The right answer is there, among prompts or other text. A judge takes all that is printed for the answer.".to_owned(),
            Clue::NeedsFile(name) if audience == Audience::Student => {
                format!("It printed to standard output, but the answer belongs in {name}.")
            }
            Clue::OnlyWhitespace(_) if audience == Audience::Student => {
                "Only whitespace differs, but it has to match too.".to_owned()
            }
            Clue::NeedsFile(name) => {
                format!("It printed to standard output, but --files expects the answer in {name}.")
            }
            Clue::OnlyWhitespace(compare) => format!(
                "Only whitespace differs. If the judge forgives that, add `--compare {compare}`."
            ),
            Clue::Prompts => {
                "It seems to print a prompt. A judge takes all that is printed for the answer."
                    .to_owned()
            }
            Clue::Flaky => {
                "The same test also passed, so look for memory that is never set.".to_owned()
            }
            Clue::BehavesLike(wrong) => {
                format!(
                    "Its outputs match those of the wrong solution {}, which {}. \
                     To see that, try {}.",
                    wrong.name, wrong.mistake, wrong.catch
                )
            }
        },
        0,
    )
}

pub(in crate::cli) fn attempt(attempt: &Attempt, audience: Audience) -> String {
    let mut parts = vec![format!("{BAD}{}:{BAD:#} {}", attempt.outcome.name(), attempt.outcome)];
    if let Some(lines) = key_lines(attempt) {
        parts.push(lines.join("\n"));
    } else if !attempt.stderr.trim_ascii().is_empty() {
        let lines = folded(&attempt.stderr);
        parts.push(format!(
            "The end of its standard error:\n{}",
            lines[lines.len().saturating_sub(STDERR_LINES)..].join("\n")
        ));
    }
    parts.extend(
        attempt.clues.iter().map(|found| clue(found, audience)).filter(|text| !text.is_empty()),
    );
    parts.join("\n\n")
}

/// How far an input was shrunk, that input, and why the program fails on it.
pub(in crate::cli) fn counterexample(found: &Counterexample, audience: Audience) -> String {
    let (size, runs) = (
        format!("{} in {}", count(found.cells, "cell"), count(found.fields, "field")),
        count(found.shrink_runs, "run"),
    );
    let shrinking = match found.repeatability {
        Repeatability::Flaky => format!(
            "{ODD}The failure does not repeat{ODD:#} every time, so its input is not shrunk.\n\
             Look for uninitialised memory, or a run time close to the limit."
        ),
        Repeatability::Repeats if found.is_minimal => {
            format!("Shrunk to {size}, after {runs} more:")
        }
        Repeatability::Repeats => {
            format!("Stopped at {size}, after {runs} more; a smaller input may fail too:")
        }
    };
    let text = String::from_utf8_lossy(&found.input);
    let failure = attempt(&found.attempt, audience);
    if audience == Audience::Student {
        // The page is the only copy that a student gets, so it holds all of the input.
        return format!("{shrinking}\n\n{text}\n{failure}");
    }
    let cut = |line: &str| {
        if line.len() + 2 > WIDTH {
            format!("  {}[...]\n", &line[..WIDTH - 7])
        } else {
            format!("  {line}\n")
        }
    };
    let mut input: String = text.lines().take(INPUT_LINES).map(cut).collect();
    if let Some(hidden @ 1..) = text.lines().count().checked_sub(INPUT_LINES) {
        input += &format!("  [{} more; `stress --save` writes all of it]\n", count(hidden, "line"));
    }
    format!("{shrinking}\n\n{input}\n{failure}")
}
