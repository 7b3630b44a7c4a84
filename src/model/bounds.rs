//! The maxima that a problem or a subtask sets on its inputs.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::error::Error;

/// Maximum number of points for one subtask.
pub(crate) const MAX_POINTS: u32 = 1_000_000;
const EXPECTED_SUBTASK: &str = "whole POINTS, and after a colon any of rows=N, cols=N, fields=N, mines=N and needs=N, such as 30:rows=10,cols=10";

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

    /// Sets the bound called `key`. Returns `None` if there is no such bound, or it is set already.
    fn set(&mut self, key: &str, max: u64) -> Option<()> {
        let bound = match key {
            "rows" => &mut self.rows,
            "cols" => &mut self.cols,
            "fields" => &mut self.fields,
            "mines" => &mut self.mines,
            _ => return None,
        };
        if bound.is_some() {
            return None;
        }
        *bound = Some(max);
        Some(())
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
/// file) and `mines` (in a field). With `needs=N`, which may be repeated, its points count only if
/// the earlier subtask N is passed too.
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
    #[serde(default, skip_serializing_if = "Dependencies::is_empty")]
    pub(crate) needs: Dependencies,
}

/// The subtasks that another one depends on. Bit 0 stands for subtask 1.
///
/// It is stored as the list of their numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<usize>", into = "Vec<usize>")]
pub(crate) struct Dependencies(u128);

#[derive(Debug, thiserror::Error)]
#[error("expected the numbers of subtasks, from 1 to {}", Dependencies::MAX_NUMBER)]
pub(crate) struct BadDependency;

impl Dependencies {
    const MAX_NUMBER: usize = u128::BITS as usize;

    pub fn is_empty(&self) -> bool {
        self.0 == 0
    }

    pub fn insert(&mut self, number: usize) -> Result<(), BadDependency> {
        if !(1..=Self::MAX_NUMBER).contains(&number) {
            return Err(BadDependency);
        }
        self.0 |= 1 << (number - 1);
        Ok(())
    }

    /// The numbers of the subtasks, in rising order.
    pub fn numbers(self) -> Vec<usize> {
        (1..=Self::MAX_NUMBER).filter(|number| self.0 & (1 << (number - 1)) != 0).collect()
    }
}

impl TryFrom<Vec<usize>> for Dependencies {
    type Error = BadDependency;

    fn try_from(numbers: Vec<usize>) -> Result<Self, BadDependency> {
        let mut dependencies = Self::default();
        for number in numbers {
            dependencies.insert(number)?;
        }
        Ok(dependencies)
    }
}

impl From<Dependencies> for Vec<usize> {
    fn from(dependencies: Dependencies) -> Self {
        dependencies.numbers()
    }
}

fn parse_subtask(text: &str) -> Option<Subtask> {
    let (points, pairs) = text.split_once(':').unwrap_or((text, ""));
    let points = points.trim().parse().ok()?;
    if points > MAX_POINTS {
        return None;
    }

    let mut subtask = Subtask { points, bounds: Bounds::default(), needs: Dependencies::default() };
    for pair in pairs.split(',').filter(|pair| !pair.is_empty()) {
        let (key, value) = pair.split_once('=')?;
        match key.trim() {
            "needs" => subtask.needs.insert(value.trim().parse().ok()?).ok()?,
            bound => subtask.bounds.set(bound, value.trim().parse().ok()?)?,
        }
    }
    Some(subtask)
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
        let needs = self.needs.numbers().into_iter().map(|number| ("needs", number as u64));
        for (index, (key, value)) in self.bounds.given().chain(needs).enumerate() {
            let separator = if index == 0 { ':' } else { ',' };
            write!(f, "{separator}{key}={value}")?;
        }
        Ok(())
    }
}
