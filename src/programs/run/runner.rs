//! Preparing one run in the way that a judge would, and handing it to a supervisor process.

use std::ffi::OsString;
use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use super::executable::{CompilerCall, Executable, Invocation};
use super::folder::{FinishedRun, RunFolder};
use super::io::{Io, Paths};
use super::protocol::{RunLimits, RunRequest, STDERR, STDIN, STDOUT};
use super::sandbox::{Occupant, Sandbox};
use super::supervision::{PipedRun, Supervision};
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
        write_input(&mut folder.prepare(
            &program.created_folders,
            &program.copied_files,
            &input,
        )?)?;

        if files.input.is_some() {
            folder.type_lines(&program.typed_lines())?;
        }

        let mut request = self.request_for(program, &folder, max_output_bytes);
        match paths {
            Paths::NotGiven | Paths::Typed => {}
            Paths::InputArgument => request.command.push(input.into()),
            Paths::TwoArguments => request.command.extend([input.into(), request.output.clone()]),
        }
        let name = program.invocation.name();
        Supervision::with_files(&self.supervisor, &request, folder, name)?.wait_for_program()
    }

    /// Starts `program`, which must use its standard streams, with a pipe for each of them.
    pub fn start_piped(&self, program: &Executable) -> Result<PipedRun, Error> {
        let folder = RunFolder::new()?;
        let unused_input = folder.stream_path(STDIN);
        folder.prepare(&program.created_folders, &program.copied_files, &unused_input)?;
        // The caller limits the output, of which nothing is stored.
        let request = self.request_for(program, &folder, 0);

        Supervision::with_pipes(&self.supervisor, &request, folder, program.invocation.name())
    }

    fn request_for(
        &self,
        program: &Executable,
        folder: &RunFolder,
        max_output_bytes: u64,
    ) -> RunRequest {
        let invocation = &program.invocation;
        let files = &program.io.files;
        let needs_own_folder =
            program.has_own_folder || invocation.is_confined || !files.is_empty();
        let working_folder = if needs_own_folder { Some(folder.work_path()) } else { None };
        let writable = working_folder.as_slice().to_vec();

        let mut limits = self.limits_for(program);
        limits.memory = limits.memory.map(|stated| program.allowance.memory_limit(stated));

        RunRequest {
            command: invocation.command.clone(),
            environment: invocation.environment.clone(),
            folder: folder.path().into(),
            working_folder: working_folder.map(OsString::from),
            output: folder.path_of(files.output.as_deref(), STDOUT).into(),
            max_output_bytes,
            stack_bytes: self.limits.memory.unwrap_or(DEFAULT_STACK),
            limits,
            sandbox: self.sandbox_for(invocation, Occupant::Program, folder, writable),
        }
    }

    /// Runs a compiler once, with no input and within limits of its own.
    pub fn run_compiler(&self, compiler: &CompilerCall) -> Result<FinishedRun, Error> {
        let folder = RunFolder::new()?;
        folder.prepare(&[], &[], &folder.stream_path(STDIN))?;

        let mut writable = compiler.working_folder.as_slice().to_vec();
        writable.push(compiler.output_folder.clone());

        let invocation = &compiler.invocation;
        let request = RunRequest {
            command: invocation.command.clone(),
            environment: invocation.environment.clone(),
            folder: folder.path().into(),
            working_folder: compiler.working_folder.clone().map(OsString::from),
            output: folder.stream_path(STDOUT).into(),
            max_output_bytes: MAX_COMPILER_OUTPUT,
            stack_bytes: MAX_COMPILER_MEMORY,
            limits: COMPILER_LIMITS,
            sandbox: self.sandbox_for(invocation, Occupant::Compiler, &folder, writable),
        };
        Supervision::with_files(&self.supervisor, &request, folder, invocation.name())?.wait()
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
}
