//! Building and running a user's programs: to judge them, to find their bugs, and to time them.

pub(crate) mod bench;
pub(crate) mod build;
pub(crate) mod class;
pub(crate) mod grade;
pub(crate) mod judge;
pub(crate) mod run;
pub(crate) mod stress;
