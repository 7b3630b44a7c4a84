//! The report of `bench` on a terminal.

use super::wording::{Markup, RANKING_COLUMNS, TimeUnit, describe_machine, ranking_note};
use crate::cli::console::{HEADING, WIDTH, wrap};
use crate::cli::reports::table;
use crate::programs::bench::report::{Report, Workload};

const PLAIN: Markup = Markup::Plain;
/// The note on a program stands below its name, and further in.
const NOTE_INDENT: usize = 10;

/// The machine and the method, a table for each input, and any ranking.
pub(in crate::cli) fn terminal(report: &Report) -> String {
    let machine = wrap(&describe_machine(&report.machine), 0);
    let method = textwrap::fill(&PLAIN.method(report), WIDTH);

    let mut sections = vec![format!("{machine}\n{method}")];
    for workload in &report.workloads {
        sections.push(workload_section(report, workload));
    }
    if !report.ranking.is_empty() {
        sections.push(ranking_section(report));
    }
    sections.join("\n\n")
}

fn workload_section(report: &Report, workload: &Workload) -> String {
    let title =
        format!("{HEADING}{}{HEADING:#}: {}", workload.name, PLAIN.describe_input(workload));

    let unit = TimeUnit::of(workload);
    let mut rows = vec![unit.columns()];
    rows.extend(workload.results.iter().map(|timing| PLAIN.row(timing, unit)));
    let left_aligned_columns = [0];
    let indented_table = textwrap::indent(&table(&rows, &left_aligned_columns), "  ");

    let mut lines = vec![title, indented_table];
    for remark in PLAIN.remarks(report, workload) {
        lines.push(wrap(&remark, 2));
    }
    lines.join("\n")
}

fn ranking_section(report: &Report) -> String {
    let mut rows = vec![RANKING_COLUMNS.map(str::to_owned).to_vec()];
    rows.extend(report.ranking.iter().map(|standing| PLAIN.ranking_row(report, standing)));
    let left_aligned_columns = [1];
    let table = table(&rows, &left_aligned_columns);

    // The row of headings has no note, and each other row has that of its program.
    let mut notes = vec![None];
    notes.extend(report.ranking.iter().map(|standing| ranking_note(report, standing)));
    let mut lines = vec![format!("{HEADING}Ranking{HEADING:#}")];
    lines.push(textwrap::fill(&PLAIN.ranking_method(report), WIDTH));
    for (row, note) in table.lines().zip(notes) {
        lines.push(format!("  {row}"));
        lines.extend(note.map(|note| wrap(note, NOTE_INDENT)));
    }
    lines.join("\n")
}
