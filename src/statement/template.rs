//! Renders the Jinja templates, and gives them their variables and filters.
//!
//! Text from a user reaches the output only through a filter that quotes it for the language of
//! that output. The one exception is the story of a statement, which is Markdown already.
//!
//! The line feed after a `{% tag %}` is dropped, so a tag that has a line to itself prints nothing.

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, State, Value};
use serde::Serialize;

use super::facts::FormatFacts;
use super::{literal, markdown};
use crate::corpus::Shape;
use crate::model::error::Error;

/// The variables of a template: those that all templates have, and its own.
#[derive(Serialize)]
struct Variables<T> {
    #[serde(flatten)]
    format: FormatFacts,
    #[serde(flatten)]
    own: T,
}

/// Renders `template`. Its variables are the [`FormatFacts`] of `shape` and the fields of `own`.
pub(super) fn render(template: &str, shape: Shape, own: impl Serialize) -> Result<String, Error> {
    environment()?.render_str(template, variables(shape, own)).map_err(template_failed)
}

/// Evaluates `template` as [`render`] does, and then lets `call_macros` render its macros.
pub(super) fn render_macros<T>(
    template: &str,
    shape: Shape,
    own: impl Serialize,
    call_macros: impl FnOnce(&mut State) -> Result<T, minijinja::Error>,
) -> Result<T, Error> {
    let environment = environment()?;
    let template = environment.template_from_str(template).map_err(template_failed)?;
    let mut evaluated = template.render_captured(variables(shape, own)).map_err(template_failed)?;
    evaluated.with_state_mut(|state| call_macros(state)).map_err(template_failed)
}

fn variables(shape: Shape, own: impl Serialize) -> Value {
    Value::from(Serde(Variables { format: FormatFacts::of(shape), own }))
}

fn environment<'source>() -> Result<Environment<'source>, Error> {
    let syntax = SyntaxConfig::builder().trim_blocks(true).keep_trailing_newline(true).build();
    let mut environment = Environment::new();
    environment.set_syntax(syntax.map_err(template_failed)?);

    environment.add_filter("c_char", literal::c_char);
    environment.add_filter("c_format", literal::c_format);
    environment.add_filter("c_string", literal::c_string);
    environment.add_filter("py_string", literal::python_string);
    environment.add_filter("java_string", literal::java_string);
    environment.add_filter("text", markdown::markdown_text);
    environment.add_filter("code", markdown::markdown_code);
    environment.add_filter("block", markdown::markdown_block);
    environment.add_filter("join_lines", join_lines);
    Ok(environment)
}

/// Makes one line of many, with `separator` between them and without their indentation. This lets
/// a template spread the conditions of one paragraph over several lines.
fn join_lines(text: &str, separator: &str) -> String {
    let lines: Vec<&str> =
        text.lines().map(str::trim_ascii).filter(|line| !line.is_empty()).collect();
    lines.join(separator) + "\n"
}

fn template_failed(cause: minijinja::Error) -> Error {
    Error::usage(format_args!("a template failed, which is a bug in fieldsweep: {cause:#}"))
}
