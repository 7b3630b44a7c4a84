//! The maxima that a problem or a subtask sets on its inputs.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::error::Error;

/// The most rows, columns and mines in a field, and the most fields in a file. `None` sets no bound.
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
    /// These bounds, and those of `others` where these give none.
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
        all.into_iter().filter_map(|(key, most)| Some((key, most?)))
    }

    /// Whether nothing that `other` gives is past the same bound here.
    pub fn contain(self, other: Self) -> bool {
        self.given().all(|(key, most)| {
            other.given().all(|(other_key, value)| other_key != key || value <= most)
        })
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

const MOST_POINTS: u32 = 1_000_000;

impl FromStr for Subtask {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let parse = || {
            let (points, pairs) = text.split_once(':').unwrap_or((text, ""));
            let mut bounds = Bounds::default();
            for pair in pairs.split(',').filter(|pair| !pair.is_empty()) {
                let (key, most) = pair.split_once('=')?;
                let bound = match key.trim() {
                    "rows" => &mut bounds.rows,
                    "cols" => &mut bounds.cols,
                    "fields" => &mut bounds.fields,
                    "mines" => &mut bounds.mines,
                    _ => return None,
                };
                bound.replace(most.trim().parse().ok()?).is_none().then_some(())?;
            }
            Some(Self {
                points: points.trim().parse().ok().filter(|&points| points <= MOST_POINTS)?,
                bounds,
            })
        };
        let expected = "whole POINTS, and after a colon any of rows=N, cols=N, fields=N and mines=N, such as 30:rows=10,cols=10";
        parse().ok_or_else(|| {
            Error::usage(format_args!("found the subtask {text:?}, expected {expected}"))
        })
    }
}

impl fmt::Display for Subtask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pairs: Vec<String> =
            self.bounds.given().map(|(key, most)| format!("{key}={most}")).collect();
        write!(f, "{}{}{}", self.points, if pairs.is_empty() { "" } else { ":" }, pairs.join(","))
    }
}
