//! What `bench` measured, as tables, as a sheet and as a page.

use bytesize::ByteSize;

use super::{mebibytes, sheet, text_cell};
use crate::cli::console::{HEADING, wrap};
use crate::model::error::Error;
use crate::model::text::count;
use crate::programs::bench::report::{Growth, Machine, Report, Role, Timing, Workload};
use crate::programs::bench::statistics::RUNS_FOR_INTERVAL;
use crate::statement::markdown_code;

/// How a name is set: as it is, or as Markdown code.
type Quote = fn(&str) -> String;

pub(in crate::cli) fn machine(Machine { cpu, os, arch, threads, simd }: &Machine) -> String {
    let cpu = cpu.as_ref().map_or(String::new(), |cpu| format!("{cpu}, "));
    format!("{cpu}{arch} {os}, {}, {simd}", count(*threads, "thread"))
}

fn method(report: &Report, quote: Quote) -> String {
    let how = "Every output was verified. Programs run as processes, from file to file.";
    format!(
        "{how} A time is a median. A speed-up is over {}, with its 99% interval.",
        quote(&report.baseline)
    )
}

/// Three significant digits, or a whole number.
fn figure(value: f64) -> String {
    format!("{value:.*}", (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize)
}

/// The heading, and a row for each timing.
fn rows(workload: &Workload, quote: Quote) -> Vec<Vec<String>> {
    let row = |timing: &Timing| {
        let (unit, scale) = if timing.median_seconds < 1.0 { ("ms", 1e3) } else { ("s", 1.0) };
        let time = |seconds: f64| figure(seconds * scale);
        let first = format!("{} {unit}", time(timing.cpu_seconds.max(1e-4)));
        let second = mebibytes(timing.memory_bytes);
        vec![
            quote(&timing.name),
            format!("{} {unit}", time(timing.median_seconds)),
            format!("{}..{}", time(timing.min_seconds), time(timing.max_seconds)),
            first,
            second,
            timing.speedup.map(|speedup| figure(speedup) + "x").unwrap_or_default(),
            timing
                .speedup_interval
                .map(|[low, high]| format!("{}..{}", figure(low), figure(high)))
                .unwrap_or_default(),
        ]
    };
    let heading = ["program", "wall time", "range", "CPU", "MiB", "speed-up", "interval"];
    [heading.map(str::to_owned).to_vec()]
        .into_iter()
        .chain(workload.results.iter().map(row))
        .collect()
}

fn about(Workload { format, fields, bytes, .. }: &Workload, quote: Quote) -> String {
    format!("{}, {}, {}", quote(format), count(*fields, "field"), ByteSize(*bytes).display().si())
}

/// The sentences below a table.
fn remarks(report: &Report, workload: &Workload, quote: Quote) -> Vec<String> {
    let mut lines: Vec<String> = workload
        .dropped
        .iter()
        .map(|dropped| format!("{} is dropped: {}", quote(&dropped.name), dropped.reason))
        .collect();
    lines.extend(
        workload
            .no_speedup_because
            .iter()
            .map(|why| format!("There is no speed-up, since {}.", quote(why))),
    );
    let alike =
        workload.results.iter().filter(|timing| timing.differs_from_baseline == Some(false));
    lines.extend(alike.map(|timing| {
        format!("{} and {} cannot be told apart.", quote(&timing.name), quote(&report.baseline))
    }));
    let unsteady = workload
        .results
        .iter()
        .filter(|timing| timing.role != Role::Reference && !timing.is_steady);
    lines.extend(
        unsteady.map(|timing| {
            format!("The times of {} differ too much to trust.", quote(&timing.name))
        }),
    );
    if workload.results.iter().any(|timing| timing.runs < RUNS_FOR_INTERVAL) {
        lines.push(format!(
            "With fewer than {RUNS_FOR_INTERVAL} runs, an interval is less certain."
        ));
    }
    lines
}

fn growth(Growth { shape, name, exponent }: &Growth, quote: Quote) -> String {
    let kind = match exponent {
        ..0.75 => "less than linear, or mostly start-up",
        ..1.3 => "linear",
        ..1.7 => "worse than linear",
        _ => "quadratic or worse",
    };
    format!("{} on {} grows as size^{:.2}: {kind}", quote(name), quote(shape), exponent.max(0.0))
}

pub(in crate::cli) fn tables(report: &Report) -> String {
    let plain: Quote = str::to_owned;
    let mut sections = vec![format!(
        "{}\n{}",
        wrap(&machine(&report.machine), 0),
        textwrap::fill(&method(report, plain), crate::cli::console::WIDTH)
    )];
    for workload in &report.workloads {
        let rows = rows(workload, plain);
        let mut lines =
            vec![format!("{HEADING}{}{HEADING:#}: {}", workload.name, about(workload, plain))];
        lines.push(textwrap::indent(&super::table(&rows, &[0]), "  "));
        lines.extend(remarks(report, workload, plain).iter().map(|remark| wrap(remark, 2)));
        sections.push(lines.join("\n"));
    }
    let lines: Vec<String> =
        report.growth.iter().map(|each| wrap(&growth(each, plain), 2)).collect();
    sections
        .extend((!lines.is_empty()).then(|| {
            format!("{HEADING}Growth of time with size{HEADING:#}\n{}", lines.join("\n"))
        }));
    sections.join("\n\n")
}

pub(in crate::cli) fn markdown(report: &Report) -> String {
    let list =
        |items: Vec<String>| items.iter().map(|item| format!("- {item}\n")).collect::<String>();
    let mut page = format!("# Benchmark\n\n{}\n", method(report, markdown_code));
    for workload in &report.workloads {
        page += &format!(
            "\n## {}\n\n{}\n\n",
            markdown_code(&workload.name),
            about(workload, markdown_code)
        );
        for (index, row) in rows(workload, markdown_code).iter().enumerate() {
            let cells: Vec<String> = row.iter().map(|cell| cell.replace('|', "\\|")).collect();
            page += &format!("| {} |\n", cells.join(" | "));
            page += &if index == 0 {
                format!("| --- |{}\n", " ---: |".repeat(row.len() - 1))
            } else {
                String::new()
            };
        }
        let input = format!("Input: {}", markdown_code(&workload.input));
        page += &format!(
            "\n{}",
            list(remarks(report, workload, markdown_code).into_iter().chain([input]).collect())
        );
    }
    if !report.growth.is_empty() {
        page += &format!(
            "\n## Growth of time with size\n\n{}",
            list(report.growth.iter().map(|each| growth(each, markdown_code)).collect())
        );
    }
    let facts = [
        format!(
            "fieldsweep {}, on {}",
            report.fieldsweep_version,
            markdown_code(&machine(&report.machine))
        ),
        format!("Command: {}", markdown_code(&report.command)),
    ];
    let builds = report.builds.iter().map(|build| {
        format!("{} was built with {}", markdown_code(&build.name), markdown_code(&build.command))
    });
    page + "\n## To repeat it\n\n" + &list(facts.into_iter().chain(builds).collect())
}

pub(in crate::cli) fn csv(report: &Report) -> Result<Vec<u8>, Error> {
    let heading = "workload bytes program threads runs wall_seconds cpu_seconds memory_mib speedup steady \
        input baseline shape min_seconds max_seconds speedup_low speedup_high";
    let mut rows = vec![heading.split(' ').map(str::to_owned).collect()];
    let (seconds, ratio) = (
        |seconds: f64| format!("{seconds:.6}"),
        |ratio: Option<f64>| ratio.map(|ratio| format!("{ratio:.4}")).unwrap_or_default(),
    );
    for workload in &report.workloads {
        rows.extend(workload.results.iter().map(|timing| {
            vec![
                text_cell(&workload.name),
                workload.bytes.to_string(),
                text_cell(&timing.name),
                timing.threads.to_string(),
                timing.runs.to_string(),
                seconds(timing.median_seconds),
                seconds(timing.cpu_seconds),
                mebibytes(timing.memory_bytes),
                ratio(timing.speedup),
                timing.is_steady.to_string(),
                text_cell(&workload.input),
                text_cell(&report.baseline),
                text_cell(&workload.shape),
                seconds(timing.min_seconds),
                seconds(timing.max_seconds),
                ratio(timing.speedup_interval.map(|[low, _]| low)),
                ratio(timing.speedup_interval.map(|[_, high]| high)),
            ]
        }));
    }
    sheet(&rows)
}
