//! The variables that describe a format and its limits to every template.

use serde::Serialize;

use crate::corpus::Shape;
use crate::model::format::{Description, Framing, Neighbourhood, Offset, Puzzle, Quantity};

/// The number of fields that a validator allows where the problem sets no limit.
const UNLIMITED_FIELDS: u64 = i32::MAX as u64;

/// A format and its limits. Each field is a template variable of the same name.
#[derive(Serialize)]
pub(super) struct FormatFacts {
    /// The puzzle is the bomb detector, and not hints.
    detector: bool,
    /// The neighbours are the eight cells around a cell, corners included.
    corners: bool,
    /// The neighbours as `[down, right]`, unless they are the ordinary eight or four.
    offsets: Option<&'static [Offset]>,
    /// A drawing of the neighbours, from [`picture`].
    picture: String,

    /// How the fields of an input are delimited: `eof`, `count`, `zeros` or `blank`.
    framing: &'static str,
    /// The lines of the header of zeros that ends an input.
    terminator: Vec<String>,
    /// The variable that each number of the header is read into: `rows`, `cols` or `mines`.
    header: Vec<&'static str>,
    /// The same variables, grouped by the line that they are on.
    header_lines: Vec<Vec<&'static str>>,
    /// For each number of the header, whether a line ends after it.
    ends_line: Vec<bool>,
    /// A field's header and all its cells are on one line.
    one_line: bool,
    /// For a `one_line` header, the text before, between and after its numbers.
    gaps: Option<&'static [String]>,
    /// A field has neither a header nor a fixed size, so only its rows tell its size.
    bare: bool,
    /// The header has one number for both sides.
    square: bool,
    /// Every field has `max_rows` rows and `max_cols` columns.
    fixed: bool,

    /// The input's character for a safe cell.
    safe: char,
    /// The input's character for a mine.
    mine: char,
    /// A safe cell is a space, so a program must not skip white space.
    space_cell: bool,
    /// The input has a space between the cells of a row.
    spaced: bool,
    /// How mines are listed, if the input gives their positions in place of rows.
    positions: Option<PositionFacts>,

    /// The line above each answer, split where the field's number goes. It may be empty.
    label: &'static [String],
    /// Where the output has empty lines: `none`, `between` answers or `after` each.
    blank: &'static str,
    /// What the output shows for a mine, or `None` if a mine shows its hint.
    mine_hint: Option<String>,
    /// What the output shows for a hint of zero.
    zero: String,
    /// The output has a space between cells.
    spaced_hints: bool,
    /// A field's whole answer is on one line.
    one_line_hints: bool,

    max_rows: u64,
    max_cols: usize,
    max_fields: u64,
    max_mines: u64,
}

/// The line that gives the position of one mine.
#[derive(Serialize)]
struct PositionFacts {
    /// The variables `row` and `col`, in the order in which the line gives them.
    order: [&'static str; 2],
    /// The text before, between and after the two numbers.
    around: &'static [String; 3],
    /// The number of the first row and of the first column.
    origin: u64,
    /// The line with `r` and `c` in place of the numbers.
    example: String,
}

impl FormatFacts {
    pub fn of(shape: Shape) -> Self {
        let format = shape.description();
        let header = &format.header;
        let header_lines = header_lines(format);

        Self {
            detector: format.puzzle == Puzzle::Detector,
            corners: format.neighbours == Neighbourhood::EIGHT,
            offsets: unusual_offsets(&format.neighbours),
            picture: picture(&format.neighbours),

            framing: framing_name(format.framing),
            terminator: terminator_lines(format),
            header: header_lines.concat(),
            header_lines,
            ends_line: header.numbers.iter().map(|number| number.ends_line).collect(),
            one_line: header.is_on_field_line,
            gaps: if header.is_on_field_line { header.gaps.as_deref() } else { None },
            bare: header.is_bare(),
            square: header.is_square,
            fixed: header.fixed_size.is_some(),

            safe: format.rows.safe.into(),
            mine: format.rows.mine.into(),
            space_cell: format.has_space_cell(),
            spaced: format.rows.spaced,
            positions: PositionFacts::of(format),

            label: &format.answer.label,
            blank: format.answer.blank.into(),
            mine_hint: format.answer.mine.map(|mine| glyph(format, mine)),
            zero: glyph(format, format.answer.zero),
            spaced_hints: format.answer.spaced,
            one_line_hints: format.answer.is_one_line,

            max_rows: shape.max_size.rows,
            max_cols: shape.max_size.cols,
            max_fields: shape.max_fields.unwrap_or(UNLIMITED_FIELDS),
            max_mines: shape.max_possible_mines(),
        }
    }
}

impl PositionFacts {
    fn of(format: &'static Description) -> Option<Self> {
        let positions = format.positions.as_ref()?;
        let [before, between, after] = &positions.around;
        let [first, second] = positions.reorder(["r", "c"]);
        Some(Self {
            order: positions.reorder(["row", "col"]),
            around: &positions.around,
            origin: positions.origin,
            example: format!("{before}{first}{between}{second}{after}"),
        })
    }
}

fn unusual_offsets(neighbours: &Neighbourhood) -> Option<&[Offset]> {
    if *neighbours == Neighbourhood::EIGHT || *neighbours == Neighbourhood::FOUR {
        return None;
    }
    Some(neighbours.offsets())
}

/// Draws the square around a cell `o`, with `x` on each neighbour. A cell that is its own
/// neighbour is `X`.
fn picture(neighbours: &Neighbourhood) -> String {
    let reach = neighbours.reach() as isize;
    let mut picture = String::new();
    for down in -reach..=reach {
        let marks: Vec<&str> =
            (-reach..=reach).map(|right| picture_mark(neighbours, [down, right])).collect();
        picture += &marks.join(" ");
        picture.push('\n');
    }
    picture
}

fn picture_mark(neighbours: &Neighbourhood, offset: Offset) -> &'static str {
    let is_neighbour = neighbours.offsets().contains(&offset);
    match offset {
        [0, 0] if is_neighbour => "X",
        [0, 0] => "o",
        _ if is_neighbour => "x",
        _ => ".",
    }
}

fn framing_name(framing: Framing) -> &'static str {
    match framing {
        // A program that reads to the end of the file also reads a single field.
        Framing::One | Framing::EndOfFile => "eof",
        Framing::Count => "count",
        Framing::Zeros => "zeros",
        Framing::Blank => "blank",
    }
}

fn terminator_lines(format: &Description) -> Vec<String> {
    let terminator = format.header.terminator().unwrap_or_default();
    String::from_utf8_lossy(&terminator).lines().map(str::to_owned).collect()
}

fn header_lines(format: &Description) -> Vec<Vec<&'static str>> {
    let mut lines = Vec::new();
    for numbers in format.header.numbers.split_inclusive(|number| number.ends_line) {
        lines.push(numbers.iter().map(|number| variable_for(number.quantity)).collect());
    }
    lines
}

/// The variable that a program reads a number into. The side of a square goes into `rows`.
fn variable_for(quantity: Quantity) -> &'static str {
    if quantity == Quantity::Size { "rows" } else { quantity.name() }
}

/// The text that the output shows for one byte of an answer.
fn glyph(format: &Description, byte: u8) -> String {
    String::from_utf8_lossy(format.answer.glyph(&byte)).into_owned()
}
