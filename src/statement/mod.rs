//! Solutions, a validator and statements for any format, from templates.
//!
//! A user's text reaches a template only through a filter that quotes it for that language.

pub(crate) mod lang;
mod markup;
mod pdf;
pub(crate) mod problem;
mod sections;

use minijinja::{Environment, Value};
use serde::Serialize;

use crate::corpus::Shape;
use crate::model::bounds::Bounds;
use crate::model::error::Error;
use crate::model::format::{Format, Framing, Neighbourhood, Offset, Puzzle, Quantity};

pub(crate) use markup::{markdown_block, markdown_code, markdown_text};
pub(crate) use sections::{Statement, StatementPart, StatementStyle};

/// A language that solutions are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum SolutionLanguage {
    C,
    Cpp,
    Python,
    Java,
}

/// What the templates know of a format and its limits.
#[derive(Serialize)]
struct Facts {
    detector: bool,
    corners: bool,
    /// Any neighbourhood but the usual two, as offsets and as a picture.
    offsets: Option<&'static [Offset]>,
    picture: String,
    bare: bool,
    space_cell: bool,
    /// The text around the numbers of a header that has all the cells on its line.
    gaps: Option<&'static [String]>,
    one_line: bool,
    one_line_hints: bool,
    framing: &'static str,
    /// The variable that each number of the header is read into, and whether a line ends after it.
    header: Vec<&'static str>,
    ends_line: Vec<bool>,
    header_lines: Vec<Vec<&'static str>>,
    terminator: Vec<String>,
    square: bool,
    fixed: bool,
    safe: char,
    mine: char,
    spaced: bool,
    positions: Option<PositionFacts>,
    label: &'static [String],
    blank: &'static str,
    /// It is `None` where a mine shows its hint.
    mine_hint: Option<String>,
    zero: String,
    spaced_hints: bool,
    max_rows: u64,
    max_cols: usize,
    max_fields: u64,
    max_mines: u64,
}

#[derive(Serialize)]
struct PositionFacts {
    order: [&'static str; 2],
    around: &'static [String; 3],
    origin: u64,
    example: String,
}

impl Facts {
    fn of(shape: Shape) -> Self {
        let format = shape.description();
        let variable =
            |quantity| if quantity == Quantity::Size { "rows" } else { Quantity::name(quantity) };
        let lines = format.header.numbers.split_inclusive(|number| number.ends_line);
        let header_lines: Vec<Vec<_>> = lines
            .map(|line| line.iter().map(|number| variable(number.quantity)).collect())
            .collect();
        let positions = format.positions.as_ref().map(|positions| {
            let ([before, between, after], [first, second]) =
                (&positions.around, positions.reorder(["r", "c"]));
            let example = [before, first, between, second, after].concat();
            PositionFacts {
                order: positions.reorder(["row", "col"]),
                around: &positions.around,
                origin: positions.origin,
                example,
            }
        });
        let (neighbours, one_line) = (&format.neighbours, format.header.is_on_field_line);
        let glyph = |byte: u8| String::from_utf8_lossy(format.answer.glyph(&byte)).into_owned();
        Self {
            detector: format.puzzle == Puzzle::Detector,
            corners: *neighbours == Neighbourhood::EIGHT,
            offsets: Some(neighbours.offsets()).filter(|_| {
                *neighbours != Neighbourhood::EIGHT && *neighbours != Neighbourhood::FOUR
            }),
            picture: picture(neighbours),
            bare: format.header.is_bare(),
            space_cell: format.has_space_cell(),
            gaps: format.header.gaps.as_deref().filter(|_| one_line),
            one_line,
            one_line_hints: format.answer.is_one_line,
            framing: match format.framing {
                Framing::One | Framing::EndOfFile => "eof",
                Framing::Count => "count",
                Framing::Zeros => "zeros",
                Framing::Blank => "blank",
            },
            header: header_lines.concat(),
            ends_line: format.header.numbers.iter().map(|number| number.ends_line).collect(),
            terminator: String::from_utf8_lossy(&format.header.terminator().unwrap_or_default())
                .lines()
                .map(str::to_owned)
                .collect(),
            header_lines,
            square: format.header.is_square(),
            fixed: format.header.fixed_size.is_some(),
            safe: format.rows.safe.into(),
            mine: format.rows.mine.into(),
            spaced: format.rows.spaced,
            positions,
            label: &format.answer.label,
            blank: format.answer.blank.into(),
            mine_hint: format.answer.mine.map(glyph),
            zero: glyph(format.answer.zero),
            spaced_hints: format.answer.spaced,
            max_rows: shape.limit.rows,
            max_cols: shape.limit.cols,
            max_fields: shape.max_fields.unwrap_or(i32::MAX as u64),
            max_mines: shape.most_mines(),
        }
    }
}

/// The square around a cell `o`, with `x` on each neighbour. A cell that is its own neighbour is `X`.
fn picture(neighbours: &Neighbourhood) -> String {
    let steps = || -(neighbours.reach() as isize)..=neighbours.reach() as isize;
    let mark = |step: Offset| match (step == [0, 0], neighbours.offsets().contains(&step)) {
        (true, true) => "X",
        (true, false) => "o",
        (false, true) => "x",
        (false, false) => ".",
    };
    steps()
        .map(|down| steps().map(|right| mark([down, right])).collect::<Vec<_>>().join(" ") + "\n")
        .collect()
}

/// Quotes `text` for a language of the C family. `escape` writes what is not printable ASCII.
fn quoted(text: &str, quote: char, escape: fn(char) -> String) -> String {
    let inner = text.chars().map(|character| match character {
        _ if character == quote || character == '\\' => format!("\\{character}"),
        '\n' => r"\n".to_owned(),
        ' '..='~' => character.to_string(),
        _ => escape(character),
    });
    format!("{quote}{}{quote}", inner.collect::<String>())
}

/// The format string of a `printf` that prints a label and its line feed.
fn c_format(label: Vec<String>) -> String {
    c_string(
        &(label.iter().map(|part| part.replace('%', "%%")).collect::<Vec<_>>().join("%ld") + "\n"),
    )
}

fn c_string(text: &str) -> String {
    let octal = |character: char| {
        character.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect()
    };
    // Two question marks could start a trigraph.
    quoted(text, '"', octal).replace("??", r"?\?").replace("??", r"?\?")
}

fn render(template: &str, shape: Shape, more: impl Serialize) -> Result<String, Error> {
    let mut environment = Environment::new();
    let syntax = minijinja::syntax::SyntaxConfig::builder()
        .trim_blocks(true)
        .keep_trailing_newline(true)
        .build();
    environment.set_syntax(syntax.map_err(template_failed)?);
    environment.add_filter("c_char", |text: &str| quoted(text, '\'', |_| String::new()));
    environment.add_filter("c_format", c_format);
    environment.add_filter("c_string", c_string);
    environment.add_filter("py_string", |text: &str| {
        quoted(text, '"', |character| format!("\\U{:08x}", u32::from(character)))
    });
    environment.add_filter("java_string", |text: &str| {
        quoted(text, '"', |character| {
            character
                .encode_utf16(&mut [0; 2])
                .iter()
                .map(|unit| format!("\\u{unit:04x}"))
                .collect()
        })
    });
    environment.add_filter("text", markup::markdown_text);
    environment.add_filter("code", markup::markdown_code);
    environment.add_filter("block", markup::markdown_block);

    #[derive(Serialize)]
    struct Context<T> {
        #[serde(flatten)]
        facts: Facts,
        #[serde(flatten)]
        more: T,
    }
    let context = Value::from(minijinja::value::Serde(Context { facts: Facts::of(shape), more }));
    environment.render_str(template, context).map_err(template_failed)
}

fn template_failed(cause: minijinja::Error) -> Error {
    Error::usage(format_args!("a template failed, which is a bug in fieldsweep: {cause:#}"))
}

#[derive(Default, Serialize)]
struct SolutionOptions {
    cpp: bool,
    partial: Option<Bounds>,
}

/// A plain, right solution.
pub(crate) fn solution(format: Format, language: SolutionLanguage) -> Result<String, Error> {
    let template = match language {
        SolutionLanguage::C | SolutionLanguage::Cpp => include_str!("templates/solution.c.j2"),
        SolutionLanguage::Python => include_str!("templates/solution.py.j2"),
        SolutionLanguage::Java => include_str!("templates/solution.java.j2"),
    };
    render(
        template,
        Shape::of(format),
        SolutionOptions { cpp: language == SolutionLanguage::Cpp, partial: None },
    )
}

/// A solution in C that gives up on any input that `shape` does not allow.
pub(crate) fn partial_solution(shape: Shape) -> Result<String, Error> {
    let partial = Some(Bounds { mines: Some(shape.most_mines()), ..shape.bounds() });
    render(include_str!("templates/solution.c.j2"), shape, SolutionOptions { cpp: false, partial })
}

/// An input validator in C, for a Kattis package.
pub(crate) fn validator(shape: Shape, max_cells: u64) -> Result<String, Error> {
    #[derive(Serialize)]
    struct Cells {
        max_cells: u64,
    }
    render(include_str!("templates/validator.c.j2"), shape, Cells { max_cells })
}
