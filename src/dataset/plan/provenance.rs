//! Tells the settings that still come from a problem file from those that a flag or a setter has
//! replaced since.

use super::settings::{DatasetBuilder, LoadedFile};
use crate::model::error::{Error, Setting};

impl DatasetBuilder {
    /// Puts `error` on the line of the setting that it blames, if the problem file gave that value.
    pub(super) fn with_line_of_setting(&self, error: Error) -> Error {
        if let Some(file) = &self.problem_file
            && let Some(setting) = error.setting()
            && self.agrees_on(setting, &file.settings)
            && let Some(line) = file.line_of(setting)
        {
            return error.in_settings_file(&file.name, line);
        }
        error
    }

    /// The path of the problem file that the settings started from, escaped.
    #[cfg(feature = "cli")]
    pub(crate) fn problem_file_name(&self) -> Option<&str> {
        Some(&self.problem_file.as_ref()?.name)
    }

    /// Takes the setter's PDF from `earlier` settings, unless these have their own. If these would
    /// give another statement, that PDF is out of date, and a sentence that says so is returned.
    pub(super) fn take_pdf_from(&mut self, earlier: &Self) -> Option<String> {
        if self.pdf.is_some() || earlier.pdf.is_none() {
            return None;
        }
        if !self.has_statement_of(earlier) {
            return Some("not kept: your PDF, since the options change the statement".to_owned());
        }
        self.pdf.clone_from(&earlier.pdf);
        None
    }

    fn has_statement_of(&self, other: &Self) -> bool {
        self.format == other.format
            && self.name == other.name
            && self.lang == other.lang
            && self.story == other.story
            && self.words == other.words
            && self.samples == other.samples
            && self.named_files == other.named_files
            && self.bounds == other.bounds
            && self.max_bytes == other.max_bytes
            && self.time_limit == other.time_limit
            && self.memory_limit == other.memory_limit
            && self.subtasks == other.subtasks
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
            Setting::Subtask | Setting::OneSubtask { .. } => self.subtasks == other.subtasks,
            Setting::Files => self.named_files == other.named_files,
            Setting::Words => self.words == other.words,
            // These are settings of the generator.
            Setting::Rows
            | Setting::Cols
            | Setting::Fields
            | Setting::Size
            | Setting::Density
            | Setting::Detectors
            | Setting::Part => false,
        }
    }
}

impl LoadedFile {
    fn line_of(&self, setting: Setting) -> Option<u64> {
        self.lines.iter().find(|line| line.setting == setting).map(|found| found.line)
    }
}
