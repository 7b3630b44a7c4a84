//! Making datasets for judges, and rating anyone's.

pub(crate) mod audit;
pub(crate) mod build;
pub(crate) mod designs;
pub(crate) mod grid;
pub(crate) mod shape;
pub(crate) mod test_set;
pub(crate) mod wrong;

pub(crate) use shape::Shape;
