//! Sets of tests: opening them, what describes them, and making them from recipes.
//!
//! Every command opens its tests through [`Opener`], so all of them agree on a set's files,
//! formats, limits and comparison. A command that scores programs then makes a [`ScoredSet`] of it.
//!
//! A set is opened in four steps:
//!
//! 1. `listing` makes an [`Entry`] for each file of the folder or archive.
//! 2. `files` and `pairing` match inputs with answers by their names.
//! 3. `discovery` finds the manifests that describe those files.
//! 4. `describe` gives each test its format and limits, and returns the [`TestSet`].
//!
//! Two kinds of file can describe a set. A *manifest* is the JSON that fieldsweep writes with each
//! set that it makes. A *config* is a judge's own YAML, in a package that was downloaded.
//!
//! Three modules check a set that has been opened. `requirements` refuses one that lacks an input
//! or has a stale manifest, `verify` compares its checksums, and `evidence` asks whether its
//! answers agree with its format.
//!
//! `scored`, `subtasks` and `score` make the [`ScoredSet`]. `recipe` generates a new set from a
//! *recipe*, which is a TOML file of options for `gen`. `unstored` opens a recipe itself as a set,
//! whose inputs are `generated` whenever they are read. `part` narrows any set to some of its
//! tests. `own_inputs` lists the inputs that a setter adds to a new dataset.

pub(crate) mod checksum;
mod config;
mod describe;
mod discovery;
pub(crate) mod documents;
mod entry;
mod evidence;
mod files;
mod generated;
mod index;
mod listing;
pub(crate) mod manifest;
mod open;
mod origin;
mod own_inputs;
mod pairing;
mod part;
mod placement;
pub(crate) mod recipe;
mod requirements;
pub(crate) mod score;
mod scored;
mod set;
mod shape;
mod shared_zip;
mod subtasks;
mod test_text;
mod unstored;
mod verify;

pub(crate) use config::DMOJ_CONFIG_NAME;
pub(crate) use entry::Entry;
pub(crate) use evidence::Contradiction;
pub(crate) use files::is_from_macos;
pub(crate) use listing::{Links, list};
pub(crate) use open::{Opener, Purpose, holds_tests, only_format_of};
pub(crate) use own_inputs::{OwnInput, own_inputs};
pub(crate) use pairing::Globs;
pub(crate) use scored::{ScoredSet, TestRules, comparisons};
pub(crate) use set::{Overrides, Test, TestSet, left_out_note};
pub(crate) use shape::Shape;
pub(crate) use subtasks::measure;
pub(crate) use test_text::TestText;
pub(crate) use unstored::is_recipe;
pub(crate) use verify::Verification;
