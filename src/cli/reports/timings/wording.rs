//! The cells and sentences that the terminal's report and the Markdown page have in common.

use bytesize::ByteSize;

use crate::cli::reports::mebibytes;
use crate::model::text::count;
use crate::programs::bench::contestant::ContestantRole;
use crate::programs::bench::report::{Growth, Machine, Report, Timing, Workload};
use crate::programs::bench::statistics::MIN_RUNS_FOR_INTERVAL;
use crate::statement::markdown_code;

pub(super) const COLUMNS: [&str; 7] =
    ["program", "wall time", "range", "CPU", "MiB", "speed-up", "interval"];
/// A smaller CPU time is shown as this, since it is below what the system can measure.
const MIN_CPU_SECONDS: f64 = 1e-4;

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

    /// How the times were taken.
    pub fn method(self, report: &Report) -> String {
        format!(
            "Every output was verified. Programs run as processes, from file to file. \
             A time is a median. A speed-up is over {}, with its 99% interval.",
            self.quote(&report.baseline)
        )
    }

    /// The format and the size of an input.
    pub fn describe_input(self, workload: &Workload) -> String {
        let fields = count(workload.fields, "field");
        let size = ByteSize(workload.bytes).display().si();
        format!("{}, {fields}, {size}", self.quote(&workload.format))
    }

    /// The cells under [`COLUMNS`].
    pub fn row(self, timing: &Timing) -> Vec<String> {
        let is_below_a_second = timing.median_seconds < 1.0;
        let (unit, units_per_second) = if is_below_a_second { ("ms", 1e3) } else { ("s", 1.0) };
        let time = |seconds: f64| figure(seconds * units_per_second);

        let speedup = timing.speedup.map(|speedup| format!("{}x", figure(speedup)));
        let interval = timing
            .speedup_interval
            .map(|interval| format!("{}..{}", figure(interval.low), figure(interval.high)));
        vec![
            self.quote(&timing.name),
            format!("{} {unit}", time(timing.median_seconds)),
            format!("{}..{}", time(timing.min_seconds), time(timing.max_seconds)),
            format!("{} {unit}", time(timing.cpu_seconds.max(MIN_CPU_SECONDS))),
            mebibytes(timing.memory_bytes),
            speedup.unwrap_or_default(),
            interval.unwrap_or_default(),
        ]
    }

    /// The sentences below the table of `workload`.
    pub fn remarks(self, report: &Report, workload: &Workload) -> Vec<String> {
        let mut remarks = Vec::new();
        for dropped in &workload.dropped {
            remarks.push(format!("{} is dropped: {}", self.quote(&dropped.name), dropped.reason));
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
        for timing in &workload.results {
            if !timing.is_steady && timing.role != ContestantRole::Reference {
                let name = self.quote(&timing.name);
                remarks.push(format!("The times of {name} differ too much to trust."));
            }
        }

        if workload.results.iter().any(|timing| timing.runs < MIN_RUNS_FOR_INTERVAL) {
            remarks.push(format!(
                "With fewer than {MIN_RUNS_FOR_INTERVAL} runs, an interval is less certain."
            ));
        }
        remarks
    }

    pub fn describe_growth(self, growth: &Growth) -> String {
        let kind = match growth.exponent {
            ..0.75 => "less than linear, or mostly start-up",
            ..1.3 => "linear",
            ..1.7 => "worse than linear",
            _ => "quadratic or worse",
        };
        let name = self.quote(&growth.name);
        let shape = self.quote(&growth.shape);
        format!("{name} on {shape} grows as size^{:.2}: {kind}", growth.exponent.max(0.0))
    }
}

/// `value` with three significant digits, or as a whole number if that has more.
fn figure(value: f64) -> String {
    const SIGNIFICANT_DIGITS: f64 = 3.0;
    const MAX_DECIMALS: f64 = 6.0;

    let whole_digits = value.log10().floor() + 1.0;
    let decimals = (SIGNIFICANT_DIGITS - whole_digits).clamp(0.0, MAX_DECIMALS) as usize;
    format!("{value:.decimals$}")
}
