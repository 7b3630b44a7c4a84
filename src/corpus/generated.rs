//! An input that is never stored, and is generated whenever it is read.

use std::sync::OnceLock;

use crate::jobs::generate::Generator;
use crate::model::command_line::CommandLine;
use crate::model::error::Error;

#[derive(Debug)]
pub(crate) struct GeneratedInput {
    stated: Generator,
    /// The value of `--format` that names its format from the current folder.
    pub(super) format_argument: String,
    /// The same generator with a number of fields in place of a size, once that has been counted.
    counted: OnceLock<Generator>,
}

impl GeneratedInput {
    pub(super) fn new(stated: Generator, format_argument: String) -> Self {
        Self { stated, format_argument, counted: OnceLock::new() }
    }

    /// The generator, whose amount may be a size in bytes.
    pub(super) fn stated(&self) -> &Generator {
        &self.stated
    }

    /// The generator. Its fields are counted only once, however often the input is read.
    pub fn generator(&self) -> Result<&Generator, Error> {
        if let Some(counted) = self.counted.get() {
            return Ok(counted);
        }
        let counted = self.stated.clone().with_counted_fields()?;
        Ok(self.counted.get_or_init(|| counted))
    }

    /// The `gen` command that writes this input.
    pub fn command(&self) -> CommandLine {
        self.stated.command(&self.format_argument)
    }
}
