//! Arguments that several commands share, and how their values are read.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::dataset::Shape;
use crate::field::Size;
use crate::format::Format;
use crate::jobs::check::Compare;
use crate::programs::{Executable, Judge, Runner, supervisor};
use crate::read::Strictness;

fn format_names() -> impl Iterator<Item = PossibleValue> {
    Format::ALL
        .into_iter()
        .map(|format| PossibleValue::new(format.traits().name).aliases(format.traits().aliases))
}

/// A format to read, or `auto`.
#[derive(Clone, Copy)]
pub(super) struct AnyFormat(pub Option<Format>);

#[derive(clap::Args)]
pub(super) struct ReadFormat {
    /// The problem (also: e605 and 10189 for uva, p2670 for noip, f149 for detector)
    #[arg(long, short, value_name = "F", default_value = "auto", ignore_case = true, value_parser =
        PossibleValuesParser::new(format_names().chain(["auto".into()])).map(|name| AnyFormat(name.parse().ok())))]
    format: AnyFormat,
}

impl ReadFormat {
    pub fn get(&self) -> Option<Format> {
        self.format.0
    }
}

#[derive(clap::Args)]
pub(super) struct WriteFormat {
    /// The problem (also: e605 and 10189 for uva, p2670 for noip, f149 for detector)
    #[arg(long, short, value_name = "F", default_value = "uva", ignore_case = true, value_parser =
        PossibleValuesParser::new(format_names()).try_map(|name| name.parse::<Format>()))]
    pub format: Format,
}

#[derive(clap::Args)]
pub(super) struct Strict {
    /// Make every warning an error
    #[arg(long)]
    strict: bool,
}

impl Strict {
    pub fn get(&self) -> Strictness {
        if self.strict { Strictness::Strict } else { Strictness::Lenient }
    }
}

#[derive(clap::Args)]
pub(super) struct Comparing {
    /// What differences in whitespace to forgive
    #[arg(long, value_name = "C", value_enum, default_value_t)]
    pub compare: Compare,
}

#[derive(clap::Args)]
pub(super) struct Limits {
    /// The most rows in a field [default: the judge's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=Size::MAX.rows))]
    pub max_rows: Option<u64>,
    /// The most columns in a field [default: the judge's]
    #[arg(long, value_name = "N", value_parser =
        clap::builder::RangedU64ValueParser::<usize>::new().range(1..=Size::MAX.cols as u64))]
    pub max_cols: Option<usize>,
}

#[derive(clap::Args)]
pub(super) struct ShapeArgs {
    /// Allow only one field per file (always so for detector)
    #[arg(long)]
    single_case: bool,
    #[command(flatten)]
    limits: Limits,
}

impl ShapeArgs {
    pub fn get(&self, format: Format) -> Shape {
        let usual = Shape::of(format);
        let limit = Size::new(
            self.limits.max_rows.unwrap_or(usual.limit.rows),
            self.limits.max_cols.unwrap_or(usual.limit.cols),
        );
        Shape { format, limit, single_case: self.single_case || usual.single_case }
    }
}

/// A program to try, and how to judge it.
#[derive(clap::Args)]
pub(super) struct Trial {
    #[command(flatten)]
    comparing: Comparing,
    /// The time limit of each run
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,
    /// The program and its arguments, which run without a shell and without a sandbox
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

impl Trial {
    pub fn judge(&self, format: Format, threads: usize) -> Judge {
        let program = Executable { command: self.command.clone(), own_folder: false };
        let limits = supervisor::Limits { wall_time: self.timeout, cpu_time: None, memory: None };
        let supervisor =
            vec![std::env::current_exe().unwrap_or_default().into(), super::SUPERVISE.into()];
        Judge {
            program,
            runner: Runner { supervisor, limits, files: None },
            format,
            compare: self.comparing.compare,
            threads,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum BadValue {
    #[error("expected a size such as 1000, 64KiB, 1GB or 2GiB")]
    Size,
    #[error("expected a number, or a range such as {0}")]
    Range(&'static str),
    #[error("expected a number of seconds above 0")]
    Seconds,
}

pub(super) fn bytes(text: &str) -> Result<u64, BadValue> {
    // A size that is too large saturates.
    text.parse::<bytesize::ByteSize>()
        .ok()
        .map(|size| size.0)
        .filter(|&size| size < u64::MAX)
        .ok_or(BadValue::Size)
}

fn seconds(text: &str) -> Result<Duration, BadValue> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or(BadValue::Seconds)
}

fn range<T: FromStr>(text: &str) -> Option<RangeInclusive<T>> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    Some(low.parse().ok()?..=high.strip_prefix('=').unwrap_or(high).parse().ok()?)
}

pub(super) fn sides(text: &str) -> Result<RangeInclusive<u64>, BadValue> {
    range(text).ok_or(BadValue::Range("1..100"))
}

pub(super) fn shares(text: &str) -> Result<RangeInclusive<f64>, BadValue> {
    range(text).ok_or(BadValue::Range("0.1..0.5"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_decimal_unless_they_say_binary() {
        let sizes = ["1000", "64KiB", "1GB", "1G", "2GiB", "1.5k"].map(|text| bytes(text).unwrap());
        assert_eq!(sizes, [1000, 65536, 1_000_000_000, 1_000_000_000, 2 << 30, 1500]);
        assert!(["", "-1", "1XB", "99999999EB"].iter().all(|text| bytes(text).is_err()));
    }

    #[test]
    fn ranges_include_both_ends() {
        assert_eq!(sides("7").unwrap(), 7..=7);
        assert_eq!(sides("1..100").unwrap(), 1..=100);
        assert_eq!(shares("0.1..0.5").unwrap(), 0.1..=0.5);
        assert!(["1..", "..3", "a"].iter().all(|text| sides(text).is_err()));
    }
}
