//! `fieldsweep formats`

use std::ffi::OsString;

use crate::cli::args::format_named;
use crate::cli::console::{Console, Status};
use crate::cli::reports::table;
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
            return console.print(format_named(name, console)?.toml()).map(|()| Status::Success);
        }
        let row = |format: Format| {
            let mut title = format.description().title.clone();
            if !format.aliases().is_empty() {
                title += &format!(" (also {})", format.aliases().join(", "));
            }
            vec![format.to_string(), title]
        };
        console
            .say(table(&Format::built_in().map(row).collect::<Vec<_>>(), &[0, 1]))
            .map(|()| Status::Success)
    }
}
