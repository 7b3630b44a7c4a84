//! Building a program once, with the compiler on the PATH. Compilers run under the same supervision as
//! programs, since a source can make one loop, fill the memory or read a file too.

use std::ffi::OsString;
use std::fs;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::commands::{BuildStep, Ingredients};
use super::language::{Language, extension, installation};
use super::program::{Kind, Program};
use super::project::{Project, Source};
use crate::compress::{SIGNATURE_LEN, packed_kind};
use crate::model::command_line::CommandLine;
use crate::model::error::Error;
use crate::model::text::{count, escape, escape_path};
use crate::output::cleanup::{self, Temporary};
use crate::output::folder_of;
use crate::programs::run::runner::{Executable, NamedFiles, Runner, temporary_folder};
use crate::programs::run::supervisor::{Exit, RunLimits};

const LIMITS: RunLimits = RunLimits {
    wall_time: Duration::from_secs(120),
    cpu_time: Some(Duration::from_secs(60)),
    memory: Some(4 << 30),
};
/// The sanitizers keep about this many bytes for each that a program uses.
const SANITIZER_OVERHEAD: u64 = 4;
const PAST_LIMITS: &[u8] = b"error: the compiler ran past its limits of time or memory";

/// A program that can be run. Its files last as long as this does.
#[derive(Debug)]
pub(crate) struct Built {
    pub executable: Executable,
    pub build_command: Option<String>,
    /// What the compiler said, though it built the program.
    pub warnings: Vec<u8>,
    /// These three are what its source suggests about how it wants to be run.
    pub(in crate::programs) language: Option<Language>,
    pub(in crate::programs) mentioned_files: NamedFiles,
    pub(in crate::programs) takes_argument: bool,
    _folder: Option<Arc<Temporary>>,
}

/// The compiler's report, where it refused the source.
pub(crate) type Compiled = Result<Built, Vec<u8>>;

/// Each entry point of a program, by its path within a submission, with what came of building it.
#[derive(Default)]
pub(crate) struct Candidates {
    pub entries: Vec<(String, Compiled)>,
    /// What was left out of a submission, and if there is no entry point, why.
    pub notes: Vec<String>,
}

/// Which programs are built and run in the sandbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Confinement {
    Nobody,
    Classes,
    Everybody,
}

#[derive(Clone, Copy)]
pub(crate) struct Compiler<'a> {
    pub runner: &'a Runner,
    pub sanitize: bool,
    pub confinement: Confinement,
    pub time_factors: &'a [(Language, f64)],
}

impl Compiler<'_> {
    /// A missing compiler is an error, and not the program's fault.
    pub fn build(self, program: &Program) -> Result<Candidates, Error> {
        let is_confined = self.confinement == Confinement::Everybody
            || (self.confinement == Confinement::Classes && program.student.is_some());
        let failed = |cause| Error::io("read", cause).in_file(&*program.name);
        let (folder, mut candidates) = (Arc::new(temporary_folder()?), Candidates::default());
        let mut own_files = vec![folder.path().to_owned()];
        let project = match &program.kind {
            Kind::Command(words) => {
                let executable = self
                    .user_command(words, is_confined)
                    .map_err(|error| error.in_file(&*program.name))?;
                let (build_command, warnings, language, mentioned_files, takes_argument, _folder) =
                    Default::default();
                let built = Built {
                    executable,
                    build_command,
                    warnings,
                    language,
                    mentioned_files,
                    takes_argument,
                    _folder,
                };
                return Ok(Candidates {
                    entries: vec![(String::new(), Ok(built))],
                    notes: Vec::new(),
                });
            }
            Kind::Source(path) => {
                let path = std::path::absolute(path).map_err(failed)?;
                own_files
                    .extend(program.files().iter().filter_map(|file| file.canonicalize().ok()));
                Project::read(folder_of(&path), path.file_name().as_slice()).map_err(failed)?
            }
            Kind::Submission(submission) => {
                let copy = folder.path().join("submission");
                let unpacked = match submission.unpack(&copy) {
                    Ok(unpacked) => unpacked,
                    Err(why) => return Ok(Candidates { entries: Vec::new(), notes: vec![why] }),
                };
                candidates.notes = unpacked.notes;
                Project::read(&copy, &unpacked.paths).map_err(failed)?
            }
        };
        let mut missing_tool = None;
        for (index, entry) in project.entry_points().into_iter().enumerate() {
            let output = folder.path().join(index.to_string());
            cleanup::uninterrupted(|| fs::create_dir(&output)).map_err(Error::write)?;
            let template = Executable {
                is_confined,
                own_files: own_files.clone(),
                ..Executable::new(Vec::new())
            };
            match self.build_entry(&project, entry, &output, template, &folder) {
                Ok(compiled) => candidates.entries.push((
                    entry.path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
                    compiled,
                )),
                Err(error) => missing_tool = Some(error),
            }
        }
        match (missing_tool, &program.kind) {
            (Some(error), _) if candidates.entries.is_empty() => return Err(error),
            (Some(error), _) => candidates.notes.push(error.message().to_owned()),
            (None, Kind::Submission(submission)) if project.sources.is_empty() => {
                let names: Vec<&str> =
                    submission.files.iter().take(3).map(|file| &*file.path).collect();
                let among = if names.is_empty() {
                    String::new()
                } else {
                    format!(" among files such as {}", names.join(", "))
                };
                candidates.notes.push(format!("found no source file in a known language{among}"));
            }
            _ if candidates.entries.is_empty() => candidates.notes.push(format!(
                "found no entry point, such as `main`, in {}",
                count(project.sources.len(), "source file")
            )),
            _ => {}
        }
        Ok(candidates)
    }

    /// `template` says how both the compiler and the program are confined.
    fn build_entry(
        self,
        project: &Project,
        entry: &Source,
        output: &Path,
        template: Executable,
        folder: &Arc<Temporary>,
    ) -> Result<Compiled, Error> {
        let (language, row) = (entry.language, entry.language.row());
        let recipe = match (Ingredients {
            project,
            entry,
            output,
            sanitize: self.sanitize,
            memory: self.runner.limits.memory,
        })
        .recipe()
        {
            Ok(recipe) => recipe,
            Err(cause) => {
                return Ok(Err(format!(
                    "error: its files cannot be given the names that they need: {cause}"
                )
                .into_bytes()));
            }
        };
        let tool = row.tool.find();
        let mut template = Executable {
            toolchain: [tool.folders, recipe.folders].concat(),
            environment: recipe.environment,
            ..template
        };
        template.environment.push(("ONLINE_JUDGE".into(), "1".into()));
        let mut compiler = template.clone();
        compiler.environment.push(("TMPDIR".into(), output.into()));
        // Outside the sandbox a compiler stays in the current folder, which the user's flags may refer to.
        compiler.build_folder = recipe
            .build_folder
            .filter(|path| !template.is_confined || path.starts_with(folder.path()));
        compiler.build_folder =
            compiler.build_folder.or(template.is_confined.then(|| output.to_owned()));
        compiler.build_output = Some(output.to_owned());
        // Messages name files as the submission does.
        let within = format!("{}{}", project.folder.display(), std::path::MAIN_SEPARATOR);
        let shorten = |text: &str| {
            [&*within, &format!("{}/sources/", output.display()), &format!("{}/", output.display())]
                .iter()
                .fold(text.to_owned(), |text, path| text.replace(path, ""))
        };
        let compile = |arguments: &[OsString]| {
            let command = [&tool.command, arguments].concat();
            let (is_built, said) = self.run(
                &Executable { command: command.clone(), ..compiler.clone() },
                row.tool.variable,
            )?;
            Ok::<_, Error>((
                is_built.then(|| shorten(&CommandLine::for_report(command).to_string())),
                shorten(&String::from_utf8_lossy(&said)).into_bytes(),
            ))
        };
        if let Some((None, report)) = recipe.preparation.as_deref().map(compile).transpose()? {
            return Ok(Err(report));
        }
        let mut first_report = None;
        for forms in &recipe.attempts {
            for BuildStep { arguments, standard } in forms {
                let (build_command, said) = compile(arguments)?;
                if build_command.is_some() {
                    let is_sanitized =
                        self.sanitize && matches!(language, Language::C | Language::Cpp);
                    template.environment.push(("ASAN_OPTIONS".into(), "detect_leaks=0".into()));
                    let executable = Executable {
                        command: recipe.run,
                        own_folder: true,
                        memory_factor: if is_sanitized { SANITIZER_OVERHEAD } else { 1 },
                        runtime_memory: row.runtime_memory,
                        time_factor: self
                            .time_factors
                            .iter()
                            .rfind(|factor| factor.0 == language)
                            .map_or(1.0, |factor| factor.1),
                        ..template
                    };
                    let texts = || {
                        [entry]
                            .into_iter()
                            .chain(project.others(entry).filter(|other| !other.has_main()))
                            .map(|source| &*source.text)
                    };
                    let takes_argument =
                        row.argument_marks.iter().any(|mark| entry.text.contains(mark));
                    let (mentioned_files, _folder) =
                        (files_mentioned(texts()), Some(Arc::clone(folder)));
                    return Ok(Ok(Built {
                        executable,
                        build_command,
                        warnings: said,
                        language: Some(language),
                        mentioned_files,
                        takes_argument,
                        _folder,
                    }));
                } else if said == PAST_LIMITS {
                    return Ok(Err(said));
                } else if standard.is_empty()
                    || !String::from_utf8_lossy(&said)
                        .lines()
                        .next()
                        .is_some_and(|line| line.contains(standard) && line.contains("error"))
                {
                    // The compiler knows this standard, so the fault is in the source.
                    first_report.get_or_insert(said);
                    break;
                }
            }
        }
        Ok(Err(first_report.unwrap_or_default()))
    }

    /// Runs a compiler, and returns whether it succeeded and what it said.
    fn run(self, compiler: &Executable, variable: &str) -> Result<(bool, Vec<u8>), Error> {
        let name = escape(compiler.command.first().map_or(b"", |word| word.as_encoded_bytes()));
        let runner = Runner {
            limits: LIMITS,
            files: NamedFiles::default(),
            passes_input_path: false,
            ..self.runner.clone()
        };
        let run = runner.run(compiler, |_| Ok(()), 1 << 20).map_err(|error| {
            let message = format!(
                "cannot build with `{name}`: {}",
                error.io_error().map_or(String::new(), ToString::to_string)
            );
            Error::usage(message)
                .with_help(format_args!("install `{name}`, or name another in {variable}"))
        })?;
        Ok(match run.usage.exit {
            Exit::Success => (true, run.stderr()),
            Exit::Failure(_) | Exit::Killed(_) => (false, run.stderr()),
            _ => (false, PAST_LIMITS.to_vec()),
        })
    }

    /// A command as the user typed it. One that has named files or is confined runs in a folder of its own, so
    /// its words must be made to work from there.
    fn user_command(self, words: &[OsString], is_confined: bool) -> Result<Executable, Error> {
        let mut executable = Executable { is_confined, ..Executable::new(words.to_vec()) };
        if is_confined && let Some(first) = executable.command.first_mut() {
            let tools = <Language as strum::VariantArray>::VARIANTS
                .iter()
                .map(|language| language.row().tool);
            // An interpreter's command may be a shim, which could not find the real one from within the sandbox.
            if let Some(known) =
                tools.into_iter().find(|tool| *first == tool.usual).map(|tool| tool.find())
            {
                (*first, executable.toolchain) = (known.command[0].clone(), known.folders);
            }
            executable.toolchain.extend(installation(first.as_ref()));
        }
        let mut has_program = false;
        for (index, word) in executable.command.iter_mut().enumerate() {
            let path = PathBuf::from(&*word);
            if !path.is_file() || (index == 0 && path.components().count() == 1) {
                continue;
            } else if index == 0 {
                refuse_archive(&path)?;
            }
            let names: Vec<_> =
                path.components().filter(|part| *part != Component::CurDir).collect();
            let is_named_file = matches!(names[..], [only] if self.runner.files.names().any(|name| only.as_os_str() == &**name));
            if is_named_file || (!is_confined && self.runner.files.names().next().is_none()) {
                continue;
            }
            // The program stays where it is, beside what it imports. It gets a copy of any other
            // file, so that it cannot overwrite the user's.
            let is_program =
                !std::mem::replace(&mut has_program, true) || Language::of(&path).is_some();
            if is_program || !names.iter().all(|part| matches!(part, Component::Normal(_))) {
                *word =
                    std::path::absolute(&path).map_err(|cause| Error::io("find it", cause))?.into();
                executable.own_files.push(PathBuf::from(&*word));
            } else {
                executable.copied_files.push(path);
            }
        }
        Ok(executable)
    }
}

/// An archive is never executed, since the system might hand it to a shell.
fn refuse_archive(path: &Path) -> Result<(), Error> {
    let mut start = Vec::new();
    let _ = fs::File::open(path)
        .and_then(|file| file.take(SIGNATURE_LEN as u64).read_to_end(&mut start));
    match packed_kind(&start).or((extension(path) == "zip").then_some("a zip archive")) {
        Some(kind) => Err(Error::usage(format_args!("found {kind}, expected a program"))
            .with_help("unpack it, and give its folder")
            .in_file(&*escape_path(path))),
        None => Ok(()),
    }
}

/// The first quoted names in some sources that look like those of an input and of an output.
fn files_mentioned<'a>(sources: impl Iterator<Item = &'a str>) -> NamedFiles {
    let is_file_name = |text: &&str| {
        ["in", "inp", "out", "txt", "dat"].contains(&&*extension(text))
            && text.chars().all(|letter| letter.is_ascii_alphanumeric() || "._-".contains(letter))
    };
    let names = sources.flat_map(|text| text.split(['"', '\''])).filter(is_file_name);
    let (outputs, inputs): (Vec<&str>, Vec<&str>) =
        names.partition(|name| name.to_lowercase().contains("out"));
    let [input, output] = [inputs, outputs].map(|names| names.first().map(|&name| name.to_owned()));
    NamedFiles { input, output }
}
