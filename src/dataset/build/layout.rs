//! What each judge wants uploaded, as data.

use crate::jobs::check::Compare;

#[derive(Debug)]
pub(crate) struct Layout {
    pub name: &'static str,
    pub(super) naming: Naming,
    pub(super) limits: Limits,
    /// How the judge compares output, by default or as the files written tell it to.
    pub compare: Compare,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Naming {
    /// `1.in`, `1.out`, `2.in`, ...
    Numbered,
    /// The same, listed in an `init.yml`.
    NumberedWithInit,
    /// `NAME_00.in`, `NAME_00.out`, ...
    Prefixed,
    /// A Kattis package, within a folder of its own or not.
    Package { top_folder: bool },
}

/// A judge's default limits. Sizes are in bytes.
#[derive(Debug)]
pub(super) struct Limits {
    pub tests: Option<usize>,
    pub zipped: Option<u64>,
    pub unzipped: Option<u64>,
    /// Of one test.
    pub output: Option<u64>,
}

const MB: u64 = 1_000_000;
const MIB: u64 = 1 << 20;
const UNLIMITED: Limits = Limits { tests: None, zipped: None, unzipped: None, output: None };

pub(crate) static LAYOUTS: [Layout; 7] = [
    Layout { name: "flat", naming: Naming::Numbered, limits: UNLIMITED, compare: Compare::Exact },
    Layout {
        name: "luogu",
        naming: Naming::Numbered,
        limits: Limits { zipped: Some(50 * MB), unzipped: Some(100 * MB), ..UNLIMITED },
        compare: Compare::Trailing,
    },
    Layout {
        name: "hydro",
        naming: Naming::Numbered,
        // Under 100 files.
        limits: Limits { tests: Some(49), unzipped: Some(256 * MIB), ..UNLIMITED },
        compare: Compare::Trailing,
    },
    Layout {
        name: "dmoj",
        naming: Naming::NumberedWithInit,
        limits: Limits { output: Some(24 * MIB), ..UNLIMITED },
        compare: Compare::Lines,
    },
    Layout {
        name: "zerojudge",
        naming: Naming::Prefixed,
        limits: Limits { output: Some(100 * MIB), ..UNLIMITED },
        compare: Compare::Lines,
    },
    Layout {
        name: "kattis",
        naming: Naming::Package { top_folder: true },
        limits: Limits { output: Some(8 * MIB), ..UNLIMITED },
        compare: Compare::Exact,
    },
    Layout {
        name: "domjudge",
        naming: Naming::Package { top_folder: false },
        limits: Limits { zipped: Some(256 * MB), output: Some(8 * MIB), ..UNLIMITED },
        compare: Compare::Exact,
    },
];
