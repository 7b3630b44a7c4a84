//! Single flags that several commands share.

use std::ops::RangeInclusive;

use super::values;
use crate::cli::console::Console;
use crate::cli::files;
use crate::compress::Effort;
use crate::jobs::check::Compare;
use crate::model::error::Error;
use crate::model::field::{FieldList, MAX_FIRST_FIELD};
use crate::output::Endpoint;

/// The levels that at least one kind of compression has.
const KNOWN_LEVELS: RangeInclusive<i32> = 1..=22;

/// The flag `--level`.
#[derive(clap::Args)]
pub(in crate::cli) struct Level {
    /// The level of compression: 1 to 9 for .gz, or 1 to 22 for .zst [default: the fastest]
    #[arg(long, value_name = "N")]
    level: Option<i32>,
}

impl Level {
    pub fn effort(&self, threads: usize) -> Effort {
        Effort { level: self.level, threads }
    }

    /// Warns if a level is given and none of `targets` is compressed. In that case no compressor
    /// will check the level, so an impossible one is refused here.
    pub fn warn_if_unused(&self, targets: &[Endpoint], console: &Console) -> Result<(), Error> {
        let Some(level) = self.level else {
            return Ok(());
        };
        if targets.iter().any(|&target| files::is_compressed(target)) {
            return Ok(());
        }
        if !KNOWN_LEVELS.contains(&level) {
            return Err(Error::usage(format_args!(
                "--level: found level {level}, expected 1 to 9 for gzip or 1 to 22 for zstd"
            )));
        }
        console.warn("--level has no effect, since no output's name ends in .gz or .zst");
        Ok(())
    }
}

/// The flag `--fields` of the commands that read fields.
#[derive(clap::Args)]
pub(in crate::cli) struct FieldRange {
    /// Keep only these fields, such as 7 or 3,7..9,20.., and stop reading after the last of them
    #[arg(long, value_name = "LIST", value_parser = values::field_list)]
    pub fields: Option<FieldList>,
}

/// The flag `--first-field`.
#[derive(clap::Args)]
pub(in crate::cli) struct FirstField {
    /// Number the fields from N, as if N-1 fields came before the input
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MAX_FIRST_FIELD))]
    first_field: u64,
}

impl FirstField {
    pub fn fields_before(&self) -> u64 {
        self.first_field - 1
    }
}

/// The flag `--strict` of the commands that read fields.
#[derive(clap::Args)]
pub(in crate::cli) struct Strict {
    /// Make every warning an error
    #[arg(long = "strict", id = "strict")]
    pub is_on: bool,
}

/// The flag `--compare`.
#[derive(Default, clap::Args)]
pub(in crate::cli) struct CompareArgs {
    /// Which differences in whitespace to ignore [default: as the manifest says, or else exact]
    #[arg(long, value_name = "C", value_parser = values::one_of::<Compare>())]
    pub compare: Option<Compare>,
}
