//! Python values as the library's types.

use std::path::PathBuf;
use std::str::FromStr;

use fieldsweep::{Error, Format, Input, Pattern};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::job::exception;

#[derive(FromPyObject)]
pub enum Source {
    Text(PyBackedBytes),
    File(PathBuf),
}

impl Source {
    pub fn input(&self) -> Result<Input<'_>, Error> {
        match self {
            Self::Text(text) => Ok(Input::slice(text)),
            Self::File(path) => Input::path(path),
        }
    }

    /// The format that the caller names, or else the one that a file's manifest gives it.
    pub fn format(&self, name: Option<PathBuf>) -> PyResult<Option<Format>> {
        match (self, name) {
            (Self::File(path), None) => Format::of_test(path).map_err(exception),
            (_, name) => format(name),
        }
    }

    pub fn into_input(self) -> Result<Input<'static>, Error> {
        match self {
            Self::Text(text) => Ok(Input::reader(std::io::Cursor::new(text))),
            Self::File(path) => Input::path(path),
        }
    }
}

pub fn parse<T: FromStr<Err = Error>>(name: &str) -> PyResult<T> {
    name.parse().map_err(exception)
}

/// A built-in name, or the path of a format file.
pub fn format(name: Option<PathBuf>) -> PyResult<Option<Format>> {
    let read = |name: PathBuf| match name.extension() {
        Some(extension) if extension.eq_ignore_ascii_case("toml") => Format::from_path(name),
        _ => name.to_string_lossy().parse(),
    };
    name.map(read).transpose().map_err(exception)
}

pub fn pattern(name: &str) -> PyResult<Pattern> {
    name.parse().map_err(|error: Error| PyValueError::new_err(error.to_string()))
}

/// Applies each setting that is not `None` to a builder.
macro_rules! set_given {
    ($builder:ident: $($method:ident = $value:expr),* $(,)?) => {
        $(if let Some(value) = $value { $builder = $builder.$method(value); })*
    };
}
pub(crate) use set_given;
