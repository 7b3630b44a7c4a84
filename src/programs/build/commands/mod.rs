//! The commands that build and run a program, with a file for each family of languages.

mod c_family;
mod go;
mod java;
mod rust;
mod scripts;

use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};

use super::flags::{CompilerFlags, Sanitizers};
use super::language::Language;
use super::project::Project;
use super::source_file::SourceFile;
use crate::programs::run::excuse::Excuse;

/// The arguments of one call of a compiler.
type Arguments = Vec<OsString>;

/// How to build and run one entry point.
#[derive(Default)]
pub(super) struct BuildPlan {
    /// The compiler's arguments for a step that must succeed first, such as building a library.
    pub preparation: Option<Arguments>,
    /// The ways to build the program, which are tried in turn until one succeeds.
    pub strategies: Vec<Arguments>,
    /// Whether a name that is defined twice ends the build, since a later strategy would choose
    /// between two versions of one source.
    pub stops_at_duplicate_name: bool,
    /// Why it is not built at all, if it is not.
    pub refusal: Option<Excuse>,
    /// Why this machine may be at fault if no strategy succeeds.
    pub excuse: Option<&'static str>,
    /// The folder that the compiler should run in, if that matters.
    pub working_folder: Option<PathBuf>,
    /// Variables for both the compiler and the program, each as a name and a value.
    pub environment: Vec<(OsString, OsString)>,
    /// The command that runs the built program.
    pub run_command: Vec<OsString>,
    /// Folders that building or running reads, beside those of the language's tool.
    pub readable_folders: Vec<PathBuf>,
}

/// Everything that a [`BuildPlan`] depends on.
pub(super) struct Planner<'a> {
    pub project: &'a Project,
    pub entry: &'a SourceFile,
    /// An empty folder for what is built.
    pub output: &'a Path,
    pub sanitizers: Sanitizers,
    pub flags: &'a CompilerFlags,
    /// The program's memory limit, in bytes.
    pub memory_limit: Option<u64>,
}

impl Planner<'_> {
    /// Makes the plan. Python and Java need sources to be copied under other names, which can fail.
    pub fn plan(&self) -> io::Result<BuildPlan> {
        match self.entry.language {
            Language::C => Ok(c_family::plan(self, &c_family::C)),
            Language::Cpp => Ok(c_family::plan(self, &c_family::CPP)),
            Language::Python => scripts::plan_python(self),
            Language::Java => java::plan(self),
            Language::Rust => Ok(rust::plan(self)),
            Language::JavaScript => Ok(scripts::plan_javascript(self)),
            Language::Go => Ok(go::plan(self)),
        }
    }

    fn entry_path(&self) -> PathBuf {
        self.project.full_path(self.entry)
    }

    /// Where a compiler is to put a native executable.
    fn executable_path(&self) -> PathBuf {
        self.output.join("program").with_extension(std::env::consts::EXE_EXTENSION)
    }

    /// The folder of the entry point, and each one above it up to the project's own.
    fn folders_above_entry(&self) -> Vec<PathBuf> {
        let depth = self.entry.path.components().count();
        self.entry_path().ancestors().skip(1).take(depth).map(Path::to_owned).collect()
    }
}

/// Makes a list of arguments from any mix of texts and paths.
fn argument_list(parts: &[&dyn AsRef<OsStr>]) -> Vec<OsString> {
    parts.iter().map(|part| part.as_ref().to_owned()).collect()
}
