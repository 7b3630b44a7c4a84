//! The report of `bench` as a page of Markdown, with what it takes to repeat the benchmark.

use std::collections::BTreeSet;

use super::wording::{
    Markup, RANKING_COLUMNS, TimeUnit, describe_machine, ranking_note, without_home,
};
use crate::programs::bench::report::{Report, Workload};
use crate::statement::markdown_code;

const MARKDOWN: Markup = Markup::Markdown;

pub(in crate::cli) fn markdown(report: &Report) -> String {
    let mut blocks = if report.ranking.is_empty() {
        vec!["# Benchmark".to_owned()]
    } else {
        vec!["# Leaderboard".to_owned(), leaderboard(report), MARKDOWN.ranking_method(report)]
    };
    blocks.push(MARKDOWN.method(report));

    for workload in &report.workloads {
        let mut remarks = MARKDOWN.remarks(report, workload);
        remarks.push(format!("Input: {}", markdown_code(&workload.input)));

        blocks.push(format!("## {}", markdown_code(&workload.name)));
        blocks.push(MARKDOWN.describe_input(workload));
        blocks.push(table_of_times(workload));
        blocks.push(list(&remarks));
    }

    blocks.push("## To repeat it".to_owned());
    blocks.push(list(&facts_for_repeating(report)));
    let page = blocks.join("\n\n") + "\n";

    let mut published = without_home(&page);
    if published != page {
        published += "- Write out your home folder in place of each `~`\n";
    }
    published
}

fn leaderboard(report: &Report) -> String {
    let has_notes = report.ranking.iter().any(|standing| ranking_note(report, standing).is_some());
    let mut headings = RANKING_COLUMNS.map(str::to_owned).to_vec();
    if has_notes {
        headings.push("note".to_owned());
    }

    let mut rows = Vec::new();
    for standing in &report.ranking {
        let mut row = MARKDOWN.ranking_row(report, standing);
        if has_notes {
            row.push(MARKDOWN.escape(ranking_note(report, standing).unwrap_or_default()));
        }
        rows.push(row);
    }
    table(&headings, &rows)
}

fn table_of_times(workload: &Workload) -> String {
    let unit = TimeUnit::of(workload);
    let rows: Vec<_> = workload.results.iter().map(|timing| MARKDOWN.row(timing, unit)).collect();
    table(&unit.columns(), &rows)
}

fn table(headings: &[String], rows: &[Vec<String>]) -> String {
    // Text is flush left, and figures are flush right.
    let alignment =
        |heading: &String| if heading == "program" || heading == "note" { "---" } else { "---:" };
    let alignments: Vec<&str> = headings.iter().map(alignment).collect();

    let mut lines = vec![headings.join(" | "), alignments.join(" | ")];
    for row in rows {
        let cells: Vec<String> = row.iter().map(|cell| cell.replace('|', "\\|")).collect();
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
        format!("Date: {}. Seed: {}", report.date, report.seed),
        format!("Command: {}", markdown_code(&report.command)),
    ];
    let compilers: BTreeSet<&String> =
        report.builds.iter().flat_map(|build| &build.compiler).collect();
    for compiler in compilers {
        facts.push(format!("Tool: {}", markdown_code(compiler)));
    }
    for build in report.builds.iter().filter(|build| build.is_compiled) {
        let name = markdown_code(&build.name);
        facts.push(format!("{name} was built with {}", markdown_code(&build.command)));
    }
    facts
}
