//! An audit, as a report that fits a few screens.

use std::ops::RangeInclusive;

use anstyle::Style;

use crate::cli::console::{BAD, GOOD, HEADING, WARNING, WIDTH, wrap};
use crate::corpus::left_out_note;
use crate::dataset::audit::{
    Audit, Coverage, KindCoverage, Rating, SolutionReport, SolutionStatus, TestReport,
};
use crate::model::text::count;

/// The indent of the lines of a section.
const INDENT: usize = 2;
/// The width of the column of wrong solutions' names.
const NAME_WIDTH: usize = 24;
/// The width of the column of scores.
const SCORE_WIDTH: usize = 3;
/// The number of tests in one block of the matrix, which fills the rest of a line after a space.
const TESTS_PER_BLOCK: usize = WIDTH - INDENT - NAME_WIDTH - SCORE_WIDTH - 1;
/// With more tests than this, a count stands in place of each row of the matrix.
const MAX_TESTS_IN_MATRIX: usize = 2 * TESTS_PER_BLOCK;
/// The maximum number of faults that are listed, and likewise of notes.
const MAX_LISTED: usize = 20;
/// The maximum number of files that one note names.
const MAX_NAMES_IN_NOTE: usize = 8;

/// A titled part of the report. It is left out if it has no lines.
struct Section {
    title: &'static str,
    lines: Vec<String>,
}

/// The report on the dataset at `path`.
pub(in crate::cli) fn report(path: &str, audit: &Audit) -> String {
    let mut sections = vec![faults(audit), notes(audit)];
    if audit.rating != Rating::None {
        sections.extend([
            subtasks(audit),
            coverage(&audit.coverage),
            scores(audit),
            survivors(audit),
            inapplicable_solutions(audit),
        ]);
    }

    let mut paragraphs = vec![opening(path, audit)];
    for Section { title, lines } in sections {
        if !lines.is_empty() {
            paragraphs.push(format!("{HEADING}{title}{HEADING:#}\n{}", lines.join("\n")));
        }
    }
    paragraphs.push(summary(audit));
    paragraphs.join("\n\n")
}

fn opening(path: &str, audit: &Audit) -> String {
    let tests = count(audit.tests.len(), "test");
    let format = &audit.format;
    let fields = if audit.single_case { "one field" } else { "fields" };
    let max_size = format!("{}x{}", audit.max_rows, audit.max_cols);
    wrap(&format!("{path}: {tests} for {format}, with {fields} of up to {max_size}"), 0)
}

fn faults(audit: &Audit) -> Section {
    let mut faults = Vec::new();
    if let Some(manifest) = &audit.manifest {
        for fault in &manifest.faults {
            faults.push(format!("{BAD}manifest:{BAD:#} {fault}"));
        }
    }
    for test in &audit.tests {
        for fault in &test.faults {
            faults.push(format!("{BAD}{}:{BAD:#} {}", fault.kind, fault.message));
        }
    }
    Section { title: "Faults", lines: list_first_few(&faults) }
}

fn notes(audit: &Audit) -> Section {
    let mut notes = Vec::new();
    if let Some(manifest) = &audit.manifest {
        notes.extend(manifest.notes());
    }
    for name in &audit.answers_without_input {
        notes.push(format!("{name} has no input"));
    }
    if audit.rating != Rating::None {
        for test in audit.tests.iter().filter(|test| !test.rated) {
            notes.push(format!("{} is left out of the coverage below", test.name));
        }
    }
    for test in &audit.tests {
        if let Some(original) = &test.duplicate_of {
            notes.push(format!("{} is a duplicate of {original}", test.name));
        }
    }

    let mut lines = list_first_few(&notes);
    if let Some(note) = left_out_note(&audit.unused_files) {
        lines.push(wrap(&cut_after_first_names(note), INDENT));
    }
    Section { title: "Notes", lines }
}

/// The first [`MAX_LISTED`] of `entries`, and a line that counts any others.
fn list_first_few(entries: &[String]) -> Vec<String> {
    let mut lines: Vec<String> =
        entries.iter().take(MAX_LISTED).map(|entry| wrap(entry, INDENT)).collect();
    if entries.len() > MAX_LISTED {
        lines.push(format!("  and {} more, which --json lists", entries.len() - MAX_LISTED));
    }
    lines
}

/// Shortens a note that ends in a list of names with commas between them.
fn cut_after_first_names(mut note: String) -> String {
    if let Some((cut, _)) = note.match_indices(", ").nth(MAX_NAMES_IN_NOTE - 1) {
        note.replace_range(cut.., ", and more, which --json lists");
    }
    note
}

fn subtasks(audit: &Audit) -> Section {
    let mut lines = Vec::new();
    for (number, report) in (1..).zip(&audit.subtasks) {
        let tests = count(report.tests, "test");
        let survivors = if report.survivors.is_empty() {
            "no survivor".to_owned()
        } else {
            format!("{WARNING}survivors{WARNING:#} {}", report.survivors.join(", "))
        };
        lines.push(wrap(&format!("{number} ({}): {tests}; {survivors}", report.subtask), INDENT));
    }
    Section { title: "Subtasks", lines }
}

fn coverage(coverage: &Coverage) -> Section {
    let max_in_one_test = coverage.max_fields_in_test;
    let mut lines = vec![
        format!("  fields: {}, at most {max_in_one_test} in a test", coverage.fields),
        line_of_kinds("bounds", &coverage.bounds),
        coverage_line("digits", &coverage.digits, &coverage.missing_digits),
    ];
    for patterns in &coverage.patterns {
        lines.push(format!("  {}: {} of {}", patterns.name, patterns.seen, patterns.of));
    }
    if !coverage.boundaries.is_empty() {
        lines.push(line_of_kinds("boundaries", &coverage.boundaries));
    }
    Section { title: "Coverage", lines }
}

fn line_of_kinds(label: &str, kinds: &[KindCoverage]) -> String {
    let mut seen = Vec::new();
    let mut missing = Vec::new();
    for kind in kinds {
        if kind.occurs {
            seen.push(kind.name);
        } else {
            missing.push(kind.name);
        }
    }
    coverage_line(label, &seen, &missing)
}

/// A line such as "digits: 0, 1, 2; missing 7, 8".
fn coverage_line<T: ToString>(label: &str, seen: &[T], missing: &[T]) -> String {
    let with_commas = |values: &[T]| values.iter().map(T::to_string).collect::<Vec<_>>().join(", ");

    let seen = if seen.is_empty() { "none".to_owned() } else { with_commas(seen) };
    let mut line = format!("{label}: {seen}");
    if !missing.is_empty() {
        line += &format!("; {WARNING}missing{WARNING:#} {}", with_commas(missing));
    }
    wrap(&line, INDENT)
}

/// The score of each wrong solution, with the tests that catch it or only their number.
fn scores(audit: &Audit) -> Section {
    if audit.tests.len() <= MAX_TESTS_IN_MATRIX {
        let title = "Wrong solutions and their scores (x: the test catches it)";
        return Section { title, lines: matrix(audit) };
    }

    let mut lines = Vec::new();
    for solution in audit.solutions_with_status(SolutionStatus::Caught) {
        lines.push(format!("  {} {}", name_and_score(solution), solution.caught_by.len()));
    }
    Section { title: "Wrong solutions, their scores, and how many tests catch each", lines }
}

fn name_and_score(solution: &SolutionReport) -> String {
    let score = solution.score.map(|score| format!("{score:.0}")).unwrap_or_default();
    format!("{:NAME_WIDTH$}{score:>SCORE_WIDTH$}", solution.name)
}

/// A row for each wrong solution and a column for each test, in blocks that fit the screen.
fn matrix(audit: &Audit) -> Vec<String> {
    let mut lines = Vec::new();
    for (block, tests) in audit.tests.chunks(TESTS_PER_BLOCK).enumerate() {
        let tests_before = block * TESTS_PER_BLOCK;
        lines.extend(matrix_heading(tests_before + 1..=tests_before + tests.len()));
        for solution in &audit.solutions {
            if solution.status != SolutionStatus::NotApplicable {
                lines.push(matrix_row(solution, tests));
            }
        }
    }
    lines.extend(matrix_key(&audit.tests));
    lines
}

/// The tests' numbers, each written downward so that it takes one column.
fn matrix_heading(numbers: RangeInclusive<usize>) -> Vec<String> {
    let digits = numbers.end().to_string().len();
    let padded_numbers: Vec<String> = numbers.map(|number| format!("{number:digits$}")).collect();

    let mut lines = Vec::new();
    for place in 0..digits {
        let row: String = padded_numbers.iter().map(|number| &number[place..=place]).collect();
        let is_last_line = place + 1 == digits;
        let label = if is_last_line { "test" } else { "" };
        lines.push(format!("  {label:width$} {row}", width = NAME_WIDTH + SCORE_WIDTH));
    }
    lines
}

fn matrix_row(solution: &SolutionReport, tests: &[TestReport]) -> String {
    let mark = |test: &TestReport| if solution.caught_by.contains(&test.name) { 'x' } else { '.' };
    let marks: String = tests.iter().map(mark).collect();
    let style = if solution.status == SolutionStatus::Survived { WARNING } else { Style::new() };
    format!("  {style}{} {marks}{style:#}", name_and_score(solution))
}

/// The name of the test in each column. It is `None` if the tests are named 1, 2, 3 and so on.
fn matrix_key(tests: &[TestReport]) -> Option<String> {
    let numbered_tests = || (1usize..).zip(tests);
    if numbered_tests().all(|(number, test)| test.name == number.to_string()) {
        return None;
    }
    let entries: Vec<String> =
        numbered_tests().map(|(number, test)| format!("{number}={}", test.name)).collect();
    Some(wrap(&format!("tests: {}", entries.join(" ")), INDENT))
}

/// The wrong solutions that no test catches, each with the test that would.
fn survivors(audit: &Audit) -> Section {
    let mut lines = Vec::new();
    for solution in audit.solutions_with_status(SolutionStatus::Survived) {
        let SolutionReport { name, mistake, would_be_caught_by, .. } = solution;
        let text =
            format!("{WARNING}{name}{WARNING:#} {mistake}. To catch it, add {would_be_caught_by}.");
        lines.push(wrap(&text, INDENT));
    }
    let title = if audit.is_sampled() { "Survivors of the sample" } else { "Survivors" };
    Section { title, lines }
}

fn inapplicable_solutions(audit: &Audit) -> Section {
    let mut lines = Vec::new();
    for solution in &audit.solutions {
        if let Some(reason) = solution.not_applicable_because {
            lines.push(format!("  {}: {reason}", solution.name));
        }
    }
    Section { title: "Not applicable", lines }
}

/// The last paragraph: any reasons to doubt the result, and then the result on one line.
fn summary(audit: &Audit) -> String {
    let mut lines = Vec::new();
    if audit.format_is_contradicted {
        let doubt = format!(
            "The format {} was only detected, and most answers contradict it, so the format may be \
             another. --format or --manifest names it.",
            audit.format
        );
        lines.push(textwrap::fill(&doubt, WIDTH));
    }
    if audit.is_sampled() {
        let sampled = "Every input and answer was checked in full. The wrong solutions were tried \
                       on a sample of the fields; --strict or --exhaustive tries any survivor on \
                       all.";
        lines.push(textwrap::fill(sampled, WIDTH));
    }

    let faults = audit.faults().count();
    let style = if faults == 0 { GOOD } else { BAD };
    let detail =
        if audit.rating == Rating::None { manifest_summary(audit) } else { rating_summary(audit) };
    lines.push(format!("{style}{}{style:#}; {detail}", count(faults, "fault")));
    lines.join("\n")
}

fn manifest_summary(audit: &Audit) -> String {
    match &audit.manifest {
        Some(manifest) => format!("{} compared with the manifest", count(manifest.files, "file")),
        None => "there is no manifest to compare the files with".to_owned(),
    }
}

fn rating_summary(audit: &Audit) -> String {
    let caught = audit.solutions_with_status(SolutionStatus::Caught).count();
    let survived = audit.solutions_with_status(SolutionStatus::Survived).count();
    let total = caught + survived;

    let at_least = if survived > 0 && has_untried_fields(audit) { "at least " } else { "" };
    let style = if survived == 0 { GOOD } else { WARNING };
    format!("{at_least}{style}{caught} of {total}{style:#} wrong solutions caught")
}

/// Whether the wrong solutions were not run on some fields, which might catch a survivor.
fn has_untried_fields(audit: &Audit) -> bool {
    audit.is_sampled() || audit.tests.iter().any(|test| !test.rated)
}
