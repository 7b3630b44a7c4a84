//! The files in which `check --all` gives the wrong fields.

use std::io::Write;
use std::path::PathBuf;

use crate::cli::files::{self, LEDGER};
use crate::compress::Effort;
use crate::jobs::check::{Verdict, WrongFieldOutputs};
use crate::model::error::Error;
use crate::output::{Endpoint, Output};

/// The flags `--save` and `--list`.
#[derive(clap::Args)]
pub(super) struct WrongFieldFiles {
    /// Write all the wrong fields to FILE, as an input
    #[arg(long, value_name = "FILE", requires = "all")]
    save: Option<PathBuf>,
    /// Write a table to FILE, with each wrong field's number, size, first wrong cell and byte
    /// offsets
    #[arg(long, value_name = "FILE.tsv", requires = "all")]
    list: Option<PathBuf>,
}

impl WrongFieldFiles {
    pub fn is_empty(&self) -> bool {
        self.save.is_none() && self.list.is_none()
    }

    pub fn enter_in_ledger(&self) -> Result<(), Error> {
        for path in self.save.iter().chain(&self.list) {
            let target = files::target(Some(path));
            if matches!(target, Endpoint::Stdout) {
                return Err(Error::usage(
                    "--save and --list need a file, since the verdict goes to standard output",
                ));
            }
            LEDGER.record_write_beside_report(target)?;
        }
        Ok(())
    }

    /// Runs `check` on the files, and puts them in place if it gives a verdict.
    pub fn write(
        &self,
        threads: usize,
        check: impl FnOnce(WrongFieldOutputs) -> Result<Verdict, Error>,
    ) -> Result<Verdict, Error> {
        let effort = Effort { level: None, threads };
        let create = |path: &PathBuf| Output::create(Endpoint::Path(path), effort);
        let mut saved = self.save.as_ref().map(create).transpose()?;
        let mut list = self.list.as_ref().map(create).transpose()?;

        let outputs =
            WrongFieldOutputs { saved: as_writer(&mut saved), list: as_writer(&mut list) };
        let verdict = check(outputs)?;
        Output::finish_together(saved.into_iter().chain(list))?;
        Ok(verdict)
    }
}

fn as_writer(output: &mut Option<Output>) -> Option<&mut (dyn Write + Send)> {
    Some(output.as_mut()?)
}
