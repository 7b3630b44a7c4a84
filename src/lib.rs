//! Solves Minesweeper-style judge problems at about the speed of copying the file, and generates
//! input for them.
//!
//! - [`Solver`] answers, checks, validates, tidies and counts an [`Input`] of any size, in bounded
//!   memory.
//! - [`Generator`] writes seeded input, with its answer if asked.
//! - [`hints`] answers a grid in memory, and [`Fields`] iterates over the fields of a text.
//! - [`DatasetBuilder`] makes a judge's tests, and [`Auditor`] rates anyone's.
//!
//! A [`Format`] is UVa 10189, NOIP 2015, ZeroJudge f149, another built-in problem, or one that is
//! described in TOML.
//!
//! ```
//! use fieldsweep::{Format, Generator, Solver};
//!
//! let (mut input, mut expected) = (Vec::new(), Vec::new());
//! Generator::new(Format::Uva).fields(1000).seed(1).write_with_answer(&mut input, &mut expected)?;
//!
//! let mut answer = Vec::new();
//! let summary = Solver::new().solve_slice(&input, &mut answer)?;
//! assert_eq!(summary.fields, 1000);
//! assert_eq!(answer, expected);
//! # Ok::<(), fieldsweep::Error>(())
//! ```
//!
//! The library never prints, exits, installs a signal handler or sets the allocator. The variable
//! `FIELDSWEEP_SIMD` caps the vector instructions that it uses.
//!
//! # Features
//!
//! | Feature | What it adds |
//! | --- | --- |
//! | `datasets` | [`DatasetBuilder`], [`Auditor`] and [`Format::of_test`] |
//! | `cli`, the default | The `fieldsweep` command. It implies `datasets` |

// Some functions in the lower modules are used only by the command, and so look dead without it.
// The default build, which has the command, still reports real dead code.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "datasets")]
mod bugs;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod compress;
#[cfg(feature = "datasets")]
mod corpus;
#[cfg(feature = "datasets")]
mod dataset;
mod engine;
mod jobs;
mod model;
mod os;
mod output;
mod pipeline;
#[cfg(feature = "cli")]
mod programs;
mod read;
mod simd;
#[cfg(feature = "datasets")]
mod statement;

#[cfg(fuzzing)]
#[doc(hidden)]
pub mod testing;
#[cfg(all(test, not(fuzzing)))]
mod testing;

#[cfg(feature = "datasets")]
pub use dataset::audit::{Audit, Auditor};
#[cfg(feature = "datasets")]
pub use dataset::layouts::Layout;
#[cfg(feature = "datasets")]
pub use dataset::plan::{Dataset, DatasetBuilder};
pub use engine::Engine;
pub use jobs::check::{Compare, Verdict};
pub use jobs::fields::{FieldReader, OwnedField};
pub use jobs::generate::{Generator, Pattern};
pub use jobs::hints::hints;
pub use jobs::solve::Solver;
pub use jobs::stats::Stats;
pub use model::bounds::Subtask;
pub use model::error::{Error, ErrorKind, Warning};
pub use model::format::{DescribedFormat, Format, Neighbourhood};
pub use model::progress::Progress;
pub use model::summary::Summary;
pub use output::Output;
pub use read::{Field, Fields, Input};
#[cfg(feature = "datasets")]
pub use statement::lang::Lang;

#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct ManualExample;
