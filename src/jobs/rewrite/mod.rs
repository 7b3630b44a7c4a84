//! From batches back to the canonical text of their fields, in any format that can hold them.
//!
//! 1. The [`BatchRewriter`] makes a [`RewrittenBatch`] of each batch, in parallel.
//! 2. The [`Rewriter`] takes those in order, and hands their text to a [`FieldSink`].
//! 3. The sink writes that through a [`Framer`], which adds a count of fields or a terminator.

mod batch;
mod framer;
mod lists;
mod rewriter;

pub(super) use batch::{BatchRewriter, RewriteScratch, RewrittenBatch};
pub(super) use framer::{Framer, spool_error};
pub(super) use lists::find_mines;
pub(super) use rewriter::{FieldSink, FieldText, Rewriter};
