//! The flags that limit the size and the number of fields in a test.

use std::str::FromStr;

use clap::value_parser;

use crate::model::bounds::{Bounds, Subtask};
use crate::model::field::Size;

/// The flags `--single-case`, `--max-rows` and `--max-cols`.
#[derive(clap::Args)]
pub(in crate::cli) struct SizeArgs {
    /// Allow only one field in a file
    #[arg(long)]
    single_case: bool,
    /// The maximum number of rows in a field [default: the judge's limit]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=Size::MAX.rows))]
    max_rows: Option<u64>,
    /// The maximum number of columns in a field [default: the judge's limit]
    #[arg(
        long,
        value_name = "N",
        value_parser = value_parser!(u64).range(1..=Size::MAX.cols as u64)
    )]
    max_cols: Option<u64>,
}

impl SizeArgs {
    /// The bounds that the user gave. The others are `None`.
    pub fn bounds(&self) -> Bounds {
        Bounds {
            rows: self.max_rows,
            cols: self.max_cols,
            fields: if self.single_case { Some(1) } else { None },
            mines: None,
        }
    }
}

/// The flags of [`SizeArgs`], and `--max-fields`.
#[derive(clap::Args)]
pub(in crate::cli) struct ShapeArgs {
    #[command(flatten)]
    size: SizeArgs,
    /// The maximum number of fields in a file [default: 1000 in a new dataset]
    #[arg(
        long,
        value_name = "N",
        conflicts_with = "single_case",
        value_parser = value_parser!(u64).range(1..)
    )]
    max_fields: Option<u64>,
}

impl ShapeArgs {
    /// The bounds that the user gave. The others are `None`.
    pub fn bounds(&self) -> Bounds {
        let field_limit = Bounds { fields: self.max_fields, ..Bounds::default() };
        field_limit.or(self.size.bounds())
    }
}

/// The flag `--subtask`, which can be repeated.
#[derive(clap::Args)]
pub(in crate::cli) struct SubtaskArgs {
    /// A subtask's points and its limits on rows, cols, fields or mines, such as
    /// 30:rows=10,cols=10. With needs=N it depends on subtask N. Repeat it for each subtask
    #[arg(long = "subtask", value_name = "POINTS[:KEY=N,...]", value_parser = Subtask::from_str)]
    pub subtasks: Vec<Subtask>,
}
