//! `fieldsweep formats`, which lists the built-in formats or prints one.

use std::ffi::OsString;

use crate::cli::args::load_format;
use crate::cli::console::Console;
use crate::cli::reports::table;
use crate::cli::status::Status;
use crate::model::error::Error;
use crate::model::format::Format;

/// List the built-in formats, or print one as a file to start from
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep formats
  fieldsweep formats uva >mine.toml")]
pub(in crate::cli) struct Args {
    /// The format to print
    name: Option<OsString>,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        if let Some(name) = &self.name {
            let format = load_format(name, console)?;
            console.print(format.toml())?;
        } else {
            console.say(built_in_formats_table())?;
        }
        Ok(Status::Success)
    }
}

/// A row for each built-in format, with its name, its title and any other names.
fn built_in_formats_table() -> String {
    let mut rows = Vec::new();
    for format in Format::built_in() {
        let mut title = format.description().title.clone();
        if !format.aliases().is_empty() {
            title += &format!(" (also {})", format.aliases().join(", "));
        }
        rows.push(vec![format.to_string(), title]);
    }
    let left_aligned_columns = [0, 1];
    table(&rows, &left_aligned_columns)
}
