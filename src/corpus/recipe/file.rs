//! Reading a recipe. This is a stored format: every version written must stay readable.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::order::Order;
use crate::compress::Compression;
use crate::corpus::manifest::GenerationRecord;
use crate::jobs::generate::{Amount, Generator};
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::names::parse_name;
use crate::model::small_file::read_small_file;
use crate::model::text::{escape, escape_path, parse_bytes, parse_range};

const VERSION: i64 = 1;
const LARGEST_FILE: u64 = 1 << 20;
/// The manifest is held in memory.
const MOST_TESTS: u64 = 100_000;

#[derive(Deserialize)]
struct Versioned {
    version: Spanned<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RecipeFile {
    #[serde(rename = "version")]
    _version: i64,
    set: Spanned<Vec<SetTable>>,
}

/// An option of `gen`, as a number or as the text that its flag takes.
type Flag = Option<Spanned<Value>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SetTable {
    name: Spanned<String>,
    answers: Option<bool>,
    files: Flag,
    compress: Flag,
    level: Flag,
    format: Flag,
    size: Flag,
    fields: Flag,
    rows: Flag,
    cols: Flag,
    density: Flag,
    detectors: Flag,
    pattern: Flag,
    seed: Flag,
}

struct Source<'a> {
    text: &'a str,
    folder: &'a Path,
}

/// Every test that the recipe at `path` asks for.
pub(super) fn read(path: &Path) -> Result<Vec<Order>, Error> {
    let read = || {
        let text = read_small_file(path, "a recipe", LARGEST_FILE)?;
        Source { text: &text, folder: path.parent().unwrap_or(path) }.orders()
    };
    read().map_err(|error| error.in_file(&*escape_path(path)))
}

fn text_of(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

impl Source<'_> {
    fn error(&self, span: Range<usize>, message: impl std::fmt::Display) -> Error {
        let line = self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count() + 1;
        Error::usage(escape(message.to_string().as_bytes())).on_line(line as u64)
    }

    fn parse<T: serde::de::DeserializeOwned>(&self) -> Result<T, Error> {
        toml::from_str(self.text)
            .map_err(|cause| self.error(cause.span().unwrap_or(0..0), cause.message()))
    }

    fn value<T>(
        &self,
        key: &str,
        flag: &Flag,
        expected: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let parse = |value: &Spanned<Value>| {
            parse(&text_of(value.get_ref())).ok_or_else(|| {
                self.error(
                    value.span(),
                    format_args!("{key}: found {}, expected {expected}", value.get_ref()),
                )
            })
        };
        flag.as_ref().map(parse).transpose()
    }

    fn orders(&self) -> Result<Vec<Order>, Error> {
        let Versioned { version } = self.parse()?;
        if *version.get_ref() != VERSION {
            return Err(self.error(
                version.span(),
                format_args!(
                    "found recipe version {}, expected {VERSION}; a newer fieldsweep may read it",
                    version.get_ref()
                ),
            ));
        }
        let RecipeFile { set: sets, .. } = self.parse()?;
        let (mut orders, mut names) = (Vec::new(), HashSet::new());
        for set in sets.get_ref() {
            let name = set.name.get_ref();
            let is_plain = |part: &str| {
                !part.is_empty()
                    && part.len() <= 100
                    && !part.starts_with('.')
                    && !part.ends_with(['.', ' '])
                    && !part.contains(|letter: char| {
                        letter.is_control() || r#"\:*?"<>|"#.contains(letter)
                    })
            };
            if !name.split('/').all(is_plain) {
                return Err(self.error(set.name.span(), format_args!("name: found {name:?}, expected the plain name of a folder, such as \"tiny\"")));
            } else if !names.insert(name.to_lowercase()) {
                return Err(self
                    .error(set.name.span(), format_args!("name: another set is called {name:?}")));
            }
            self.add(set, &mut orders)?;
        }
        if orders.is_empty() {
            Err(self.error(sets.span(), "found no set, expected a [[set]] table"))
        } else {
            Ok(orders)
        }
    }

    fn format(&self, name: &Spanned<Value>) -> Result<Format, Error> {
        let text = text_of(name.get_ref());
        let format = if text.to_ascii_lowercase().ends_with(".toml") {
            Format::from_path(self.folder.join(text))
        } else {
            text.parse()
        };
        format.map_err(|error| {
            self.error(name.span(), format_args!("format: {}", error.headline(None::<&str>)))
        })
    }

    fn generator(&self, set: &SetTable) -> Result<Generator, Error> {
        let format = set.format.as_ref().map(|name| self.format(name)).transpose()?;
        let usual = Generator::new(format.unwrap_or(Format::Uva));
        let whole = |key, flag| self.value(key, flag, "a whole number", |text| text.parse().ok());
        let sides = |key, flag| {
            self.value(key, flag, "a number, or a range such as \"1..100\"", parse_range)
        };
        let size = self.value("size", &set.size, "a size such as \"256MB\"", parse_bytes)?;
        if let (Some(_), Some(fields)) = (size, &set.fields) {
            return Err(
                self.error(fields.span(), "fields: a set has `size` or `fields`, and not both")
            );
        }
        let pattern = |name: &Spanned<Value>| {
            parse_name("pattern", &text_of(name.get_ref())).map_err(|error| {
                self.error(
                    name.span(),
                    format_args!("{}; {}", error.message(), error.help().unwrap_or_default()),
                )
            })
        };
        Ok(Generator {
            amount: whole("fields", &set.fields)?.map(Amount::Fields).or(size.map(Amount::Bytes)),
            rows: sides("rows", &set.rows)?,
            cols: sides("cols", &set.cols)?,
            density: self
                .value(
                    "density",
                    &set.density,
                    "a number, or a range such as \"0.1..0.5\"",
                    parse_range,
                )?
                .unwrap_or(usual.density.clone()),
            detectors: self
                .value("detectors", &set.detectors, "a number", |text| text.parse().ok())?,
            pattern: set.pattern.as_ref().map(pattern).transpose()?.unwrap_or_default(),
            seed: whole("seed", &set.seed)?.unwrap_or(0),
            ..usual
        })
    }

    fn add(&self, set: &SetTable, orders: &mut Vec<Order>) -> Result<(), Error> {
        let generator = self.generator(set)?;
        let given = [
            ("size", &set.size),
            ("fields", &set.fields),
            ("rows", &set.rows),
            ("cols", &set.cols),
            ("density", &set.density),
            ("detectors", &set.detectors),
        ];
        let largest = generator.check().map_err(|error| {
            let key = error.setting().map(|setting| setting.to_string());
            let value = given
                .iter()
                .find(|(name, _)| Some(*name) == key.as_deref())
                .and_then(|(_, value)| value.as_ref());
            self.error(value.map_or(set.name.span(), Spanned::span), error.headline(key))
        })?;
        let room = MOST_TESTS - orders.len() as u64;
        let in_room = |text: &str| text.parse().ok().filter(|files| (1..=room).contains(files));
        let files = self.value(
            "files",
            &set.files,
            &format!("1 to {room}, as a recipe makes at most {MOST_TESTS} tests"),
            in_room,
        )?;
        let extension = |text: &str| {
            [("zst", ".zst"), ("gz", ".gz"), ("none", "")]
                .into_iter()
                .find(|&(name, _)| name == text)
                .map(|(_, extension)| extension)
        };
        let extension = self
            .value("compress", &set.compress, "\"zst\" or \"gz\"", extension)?
            .unwrap_or_default();
        let fits = |&level: &i32| {
            matches!(
                Compression::for_output(format!("x{extension}").as_ref(), Some(level)),
                Ok(Some(_))
            )
        };
        let level = self.value(
            "level",
            &set.level,
            "1 to 9 with `compress = \"gz\"`, or 1 to 22 with \"zst\"",
            |text| text.parse().ok().filter(fits),
        )?;
        if room == 0 || generator.seed.checked_add(files.unwrap_or(1) - 1).is_none() {
            return Err(
                self.error(set.name.span(), "this set is past the most tests or the greatest seed")
            );
        }
        let format_name =
            set.format.as_ref().map_or("uva".to_owned(), |name| text_of(name.get_ref()));
        for number in 1..=files.unwrap_or(1) {
            let (name, generator) = (
                format!("{}/{number}", set.name.get_ref()),
                generator.clone().seed(generator.seed + (number - 1)),
            );
            let kinds =
                ["in", "ans"].into_iter().take(1 + usize::from(set.answers.unwrap_or(true)));
            let mut command = generator.command(&format_name);
            command.optional_flag("--level", level);
            let origin = GenerationRecord {
                command: command.to_string(),
                format: generator.format.to_string(),
                format_file: generator.format.toml().to_owned(),
                max_rows: largest.rows,
                max_cols: largest.cols,
                is_one_field: matches!(generator.amount, Some(Amount::Fields(1)))
                    || generator.format.description().holds_one_field(),
            };
            let paths = kinds.map(|kind| format!("{name}.{kind}{extension}")).collect();
            orders.push(Order { name, paths, level, generator, origin });
        }
        Ok(())
    }
}
