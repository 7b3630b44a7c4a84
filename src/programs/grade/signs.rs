//! What the runs of a program show, when they show no answer.

use super::doubt::Doubt;
use super::probe::Probe;
use crate::model::text::escape;
use crate::programs::build::file_names::FileNames;
use crate::programs::run::folder::FinishedRun;
use crate::programs::run::io::Io;
use crate::programs::run::protocol::Exit;

/// A program that prints one of these words may lack a file, or want something to be typed.
const REQUEST_WORDS: [&str; 10] =
    ["choice", "choose", "enter", "file", "filename", "menu", "open", "option", "select", "usage"];
/// In any language, one of these marks after a word ends a prompt.
const PROMPT_ENDS: [char; 5] = [':', '?', '>', '：', '？'];
/// This many bytes of an output are searched for a request.
const MAX_SEARCHED_BYTES: u64 = 256 << 10;
/// A request is quoted up to this many bytes.
const MAX_REQUEST_BYTES: usize = 120;

/// What a program did on the probes. One that does not build has the default.
#[derive(Default)]
pub(super) struct Signs {
    /// What it was seen to do, if that keeps it from being judged in any way.
    pub seen: Option<Doubt>,
    /// Whether any run printed or wrote an input, as a generator does.
    makes_input: bool,
    /// Its first run on the standard streams.
    plain_run: Option<PlainRun>,
}

/// A run on the standard streams.
struct PlainRun {
    has_read_stdin: bool,
    has_succeeded: bool,
    /// The line in which it asked for a file, an argument or something to be typed.
    request: Option<String>,
}

impl Signs {
    /// Records a `run` that had `probe` in the way `io`, and gave no answer.
    pub fn record(&mut self, io: &Io, probe: &Probe, run: &FinishedRun) {
        self.makes_input |= probe.is_other_input_in(&run.output);
        for name in run.files_in_work_folder() {
            if probe.is_other_input_in(&run.work_path().join(&name)) {
                self.makes_input = true;
                if io.files.input.as_ref() == Some(&name) {
                    self.seen = Some(Doubt::OverwritesInput(name));
                }
            }
        }

        if *io == Io::default() && self.plain_run.is_none() {
            self.plain_run = Some(PlainRun {
                has_read_stdin: run.usage.has_read_stdin,
                has_succeeded: run.usage.exit == Exit::Success,
                request: request_in(&run.stderr(), &run.output_start(MAX_SEARCHED_BYTES)),
            });
        }
    }

    /// Whether it takes its input as a solver does. It reads without asking for anything first, and
    /// makes no input of its own.
    pub fn reads_like_a_solver(&self) -> bool {
        let Some(run) = &self.plain_run else { return false };
        run.has_read_stdin && run.request.is_none() && !self.makes_input
    }

    /// Whether it ends properly, and leaves its standard input unread.
    pub fn ignores_input(&self) -> bool {
        self.plain_run.as_ref().is_some_and(|run| run.has_succeeded && !run.has_read_stdin)
    }

    /// Why the program, whose sources hold `names`, may work if it is used as its author meant.
    pub fn doubt(&self, names: &FileNames) -> Option<Doubt> {
        if self.seen.is_some() {
            return self.seen.clone();
        }
        if let Some(path) = names.outside.first() {
            return Some(Doubt::PathOutside(path.clone()));
        }
        let request = self.plain_run.as_ref().and_then(|run| run.request.clone());
        if names.inside.is_empty() && request.is_none() {
            return None;
        }
        Some(Doubt::WantsOtherInput { names: names.inside.clone(), request })
    }
}

/// The first line with one of the [`REQUEST_WORDS`], or else the first of `stdout` with a prompt.
fn request_in(stderr: &[u8], stdout: &[u8]) -> Option<String> {
    let stderr = String::from_utf8_lossy(stderr);
    let stdout = String::from_utf8_lossy(stdout);

    // An interpreter indents a trace, and the lines that it quotes from a source.
    let errors = stderr.lines().filter(|line| !line.starts_with([' ', '\t']));
    let with_word = errors.chain(stdout.lines()).find(|line| has_request_word(line));
    let with_prompt = stdout.lines().find(|line| has_prompt(line));
    let line = with_word.or(with_prompt)?.trim().as_bytes();
    Some(escape(&line[..line.len().min(MAX_REQUEST_BYTES)]))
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
            ("", "> ", Some(">")),
            (trace, "", None),
            ("", "Field #1:", None),
            ("", "?*??\n", None),
            ("", "Invalid input\n", None),
        ] {
            let found = request_in(stderr.as_bytes(), stdout.as_bytes());
            assert_eq!(found.as_deref(), expected, "{stdout}");
        }
    }
}
