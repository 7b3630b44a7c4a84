//! Working out the likely causes of a failure.

use super::attempt::{Clue, Outcome};
use crate::bugs::grid::Grid;
use crate::bugs::wrong::{Solution, WrongSolution};
use crate::corpus::Shape;
use crate::jobs::check::{Compare, Verdict};
use crate::model::error::Error;
use crate::model::format::Format;
use crate::programs::build::built::Built;
use crate::programs::build::language::Language;
use crate::programs::run::folder::FinishedRun;
use crate::programs::run::protocol::Exit;
use crate::programs::run::runner::{NamedFiles, Runner};

/// How much of an endless output is shown, and how much of any is searched for a prompt.
const START: u64 = 400;
const PROMPT_WORDS: [&str; 5] = ["enter", "input", "please", "输入", "輸入"];

/// What one failed run shows. `verdict` judges its output.
pub(in crate::programs) fn of_run(
    runner: &Runner,
    format: Format,
    compare: Compare,
    program: &Built,
    run: &FinishedRun,
    outcome: &Outcome,
    verdict: impl Fn(Compare) -> Result<Verdict, Error>,
) -> Result<Vec<Clue>, Error> {
    let (start, mut clues) = (run.output_start(START), Vec::new());
    match outcome {
        Outcome::Crashed(_) | Outcome::TimedOut(_) | Outcome::OutOfCpuTime(_)
            if !start.is_empty() && verdict(compare)?.is_accepted() =>
        {
            clues.push(Clue::OutputIsRight {
                has_exit_code: matches!(run.usage.exit, Exit::Failure(_)),
            });
        }
        Outcome::TooMuchOutput(_) => clues.push(Clue::OutputStart(start.clone())),
        Outcome::Checked(found) if found.is_presentation_error() => {
            clues.push(Clue::OnlyWhitespace(if verdict(Compare::Trailing)?.is_accepted() {
                Compare::Trailing
            } else {
                Compare::Lines
            }));
        }
        Outcome::Checked(_) => {
            let text = String::from_utf8_lossy(&start).to_lowercase();
            let label = format.description().answer.label.concat().to_lowercase();
            clues.extend(
                PROMPT_WORDS
                    .iter()
                    .any(|word| text.contains(word) && !label.contains(word))
                    .then_some(Clue::Prompts),
            );
        }
        _ => {}
    }
    let is_slower =
        |language: &Language| language.is_slow() && program.executable.allowance.time_factor == 1.0;
    clues.extend(
        program
            .hints
            .language
            .filter(|language| outcome.is_too_slow() && is_slower(language))
            .map(Clue::SlowLanguage),
    );
    let written = run
        .files_written()
        .into_iter()
        .find(|name| runner.files.names().all(|given| given != name));
    let NamedFiles { input, output } = program.hints.mentioned_files.clone();
    // A program that has `NAME.out` most likely has `NAME.in` too.
    let output = output.or(written);
    let used = NamedFiles {
        input: input.or_else(|| Some(format!("{}.in", output.as_ref()?.strip_suffix(".out")?))),
        output,
    };
    // One that cannot open its input may say so, and end.
    let is_quiet =
        start.iter().filter(|&&byte| byte == b'\n').count() <= 2 && (start.len() as u64) < START;
    match &runner.files.output {
        _ if !is_quiet || outcome.is_too_slow() => {}
        Some(name) if start.is_empty() && run.printed_anything() => {
            clues.push(Clue::NeedsFile(name.clone()))
        }
        _ if program.hints.takes_argument && !runner.passes_input_path => {
            clues.push(Clue::WantsArgument)
        }
        _ if used.names().next().is_some() && used != runner.files => {
            clues.push(Clue::UsesFiles(used))
        }
        _ => {}
    }
    Ok(clues)
}

/// Whether each line of the `right` answer ends a line of a longer `output`, in order.
pub(in crate::programs) fn is_among_prompts(right: &[u8], output: &[u8]) -> bool {
    fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
    }
    let letters = |text: &[u8]| {
        text.iter().filter(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii()).count()
    };
    let mut printed = lines(output);
    letters(output) > letters(right)
        && lines(right).all(|line| printed.any(|found| found.ends_with(line)))
}

/// The first built-in wrong solution that prints what a program did. Each input comes with the
/// program's wrong output, or with `None` if the program was right.
pub(in crate::programs) fn likeness<'a>(
    shape: Shape,
    attempts: impl IntoIterator<Item = (Vec<Grid>, Option<&'a [u8]>)>,
) -> Option<Clue> {
    let words = |text: &[u8]| {
        text.split(|&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii)
            .filter(|line| !line.is_empty())
            .map(<[u8]>::to_vec)
            .collect::<Vec<_>>()
    };
    let (mut candidates, mut has_failure) = (WrongSolution::all(shape.format), false);
    for (fields, output) in attempts {
        let right = Solution::right(shape).output(&fields);
        match output {
            // If more than whitespace is wrong, whitespace is ignored, so that a second mistake in
            // it does not hide the first.
            Some(output) if words(output) != words(&right) => candidates
                .retain(|wrong| words(&wrong.solution(shape).output(&fields)) == words(output)),
            Some(output) => {
                candidates.retain(|wrong| wrong.solution(shape).output(&fields) == output)
            }
            None => candidates
                .retain(|wrong| words(&wrong.solution(shape).output(&fields)) == words(&right)),
        }
        // An empty output matches too many wrong solutions to point to one.
        has_failure |= output.is_some_and(|output| !output.is_empty());
        candidates.first()?;
    }
    candidates.first().copied().filter(|_| has_failure).map(Clue::BehavesLike)
}
