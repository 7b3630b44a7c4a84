//! The maxima that a problem or a subtask sets on its inputs.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::error::Error;

/// Maximum number of points for one subtask.
const MAX_POINTS: u32 = 1_000_000;
const EXPECTED_SUBTASK: &str = "whole POINTS, and after a colon any of rows=N, cols=N, fields=N and mines=N, such as 30:rows=10,cols=10";

/// The maximum numbers of rows, columns and mines in a field, and of fields in a file. `None` sets
/// no bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Bounds {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rows: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cols: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fields: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mines: Option<u64>,
}

impl Bounds {
    /// These bounds, with each one that is missing taken from `others`.
    pub fn or(self, others: Self) -> Self {
        Self {
            rows: self.rows.or(others.rows),
            cols: self.cols.or(others.cols),
            fields: self.fields.or(others.fields),
            mines: self.mines.or(others.mines),
        }
    }

    /// Each bound that is given, with its key.
    pub fn given(self) -> impl Iterator<Item = (&'static str, u64)> {
        let all = [
            ("rows", self.rows),
            ("cols", self.cols),
            ("fields", self.fields),
            ("mines", self.mines),
        ];
        all.into_iter().filter_map(|(key, max)| Some((key, max?)))
    }

    /// Whether each value of `other` is within the same bound here. A bound that either side does
    /// not give is not compared.
    pub fn contains(self, other: Self) -> bool {
        is_within(other.rows, self.rows)
            && is_within(other.cols, self.cols)
            && is_within(other.fields, self.fields)
            && is_within(other.mines, self.mines)
    }

    /// Parses a list such as `rows=10,cols=10`, in which no key may occur twice.
    fn parse(pairs: &str) -> Option<Self> {
        let mut bounds = Self::default();
        for pair in pairs.split(',').filter(|pair| !pair.is_empty()) {
            let (key, max) = pair.split_once('=')?;
            let bound = match key.trim() {
                "rows" => &mut bounds.rows,
                "cols" => &mut bounds.cols,
                "fields" => &mut bounds.fields,
                "mines" => &mut bounds.mines,
                _ => return None,
            };
            if bound.is_some() {
                return None;
            }
            *bound = Some(max.trim().parse().ok()?);
        }
        Some(bounds)
    }
}

fn is_within(value: Option<u64>, max: Option<u64>) -> bool {
    match (value, max) {
        (Some(value), Some(max)) => value <= max,
        _ => true,
    }
}

/// A part of a problem that has tighter bounds, and is worth some points.
///
/// It parses from `POINTS[:KEY=N,...]`. The keys are the maxima `rows`, `cols`, `fields` (in a
/// file) and `mines` (in a field).
///
/// ```
/// let subtask: fieldsweep::Subtask = "30:rows=10,cols=10".parse()?;
/// assert_eq!(subtask.to_string(), "30:rows=10,cols=10");
/// # Ok::<(), fieldsweep::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subtask {
    pub(crate) points: u32,
    #[serde(flatten)]
    pub(crate) bounds: Bounds,
}

fn parse_subtask(text: &str) -> Option<Subtask> {
    let (points, pairs) = text.split_once(':').unwrap_or((text, ""));
    let points = points.trim().parse().ok()?;
    if points > MAX_POINTS {
        return None;
    }
    Some(Subtask { points, bounds: Bounds::parse(pairs)? })
}

impl FromStr for Subtask {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        parse_subtask(text).ok_or_else(|| {
            Error::usage(format_args!("found the subtask {text:?}, expected {EXPECTED_SUBTASK}"))
        })
    }
}

impl fmt::Display for Subtask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.points)?;
        for (index, (key, max)) in self.bounds.given().enumerate() {
            let separator = if index == 0 { ':' } else { ',' };
            write!(f, "{separator}{key}={max}")?;
        }
        Ok(())
    }
}
