//! Finding the built-in formats that would read an input which fails in its own.

use super::grammar::Grammar;
use super::lines::{Lines, whole_lines_len};
use crate::model::bounds::Bounds;
use crate::model::error::{Advice, Error, ErrorKind};
use crate::model::format::Format;
use crate::read::options::{ReadOptions, ReadRules};

/// How many bytes of an input are kept, to try other formats on.
const MAX_KEPT_LEN: usize = 32 << 10;

/// Reads the whole input again, and returns whether it has no fault and no warning in a format. It
/// returns `None` if the input cannot be read twice.
pub type Reread<'a> = Box<dyn Fn(Format) -> Option<bool> + Send + 'a>;

/// Tries other formats on an input: first on its start, which rules most of them out quickly, and
/// then on the whole of it.
pub struct FormatSuggester<'a> {
    /// The format in which the input is being read, which is never suggested.
    own_format: Format,
    /// The caller's bound on the number of fields, which holds in any format.
    max_fields: Option<u64>,
    reread: Reread<'a>,
    start: Vec<u8>,
    /// Whether `start` is all the text so far.
    is_all_kept: bool,
}

impl<'a> FormatSuggester<'a> {
    pub fn new(own_format: Format, options: &ReadOptions, reread: Reread<'a>) -> Self {
        let max_fields = options.bounds.fields;
        Self { own_format, max_fields, reread, start: Vec::new(), is_all_kept: true }
    }

    /// Takes the next piece of the input, and keeps as much of it as there is room for.
    pub fn add_text(&mut self, text: &[u8]) {
        let room = MAX_KEPT_LEN - self.start.len();
        if text.len() > room {
            self.is_all_kept = false;
        }
        self.start.extend_from_slice(&text[..text.len().min(room)]);
    }

    /// Adds to an error or warning the formats that are known to read the whole input, if a wrong
    /// format may have caused it.
    pub fn suggest_for(&self, error: &mut Error) {
        let kept_lines = memchr::memchr_iter(b'\n', &self.start).count() as u64 + 1;
        let is_past_start = error.line().is_some_and(|line| line > kept_lines);
        let is_explained = error.advice().iter().any(|advice| {
            matches!(advice, Advice::CellOfFormat(_) | Advice::RaiseLimits | Advice::Tidy)
        });
        if error.kind() != ErrorKind::Input || is_past_start || is_explained {
            return;
        }
        let reads_whole = |&format: &Format| self.reads_whole(format) == Some(true);
        let formats = self.formats_that_read_start().filter(reads_whole);
        error.suggest_formats(formats.map(Format::name).collect());
    }

    /// The names of the other formats that may read the input. Of a long stream, only the start
    /// can be tried in them.
    pub fn possible_formats(&self) -> Vec<&'static str> {
        let may_read_whole = |&format: &Format| self.reads_whole(format) != Some(false);
        self.formats_that_read_start().filter(may_read_whole).map(Format::name).collect()
    }

    fn formats_that_read_start(&self) -> impl Iterator<Item = Format> {
        Format::built_in().filter(|&format| format != self.own_format && self.reads_start(format))
    }

    /// Whether the whole lines that were kept have no fault and no warning in `format`.
    fn reads_start(&self, format: Format) -> bool {
        let lines = &self.start[..whole_lines_len(&self.start)];
        self.read_lines(lines, format).is_some_and(|grammar| grammar.warnings.is_empty())
    }

    /// Whether the whole input has no fault and no warning in `format`, if that can be known.
    fn reads_whole(&self, format: Format) -> Option<bool> {
        if let Some(reads_whole) = (self.reread)(format) {
            return Some(reads_whole);
        }
        if !self.is_all_kept {
            return None;
        }
        let Some(mut grammar) = self.read_lines(&self.start, format) else { return Some(false) };
        Some(grammar.finish().is_ok() && grammar.warnings.is_empty())
    }

    /// The grammar after it has read `text`, unless it found a fault or no field.
    fn read_lines(&self, text: &[u8], format: Format) -> Option<Grammar> {
        let bounds = Bounds { fields: self.max_fields, ..Bounds::default() };
        let options = ReadOptions { bounds, ..ReadOptions::default() };
        let mut grammar = Grammar::new(ReadRules::new(format.description(), &options));
        for line in Lines::new(text, 1) {
            grammar.read_line(line).ok()?;
        }
        grammar.end_bare_field().ok()?;
        if grammar.fields_begun == 0 { None } else { Some(grammar) }
    }
}
