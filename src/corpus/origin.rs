//! The shell command that prints a test's input, or one field of it.

use super::set::{Test, TestSet};
use crate::model::command_line::CommandLine;
use crate::model::text::escape_path;

impl TestSet {
    /// A command that prints the field of `test` with this `number`. There is none for an input in
    /// an archive.
    pub fn command_for_field(&self, test: &Test, number: u64) -> Option<String> {
        let mut tidy = CommandLine::fieldsweep("tidy");
        if let Some(generated) = test.input.as_generated() {
            tidy.flag("--format", &generated.format_argument);
            tidy.flag("--fields", number);
            return Some(format!("{} | {tidy}", generated.command()));
        }

        tidy.argument(escape_path(test.input.on_disk_path()?));
        tidy.optional_flag("--manifest", self.overrides.manifest.as_deref().map(escape_path));
        // Without a manifest, the format that the whole set shows may not show in this one input.
        let detected = if test.manifest.is_none() { test.input.format } else { None };
        match &self.overrides.format_argument {
            Some(argument) => tidy.flag("--format", argument),
            None => tidy.optional_flag("--format", detected),
        }
        tidy.flag("--fields", number);
        Some(tidy.to_string())
    }
}
