//! Why a run failed, in words that a student can act on.

use std::ops::Range;

use crate::cli::console::{BAD, wrap};
use crate::model::format::Format;
use crate::model::named_files::NamedFiles;
use crate::model::text::{escape, is_bare_file_name};
use crate::programs::judge::attempt::{Attempt, Clue, RunOutcome};
use crate::programs::run::io::{Io, Paths};

// The maximum number of lines that are shown of each kind of text.
const MAX_STDERR_LINES: usize = 12;
const MAX_COMPILER_LINES: usize = 3;
const MAX_ENDLESS_OUTPUT_LINES: usize = 6;
/// A line that a program or a compiler printed is cut after this many bytes.
const MAX_LINE_BYTES: usize = 200;
/// Stands for the end of a line that is cut.
pub(super) const CUT_MARK: &str = "[...]";
pub(super) const INDENT: &str = "  ";

// Several clues share these sentences.
const OUTPUT_IS_RIGHT: &str =
    "The output is right, but a judge also needs the program to end in time, with exit code 0.";
const STOPS_AFTER_ONE: &str = "It stops after one field, and this input has several.";
const ALL_IS_ANSWER: &str = "A judge takes all that is printed for the answer.";

/// Who a report is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::cli) enum Audience {
    /// The person who ran the command, and can run it again with other flags.
    User,
    /// A program's author, who has only the feedback page.
    Student,
}

/// The verdict on a failed `attempt`, what the program said about it, and its likely causes.
pub(in crate::cli) fn attempt(attempt: &Attempt, audience: Audience) -> String {
    let outcome = &attempt.outcome;
    let mut paragraphs = vec![format!("{BAD}{}:{BAD:#} {outcome}", outcome.verdict())];
    paragraphs.extend(stderr_excerpt(attempt));
    paragraphs.extend(attempt.clues.iter().filter_map(|clue| clue_paragraph(clue, audience)));
    paragraphs.join("\n\n")
}

/// The lines of standard error that say what is wrong, or failing that its last lines.
fn stderr_excerpt(attempt: &Attempt) -> Option<String> {
    if attempt.stderr.trim_ascii().is_empty() {
        return None;
    }
    let lines = folded_lines(&attempt.stderr);

    let key_lines = match attempt.outcome {
        RunOutcome::CompileError => compiler_error_lines(&lines),
        _ => sanitizer_summary_line(&lines),
    };
    if let Some(range) = key_lines {
        return Some(lines[range].join("\n"));
    }

    let last_lines = &lines[lines.len().saturating_sub(MAX_STDERR_LINES)..];
    Some(format!("The end of its standard error:\n{}", last_lines.join("\n")))
}

/// The lines of a compiler's report that show its first error.
fn compiler_error_lines(lines: &[String]) -> Option<Range<usize>> {
    // Python gives the place first, and the fault last.
    if let Some(fault) = first_line_with(lines, &["SyntaxError", "IndentationError", "TabError"]) {
        let place = lines[..fault].iter().rposition(|line| line.contains("File \"")).unwrap_or(0);
        return Some(place..fault + 1);
    }

    let error = first_line_with(lines, &["undefined reference", "error"])?;
    Some(error..lines.len().min(error + MAX_COMPILER_LINES))
}

/// The one line in which a sanitizer says what it found.
fn sanitizer_summary_line(lines: &[String]) -> Option<Range<usize>> {
    let summary = first_line_with(lines, &["SUMMARY: ", ": runtime error: "])?;
    Some(summary..summary + 1)
}

/// The index of the first line that holds any of `parts`.
fn first_line_with(lines: &[String], parts: &[&str]) -> Option<usize> {
    lines.iter().position(|line| parts.iter().any(|part| line.contains(part)))
}

/// The lines of `text`, escaped, cut and indented, with each run of equal lines folded into one.
pub(super) fn folded_lines(text: &[u8]) -> Vec<String> {
    let lines: Vec<&[u8]> =
        text.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end).collect();

    let mut folded = Vec::new();
    for equal_lines in lines.chunk_by(|line, next| line == next) {
        let line = equal_lines[0];
        let mut shown = if line.len() > MAX_LINE_BYTES {
            format!("{INDENT}{}{CUT_MARK}", printable(&line[..MAX_LINE_BYTES]))
        } else {
            format!("{INDENT}{}", printable(line))
        };
        if equal_lines.len() > 1 {
            shown += &format!("  [{} times]", equal_lines.len());
        }
        folded.push(shown);
    }
    folded
}

/// `line`, escaped. Stack traces are indented by tabs, which become spaces.
fn printable(line: &[u8]) -> String {
    let tabs = line.iter().take_while(|&&byte| byte == b'\t').count();
    INDENT.repeat(tabs) + &escape(&line[tabs..])
}

/// What a report says of `clue`, broken into lines.
fn clue_paragraph(clue: &Clue, audience: Audience) -> Option<String> {
    let mut paragraph = wrap(&clue_sentences(clue, audience)?, 0);
    if let Clue::OutputStart(output) = clue {
        for line in folded_lines(output).iter().take(MAX_ENDLESS_OUTPUT_LINES) {
            paragraph.push('\n');
            paragraph.push_str(line);
        }
    }
    Some(paragraph)
}

/// The sentences about `clue`, on one line. It is `None` if the clue is of no use to `audience`.
pub(super) fn clue_sentences(clue: &Clue, audience: Audience) -> Option<String> {
    match audience {
        Audience::User => Some(clue_for_user(clue)),
        Audience::Student => clue_for_student(clue),
    }
}

/// Explains `clue`, and names any flag that would mend the failure.
fn clue_for_user(clue: &Clue) -> String {
    match clue {
        Clue::OutputStart(_) => "Its output starts:".to_owned(),
        Clue::OutputIsRight { has_exit_code: false } => OUTPUT_IS_RIGHT.to_owned(),
        Clue::OutputIsRight { has_exit_code: true } => {
            format!("{OUTPUT_IS_RIGHT} If yours does not, add `--ignore-exit-code`.")
        }
        Clue::OtherIo(io) => match flags_for(io) {
            Some(flags) => format!("{} If the problem asks for that, add `{flags}`.", other_io(io)),
            None => other_io(io),
        },
        Clue::StopsAfterOneField(Format::Noip) => {
            format!(
                "{STOPS_AFTER_ONE} For Luogu's problem of one field, make the dataset with `-f p2670`."
            )
        }
        Clue::StopsAfterOneField(_) => STOPS_AFTER_ONE.to_owned(),
        Clue::SlowLanguage(language) => format!(
            "If this language should have more time, add `--time-factor {}=3`.",
            <&str>::from(language)
        ),
        Clue::NeedsFile(name) => {
            format!("It printed to standard output, but --files expects the answer in {name}.")
        }
        Clue::OnlyWhitespace(compare) => format!(
            "Only whitespace differs. If the judge forgives that, add `--compare {compare}`."
        ),
        Clue::Prompts => format!("It seems to print a prompt. {ALL_IS_ANSWER}"),
        Clue::RightAmongPrompts => {
            format!("The right answer is there, among prompts or other text. {ALL_IS_ANSWER}")
        }
        Clue::PassesIfTidied => "It passes this test once the input is in canonical form. \
                                 The stored input has other line ends, spaces or marks."
            .to_owned(),
        Clue::Flaky => {
            "The same test also passed, so look for memory that is never set.".to_owned()
        }
        Clue::BehavesLike(wrong) => format!(
            "Its outputs match those of the wrong solution {}, which {}. To see that, try {}.",
            wrong.name, wrong.mistake, wrong.would_be_caught_by
        ),
    }
}

/// Explains `clue` without naming a flag, since a student cannot add one.
fn clue_for_student(clue: &Clue) -> Option<String> {
    Some(match clue {
        Clue::SlowLanguage(_) => return None,
        Clue::OutputIsRight { .. } => OUTPUT_IS_RIGHT.to_owned(),
        Clue::OtherIo(io) => {
            format!("{} That is not where this problem has its input and output.", other_io(io))
        }
        Clue::StopsAfterOneField(_) => STOPS_AFTER_ONE.to_owned(),
        Clue::NeedsFile(name) => {
            format!("It printed to standard output, but the answer belongs in {name}.")
        }
        Clue::OnlyWhitespace(_) => "Only whitespace differs, but it has to match too.".to_owned(),
        Clue::OutputStart(_)
        | Clue::Prompts
        | Clue::RightAmongPrompts
        | Clue::PassesIfTidied
        | Clue::Flaky
        | Clue::BehavesLike(_) => clue_for_user(clue),
    })
}

/// A sentence on the way in which a program does answer.
fn other_io(io: &Io) -> String {
    let input = io.files.input.as_deref().unwrap_or("standard input");
    let output = io.files.output.as_deref().unwrap_or("standard output");
    match io.paths {
        Paths::NotGiven => format!("It reads {input} and writes {output}."),
        Paths::InputArgument => {
            format!("It reads the file that its argument names, and writes {output}.")
        }
        Paths::Typed => format!("It asks for the name of its input, and writes {output}."),
        Paths::TwoArguments => {
            "It reads and writes the files that its two arguments name.".to_owned()
        }
    }
}

/// The flags that run every program in the way `io`, if there are such flags.
fn flags_for(io: &Io) -> Option<String> {
    if matches!(io.paths, Paths::TwoArguments | Paths::Typed)
        || !io.files.names().all(is_bare_file_name)
    {
        return None;
    }
    let files = format!("--files {}", files_flag_value(&io.files));
    Some(match io.paths {
        Paths::InputArgument if io.files.is_empty() => "--input-argument".to_owned(),
        Paths::InputArgument => format!("--input-argument {files}"),
        _ => files,
    })
}

/// The shortest value of `--files` that stands for `files`.
fn files_flag_value(files: &NamedFiles) -> String {
    let input = files.input.as_deref().unwrap_or("-");
    let output = files.output.as_deref().unwrap_or("-");
    match input.strip_suffix(".in") {
        Some(stem) if output.strip_suffix(".out") == Some(stem) => stem.to_owned(),
        _ => format!("{input},{output}"),
    }
}
