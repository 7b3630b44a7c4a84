//! Preparing one run in the way that a judge would, and handing it to a supervisor process.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::executable::{CompilerCall, Executable, Invocation};
use super::folder::{FinishedRun, RunFolder};
use super::io::{Io, Paths};
use super::protocol::{Exit, Reply, RunLimits, RunRequest, STDERR, STDIN, STDOUT, Usage};
use super::sandbox::{Occupant, Sandbox};
use crate::model::error::Error;

/// The stack size of a program that has no memory limit, in bytes.
pub(crate) const DEFAULT_STACK: u64 = 256 << 20;

const MAX_COMPILER_MEMORY: u64 = 4 << 30;
const MAX_COMPILER_OUTPUT: u64 = 1 << 20;
const COMPILER_LIMITS: RunLimits = RunLimits {
    wall_time: Duration::from_secs(120),
    cpu_time: Some(Duration::from_secs(60)),
    memory: Some(MAX_COMPILER_MEMORY),
};

/// The settings that all runs of one command share.
#[derive(Clone, Debug)]
pub(crate) struct Runner {
    /// The command that starts a process which calls [`serve`](super::supervisor::serve).
    pub supervisor: Vec<OsString>,
    /// The limits as they are stated, before any program's allowance.
    pub limits: RunLimits,
    /// The paths that no confined program may read, even within the system or a toolchain.
    pub secrets: Vec<PathBuf>,
}

impl Runner {
    /// Keeps confined programs from reading `path`, or anything in it.
    pub fn hide(&mut self, path: impl Into<PathBuf>) {
        self.secrets.push(path.into());
    }

    /// The limits for `program`, as reports give them. The times include its allowance, but the
    /// memory does not.
    pub fn limits_for(&self, program: &Executable) -> RunLimits {
        if program.is_unlimited {
            return RunLimits { wall_time: Duration::MAX, cpu_time: None, memory: None };
        }
        let scale = |time: Duration| {
            let seconds = time.as_secs_f64() * program.allowance.time_factor;
            Duration::try_from_secs_f64(seconds).unwrap_or(time)
        };
        RunLimits {
            wall_time: scale(self.limits.wall_time),
            cpu_time: self.limits.cpu_time.map(scale),
            memory: self.limits.memory,
        }
    }

    /// Runs `program` once, on the text that `write_input` writes.
    pub fn run_program(
        &self,
        program: &Executable,
        write_input: impl FnOnce(&mut File) -> Result<(), Error>,
        max_output_bytes: u64,
    ) -> Result<FinishedRun, Error> {
        let folder = RunFolder::new()?;
        let Io { files, paths } = &program.io;
        let input = folder.path_of(files.input.as_deref(), STDIN);
        let output = folder.path_of(files.output.as_deref(), STDOUT);
        write_input(&mut folder.prepare(
            &program.created_folders,
            &program.copied_files,
            &input,
        )?)?;

        let invocation = &program.invocation;
        let mut command = invocation.command.clone();
        match paths {
            Paths::NotGiven | Paths::Typed => {}
            Paths::InputArgument => command.push(input.into()),
            Paths::TwoArguments => command.extend([input.into(), output.clone().into()]),
        }
        if files.input.is_some() {
            folder.type_lines(&program.typed_lines())?;
        }

        let needs_own_folder =
            program.has_own_folder || invocation.is_confined || !files.is_empty();
        let working_folder = if needs_own_folder { Some(folder.work_path()) } else { None };
        let writable = working_folder.as_slice().to_vec();

        let mut limits = self.limits_for(program);
        limits.memory = limits.memory.map(|stated| program.allowance.memory_limit(stated));

        let request = RunRequest {
            command,
            environment: invocation.environment.clone(),
            folder: folder.path().into(),
            working_folder: working_folder.map(OsString::from),
            output: output.clone().into(),
            max_output_bytes,
            stack_bytes: self.limits.memory.unwrap_or(DEFAULT_STACK),
            limits,
            sandbox: self.sandbox_for(invocation, Occupant::Program, &folder, writable),
        };
        let usage = self.supervise(&request, &invocation.name())?;

        let mut run = FinishedRun { usage, output, folder };
        if limits.memory.is_some() && has_filled_java_heap(&run) {
            run.usage.exit = Exit::PastMemory;
        }
        Ok(run)
    }

    /// Runs a compiler once, with no input and within limits of its own.
    pub fn run_compiler(&self, compiler: &CompilerCall) -> Result<FinishedRun, Error> {
        let folder = RunFolder::new()?;
        folder.prepare(&[], &[], &folder.stream_path(STDIN))?;
        let output = folder.stream_path(STDOUT);

        let mut writable = compiler.working_folder.as_slice().to_vec();
        writable.push(compiler.output_folder.clone());

        let invocation = &compiler.invocation;
        let request = RunRequest {
            command: invocation.command.clone(),
            environment: invocation.environment.clone(),
            folder: folder.path().into(),
            working_folder: compiler.working_folder.clone().map(OsString::from),
            output: output.clone().into(),
            max_output_bytes: MAX_COMPILER_OUTPUT,
            stack_bytes: MAX_COMPILER_MEMORY,
            limits: COMPILER_LIMITS,
            sandbox: self.sandbox_for(invocation, Occupant::Compiler, &folder, writable),
        };
        let usage = self.supervise(&request, &invocation.name())?;
        Ok(FinishedRun { usage, output, folder })
    }

    /// The sandbox for one run, unless `invocation` is not confined.
    fn sandbox_for(
        &self,
        invocation: &Invocation,
        occupant: Occupant,
        folder: &RunFolder,
        mut writable: Vec<PathBuf>,
    ) -> Option<Sandbox> {
        if !invocation.is_confined {
            return None;
        }

        // A program may open its standard streams again, by names such as `/dev/stdout`.
        let mut own_files = invocation.own_files.clone();
        own_files.push(folder.stream_path(STDIN));
        writable.push(folder.stream_path(STDOUT));
        writable.push(folder.stream_path(STDERR));

        Some(Sandbox::new(occupant, &self.secrets, &invocation.toolchain, &own_files, &writable))
    }

    /// Has a supervisor carry out `request`. Errors name the program as `name`.
    fn supervise(&self, request: &RunRequest, name: &str) -> Result<Usage, Error> {
        match self.ask_supervisor(request) {
            Ok(Ok(usage)) => Ok(usage),
            Ok(Err(why)) => Err(Error::io("start it", io::Error::other(why)).in_file(name)),
            Err(cause) => Err(Error::io("run it", cause).in_file(name)),
        }
    }

    fn ask_supervisor(&self, request: &RunRequest) -> io::Result<Reply> {
        let (program, arguments) =
            self.supervisor.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut supervisor = command.spawn()?;

        // The supervisor stops the program when this pipe closes, so it is held until the reply.
        let mut pipe = supervisor.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let line = serde_json::to_string(request)? + "\n";
        pipe.write_all(line.as_bytes())?;

        let reply = supervisor.wait_with_output()?.stdout;
        serde_json::from_slice(&reply)
            .map_err(|_| io::Error::other("the process that watches it was stopped"))
    }
}

/// Java is held to the memory limit by the size of its heap, so it ends by itself.
fn has_filled_java_heap(run: &FinishedRun) -> bool {
    matches!(run.usage.exit, Exit::Failure(_))
        && memchr::memmem::find(&run.stderr(), b"OutOfMemoryError").is_some()
}
