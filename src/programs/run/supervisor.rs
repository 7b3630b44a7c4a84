//! The supervisor: a process that starts one run of a user's program, measures it and enforces its
//! limits.
//!
//! It is a second, small copy of the command, for three reasons. Limits can be set on it and
//! inherited, which needs no `unsafe`. A child's peak memory starts from its parent's, which is
//! here a few megabytes. And it has a process group of its own, so it stops the program on time
//! even if fieldsweep is suspended or killed.
//!
//! It reads a [`RunRequest`] from its standard input, and prints a [`Reply`], each on one line. If
//! the program has pipes, both messages use standard error instead. Any byte after the request asks
//! it to stop the program. If fieldsweep closes its end, it has ended or cancelled the run, so the
//! supervisor stops the program and removes the run's folder.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use wait4::{ResUse, Wait4};
use walkdir::WalkDir;

use super::process::{self, MAX_THREADS, Resources};
use super::protocol::{
    Exit, KEPT_STDERR_BYTES, Reply, RunRequest, STDERR, STDIN, STDOUT, Streams, Usage,
};
use super::sandbox::{KEPT_VARIABLES, Sandbox};
use crate::os;

/// The maximum number of files in the folder of a confined program.
const MAX_FILES: usize = 10_000;
/// The maximum total size of those files, beside the input and the output.
const MAX_FILE_BYTES: u64 = 256 << 20;
/// Past this size, standard error is cut back to its start. Later text is appended to that.
const MAX_STDERR_BYTES: u64 = 8 << 20;
/// The time between two measurements of a running program.
const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// Walking a folder is slow, so the files are counted only once in this many polls.
const POLLS_PER_FILE_COUNT: u32 = 10;

/// Does the whole job of the supervisor process.
pub(crate) fn serve(streams: Streams) -> io::Result<()> {
    let (from_fieldsweep, mut to_fieldsweep) = match streams {
        Streams::Files => (os::duplicate(io::stdin())?, os::duplicate(io::stdout())?),
        Streams::Pipes => (os::duplicate(io::stderr())?, os::duplicate(io::stderr())?),
    };
    let mut messages = BufReader::new(from_fieldsweep);
    let mut line = String::new();
    messages.read_line(&mut line)?;
    let request: RunRequest = serde_json::from_str(&line)?;

    let reply: Reply = run(&request, streams, messages).map_err(|cause| cause.to_string());
    let line = serde_json::to_string(&reply)? + "\n";
    to_fieldsweep.write_all(line.as_bytes())
}

/// What the supervisor's other threads report to its main one.
enum Event {
    /// The program's first process ended at this time.
    Ended(io::Result<ResUse>, Instant),
    /// fieldsweep has seen enough of the output, and wants to know what the program has used.
    StopWanted,
    /// fieldsweep no longer wants the run.
    Abandoned,
}

/// A program that has just been started.
struct Started {
    at: Instant,
    child: Child,
    /// The id of the program's process group.
    group: u32,
}

fn run(request: &RunRequest, streams: Streams, messages: BufReader<File>) -> io::Result<Usage> {
    let stdin = File::open(request.stream_path(STDIN))?;
    let mut command = program_command(request, stdin.try_clone()?)?;
    if streams == Streams::Pipes {
        command.stdin(Stdio::inherit()).stdout(Stdio::inherit());
    }
    process::prepare(&mut command, request.stack_bytes);
    let mut sandbox = request.sandbox.clone();
    if let Some(sandbox) = &mut sandbox {
        process::limit_file_size(max_written_bytes(request));
        // This must come before any thread is started.
        sandbox.add_private_shared_memory();
    }

    let (sender, events) = mpsc::channel();
    report_messages(messages, sender.clone())?;
    let started = match sandbox {
        Some(sandbox) => start_confined(command, sandbox)?,
        None => start(command)?,
    };
    if let Err(cause) = report_end(started.child, sender) {
        process::stop(started.group);
        return Err(cause);
    }

    let watch = Watch {
        request,
        stdin,
        start: started.at,
        group: started.group,
        peak: Resources::default(),
        stopped_for: None,
        is_abandoned: false,
    };
    watch.until_end(&events)
}

/// The program's command, with its environment, its folder and its standard streams.
fn program_command(request: &RunRequest, stdin: File) -> io::Result<Command> {
    let (program, arguments) = request.command.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    let mut command = Command::new(program);
    command.args(arguments);

    if request.sandbox.is_some() {
        command.env_clear();
        for name in KEPT_VARIABLES {
            if let Some(value) = std::env::var_os(name) {
                command.env(name, value);
            }
        }
        if let Some(folder) = &request.working_folder {
            command.env("HOME", folder).env("TMPDIR", folder);
        }
    }
    command.envs(request.environment.iter().cloned());

    let append_to =
        |name| File::options().create(true).append(true).open(request.stream_path(name));
    command.stdin(stdin);
    command.stdout(append_to(STDOUT)?);
    command.stderr(append_to(STDERR)?);

    if let Some(folder) = &request.working_folder {
        command.current_dir(folder);
    }
    Ok(command)
}

fn start(mut command: Command) -> io::Result<Started> {
    let at = Instant::now();
    let child = command.spawn()?;
    Ok(Started { at, group: child.id(), child })
}

/// Starts the program from a thread that has entered `sandbox`, so that the supervisor stays free.
fn start_confined(mut command: Command, sandbox: Sandbox) -> io::Result<Started> {
    // The sandbox lets a process join one group and no other, so that group must exist first.
    let mut leader = process::create_process_group(&mut command)?;
    let group = leader.id();

    let confined_thread = thread::Builder::new().spawn(move || {
        if let Err(why) = sandbox.enter(group) {
            return Err(io::Error::other(format!("the sandbox failed: {why}")));
        }
        let at = Instant::now();
        let child = command.spawn()?;
        Ok(Started { at, child, group })
    })?;
    let started = confined_thread.join();

    leader.wait()?;
    started.map_err(|_panic| io::ErrorKind::Other)?
}

/// Starts a thread that sends [`Event::StopWanted`] for each byte of `messages`, and
/// [`Event::Abandoned`] at their end.
fn report_messages(messages: BufReader<File>, sender: Sender<Event>) -> io::Result<()> {
    thread::Builder::new().spawn(move || {
        for _byte in messages.bytes().map_while(Result::ok) {
            let _ = sender.send(Event::StopWanted);
        }
        let _ = sender.send(Event::Abandoned);
    })?;
    Ok(())
}

/// Starts a thread that sends [`Event::Ended`] once `child` ends.
fn report_end(mut child: Child, sender: Sender<Event>) -> io::Result<()> {
    thread::Builder::new().spawn(move || {
        let ending = child.wait4();
        let _ = sender.send(Event::Ended(ending, Instant::now()));
    })?;
    Ok(())
}

/// What the supervisor knows of a running program.
struct Watch<'a> {
    request: &'a RunRequest,
    /// The file of the program's standard input. Its offset here moves as the program reads.
    stdin: File,
    start: Instant,
    /// The id of the program's process group.
    group: u32,
    /// The maximum of each resource, over all measurements so far.
    peak: Resources,
    /// The first limit that the program passed.
    stopped_for: Option<Exit>,
    is_abandoned: bool,
}

impl Watch<'_> {
    /// Measures the program and enforces its limits until it ends.
    fn until_end(mut self, events: &Receiver<Event>) -> io::Result<Usage> {
        let mut polls = 0;
        loop {
            match events.recv_timeout(POLL_INTERVAL) {
                Ok(Event::Ended(Ok(ending), end)) => return self.finish(&ending, end),
                Ok(Event::Ended(Err(cause), _)) => {
                    process::stop(self.group);
                    return Err(cause);
                }
                Ok(Event::StopWanted) => process::stop(self.group),
                Ok(Event::Abandoned) | Err(RecvTimeoutError::Disconnected) => {
                    self.is_abandoned = true;
                }
                Err(RecvTimeoutError::Timeout) => self.peak = self.peak.max(process::measure()),
            }
            polls += 1;
            self.enforce_limits(polls);
            shorten_stderr(&self.request.stream_path(STDERR));
        }
    }

    /// Stops the program if it has passed a limit, or is no longer wanted.
    fn enforce_limits(&mut self, polls: u32) {
        if self.stopped_for.is_none() {
            self.stopped_for = self.limit_passed(self.start.elapsed());
        }

        let counts_files =
            self.request.sandbox.is_some() && polls.is_multiple_of(POLLS_PER_FILE_COUNT);
        if counts_files && has_too_many_files(self.request) {
            self.stopped_for.get_or_insert(Exit::PastOutput);
        }

        if self.is_abandoned || self.stopped_for.is_some() {
            process::stop(self.group);
        }
    }

    /// Cleans up after a program whose first process ended at `end`.
    fn finish(mut self, ending: &ResUse, end: Instant) -> io::Result<Usage> {
        // Processes that the program did not wait for are not in its own usage.
        let unwaited_cpu_time = process::measure().cpu_time;
        process::stop_leftovers(self.group);
        if self.is_abandoned {
            fs::remove_dir_all(&self.request.folder)?;
        }

        self.peak = self.peak.max(Resources {
            cpu_time: ending.rusage.utime + ending.rusage.stime + unwaited_cpu_time,
            memory: ending.rusage.maxrss,
            threads: 0,
        });
        // A program that ended by itself may still have passed a limit since the last poll. The
        // limit on wall time is not checked again, so the time is given as zero.
        if self.stopped_for.is_none() {
            self.stopped_for = self.limit_passed(Duration::ZERO);
        }
        if self.request.sandbox.is_some() && has_too_many_files(self.request) {
            self.stopped_for.get_or_insert(Exit::PastOutput);
        }

        Ok(Usage {
            exit: self.stopped_for.unwrap_or_else(|| exit_of(ending.status)),
            wall_time: end - self.start,
            cpu_time: self.peak.cpu_time,
            system_time: ending.rusage.stime,
            memory: self.peak.memory,
            has_read_stdin: self.stdin.stream_position()? > 0,
        })
    }

    /// A limit that the program has passed after `wall_time`, if there is one.
    fn limit_passed(&self, wall_time: Duration) -> Option<Exit> {
        let limits = &self.request.limits;
        if limits.memory.is_some_and(|limit| self.peak.memory > limit) {
            Some(Exit::PastMemory)
        } else if self.request.sandbox.is_some() && self.peak.threads > MAX_THREADS {
            Some(Exit::PastThreads(MAX_THREADS))
        } else if has_too_much_output(self.request) {
            Some(Exit::PastOutput)
        } else if limits.cpu_time.is_some_and(|limit| self.peak.cpu_time > limit) {
            Some(Exit::PastCpuTime)
        } else if wall_time >= limits.wall_time {
            Some(Exit::PastWallTime)
        } else {
            None
        }
    }
}

fn exit_of(status: ExitStatus) -> Exit {
    match status.code() {
        Some(0) => Exit::Success,
        Some(_) => Exit::Failure(status.to_string()),
        None => Exit::Killed(status.to_string()),
    }
}

fn is_longer_than(path: &Path, bytes: u64) -> bool {
    fs::metadata(path).is_ok_and(|file| file.len() > bytes)
}

/// Whether the answer is past its limit. If the answer belongs in a named file, the same limit
/// applies to standard output.
fn has_too_much_output(request: &RunRequest) -> bool {
    is_longer_than(Path::new(&request.output), request.max_output_bytes)
        || is_longer_than(&request.stream_path(STDOUT), request.max_output_bytes)
}

/// The maximum total size of the files that a confined program writes, its output included.
fn max_written_bytes(request: &RunRequest) -> u64 {
    request.max_output_bytes.saturating_add(MAX_FILE_BYTES)
}

/// Whether the files in a confined program's folder are too many, or too large together.
fn has_too_many_files(request: &RunRequest) -> bool {
    let Some(folder) = &request.working_folder else { return false };

    let mut count = 0;
    let mut bytes = 0u64;
    for file in WalkDir::new(folder).into_iter().flatten().take(MAX_FILES + 1) {
        count += 1;
        if let Ok(metadata) = file.metadata() {
            bytes = bytes.saturating_add(metadata.len());
        }
    }

    // A named input lies among the files, and is no longer than the output may be.
    let max_bytes = max_written_bytes(request).saturating_add(request.max_output_bytes);
    count > MAX_FILES || bytes > max_bytes
}

/// Keeps a program that prints on standard error without end from filling the disk.
fn shorten_stderr(path: &Path) {
    if is_longer_than(path, MAX_STDERR_BYTES)
        && let Ok(file) = File::options().write(true).open(path)
    {
        let _ = file.set_len(KEPT_STDERR_BYTES as u64);
    }
}
