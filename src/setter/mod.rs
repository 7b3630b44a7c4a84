//! The problem setter's jobs: making datasets, rating them, and trying programs on them.

pub(crate) mod audit;
pub(crate) mod dataset;
mod designs;
mod grid;
mod models;
mod shape;
pub(crate) mod suite;
pub(crate) mod trial;

pub(crate) use shape::Shape;
