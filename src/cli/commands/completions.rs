//! `fieldsweep completions`, which prints a completion script for a shell.

use crate::cli::console::Console;
use crate::cli::status::Status;
use crate::model::error::Error;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(fieldsweep completions bash)
  fieldsweep completions fish >~/.config/fish/completions/fieldsweep.fish")]
pub(in crate::cli) struct Args {
    /// The shell that the script is for
    shell: clap_complete::Shell,
}

impl Args {
    /// `parser` describes all of the commands and their flags.
    pub fn run(self, mut parser: clap::Command, console: &Console) -> Result<Status, Error> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut parser, "fieldsweep", &mut script);
        console.say(String::from_utf8_lossy(&script).trim_end())?;
        Ok(Status::Success)
    }
}
