//! The results of building a program.

use std::sync::Arc;

use super::file_names::FileNames;
use super::language::Language;
use super::source_file::SourceFile;
use crate::output::cleanup::Temporary;
use crate::programs::run::excuse::{self, Excuse};
use crate::programs::run::executable::Executable;
use crate::programs::run::io::Io;

/// A program that can be run. Its files last as long as this value does.
#[derive(Debug)]
pub(crate) struct Built {
    pub executable: Executable,
    /// The command line that built it, for reports.
    pub build_command: Option<String>,
    /// What the compiler printed, though it built the program.
    pub warnings: Vec<u8>,
    /// It is `None` for a command, whose source is not known.
    pub language: Option<Language>,
    pub file_names: FileNames,
    /// Whether its sources call `tmpfile`, which fails in the sandbox without a message.
    pub(super) calls_tmpfile: bool,
    /// A way of taking its input in which it answers, if it is held to one in which it does not.
    pub other_io: Option<Io>,
    /// The folder that it was built in, which the entry points of one submission share.
    pub(super) _folder: Option<Arc<Temporary>>,
}

impl Built {
    /// A program that needed no building.
    pub(super) fn without_source(executable: Executable) -> Self {
        Self {
            executable,
            build_command: None,
            warnings: Vec::new(),
            language: None,
            file_names: FileNames::default(),
            calls_tmpfile: false,
            other_io: None,
            _folder: None,
        }
    }

    /// Why this machine or the sandbox is at fault for a run that failed with `stderr`, if it is.
    pub fn excuse_for_failure(&self, stderr: &[u8]) -> Option<Excuse> {
        let is_confined = self.executable.invocation.is_confined;
        if is_confined && self.calls_tmpfile {
            return Some(excuse::for_tmpfile());
        }
        excuse::for_program(stderr, is_confined)
    }
}

pub(crate) type Compiled = Result<Built, BuildFailure>;

/// A source that could not be built.
pub(crate) struct BuildFailure {
    /// What the compiler printed.
    pub report: Vec<u8>,
    /// Why the source may not be at fault.
    pub excuse: Option<Excuse>,
}

/// A source at which a program may start, and the result of building it.
pub(crate) struct EntryPoint {
    /// The source's path within its submission, with `/` between folders. A command has none, so
    /// there it is empty.
    pub name: String,
    /// Its index among the sources of its submission. It is 0 for any other program.
    pub source: usize,
    pub compiled: Compiled,
}

/// All the entry points of one program.
#[derive(Default)]
pub(crate) struct Candidates {
    pub entries: Vec<EntryPoint>,
    /// All its sources. A command has none.
    pub sources: Vec<SourceFile>,
    /// What was left out of a submission, and if there is no entry point, why.
    pub notes: Vec<String>,
    /// A source that cannot be run, or an archive that cannot be opened. It may be the real program.
    pub unrunnable_source: Option<String>,
    /// Any other file that could hold a program. It matters only if the sources are mere templates.
    pub other_file: Option<String>,
    /// Whether the user has named the real program with `--entry`.
    pub is_entry_chosen: bool,
}
