//! The flag `--format`, whose value is a built-in name, a format file or a manifest.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, TypedValueParser};

use crate::cli::console::Console;
use crate::cli::files::LEDGER;
use crate::corpus::{Overrides, only_format_of};
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::text::{escape, escape_path};

/// The value of `--format` that leaves the format to a manifest, or to detection.
const AUTO: &str = "auto";

/// The flags that give the format of the inputs that a command reads.
#[derive(clap::Args)]
pub(in crate::cli) struct ReadFormat {
    /// The input's format: a name that `fieldsweep formats` lists, a .toml format file, or a
    /// manifest
    #[arg(
        long,
        short,
        value_name = "F",
        default_value = AUTO,
        value_parser = FormatArgumentParser,
        hide_possible_values = true
    )]
    format: OsString,
    /// The manifest of the tests [default: the one beside their folder or archive, or at its top
    /// level]
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,
}

impl ReadFormat {
    /// The value of `--format` as the user typed it, escaped for printing. It is `None` for `auto`.
    pub fn as_typed(&self) -> Option<String> {
        if self.is_auto() { None } else { Some(escape(self.format.as_encoded_bytes())) }
    }

    /// Loads the format file or the manifest that `--format` names, and returns what the flags say
    /// about the inputs. The file is entered in the ledger, and may draw a warning.
    pub fn load_overrides(&self, console: &Console) -> Result<Overrides, Error> {
        let mut overrides = Overrides { manifest: self.manifest.clone(), ..Overrides::default() };
        if self.is_auto() {
            return Ok(overrides);
        }

        overrides.format_argument = self.as_typed();
        let argument = Path::new(&self.format);
        if is_manifest(argument) && !self.names_a_manifest_other_than(argument) {
            // It gives more than the format, just as it would after `--manifest`.
            overrides.format = load_format_of_manifest(argument)?;
            overrides.manifest = Some(argument.to_owned());
        } else {
            overrides.format = Some(load_format(&self.format, console)?);
        }
        Ok(overrides)
    }

    fn names_a_manifest_other_than(&self, path: &Path) -> bool {
        let Some(manifest) = &self.manifest else { return false };
        // A file that cannot be opened is reported when it is loaded.
        !same_file::is_same_file(manifest, path).unwrap_or(false)
    }

    fn is_auto(&self) -> bool {
        self.format.eq_ignore_ascii_case(AUTO)
    }
}

/// The flag that gives the format of what a command makes.
#[derive(clap::Args)]
pub(in crate::cli) struct WriteFormat {
    /// The problem's format: a name that `fieldsweep formats` lists, or a .toml format file
    /// [default: uva]
    #[arg(
        long,
        short,
        value_name = "F",
        value_parser = FormatArgumentParser,
        hide_possible_values = true
    )]
    format: Option<OsString>,
}

impl WriteFormat {
    /// Loads the format with [`load_format`], if the flag is given.
    pub fn load_if_given(&self, console: &Console) -> Result<Option<Format>, Error> {
        match &self.format {
            Some(argument) => Ok(Some(load_format(argument, console)?)),
            None => Ok(None),
        }
    }

    /// Loads the format with [`load_format`], or returns `uva` if the flag is not given.
    pub fn load_or_default(&self, console: &Console) -> Result<Format, Error> {
        Ok(self.load_if_given(console)?.unwrap_or(Format::Uva))
    }
}

/// Loads the format that `argument` names: a built-in one, a `.toml` file, or a manifest whose
/// tests all have one format. A file is entered in the ledger, and may draw a warning.
pub(in crate::cli) fn load_format(argument: &OsStr, console: &Console) -> Result<Format, Error> {
    let path = Path::new(argument);
    if is_manifest(path) {
        let Some(format) = load_format_of_manifest(path)? else {
            let error = Error::usage("its tests have several formats, and one is needed here");
            return Err(error.in_file(&*escape_path(path)));
        };
        Ok(format)
    } else if has_extension(path, "toml") {
        load_format_file(path, console)
    } else {
        argument.to_string_lossy().parse()
    }
}

/// Loads the format that all the tests of a manifest have. It is `None` if they differ.
fn load_format_of_manifest(path: &Path) -> Result<Option<Format>, Error> {
    LEDGER.record_reads([path])?;
    only_format_of(path)
}

fn load_format_file(path: &Path, console: &Console) -> Result<Format, Error> {
    LEDGER.record_reads([path])?;
    let format = Format::from_path(path)?;

    if let Some(placeholder) = format.description().answer.unknown_placeholder() {
        let path = escape_path(path);
        let word = escape(placeholder.as_bytes());
        console.warn(format_args!(
            "{path}: output.label: `{{{word}}}` is printed as it is, since only `{{k}}` is replaced"
        ));
    }
    Ok(format)
}

fn is_manifest(path: &Path) -> bool {
    has_extension(path, "json")
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// A parser that accepts any text, since it may be a path, but still offers the built-in names to a
/// shell's completion.
#[derive(Clone)]
struct FormatArgumentParser;

impl TypedValueParser for FormatArgumentParser {
    type Value = OsString;

    fn parse_ref(
        &self,
        _: &clap::Command,
        _: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<OsString, clap::Error> {
        Ok(value.to_owned())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Format::built_in_names().map(PossibleValue::new)))
    }
}
