//! Building each entry point of a program once.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::built::{Built, Candidates, EntryPoint};
use super::compile::{BuildOptions, Compilation};
use super::flags::{CompilerFlags, Sanitizers};
use super::other_files::{holds_unrunnable_source, may_hold_program};
use super::program::{Program, ProgramKind, own_headers};
use super::project::{Project, entry_points, matches_entry, unused_java_sources};
use super::submission::Submission;
use super::unpack::unpack;
use super::user_command::executable_of_command;
use crate::model::error::Error;
use crate::model::text::{count, first_few};
use crate::output::cleanup::{self, Temporary};
use crate::output::folder_of;
use crate::programs::run::executable::{Executable, Invocation};
use crate::programs::run::folder::temporary_folder;
use crate::programs::run::io::Io;
use crate::programs::run::runner::Runner;

/// A submission with more entry points than this is not run.
const MAX_ENTRY_POINTS: usize = 50;
/// The number of files that are named when a submission has no source among them.
const EXAMPLE_FILES: usize = 3;

/// Which programs are built and run in the sandbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Confinement {
    None,
    /// The students of a class, and any other folder or zip of sources.
    Submissions,
    SubmissionsAndSources,
    All,
}

impl Confinement {
    /// The default for judging `programs`. Several sources are taken for a class.
    pub fn for_judging(programs: &[Program]) -> Self {
        let sources =
            programs.iter().filter(|program| matches!(program.kind, ProgramKind::Source { .. }));
        if sources.count() > 1 { Self::SubmissionsAndSources } else { Self::Submissions }
    }

    pub fn covers(self, program: &Program) -> bool {
        match program.kind {
            ProgramKind::Submission(_) => self != Self::None,
            ProgramKind::Source { .. } => matches!(self, Self::SubmissionsAndSources | Self::All),
            ProgramKind::Command(_) => self == Self::All,
        }
    }
}

/// Builds programs of every kind.
#[derive(Clone, Copy)]
pub(crate) struct Builder<'a> {
    pub runner: &'a Runner,
    pub confinement: Confinement,
    /// How every program is set up to take its input.
    pub io: &'a Io,
    /// The user's patterns that choose among the entry points of a submission.
    pub entry_patterns: &'a [String],
    pub options: BuildOptions<'a>,
}

impl Builder<'_> {
    /// Builds every entry point of `program`. A missing compiler is not the program's fault, so it
    /// is an error.
    pub fn build(self, program: &Program) -> Result<Candidates, Error> {
        let folder = Arc::new(temporary_folder()?);
        match &program.kind {
            ProgramKind::Command(words) => self.prepare_command(program, words),
            ProgramKind::Source { path, .. } => self.build_source(program, path, &folder),
            ProgramKind::Submission(submission) => {
                self.build_submission(program, submission, &folder)
            }
        }
    }

    /// Builds the entry point called `entry_name` again, with `-O0` and the sanitizers. It is run in
    /// the same way as the `usual` build. It is `None` if the compiler refuses.
    pub fn build_sanitized(
        mut self,
        program: &Program,
        entry_name: &str,
        usual: &Built,
    ) -> Result<Option<Built>, Error> {
        self.options.sanitizers = Sanitizers::Unoptimised;
        let entries = self.build(program)?.entries;
        let same_entry = entries.into_iter().find(|entry| entry.name == entry_name);
        let Some(Ok(mut built)) = same_entry.map(|entry| entry.compiled) else { return Ok(None) };

        let Executable { invocation, allowance, .. } = built.executable;
        built.executable = Executable { invocation, allowance, ..usual.executable.clone() };
        Ok(Some(built))
    }

    /// A command needs no building, and is its own only entry point.
    fn prepare_command(self, program: &Program, words: &[OsString]) -> Result<Candidates, Error> {
        let invocation = Invocation {
            command: words.to_vec(),
            is_confined: self.confinement.covers(program),
            ..Invocation::default()
        };
        let executable = executable_of_command(invocation, self.io)
            .map_err(|error| error.in_file(&*program.name))?;

        let compiled = Ok(Built::without_source(executable));
        let entry = EntryPoint { name: String::new(), source: 0, compiled };
        Ok(Candidates { entries: vec![entry], ..Candidates::default() })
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
        let only_source = 0;
        let entries = self.build_entries(program, &project, &[only_source], files, folder)?;
        Ok(Candidates { entries, sources: project.sources, ..Candidates::default() })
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
            Err(why) => return Ok(Candidates { notes: vec![why], ..Candidates::default() }),
        };
        let project =
            Project::read(&copy, &unpacked.paths).map_err(|cause| read_failed(program, cause))?;

        let mut notes = unpacked.notes;
        let mut starts = entry_points(&project.sources, &program.name, self.entry_patterns);
        if project.sources.is_empty() {
            notes.push(no_source_note(submission));
        } else if starts.is_empty() {
            let how_many = count(project.sources.len(), "source file");
            notes.push(format!("found no entry point, such as `main`, in {how_many}"));
        } else if starts.len() > MAX_ENTRY_POINTS {
            notes.push(format!("it has more than {MAX_ENTRY_POINTS} entry points"));
            starts.clear();
        }
        let unused = unused_java_sources(&project.sources);
        if project.sources.len() > 1 && !unused.is_empty() {
            notes.push(format!("sources without `main` that nothing uses: {}", first_few(&unused)));
        }

        let entries = self.build_entries(program, &project, &starts, Vec::new(), folder)?;
        let is_chosen =
            |entry: &EntryPoint| matches_entry(self.entry_patterns, &program.name, &entry.name);
        let paths = &unpacked.paths;
        Ok(Candidates {
            unrunnable_source: paths
                .iter()
                .find(|path| holds_unrunnable_source(path, &project))
                .cloned(),
            other_file: paths.iter().find(|path| may_hold_program(path)).cloned(),
            is_entry_chosen: entries.iter().any(is_chosen),
            entries,
            sources: project.sources,
            notes,
        })
    }

    /// Builds the sources whose indices are `starts`, each in a subfolder of `folder`. In the sandbox, the
    /// compiler and the program may read that folder and `outside_files`.
    fn build_entries(
        self,
        program: &Program,
        project: &Project,
        starts: &[usize],
        outside_files: Vec<PathBuf>,
        folder: &Arc<Temporary>,
    ) -> Result<Vec<EntryPoint>, Error> {
        let mut own_files = vec![folder.path().to_owned()];
        own_files.extend(outside_files);

        let flags = match &program.kind {
            ProgramKind::Source { flags, .. } => flags.clone(),
            ProgramKind::Submission(_) | ProgramKind::Command(_) => CompilerFlags::default(),
        };

        let mut entries = Vec::new();
        for &index in starts {
            let entry = &project.sources[index];
            let output = folder.path().join(index.to_string());
            cleanup::uninterrupted(|| fs::create_dir(&output)).map_err(Error::write)?;

            let compilation = Compilation {
                runner: self.runner,
                options: self.options,
                project,
                entry,
                flags: &flags,
                io: self.io,
                folder,
                output: &output,
                is_confined: self.confinement.covers(program),
                own_files: &own_files,
            };
            entries.push(EntryPoint {
                name: entry.name(),
                source: index,
                compiled: compilation.run()?,
            });
        }
        Ok(entries)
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
