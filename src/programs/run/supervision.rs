//! fieldsweep's side of one supervisor process: starting it, and waiting for its reply.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use super::folder::{FinishedRun, RunFolder};
use super::pipes::{Ends, Pipes};
use super::protocol::{Exit, PIPES_ARGUMENT, Reply, RunRequest};
use crate::model::error::Error;

/// A supervisor that has been sent its request. If this is dropped, it abandons the run.
pub(crate) struct Supervision {
    process: SupervisorProcess,
    folder: RunFolder,
    output: PathBuf,
    has_memory_limit: bool,
    /// The name of the program, for errors.
    name: String,
}

/// A run that has started, with fieldsweep's ends of the program's pipes.
pub(crate) struct PipedRun {
    pub input: File,
    pub output: File,
    pub supervision: Supervision,
}

/// A supervisor process, and the two directions of its messages.
struct SupervisorProcess {
    child: Child,
    /// The supervisor stops the program when this closes, so it is held until the reply.
    requests: Box<dyn Write>,
    replies: Box<dyn Read>,
}

impl Supervision {
    /// Starts a run whose standard streams are files in `folder`. `supervisor` is the command that
    /// starts a supervisor.
    pub(super) fn with_files(
        supervisor: &[OsString],
        request: &RunRequest,
        folder: RunFolder,
        name: String,
    ) -> Result<Self, Error> {
        let process = SupervisorProcess::with_files(supervisor).map_err(cannot_run(&name))?;
        Self::send(process, request, folder, name)
    }

    /// As [`Self::with_files`], but standard input and output are pipes.
    pub(super) fn with_pipes(
        supervisor: &[OsString],
        request: &RunRequest,
        folder: RunFolder,
        name: String,
    ) -> Result<PipedRun, Error> {
        let Pipes { input, output, messages } = Pipes::new().map_err(cannot_run(&name))?;
        let process =
            SupervisorProcess::with_pipes(supervisor, input.theirs, output.theirs, messages)
                .map_err(cannot_run(&name))?;
        let supervision = Self::send(process, request, folder, name)?;
        Ok(PipedRun { input: input.ours, output: output.ours, supervision })
    }

    fn send(
        mut process: SupervisorProcess,
        request: &RunRequest,
        folder: RunFolder,
        name: String,
    ) -> Result<Self, Error> {
        process.send(request).map_err(cannot_run(&name))?;
        let output = request.output.clone().into();
        let has_memory_limit = request.limits.memory.is_some();
        Ok(Self { process, folder, output, has_memory_limit, name })
    }

    /// Asks for the program to be killed. The reply still comes.
    pub fn stop_program(&mut self) {
        // This fails only if the supervisor has ended, and the program with it.
        let _ = self.process.requests.write_all(b"\n");
    }

    /// Waits for a compiler or a program to end.
    pub(super) fn wait(self) -> Result<FinishedRun, Error> {
        let Self { process, folder, output, name, .. } = self;
        match process.reply().map_err(cannot_run(&name))? {
            Ok(usage) => Ok(FinishedRun { usage, output, folder }),
            Err(why) => Err(Error::io("start it", io::Error::other(why)).in_file(&*name)),
        }
    }

    /// As [`Self::wait`], but a program that has filled Java's heap is past its memory limit.
    pub fn wait_for_program(self) -> Result<FinishedRun, Error> {
        let has_memory_limit = self.has_memory_limit;
        let mut run = self.wait()?;
        if has_memory_limit && has_filled_java_heap(&run) {
            run.usage.exit = Exit::PastMemory;
        }
        Ok(run)
    }
}

impl SupervisorProcess {
    fn with_files(supervisor: &[OsString]) -> io::Result<Self> {
        let mut command = command_in_own_group(supervisor)?;
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let requests = child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let replies = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { child, requests: Box::new(requests), replies: Box::new(replies) })
    }

    /// This process keeps no copy of `input` and `output`, so they close when the supervisor ends.
    fn with_pipes(
        supervisor: &[OsString],
        input: File,
        output: File,
        messages: Ends,
    ) -> io::Result<Self> {
        let requests = messages.ours.try_clone()?;
        let mut command = command_in_own_group(supervisor)?;
        command.arg(PIPES_ARGUMENT).stdin(input).stdout(output).stderr(messages.theirs);
        let child = command.spawn()?;
        Ok(Self { child, requests: Box::new(requests), replies: Box::new(messages.ours) })
    }

    fn send(&mut self, request: &RunRequest) -> io::Result<()> {
        let line = serde_json::to_string(request)? + "\n";
        self.requests.write_all(line.as_bytes())
    }

    fn reply(mut self) -> io::Result<Reply> {
        let mut line = Vec::new();
        BufReader::new(&mut self.replies).read_until(b'\n', &mut line)?;
        self.child.wait()?;
        serde_json::from_slice(&line)
            .map_err(|_| io::Error::other("the process that watches it was stopped"))
    }
}

fn command_in_own_group(words: &[OsString]) -> io::Result<Command> {
    let (program, arguments) = words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let mut command = Command::new(program);
    command.args(arguments);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    Ok(command)
}

/// Converts a failure to talk to the supervisor of the program called `name`.
fn cannot_run(name: &str) -> impl Fn(io::Error) -> Error {
    move |cause| Error::io("run it", cause).in_file(name)
}

/// Java is held to the memory limit by the size of its heap, so it ends by itself.
fn has_filled_java_heap(run: &FinishedRun) -> bool {
    matches!(run.usage.exit, Exit::Failure(_))
        && memchr::memmem::find(&run.stderr(), b"OutOfMemoryError").is_some()
}
