//! From batches back to the canonical text of their fields, in any format that can hold them.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use crate::model::batch::{Batch, Extent, Piece};
use crate::model::error::Error;
use crate::model::field::{MAX_LINE, MAX_POSITIONS};
use crate::model::format::{Description, Framing, Header, RowFormat};
use crate::pipeline::buffer::{Buffer, Pool};
use crate::read::Delivery;

/// The text of one batch, which is made in parallel.
pub(super) struct Rewritten {
    text: Buffer,
    /// Where fields end in `text`.
    ends: Vec<u32>,
    /// The bands of a large field that is being converted to positions, each with its offset in
    /// `text` and its mines. They have no text yet, since the field's header needs the count of all
    /// its mines.
    bands: Vec<(Extent, usize, Vec<u64>)>,
    cells: u64,
    /// The first field of a size that the format cannot hold.
    misfit: Option<Extent>,
}

impl Rewritten {
    pub fn new(batch: &Batch, to: &Description, pool: &Pool) -> Self {
        let mut this =
            Self { text: pool.take(), ends: Vec::new(), bands: Vec::new(), cells: 0, misfit: None };
        let (from, mut scratch, mut converted) = (batch.format.rows, Vec::new(), Vec::new());
        for piece in batch.pieces() {
            let (extent, size) = (&piece.extent, piece.extent.size);
            if !to.header.can_give(size) || !to.can_read_back(size) {
                this.misfit = Some(piece.extent);
                break;
            }
            scratch.clear();
            match (&to.positions, piece.positions()) {
                (Some(_), Some(offsets)) => write_list(extent, offsets, to, &mut scratch),
                (Some(_), None) if extent.is_whole() => {
                    write_list(extent, &mines(&piece, from), to, &mut scratch)
                }
                (Some(_), None) => {
                    this.bands.push((extent.clone(), this.text.len(), mines(&piece, from)))
                }
                (None, _) if extent.starts_field() => {
                    to.header.write(Header { size, mines: 0 }, &mut scratch)
                }
                (None, _) => {}
            }
            if to.positions.is_none() && (from != to.rows || to.header.is_on_field_line) {
                converted.clear();
                convert_rows(&piece, from, to.rows, &mut converted);
                to.write_rows(&converted, extent.ends_field(), &mut scratch);
                this.text.push(&scratch);
            } else {
                this.text.push(&scratch);
                piece
                    .own_rows()
                    .filter(|_| to.positions.is_none())
                    .for_each(|rows| this.text.push(rows));
            }
            let has_text = to.positions.is_none() || extent.is_whole();
            this.ends.extend((has_text && extent.ends_field()).then_some(this.text.len() as u32));
            this.cells = this.cells.saturating_add(extent.own_cells());
        }
        this
    }
}

/// The offset that each mine would have in rows without spaces.
fn mines(piece: &Piece, from: RowFormat) -> Vec<u64> {
    let (extent, cols) = (&piece.extent, piece.extent.size.cols);
    let (stride, mut start, mut offsets) = (from.stride(cols), 0, Vec::new());
    for text in piece.own_rows() {
        let offset = |at: usize| {
            (extent.own.start + (at / stride) as u64) * (cols as u64 + 1)
                + (at % stride / from.pitch()) as u64
        };
        offsets.extend(memchr::memchr_iter(from.mine, text).map(|at| offset(start + at)));
        start += text.len();
    }
    offsets
}

fn convert_rows(piece: &Piece, from: RowFormat, to: RowFormat, text: &mut Vec<u8>) {
    let (extent, rows) = (&piece.extent, piece.text());
    let mut cells = vec![0; extent.size.cols];
    let convert = |cell| match cell {
        _ if cell == from.mine => to.mine,
        _ if cell == from.safe => to.safe,
        _ => to.detector,
    };
    for row in rows
        .chunks_exact(from.stride(cells.len()))
        .skip(extent.own_in_text().start)
        .take(extent.own_in_text().len())
    {
        if from.spaced {
            cells
                .iter_mut()
                .zip(row.as_chunks::<2>().0)
                .for_each(|(cell, old)| *cell = convert(old[0]));
        } else {
            cells.iter_mut().zip(row).for_each(|(cell, &old)| *cell = convert(old));
        }
        to.write(&cells, text);
    }
}

fn write_list(extent: &Extent, offsets: &[u64], to: &Description, text: &mut Vec<u8>) {
    to.header.write(Header { size: extent.size, mines: offsets.len() as u64 }, text);
    to.positions.iter().for_each(|positions| positions.write_all(offsets, extent.size.cols, text));
}

/// Where rewritten fields go.
pub(super) trait FieldSink {
    /// How many more bytes it accepts before a write should stop at the end of a field.
    fn room(&self) -> u64;

    /// Takes text in which `fields` fields end. With `is_at_end`, the last ends just where it does.
    fn write(&mut self, text: &[u8], fields: u64, is_at_end: bool) -> Result<(), Error>;
}

/// The serial stage, which writes the batches in order.
pub(super) struct Rewriter {
    to: &'static Description,
    /// The mines so far of a field that comes in bands.
    mines: Vec<u64>,
    /// What has been written in full.
    pub fields: u64,
    pub cells: u64,
}

impl Rewriter {
    pub fn new(to: &'static Description) -> Self {
        Self { to, mines: Vec::new(), fields: 0, cells: 0 }
    }

    /// How to read fields that go from one format to another, if they can.
    pub fn delivery(from: &Description, to: &Description) -> Result<Delivery, Error> {
        if from.puzzle != to.puzzle {
            return Err(Error::usage(format_args!(
                "{} is another puzzle than {}, and cannot be written in it",
                from.name, to.name
            )));
        }
        Ok(if to.positions.is_some() { Delivery::AsGiven } else { Delivery::Rows })
    }

    pub fn write(&mut self, rewritten: Rewritten, sink: &mut dyn FieldSink) -> Result<(), Error> {
        let Rewritten { text, ends, bands, cells, misfit } = rewritten;
        let to = self.to;
        let refusal = |what: &str| Error::input(format_args!("{} cannot hold {what}", to.name));
        let (mut start, mut ends) = (0, &ends[..]);
        for (extent, at, mines) in bands {
            let before = ends.partition_point(|&end| end as usize <= at);
            self.write_text(
                &text[..at],
                &mut start,
                ends.split_off(..before).unwrap_or_default(),
                sink,
            )?;
            self.mines.extend(mines);
            if self.mines.len() as u64 > MAX_POSITIONS {
                return Err(refusal(&format!("more than {MAX_POSITIONS} mines in a field"))
                    .in_field(extent.number));
            } else if extent.ends_field() {
                let mut list = Vec::new();
                write_list(&extent, &std::mem::take(&mut self.mines), to, &mut list);
                self.write_text(&list, &mut 0, &[list.len() as u32], sink)?;
            }
        }
        self.write_text(&text, &mut start, ends, sink)?;
        self.cells = self.cells.saturating_add(cells);
        misfit.map_or(Ok(()), |extent| {
            let only = match to.header.fixed_size {
                Some(size) => size.to_string(),
                None if to.header.can_give(extent.size) => {
                    format!("those of up to {} MiB", MAX_LINE >> 20)
                }
                None => "squares".to_owned(),
            };
            Err(refusal(&format!("a field of {}, only {only}", extent.size))
                .in_field(extent.number))
        })
    }

    /// Writes `text` from `start` on, in as few calls as the sink's room allows.
    fn write_text(
        &mut self,
        text: &[u8],
        start: &mut usize,
        mut ends: &[u32],
        sink: &mut dyn FieldSink,
    ) -> Result<(), Error> {
        while *start < text.len() {
            let short_of_room =
                ends.partition_point(|&end| ((end as usize - *start) as u64) < sink.room());
            let (fields, stop) = ends
                .get(short_of_room)
                .map_or((ends.len(), text.len()), |&end| (short_of_room + 1, end as usize));
            if self.to.framing == Framing::One && self.fields + fields.max(1) as u64 > 1 {
                return Err(Error::input(format_args!(
                    "{} cannot hold a second field",
                    self.to.name
                )));
            }
            sink.write(
                &text[*start..stop],
                fields as u64,
                fields > 0 && ends[fields - 1] as usize == stop,
            )?;
            (*start, ends, self.fields) = (stop, &ends[fields..], self.fields + fields as u64);
        }
        Ok(())
    }
}

/// Writes what stands before and after the fields of one input.
pub(super) struct Framer {
    format: &'static Description,
    /// A temporary file for the fields, in a format where their count must be written before them.
    spool: Option<BufWriter<File>>,
    /// The bytes that are still to be left out, at the start of the first field.
    skips: usize,
}

fn spool_failed(cause: io::Error) -> Error {
    Error::io("use a temporary file", cause)
}

impl Framer {
    pub fn new(format: &'static Description) -> Result<Self, Error> {
        let spool = (format.framing == Framing::Count)
            .then(tempfile::tempfile)
            .transpose()
            .map_err(spool_failed)?;
        Ok(Self { format, spool: spool.map(BufWriter::new), skips: format.first_field_skips() })
    }

    pub fn write(&mut self, text: &[u8], output: &mut dyn Write) -> Result<(), Error> {
        let text = text.get(1..).filter(|_| std::mem::take(&mut self.skips) > 0).unwrap_or(text);
        match &mut self.spool {
            Some(spool) => spool.write_all(text).map_err(spool_failed),
            None => output.write_all(text).map_err(Error::write),
        }
    }

    pub fn finish(self, fields: u64, output: &mut dyn Write) -> Result<(), Error> {
        if let Some(spool) = self.spool {
            let mut file = spool.into_inner().map_err(|cause| spool_failed(cause.into_error()))?;
            file.rewind().map_err(spool_failed)?;
            output.write_all(&self.format.opening(fields)).map_err(Error::write)?;
            io::copy(&mut io::BufReader::with_capacity(256 << 10, file), output)
                .map_err(Error::write)?;
        }
        output.write_all(&self.format.closing()).map_err(Error::write)
    }
}
