//! What a problem allows in one input.

use std::ops::RangeInclusive;

use crate::model::bounds::{Bounds, Subtask};
use crate::model::decimal::decimal_len;
use crate::model::error::{Advice, Error, Setting};
use crate::model::field::{MAX_POSITIONS, Size};
use crate::model::format::{Description, Format, Header};
use crate::read::ReadOptions;

/// A format together with the limits of a problem. Unlike [`Bounds`], the limits have been checked
/// against the format, and the format's own fill in those that were not given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub format: Format,
    /// The maximum size of a field.
    pub max_size: Size,
    /// The maximum number of fields in a file.
    pub max_fields: Option<u64>,
    /// The maximum number of mines or bombs in a field, if the problem states one.
    pub max_mines: Option<u64>,
}

impl Shape {
    /// The limits of the format's own judge.
    pub fn of(format: Format) -> Self {
        let description = format.description();
        let max_fields = if description.single_case { Some(1) } else { None };
        Self { format, max_size: description.limit, max_fields, max_mines: None }
    }

    /// This shape with `bounds` in place of its own limits. It fails for a bound that the format
    /// does not allow.
    pub fn with_bounds(self, bounds: Bounds) -> Result<Self, Error> {
        let max_size = self.max_size_with(bounds)?;
        if let Some(max_fields) = bounds.fields {
            self.require_possible_field_count(max_fields)?;
        }
        Ok(Self {
            format: self.format,
            max_size,
            max_fields: bounds.fields.or(self.max_fields),
            max_mines: bounds.mines.or(self.max_mines),
        })
    }

    fn max_size_with(self, bounds: Bounds) -> Result<Size, Error> {
        let header = &self.description().header;
        let mut rows = bounds.rows.unwrap_or(self.max_size.rows);
        let mut cols = bounds.cols.unwrap_or(self.max_size.cols as u64);
        if header.is_square {
            // A bound on either side of a square limits both.
            let smaller_bound = [bounds.rows, bounds.cols].into_iter().flatten().min();
            rows = smaller_bound.unwrap_or(self.max_size.rows);
            cols = rows;
        }

        let min = header.fixed_size.unwrap_or(Size::new(1, 1));
        self.require_side_in(Setting::MaxRows, rows, min.rows..=Size::MAX.rows)?;
        self.require_side_in(Setting::MaxCols, cols, min.cols as u64..=Size::MAX.cols as u64)?;
        Ok(header.fixed_size.unwrap_or(Size::new(rows, cols as usize)))
    }

    fn require_side_in(
        self,
        setting: Setting,
        side: u64,
        allowed: RangeInclusive<u64>,
    ) -> Result<(), Error> {
        if allowed.contains(&side) {
            return Ok(());
        }
        let (min, max) = allowed.into_inner();
        let message = format!("found {side}, expected {min} to {max} for {}", self.format);
        Err(Error::bad_setting(setting, message))
    }

    fn require_possible_field_count(self, max_fields: u64) -> Result<(), Error> {
        if self.description().single_case && max_fields != 1 {
            let message = format!("expected 1, as {} has one field in a file", self.format);
            return Err(Error::bad_setting(Setting::MaxFields, message));
        }
        if max_fields == 0 {
            return Err(Error::bad_setting(Setting::MaxFields, "expected at least 1"));
        }
        Ok(())
    }

    /// The limits of this shape as [`Bounds`].
    pub fn bounds(self) -> Bounds {
        Bounds {
            rows: Some(self.max_size.rows),
            cols: Some(self.max_size.cols as u64),
            fields: self.max_fields,
            mines: self.max_mines,
        }
    }

    /// Like [`Self::bounds`], but always with a bound on the mines, even if only the size of a
    /// field implies one.
    pub fn explicit_bounds(self) -> Bounds {
        Bounds { mines: Some(self.max_possible_mines()), ..self.bounds() }
    }

    pub fn description(self) -> &'static Description {
        self.format.description()
    }

    /// Whether a file may hold only one field.
    pub fn is_single_case(self) -> bool {
        self.max_fields == Some(1)
    }

    /// Whether a file may hold this many fields.
    pub fn allows_fields(self, fields: usize) -> bool {
        self.max_fields.is_none_or(|max| fields as u64 <= max)
    }

    /// Fails if an input has more `fields` than are allowed.
    pub fn require_fields_fit(self, fields: u64) -> Result<(), Error> {
        match self.max_fields {
            Some(max) if fields > max => {
                Err(Error::input(format_args!("found {fields} fields, expected at most {max}")))
            }
            _ => Ok(()),
        }
    }

    /// The maximum number of mines that a field can have, given its cells, the problem's own limit
    /// and the longest list of positions that is read.
    pub fn max_possible_mines(self) -> u64 {
        let mut mines = self.max_size.cells();
        if let Some(max_mines) = self.max_mines {
            mines = mines.min(max_mines);
        }
        if self.description().positions.is_some() {
            mines = mines.min(MAX_POSITIONS);
        }
        mines
    }

    /// The maximum number of bytes that a field of this size takes in the input. It saturates.
    pub fn max_field_bytes(self, size: Size) -> u64 {
        let description = self.description();
        let Some(positions) = &description.positions else { return description.field_bytes(size) };

        // At worst every cell is a mine, and has a line with its row, its column and a line feed.
        let punctuation_len = positions.around.concat().len();
        let line_len = punctuation_len + decimal_len(size.rows) + decimal_len(size.cols as u64) + 1;
        let header_len = description.header.len(Header { size, mines: size.cells() });
        size.cells().saturating_mul(line_len as u64).saturating_add(header_len as u64)
    }

    /// The maximum number of bytes that belong to no field, in a file of up to `bytes`.
    pub fn max_framing_bytes(self, bytes: u64) -> u64 {
        let description = self.description();
        // A file may open with its number of fields, and cannot have more fields than bytes.
        let max_fields = self.max_fields.unwrap_or(bytes).min(bytes);
        (description.opening(max_fields).len() + description.closing().len()) as u64
    }

    /// Options that read this format, and refuse a field that is past the limits.
    pub fn read_options(self, threads: usize) -> ReadOptions {
        // The reader enforces only the format's own limit on the number of fields, which `None`
        // keeps and `u64::MAX` lifts. Any other limit is left to the caller, who counts the fields.
        let fields = if self.max_fields.is_some() { None } else { Some(u64::MAX) };
        let bounds = Bounds { fields, ..self.bounds() };
        ReadOptions { bounds, threads, ..ReadOptions::for_format(self.format) }
    }
}

impl Subtask {
    /// Fails unless the subtask, which has this `number`, depends only on earlier ones.
    pub(crate) fn require_earlier_dependencies(self, number: usize) -> Result<(), Error> {
        if self.needs.numbers().iter().any(|&needed| needed >= number) {
            let message = format!("{self}: subtask {number} can need only the subtasks before it");
            return Err(Error::bad_setting(Setting::Subtask, message));
        }
        Ok(())
    }

    /// Returns the shape of the subtask's inputs, within a problem that has the shape `problem`.
    ///
    /// Fails if a bound of the subtask is past the problem's, or does not suit the format.
    pub(crate) fn shape(self, problem: Shape) -> Result<Shape, Error> {
        let refusal =
            |why: &str| Error::bad_setting(Setting::Subtask, format_args!("{self}: {why}"));
        if !problem.bounds().contains(self.bounds) {
            let error = refusal("a bound is past that of the whole problem");
            return Err(error.with_advice(Advice::RaiseLimits));
        }
        problem.with_bounds(self.bounds).map_err(|error| refusal(error.message()))
    }
}
