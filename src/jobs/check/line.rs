//! One line of the output that is being judged, and the spaces in a line.

use crate::read::LineEnd;

/// A line of the output that is being judged.
#[derive(Clone, Debug, Default)]
pub(super) struct ActualLine {
    /// The text without its line end.
    pub text: Vec<u8>,
    /// It counts from 1, and is 0 until a line has been read.
    pub number: u64,
    /// Where it starts in the decoded text.
    pub offset: u64,
    pub end: LineEnd,
    /// Whether a line end that starts with CR goes on to an LF.
    pub has_line_feed: bool,
    /// Whether the line end is CR CR LF.
    pub has_two_crs: bool,
    /// Whether the line is too long to hold, so that `text` is only its start.
    pub is_overlong: bool,
}

impl ActualLine {
    pub fn trimmed(&self) -> &[u8] {
        SplitLine::new(&self.text).text
    }

    /// Whether the line is `cells`, with nothing after them but spaces.
    pub fn has_cells(&self, cells: &[u8]) -> bool {
        let Some(rest) = self.text.strip_prefix(cells) else { return false };
        !self.is_overlong && rest.iter().all(is_space)
    }

    /// Whether the line is empty, or holds only spaces.
    pub fn is_blank(&self) -> bool {
        !self.is_overlong && self.trimmed().is_empty()
    }

    /// Whether the line ends with a CR that no LF follows.
    pub fn ends_with_lone_cr(&self) -> bool {
        self.end == LineEnd::Cr && !self.has_line_feed
    }
}

/// A line, cut into its text and the spaces on both sides. A line of spaces has only trailing ones.
#[derive(Clone, Copy)]
pub(super) struct SplitLine<'a> {
    pub leading: &'a [u8],
    pub text: &'a [u8],
    pub trailing: &'a [u8],
}

impl<'a> SplitLine<'a> {
    pub fn new(line: &'a [u8]) -> Self {
        let text_end = line.iter().rposition(|byte| !is_space(byte)).map_or(0, |last| last + 1);
        let (rest, trailing) = line.split_at(text_end);
        let leading_len = rest.iter().take_while(|byte| is_space(byte)).count();
        let (leading, text) = rest.split_at(leading_len);
        Self { leading, text, trailing }
    }
}

/// Throughout a comparison, a tab counts as a space.
pub(super) fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// The stretches of `line` between its spaces.
pub(super) fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(is_space).filter(|word| !word.is_empty())
}
