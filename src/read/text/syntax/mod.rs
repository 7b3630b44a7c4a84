//! What one line says, however it was typed or saved. This is the only place that knows every
//! accepted form.

mod cells;
mod numbers;
mod titles;
mod tokens;

pub use cells::{NotRow, read_cells, read_row, start_of_cells};
pub use numbers::{
    NotNumbers, Numbers, end_of_numbers, read_numbers, read_position, starts_header, write_numbers,
};
pub use titles::{MAX_TITLES, ends_in_two_numbers, has_words, is_title};
pub use tokens::{
    Symbol, content, first_char, has_only_separators, is_blank, may_become_blank, non_separators,
    symbols, tokens,
};
