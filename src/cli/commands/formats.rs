//! `fieldsweep formats`

use std::ffi::OsString;

use crate::cli::args::format_named;
use crate::cli::console::{Console, Status};
use crate::cli::reports::table;
use crate::model::error::Error;
use crate::model::format::FormatSpec;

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
        let row = |format: FormatSpec| {
            let aliases = format
                .aliases()
                .filter(|names| !names.is_empty())
                .map(|names| format!(" (also {})", names.join(", ")));
            vec![
                format.to_string(),
                format.description().title.clone() + &aliases.unwrap_or_default(),
            ]
        };
        console
            .say(table(&FormatSpec::built_in().map(row).collect::<Vec<_>>(), &[0, 1]))
            .map(|()| Status::Success)
    }
}
