//! What a program does with a probe on its standard input, when it gives no answer.

use super::probe::Probe;
use crate::programs::build::built::Built;
use crate::programs::run::excuse::{messages_in, quote};
use crate::programs::run::folder::FinishedRun;
use crate::programs::run::protocol::Exit;

/// This many bytes from the start of an output are looked at.
const MAX_SEARCHED_BYTES: u64 = 4 << 10;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Behaviour {
    #[default]
    DoesNotBuild,
    /// It reads its input, and prints no prompt.
    Reads,
    /// It reads its input, and prints this line whether it has any input or not.
    Prompts(String),
    /// It succeeds without reading or printing anything, as a module does.
    DoesNothing,
    /// It ends or crashes without reading. The text is its main message, if it has one.
    StopsBeforeReading(Option<String>),
    /// It fails without reading, because of this machine or the sandbox.
    IsExcused,
    /// It passes a limit of time, memory or output without reading.
    ExceedsLimit,
}

impl Behaviour {
    /// The behaviour of a `program` whose `run` has left its standard input unread.
    pub fn without_reading(program: &Built, run: &FinishedRun) -> Self {
        if run.usage.exit.is_past_limit() {
            return Self::ExceedsLimit;
        }
        if program.excuse_for_failure(&run.stderr()).is_some() {
            return Self::IsExcused;
        }

        let message = main_message(&errors_of(run), &start_of_output(run)).map(quote);
        if message.is_none() && run.usage.exit == Exit::Success {
            return Self::DoesNothing;
        }
        Self::StopsBeforeReading(message)
    }

    /// The behaviour of a program that has read `probe` in one run, and had no input in another.
    pub fn after_reading(probe: &Probe, run: &FinishedRun, without_input: &FinishedRun) -> Self {
        let answer = String::from_utf8_lossy(&probe.answer);
        let mut prompt = prompt_in(&start_of_output(run), &start_of_output(without_input), &answer);
        // After a crash, standard error starts with a trace, which is no prompt.
        if prompt.is_none() && run.usage.exit == Exit::Success {
            prompt = prompt_in(&errors_of(run), &errors_of(without_input), &answer);
        }
        prompt.map_or(Self::Reads, Self::Prompts)
    }

    pub fn reads_input(&self) -> bool {
        matches!(self, Self::Reads | Self::Prompts(_))
    }
}

fn errors_of(run: &FinishedRun) -> String {
    String::from_utf8_lossy(&run.stderr()).into_owned()
}

fn start_of_output(run: &FinishedRun) -> String {
    String::from_utf8_lossy(&run.output_start(MAX_SEARCHED_BYTES)).into_owned()
}

/// The last message that names an error, or else the last message, or else the first line of output.
fn main_message<'a>(stderr: &'a str, stdout: &'a str) -> Option<&'a str> {
    let error = messages_in(stderr).filter(|line| line.contains("Error")).last();
    error.or_else(|| messages_in(stderr).last()).or_else(|| stdout.trim().lines().next())
}

/// The first line that `output` has in common with the start of the output `without_input`.
///
/// Text that does not depend on the input is a prompt or a menu, in whatever language. But a wrong
/// solver may always print the label that starts the right `answer`, or just some numbers.
fn prompt_in(output: &str, without_input: &str, answer: &str) -> Option<String> {
    let pairs = output.chars().zip(without_input.chars());
    let common_letters = pairs.take_while(|(first, second)| first == second);
    let common_len: usize = common_letters.map(|(letter, _)| letter.len_utf8()).sum();
    let common = output[..common_len].trim();

    let is_numbers = common.chars().all(|letter| letter.is_ascii_digit() || letter.is_whitespace());
    let is_label = answer.lines().next().is_some_and(|line| line.starts_with(common));
    if is_numbers || is_label {
        return None;
    }
    common.lines().next().map(quote)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prompt_is_what_a_program_prints_whatever_its_input() {
        let answer = "Field #1:\n*1\n";
        for (output, without_input, expected) in [
            ("\n1. Lösen\nWahl: Ungültig\n", "\n1. Lösen\nWahl: ", Some("1. Lösen")),
            ("> 8 8", "> Bye", Some(">")),
            ("Field #1:\n*1\n", "Field #1:\n*1\n", Some("Field #1:")),
            ("Field #1:\nxx", "Field #1:\n", None),
            ("Invalid input\n", "", None),
            ("0 3\n", "0 0\n", None),
            ("", "", None),
        ] {
            assert_eq!(prompt_in(output, without_input, answer).as_deref(), expected, "{output}");
        }
    }

    #[test]
    fn the_main_message_is_the_error_and_not_its_trace() {
        let trace = "Traceback:\n  File \"a.py\", line 1\nNameError: name\nBye\n";
        assert_eq!(main_message(trace, "Hello\n"), Some("NameError: name"));
        assert_eq!(main_message("", "\nusage: a PATH\nmore\n"), Some("usage: a PATH"));
        assert_eq!(main_message("", "\n"), None);
    }
}
