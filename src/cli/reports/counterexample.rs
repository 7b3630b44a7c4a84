//! A failing input that has been shrunk, and what its failure depends on.

use bytesize::ByteSize;

use super::failure::{self, Audience, CUT_MARK, INDENT};
use crate::bugs::boundaries::round_offsets;
use crate::bugs::offsets::{FieldByte, TestFile};
use crate::bugs::sequence::FieldSequence;
use crate::cli::console::{HEADING, WARNING, WIDTH, wrap};
use crate::dataset::plan::DEFAULT_MAX_FIELDS;
use crate::model::text::{alternatives, count_with_commas, with_commas};
use crate::programs::judge::attempt::Attempt;
use crate::programs::stress::cause::landmark::{Landmark, OffsetKind, Part};
use crate::programs::stress::cause::{Cause, is_long};
use crate::programs::stress::shrinking::{Counterexample, Shrinking};

/// The maximum number of lines that are shown of an input.
const MAX_INPUT_LINES: usize = 40;
/// Where a failure depends on an offset or a count, the cells matter little, so fewer are shown.
const MAX_LINES_OF_SUSPECT: usize = 4;
/// The length of an input is given if it has at least this many bytes.
const MIN_STATED_LEN: u64 = 1000;

/// How far an input was shrunk, that input, and why the program fails on it.
pub(in crate::cli) fn report(found: &Counterexample, audience: Audience) -> String {
    let mut paragraphs = vec![wrap(&shrinking_summary(found), 0)];
    paragraphs.push(match (audience, &found.cause) {
        // The page is the only copy that a student gets, so it holds all of the input.
        (Audience::Student, _) => {
            String::from_utf8_lossy(&found.fields.text()).trim_end_matches('\n').to_owned()
        }
        (Audience::User, Some(cause)) => suspect_field(&found.fields, cause),
        (Audience::User, None) => input_excerpt(&found.fields),
    });
    if let Some(cause) = &found.cause {
        paragraphs.push(wrap(&describe_cause(cause), 0));
    } else if found.shrinking != Shrinking::Flaky && is_long(&found.fields) {
        paragraphs.push(wrap(&describe_unexplained(&found.fields), 0));
    }
    paragraphs.push(failure::attempt(&found.attempt, audience));
    if matches!(audience, Audience::User) && may_be_past_unstated_bound(&found.fields) {
        let advice = "No limit on the number of fields is set. If your problem has one, give \
                      --max-fields.";
        paragraphs.push(wrap(advice, 0));
    }
    paragraphs.join("\n\n")
}

/// Whether `fields` are more than a judge's input usually has, and nothing bounds their number.
fn may_be_past_unstated_bound(fields: &FieldSequence) -> bool {
    fields.shape.max_fields.is_none() && fields.field_count() > DEFAULT_MAX_FIELDS
}

/// The report if shrinking is stopped while `fields` are the smallest that fail.
pub(in crate::cli) fn interrupted(fields: &FieldSequence, attempt: &Attempt) -> String {
    let summary = format!("Interrupted at {}; a smaller input may fail too:", size_of(fields));
    let explanation = failure::attempt(attempt, Audience::User);
    [wrap(&summary, 0), input_excerpt(fields), explanation].join("\n\n")
}

/// The cells and fields of an input, and the bytes of a long one.
pub(super) fn size_of(fields: &FieldSequence) -> String {
    let cells = count_with_commas(fields.cells(), "cell");
    let size = format!("{cells} in {}", count_with_commas(fields.field_count(), "field"));
    let len = fields.len(TestFile::Input);
    if len < MIN_STATED_LEN { size } else { format!("{size}, {} bytes", with_commas(len)) }
}

fn shrinking_summary(found: &Counterexample) -> String {
    let size = size_of(&found.fields);
    let runs = count_with_commas(found.shrink_runs, "run");
    match found.shrinking {
        Shrinking::Minimal if found.has_first_size => {
            format!("It stays at {size}, after {runs} more:")
        }
        Shrinking::Minimal => format!("Shrunk to {size}, after {runs} more:"),
        Shrinking::Unfinished => {
            format!("Stopped at {size}, after {runs} more; a smaller input may fail too:")
        }
        Shrinking::Flaky => format!(
            "{WARNING}The failure does not repeat{WARNING:#} every time, so its input is not \
             shrunk. Look for uninitialised memory, a race between threads, or a run time close \
             to the limit."
        ),
    }
}

fn describe_cause(cause: &Cause) -> String {
    let depends_on = |what: &str| format!("{HEADING}The failure depends on {what}:{HEADING:#}");
    let describe_offset = |landmark: &Landmark| {
        let opening = depends_on(&format!("an offset in the {}", file_name(landmark.file)));
        format!("{opening} {}.", describe_landmark(landmark))
    };
    match cause {
        Cause::Count(count) => format!(
            "{} it fails with {} fields, and passes with {}.",
            depends_on("a count"),
            with_commas(*count),
            with_commas(count - 1)
        ),
        Cause::Remainder { divisor, remainders } => {
            let remainders: Vec<String> = remainders.iter().map(u64::to_string).collect();
            format!(
                "{} an input of about this length fails where the number of fields leaves {} when \
                 divided by {divisor}. A much shorter one may pass.",
                depends_on("a count"),
                alternatives(&remainders)
            )
        }
        Cause::Length { file, len, round_offset } => {
            let opening = depends_on(&format!("the length of the {}", file_name(*file)));
            let mut sentences = format!(
                "{opening} it starts at about {} bytes ({}), with fields of other sizes too.",
                with_commas(*len),
                ByteSize(*len)
            );
            if let Some(offset) = round_offset {
                sentences += &format!(" A buffer may end at byte {}.", with_commas(*offset));
            }
            sentences
        }
        Cause::Offset(landmark) => describe_offset(landmark),
        Cause::OffsetOrLater(landmark) => {
            format!("{} The last field fails at later offsets too.", describe_offset(landmark))
        }
    }
}

/// The facts that may help with a long input whose failure no experiment has explained.
fn describe_unexplained(fields: &FieldSequence) -> String {
    /// A length is just past an offset if it is longer by at most this many bytes.
    const NEARNESS: u64 = 64;

    let answer_len = with_commas(fields.len(TestFile::Answer));
    let mut sentences = format!(
        "No offset or count was found that it depends on. Its answer has {answer_len} bytes."
    );
    for file in [TestFile::Input, TestFile::Answer] {
        let len = fields.len(file);
        if let Some(offset) = round_offsets(len).pop()
            && len - offset <= NEARNESS
        {
            let file = file_name(file);
            let offset = with_commas(offset);
            sentences +=
                &format!(" The {file} ends just past byte {offset}, where a buffer may end.");
        }
    }
    sentences
}

fn file_name(file: TestFile) -> &'static str {
    match file {
        TestFile::Input => "input",
        TestFile::Answer => "answer",
    }
}

fn describe_landmark(landmark: &Landmark) -> String {
    let file = file_name(landmark.file);
    let offset = with_commas(landmark.offset);
    let mut sentence = match landmark.part {
        Part::Field { number, byte } => {
            let field = format!("field {}", with_commas(number));
            format!("{} byte {offset}", describe_byte(landmark.file, byte, &field))
        }
        Part::Terminator(0) => format!("the terminator starts at byte {offset}"),
        Part::Terminator(_) => format!("the terminator spans byte {offset}"),
        Part::PastEnd(0) => format!("the {file} has exactly {offset} bytes"),
        Part::PastEnd(short) => {
            format!("the {file} is {} short of {offset}", count_with_commas(short, "byte"))
        }
    };
    if let OffsetKind::Division(division) = landmark.kind {
        sentence += &format!(", where {} of the {file} ends", division.name);
    }
    sentence
}

/// The start of a sentence that ends with an offset.
fn describe_byte(file: TestFile, byte: FieldByte, field: &str) -> String {
    let header = if file == TestFile::Input { "header" } else { "label" };
    match byte {
        FieldByte::HeaderStart => format!("{field} starts at"),
        FieldByte::Header => format!("the {header} of {field} spans"),
        FieldByte::FirstCell => format!("a row of {field} starts at"),
        FieldByte::LastCell => format!("the last cell of a row of {field} is"),
        FieldByte::RowEnd => format!("the line feed after a row of {field} is"),
        FieldByte::FieldEnd => format!("the last line feed of {field} is"),
        FieldByte::Inside => format!("{field} spans"),
    }
}

/// The first lines of the field that `cause` names, or else of the last field.
fn suspect_field(fields: &FieldSequence, cause: &Cause) -> String {
    let number = match cause {
        Cause::Offset(Landmark { part: Part::Field { number, .. }, .. }) => *number,
        _ => fields.field_count(),
    };
    let suspect = fields.slice(number - 1..number);
    let text = suspect.fields().next().map_or(&[][..], |field| &field.text);

    let mut lines = Vec::new();
    if number > 1 {
        lines.push(format!("{INDENT}[{}]", count_with_commas(number - 1, "earlier field")));
    }
    lines.extend(first_lines(text, MAX_LINES_OF_SUSPECT));
    if line_count(text) > MAX_LINES_OF_SUSPECT {
        lines.push(format!("{INDENT}{CUT_MARK}"));
    }
    if number < fields.field_count() {
        let later = count_with_commas(fields.field_count() - number, "later field");
        lines.push(format!("{INDENT}[{later}]"));
    }
    lines.join("\n")
}

/// The first lines of an input.
fn input_excerpt(fields: &FieldSequence) -> String {
    // No more of a long input is copied than could be shown.
    let mut start = [0; MAX_INPUT_LINES * 1024];
    let mut room = &mut start[..];
    let is_whole = fields.write(&mut room).is_ok();
    let unused = room.len();
    let text = &start[..start.len() - unused];

    let mut lines = first_lines(text, MAX_INPUT_LINES);
    if !is_whole || lines.len() < line_count(text) {
        lines.push(format!("{INDENT}[and more; `stress --save` writes all of it]"));
    }
    lines.join("\n")
}

fn line_count(text: &[u8]) -> usize {
    text.split_inclusive(|&byte| byte == b'\n').count()
}

/// Up to `max_lines` of `text`, indented and cut to the width of a terminal.
fn first_lines(text: &[u8], max_lines: usize) -> Vec<String> {
    const MAX_WHOLE_LEN: usize = WIDTH - INDENT.len();
    const CUT_LEN: usize = MAX_WHOLE_LEN - CUT_MARK.len();

    let mut lines = Vec::new();
    for line in String::from_utf8_lossy(text).lines().take(max_lines) {
        if line.len() > MAX_WHOLE_LEN {
            lines.push(format!("{INDENT}{}{CUT_MARK}", &line[..CUT_LEN]));
        } else {
            lines.push(format!("{INDENT}{line}"));
        }
    }
    lines
}
