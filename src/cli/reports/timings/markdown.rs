//! The report of `bench` as a page of Markdown, with what it takes to repeat the benchmark.

use super::wording::{COLUMNS, Markup, describe_machine};
use crate::programs::bench::report::{Report, Workload};
use crate::statement::markdown_code;

const MARKDOWN: Markup = Markup::Markdown;

pub(in crate::cli) fn markdown(report: &Report) -> String {
    let mut blocks = vec!["# Benchmark".to_owned(), MARKDOWN.method(report)];

    for workload in &report.workloads {
        let mut remarks = MARKDOWN.remarks(report, workload);
        remarks.push(format!("Input: {}", markdown_code(&workload.input)));

        blocks.push(format!("## {}", markdown_code(&workload.name)));
        blocks.push(MARKDOWN.describe_input(workload));
        blocks.push(table(workload));
        blocks.push(list(&remarks));
    }

    if !report.growth.is_empty() {
        let sentences: Vec<String> =
            report.growth.iter().map(|growth| MARKDOWN.describe_growth(growth)).collect();
        blocks.push("## Growth of time with size".to_owned());
        blocks.push(list(&sentences));
    }

    blocks.push("## To repeat it".to_owned());
    blocks.push(list(&facts_for_repeating(report)));
    blocks.join("\n\n") + "\n"
}

fn table(workload: &Workload) -> String {
    // The name is flush left, and the figures are flush right.
    let mut alignments = ["---:"; COLUMNS.len()];
    alignments[0] = "---";

    let mut lines = vec![COLUMNS.join(" | "), alignments.join(" | ")];
    for timing in &workload.results {
        let cells: Vec<String> =
            MARKDOWN.row(timing).iter().map(|cell| cell.replace('|', "\\|")).collect();
        lines.push(cells.join(" | "));
    }

    let framed: Vec<String> = lines.iter().map(|line| format!("| {line} |")).collect();
    framed.join("\n")
}

fn list(items: &[String]) -> String {
    let lines: Vec<String> = items.iter().map(|item| format!("- {item}")).collect();
    lines.join("\n")
}

fn facts_for_repeating(report: &Report) -> Vec<String> {
    let machine = markdown_code(&describe_machine(&report.machine));
    let mut facts = vec![
        format!("fieldsweep {}, on {machine}", report.fieldsweep_version),
        format!("Command: {}", markdown_code(&report.command)),
    ];
    for build in &report.builds {
        let name = markdown_code(&build.name);
        facts.push(format!("{name} was built with {}", markdown_code(&build.command)));
    }
    facts
}
