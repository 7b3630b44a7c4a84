//! The memory that a worker reuses from one batch to the next.

use super::planes::Planes;
use crate::model::batch::Slice;
use crate::pipeline::buffer::Pool;

/// A worker's scratch space.
#[derive(Default)]
pub(crate) struct Workspace {
    /// Buffers for answers that are only counted, and never leave the worker.
    pub(in crate::engine) pool: Pool,
    pub(super) planes: Planes,
    /// Input rows without their spaces.
    pub(super) squeezed_text: Vec<u8>,
    /// Where each field starts in `squeezed_text`.
    pub(super) squeezed_slices: Vec<Slice>,
    /// Answer rows that are still to get their spaces. Before those are written, the parts of a
    /// spaced tile are joined here.
    pub(super) staging: Vec<u8>,
}
