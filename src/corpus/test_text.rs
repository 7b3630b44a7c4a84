//! The text that a program gets of a test's input.

use std::io::{self, Write};

use crate::jobs::tidy::tidy;
use crate::model::error::Error;
use crate::model::text::BYTE_ORDER_MARK;
use crate::read::{Input, ReadOptions};

/// What is done to a test's input before a program gets it. It is always decompressed and decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TestText {
    /// Nothing more.
    Stored,
    /// Every line is made to end in a line feed alone, as on DMOJ.
    LineFeeds,
    /// It is rewritten in its canonical form.
    Tidied,
}

impl TestText {
    /// Writes this text of `input` to `output`. `options` say how its fields are read.
    pub fn write(
        self,
        input: Input,
        options: &ReadOptions,
        output: &mut (dyn Write + Send),
    ) -> Result<(), Error> {
        match self {
            Self::Stored => copy_decoded(input, output),
            Self::LineFeeds => {
                let mut writer = LineFeedWriter { output, last_byte: b'\n' };
                copy_decoded(input, &mut writer)?;
                writer.finish().map_err(Error::write)
            }
            Self::Tidied => tidy(input, options, None, output).map(|_summary| ()),
        }
    }
}

fn copy_decoded(input: Input, output: &mut dyn Write) -> Result<(), Error> {
    let mut text = input.into_decoded_text()?;
    let mut start = [0; BYTE_ORDER_MARK.len()];
    let len = text.read(&mut start)?;
    if start != BYTE_ORDER_MARK {
        output.write_all(&start[..len]).map_err(Error::write)?;
    }
    text.copy_to(output)
}

/// Turns each CR LF, and each other CR, into LF.
struct LineFeedWriter<'a> {
    output: &'a mut dyn Write,
    /// The last byte that it was given.
    last_byte: u8,
}

impl LineFeedWriter<'_> {
    /// Ends the last line, if the text did not.
    fn finish(self) -> io::Result<()> {
        if matches!(self.last_byte, b'\r' | b'\n') { Ok(()) } else { self.output.write_all(b"\n") }
    }
}

impl Write for LineFeedWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut converted = Vec::with_capacity(bytes.len());
        for &byte in bytes {
            match byte {
                b'\r' => converted.push(b'\n'),
                b'\n' if self.last_byte == b'\r' => {}
                _ => converted.push(byte),
            }
            self.last_byte = byte;
        }
        self.output.write_all(&converted)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_text_changes_only_what_it_names() {
        let stored = "\u{feff}1 2\r\n*. \r\r\n0 0";
        for (kind, expected) in [
            (TestText::Stored, "1 2\r\n*. \r\r\n0 0"),
            (TestText::LineFeeds, "1 2\n*. \n\n0 0\n"),
            (TestText::Tidied, "1 2\n*.\n0 0\n"),
        ] {
            let mut text = Vec::new();
            let input = Input::slice(stored.as_bytes());
            kind.write(input, &ReadOptions::default(), &mut text).unwrap();
            assert_eq!(String::from_utf8(text).unwrap(), expected, "{kind:?}");
        }
    }
}
