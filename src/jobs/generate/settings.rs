//! Checking a generator's settings against each other and against its format.

use std::ops::RangeInclusive;

use super::plan::{Amount, Plan};
use super::random::{Chance, Key};
use super::{Generator, Pattern};
use crate::model::error::{Error, Setting};
use crate::model::field::{MAX_LINE, Size};
use crate::model::format::{Description, Framing, Puzzle};

const DEFAULT_FIELDS: u64 = 10;
const DEFAULT_SIDE: u64 = 100;
const DEFAULT_DETECTORS: f64 = 0.05;

impl Generator {
    pub(super) fn plan(&self) -> Result<Plan, Error> {
        let format = self.format.description();
        let chance = |setting, share: f64| {
            Chance::new(share).ok_or_else(|| {
                Error::bad_setting(setting, format_args!("found {share}, expected 0 to 1"))
            })
        };
        let (low, high) = (*self.density.start(), *self.density.end());
        let density = chance(Setting::Density, low)?..=chance(Setting::Density, high)?;
        if low > high {
            return Err(Error::bad_setting(
                Setting::Density,
                format_args!("the range {low}..{high} is empty"),
            ));
        }
        let uses_density =
            matches!(self.pattern, Pattern::Random | Pattern::Clusters | Pattern::Mixed);
        let room = if uses_density { density.end().complement() } else { Chance::ALWAYS };
        let detectors = match self.detectors {
            Some(_) if format.puzzle != Puzzle::Detector => {
                return Err(Error::bad_setting(
                    Setting::Detectors,
                    format_args!("{} has no detectors", format.name),
                ));
            }
            share => chance(Setting::Detectors, share.unwrap_or(DEFAULT_DETECTORS))?,
        };
        // Both shares are rounded to 1/65536, so their sum may be one unit over 1.
        if self.detectors.is_some() && detectors.0 > room.0 + 1 {
            return Err(Error::bad_setting(
                Setting::Detectors,
                "with the density, they add up to more than 1",
            ));
        }
        let [rows, cols] = self.sides(format)?;
        if !format.can_read_back(Size::new(*rows.end(), *cols.end() as usize)) {
            return Err(Error::bad_setting(
                Setting::Rows,
                format_args!("a {} field has at most {} MiB", format.name, MAX_LINE >> 20),
            ));
        }
        Ok(Plan {
            format,
            amount: self.amount(format)?,
            rows,
            cols,
            is_square: format.header.is_square(),
            density,
            detectors: detectors.min(room),
            pattern: self.pattern,
            key: Key::from_seed(self.seed),
        })
    }

    fn amount(&self, format: &Description) -> Result<Amount, Error> {
        let refusal = |setting| {
            Error::bad_setting(
                setting,
                format_args!("{} input holds exactly one field", format.name),
            )
        };
        match self.amount {
            amount if format.framing != Framing::One => {
                Ok(amount.unwrap_or(Amount::Fields(DEFAULT_FIELDS)))
            }
            None | Some(Amount::Fields(1)) => Ok(Amount::Fields(1)),
            Some(Amount::Fields(_)) => Err(refusal(Setting::Fields)),
            Some(Amount::Bytes(_)) => Err(refusal(Setting::Size)),
        }
    }

    /// The ranges of the rows and of the columns.
    fn sides(&self, format: &Description) -> Result<[RangeInclusive<u64>; 2], Error> {
        let name = &format.name;
        let is_square = format.header.is_square();
        if is_square
            && self.rows.is_some()
            && self.cols.as_ref().is_some_and(|cols| Some(cols) != self.rows.as_ref())
        {
            return Err(Error::bad_setting(
                Setting::Cols,
                format_args!("{name} fields are square, so this must match the rows"),
            ));
        }
        let side = |setting, given: Option<&RangeInclusive<u64>>, of: fn(Size) -> u64| {
            let (fixed, most) = (
                format.header.fixed_size.map(of),
                if is_square { Size::MAX.cols as u64 } else { of(Size::MAX) },
            );
            let usual = if format.limits_are_confirmed {
                of(format.limit).min(DEFAULT_SIDE)
            } else {
                DEFAULT_SIDE
            };
            let range = given.cloned().unwrap_or(fixed.map_or(1..=usual, |side| side..=side));
            let (low, high) = (*range.start(), *range.end());
            let fault = match fixed {
                _ if range.is_empty() => format!("the range {low}..{high} is empty"),
                _ if low == 0 || high > most => format!("expected 1 to {most}"),
                Some(side) if range != (side..=side) => {
                    format!("expected {side}, as in every {name} field")
                }
                _ => return Ok(range),
            };
            Err(Error::bad_setting(setting, fault))
        };
        let either = self.rows.as_ref().or(self.cols.as_ref()).filter(|_| is_square);
        let cols = side(Setting::Cols, self.cols.as_ref(), |size| size.cols as u64)?;
        let rows = side(Setting::Rows, either.or(self.rows.as_ref()), |size| size.rows)?;
        Ok([rows.clone(), if is_square { rows } else { cols }])
    }
}
