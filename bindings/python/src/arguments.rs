//! Converting Python arguments to the library's types.

use std::io::Cursor;
use std::path::PathBuf;
use std::str::FromStr;

use fieldsweep::{Error, Format, Input, Pattern};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::job::to_exception;

/// An input, given as `bytes` or as a path.
#[derive(FromPyObject)]
pub enum TextOrFile {
    Text(PyBackedBytes),
    File(PathBuf),
}

impl TextOrFile {
    pub fn open(&self) -> Result<Input<'_>, Error> {
        match self {
            Self::Text(text) => Ok(Input::slice(text)),
            Self::File(path) => Input::path(path),
        }
    }

    /// Like [`Self::open`], for a reader that outlives the call from Python.
    pub fn into_input(self) -> Result<Input<'static>, Error> {
        match self {
            Self::Text(text) => Ok(Input::reader(Cursor::new(text))),
            Self::File(path) => Input::path(path),
        }
    }

    /// The format that the caller names, or else the one that a file's manifest gives it.
    pub fn format(&self, name: Option<PathBuf>) -> PyResult<Option<Format>> {
        match self {
            Self::File(path) if name.is_none() => Format::of_test(path).map_err(to_exception),
            _ => parse_format(name),
        }
    }
}

/// Parses any of the library's named values, such as a layout or a comparison.
pub fn parse<T: FromStr<Err = Error>>(name: &str) -> PyResult<T> {
    name.parse().map_err(to_exception)
}

/// Parses the name of a built-in format, or reads the format file at a path that ends in `.toml`.
pub fn parse_format(name: Option<PathBuf>) -> PyResult<Option<Format>> {
    let Some(name) = name else { return Ok(None) };
    let is_file = name.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    let format = if is_file { Format::from_path(name) } else { name.to_string_lossy().parse() };
    format.map(Some).map_err(to_exception)
}

/// Like [`parse`], but the exception leaves out the error's help.
pub fn parse_pattern(name: &str) -> PyResult<Pattern> {
    name.parse().map_err(|error: Error| PyValueError::new_err(error.to_string()))
}

/// For each `method = option` whose option is `Some(value)`, runs
/// `builder = builder.method(value)`.
macro_rules! set_if_given {
    ($builder:ident: $($method:ident = $option:expr),* $(,)?) => {
        $(
            if let Some(value) = $option {
                $builder = $builder.$method(value);
            }
        )*
    };
}
pub(crate) use set_if_given;
