//! What the runs of a program show, when they show no answer.

use super::doubt::Doubt;
use super::probe::Probe;
use crate::programs::build::file_names::FileNames;
use crate::programs::run::excuse::{messages_in, quote};
use crate::programs::run::folder::FinishedRun;
use crate::programs::run::io::Io;
use crate::programs::run::protocol::{Exit, Usage};

/// A program that prints one of these words may lack a file, or want something to be typed.
const REQUEST_WORDS: [&str; 11] = [
    "choice", "choose", "enter", "file", "filename", "menu", "open", "option", "quit", "select",
    "usage",
];
/// In any language, one of these marks after a word ends a prompt.
const PROMPT_ENDS: [char; 5] = [':', '?', '>', '：', '？'];
/// This many bytes of an output are searched for a request.
const MAX_SEARCHED_BYTES: u64 = 256 << 10;

/// What a program did on the probes.
#[derive(Default)]
pub(super) struct Signs {
    /// A doubt that a run has proved, where other doubts are only suspected.
    pub proved_doubt: Option<Doubt>,
    /// Whether any run printed or wrote an input, as a generator does.
    pub makes_input: bool,
    pub first_outcome: FirstOutcome,
    /// The line in which its first run asked for a file, an argument or something to be typed.
    request: Option<String>,
    /// The message of its first run that best says why it failed.
    error: Option<String>,
}

/// How the first run went, which has a probe on its standard input.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum FirstOutcome {
    /// This stays so for a program that does not build.
    #[default]
    NotRun,
    Reads,
    SucceedsWithoutReading,
    FailsWithoutReading,
    ExceedsLimitWithoutReading,
}

impl FirstOutcome {
    fn of(usage: &Usage) -> Self {
        match usage.exit {
            _ if usage.has_read_stdin => Self::Reads,
            Exit::Success => Self::SucceedsWithoutReading,
            Exit::Failure(_) | Exit::Killed(_) => Self::FailsWithoutReading,
            _ => Self::ExceedsLimitWithoutReading,
        }
    }
}

impl Signs {
    /// Records a `run` that had `probe` in the way `io`, and gave no answer. The run on the standard
    /// streams must come first.
    pub fn record(&mut self, io: &Io, probe: &Probe, run: &FinishedRun) {
        if !self.makes_input {
            self.makes_input = probe.is_other_input_in(&run.output);
        }
        for name in run.files_in_work_folder() {
            if probe.is_other_input_in(&run.work_path().join(&name)) {
                self.makes_input = true;
                if io.files.input.as_ref() == Some(&name) {
                    self.proved_doubt = Some(Doubt::OverwritesInput(name));
                }
            }
        }

        let is_first_run = self.first_outcome == FirstOutcome::NotRun;
        if is_first_run {
            let stderr = String::from_utf8_lossy(&run.stderr()).into_owned();
            let stdout =
                String::from_utf8_lossy(&run.output_start(MAX_SEARCHED_BYTES)).into_owned();
            self.first_outcome = FirstOutcome::of(&run.usage);
            self.request = request_in(&stderr, &stdout, self.first_outcome).map(quote);
            self.error = main_error_in(&stderr).map(quote);
        }
    }

    /// Whether it did answer, though not in a way in which it can be judged.
    pub fn has_unclear_answer(&self) -> bool {
        matches!(self.proved_doubt, Some(Doubt::AsksForName | Doubt::TwoAnswers(_)))
    }

    /// Why the program, whose sources hold `names`, may work if it is used as its author meant.
    pub fn doubt(&self, names: &FileNames) -> Option<Doubt> {
        if self.proved_doubt.is_some() {
            return self.proved_doubt.clone();
        }
        if let Some(path) = names.outside.first() {
            return Some(Doubt::PathOutside(path.clone()));
        }
        let may_read_file = !names.inside.is_empty() && self.first_outcome != FirstOutcome::Reads;
        if !may_read_file && self.request.is_none() {
            return None;
        }
        Some(Doubt::WantsOtherInput { names: names.inside.clone(), request: self.request.clone() })
    }

    /// The doubt about a program that ends by itself and leaves its standard input unread.
    pub fn doubt_if_input_is_unread(&self) -> Option<Doubt> {
        match self.first_outcome {
            FirstOutcome::SucceedsWithoutReading => Some(Doubt::IgnoresInput),
            FirstOutcome::FailsWithoutReading => Some(Doubt::FailsAtOnce(self.error.clone())),
            _ => None,
        }
    }
}

/// The last message that names an error, or else the last of all.
fn main_error_in(stderr: &str) -> Option<&str> {
    let errors = messages_in(stderr).filter(|line| line.contains("Error"));
    errors.last().or_else(|| messages_in(stderr).last())
}

/// The first line with one of the [`REQUEST_WORDS`], or else with a prompt before a read.
fn request_in<'a>(
    stderr: &'a str,
    stdout: &'a str,
    first_outcome: FirstOutcome,
) -> Option<&'a str> {
    let with_word = messages_in(stderr).chain(stdout.lines()).find(|line| has_request_word(line));
    if with_word.is_some() || first_outcome != FirstOutcome::Reads {
        return with_word;
    }
    // An error's message has colons too, but it ends its line.
    let unfinished_error = stderr.rsplit('\n').next();
    stdout.lines().chain(unfinished_error).find(|line| has_prompt(line))
}

fn has_request_word(line: &str) -> bool {
    let line = line.to_lowercase();
    let mut words = line.split(|letter: char| !letter.is_alphanumeric() && letter != '/');
    words.any(|word| REQUEST_WORDS.contains(&word))
}

/// A label such as `Field #1:` is no prompt, and nor is a row of cells such as `*??`.
fn has_prompt(line: &str) -> bool {
    let ends_word = |letter: char| letter.is_alphabetic() || matches!(letter, ')' | ']');
    let mut marks = line.match_indices(PROMPT_ENDS);
    line.starts_with('>') || marks.any(|(offset, _)| line[..offset].trim_end().ends_with(ends_word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_is_told_from_a_crash_and_from_a_wrong_output() {
        let trace = "Traceback:\n  File \"a.py\", line 1\n    open(name)\nNameError: name\n";
        for (stderr, stdout, expected) in [
            ("usage: a.py PATH\n", "", Some("usage: a.py PATH")),
            ("", "Mines\n  1) Open a file\n  2) Quit\n", Some("1) Open a file")),
            (trace, "1. Lösen\nWahl: ", Some("Wahl:")),
            ("", "Rows (1-100): 8 8\n", Some("Rows (1-100): 8 8")),
            ("", "How many fields?\n", Some("How many fields?")),
            ("Wahl: ", "", Some("Wahl:")),
            ("", "> ", Some(">")),
            (trace, "", None),
            ("", "Field #1:", None),
            ("", "?*??\n", None),
            ("", "Invalid input\n", None),
        ] {
            let found = request_in(stderr, stdout, FirstOutcome::Reads).map(quote);
            assert_eq!(found.as_deref(), expected, "{stdout}");
        }
        assert_eq!(request_in("", "Answer: none", FirstOutcome::SucceedsWithoutReading), None);
    }
}
