//! The right answer to a batch, taken one line at a time.

/// The lines of a right answer that have not been compared yet.
#[derive(Clone, Copy)]
pub(super) struct ExpectedLines<'a> {
    rest: &'a [u8],
}

impl<'a> ExpectedLines<'a> {
    pub fn new(answer: &'a [u8]) -> Self {
        Self { rest: answer }
    }

    /// Takes the next line, and returns it without its line feed. It is empty past the end.
    pub fn take_line(&mut self) -> &'a [u8] {
        let line = self.peek_line();
        self.rest = self.rest.get(line.len() + 1..).unwrap_or_default();
        line
    }

    pub fn peek_line(&self) -> &'a [u8] {
        let len = memchr::memchr(b'\n', self.rest).unwrap_or(self.rest.len());
        &self.rest[..len]
    }
}
