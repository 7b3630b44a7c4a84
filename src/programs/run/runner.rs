//! Running a program once, in the way that a judge would.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::sandbox::{Sandbox, Secrets};
use super::supervisor::{Order, Reply, RunLimits, STDERR, STDIN, STDOUT, Usage};
use crate::model::error::Error;
use crate::model::text::escape;
use crate::output::cleanup::{self, Temporary};
use crate::output::folder_of;

/// The stack of a program that has no memory limit.
pub(in crate::programs) const DEFAULT_STACK: u64 = 256 << 20;

/// Something that can be started.
#[derive(Clone, Debug)]
pub(crate) struct Executable {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// Whether it runs in an empty folder of its own, and not in the current one.
    pub own_folder: bool,
    /// For a compiler: any folder to run in, in place of either, and the one that it builds into.
    pub build_folder: Option<PathBuf>,
    pub build_output: Option<PathBuf>,
    pub environment: Vec<(OsString, OsString)>,
    /// It runs in the sandbox, where it may read these folders of its toolchain and these files of its own.
    pub is_confined: bool,
    pub toolchain: Vec<PathBuf>,
    pub own_files: Vec<PathBuf>,
    /// It has the standard streams, whatever the runner's other programs have.
    pub uses_standard_streams: bool,
    /// It may use this many times the limits on time.
    pub time_factor: f64,
    /// Files that are copied into its own folder, by their relative paths.
    pub copied_files: Vec<PathBuf>,
    /// It may use this many times the memory limit, and this many bytes more for its runtime.
    pub memory_factor: u64,
    pub runtime_memory: u64,
}

impl Executable {
    pub fn new(command: Vec<OsString>) -> Self {
        Self {
            command,
            own_folder: false,
            build_folder: None,
            build_output: None,
            is_confined: false,
            toolchain: Vec::new(),
            own_files: Vec::new(),
            uses_standard_streams: false,
            time_factor: 1.0,
            environment: Vec::new(),
            copied_files: Vec::new(),
            memory_factor: 1,
            runtime_memory: 0,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Runner {
    /// The command that starts a process which calls [`serve`](super::supervisor::serve).
    pub supervisor: Vec<OsString>,
    pub limits: RunLimits,
    pub files: NamedFiles,
    /// The path of the input is the program's first argument.
    pub passes_input_path: bool,
    pub secrets: Secrets,
}

/// The files that a program reads and writes in its own folder. `None` is the standard stream.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

impl NamedFiles {
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.input.iter().chain(&self.output)
    }
}

/// A finished run. Its files last as long as this does.
pub(in crate::programs) struct FinishedRun {
    pub usage: Usage,
    folder: Temporary,
    /// The file that the program was to write its answer in. It may not exist.
    pub output: PathBuf,
}

fn temporary_failed(cause: io::Error) -> Error {
    Error::io("use a temporary folder", cause)
}

impl Runner {
    /// The limits on time for `program`. Its memory limit is the one that is stated.
    pub fn limits_for(&self, program: &Executable) -> RunLimits {
        let scaled = |time: Duration| {
            Duration::try_from_secs_f64(time.as_secs_f64() * program.time_factor).unwrap_or(time)
        };
        RunLimits {
            wall_time: scaled(self.limits.wall_time),
            cpu_time: self.limits.cpu_time.map(scaled),
            ..self.limits
        }
    }

    /// Runs `program` once, on the text that `write_input` writes.
    pub(in crate::programs) fn run(
        &self,
        program: &Executable,
        write_input: impl FnOnce(&mut File) -> Result<(), Error>,
        most_output: u64,
    ) -> Result<FinishedRun, Error> {
        let folder = temporary_folder()?;
        let (top, work) = (folder.path(), folder.path().join("work"));
        let named = |name: &Option<String>| {
            name.as_ref().filter(|_| !program.uses_standard_streams).map(|name| work.join(name))
        };
        let input = named(&self.files.input).unwrap_or_else(|| top.join(STDIN));
        let create = || {
            fs::create_dir(&work)?;
            for path in &program.copied_files {
                fs::create_dir_all(folder_of(&work.join(path)))?;
                fs::copy(path, work.join(path))?;
            }
            File::create(top.join(STDIN)).and_then(|_| File::create(&input))
        };
        write_input(&mut cleanup::uninterrupted(create).map_err(temporary_failed)?)?;
        let output = named(&self.files.output).unwrap_or_else(|| top.join(STDOUT));

        let own_folder =
            program.own_folder || program.is_confined || self.files.names().next().is_some();
        let working_folder = program.build_folder.clone().or(own_folder.then(|| work.clone()));
        // A program may open its standard streams again, by names such as `/dev/stdout`.
        let own = [&program.own_files[..], &[top.join(STDIN)]].concat();
        let writable: Vec<PathBuf> = working_folder
            .iter()
            .chain(&program.build_output)
            .cloned()
            .chain([STDOUT, STDERR].map(|name| top.join(name)))
            .collect();
        let argument = (self.passes_input_path && !program.uses_standard_streams)
            .then(|| input.clone().into());
        let order = Order {
            sandbox: program.is_confined.then(|| {
                Sandbox::new(
                    &self.secrets,
                    &program.toolchain,
                    &own,
                    &writable,
                    program.build_output.is_some(),
                )
            }),
            command: program.command.iter().cloned().chain(argument).collect(),
            folder: top.into(),
            working_folder: working_folder.map(OsString::from),
            output: output.clone().into(),
            most_output,
            stack: self.limits.memory.unwrap_or(DEFAULT_STACK),
            environment: program.environment.clone(),
            limits: RunLimits {
                memory: self.limits.memory.map(|bytes| {
                    bytes
                        .saturating_mul(program.memory_factor)
                        .saturating_add(program.runtime_memory)
                }),
                ..self.limits_for(program)
            },
        };
        let name = escape(program.command.first().map_or(b"", |word| word.as_encoded_bytes()));
        let reply =
            self.supervise(&order).map_err(|cause| Error::io("run it", cause).in_file(&*name))?;
        let usage =
            reply.map_err(|why| Error::io("start it", io::Error::other(why)).in_file(&*name))?;
        Ok(FinishedRun { usage, folder, output })
    }

    fn supervise(&self, order: &Order) -> io::Result<Reply> {
        let (program, arguments) =
            self.supervisor.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut supervisor = command.spawn()?;
        // Its input stays open for as long as the run is wanted.
        let mut input = supervisor.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        input.write_all((serde_json::to_string(order)? + "\n").as_bytes())?;
        serde_json::from_slice(&supervisor.wait_with_output()?.stdout)
            .map_err(|_| io::Error::other("the process that watches it was stopped"))
    }
}

/// A new folder in the system's place for temporary files.
pub(crate) fn temporary_folder() -> Result<Temporary, Error> {
    std::path::absolute(std::env::temp_dir())
        .and_then(|top| Temporary::folder(&top))
        .map_err(temporary_failed)
}

impl FinishedRun {
    /// What the program wrote on standard error, without the middle of a very long text.
    pub fn stderr(&self) -> Vec<u8> {
        const KEPT: usize = super::supervisor::STDERR_START as usize / 2;
        let mut text = fs::read(self.folder.path().join(STDERR)).unwrap_or_default();
        if text.len() > 2 * KEPT {
            text.splice(KEPT..text.len() - KEPT, *b"\n");
        }
        text
    }

    /// Replaces each CR LF in the output by LF.
    pub fn unify_line_ends(&mut self) -> Result<(), Error> {
        let Ok(printed) = File::open(&self.output) else { return Ok(()) };
        self.output = self.folder.path().join("unified");
        let copy = || {
            let (mut printed, mut line) = (BufReader::new(printed), Vec::new());
            let mut unified =
                BufWriter::new(cleanup::uninterrupted(|| File::create(&self.output))?);
            while printed.read_until(b'\n', &mut line)? > 0 {
                if line.ends_with(b"\r\n") {
                    line.remove(line.len() - 2);
                }
                unified.write_all(&line)?;
                line.clear();
            }
            unified.flush()
        };
        copy().map_err(temporary_failed)
    }

    /// The first bytes of the output.
    pub fn output_start(&self, len: u64) -> Vec<u8> {
        let mut start = Vec::new();
        let _ = File::open(&self.output).and_then(|file| file.take(len).read_to_end(&mut start));
        start
    }

    pub fn printed_anything(&self) -> bool {
        self.folder.path().join(STDOUT).metadata().is_ok_and(|file| file.len() > 0)
    }

    /// The names of the files in the program's own folder, sorted.
    pub fn files_written(&self) -> Vec<String> {
        let entries = self.folder.path().join("work").read_dir().into_iter().flatten().flatten();
        let mut names: Vec<String> =
            entries.map(|entry| escape(entry.file_name().as_encoded_bytes())).collect();
        names.sort();
        names
    }
}
