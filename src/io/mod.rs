//! The machinery that every job shares: the pipeline, its buffers and batches, and files.

pub(crate) mod batch;
pub(crate) mod buffer;
pub(crate) mod checksum;
pub(crate) mod cleanup;
pub(crate) mod compression;
pub(crate) mod os;
pub(crate) mod output;
pub(crate) mod pipeline;
pub(crate) mod simd;
pub(crate) mod summary;
