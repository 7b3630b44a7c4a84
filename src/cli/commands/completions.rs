//! `fieldsweep completions`

use crate::cli::console::{Console, Status};
use crate::model::error::Error;

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(fieldsweep completions bash)
  fieldsweep completions fish >~/.config/fish/completions/fieldsweep.fish")]
pub(in crate::cli) struct Args {
    /// The shell
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self, mut command: clap::Command, console: &Console) -> Result<Status, Error> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "fieldsweep", &mut script);
        console.say(String::from_utf8_lossy(&script).trim_end())?;
        Ok(Status::Success)
    }
}
