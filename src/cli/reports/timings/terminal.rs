//! The report of `bench` on a terminal.

use super::wording::{COLUMNS, Markup, describe_machine};
use crate::cli::console::{HEADING, WIDTH, wrap};
use crate::cli::reports::table;
use crate::programs::bench::report::{Growth, Report, Workload};

const PLAIN: Markup = Markup::Plain;

/// The machine and the method, a table for each input, and the growth of the times.
pub(in crate::cli) fn terminal(report: &Report) -> String {
    let machine = wrap(&describe_machine(&report.machine), 0);
    let method = textwrap::fill(&PLAIN.method(report), WIDTH);

    let mut sections = vec![format!("{machine}\n{method}")];
    for workload in &report.workloads {
        sections.push(workload_section(report, workload));
    }
    if !report.growth.is_empty() {
        sections.push(growth_section(&report.growth));
    }
    sections.join("\n\n")
}

fn workload_section(report: &Report, workload: &Workload) -> String {
    let title =
        format!("{HEADING}{}{HEADING:#}: {}", workload.name, PLAIN.describe_input(workload));

    let mut rows = vec![COLUMNS.map(str::to_owned).to_vec()];
    rows.extend(workload.results.iter().map(|timing| PLAIN.row(timing)));
    let left_aligned_columns = [0];
    let indented_table = textwrap::indent(&table(&rows, &left_aligned_columns), "  ");

    let mut lines = vec![title, indented_table];
    for remark in PLAIN.remarks(report, workload) {
        lines.push(wrap(&remark, 2));
    }
    lines.join("\n")
}

fn growth_section(all: &[Growth]) -> String {
    let mut lines = vec![format!("{HEADING}Growth of time with size{HEADING:#}")];
    for growth in all {
        lines.push(wrap(&PLAIN.describe_growth(growth), 2));
    }
    lines.join("\n")
}
