//! A solution of the setter's own, and the score that it is meant to get.

use std::collections::HashSet;
use std::fmt;
use std::path::Path;

use bytes::Bytes;

use crate::model::file_names::unique_plain_name;
use crate::model::text::parse_range;

const FULL_SCORE: f64 = 100.0;

#[derive(Clone, Debug)]
pub(crate) struct OwnSolution {
    /// The name of its file, without the folder.
    pub file_name: String,
    /// Its path as the problem file gives it, escaped for messages.
    pub name: String,
    pub source: Bytes,
    pub score: ExpectedScore,
    /// The line of the problem file that lists it.
    pub line: u64,
    /// What came of running it. Only the command runs solutions.
    pub observed: Option<Observed>,
}

/// What a solution did on a dataset, as far as a package depends on that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Observed {
    pub earns_points: bool,
    /// There is none if it passes every test.
    pub first_failure: Option<FailureKind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the command runs solutions"))]
pub(crate) enum FailureKind {
    WrongAnswer,
    TimeLimit,
    RuntimeError,
}

impl OwnSolution {
    /// The usual extension of its language, which is how a judge tells that language.
    pub(super) fn extension(&self) -> String {
        let extension = Path::new(&self.file_name).extension().unwrap_or_default();
        match &*extension.to_string_lossy() {
            "C" | "cc" | "cxx" | "c++" => "cpp".to_owned(),
            "mjs" | "cjs" => "js".to_owned(),
            // The library packs any file, so this may not be safe in a path.
            other => other.replace(|c: char| !c.is_ascii_alphanumeric(), "").to_ascii_lowercase(),
        }
    }

    /// A name for its file that is not among those `taken`, and is added to them.
    pub(super) fn name_in_package(&self, extension: &str, taken: &mut HashSet<String>) -> String {
        let stem = Path::new(&self.file_name).file_stem().unwrap_or_default().to_string_lossy();
        unique_plain_name(&stem, extension, taken)
    }
}

/// The least and the greatest score that a solution may get, out of 100.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ExpectedScore {
    min: f64,
    max: f64,
}

impl ExpectedScore {
    pub const FULL: Self = Self { min: FULL_SCORE, max: FULL_SCORE };

    /// Reads `30` or `30..60`.
    pub fn parse(text: &str) -> Option<Self> {
        let (min, max) = parse_range(text)?.into_inner();
        if 0.0 <= min && min <= max && max <= FULL_SCORE { Some(Self { min, max }) } else { None }
    }

    #[cfg(feature = "cli")]
    pub fn allows(self, score: f64) -> bool {
        (self.min..=self.max).contains(&score)
    }

    /// Whether the solution must earn some of the points, and not all.
    pub(super) fn is_partial(self) -> bool {
        self.min > 0.0 && self.max < FULL_SCORE
    }
}

impl fmt::Display for ExpectedScore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.min == self.max {
            return write!(f, "{}", self.min);
        }
        write!(f, "{} to {}", self.min, self.max)
    }
}
