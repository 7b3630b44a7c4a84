//! What each judge wants uploaded. Each has a file of its own, with its caps and its packing.

mod caps;
mod cms;
mod dmoj;
mod domjudge;
mod flat;
mod hustoj;
mod hydro;
mod kattis;
mod luogu;
mod uoj;
mod zerojudge;

use std::str::FromStr;

use bytes::Bytes;
use serde::Serialize;
use strum::{Display, IntoStaticStr, VariantArray};

use self::caps::Caps;
use super::content::Content;
use crate::bugs::designs::Design;
use crate::jobs::check::Compare;
use crate::model::bounds::Subtask;
use crate::model::error::Error;
use crate::model::names::parse_name;
use crate::statement::Statement;
use crate::statement::problem::Problem;

/// The judge that a dataset is laid out for. It parses from its name in lower case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Layout {
    /// `1.in`, `1.out` and so on, for QDUOJ and for local tools.
    #[default]
    Flat,
    /// Luogu's test data.
    Luogu,
    /// A problem for Hydro to import.
    Hydro,
    /// A DMOJ problem folder.
    Dmoj,
    /// ZeroJudge's loose files, or a whole problem in a `.zjson` file.
    Zerojudge,
    /// A Kattis package, in the legacy version.
    Kattis,
    /// A DOMjudge package.
    Domjudge,
    /// A task for the `italy_yaml` loader of CMS.
    Cms,
    /// UOJ's test data.
    Uoj,
    /// An FPS file, for HUSTOJ.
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

pub(crate) struct OnlineJudge {
    pub name: &'static str,
    /// How it compares output, by default or as the files written tell it to.
    pub compare: Compare,
    pub caps: Caps,
    pub scoring: Scoring,
    /// The default number of tests. Where each test scores by itself, a few strong tests give a
    /// wrong solution fewer points than many weak ones.
    pub usual_tests: Option<usize>,
    /// It keeps a sample apart from the other tests.
    pub shows_sample: bool,
    /// It works out the time limit from the accepted solutions.
    pub derives_time: bool,
    /// The extension of a single file that holds the whole problem, if it imports one.
    pub document: Option<&'static str>,
    pub pack: fn(&Package) -> Result<Packed, Error>,
}

/// How a judge holds the points of a subtask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scoring {
    /// A subtask is all or nothing.
    Subtasks,
    /// The same, but it is worth the sum of its tests' points.
    Summed,
    /// There are no subtasks, so their points are shared among their tests.
    Shared,
}

impl OnlineJudge {
    const USUAL: Self = Self {
        name: "",
        compare: Compare::Exact,
        caps: Caps::NONE,
        scoring: Scoring::Subtasks,
        usual_tests: Some(20),
        shows_sample: false,
        derives_time: false,
        document: None,
        pack: |_| Ok(Packed::default()),
    };
}

/// What a dataset is stored as.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Container {
    Folder,
    /// With its file name, and a name that is free for a file next to it.
    Zip {
        name: String,
        config_name: String,
    },
    Document,
}

#[derive(Debug)]
pub(crate) struct DataFile {
    /// Made of plain names only, with `/` between folders.
    pub path: String,
    pub content: Content,
}

impl DataFile {
    pub fn new(path: impl Into<String>, bytes: impl Into<Bytes>) -> Self {
        Self { path: path.into(), content: Content::Held(bytes.into()) }
    }

    fn yaml(path: impl Into<String>, value: &impl Serialize) -> Result<Self, Error> {
        serde_saphyr::to_string(value)
            .map(|text| Self::new(path, text))
            .map_err(|cause| Error::write(std::io::Error::other(cause)))
    }
}

pub(crate) struct PackedTest<'a> {
    pub design: &'a Design,
    pub input: Content,
    pub output: Content,
    /// From 1. The tests of a subtask come one after another.
    pub subtask: Option<usize>,
    pub points: Option<u32>,
    /// Only the first test can be, and only where the judge shows a sample.
    pub is_sample: bool,
}

/// All that a layout is made from.
pub(crate) struct Package<'a> {
    pub problem: &'a Problem,
    pub statement: &'a Statement,
    pub tests: &'a [PackedTest<'a>],
    /// Lower-case letters and digits.
    pub name: &'a str,
    pub author: Option<&'a str>,
    pub license: Option<&'a str>,
    pub container: &'a Container,
}

#[derive(Default)]
pub(crate) struct Packed {
    /// The input and the answer of each test.
    pub test_paths: Vec<[String; 2]>,
    /// The tests lie within one of `files`, and their paths are those that they get when that file is opened.
    pub tests_are_embedded: bool,
    pub files: Vec<DataFile>,
    pub beside: Option<DataFile>,
    pub upload: String,
    pub warnings: Vec<String>,
}

impl Package<'_> {
    /// `1.in`, `1.out`, `2.in` and so on, after `folder`.
    fn numbered(&self, folder: &str) -> Vec<[String; 2]> {
        (1..=self.tests.len()).map(|number| in_and_out(&format!("{folder}{number}"))).collect()
    }

    /// Each subtask with its number and the indices of its tests.
    fn groups(&self) -> impl Iterator<Item = (usize, &Subtask, Vec<usize>)> {
        let members = |number| {
            (0..self.tests.len())
                .filter(|&index| self.tests[index].subtask == Some(number))
                .collect()
        };
        self.problem
            .subtasks
            .iter()
            .zip(1..)
            .map(move |(subtask, number)| (number, subtask, members(number)))
    }

    fn is_zip(&self) -> bool {
        matches!(self.container, Container::Zip { .. })
    }

    fn mebibytes(&self) -> u64 {
        self.problem.memory >> 20
    }

    /// For a judge on which the limits are typed in.
    fn limits_in_words(&self) -> String {
        format!("{} s and {} MiB", self.problem.time_limit.as_secs_f64(), self.mebibytes())
    }

    /// The start of the advice, for a judge that takes a zip.
    fn zip_first(&self) -> &'static str {
        if self.is_zip() { "Upload the zip" } else { "Zip the folder's contents, and upload that" }
    }
}

fn in_and_out(stem: &str) -> [String; 2] {
    [format!("{stem}.in"), format!("{stem}.out")]
}
