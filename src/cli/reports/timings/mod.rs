//! What `bench` measured: as tables for a terminal, as a page of Markdown, and as a sheet.

mod markdown;
mod sheet;
mod terminal;
mod wording;

pub(in crate::cli) use self::markdown::markdown;
pub(in crate::cli) use self::sheet::csv;
pub(in crate::cli) use self::terminal::terminal;
pub(super) use self::wording::{describe_machine, figure, gigabytes, without_home};
