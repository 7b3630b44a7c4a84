//! Making datasets for judges, and rating anyone's.

pub(crate) mod audit;
pub(crate) mod build;
pub(crate) mod designs;
pub(crate) mod grid;
pub(crate) mod layouts;
mod manifest;
pub(crate) mod opened;
mod pool;
pub(crate) mod problem;
pub(crate) mod score;
mod shape;
pub(crate) mod shrink;
mod store;
pub(crate) mod templates;
pub(crate) mod test_set;
pub(crate) mod wrong;

#[cfg(test)]
pub(crate) use pool::applicable;
pub(crate) use shape::{Bounds, Shape};
