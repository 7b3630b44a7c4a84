//! Running a program that may do anything short of attacking: this is no sandbox.
//!
//! Threads of their own feed its input and drain its two outputs, so that no full pipe can stop
//! both sides. They are never joined, since a process that has left the group may hold a pipe open.

use std::ffi::OsString;
use std::io::{self, Read, Seek, Write};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tempfile::SpooledTempFile;

use crate::error::Error;
use crate::io::cleanup::{Litter, Made, Sweeper};
use crate::text::escape;

/// More output than this goes to an unnamed temporary file.
const IN_MEMORY: usize = 8 << 20;
/// The end of standard error that is kept.
const STDERR_KEPT: usize = 2048;
/// How long the pipes may stay open once the process group is gone.
const GRACE: Duration = Duration::from_secs(1);
const SHORTEST_POLL: Duration = Duration::from_micros(50);
const LONGEST_POLL: Duration = Duration::from_millis(2);

#[derive(Clone, Debug)]
pub(crate) struct Program {
    pub path: OsString,
    pub args: Vec<OsString>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Ending {
    Exited(ExitStatus),
    TimedOut,
    OutputLimit,
}

pub(super) struct Run {
    pub ending: Ending,
    pub time: Duration,
    /// Ready to be read from its start.
    pub stdout: SpooledTempFile,
    pub stderr: Vec<u8>,
}

struct Captured {
    stdout: SpooledTempFile,
    /// How much more standard output may come.
    allowance: Option<u64>,
    stderr: Vec<u8>,
    failure: Option<io::Error>,
}

#[derive(Clone)]
struct Capture(Arc<Mutex<Captured>>);

impl Capture {
    fn lock(&self) -> MutexGuard<'_, Captured> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Hands what comes down `pipe` to `keep`, until either has had enough. Then it tells `closed`.
    fn drain(
        &self,
        mut pipe: impl Read + Send + 'static,
        closed: Sender<()>,
        keep: fn(&mut Captured, &[u8]) -> bool,
    ) -> io::Result<()> {
        let capture = self.clone();
        detach(move || {
            let mut buffer = vec![0; 64 << 10];
            loop {
                match pipe.read(&mut buffer) {
                    Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
                    Ok(len @ 1..) if keep(&mut capture.lock(), &buffer[..len]) => {}
                    _ => break,
                }
            }
            let _ = closed.send(());
        })
    }
}

fn detach(job: impl FnOnce() + Send + 'static) -> io::Result<()> {
    std::thread::Builder::new().spawn(job).map(drop)
}

fn keep_stdout(captured: &mut Captured, bytes: &[u8]) -> bool {
    captured.allowance = captured.allowance.and_then(|left| left.checked_sub(bytes.len() as u64));
    if captured.allowance.is_some() {
        captured.failure = captured.stdout.write_all(bytes).err();
    }
    captured.allowance.is_some() && captured.failure.is_none()
}

fn keep_stderr(captured: &mut Captured, bytes: &[u8]) -> bool {
    captured.stderr.extend_from_slice(bytes);
    captured.stderr.drain(..captured.stderr.len().saturating_sub(STDERR_KEPT));
    true
}

impl Program {
    /// Runs it once. `feed` writes its input, and should ignore a program that does not read.
    pub(super) fn run(
        &self,
        feed: impl FnOnce(ChildStdin) + Send + 'static,
        timeout: Duration,
        most_output: u64,
    ) -> Result<Run, Error> {
        let name = escape(self.path.as_encoded_bytes());
        let mut command = Command::new(&self.path);
        command
            .args(&self.args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let spawned = Sweeper::watch(|| {
            command.spawn().map(|value| Made { litter: Litter::ProcessGroup(value.id()), value })
        });
        let (child, group) =
            spawned.map_err(|cause| Error::io("start it", cause).in_file(&*name))?;
        supervise(child, group, feed, timeout, most_output)
            .map_err(|cause| Error::io("run it", cause).in_file(&*name))
    }
}

fn supervise(
    mut child: Child,
    group: Sweeper,
    feed: impl FnOnce(ChildStdin) + Send + 'static,
    timeout: Duration,
    most_output: u64,
) -> io::Result<Run> {
    let start = Instant::now();
    let captured = Captured {
        stdout: SpooledTempFile::new(IN_MEMORY),
        allowance: Some(most_output),
        stderr: Vec::new(),
        failure: None,
    };
    let (capture, (closing, closed)) = (Capture(Arc::new(Mutex::new(captured))), mpsc::channel());
    child.stdin.take().map(|stdin| detach(move || feed(stdin))).transpose()?;
    child
        .stdout
        .take()
        .map(|pipe| capture.drain(pipe, closing.clone(), keep_stdout))
        .transpose()?;
    child
        .stderr
        .take()
        .map(|pipe| capture.drain(pipe, closing.clone(), keep_stderr))
        .transpose()?;

    let mut pipes = Pipes { closed, open: 2 };
    let mut poll = SHORTEST_POLL;
    let ending = loop {
        if let Some(status) = child.try_wait()? {
            break Ending::Exited(status);
        } else if capture.lock().allowance.is_none() {
            break Ending::OutputLimit;
        } else if start.elapsed() >= timeout {
            break Ending::TimedOut;
        }
        // A pipe that closes is a sign that the end is near.
        poll = if pipes.wait(poll) { SHORTEST_POLL } else { LONGEST_POLL.min(poll * 2) };
    };
    let time = start.elapsed();
    drop(group);
    let _ = child.kill();
    child.wait()?;
    while pipes.open > 0 && pipes.wait(GRACE) {}

    let mut captured = capture.lock();
    captured.failure.take().map_or(Ok(()), Err)?;
    let ending = if captured.allowance.take().is_none() { Ending::OutputLimit } else { ending };
    let mut stdout = std::mem::replace(&mut captured.stdout, SpooledTempFile::new(0));
    stdout.rewind()?;
    Ok(Run { ending, time, stdout, stderr: std::mem::take(&mut captured.stderr) })
}

struct Pipes {
    closed: Receiver<()>,
    open: usize,
}

impl Pipes {
    /// Whether one more closed within `time`.
    fn wait(&mut self, time: Duration) -> bool {
        let has_closed = self.closed.recv_timeout(time).is_ok();
        self.open -= usize::from(has_closed);
        has_closed
    }
}
