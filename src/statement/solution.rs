//! The source code of a plain, correct solution for any format.

use serde::Serialize;

use super::template::render;
use crate::corpus::Shape;
use crate::model::bounds::Bounds;
use crate::model::error::Error;
use crate::model::format::Format;

/// The template for both C and C++.
const C_TEMPLATE: &str = include_str!("templates/solution.c.j2");
const PYTHON_TEMPLATE: &str = include_str!("templates/solution.py.j2");
const JAVA_TEMPLATE: &str = include_str!("templates/solution.java.j2");

/// A language that solutions are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum SolutionLanguage {
    C,
    Cpp,
    Python,
    Java,
}

/// The variables that only the C template reads.
#[derive(Serialize)]
struct SolutionVariables {
    /// The output is C++, and not C.
    cpp: bool,
    /// The solution stops at the first field that is past these bounds.
    partial: Option<Bounds>,
}

/// Returns the source of a correct solution.
pub(crate) fn solution(format: Format, language: SolutionLanguage) -> Result<String, Error> {
    let template = match language {
        SolutionLanguage::C | SolutionLanguage::Cpp => C_TEMPLATE,
        SolutionLanguage::Python => PYTHON_TEMPLATE,
        SolutionLanguage::Java => JAVA_TEMPLATE,
    };
    let variables = SolutionVariables { cpp: language == SolutionLanguage::Cpp, partial: None };
    render(template, Shape::of(format), variables)
}

/// Returns the source of a solution in C that gives up on any input that `shape` does not allow.
pub(crate) fn partial_solution(shape: Shape) -> Result<String, Error> {
    let bounds = shape.explicit_bounds();
    render(C_TEMPLATE, shape, SolutionVariables { cpp: false, partial: Some(bounds) })
}
