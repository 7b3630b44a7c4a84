//! What a program does with a probe on its standard input, when it gives no answer.

use super::probe::Probe;
use crate::programs::build::built::Built;
use crate::programs::run::excuse::quote;
use crate::programs::run::folder::FinishedRun;
use crate::programs::run::protocol::Exit;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum Behaviour {
    /// It cannot be run at all. Every program that is run gets another behaviour.
    #[default]
    DoesNotBuild,
    /// It reads its input, and prints no prompt.
    Reads,
    /// It reads its input, and prints this line whatever that input is.
    Prompts(String),
    /// It succeeds without reading or printing anything, as a module does.
    DoesNothing,
    /// It succeeds without reading, and prints only on standard output.
    OnlyPrints,
    /// It fails or prints on standard error, without reading.
    FailsBeforeReading,
    /// It fails without reading, because of this machine or the sandbox.
    IsExcused,
    /// It exceeds a limit of time, memory or output without reading.
    ExceedsLimit,
}

impl Behaviour {
    /// The behaviour of a `program` whose `run` has left its standard input unread.
    pub fn without_reading(program: &Built, run: &FinishedRun) -> Self {
        if run.usage.exit.is_past_limit() {
            return Self::ExceedsLimit;
        }
        let stderr = run.stderr();
        if program.excuse_for_failure(&stderr).is_some() {
            return Self::IsExcused;
        }

        if run.usage.exit != Exit::Success || !stderr.is_empty() {
            return Self::FailsBeforeReading;
        }
        if run.printed_anything() { Self::OnlyPrints } else { Self::DoesNothing }
    }

    /// The behaviour of a program that has read `probe` in `run`, and had other input in `other_run`.
    pub fn after_reading(probe: &Probe, run: &FinishedRun, other_run: &FinishedRun) -> Self {
        let output = run.stdout_start_text();
        let common_output = common_prefix(&output, &other_run.stdout_start_text());
        if let Some(line) = prompt_in(common_output, &probe.answer) {
            return Self::Prompts(line);
        }

        // A crash's trace is no prompt.
        if run.usage.exit != Exit::Success {
            return Self::Reads;
        }
        let errors = run.stderr_text();
        let common_errors = common_prefix(&errors, &other_run.stderr_text());
        prompt_in(common_errors, &probe.answer).map_or(Self::Reads, Self::Prompts)
    }

    pub fn reads_input(&self) -> bool {
        matches!(self, Self::Reads | Self::Prompts(_))
    }
}

fn common_prefix<'a>(first: &'a str, second: &str) -> &'a str {
    let common = first.chars().zip(second.chars()).take_while(|(one, other)| one == other);
    let len: usize = common.map(|(letter, _)| letter.len_utf8()).sum();
    &first[..len]
}

/// The first line of the `common` text that a program prints whatever its input, if that is a prompt.
///
/// Such text is a prompt or a menu, in whatever language. But a wrong solver may always print the
/// label that starts the right `answer`, or just some numbers.
fn prompt_in(common: &str, answer: &[u8]) -> Option<String> {
    let common = common.trim();
    let is_numbers = common.chars().all(|letter| letter.is_ascii_digit() || letter.is_whitespace());
    let is_label = !common.contains('\n') && answer.starts_with(common.as_bytes());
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
        for (output, other_output, expected) in [
            ("\n1. Lösen\nWahl: Ungültig\n", "\n1. Lösen\nWahl: ", Some("1. Lösen")),
            ("> 8 8", "> Bye", Some(">")),
            ("Field #1:\n*1\n", "Field #1:\n*1\n", Some("Field #1:")),
            ("Field #1:\nxx", "Field #1:\n", None),
            ("Invalid input\n", "", None),
            ("0 3\n", "0 0\n", None),
            ("", "", None),
        ] {
            let prompt = prompt_in(common_prefix(output, other_output), b"Field #1:\n*1\n");
            assert_eq!(prompt.as_deref(), expected, "{output}");
        }
    }
}
