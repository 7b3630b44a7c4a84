//! A problem as its setter means it: its shape, limits and subtasks.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::shape::{Bounds, Shape};
use super::templates::Lang;
use crate::error::{Advice, Error, Setting};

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

impl Bounds {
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

impl Subtask {
    /// The shape of its inputs, in a problem of this shape.
    pub(crate) fn shape(self, problem: Shape) -> Result<Shape, Error> {
        let refusal =
            |why: &str| Error::bad_setting(Setting::Subtask, format_args!("{self}: {why}"));
        if !problem.bounds().contain(self.bounds) {
            return Err(refusal("a bound is past that of the whole problem")
                .with_advice(Advice::RaiseLimits));
        }
        problem.with(self.bounds).map_err(|error| refusal(error.message()))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Problem {
    /// It holds no control characters.
    pub title: String,
    pub lang: Lang,
    pub shape: Shape,
    /// In all the fields of one input.
    pub max_cells: u64,
    pub time_limit: Duration,
    pub memory: u64,
    pub subtasks: Vec<Subtask>,
}

impl Problem {
    pub fn total_points(&self) -> u64 {
        self.subtasks.iter().map(|subtask| u64::from(subtask.points)).sum()
    }

    /// The bounds of a subtask that are tighter than those of the problem.
    pub fn tighter_bounds(&self, subtask: &Subtask) -> Vec<(&'static str, u64)> {
        let own = subtask.shape(self.shape).unwrap_or(self.shape).bounds().given();
        let is_implied = |key| key == "cols" && self.shape.description().header.is_square();
        own.filter(|bound| {
            !self.shape.bounds().given().any(|other| other == *bound) && !is_implied(bound.0)
        })
        .collect()
    }
}
