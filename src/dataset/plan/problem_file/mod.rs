//! Reads a problem file into the settings that the flags of `dataset` fill too.

mod schema;

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use toml::Spanned;

use self::schema::{Keys, RelativePath, SolutionTable, SubtaskTable, VERSION};
use super::settings::{DatasetBuilder, LoadedFile, SampleSetting, SettingLine};
use crate::corpus::{Globs, only_format_of};
use crate::dataset::layouts::{ExpectedScore, OwnSolution};
use crate::model::bounds::{Bounds, MAX_POINTS, Subtask};
use crate::model::error::{Error, Setting};
use crate::model::format::Format;
use crate::model::settings_file::{SettingsText, text_of};
use crate::model::small_file::{read_small_bytes, read_small_file};
use crate::model::text::{escape, escape_path, parse_bytes, parse_memory, parse_seconds};

const MAX_FILE_BYTES: u64 = 1 << 20;
const MAX_SOLUTION_BYTES: u64 = 1 << 20;

/// What a problem file says.
#[derive(Default)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command reads some fields"))]
pub(crate) struct ProblemFile {
    pub settings: DatasetBuilder,
    /// The format file that it names, if it names one.
    pub format_path: Option<PathBuf>,
    /// The values of `--output` and `--force`, which are no settings of a builder.
    pub output: Option<PathBuf>,
    pub force: bool,
}

impl ProblemFile {
    /// Reads the file at `path`. Fails if a path in it is missing.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let name = escape_path(path);
        let in_this_file = |error: Error| error.in_file(&*name);
        let text = read_small_file(path, "a problem file", MAX_FILE_BYTES).map_err(in_this_file)?;
        let parser = Parser { text: SettingsText(&text), folder: path.parent().unwrap_or(path) };

        parser.text.require_version("problem file", VERSION).map_err(in_this_file)?;
        let keys: Keys = parser.text.deserialize().map_err(in_this_file)?;
        let mut file = parser.parse(&keys).map_err(in_this_file)?;

        file.settings.input_paths.push(path.to_owned());
        let lines = parser.setting_lines(&keys);
        let settings = file.settings.clone();
        // Whether the PDF is up to date depends on the flags that are still to come.
        file.settings.pdf = None;
        file.settings.problem_file = Some(Arc::new(LoadedFile { name, settings, lines }));
        Ok(file)
    }
}

struct Parser<'a> {
    text: SettingsText<'a>,
    /// The folder of the problem file, where its paths start.
    folder: &'a Path,
}

impl Parser<'_> {
    fn parse(&self, keys: &Keys) -> Result<ProblemFile, Error> {
        let mut settings = self.presentation(keys)?;
        let format_path = self.set_format(keys, &mut settings)?;
        self.set_limits(keys, &mut settings)?;
        self.set_tests(keys, &mut settings)?;
        self.set_source(keys, &mut settings)?;
        for table in &keys.subtask {
            settings.subtasks.push(self.subtask(table.get_ref())?);
        }
        for table in &keys.solution {
            self.add_solution(table, &mut settings)?;
        }

        let output = keys.output.as_ref().map(|path| self.path("output", path)).transpose()?;
        Ok(ProblemFile { settings, format_path, output, force: keys.force })
    }

    /// New settings with all that only the statement shows.
    fn presentation(&self, keys: &Keys) -> Result<DatasetBuilder, Error> {
        let mut settings = DatasetBuilder::new();
        settings.name.clone_from(&keys.name);
        settings.author.clone_from(&keys.author);
        settings.license.clone_from(&keys.license);
        settings.lang = self.named("lang", &keys.lang)?;
        if let Some(words) = &keys.words {
            settings.words = words.get_ref().clone();
        }
        if let Some(story) = &keys.story {
            settings = settings.story_file(&self.existing_file("story", story)?)?;
        }
        if let Some(pdf) = &keys.pdf {
            let read = settings.pdf_file(&self.existing_file("pdf", pdf)?);
            settings = read.map_err(|error| self.error_in("pdf", pdf, &error))?;
        }
        Ok(settings)
    }

    /// Returns the path of the format's file, if it has one.
    fn set_format(
        &self,
        keys: &Keys,
        settings: &mut DatasetBuilder,
    ) -> Result<Option<PathBuf>, Error> {
        let Some(value) = &keys.format else { return Ok(None) };
        let name = Spanned::new(value.span(), text_of(value));
        let lower_case = name.get_ref().to_ascii_lowercase();
        if !lower_case.ends_with(".toml") && !lower_case.ends_with(".json") {
            settings.format = self.named("format", &Some(name))?;
            return Ok(None);
        }

        let path = self.existing_file("format", &name)?;
        let format = if lower_case.ends_with(".toml") {
            Format::from_path(&path)?
        } else {
            let message = "format: its tests have several formats, and one is needed here";
            only_format_of(&path)?.ok_or_else(|| self.text.error(name.span(), message))?
        };
        settings.format = Some(format);
        settings.input_paths.push(path.clone());
        Ok(Some(path))
    }

    fn set_limits(&self, keys: &Keys, settings: &mut DatasetBuilder) -> Result<(), Error> {
        const SIZE: &str = "a size such as \"64KiB\"";
        const SECONDS: &str = "a number of seconds above 0";
        const MEMORY: &str = "at least 1 MiB, such as \"256MiB\"";

        let text = self.text;
        settings.bounds.rows = text.whole_number("max_rows", &keys.max_rows)?;
        settings.bounds.cols = text.whole_number("max_cols", &keys.max_cols)?;
        settings.bounds.fields = text.whole_number("max_fields", &keys.max_fields)?;
        if let Some(single_case) = &keys.single_case
            && *single_case.get_ref()
        {
            if settings.bounds.fields.is_some() {
                let message = "a problem has `single_case` or `max_fields`, and not both";
                return Err(text.error(single_case.span(), message));
            }
            settings.bounds.fields = Some(1);
        }

        settings.max_bytes = text.option("max_bytes", &keys.max_bytes, SIZE, parse_bytes)?;
        settings.time_limit =
            text.option("time_limit", &keys.time_limit, SECONDS, parse_seconds)?;
        settings.memory_limit = text.option("memory", &keys.memory, MEMORY, parse_memory)?;
        settings.named_files = keys.files.clone().map(Spanned::into_inner);
        Ok(())
    }

    fn set_tests(&self, keys: &Keys, settings: &mut DatasetBuilder) -> Result<(), Error> {
        settings.layout = self.named("layout", &keys.layout)?.unwrap_or_default();
        settings.seed = self.text.whole_number("seed", &keys.seed)?.unwrap_or_default();
        settings.tests =
            self.text.option("tests", &keys.tests, "a whole number", |text| text.parse().ok())?;

        for sample in &keys.samples {
            settings.samples.push(SampleSetting::File(self.existing_file("samples", sample)?));
        }
        for path in &keys.add {
            settings.added_paths.push(self.existing_path("add", path)?);
        }
        Ok(())
    }

    fn set_source(&self, keys: &Keys, settings: &mut DatasetBuilder) -> Result<(), Error> {
        if let Some(path) = &keys.from {
            settings.source = Some(self.existing_path("from", path)?);
        } else if let Some(key) = keys.manifest.iter().chain(&keys.inputs).next() {
            return Err(self.text.error(key.span(), "this key has a meaning only with `from`"));
        }
        if let Some(path) = &keys.manifest {
            settings.source_manifest = Some(self.existing_file("manifest", path)?);
        }

        match (&keys.inputs, &keys.answers) {
            (Some(inputs), Some(answers)) => {
                let patterns = Globs::new(inputs.get_ref(), answers.get_ref())
                    .map_err(|error| self.error_in("inputs and answers", inputs, &error))?;
                settings.patterns = Some(patterns);
            }
            (Some(only), None) | (None, Some(only)) => {
                return Err(self.text.error(only.span(), "expected both `inputs` and `answers`"));
            }
            (None, None) => {}
        }
        Ok(())
    }

    fn subtask(&self, table: &SubtaskTable) -> Result<Subtask, Error> {
        let points = *table.points.get_ref();
        if points > MAX_POINTS {
            let message = format!("points: found {points}, expected at most {MAX_POINTS}");
            return Err(self.text.error(table.points.span(), message));
        }
        let SubtaskTable { rows, cols, fields, mines, needs, .. } = *table;
        Ok(Subtask { points, bounds: Bounds { rows, cols, fields, mines }, needs })
    }

    fn add_solution(
        &self,
        table: &Spanned<SolutionTable>,
        settings: &mut DatasetBuilder,
    ) -> Result<(), Error> {
        const SCORE: &str = "a number from 0 to 100, or a range such as \"30..60\"";

        let SolutionTable { path: stated_path, score } = table.get_ref();
        let path = self.existing_file("path", stated_path)?;
        let source = read_small_bytes(&path, "a source file", MAX_SOLUTION_BYTES)
            .map_err(|error| self.error_in("path", stated_path, &error))?;
        let score = self.text.option("score", score, SCORE, ExpectedScore::parse)?;

        settings.solutions.push(OwnSolution {
            file_name: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            name: escape(stated_path.get_ref().as_bytes()),
            source: source.into(),
            score: score.unwrap_or(ExpectedScore::FULL),
            line: self.line_of(stated_path),
            observed: None,
        });
        settings.input_paths.push(path);
        Ok(())
    }

    /// The line of each setting that can turn out to be impossible only later.
    fn setting_lines(&self, keys: &Keys) -> Vec<SettingLine> {
        let max_fields = keys.max_fields.as_ref().map(Spanned::span);
        let spans = [
            (Setting::MaxRows, keys.max_rows.as_ref().map(Spanned::span)),
            (Setting::MaxCols, keys.max_cols.as_ref().map(Spanned::span)),
            (Setting::MaxFields, max_fields.or(keys.single_case.as_ref().map(Spanned::span))),
            (Setting::MaxBytes, keys.max_bytes.as_ref().map(Spanned::span)),
            (Setting::TimeLimit, keys.time_limit.as_ref().map(Spanned::span)),
            (Setting::Memory, keys.memory.as_ref().map(Spanned::span)),
            (Setting::Tests, keys.tests.as_ref().map(Spanned::span)),
            (Setting::Files, keys.files.as_ref().map(Spanned::span)),
            (Setting::Words, keys.words.as_ref().map(Spanned::span)),
            (Setting::Subtask, keys.subtask.first().map(Spanned::span)),
        ];

        let mut lines = Vec::new();
        for (setting, span) in spans {
            lines.extend(span.map(|span| SettingLine { setting, line: self.text.line_of(span) }));
        }
        for (table, number) in keys.subtask.iter().zip(1..) {
            let setting = Setting::OneSubtask { number };
            lines.push(SettingLine { setting, line: self.line_of(table) });
        }
        lines
    }

    /// Parses the name of a language, a layout or a format, if it is given.
    fn named<T: FromStr<Err = Error>>(
        &self,
        key: &str,
        name: &Option<Spanned<String>>,
    ) -> Result<Option<T>, Error> {
        let Some(name) = name else { return Ok(None) };
        name.get_ref().parse().map(Some).map_err(|error| self.error_in(key, name, &error))
    }

    /// The path of a file or a folder, from the current folder.
    fn path(&self, key: &str, stated: &RelativePath) -> Result<PathBuf, Error> {
        if stated.get_ref().is_empty() {
            return Err(self.text.error(stated.span(), format!("{key}: expected a path")));
        }
        Ok(self.folder.join(stated.get_ref()))
    }

    fn existing_path(&self, key: &str, stated: &RelativePath) -> Result<PathBuf, Error> {
        let path = self.path(key, stated)?;
        if let Err(cause) = path.metadata() {
            let error = Error::io("open", cause).in_file(&*escape_path(&path));
            return Err(self.error_in(key, stated, &error));
        }
        Ok(path)
    }

    fn existing_file(&self, key: &str, stated: &RelativePath) -> Result<PathBuf, Error> {
        let path = self.existing_path(key, stated)?;
        if !path.is_file() {
            let message = format!("{key}: {} is not a regular file", path.display());
            return Err(self.text.error(stated.span(), message));
        }
        Ok(path)
    }

    /// Puts an `error` that the value of `key` has caused on the line of that value.
    fn error_in<T>(&self, key: &str, value: &Spanned<T>, error: &Error) -> Error {
        let placed = self.text.error(value.span(), format!("{key}: {error}"));
        match error.help() {
            Some(help) => placed.with_help(help),
            None => placed,
        }
    }

    fn line_of<T>(&self, value: &Spanned<T>) -> u64 {
        self.text.line_of(value.span())
    }
}
