//! The vocabulary that every other module shares. Nothing here reads input or starts a thread.
//!
//! # Terms
//!
//! | Term | Meaning |
//! | --- | --- |
//! | Field | One grid of cells, with its header. An input holds any number of them |
//! | Hint | The number of mines among a cell's neighbours |
//! | Header | The numbers above a field in the input, such as its rows and columns |
//! | Bare field | A field with no header and no fixed size, which the manual calls a bare grid |
//! | Terminator | The header of zeros that ends an input in some formats |
//! | Heading, footer | What an answer has above and below its rows: a label, or blank lines |
//! | Canonical text | Input exactly as a judge gives it: LF line ends, and no extra whitespace |
//! | Spaced | Written with one space between the cells of a row |
//! | Pitch | The bytes from one cell to the next: 2 in spaced rows, and otherwise 1 |
//! | Stride | The bytes from one row to the next, which include the line feed |
//! | Reach | How many rows or columns away a cell can affect another's answer |
//! | Job | One operation on a whole input, such as solving, checking or generating it |
//! | Chunk | The bytes of input that a worker reads at a time. It may end anywhere |
//! | Batch | The checked fields that a worker answers at a time. See [`batch`] |
//! | Band | Some consecutive rows of a field, with the rows within reach of them |
//! | Tile | Some columns of one very wide row, with the cells within reach of them |
//! | Part | One of several shares of an input's fields, or of a set's tests. See [`part`] |
//! | Fault | Something wrong in an input or an output, as opposed to a failure to read it |

pub(crate) mod batch;
pub(crate) mod bounds;
#[cfg(feature = "datasets")]
pub(crate) mod command_line;
pub(crate) mod decimal;
pub(crate) mod error;
pub(crate) mod field;
#[cfg(feature = "datasets")]
pub(crate) mod file_names;
pub(crate) mod format;
#[cfg(feature = "datasets")]
pub(crate) mod named_files;
pub(crate) mod names;
pub(crate) mod part;
pub(crate) mod progress;
#[cfg(feature = "datasets")]
pub(crate) mod settings_file;
pub(crate) mod small_file;
pub(crate) mod stretches;
pub(crate) mod summary;
pub(crate) mod text;
#[cfg(feature = "datasets")]
pub(crate) mod words;
