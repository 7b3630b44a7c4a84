//! What `check` prints about one output, as text or as JSON.

use serde::Serialize;

use crate::cli::console::{BAD, GOOD};
use crate::cli::json::{ErrorJson, json_line};
use crate::corpus::Entry;
use crate::jobs::check::{ListedField, Verdict, WrongFields};
use crate::model::error::Error;
use crate::model::text::count;

const MISSING_OUTPUT: &str = "missing output";

/// How a verdict is printed.
#[derive(Clone, Copy)]
pub(super) enum VerdictStyle {
    /// With a picture of the wrong cell, or with the list of wrong fields.
    Full,
    /// On one line, after the name of the input.
    OneLine,
    Json,
}

impl VerdictStyle {
    pub fn verdict(self, input: &Entry, output: &Entry, verdict: &Verdict) -> String {
        match self {
            Self::Full => full_text(verdict),
            Self::OneLine => one_line(&input.full_name(), verdict),
            Self::Json => json_line(&VerdictLine::new(input, output, verdict)),
        }
    }

    /// The line for an input that has no output.
    pub fn missing_output(self, path: &str) -> String {
        match self {
            Self::Full | Self::OneLine => format!("{path}: {BAD}{MISSING_OUTPUT}{BAD:#}"),
            Self::Json => json_line(&MissingOutputLine {
                accepted: false,
                output: None,
                path,
                verdict: MISSING_OUTPUT,
            }),
        }
    }

    /// The line of standard output for an input that got no verdict because of `error`. Only JSON
    /// has one, since the error is also printed on standard error.
    pub fn error(self, path: &str, error: &Error) -> Option<String> {
        match self {
            Self::Full | Self::OneLine => None,
            Self::Json => {
                Some(json_line(&ErrorLine { accepted: false, error: ErrorJson::new(error), path }))
            }
        }
    }
}

fn full_text(verdict: &Verdict) -> String {
    let Some(finding) = verdict.finding() else {
        return format!("{GOOD}{verdict}{GOOD:#}");
    };
    let label = format!("{BAD}{}:{BAD:#}", verdict.name());
    let Some(wrong) = counted_wrong_fields(verdict) else {
        // The alternate form adds the picture.
        return format!("{label} {finding:#}");
    };

    // The first wrong field in the list is the one that `finding` describes.
    let mut text = format!("{label} {finding}\n");
    for ListedField { message, .. } in wrong.listed.iter().skip(1) {
        text += &format!("  {message}\n");
    }
    text + &wrong_field_total(wrong)
}

fn one_line(path: &str, verdict: &Verdict) -> String {
    let full_text = full_text(verdict);
    let first_line = full_text.lines().next().unwrap_or_default();
    match counted_wrong_fields(verdict) {
        Some(wrong) => format!("{path}: {first_line} ({})", wrong_field_total(wrong)),
        None => format!("{path}: {first_line}"),
    }
}

/// The wrong fields, if `--all` counted them and found at least one.
fn counted_wrong_fields(verdict: &Verdict) -> Option<&WrongFields> {
    verdict.wrong_fields().filter(|wrong| wrong.count > 0)
}

/// The number of wrong fields, and the line at which the count had to stop, if it did.
fn wrong_field_total(wrong: &WrongFields) -> String {
    let total = count(wrong.count, "wrong field");
    match wrong.stopped_at {
        Some(line) => format!(
            "{total}; stopped at line {line} of the output, where its lines no longer line up \
             with the fields"
        ),
        None => total,
    }
}

/// What `--json` prints for an output that was judged. The keys are in alphabetical order, and the
/// three that may be skipped appear only with `--all`.
#[derive(Serialize)]
struct VerdictLine<'a> {
    accepted: bool,
    column: Option<u64>,
    field: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    first_wrong_fields: Option<Vec<WrongFieldJson<'a>>>,
    line: Option<u64>,
    message: Option<String>,
    output: String,
    path: String,
    row: Option<u64>,
    /// `Some(None)` prints `null`, which means that every field was checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    stopped_at_line: Option<Option<u64>>,
    verdict: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    wrong_fields: Option<u64>,
}

impl<'a> VerdictLine<'a> {
    fn new(input: &Entry, output: &Entry, verdict: &'a Verdict) -> Self {
        let wrong_fields = verdict.wrong_fields();
        Self {
            accepted: verdict.is_accepted(),
            column: verdict.column(),
            field: verdict.field(),
            first_wrong_fields: wrong_fields.map(WrongFieldJson::list),
            line: verdict.line(),
            message: verdict.finding().map(|finding| finding.fault.to_string()),
            output: output.full_name(),
            path: input.full_name(),
            row: verdict.row(),
            stopped_at_line: wrong_fields.map(|wrong| wrong.stopped_at),
            verdict: verdict.name(),
            wrong_fields: wrong_fields.map(|wrong| wrong.count),
        }
    }
}

/// The first fault in one wrong field.
#[derive(Serialize)]
struct WrongFieldJson<'a> {
    column: Option<usize>,
    field: Option<u64>,
    message: &'a str,
    row: Option<u64>,
}

impl<'a> WrongFieldJson<'a> {
    fn list(wrong: &'a WrongFields) -> Vec<Self> {
        let mut list = Vec::new();
        for ListedField { location, message } in &wrong.listed {
            list.push(Self {
                column: location.column,
                field: location.field,
                message,
                row: location.row,
            });
        }
        list
    }
}

/// What `--json` prints for an input that has no output.
#[derive(Serialize)]
struct MissingOutputLine<'a> {
    accepted: bool,
    output: Option<&'a str>,
    path: &'a str,
    verdict: &'static str,
}

/// What `--json` prints for an input that could not be judged.
#[derive(Serialize)]
struct ErrorLine<'a> {
    accepted: bool,
    error: ErrorJson<'a>,
    path: &'a str,
}
