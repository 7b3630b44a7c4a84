//! An audit, as a report that fits a few screens.

use crate::cli::console::{BAD, GOOD, HEADING, ODD, WIDTH, wrap};
use crate::corpus::left_out_note;
use crate::dataset::audit::{
    Audit, Coverage, Rating, SolutionReport, SolutionStatus, SubtaskReport, TestReport,
};
use crate::model::text::count;

/// The tests in one block of the matrix.
const COLUMNS: usize = 50;
/// With more tests than this, a count stands in place of each row of the matrix.
const MOST_IN_MATRIX: usize = 2 * COLUMNS;
/// The most faults or notes that are listed, and the most files that one note names.
const MOST_LISTED: usize = 20;
const MOST_NAMED: usize = 8;

pub(in crate::cli) fn report(path: &str, audit: &Audit) -> String {
    let (tests, fields) =
        (count(audit.tests.len(), "test"), if audit.single_case { "one field" } else { "fields" });
    let opening = format!(
        "{path}: {tests} for {}, with {fields} of up to {}x{}",
        audit.format, audit.max_rows, audit.max_cols
    );
    let mut sections = vec![wrap(&opening, 0)];
    let mut section = |title: &str, lines: Vec<String>| {
        sections.extend(
            (!lines.is_empty())
                .then(|| format!("{HEADING}{title}{HEADING:#}\n{}", lines.join("\n"))),
        );
    };
    let faults = audit.tests.iter().flat_map(|test| &test.faults);
    let faults = faults.map(|fault| format!("{BAD}{}:{BAD:#} {}", fault.kind, fault.message));
    let changes = audit
        .manifest
        .iter()
        .flat_map(|manifest| &manifest.faults)
        .map(|fault| format!("{BAD}manifest:{BAD:#} {fault}"));
    section("Faults", listed(changes.chain(faults)));
    section("Notes", notes(audit));
    if audit.rating == Rating::None {
        sections.push(summary(audit));
        return sections.join("\n\n");
    }
    let subtask = |(report, number): (&SubtaskReport, usize)| {
        let missed = if report.survivors.is_empty() {
            "no survivor".to_owned()
        } else {
            format!("{ODD}survivors{ODD:#} {}", report.survivors.join(", "))
        };
        wrap(
            &format!("{number} ({}): {}; {missed}", report.subtask, count(report.tests, "test")),
            2,
        )
    };
    section("Subtasks", audit.subtasks.iter().zip(1..).map(subtask).collect());
    section("Coverage", coverage(&audit.coverage));
    if audit.tests.len() <= MOST_IN_MATRIX {
        section("Wrong solutions and their scores (x: the test catches it)", matrix(audit));
    } else {
        let row = |wrong: &SolutionReport| {
            format!("  {:24}{:3.0} {}", wrong.name, wrong.score.score, wrong.caught_by.len())
        };
        section(
            "Wrong solutions, their scores, and how many tests catch each",
            audit.solutions_that(SolutionStatus::Caught).map(row).collect(),
        );
    }
    let survivor = |wrong: &SolutionReport| {
        wrap(
            &format!(
                "{ODD}{}{ODD:#} {}. To catch it, add {}.",
                wrong.name, wrong.mistake, wrong.would_be_caught_by
            ),
            2,
        )
    };
    let title = if audit.is_sampled() { "Survivors of the sample" } else { "Survivors" };
    section(title, audit.solutions_that(SolutionStatus::Survived).map(survivor).collect());
    let why_not_applicable = |wrong: &SolutionReport| {
        Some(format!("  {}: {}", wrong.name, wrong.not_applicable_because?))
    };
    section("Not applicable", audit.solutions.iter().filter_map(why_not_applicable).collect());
    sections.push(summary(audit));
    sections.join("\n\n")
}

fn notes(audit: &Audit) -> Vec<String> {
    let duplicate = |test: &TestReport| {
        Some(format!("{} is a duplicate of {}", test.name, test.duplicate_of.as_ref()?))
    };
    let unrated = audit
        .tests
        .iter()
        .filter(|test| !test.rated && audit.rating != Rating::None)
        .map(|test| format!("{} is left out of the coverage below", test.name));
    let stray = audit.answers_without_input.iter().map(|name| format!("{name} has no input"));
    let unlisted = audit.manifest.iter().flat_map(|manifest| manifest.notes());
    let mut notes = listed(
        unlisted.chain(stray).chain(unrated).chain(audit.tests.iter().filter_map(duplicate)),
    );
    notes.extend(left_out_note(&audit.unused_files).map(|note| wrap(&shortened(note), 2)));
    notes
}

/// A list of names, cut after the first few.
fn shortened(mut names: String) -> String {
    if let Some((at, _)) = names.match_indices(", ").nth(MOST_NAMED - 1) {
        names.replace_range(at.., ", and more, which --json lists");
    }
    names
}

fn listed(mut items: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<String> =
        items.by_ref().take(MOST_LISTED).map(|item| wrap(&item, 2)).collect();
    if let more @ 1.. = items.count() {
        lines.push(format!("  and {more} more, which --json lists"));
    }
    lines
}

fn coverage(coverage: &Coverage) -> Vec<String> {
    let line = |name: &str, seen: Vec<String>, missing: Vec<String>| {
        let seen = if seen.is_empty() { "none".to_owned() } else { seen.join(", ") };
        let missing = if missing.is_empty() {
            String::new()
        } else {
            format!("; {ODD}missing{ODD:#} {}", missing.join(", "))
        };
        wrap(&format!("{name}: {seen}{missing}"), 2)
    };
    let bounds = |occurs| {
        coverage
            .bounds
            .iter()
            .filter(|bound| bound.occurs == occurs)
            .map(|bound| bound.name.to_owned())
            .collect()
    };
    let digits = |digits: &[u8]| digits.iter().map(u8::to_string).collect();
    let mut lines = vec![
        format!(
            "  fields: {}, at most {} in a test",
            coverage.fields, coverage.most_fields_in_a_test
        ),
        line("bounds", bounds(true), bounds(false)),
        line("digits", digits(&coverage.digits), digits(&coverage.missing_digits)),
    ];
    lines.extend(
        coverage
            .patterns
            .iter()
            .map(|patterns| format!("  {}: {} of {}", patterns.name, patterns.seen, patterns.of)),
    );
    lines
}

/// A column for each test, whose number reads downward.
fn matrix(audit: &Audit) -> Vec<String> {
    let solutions: Vec<&SolutionReport> = audit
        .solutions
        .iter()
        .filter(|wrong| wrong.status != SolutionStatus::NotApplicable)
        .collect();
    let gutter = WIDTH - COLUMNS - 6;
    let mut lines = Vec::new();
    for (block, tests) in audit.tests.chunks(COLUMNS).enumerate() {
        let (first, last) = (block * COLUMNS + 1, block * COLUMNS + tests.len());
        let digits = last.to_string().len();
        for place in 0..digits {
            let row: String = (first..=last)
                .filter_map(|number| format!("{number:digits$}").chars().nth(place))
                .collect();
            lines.push(format!(
                "  {:gutter$}    {row}",
                if place + 1 == digits { "test" } else { "" }
            ));
        }
        for wrong in &solutions {
            let row: String = tests
                .iter()
                .map(|test| if wrong.caught_by.contains(&test.name) { 'x' } else { '.' })
                .collect();
            let style =
                if wrong.status == SolutionStatus::Survived { ODD } else { anstyle::Style::new() };
            lines.push(format!(
                "  {style}{:gutter$}{:3.0} {row}{style:#}",
                wrong.name, wrong.score.score
            ));
        }
    }
    if audit.tests.iter().zip(1usize..).any(|(test, number)| test.name != number.to_string()) {
        let key: Vec<String> = audit
            .tests
            .iter()
            .zip(1..)
            .map(|(test, number)| format!("{number}={}", test.name))
            .collect();
        lines.push(wrap(&format!("tests: {}", key.join(" ")), 2));
    }
    lines
}

fn summary(audit: &Audit) -> String {
    let [caught, survived] = [SolutionStatus::Caught, SolutionStatus::Survived]
        .map(|status| audit.solutions_that(status).count());
    let faults = audit.faults().count();
    let (soundness, strength) =
        (if faults == 0 { GOOD } else { BAD }, if survived == 0 { GOOD } else { ODD });
    let all = caught + survived;
    let at_least = if survived > 0 && has_untried_fields(audit) { "at least " } else { "" };
    let rating = match (audit.rating, &audit.manifest) {
        (Rating::None, Some(manifest)) => {
            format!("{} compared with the manifest", count(manifest.files, "file"))
        }
        (Rating::None, None) => "there is no manifest to compare the files with".to_owned(),
        _ => format!("{at_least}{strength}{caught} of {all}{strength:#} wrong solutions caught"),
    };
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
    lines.push(format!("{soundness}{}{soundness:#}; {rating}", count(faults, "fault")));
    lines.join("\n")
}

/// Whether the wrong solutions were not run on some fields, which might catch a survivor.
fn has_untried_fields(audit: &Audit) -> bool {
    audit.is_sampled() || audit.tests.iter().any(|test| !test.rated)
}
