//! The cells and sentences that the terminal's report and the Markdown page have in common.

use bytesize::ByteSize;

use crate::cli::reports::mebibytes;
use crate::model::text::count;
use crate::programs::bench::report::{Machine, Report, Standing, Timing, Workload};
use crate::programs::bench::statistics::{Interval, MIN_RUNS_FOR_INTERVAL};
use crate::statement::{markdown_code, markdown_text};

pub(super) const RANKING_COLUMNS: [&str; 6] =
    ["rank", "program", "speed-up", "interval", "GB/s", "tested to"];

/// The unit of all the times in one table.
#[derive(Clone, Copy)]
pub(super) struct TimeUnit {
    name: &'static str,
    per_second: f64,
}

impl TimeUnit {
    /// Milliseconds, unless even the fastest takes a second.
    pub fn of(workload: &Workload) -> Self {
        if workload.results.iter().all(|timing| timing.median_seconds >= 1.0) {
            return Self { name: "s", per_second: 1.0 };
        }
        Self { name: "ms", per_second: 1e3 }
    }

    /// The headings of a table of times.
    pub fn columns(self) -> Vec<String> {
        let wall = format!("wall {}", self.name);
        let columns =
            ["program", &wall, "range", "user", "sys", "GB/s", "MiB", "speed-up", "interval"];
        columns.map(str::to_owned).to_vec()
    }

    fn show(self, seconds: f64) -> String {
        figure_with_decimals(seconds * self.per_second, 2)
    }
}

pub(in crate::cli) fn describe_machine(machine: &Machine) -> String {
    let threads = count(machine.threads, "thread");
    let system = format!("{} {}, {threads}, {}", machine.arch, machine.os, machine.simd);
    match &machine.cpu {
        Some(cpu) => format!("{cpu}, {system}"),
        None => system,
    }
}

/// The kind of text that is being written, which decides how a name is set.
#[derive(Clone, Copy)]
pub(super) enum Markup {
    Plain,
    Markdown,
}

impl Markup {
    /// Sets text that came from the user. In Markdown it is code, so that it is not interpreted.
    fn quote(self, text: &str) -> String {
        match self {
            Self::Plain => text.to_owned(),
            Self::Markdown => markdown_code(text),
        }
    }

    /// Sets a sentence that may hold the user's text.
    pub fn escape(self, sentence: &str) -> String {
        match self {
            Self::Plain => sentence.to_owned(),
            Self::Markdown => markdown_text(sentence),
        }
    }

    /// How the times were taken.
    pub fn method(self, report: &Report) -> String {
        let mut sentences = vec!["Every output was verified.".to_owned()];
        sentences.extend(describe_boundary_tests(report));
        sentences.push(format!(
            "Programs run as processes, from file to file. \
             A time is a median. A speed-up is over {}, with its 99% interval.",
            self.quote(&report.baseline)
        ));
        sentences.join(" ")
    }

    /// How the ranks were decided.
    pub fn ranking_method(self, report: &Report) -> String {
        let baseline = self.quote(&report.baseline);
        let mut sentences = vec![match report.workloads.len() {
            1 => format!("Programs are ranked by their speed-up over {baseline}."),
            inputs => format!(
                "Programs are ranked by the geometric mean of their speed-ups over {baseline} \
                 on {inputs} inputs."
            ),
        }];
        if report.workloads.iter().any(|workload| workload.no_speedup_because.is_some()) {
            sentences
                .push("The baseline was dropped, so their speeds give the same order.".to_owned());
        }
        sentences.push("Those that share a rank cannot be told apart.".to_owned());
        if !report.boundary_tests.is_empty() {
            sentences.push("\"Tested to\" is the longest boundary test that it passed.".to_owned());
        }
        sentences.join(" ")
    }

    /// The cells under [`RANKING_COLUMNS`].
    pub fn ranking_row(self, report: &Report, standing: &Standing) -> Vec<String> {
        let is_ranked = standing.rank.is_some();
        let screened = if is_ranked { report.screened_bytes(&standing.name) } else { None };
        vec![
            standing.rank.map(|rank| rank.to_string()).unwrap_or_default(),
            self.quote(&standing.name),
            speedup_cell(standing.speedup),
            interval_cell(standing.speedup_interval),
            standing.bytes_per_second.map(gigabytes).unwrap_or_default(),
            screened.map(|bytes| ByteSize(bytes).to_string()).unwrap_or_default(),
        ]
    }

    /// The format and the size of an input.
    pub fn describe_input(self, workload: &Workload) -> String {
        let fields = count(workload.fields, "field");
        let size = ByteSize(workload.bytes).display().si();
        format!("{}, {fields}, {size}", self.quote(&workload.format))
    }

    /// The cells under [`TimeUnit::columns`].
    pub fn row(self, timing: &Timing, unit: TimeUnit) -> Vec<String> {
        vec![
            self.quote(&timing.name),
            unit.show(timing.median_seconds),
            format!("{}..{}", unit.show(timing.min_seconds), unit.show(timing.max_seconds)),
            unit.show(timing.user_seconds),
            unit.show(timing.system_seconds),
            gigabytes(timing.bytes_per_second),
            mebibytes(timing.memory_bytes),
            speedup_cell(timing.speedup),
            interval_cell(timing.speedup_interval),
        ]
    }

    /// The sentences below the table of `workload`.
    pub fn remarks(self, report: &Report, workload: &Workload) -> Vec<String> {
        let mut remarks = Vec::new();
        for dropped in &workload.dropped {
            let is_in_ranking = dropped.is_entry && !report.ranking.is_empty();
            if !is_in_ranking {
                let reason = self.escape(&dropped.reason);
                remarks.push(format!("{} is dropped: {reason}", self.quote(&dropped.name)));
            }
        }
        if let Some(why) = &workload.no_speedup_because {
            remarks.push(format!("There is no speed-up, since {}.", self.quote(why)));
        }

        let baseline = self.quote(&report.baseline);
        for timing in &workload.results {
            if timing.differs_from_baseline == Some(false) {
                let name = self.quote(&timing.name);
                remarks.push(format!("{name} and {baseline} cannot be told apart."));
            }
        }
        let unsteady = workload.results.iter().filter(|timing| !timing.is_steady);
        let names: Vec<String> = unsteady.map(|timing| self.quote(&timing.name)).collect();
        if !names.is_empty() {
            remarks.push(format!("The times of {} differ too much to trust.", names.join(", ")));
        }

        if workload.results.iter().any(|timing| timing.runs < MIN_RUNS_FOR_INTERVAL) {
            remarks.push(format!(
                "With fewer than {MIN_RUNS_FOR_INTERVAL} runs, an interval is less certain."
            ));
        }
        remarks
    }
}

/// A sentence on the boundary tests, if any program has passed one.
fn describe_boundary_tests(report: &Report) -> Option<String> {
    let records = &report.boundary_tests;
    if records.iter().all(|record| record.passed == 0) {
        return None;
    }
    let least = records.iter().map(|record| record.max_bytes).min()?;
    let size = ByteSize(least);
    let opening = "Before it was timed, each program passed boundary tests";
    if records.iter().all(|record| record.is_complete) {
        return Some(format!("{opening} of up to {size}."));
    }
    Some(format!("{opening}, as many as its time and memory allowed. All reached {size}."))
}

/// Why a program has no rank, or why its rank is in doubt.
pub(super) fn ranking_note<'a>(report: &Report, standing: &'a Standing) -> Option<&'a str> {
    match &standing.reason {
        Some(reason) => Some(reason),
        None if report.is_steady(standing.index) => None,
        None => Some("its times were noisy"),
    }
}

fn speedup_cell(speedup: Option<f64>) -> String {
    speedup.map(|speedup| format!("{}x", figure(speedup))).unwrap_or_default()
}

fn interval_cell(interval: Option<Interval>) -> String {
    let cell =
        interval.map(|interval| format!("{}..{}", figure(interval.low), figure(interval.high)));
    cell.unwrap_or_default()
}

/// A speed in GB/s, without the unit.
pub(in crate::cli) fn gigabytes(bytes_per_second: f64) -> String {
    figure_with_decimals(bytes_per_second / 1e9, 3)
}

/// A ratio. One far below 1 keeps two significant digits.
pub(in crate::cli) fn figure(value: f64) -> String {
    let zeros_after_point = (-value.log10()).floor().clamp(0.0, 4.0) as usize;
    figure_with_decimals(value, zeros_after_point + 2)
}

/// `value` with three significant digits, but at most `max_decimals`. A longer whole number is kept.
fn figure_with_decimals(value: f64, max_decimals: usize) -> String {
    const SIGNIFICANT_DIGITS: f64 = 3.0;

    let whole_digits = value.log10().floor() + 1.0;
    let decimals = (SIGNIFICANT_DIGITS - whole_digits).clamp(0.0, max_decimals as f64) as usize;
    format!("{value:.decimals$}")
}

/// `text`, with `~` for the user's home folder, which a published page or chart should not name.
pub(in crate::cli::reports) fn without_home(text: &str) -> String {
    let home = std::env::home_dir().unwrap_or_default();
    let home = home.to_string_lossy();
    let home = home.trim_end_matches(std::path::is_separator);
    if home.is_empty() {
        return text.to_owned();
    }

    let is_in_name = |character: char| character.is_alphanumeric() || "._-".contains(character);
    let mut pieces = text.split(home);
    let mut shown = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let follows_flag = shown.ends_with("-I") || shown.ends_with("-L");
        let starts_path = follows_flag || !shown.ends_with(is_in_name);
        let is_home = starts_path && !piece.starts_with(is_in_name);
        shown += if is_home { "~" } else { home };
        shown += piece;
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_figure_keeps_its_significant_digits_in_few_columns() {
        for (value, expected) in
            [(1234.5, "1234"), (23.31, "23.3"), (1.0, "1.00"), (0.314, "0.31"), (0.0804, "0.080")]
        {
            assert_eq!(figure(value), expected);
        }
    }
}
