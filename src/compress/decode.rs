//! Decompressing. A zstd frame that states a modest size can be taken out whole, for any thread to
//! decompress. Everything else is decompressed as one stream.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;
use zstd::zstd_safe::{self, DCtx, DParameter, InBuffer, OutBuffer};

use super::{Compression, zstd_failure};
use crate::model::error::Error;
use crate::pipeline::buffer::{Buffer, Pool};

/// A zstd window of 128 MiB.
const MAX_WINDOW_LOG: u32 = 27;
const READ: usize = 64 << 10;
/// A frame goes to another thread if its text is in this range: long enough to be worth it, and
/// short enough to hold.
const FRAME_TEXT: std::ops::RangeInclusive<u64> = 32 << 10..=1 << 20;
/// No frame of such text needs this many bytes, unless it is padded with empty blocks.
const LONGEST_FRAME: usize = 2 << 20;
const LONGEST_FRAME_HEADER: usize = 18;

pub(crate) enum Decoder<R> {
    /// It is `None` after the last member. A member that has ended stays until the next is asked for.
    Gzip(Option<Box<GzDecoder<BufReader<R>>>>),
    Zstd(Zstd<R>),
}

impl<R: Read> Decoder<R> {
    pub fn new(compression: Compression, reader: R) -> io::Result<Self> {
        Ok(match compression {
            Compression::Gzip => {
                Self::Gzip(Some(Box::new(GzDecoder::new(BufReader::with_capacity(READ, reader)))))
            }
            Compression::Zstd => {
                let (context, (held, frames)) = (context()?, Default::default());
                Self::Zstd(Zstd { reader, context, held, start: 0, in_frame: false, frames })
            }
        })
    }

    /// Reads from the current gzip member or zstd frame. It returns 0 once that has ended and its
    /// checksum has been verified.
    pub fn read_member(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Gzip(member) => member.as_mut().map_or(Ok(0), |member| member.read(buffer)),
            Self::Zstd(zstd) if zstd.in_frame => zstd.read(buffer),
            Self::Zstd(_) => Ok(0),
        }
    }

    /// Moves on from a member or frame that has ended. It returns false if that was the last.
    pub fn next_member(&mut self) -> io::Result<bool> {
        match self {
            Self::Gzip(member) => {
                let Some(mut rest) = member.take().map(|member| member.into_inner()) else {
                    return Ok(false);
                };
                *member = skip_zeros(&mut rest)?.then(|| Box::new(GzDecoder::new(rest)));
                Ok(member.is_some())
            }
            Self::Zstd(zstd) => {
                zstd.in_frame = zstd.hold(1)?;
                Ok(zstd.in_frame)
            }
        }
    }

    /// The next frame, if one starts here that can be decompressed apart.
    pub fn take_frame(&mut self) -> io::Result<Option<Frame>> {
        match self {
            Self::Gzip(_) => Ok(None),
            Self::Zstd(zstd) => zstd.take_frame(),
        }
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let len = self.read_member(buffer)?;
            if len > 0 || buffer.is_empty() || !self.next_member()? {
                return Ok(len);
            }
        }
    }
}

/// Tape and block devices pad a gzip file with zeros. Returns whether anything follows them.
fn skip_zeros(reader: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let bytes = reader.fill_buf()?;
        match bytes.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!bytes.is_empty()),
            zeros => reader.consume(zeros),
        }
    }
}

fn context() -> io::Result<DCtx<'static>> {
    let mut context = DCtx::try_create().ok_or(io::ErrorKind::OutOfMemory)?;
    context.set_parameter(DParameter::WindowLogMax(MAX_WINDOW_LOG)).map_err(zstd_failure)?;
    Ok(context)
}

impl Compression {
    /// Explains a failure of the decoder itself, as opposed to one of the file below it.
    pub fn explain(self, cause: &io::Error) -> Error {
        if cause.to_string().contains("requires too much memory") {
            let most = 1 << (MAX_WINDOW_LOG - 20);
            let message = format!("the zstd stream's window is past the limit of {most} MiB");
            return Error::input(message).with_help("pipe it through `zstd -dc --long=31`");
        }
        Error::input(format_args!("the {} stream is broken: {cause}", self.name()))
    }
}

pub(crate) struct Zstd<R> {
    reader: R,
    context: DCtx<'static>,
    /// The bytes read but not yet decoded are `held[start..]`.
    held: Vec<u8>,
    start: usize,
    in_frame: bool,
    /// The buffers for the frames that are taken out.
    frames: Pool,
}

impl<R: Read> Zstd<R> {
    /// Reads until `len` bytes are held, and returns false if the input ends first.
    fn hold(&mut self, len: usize) -> io::Result<bool> {
        while self.held.len() - self.start < len {
            self.held.drain(..std::mem::take(&mut self.start));
            let end = self.held.len();
            self.held.resize(end + READ.max(len - end), 0);
            let read = self.reader.read(&mut self.held[end..]);
            self.held.truncate(end + read.as_ref().map_or(0, |&count| count));
            if read? == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The size of text that the next frame states, if that is within [`FRAME_TEXT`].
    fn text_len(&self) -> Option<usize> {
        let next = Some(&self.held[self.start..]).filter(|_| !self.in_frame)?;
        let len = zstd_safe::get_frame_content_size(next).ok()??;
        FRAME_TEXT.contains(&len).then_some(len as usize)
    }

    fn take_frame(&mut self) -> io::Result<Option<Frame>> {
        if self.in_frame || !self.hold(LONGEST_FRAME_HEADER)? {
            return Ok(None);
        }
        let Some(text_len) = self.text_len() else { return Ok(None) };
        loop {
            let next = &self.held[self.start..];
            if let Ok(len) = zstd_safe::find_frame_compressed_size(next) {
                let mut bytes = self.frames.take();
                bytes.push(&next[..len]);
                self.start += len;
                return Ok(Some(Frame { bytes, text_len }));
            } else if next.len() > LONGEST_FRAME || !self.hold(next.len() + 1)? {
                // The stream decoder will say what is wrong with it.
                return Ok(None);
            }
        }
    }

    /// Reads from the frame that has been begun.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let mut input = InBuffer::around(&self.held[self.start..]);
            let mut output = OutBuffer::around(&mut *buffer);
            let hint =
                self.context.decompress_stream(&mut output, &mut input).map_err(zstd_failure)?;
            (self.start, self.in_frame) = (self.start + input.pos(), hint != 0);
            let len = output.pos();
            if len > 0 || !self.in_frame || buffer.is_empty() {
                return Ok(len);
            } else if !self.hold(1)? {
                return Err(io::Error::other("incomplete frame"));
            }
        }
    }
}

/// One whole zstd frame.
pub(crate) struct Frame {
    bytes: Buffer,
    pub text_len: usize,
}

/// A worker's context for decompressing frames.
#[derive(Default)]
pub(crate) struct FrameDecoder(Option<DCtx<'static>>);

impl FrameDecoder {
    /// Appends the frame's text to `text`. Nothing is appended unless its size and checksum hold.
    pub fn decode(&mut self, frame: &Frame, text: &mut Buffer) -> Result<(), Error> {
        let mut decode = || {
            let context = self.0.take().map_or_else(context, Ok)?;
            self.0
                .insert(context)
                .decompress(text.room(frame.text_len), &frame.bytes)
                .map_err(zstd_failure)
        };
        let len = decode().map_err(|cause| Compression::Zstd.explain(&cause))?;
        text.advance(len);
        Ok(())
    }
}
