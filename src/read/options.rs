//! What a job asks of the reader, and the rules that follow from it.

use std::sync::mpsc::Sender;

use crate::model::bounds::Bounds;
use crate::model::field::{FieldList, Size};
use crate::model::format::{Description, Format, Framing};
use crate::model::progress::Observer;
use crate::simd::SimdLevel;

/// How to read, for every job.
#[derive(Clone, Debug, Default)]
pub(crate) struct ReadOptions {
    /// `None` guesses it.
    pub format: Option<Format>,
    pub strictness: Strictness,
    /// The reader refuses a field with more rows or columns, and a second field if only one is allowed.
    pub bounds: Bounds,
    /// Read the fields that follow a terminator too.
    pub join: bool,
    /// Wait for the end of the input after its terminator even on a terminal.
    pub read_to_end: bool,
    /// Hand on only the fields with these numbers, and read no further.
    pub fields: Option<FieldList>,
    /// Number the fields that are handed on as if this many came before the input.
    pub fields_before: u64,
    /// 0 is one per core.
    pub threads: usize,
    /// `None` is the best allowed.
    pub simd: Option<SimdLevel>,
    pub tuning: Tuning,
    pub observer: Observer,
    /// The input is only read to see whether this format fits, so no other format is suggested.
    pub is_trial: bool,
    /// Lets tests see that input stays on the fast routes.
    pub route_log: Option<Sender<Route>>,
}

impl ReadOptions {
    pub fn of(format: Format) -> Self {
        Self { format: Some(format), ..Self::default() }
    }

    pub(super) fn log_route(&self, route: Route) {
        if let Some(log) = &self.route_log {
            _ = log.send(route);
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Strictness {
    /// Every accepted form is read, some with a warning.
    #[default]
    Lenient,
    /// Every warning is an error.
    Strict,
    /// Only what a judge would give is read.
    Canonical,
}

/// How the input is cut up. Tests make these tiny, to put a boundary on every byte.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    /// The bytes that a worker reads at a time.
    pub chunk: usize,
    /// A field up to this many bytes is answered whole or not at all.
    pub hold: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { chunk: 256 << 10, hold: 1 << 20 }
    }
}

/// How the whole lines of a chunk were read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    /// They were scanned where they lay.
    Scan,
    /// They were copied as canonical text, which was scanned.
    Normalise,
    /// They went through the grammar one by one, which is far slower.
    Grammar,
}

/// What an input must be like, once its format is known.
#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub format: &'static Description,
    pub strictness: Strictness,
    pub limit: Size,
    pub single_case: bool,
    pub join: bool,
}

impl Rules {
    pub fn new(format: &'static Description, options: &ReadOptions) -> Self {
        let ReadOptions { strictness, bounds, join, .. } = *options;
        let is_limited = strictness == Strictness::Canonical && format.limits_are_confirmed;
        let usual = if is_limited { format.limit } else { Size::MAX };
        let rows = bounds.rows.unwrap_or(usual.rows).min(Size::MAX.rows);
        let cols = bounds.cols.map_or(usual.cols, |cols| cols.min(Size::MAX.cols as u64) as usize);
        let single_case = bounds.fields.map_or(is_limited && format.single_case, |most| most == 1);
        Self { format, strictness, limit: Size::new(rows, cols), single_case, join }
    }

    pub fn is_canonical(self) -> bool {
        self.strictness == Strictness::Canonical
    }

    /// Whether a terminator may really be a row, below a header that gives too few.
    pub fn terminator_may_be_row(self) -> bool {
        let format = self.format;
        format.has_digit_cells() && format.rows.has(b'0') && format.framing != Framing::Zeros
    }
}
