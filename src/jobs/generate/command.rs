//! The `fieldsweep gen` command that makes the same input as a generator.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::{Amount, Generator, Pattern};
use crate::model::command_line::CommandLine;

impl Generator {
    /// The command that makes the same input. `format` is the value for `--format`.
    pub(crate) fn command(&self, format: &str) -> CommandLine {
        let mut command = CommandLine::fieldsweep("gen");
        command.flag("--format", format);
        match self.amount {
            Some(Amount::Fields(count)) => command.flag("--fields", count),
            Some(Amount::Bytes(bytes)) => command.flag("--size", bytes),
            None => {}
        }
        command.optional_flag("--rows", self.rows.as_ref().map(range_text));
        command.optional_flag("--cols", self.cols.as_ref().map(range_text));
        command.flag("--density", range_text(&self.density));
        command.optional_flag("--detectors", self.detectors);
        if self.pattern != Pattern::default() {
            command.flag("--pattern", self.pattern);
        }
        command.flag("--seed", self.seed);
        command
    }
}

/// Writes a range as the value of a flag, such as `7` or `1..100`.
fn range_text<T: Display + PartialEq>(range: &RangeInclusive<T>) -> String {
    if range.start() == range.end() {
        range.start().to_string()
    } else {
        format!("{}..{}", range.start(), range.end())
    }
}
