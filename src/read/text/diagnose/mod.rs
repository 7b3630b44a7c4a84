//! The message for each fault: what was found, what was expected, and the likely cause.

mod clues;
mod headers;
mod lines;
mod positions;
mod rows;

pub(super) use clues::{is_from_other_file, is_label, looks_like_answer, pasted_below};
pub(super) use headers::{
    Preceding, bad_count, bad_header, check_header, out_of_range, quoted_terminator,
};
pub(super) use lines::{field_too_large, long_line, refuse_archive, untidy};
pub(super) use positions::{bad_position, refused_position};
pub(super) use rows::bad_row;
