//! Building each entry point of a program once.

use std::ffi::OsString;
use std::fs;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use super::built::{Built, Candidates, EntryPoint};
use super::compile::{BuildOptions, Compilation};
use super::program::{Program, ProgramKind, own_headers};
use super::project::Project;
use super::submission::Submission;
use super::unpack::unpack;
use super::user_command::executable_of_command;
use crate::model::error::Error;
use crate::model::text::count;
use crate::output::cleanup::{self, Temporary};
use crate::output::folder_of;
use crate::programs::run::executable::Invocation;
use crate::programs::run::folder::temporary_folder;
use crate::programs::run::runner::Runner;

/// The number of files that are named when a submission has no source among them.
const EXAMPLE_FILES: usize = 3;

/// Which programs are built and run in the sandbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Confinement {
    Nobody,
    /// The students of a class, and any other folder or zip of sources.
    Submissions,
    SubmissionsAndSources,
    Everybody,
}

impl Confinement {
    /// The default for judging `programs`. Several sources are taken for a class.
    pub fn for_judging(programs: &[Program]) -> Self {
        let sources =
            programs.iter().filter(|program| matches!(program.kind, ProgramKind::Source(_)));
        if sources.count() > 1 { Self::SubmissionsAndSources } else { Self::Submissions }
    }

    pub fn covers(self, program: &Program) -> bool {
        match program.kind {
            ProgramKind::Submission(_) => self != Self::Nobody,
            ProgramKind::Source(_) => matches!(self, Self::SubmissionsAndSources | Self::Everybody),
            ProgramKind::Command(_) => self == Self::Everybody,
        }
    }
}

/// Builds programs of every kind.
#[derive(Clone, Copy)]
pub(crate) struct Builder<'a> {
    pub runner: &'a Runner,
    pub confinement: Confinement,
    pub options: BuildOptions<'a>,
}

impl Builder<'_> {
    /// Builds every entry point of `program`.
    ///
    /// A missing compiler is not the program's fault, so it is an error, unless an entry point in
    /// another language is left.
    pub fn build(self, program: &Program) -> Result<Candidates, Error> {
        let folder = Arc::new(temporary_folder()?);
        match &program.kind {
            ProgramKind::Command(words) => self.prepare_command(program, words),
            ProgramKind::Source(path) => self.build_source(program, path, &folder),
            ProgramKind::Submission(submission) => {
                self.build_submission(program, submission, &folder)
            }
        }
    }

    /// A command needs no building, and is its own only entry point.
    fn prepare_command(self, program: &Program, words: &[OsString]) -> Result<Candidates, Error> {
        let invocation = Invocation {
            command: words.to_vec(),
            is_confined: self.confinement.covers(program),
            ..Invocation::default()
        };
        let executable = executable_of_command(invocation, &self.runner.files)
            .map_err(|error| error.in_file(&*program.name))?;

        let compiled = Ok(Built::without_source(executable));
        let entry = EntryPoint { name: String::new(), compiled };
        Ok(Candidates { entries: vec![entry], notes: Vec::new() })
    }

    /// Builds one source file where it lies.
    fn build_source(
        self,
        program: &Program,
        path: &Path,
        folder: &Arc<Temporary>,
    ) -> Result<Candidates, Error> {
        let path = std::path::absolute(path).map_err(|cause| read_failed(program, cause))?;
        let project = Project::read(folder_of(&path), path.file_name().as_slice())
            .map_err(|cause| read_failed(program, cause))?;

        let mut files = own_headers(&path);
        files.push(path.clone());
        self.build_project(program, &project, files, folder)
    }

    /// Copies a submission into `folder`, and builds the copy.
    fn build_submission(
        self,
        program: &Program,
        submission: &Submission,
        folder: &Arc<Temporary>,
    ) -> Result<Candidates, Error> {
        let copy = folder.path().join("submission");
        let unpacked = match unpack(submission, &copy) {
            Ok(unpacked) => unpacked,
            Err(why) => return Ok(Candidates { entries: Vec::new(), notes: vec![why] }),
        };
        let project =
            Project::read(&copy, &unpacked.paths).map_err(|cause| read_failed(program, cause))?;

        let built = self.build_project(program, &project, Vec::new(), folder)?;
        let mut notes = unpacked.notes;
        notes.extend(built.notes);
        if project.sources.is_empty() {
            notes.push(no_source_note(submission));
        } else if built.entries.is_empty() {
            let sources = count(project.sources.len(), "source file");
            notes.push(format!("found no entry point, such as `main`, in {sources}"));
        }
        Ok(Candidates { entries: built.entries, notes })
    }

    /// Builds each entry point in a subfolder of `folder`. In the sandbox, the compiler and the
    /// program may read that folder and `outside_files`.
    fn build_project(
        self,
        program: &Program,
        project: &Project,
        outside_files: Vec<PathBuf>,
        folder: &Arc<Temporary>,
    ) -> Result<Candidates, Error> {
        let mut own_files = vec![folder.path().to_owned()];
        own_files.extend(outside_files);

        let mut entries = Vec::new();
        let mut missing_tool = None;
        for (index, entry) in project.entry_points().into_iter().enumerate() {
            let output = folder.path().join(index.to_string());
            cleanup::uninterrupted(|| fs::create_dir(&output)).map_err(Error::write)?;

            let compilation = Compilation {
                runner: self.runner,
                options: self.options,
                project,
                entry,
                folder,
                output: &output,
                is_confined: self.confinement.covers(program),
                own_files: &own_files,
            };
            match compilation.run() {
                Ok(compiled) => {
                    let name = entry.path.to_string_lossy().replace(MAIN_SEPARATOR, "/");
                    entries.push(EntryPoint { name, compiled });
                }
                Err(error) => missing_tool = Some(error),
            }
        }

        match missing_tool {
            Some(error) if entries.is_empty() => Err(error),
            Some(error) => Ok(Candidates { entries, notes: vec![error.message().to_owned()] }),
            None => Ok(Candidates { entries, notes: Vec::new() }),
        }
    }
}

fn read_failed(program: &Program, cause: std::io::Error) -> Error {
    Error::io("read", cause).in_file(&*program.name)
}

fn no_source_note(submission: &Submission) -> String {
    let mut note = "found no source file in a known language".to_owned();
    let examples: Vec<&str> =
        submission.files.iter().take(EXAMPLE_FILES).map(|file| file.path.as_str()).collect();
    if !examples.is_empty() {
        note += &format!(" among files such as {}", examples.join(", "));
    }
    note
}
