//! Gives an error in a setting the line of the problem file that the setting comes from.

use super::settings::DatasetBuilder;
use crate::model::error::{Error, Setting};

impl DatasetBuilder {
    /// Puts `error` on the line of the setting that it blames, if the problem file gave that value.
    pub(super) fn with_line_of_setting(&self, error: Error) -> Error {
        if let Some(file) = &self.file
            && let Some(setting) = error.setting()
            && self.agrees_on(setting, &file.settings)
            && let Some(found) = file.lines.iter().find(|line| line.setting == setting)
        {
            return error.in_settings_file(&file.name, found.line);
        }
        error
    }

    /// Puts `error` on the line of the subtask with this `index`, if the problem file gave that.
    pub(super) fn with_line_of_subtask(&self, error: Error, index: usize) -> Error {
        if let Some(file) = &self.file
            && self.agrees_on(Setting::Subtask, &file.settings)
            && let Some(&line) = file.subtask_lines.get(index)
        {
            return error.in_settings_file(&file.name, line);
        }
        error
    }

    /// The path of the problem file that the settings started from, escaped.
    #[cfg(feature = "cli")]
    pub(crate) fn problem_file_name(&self) -> Option<&str> {
        Some(&self.file.as_ref()?.name)
    }

    fn agrees_on(&self, setting: Setting, other: &Self) -> bool {
        match setting {
            Setting::MaxRows => self.bounds.rows == other.bounds.rows,
            Setting::MaxCols => self.bounds.cols == other.bounds.cols,
            Setting::MaxFields => self.bounds.fields == other.bounds.fields,
            Setting::MaxBytes => self.max_bytes == other.max_bytes,
            Setting::TimeLimit => self.time_limit == other.time_limit,
            Setting::Memory => self.memory_limit == other.memory_limit,
            Setting::Tests => self.tests == other.tests,
            Setting::Subtask => self.subtasks == other.subtasks,
            Setting::Files => self.files == other.files,
            Setting::Words => self.words == other.words,
            // The others are settings of the generator.
            _ => false,
        }
    }
}
