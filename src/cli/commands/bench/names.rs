//! The names of the rows of `bench`, and which of them is the baseline.

use std::ffi::OsStr;

use crate::engine::Engine;
use crate::model::error::Error;
use crate::model::text::escape;
use crate::programs::build::program::Program;

/// The name of the C program that `fieldsweep solution` prints.
pub(super) const SOLUTION: &str = "solution";
/// The name of the row for the packed engine on one thread.
pub(super) const PACKED_ON_ONE_THREAD: &str = "packed-1";

/// The contestant that every speed-up is measured against.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Baseline {
    Engine(Engine),
    Solution,
    /// One of the user's programs, by its index.
    Program(usize),
}

impl Baseline {
    /// Reads the value of `--baseline`. One of the user's `programs` may be called `solution`, but
    /// the names of the engines are reserved.
    pub fn named(name: &OsStr, programs: &[Program]) -> Result<Self, Error> {
        let name = escape(name.as_encoded_bytes());
        let index = programs
            .iter()
            .position(|program| program.name == name || public_name(program, programs) == name);
        match (name.as_str(), index) {
            ("naive", _) => Ok(Self::Engine(Engine::Naive)),
            ("packed", _) => Ok(Self::Engine(Engine::Packed)),
            (_, Some(index)) => Ok(Self::Program(index)),
            (SOLUTION, None) => Ok(Self::Solution),
            (_, None) => Err(Error::usage(format_args!(
                "--baseline: found `{name}`, \
                 expected naive, packed, solution, or a PROGRAM just as --against has it"
            ))),
        }
    }

    pub fn name(self, programs: &[Program]) -> String {
        match self {
            Self::Engine(engine) => engine.to_string(),
            Self::Solution => SOLUTION.to_owned(),
            Self::Program(index) => public_name(&programs[index], programs),
        }
    }
}

/// The name of `program` in a report that may be published. A download from Moodle or Canvas puts
/// an id in each name, which is left out unless two of `all` would then have the same name.
pub(super) fn public_name(program: &Program, all: &[Program]) -> String {
    let Some(student) = program.student.as_ref().filter(|student| !student.id.is_empty()) else {
        return program.name.clone();
    };
    let students = all.iter().filter_map(|other| other.student.as_ref());
    let namesakes = students.filter(|other| other.name == student.name).count();
    if namesakes == 1 { student.name.clone() } else { program.name.clone() }
}
