//! What `bench` keeps of building its contestants.

use crate::model::error::Error;
use crate::programs::bench::report::BuildRecord;
use crate::programs::build::built::Built;
use crate::programs::build::language::Language;

/// What has come of building the contestants.
#[derive(Default)]
pub(super) struct BuildLog {
    pub records: Vec<BuildRecord>,
    /// Whether an entry of a class could not be run, so that nothing is known of its speed.
    pub has_unrun_entry: bool,
    /// The failures of this machine, such as a missing compiler. Each is there once.
    pub system_errors: Vec<Error>,
}

impl BuildLog {
    /// Adds how `built` was made, unless that is there from an earlier format.
    pub fn record_build(&mut self, name: &str, built: &Built) {
        let Some(command) = built.build_command.clone() else { return };
        let compiler = built.language.and_then(Language::tool_version);
        let is_compiled = built.language.is_some_and(Language::is_compiled);
        let record = BuildRecord { name: name.to_owned(), command, compiler, is_compiled };
        if !self.records.contains(&record) {
            self.records.push(record);
        }
    }

    pub fn record_system_error(&mut self, error: Error) {
        if self.system_errors.iter().all(|known| known.message() != error.message()) {
            self.system_errors.push(error);
        }
    }
}
