//! What a job asks of the reader, and the rules that follow from it.

use std::sync::mpsc::Sender;

use crate::model::bounds::Bounds;
use crate::model::field::{FieldList, Size};
use crate::model::format::{Description, Format, Framing};
use crate::model::progress::Observer;
use crate::simd::SimdLevel;

/// How a job reads its input.
#[derive(Clone, Debug, Default)]
pub(crate) struct ReadOptions {
    /// With `None`, the format is detected.
    pub format: Option<Format>,
    pub strictness: Strictness,
    /// The reader refuses a field with more rows or columns than these allow, and a second field if
    /// they allow only one. It ignores the other bounds.
    pub bounds: Bounds,
    /// Whether fields that follow a terminator are read too. Otherwise they are an error.
    pub join: bool,
    /// Whether to wait for the end of the input after its terminator, even on a terminal.
    pub read_to_end: bool,
    /// If this is set, only the fields with these numbers are handed on, and reading stops after
    /// the last of them.
    pub fields: Option<FieldList>,
    /// The fields that are handed on are numbered as if this many came before the input.
    pub fields_before: u64,
    /// The number of threads, where 0 means one for each core.
    pub threads: usize,
    /// With `None`, the best level that the CPU and the environment allow is used.
    pub simd: Option<SimdLevel>,
    pub tuning: Tuning,
    pub observer: Observer,
    /// Whether the input is only read to see if this format fits, so that no other is suggested.
    pub is_trial: bool,
    /// Whether the input is known to be valid, so that reading ends once the job wants no more.
    pub is_known_valid: bool,
    /// Receives the offset of each field in the decoded text, before that field is handed on. Any
    /// text but canonical rows then takes the slowest route.
    pub field_offsets: Option<Sender<Vec<u64>>>,
    /// Receives the route of each chunk, so that tests can see that input stays on the fast routes.
    pub route_log: Option<Sender<Route>>,
}

impl ReadOptions {
    /// The default options for an input in `format`.
    pub fn for_format(format: Format) -> Self {
        Self { format: Some(format), ..Self::default() }
    }

    pub(super) fn log_route(&self, route: Route) {
        if let Some(log) = &self.route_log {
            // Reading goes on even if nobody is listening.
            _ = log.send(route);
        }
    }
}

/// Which forms of text the reader accepts.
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
    /// The number of bytes that a worker reads at a time.
    pub chunk_len: usize,
    /// A field of up to this many bytes is held until its end, and so is answered whole or not at
    /// all. A larger one is handed on in bands.
    pub max_held_len: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { chunk_len: 256 << 10, max_held_len: 1 << 20 }
    }
}

/// How the whole lines of a chunk were read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    /// They were scanned as they are.
    Scan,
    /// They were copied as canonical text, which was scanned.
    Normalise,
    /// They went through the grammar one by one, which is far slower.
    Grammar,
}

/// What an input must be like, once its format is known.
#[derive(Clone, Copy, Debug)]
pub struct ReadRules {
    pub format: &'static Description,
    pub strictness: Strictness,
    /// The maximum size of a field.
    pub limit: Size,
    /// Whether a second field is an error, even if the format could hold one.
    pub single_case: bool,
    /// See [`ReadOptions::join`].
    pub join: bool,
}

impl ReadRules {
    pub fn new(format: &'static Description, options: &ReadOptions) -> Self {
        let ReadOptions { strictness, bounds, join, .. } = *options;
        // The judge's own limits apply only in validation, and the caller's bounds replace them.
        let has_judge_limits = strictness == Strictness::Canonical && format.limits_are_confirmed;
        let default_limit = if has_judge_limits { format.limit } else { Size::MAX };

        let max_rows = bounds.rows.unwrap_or(default_limit.rows).min(Size::MAX.rows);
        let max_cols = match bounds.cols {
            Some(cols) => cols.min(Size::MAX.cols as u64) as usize,
            None => default_limit.cols,
        };
        let single_case = match bounds.fields {
            Some(max_fields) => max_fields == 1,
            None => has_judge_limits && format.single_case,
        };
        Self { format, strictness, limit: Size::new(max_rows, max_cols), single_case, join }
    }

    pub fn is_canonical(self) -> bool {
        self.strictness == Strictness::Canonical
    }

    /// Whether a terminator may really be a row, below a header that gives too few.
    pub fn terminator_may_be_row(self) -> bool {
        let format = self.format;
        format.has_digit_cells() && format.rows.is_cell(b'0') && format.framing != Framing::Zeros
    }
}
