//! Reading a recipe. This is a stored format: every version written must stay readable.

use std::collections::HashSet;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::Deserialize;
use toml::Spanned;

use super::recipe_test::RecipeTest;
use crate::compress::Compression;
use crate::corpus::manifest::GenerationRecord;
use crate::jobs::generate::{Amount, Generator, Pattern};
use crate::model::error::{Error, Setting};
use crate::model::field::Size;
use crate::model::format::Format;
use crate::model::names::parse_name;
use crate::model::settings_file::{FlagValue, SettingsText, text_of};
use crate::model::small_file::read_small_file;
use crate::model::text::{escape_path, parse_bytes, parse_range};

const VERSION: i64 = 1;
const MAX_RECIPE_BYTES: u64 = 1 << 20;
/// The number of tests is limited because the manifest is held in memory.
const MAX_TESTS: u64 = 100_000;
const MAX_FOLDER_NAME_BYTES: usize = 100;
/// Windows does not allow these characters in the name of a folder.
const RESERVED_CHARACTERS: &str = r#"\:*?"<>|"#;
const DEFAULT_FORMAT: Format = Format::Uva;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RecipeFile {
    #[serde(rename = "version")]
    _version: i64,
    #[serde(rename = "set")]
    sets: Spanned<Vec<SetTable>>,
}

/// A `[[set]]` table: a folder of tests that differ only in their seeds.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SetTable {
    name: Spanned<String>,
    answers: Option<bool>,
    files: FlagValue,
    compress: FlagValue,
    level: FlagValue,
    format: FlagValue,
    size: FlagValue,
    fields: FlagValue,
    rows: FlagValue,
    cols: FlagValue,
    density: FlagValue,
    detectors: FlagValue,
    pattern: FlagValue,
    seed: FlagValue,
}

impl SetTable {
    /// Where one of the generator's settings is written, or else where the set's name is.
    fn span_of_setting(&self, setting: Option<Setting>) -> Range<usize> {
        let option = match setting {
            Some(Setting::Size) => &self.size,
            Some(Setting::Fields) => &self.fields,
            Some(Setting::Rows) => &self.rows,
            Some(Setting::Cols) => &self.cols,
            Some(Setting::Density) => &self.density,
            Some(Setting::Detectors) => &self.detectors,
            _ => &None,
        };
        option.as_ref().map_or(self.name.span(), Spanned::span)
    }
}

/// A [`SetTable`] whose values have been parsed and checked.
struct CheckedSet<'a> {
    name: &'a str,
    test_count: u64,
    has_answers: bool,
    /// `.zst`, `.gz` or nothing.
    compression_suffix: &'static str,
    compression_level: Option<i32>,
    /// The name or path of the format, as the recipe has it.
    format_argument: String,
    format_path: Option<PathBuf>,
    /// The generator of the first test. Each later test has the next seed.
    generator: Generator,
    max_field_size: Size,
}

impl CheckedSet<'_> {
    /// The test with this `number`, counted from 1.
    fn test(&self, number: u64) -> RecipeTest {
        let name = format!("{}/{number}", self.name);
        let suffix = self.compression_suffix;
        let input_path = format!("{name}.in{suffix}");
        let answer_path = if self.has_answers { Some(format!("{name}.ans{suffix}")) } else { None };
        let generator = self.generator.clone().seed(self.generator.seed + (number - 1));
        RecipeTest {
            name,
            input_path,
            answer_path,
            compression_level: self.compression_level,
            format_path: self.format_path.clone(),
            generation: self.generation_record(&generator),
            generator,
        }
    }

    fn generation_record(&self, generator: &Generator) -> GenerationRecord {
        let mut command = generator.command(&self.format_argument);
        command.optional_flag("--level", self.compression_level);
        let is_one_field = matches!(generator.amount, Some(Amount::Fields(1)))
            || generator.format.description().holds_one_field();
        GenerationRecord {
            command: command.to_string(),
            format: generator.format.to_string(),
            format_file: generator.format.toml().to_owned(),
            max_rows: self.max_field_size.rows,
            max_cols: self.max_field_size.cols,
            is_one_field,
        }
    }
}

/// Every test that the recipe at `path` asks for. There is at least one.
pub(in crate::corpus) fn read(path: &Path) -> Result<Vec<RecipeTest>, Error> {
    let in_this_file = |error: Error| error.in_file(&*escape_path(path));
    let text = read_small_file(path, "a recipe", MAX_RECIPE_BYTES).map_err(in_this_file)?;
    let parser = RecipeParser { text: SettingsText(&text), folder: path.parent().unwrap_or(path) };
    parser.tests().map_err(in_this_file)
}

/// Parses the text of a recipe, and gives each error its line.
struct RecipeParser<'a> {
    text: SettingsText<'a>,
    /// The folder of the recipe. The path of a format file is relative to it.
    folder: &'a Path,
}

impl RecipeParser<'_> {
    fn tests(&self) -> Result<Vec<RecipeTest>, Error> {
        self.text.require_version("recipe", VERSION)?;
        let RecipeFile { sets, .. } = self.text.deserialize()?;

        let mut tests = Vec::new();
        let mut taken_names = HashSet::new();
        for table in sets.get_ref() {
            self.claim_name(&table.name, &mut taken_names)?;
            let tests_left = MAX_TESTS - tests.len() as u64;
            let set = self.check_set(table, tests_left)?;
            for number in 1..=set.test_count {
                tests.push(set.test(number));
            }
        }
        if tests.is_empty() {
            return Err(self.text.error(sets.span(), "found no set, expected a [[set]] table"));
        }
        Ok(tests)
    }

    /// Checks the name of a set, and adds it to `taken_names`. Names that differ only in letter
    /// case are the same, since they are the same folder on some file systems.
    fn claim_name(
        &self,
        name: &Spanned<String>,
        taken_names: &mut HashSet<String>,
    ) -> Result<(), Error> {
        let text = name.get_ref();
        if !text.split('/').all(is_plain_folder_name) {
            let expected = "the plain name of a folder, such as \"tiny\"";
            let message = format!("name: found {text:?}, expected {expected}");
            return Err(self.text.error(name.span(), message));
        }
        if !taken_names.insert(text.to_lowercase()) {
            return Err(self
                .text
                .error(name.span(), format!("name: another set is called {text:?}")));
        }
        Ok(())
    }

    /// Parses a set that may have up to `tests_left` tests.
    fn check_set<'t>(&self, table: &'t SetTable, tests_left: u64) -> Result<CheckedSet<'t>, Error> {
        let generator = self.generator(table)?;
        let max_field_size = generator.checked_max_size().map_err(|error| {
            let setting = error.setting();
            self.text.error(table.span_of_setting(setting), error.headline(setting))
        })?;
        let test_count = self.test_count(table, tests_left)?;
        let compression_suffix = self.compression_suffix(table)?;
        let compression_level = self.compression_level(table, compression_suffix)?;

        if let Some(seed) = &table.seed
            && generator.seed.checked_add(test_count - 1).is_none()
        {
            let message =
                format!("seed: too large for {test_count} files, since each takes the next seed");
            return Err(self.text.error(seed.span(), message));
        }

        let format_argument = match &table.format {
            Some(name) => text_of(name),
            None => DEFAULT_FORMAT.to_string(),
        };
        Ok(CheckedSet {
            name: table.name.get_ref(),
            test_count,
            has_answers: table.answers.unwrap_or(true),
            compression_suffix,
            compression_level,
            format_path: self.format_path(&format_argument),
            format_argument,
            generator,
            max_field_size,
        })
    }

    fn generator(&self, table: &SetTable) -> Result<Generator, Error> {
        const SIDES: &str = "a number, or a range such as \"1..100\"";
        const DENSITY: &str = "a number, or a range such as \"0.1..0.5\"";

        let mut generator = Generator::new(self.format(table)?);
        generator.amount = self.amount(table)?;
        generator.rows = self.text.option("rows", &table.rows, SIDES, parse_range)?;
        generator.cols = self.text.option("cols", &table.cols, SIDES, parse_range)?;
        if let Some(density) = self.text.option("density", &table.density, DENSITY, parse_range)? {
            generator.density = density;
        }
        generator.detectors =
            self.text.option("detectors", &table.detectors, "a number", parse_number)?;
        generator.pattern = self.pattern(table)?;
        generator.seed = self.text.whole_number("seed", &table.seed)?.unwrap_or(0);
        Ok(generator)
    }

    fn format(&self, table: &SetTable) -> Result<Format, Error> {
        let Some(value) = &table.format else { return Ok(DEFAULT_FORMAT) };
        let name = text_of(value);
        let format = match self.format_path(&name) {
            Some(path) => Format::from_path(path),
            None => name.parse(),
        };
        format.map_err(|error| {
            self.text.error(value.span(), format!("format: {}", error.headline(None::<&str>)))
        })
    }

    /// The path from the current folder of the format called `name`, if that is a format file.
    fn format_path(&self, name: &str) -> Option<PathBuf> {
        let is_file = name.to_ascii_lowercase().ends_with(".toml");
        if is_file { Some(self.folder.join(name)) } else { None }
    }

    fn amount(&self, table: &SetTable) -> Result<Option<Amount>, Error> {
        let size =
            self.text.option("size", &table.size, "a size such as \"256MB\"", parse_bytes)?;
        let Some(bytes) = size else {
            return Ok(self.text.whole_number("fields", &table.fields)?.map(Amount::Fields));
        };
        if let Some(fields) = &table.fields {
            let message = "fields: a set has `size` or `fields`, and not both";
            return Err(self.text.error(fields.span(), message));
        }
        Ok(Some(Amount::Bytes(bytes)))
    }

    fn pattern(&self, table: &SetTable) -> Result<Pattern, Error> {
        let Some(value) = &table.pattern else { return Ok(Pattern::default()) };
        parse_name("pattern", &text_of(value)).map_err(|error| {
            let help = error.help().unwrap_or_default();
            self.text.error(value.span(), format!("{}; {help}", error.message()))
        })
    }

    fn test_count(&self, table: &SetTable, tests_left: u64) -> Result<u64, Error> {
        if tests_left == 0 {
            let message =
                format!("the sets before this one already have the maximum of {MAX_TESTS} tests");
            return Err(self.text.error(table.name.span(), message));
        }

        let expected = format!("1 to {tests_left}, as a recipe makes at most {MAX_TESTS} tests");
        let parse =
            |text: &str| parse_number(text).filter(|count| (1..=tests_left).contains(count));
        Ok(self.text.option("files", &table.files, &expected, parse)?.unwrap_or(1))
    }

    fn compression_suffix(&self, table: &SetTable) -> Result<&'static str, Error> {
        let parse = |text: &str| match text {
            "zst" => Some(".zst"),
            "gz" => Some(".gz"),
            "none" => Some(""),
            _ => None,
        };
        Ok(self.text.option("compress", &table.compress, "\"zst\" or \"gz\"", parse)?.unwrap_or(""))
    }

    fn compression_level(&self, table: &SetTable, suffix: &str) -> Result<Option<i32>, Error> {
        // The valid levels are those that an output with this suffix would accept.
        let example_name = format!("1.in{suffix}");
        let is_valid = |&level: &i32| {
            matches!(Compression::for_output(Path::new(&example_name), Some(level)), Ok(Some(_)))
        };
        let expected = "1 to 9 with `compress = \"gz\"`, or 1 to 22 with \"zst\"";
        self.text
            .option("level", &table.level, expected, |text| parse_number(text).filter(is_valid))
    }
}

fn parse_number<T: FromStr>(text: &str) -> Option<T> {
    text.parse().ok()
}

/// Whether `name` can be one folder on any system, and is neither hidden nor `..`.
fn is_plain_folder_name(name: &str) -> bool {
    let is_reserved =
        |character: char| character.is_control() || RESERVED_CHARACTERS.contains(character);
    !name.is_empty()
        && name.len() <= MAX_FOLDER_NAME_BYTES
        && !name.starts_with('.')
        && !name.ends_with(['.', ' '])
        && !name.contains(is_reserved)
}
