//! The files that each judge takes as an upload.
//!
//! Each judge has a module with a `JUDGE`, which gives its limits and the function that packs a
//! problem for it.

mod cms;
mod dmoj;
mod domjudge;
mod flat;
mod hustoj;
mod hydro;
mod judge;
mod kattis;
mod limits;
mod luogu;
mod package;
mod solution;
mod uoj;
mod zerojudge;

use std::str::FromStr;

use strum::{Display, IntoStaticStr, VariantArray};

use crate::model::error::Error;
use crate::model::names::parse_name;

pub(crate) use judge::{OnlineJudge, Scoring};
pub(crate) use package::{Container, DataFile, JudgeFiles, Package, SolvedTest};
pub(crate) use solution::{ExpectedScore, OwnSolution};
#[cfg(feature = "cli")]
pub(crate) use solution::{FailureKind, Observed};

/// The judge that a dataset is made for.
///
/// A layout decides which files a dataset has, what they are called, and which of the judge's
/// limits apply. It parses from the name of its variant in lower case, such as `luogu`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Layout {
    /// Only the files `1.in`, `1.out` and so on, for QDUOJ and for local tools.
    #[default]
    Flat,
    /// Test data for Luogu, with a `config.yml`.
    Luogu,
    /// A whole problem for Hydro to import.
    Hydro,
    /// A problem folder for DMOJ, with an `init.yml`.
    Dmoj,
    /// Test files for ZeroJudge's upload form, or a whole problem if it is written to a `.zjson`
    /// file.
    Zerojudge,
    /// A Kattis problem package, in the legacy version of that format.
    Kattis,
    /// A problem package for DOMjudge to import.
    Domjudge,
    /// A task for the `italy_yaml` loader of CMS.
    Cms,
    /// Test data for UOJ, with a `problem.conf`.
    Uoj,
    /// A whole problem in one FPS (XML) file, for HUSTOJ to import.
    Hustoj,
}

impl Layout {
    pub(crate) fn judge(self) -> &'static OnlineJudge {
        match self {
            Self::Flat => &flat::JUDGE,
            Self::Luogu => &luogu::JUDGE,
            Self::Hydro => &hydro::JUDGE,
            Self::Dmoj => &dmoj::JUDGE,
            Self::Zerojudge => &zerojudge::JUDGE,
            Self::Kattis => &kattis::JUDGE,
            Self::Domjudge => &domjudge::JUDGE,
            Self::Cms => &cms::JUDGE,
            Self::Uoj => &uoj::JUDGE,
            Self::Hustoj => &hustoj::JUDGE,
        }
    }
}

impl FromStr for Layout {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        parse_name("layout", name)
    }
}
