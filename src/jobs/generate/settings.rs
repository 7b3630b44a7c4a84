//! Checking a generator's settings against each other and against its format.

use std::ops::RangeInclusive;

use super::Generator;
use super::pattern::Pattern;
use super::plan::{Amount, Plan};
use super::random::{Chance, Key};
use crate::model::error::{Error, Setting};
use crate::model::field::{MAX_LINE, Size};
use crate::model::format::{Description, Puzzle};

const DEFAULT_FIELDS: u64 = 10;
const DEFAULT_MAX_SIDE: u64 = 100;
const DEFAULT_DETECTORS: f64 = 0.05;

/// The ranges from which the size of each field is drawn.
struct SizeRanges {
    rows: RangeInclusive<u64>,
    cols: RangeInclusive<u64>,
}

impl Generator {
    /// Checks the settings, and fills in their defaults.
    pub(super) fn plan(&self) -> Result<Plan, Error> {
        let format = self.format.description();
        let density = self.checked_density()?;
        let detectors = self.checked_detectors(format, *density.end())?;
        let SizeRanges { rows, cols } = self.checked_sizes(format)?;
        let amount = self.checked_amount(format)?;
        Ok(Plan {
            format,
            fields_before: self.fields_before,
            amount,
            rows,
            cols,
            is_square: format.header.is_square,
            density,
            detectors,
            pattern: self.pattern,
            key: Key::from_seed(self.seed),
        })
    }

    fn checked_density(&self) -> Result<RangeInclusive<Chance>, Error> {
        let low = *self.density.start();
        let high = *self.density.end();
        let range =
            checked_chance(Setting::Density, low)?..=checked_chance(Setting::Density, high)?;
        if low > high {
            let message = format!("the range {low}..{high} is empty");
            return Err(Error::bad_setting(Setting::Density, message));
        }
        Ok(range)
    }

    /// The share of detectors, which must fit beside the bombs at `max_density`.
    fn checked_detectors(
        &self,
        format: &Description,
        max_density: Chance,
    ) -> Result<Chance, Error> {
        let uses_density =
            matches!(self.pattern, Pattern::Random | Pattern::Clusters | Pattern::Mixed);
        let available = if uses_density { max_density.complement() } else { Chance::ALWAYS };

        let Some(share) = self.detectors else {
            let default = checked_chance(Setting::Detectors, DEFAULT_DETECTORS)?;
            return Ok(default.min(available));
        };
        if format.puzzle != Puzzle::Detector {
            let message = format!("{} has no detectors", format.name);
            return Err(Error::bad_setting(Setting::Detectors, message));
        }
        let detectors = checked_chance(Setting::Detectors, share)?;
        // Both shares are rounded to 1/65536, so their sum may be one unit over 1.
        if detectors.0 > available.0 + 1 {
            let message = "with the density, they add up to more than 1";
            return Err(Error::bad_setting(Setting::Detectors, message));
        }
        Ok(detectors.min(available))
    }

    fn checked_sizes(&self, format: &Description) -> Result<SizeRanges, Error> {
        let sizes = if format.header.is_square {
            self.checked_square_sizes(format)?
        } else {
            let cols = Side::Cols.checked_range(self.cols.as_ref(), format)?;
            let rows = Side::Rows.checked_range(self.rows.as_ref(), format)?;
            SizeRanges { rows, cols }
        };

        let max_size = Size::new(*sizes.rows.end(), *sizes.cols.end() as usize);
        if !format.can_read_back(max_size) {
            let message = format!("a {} field has at most {} MiB", format.name, MAX_LINE >> 20);
            return Err(Error::bad_setting(Setting::Rows, message));
        }
        Ok(sizes)
    }

    /// The side of a square may be given as the rows, as the columns, or as both if they agree.
    fn checked_square_sizes(&self, format: &Description) -> Result<SizeRanges, Error> {
        if self.rows.is_some() && self.cols.is_some() && self.rows != self.cols {
            let message = format!("{} fields are square, so this must match the rows", format.name);
            return Err(Error::bad_setting(Setting::Cols, message));
        }
        // The columns are checked first, so that an error in them names their own setting.
        Side::Cols.checked_range(self.cols.as_ref(), format)?;
        let given = self.rows.as_ref().or(self.cols.as_ref());
        let side = Side::Rows.checked_range(given, format)?;
        Ok(SizeRanges { rows: side.clone(), cols: side })
    }

    fn checked_amount(&self, format: &Description) -> Result<Amount, Error> {
        if !format.holds_one_field() {
            return Ok(self.amount.unwrap_or(Amount::Fields(DEFAULT_FIELDS)));
        }
        let wrong_setting = match self.amount {
            None | Some(Amount::Fields(1)) => return Ok(Amount::Fields(1)),
            Some(Amount::Fields(_)) => Setting::Fields,
            Some(Amount::Bytes(_)) => Setting::Size,
        };
        let message = format!("{} input holds exactly one field", format.name);
        Err(Error::bad_setting(wrong_setting, message))
    }
}

fn checked_chance(setting: Setting, share: f64) -> Result<Chance, Error> {
    Chance::new(share)
        .ok_or_else(|| Error::bad_setting(setting, format_args!("found {share}, expected 0 to 1")))
}

/// One of the two dimensions of a field.
#[derive(Clone, Copy)]
enum Side {
    Rows,
    Cols,
}

impl Side {
    fn of(self, size: Size) -> u64 {
        match self {
            Self::Rows => size.rows,
            Self::Cols => size.cols as u64,
        }
    }

    fn setting(self) -> Setting {
        match self {
            Self::Rows => Setting::Rows,
            Self::Cols => Setting::Cols,
        }
    }

    /// The range that is `given` for this side, or else the default, if `format` allows it.
    fn checked_range(
        self,
        given: Option<&RangeInclusive<u64>>,
        format: &Description,
    ) -> Result<RangeInclusive<u64>, Error> {
        let range = match given {
            Some(range) => range.clone(),
            None => self.default_range(format),
        };
        let low = *range.start();
        let high = *range.end();
        let refuse = |message: String| Err(Error::bad_setting(self.setting(), message));

        if range.is_empty() {
            return refuse(format!("the range {low}..{high} is empty"));
        }
        // A square's side is also its width, which has the lower limit.
        let limiting_side = if format.header.is_square { Self::Cols } else { self };
        let max = limiting_side.of(Size::MAX);
        if low == 0 || high > max {
            return refuse(format!("expected 1 to {max}"));
        }
        if let Some(fixed_size) = format.header.fixed_size {
            let fixed = self.of(fixed_size);
            if range != (fixed..=fixed) {
                return refuse(format!("expected {fixed}, as in every {} field", format.name));
            }
        }
        Ok(range)
    }

    fn default_range(self, format: &Description) -> RangeInclusive<u64> {
        if let Some(fixed_size) = format.header.fixed_size {
            self.of(fixed_size)..=self.of(fixed_size)
        } else if format.limits_are_confirmed {
            1..=self.of(format.limit).min(DEFAULT_MAX_SIDE)
        } else {
            1..=DEFAULT_MAX_SIDE
        }
    }
}
