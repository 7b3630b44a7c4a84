//! Arguments that several commands share, and how their values are read.

use std::ffi::{OsStr, OsString};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::console::Console;
use super::files;
use crate::compress::Effort;
use crate::corpus::{Globs, Opener, Overrides, Purpose, ScoredSet, only_format_of};
use crate::jobs::check::Compare;
use crate::model::bounds::{Bounds, Subtask};
use crate::model::error::Error;
use crate::model::field::{FieldList, Size};
use crate::model::format::Format;
use crate::model::names::{Named, parse_name};
use crate::model::progress::Observer;
use crate::model::text::{escape, escape_path, parse_range as range};
use crate::output::Endpoint;

fn is_manifest(name: &OsStr) -> bool {
    Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}

/// A built-in format, a path that ends in `.toml`, or a manifest whose tests have one format.
pub(super) fn format_named(name: &OsStr, console: &Console) -> Result<Format, Error> {
    let path = Path::new(name);
    if is_manifest(name) {
        let several = || {
            Error::usage("its tests have several formats, and one is needed here")
                .in_file(&*escape_path(path))
        };
        files::LEDGER.read_all([path])?;
        return only_format_of(path)?.ok_or_else(several);
    } else if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        return name.to_string_lossy().parse();
    }
    files::LEDGER.read_all([path])?;
    let format = Format::from_path(path)?;
    if let Some(word) = format.description().answer.unknown_placeholder() {
        let (path, word) = (escape_path(path), escape(word.as_bytes()));
        console.warn(format_args!(
            "{path}: output.label: `{{{word}}}` is printed as it is, since only `{{k}}` is replaced"
        ));
    }
    Ok(format)
}

/// Takes any text, and offers the built-in names to a shell's completion.
#[derive(Clone)]
struct FormatName;

impl TypedValueParser for FormatName {
    type Value = OsString;

    fn parse_ref(
        &self,
        _: &clap::Command,
        _: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<OsString, clap::Error> {
        Ok(value.to_owned())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Format::built_in_names().map(PossibleValue::new)))
    }
}

#[derive(clap::Args)]
pub(super) struct ReadFormat {
    /// A name that `fieldsweep formats` lists, a format file that ends in .toml, or a manifest
    #[arg(long, short, value_name = "F", default_value = "auto", value_parser = FormatName, hide_possible_values = true)]
    format: OsString,
    /// The manifest of the tests [default: the one beside or at the top of their folder or archive]
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,
}

impl ReadFormat {
    pub fn as_typed(&self) -> Option<String> {
        (!self.format.eq_ignore_ascii_case("auto")).then(|| escape(self.format.as_encoded_bytes()))
    }

    /// What these flags say of the inputs. A manifest may stand in place of a format.
    pub fn overrides(&self, console: &Console) -> Result<Overrides, Error> {
        let mut overrides = Overrides { manifest: self.manifest.clone(), ..Overrides::default() };
        if is_manifest(&self.format) {
            let manifest = overrides.manifest.get_or_insert_with(|| self.format.clone().into());
            files::LEDGER.read_all([&manifest])?;
            overrides.format = only_format_of(manifest)?;
        } else if !self.format.eq_ignore_ascii_case("auto") {
            overrides.format = Some(format_named(&self.format, console)?);
        }
        Ok(overrides)
    }
}

#[derive(clap::Args)]
pub(super) struct WriteFormat {
    /// A name that `fieldsweep formats` lists, or a format file that ends in .toml [default: uva]
    #[arg(long, short, value_name = "F", value_parser = FormatName, hide_possible_values = true)]
    format: Option<OsString>,
}

impl WriteFormat {
    pub fn given(&self, console: &Console) -> Result<Option<Format>, Error> {
        self.format.as_deref().map(|name| format_named(name, console)).transpose()
    }

    pub fn get(&self, console: &Console) -> Result<Format, Error> {
        Ok(self.given(console)?.unwrap_or(Format::Uva))
    }
}

#[derive(clap::Args)]
pub(super) struct Level {
    /// The level of compression: 1 to 9 for .gz, or 1 to 22 for .zst [default: the fastest]
    #[arg(long, value_name = "N")]
    level: Option<i32>,
}

impl Level {
    /// The effort for outputs with these names. A level that none of them uses draws a warning.
    pub fn effort(&self, targets: &[Endpoint], console: &Console) -> Result<Effort, Error> {
        if let Some(level) =
            self.level.filter(|_| !targets.iter().copied().any(files::is_compressed))
        {
            if !(1..=22).contains(&level) {
                return Err(Error::usage(format_args!(
                    "--level: found level {level}, expected 1 to 9 for gzip or 1 to 22 for zstd"
                )));
            }
            console.warn("--level has no effect, since no output's name ends in .gz or .zst");
        }
        Ok(Effort { level: self.level, ..console.effort() })
    }
}

#[derive(clap::Args)]
pub(super) struct FieldRange {
    /// Keep only these fields, such as 7 or 3,7..9,20.., and read no further
    #[arg(long, value_name = "LIST", value_parser = field_numbers)]
    pub fields: Option<FieldList>,
}

#[derive(clap::Args)]
pub(super) struct Strict {
    /// Make every warning an error
    #[arg(long = "strict", id = "strict")]
    pub is_on: bool,
}

#[derive(clap::Args)]
pub(super) struct Comparing {
    /// What differences in whitespace to forgive [default: the manifest's, or else exact]
    #[arg(long, value_name = "C", value_parser = one_of::<Compare>())]
    pub compare: Option<Compare>,
}

#[derive(clap::Args)]
pub(super) struct SizeArgs {
    /// Allow only one field in a file
    #[arg(long)]
    single_case: bool,
    /// The most rows in a field [default: the judge's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=Size::MAX.rows))]
    max_rows: Option<u64>,
    /// The most columns in a field [default: the judge's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=Size::MAX.cols as u64))]
    max_cols: Option<u64>,
}

impl SizeArgs {
    pub fn bounds(&self) -> Bounds {
        Bounds {
            rows: self.max_rows,
            cols: self.max_cols,
            fields: self.single_case.then_some(1),
            mines: None,
        }
    }
}

#[derive(clap::Args)]
pub(super) struct ShapeArgs {
    #[command(flatten)]
    limits: SizeArgs,
    /// The most fields in a file [default: 1000 in a new dataset]
    #[arg(long, value_name = "N", conflicts_with = "single_case", value_parser = clap::value_parser!(u64).range(1..))]
    max_fields: Option<u64>,
}

impl ShapeArgs {
    pub fn bounds(&self) -> Bounds {
        Bounds { fields: self.max_fields, ..Bounds::default() }.or(self.limits.bounds())
    }
}

#[derive(clap::Args)]
pub(super) struct SubtaskArgs {
    /// A subtask's points and its maxima (rows, cols, fields, mines), such as 30:rows=10,cols=10
    #[arg(long = "subtask", value_name = "POINTS[:KEY=N,...]", value_parser = Subtask::from_str)]
    pub subtasks: Vec<Subtask>,
}

#[derive(clap::Args)]
pub(super) struct GlobArgs {
    /// A pattern for the tests' inputs, such as 'q*.txt', where their names are unusual
    #[arg(long, value_name = "GLOB", requires = "answers")]
    pub inputs: Option<String>,
    /// A pattern for their answers, such as 'a*.txt'
    #[arg(long, value_name = "GLOB", requires = "inputs")]
    pub answers: Option<String>,
}

impl GlobArgs {
    pub fn get(&self) -> Result<Option<Globs>, Error> {
        self.inputs
            .as_ref()
            .zip(self.answers.as_ref())
            .map(|(inputs, answers)| Globs::new(inputs, answers))
            .transpose()
    }
}

/// A dataset to read, and what overrides its manifest.
#[derive(clap::Args)]
pub(super) struct DatasetArgs {
    /// A folder, zip or tar archive of tests
    #[arg(value_name = "DATASET")]
    pub path: PathBuf,
    #[command(flatten)]
    format: ReadFormat,
    #[command(flatten)]
    shape: ShapeArgs,
    #[command(flatten)]
    subtasks: SubtaskArgs,
    #[command(flatten)]
    patterns: GlobArgs,
}

impl DatasetArgs {
    /// Opens the dataset with these flags, and any comparison that the user names.
    pub fn open(
        &self,
        purpose: Purpose,
        compare: Option<Compare>,
        console: &Console,
        observer: &Observer,
    ) -> Result<ScoredSet, Error> {
        let overrides = Overrides {
            bounds: self.shape.bounds(),
            compare,
            subtasks: self.subtasks.subtasks.clone(),
            patterns: self.patterns.get()?,
            ..self.format.overrides(console)?
        };
        let mut opener = Opener::new(overrides, purpose, &files::LEDGER, observer)?;
        ScoredSet::new(opener.open(&self.path, None)?, observer)
    }
}

/// A parser for an enum, by the names of its variants.
pub(super) fn one_of<T: Named + Send + Sync>() -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::VARIANTS.iter().map(|&variant| variant.into()))
        .try_map(|name| parse_name::<T>("value", &name))
}

#[derive(Debug, thiserror::Error)]
pub(super) enum BadValue {
    #[error("expected a size such as 1000, 64KiB, 1GB or 2GiB")]
    Size,
    #[error("expected a number, or a range such as {0}")]
    Range(&'static str),
    #[error("expected fields in rising order, each only once")]
    Order,
    #[error("expected a number of seconds above 0")]
    Seconds,
    #[error("expected at least 1MiB, such as 256MiB")]
    Memory,
}

pub(super) fn bytes(text: &str) -> Result<u64, BadValue> {
    crate::model::text::parse_bytes(text).ok_or(BadValue::Size)
}

/// As on judges, `256M`, `256MB` and a bare `256` all mean 256 MiB. Only `B` gives bytes.
pub(super) fn memory(text: &str) -> Result<u64, BadValue> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = match unit.to_ascii_lowercase().trim_end_matches(['i', 'b']) {
        "" if unit.is_empty() && number.len() <= 5 => "MiB".to_owned(),
        "" => String::new(),
        prefix => format!("{prefix}iB"),
    };
    bytes(&format!("{number}{unit}")).ok().filter(|&bytes| bytes >= 1 << 20).ok_or(BadValue::Memory)
}

fn field_numbers(text: &str) -> Result<FieldList, BadValue> {
    let one = |text: &str| {
        let open_ended = text
            .strip_suffix("..")
            .and_then(|first| first.parse().ok())
            .map(|first| first..=u64::MAX);
        open_ended.or_else(|| range(text)).filter(|range| !range.is_empty() && *range.start() > 0)
    };
    let ranges: Option<Vec<_>> = text.split(',').map(|part| one(part.trim())).collect();
    let ranges = ranges.ok_or(BadValue::Range("7..20, counted from 1"))?;
    let is_rising = ranges.is_sorted_by(|earlier, later| earlier.end() < later.start());
    is_rising.then_some(FieldList(ranges)).ok_or(BadValue::Order)
}

pub(super) fn seconds(text: &str) -> Result<Duration, BadValue> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or(BadValue::Seconds)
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
