//! What a problem allows in one input.

use crate::model::bounds::Bounds;
use crate::model::error::{Error, Setting};
use crate::model::field::{MAX_POSITIONS, Size, decimal_len};
use crate::model::format::{Description, Format, Header};
use crate::read::ReadOptions;

/// A format with the [`Bounds`] of a problem, checked against it and with its own limits filled in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub format: Format,
    pub limit: Size,
    /// The most fields in a file, and the most mines or bombs in a field.
    pub max_fields: Option<u64>,
    pub max_mines: Option<u64>,
}

impl Shape {
    /// As on the format's own judge.
    pub fn of(format: Format) -> Self {
        let description = format.description();
        Self {
            format,
            limit: description.limit,
            max_fields: description.single_case.then_some(1),
            max_mines: None,
        }
    }

    /// This shape with `bounds` in place of its own, as far as the format allows.
    pub fn with(self, bounds: Bounds) -> Result<Self, Error> {
        let (format, name) = (self.description(), self.format);
        let (mut rows, mut cols) =
            (bounds.rows.unwrap_or(self.limit.rows), bounds.cols.unwrap_or(self.limit.cols as u64));
        if format.header.is_square() {
            rows = bounds.rows.into_iter().chain(bounds.cols).min().unwrap_or(rows);
            cols = rows;
        }
        let least = format.header.fixed_size.unwrap_or(Size::new(1, 1));
        let sides = [
            (Setting::MaxRows, rows, least.rows, Size::MAX.rows),
            (Setting::MaxCols, cols, least.cols as u64, Size::MAX.cols as u64),
        ];
        if let Some((setting, side, least, most)) =
            sides.into_iter().find(|&(_, side, least, most)| side < least || side > most)
        {
            return Err(Error::bad_setting(
                setting,
                format_args!("found {side}, expected {least} to {most} for {name}"),
            ));
        } else if bounds.fields == Some(0) || (format.single_case && bounds.fields > Some(1)) {
            let expected = if format.single_case {
                format!("1, as {name} has one field in a file")
            } else {
                "at least 1".to_owned()
            };
            return Err(Error::bad_setting(
                Setting::MaxFields,
                format_args!("expected {expected}"),
            ));
        }
        let limit = format.header.fixed_size.unwrap_or(Size::new(rows, cols as usize));
        Ok(Self {
            limit,
            max_fields: bounds.fields.or(self.max_fields),
            max_mines: bounds.mines.or(self.max_mines),
            ..self
        })
    }

    pub fn bounds(self) -> Bounds {
        Bounds {
            rows: Some(self.limit.rows),
            cols: Some(self.limit.cols as u64),
            fields: self.max_fields,
            mines: self.max_mines,
        }
    }

    pub fn description(self) -> &'static Description {
        self.format.description()
    }

    pub fn is_single_case(self) -> bool {
        self.max_fields == Some(1)
    }

    pub fn allows_fields(self, fields: usize) -> bool {
        self.max_fields.is_none_or(|most| fields as u64 <= most)
    }

    /// Fails if an input has more `fields` than are allowed.
    pub fn require_fields_fit(self, fields: u64) -> Result<(), Error> {
        match self.max_fields {
            Some(most) if fields > most => {
                Err(Error::input(format_args!("found {fields} fields, expected at most {most}")))
            }
            _ => Ok(()),
        }
    }

    /// The most mines that a field can have.
    pub fn most_mines(self) -> u64 {
        let listed = self.description().positions.as_ref().map(|_| MAX_POSITIONS);
        self.max_mines.into_iter().chain(listed).fold(self.limit.cells(), u64::min)
    }

    /// The most bytes that a field of this size takes in the input. It saturates.
    pub fn field_bytes(self, size: Size) -> u64 {
        let format = self.description();
        let Some(positions) = &format.positions else { return format.field_bytes(size) };
        let line = positions.around.concat().len()
            + decimal_len(size.rows)
            + decimal_len(size.cols as u64)
            + 1;
        size.cells()
            .saturating_mul(line as u64)
            .saturating_add(format.header.len(Header { size, mines: size.cells() }) as u64)
    }

    /// The most bytes of a file of up to `bytes` that belong to no field.
    pub fn framing_bytes(self, bytes: u64) -> u64 {
        let format = self.description();
        (format.opening(self.max_fields.unwrap_or(bytes).min(bytes)).len() + format.closing().len())
            as u64
    }

    /// Reads this format, and refuses fields past the limit.
    pub fn read_options(self, threads: usize) -> ReadOptions {
        // Any bound but the format's own is left to the caller, who counts the fields.
        let bounds =
            Bounds { fields: self.max_fields.is_none().then_some(u64::MAX), ..self.bounds() };
        ReadOptions { bounds, threads, ..ReadOptions::of(self.format) }
    }
}
