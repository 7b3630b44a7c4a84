//! The source code of the input validator in a Kattis or DOMjudge package.

use serde::Serialize;

use super::template::render;
use crate::corpus::Shape;
use crate::model::error::Error;

const TEMPLATE: &str = include_str!("templates/validator.c.j2");

#[derive(Serialize)]
struct ValidatorVariables {
    max_cells: u64,
}

/// Returns a program in C that accepts exactly the canonical inputs that `shape` allows and that
/// have at most `max_cells` cells in all.
pub(crate) fn validator(shape: Shape, max_cells: u64) -> Result<String, Error> {
    render(TEMPLATE, shape, ValidatorVariables { max_cells })
}
