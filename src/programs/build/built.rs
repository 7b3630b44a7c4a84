//! The results of building a program.

use std::sync::Arc;

use super::hints::SourceHints;
use crate::output::cleanup::Temporary;
use crate::programs::run::executable::Executable;

/// A program that can be run. Its files last as long as this value does.
#[derive(Debug)]
pub(crate) struct Built {
    pub executable: Executable,
    /// The command line that built it, for reports.
    pub build_command: Option<String>,
    /// What the compiler printed, though it built the program.
    pub warnings: Vec<u8>,
    pub hints: SourceHints,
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
            hints: SourceHints::default(),
            _folder: None,
        }
    }
}

/// A built program, or the compiler's report on why it refused the source.
pub(crate) type Compiled = Result<Built, Vec<u8>>;

/// A source at which a program may start, and the result of building it.
pub(crate) struct EntryPoint {
    /// The source's path within its submission, with `/` between folders. A command has none, so
    /// there it is empty.
    pub name: String,
    pub compiled: Compiled,
}

/// All the entry points of one program.
pub(crate) struct Candidates {
    /// The likeliest comes first.
    pub entries: Vec<EntryPoint>,
    /// What was left out of a submission, and if there is no entry point, why.
    pub notes: Vec<String>,
}
