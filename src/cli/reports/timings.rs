//! What `bench` measured, as tables and as a sheet.

use std::time::Duration;

use bytesize::ByteSize;

use super::{bar, mebibytes, sheet, text_cell};
use crate::cli::console::{HEADING, ODD, wrap};

use crate::model::text::count;
use crate::programs::bench::report::{Machine, Report, Timing, Workload};

pub(in crate::cli) fn machine(Machine { cpu, os, arch, threads, simd }: &Machine) -> String {
    let cpu = cpu.as_ref().map_or(String::new(), |cpu| format!("{cpu}, "));
    format!("{cpu}{arch} {os}, {}, {simd}", count(*threads, "thread"))
}

pub(in crate::cli) fn tables(report: &Report, are_processes: bool) -> String {
    let method = match are_processes {
        true => "Each output was verified first. All run as processes, from file to file.",
        false => "The engines' outputs are identical. A plain read is the limit on one thread.",
    };
    let tables: Vec<String> =
        report.workloads.iter().map(|workload| table(workload, are_processes)).collect();
    format!("{}\n{method}\n\n{}", machine(&report.machine), tables.join("\n\n"))
}

fn table(workload: &Workload, are_processes: bool) -> String {
    let Workload { name, format, fields, bytes, results, dropped } = workload;
    let fastest = results.iter().map(|timing| timing.speedup).fold(0.0, f64::max);
    let time = |seconds: f64| format!("{:.1?}", Duration::from_secs_f64(seconds));
    let row = |timing: &Timing| {
        let Timing { name, threads, median_seconds, speedup, .. } = timing;
        let spread =
            format!("±{:.0}%", (timing.max_seconds - timing.min_seconds) / median_seconds * 50.0);
        let speedup = format!("{speedup:.digits$}x", digits = if *speedup < 1.0 { 3 } else { 1 });
        if let Some((cpu, memory)) = timing.cpu_seconds.zip(timing.memory_bytes) {
            return vec![
                name.clone(),
                time(*median_seconds),
                spread,
                time(cpu),
                mebibytes(memory),
                speedup,
            ];
        }
        let rate = format!("{}/s", ByteSize(timing.bytes_per_second as u64).display().si());
        let (median, length) = (time(*median_seconds), bar(timing.speedup / fastest));
        vec![format!(
            "{name:<6} {threads:>7} {median:>9} {spread:>7} {rate:>11} {speedup:>9}  {length}"
        )]
    };
    let heading: &[&str] = if are_processes {
        &["program", "wall time", "spread", "CPU time", "peak MiB", "speed-up"]
    } else {
        &["engine threads    median  spread        rate  speed-up"]
    };
    let rows: Vec<Vec<String>> = [heading.iter().map(|&name| name.to_owned()).collect()]
        .into_iter()
        .chain(results.iter().map(row))
        .collect();
    let mut lines = vec![format!(
        "{HEADING}{name}{HEADING:#}: {format}, {}, {}",
        count(*fields, "field"),
        ByteSize(*bytes).display().si()
    )];
    lines.push(textwrap::indent(&super::table(&rows, &[0]), "  "));
    lines.extend(
        dropped
            .iter()
            .map(|dropped| wrap(&format!("{} is dropped: {}", dropped.name, dropped.reason), 2)),
    );
    let unsteady: Vec<&str> = results
        .iter()
        .filter(|timing| are_processes && !timing.is_steady)
        .map(|timing| &*timing.name)
        .collect();
    lines.extend((!unsteady.is_empty()).then(|| {
        wrap(
            &format!("{ODD}The spread is too wide to trust{ODD:#} for {}.", unsteady.join(", ")),
            2,
        )
    }));
    lines.join("\n")
}

pub(in crate::cli) fn csv(report: &Report) -> Vec<u8> {
    let heading = [
        "workload",
        "bytes",
        "program",
        "threads",
        "runs",
        "wall_seconds",
        "cpu_seconds",
        "memory_mib",
        "speedup",
        "steady",
    ];
    let mut rows = vec![heading.map(str::to_owned).to_vec()];
    for workload in &report.workloads {
        rows.extend(workload.results.iter().map(|timing| {
            let (cpu, memory) = (
                timing.cpu_seconds.map(|seconds| format!("{seconds:.6}")),
                timing.memory_bytes.map(mebibytes),
            );
            vec![
                text_cell(&workload.name),
                workload.bytes.to_string(),
                text_cell(&timing.name),
                timing.threads.to_string(),
                timing.runs.to_string(),
                format!("{:.6}", timing.median_seconds),
                cpu.unwrap_or_default(),
                memory.unwrap_or_default(),
                format!("{:.4}", timing.speedup),
                timing.is_steady.to_string(),
            ]
        }));
    }
    sheet(&rows)
}
