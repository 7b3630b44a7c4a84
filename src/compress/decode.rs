//! Decompressing. A zstd frame or a gzip member that states a modest size can be taken out whole, for
//! any thread to decompress. Everything else is decompressed as one stream.

use std::io::{self, BufRead, Read};

use flate2::bufread::GzDecoder;
use zstd::zstd_safe::{self, DCtx, DParameter, InBuffer, OutBuffer};

use super::marks::{self, GzipExtra, MARK_FRAME_LEN, MARKED_GZIP_HEADER, Mark, PieceOrder};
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
const LONGEST_FRAME_HEADER: usize = 20;

/// A member or frame has ended, and what follows it starts no other.
#[derive(Debug, thiserror::Error)]
#[error("stray bytes follow a whole stream")]
struct StrayBytes;

pub(crate) enum Decoder<R> {
    Gzip(Gzip<R>),
    Zstd(Zstd<R>),
}

impl<R: Read> Decoder<R> {
    pub fn new(compression: Compression, reader: R) -> io::Result<Self> {
        let input = Lookahead { reader, held: Vec::new(), start: 0, frames: Pool::default() };
        let order = PieceOrder::default();
        Ok(match compression {
            Compression::Gzip => {
                Self::Gzip(Gzip { between: Some(input), member: None, peeked: None, order })
            }
            Compression::Zstd => {
                Self::Zstd(Zstd { input, context: context()?, in_frame: false, mark: None, order })
            }
        })
    }

    /// Reads from the current gzip member or zstd frame. It returns 0 once that has ended and its
    /// checksum has been verified.
    pub fn read_member(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Gzip(gzip) => gzip.read(buffer),
            Self::Zstd(zstd) if zstd.in_frame => zstd.read(buffer),
            Self::Zstd(_) => Ok(0),
        }
    }

    /// Moves on from a member or frame that has ended. It returns false if that was the last.
    pub fn next_member(&mut self) -> io::Result<bool> {
        match self {
            Self::Gzip(gzip) => gzip.next_member(),
            Self::Zstd(zstd) => zstd.next_frame(),
        }
    }

    /// The next frame or member, if one starts here that can be decompressed apart.
    pub fn take_frame(&mut self) -> io::Result<Option<Frame>> {
        match self {
            Self::Gzip(gzip) => gzip.take_frame(),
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
        if cause.get_ref().is_some_and(|inner| inner.is::<StrayBytes>()) {
            let message = format!("stray bytes follow a whole {} stream", self.name());
            let help = "a line end or other text may have been added to the file; remove it";
            return Error::input(message).with_help(help);
        }
        if cause.to_string().contains("requires too much memory") {
            let most = 1 << (MAX_WINDOW_LOG - 20);
            let message = format!("the zstd stream's window is past the limit of {most} MiB");
            return Error::input(message).with_help("pipe it through `zstd -dc --long=31`");
        }
        Error::input(format_args!("the {} stream is broken: {cause}", self.name()))
    }
}

/// A buffered reader that can look a whole frame ahead.
struct Lookahead<R> {
    reader: R,
    /// The bytes read but not yet decoded are `held[start..]`.
    held: Vec<u8>,
    start: usize,
    /// The buffers for the frames that are taken out.
    frames: Pool,
}

impl<R: Read> Lookahead<R> {
    /// Reads until `len` bytes are held, and returns false if the input ends first.
    fn hold(&mut self, len: usize) -> io::Result<bool> {
        while self.next().len() < len {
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

    fn next(&self) -> &[u8] {
        &self.held[self.start..]
    }

    /// Fails unless a member or frame of this `kind` starts here. One that is cut off within its
    /// magic number passes, for its decoder to report.
    fn require_magic(&mut self, kind: Compression) -> io::Result<()> {
        self.hold(4)?;
        let magic: &[u8] = match kind {
            Compression::Gzip => &[0x1f, 0x8b],
            Compression::Zstd => &[0x28, 0xb5, 0x2f, 0xfd],
        };
        if Compression::of_content(self.next()) == Some(kind) || magic.starts_with(self.next()) {
            Ok(())
        } else {
            Err(io::Error::other(StrayBytes))
        }
    }

    /// Takes out the next `len` bytes, which are held.
    fn take_frame(&mut self, kind: Compression, len: usize, text_len: u64) -> Frame {
        let mut bytes = self.frames.take();
        bytes.push(&self.next()[..len]);
        self.start += len;
        Frame { kind, bytes, text_len: text_len as usize }
    }
}

impl<R: Read> Read for Lookahead<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?.read(buffer).inspect(|&len| self.consume(len))
    }
}

impl<R: Read> BufRead for Lookahead<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.hold(1).map(|_| self.next())
    }

    fn consume(&mut self, len: usize) {
        self.start += len;
    }
}

/// The input is in `between` or in `member`, and after the last member in neither.
pub(crate) struct Gzip<R> {
    between: Option<Lookahead<R>>,
    member: Option<Box<GzDecoder<Lookahead<R>>>>,
    /// A byte of text that was read to learn whether the member has ended.
    peeked: Option<u8>,
    order: PieceOrder,
}

impl<R: Read> Gzip<R> {
    fn next_member(&mut self) -> io::Result<bool> {
        let Some(mut input) = self.between.take() else { return Ok(false) };
        if !skip_zeros(&mut input)? {
            self.order.require_whole()?;
            return Ok(false);
        }
        input.hold(MARKED_GZIP_HEADER)?;
        let mark = GzipExtra::read(input.next()).and_then(|extra| extra.mark);
        self.order.advance(mark)?;
        input.require_magic(Compression::Gzip)?;
        self.member = Some(Box::new(GzDecoder::new(input)));
        Ok(true)
    }

    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some((first, member)) = buffer.first_mut().zip(self.member.as_mut()) else {
            return Ok(0);
        };
        if let Some(byte) = self.peeked.take() {
            *first = byte;
            return Ok(1);
        }
        let len = member.read(buffer)?;
        if len == 0 {
            self.between = self.member.take().map(|member| member.into_inner());
        }
        Ok(len)
    }

    fn take_frame(&mut self) -> io::Result<Option<Frame>> {
        let mut byte = [0];
        self.peeked = (self.read(&mut byte)? > 0).then_some(byte[0]);
        let Some(input) = &mut self.between else { return Ok(None) };
        input.hold(MARKED_GZIP_HEADER)?;
        let Some(GzipExtra { member_len, mark }) = GzipExtra::read(input.next()) else {
            return Ok(None);
        };
        if !(MARKED_GZIP_HEADER..=LONGEST_FRAME).contains(&member_len) || !input.hold(member_len)? {
            return Ok(None);
        }
        // A member ends with the length of its text.
        let Some(text_len) = input.next()[..member_len].last_chunk() else { return Ok(None) };
        let text_len = u64::from(u32::from_le_bytes(*text_len));
        if !FRAME_TEXT.contains(&text_len) {
            return Ok(None);
        }
        self.order.advance(mark)?;
        Ok(Some(input.take_frame(Compression::Gzip, member_len, text_len)))
    }
}

pub(crate) struct Zstd<R> {
    input: Lookahead<R>,
    context: DCtx<'static>,
    in_frame: bool,
    /// The mark of the next frame, once it has been read.
    mark: Option<Mark>,
    order: PieceOrder,
}

impl<R: Read> Zstd<R> {
    /// Reads the mark of the next frame, if it has one.
    fn read_mark(&mut self) -> io::Result<()> {
        if self.mark.is_none() && self.input.hold(MARK_FRAME_LEN)? {
            self.mark = Mark::from_zstd_frame(self.input.next());
            if self.mark.is_some() {
                self.input.consume(MARK_FRAME_LEN);
            }
        }
        Ok(())
    }

    fn next_frame(&mut self) -> io::Result<bool> {
        self.read_mark()?;
        let mark = self.mark.take();
        if !self.input.hold(1)? {
            if mark.is_some() {
                return Err(marks::cut_short());
            }
            self.order.require_whole()?;
            return Ok(false);
        }
        self.order.advance(mark)?;
        self.input.require_magic(Compression::Zstd)?;
        self.in_frame = true;
        Ok(true)
    }

    fn take_frame(&mut self) -> io::Result<Option<Frame>> {
        if self.in_frame {
            return Ok(None);
        }
        self.read_mark()?;
        let input = &mut self.input;
        if !input.hold(LONGEST_FRAME_HEADER)? {
            return Ok(None);
        }
        let stated = zstd_safe::get_frame_content_size(input.next()).ok().flatten();
        let Some(text_len) = stated.filter(|len| FRAME_TEXT.contains(len)) else { return Ok(None) };
        loop {
            let held = input.next().len();
            if let Ok(len) = zstd_safe::find_frame_compressed_size(input.next()) {
                self.order.advance(self.mark.take())?;
                return Ok(Some(input.take_frame(Compression::Zstd, len, text_len)));
            } else if held > LONGEST_FRAME || !input.hold(held + 1)? {
                // The stream decoder will say what is wrong with it.
                return Ok(None);
            }
        }
    }

    /// Reads from the frame that has been begun.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let (mut input, mut output) =
                (InBuffer::around(self.input.next()), OutBuffer::around(&mut *buffer));
            let hint =
                self.context.decompress_stream(&mut output, &mut input).map_err(zstd_failure)?;
            let (used, len) = (input.pos(), output.pos());
            self.input.consume(used);
            self.in_frame = hint != 0;
            if len > 0 || !self.in_frame || buffer.is_empty() {
                return Ok(len);
            } else if !self.input.hold(1)? {
                return Err(io::Error::other("incomplete frame"));
            }
        }
    }
}

/// One whole zstd frame or gzip member.
pub(crate) struct Frame {
    kind: Compression,
    bytes: Buffer,
    pub text_len: usize,
}

/// A worker's context for decompressing frames.
#[derive(Default)]
pub(crate) struct FrameDecoder(Option<DCtx<'static>>);

impl FrameDecoder {
    /// Appends the frame's text to `text`. Nothing is appended unless its size and checksum hold.
    pub fn decode(&mut self, frame: &Frame, text: &mut Buffer) -> Result<(), Error> {
        let room = text.room(frame.text_len);
        let mut decode = || match frame.kind {
            Compression::Gzip => {
                let len = libdeflater::Decompressor::new()
                    .gzip_decompress(&frame.bytes, room)
                    .map_err(io::Error::other)?;
                // The library passes over bytes after a member, so this shows that the stated length was its own.
                let trailer = [libdeflater::crc32(&room[..len]), len as u32].map(u32::to_le_bytes);
                let is_one_member = memchr::memmem::find(&frame.bytes, trailer.as_flattened())
                    == Some(frame.bytes.len() - 8);
                if is_one_member {
                    Ok(len)
                } else {
                    Err(io::Error::other("a member is not of the length that it states"))
                }
            }
            Compression::Zstd => {
                let context = self.0.take().map_or_else(context, Ok)?;
                self.0.insert(context).decompress(room, &frame.bytes).map_err(zstd_failure)
            }
        };
        let len = decode().map_err(|cause| frame.kind.explain(&cause))?;
        text.advance(len);
        Ok(())
    }
}
