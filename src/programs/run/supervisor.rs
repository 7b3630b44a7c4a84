//! The supervisor: a process that starts one run of a user's program, measures it and enforces its
//! limits.
//!
//! It is a second, small copy of the command, for three reasons. Limits can be set on it and
//! inherited, which needs no `unsafe`. A child's peak memory starts from its parent's, which is
//! here a few megabytes. And it has a process group of its own, so it stops the program on time
//! even if fieldsweep is suspended or killed.
//!
//! It reads an [`Order`] from its standard input, and prints a [`Usage`]. When that input closes,
//! fieldsweep has ended or cancelled the run, so it stops the program and removes the run's folder.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead};
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use wait4::{ResUse, Wait4};

use super::sandbox::{KEPT_VARIABLES, Sandbox};

/// In the sandbox, a run may have this many threads in all its processes, and this many files of this many bytes
/// beside its output.
const MOST_THREADS: u64 = 512;
const MOST_FILES: usize = 10_000;
const MOST_FILE_BYTES: u64 = 256 << 20;
/// Its files are counted at every this many polls.
const POLLS_PER_COUNT: u32 = 10;
/// The files of a run, within its folder.
pub(in crate::programs) const STDIN: &str = "stdin";
pub(in crate::programs) const STDOUT: &str = "stdout";
pub(in crate::programs) const STDERR: &str = "stderr";
/// Past this size, standard error is cut back to its start. What comes later is added to that.
const STDERR_HELD: u64 = 8 << 20;
pub(in crate::programs) const STDERR_START: u64 = 64 << 10;
const POLL: Duration = Duration::from_millis(5);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct RunLimits {
    pub wall_time: Duration,
    pub cpu_time: Option<Duration>,
    /// The peak resident set, in bytes.
    pub memory: Option<u64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(in crate::programs) struct Order {
    pub command: Vec<OsString>,
    pub environment: Vec<(OsString, OsString)>,
    /// The run's folder, which holds its three standard files.
    pub folder: OsString,
    /// Where the program runs, if not in the current folder.
    pub working_folder: Option<OsString>,
    /// The file that the output is expected in, and the most bytes that it may hold.
    pub output: OsString,
    pub most_output: u64,
    pub stack: u64,
    pub limits: RunLimits,
    pub sandbox: Option<Sandbox>,
}

struct Started {
    start: Instant,
    child: Child,
    /// The process group of the program.
    group: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Exit {
    Success,
    /// With the exit code, in words.
    Failure(String),
    /// With the signal, or why else it was stopped, in words.
    Killed(String),
    PastWallTime,
    PastCpuTime,
    PastMemory,
    PastOutput,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Usage {
    pub exit: Exit,
    pub wall_time: Duration,
    pub cpu_time: Duration,
    pub memory: u64,
}

/// What the supervisor prints: the usage, or why the program could not be started.
pub(in crate::programs) type Reply = Result<Usage, String>;

enum Event {
    Ended(io::Result<ResUse>, Instant),
    Abandoned,
}

/// The whole job of the supervisor process.
pub(crate) fn serve() -> io::Result<()> {
    let mut line = String::new();
    io::stdin().lock().read_line(&mut line)?;
    let order: Order = serde_json::from_str(&line)?;
    let reply: Reply = order.run().map_err(|cause| cause.to_string());
    Ok(serde_json::to_writer(io::stdout(), &reply)?)
}

impl Order {
    fn run(&self) -> io::Result<Usage> {
        let folder = Path::new(&self.folder);
        let append = |name| File::options().create(true).append(true).open(folder.join(name));
        let (program, arguments) = self.command.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let mut command = Command::new(program);
        if self.sandbox.is_some() {
            command.env_clear().envs(
                KEPT_VARIABLES.iter().filter_map(|name| Some((name, std::env::var_os(name)?))),
            );
            command.envs(
                self.working_folder
                    .iter()
                    .flat_map(|folder| [("HOME", folder), ("TMPDIR", folder)]),
            );
        }
        command
            .args(arguments)
            .envs(self.environment.iter().cloned())
            .stdin(File::open(folder.join(STDIN))?)
            .stdout(append(STDOUT)?)
            .stderr(append(STDERR)?);
        self.working_folder.iter().for_each(|folder| _ = command.current_dir(folder));
        system::prepare(&mut command, self);

        let (ended, events) = mpsc::channel();
        let abandoned = ended.clone();
        std::thread::Builder::new().spawn(move || {
            let _ = io::copy(&mut io::stdin(), &mut io::sink());
            let _ = abandoned.send(Event::Abandoned);
        })?;
        let Started { start, mut child, group: id } = self.start(command)?;
        let waiter = std::thread::Builder::new()
            .spawn(move || ended.send(Event::Ended(child.wait4(), Instant::now())));
        waiter.inspect_err(|_| system::stop(id))?;

        let (mut stopped_for, mut is_abandoned, mut peak) = (None, false, Resources::default());
        let mut polls = 0;
        let (ResUse { status, rusage }, end) = loop {
            polls += 1;
            match events.recv_timeout(POLL) {
                Ok(Event::Ended(usage, end)) => {
                    break (usage.inspect_err(|_| system::stop(id))?, end);
                }
                Ok(Event::Abandoned) | Err(RecvTimeoutError::Disconnected) => is_abandoned = true,
                Err(RecvTimeoutError::Timeout) => peak = peak.max(system::measure()),
            }
            stopped_for = stopped_for.or_else(|| self.limit_passed(start.elapsed(), peak));
            if self.sandbox.is_some() && polls % POLLS_PER_COUNT == 0 && self.has_too_many_files() {
                stopped_for.get_or_insert(Exit::PastOutput);
            }
            if is_abandoned || stopped_for.is_some() {
                system::stop(id);
            }
            if fs::metadata(folder.join(STDERR)).is_ok_and(|file| file.len() > STDERR_HELD) {
                let _ = File::options()
                    .write(true)
                    .open(folder.join(STDERR))
                    .and_then(|file| file.set_len(STDERR_START));
            }
        };
        // Processes that the program did not wait for are not in its own usage.
        let unwaited = system::measure().cpu_time;
        system::stop_leftovers(id);
        if is_abandoned {
            fs::remove_dir_all(folder)?;
        }
        let peak = peak.max(Resources {
            cpu_time: rusage.utime + rusage.stime + unwaited,
            memory: rusage.maxrss,
            threads: 0,
        });
        let exit = stopped_for
            .or_else(|| self.limit_passed(Duration::ZERO, peak))
            .unwrap_or_else(|| exit_of(status));
        Ok(Usage { exit, wall_time: end - start, cpu_time: peak.cpu_time, memory: peak.memory })
    }

    fn start(&self, mut command: Command) -> io::Result<Started> {
        let Some(sandbox) = self.sandbox.clone() else {
            let (start, child) = (Instant::now(), command.spawn()?);
            return Ok(Started { start, group: child.id(), child });
        };
        // The sandbox lets a process join one group and no other, so that group must exist first.
        let mut founder = system::found_group(&mut command)?;
        let group = founder.id();
        let confined = move || {
            let failed = |why| io::Error::other(format!("the sandbox failed: {why}"));
            sandbox.enter(group).map_err(failed)?;
            Ok(Started { start: Instant::now(), child: command.spawn()?, group })
        };
        let started = std::thread::Builder::new().spawn(confined)?.join();
        founder.wait()?;
        started.map_err(|_| io::ErrorKind::Other)?
    }

    /// The most bytes in the files of a run in the sandbox, beside its input.
    fn most_file_bytes(&self) -> u64 {
        self.most_output.saturating_add(MOST_FILE_BYTES)
    }

    fn has_too_many_files(&self) -> bool {
        let files = self
            .working_folder
            .iter()
            .flat_map(walkdir::WalkDir::new)
            .flatten()
            .take(MOST_FILES + 1);
        let (count, bytes) = files.fold((0, 0u64), |(count, bytes), file| {
            (count + 1, bytes.saturating_add(file.metadata().map_or(0, |found| found.len())))
        });
        // A named input lies among them, and is no longer than the output may be.
        count > MOST_FILES || bytes > self.most_file_bytes().saturating_add(self.most_output)
    }

    fn limit_passed(&self, wall_time: Duration, peak: Resources) -> Option<Exit> {
        let is_long =
            |path: &Path| fs::metadata(path).is_ok_and(|file| file.len() > self.most_output);
        if self.limits.memory.is_some_and(|most| peak.memory > most) {
            Some(Exit::PastMemory)
        } else if self.sandbox.is_some() && peak.threads > MOST_THREADS {
            Some(Exit::Killed(format!("more than {MOST_THREADS} processes and threads")))
        } else if is_long(Path::new(&self.output)) || is_long(&Path::new(&self.folder).join(STDOUT))
        {
            Some(Exit::PastOutput)
        } else if self.limits.cpu_time.is_some_and(|most| peak.cpu_time > most) {
            Some(Exit::PastCpuTime)
        } else {
            (wall_time >= self.limits.wall_time).then_some(Exit::PastWallTime)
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

/// What a program has used so far.
#[derive(Clone, Copy, Default)]
struct Resources {
    cpu_time: Duration,
    memory: u64,
    threads: u64,
}

impl Resources {
    fn max(self, other: Self) -> Self {
        Self {
            cpu_time: self.cpu_time.max(other.cpu_time),
            memory: self.memory.max(other.memory),
            threads: self.threads.max(other.threads),
        }
    }
}

#[cfg(unix)]
mod system {
    use std::os::unix::process::CommandExt;

    use rustix::process::{
        Pid, Resource, Rlimit, Signal, getrlimit, kill_process, kill_process_group, setrlimit,
    };

    use super::*;

    /// Lowering or raising a soft limit within the hard one cannot fail.
    fn limit(resource: Resource, value: u64) {
        let maximum = getrlimit(resource).maximum;
        let _ = setrlimit(
            resource,
            Rlimit { current: Some(value.min(maximum.unwrap_or(u64::MAX))), maximum },
        );
    }

    pub fn prepare(command: &mut Command, order: &Order) {
        command.process_group(0);
        limit(Resource::Stack, order.stack);
        limit(Resource::Core, 0);
        if order.sandbox.is_some() {
            let most = Some(
                order.most_file_bytes().min(getrlimit(Resource::Fsize).maximum.unwrap_or(u64::MAX)),
            );
            let _ = setrlimit(Resource::Fsize, Rlimit { current: most, maximum: most });
        }
        // Orphans become this process's children, so none escapes being measured and stopped.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
    }

    /// Makes a process group for `command` to join. It lasts until the process returned is waited for.
    pub fn found_group(command: &mut Command) -> io::Result<Child> {
        let founder = Command::new("/bin/sh").args(["-c", ""]).process_group(0).spawn()?;
        command.process_group(founder.id().cast_signed());
        Ok(founder)
    }

    pub fn stop(leader: u32) {
        if let Some(group) = leader.try_into().ok().and_then(Pid::from_raw) {
            let _ = kill_process_group(group, Signal::KILL);
        }
    }

    /// A process that has left the group is found among the descendants.
    pub fn stop_leftovers(leader: u32) {
        stop(leader);
        for _ in 0..MOST_SWEEPS {
            let alive = descendants().into_iter().filter(|process| process.is_alive);
            let killed = alive
                .filter_map(|process| kill_process(Pid::from_raw(process.id)?, Signal::KILL).ok());
            if killed.count() == 0 {
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// A process that is stuck in the kernel may never end.
    const MOST_SWEEPS: usize = 2000;

    struct Process {
        id: i32,
        is_alive: bool,
        used: Resources,
    }

    /// Every process below this one, whichever thread started it. Without Linux's /proc there is none.
    fn descendants() -> Vec<Process> {
        let (mut found, mut parents) = (Vec::new(), vec!["self".to_owned()]);
        // A program may start processes faster than they can be listed.
        while let Some(parent) = parents.pop().filter(|_| found.len() as u64 <= 2 * MOST_THREADS) {
            let threads =
                fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten();
            let children =
                threads.flat_map(|thread| fs::read_to_string(thread.path().join("children")));
            for child in children.collect::<String>().split_whitespace() {
                found.extend(read_process(child));
                parents.push(child.to_owned());
            }
        }
        found
    }

    fn read_process(id: &str) -> Option<Process> {
        // The fields follow the program's name, from the state, which is the third in proc(5).
        let stat = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        let fields: Vec<&str> = stat.rsplit(") ").next()?.split(' ').collect();
        let number = |field: usize| fields.get(field - 3)?.parse::<u64>().ok();
        let ticks = (14..=17).map(number).sum::<Option<u64>>()?;
        let used = Resources {
            cpu_time: Duration::from_secs(ticks) / rustix::param::clock_ticks_per_second() as u32,
            memory: number(24)? * rustix::param::page_size() as u64,
            threads: number(20)?,
        };
        Some(Process { id: id.parse().ok()?, is_alive: fields[0] != "Z" || number(20)? > 1, used })
    }

    /// A process's resident memory, with each shared page divided among the processes that have it.
    fn proportional_memory(process: &Process) -> Option<u64> {
        let totals = fs::read_to_string(format!("/proc/{}/smaps_rollup", process.id)).ok()?;
        let line = totals.lines().find_map(|line| line.strip_prefix("Pss:"))?;
        line.split_whitespace().next()?.parse::<u64>().ok().map(|kibibytes| kibibytes << 10)
    }

    /// What the program and all its descendants use together. Without /proc it is nothing, and the
    /// limits are checked only once the program has ended.
    pub fn measure() -> Resources {
        let processes = descendants();
        let threads = processes.iter().map(|process| process.used.threads).sum();
        let memory = match &processes[..] {
            [only] => only.used.memory,
            // A forked child shares most of its parent's pages, which must count only once.
            several => several.iter().filter_map(proportional_memory).sum(),
        };
        Resources {
            cpu_time: processes.iter().map(|process| process.used.cpu_time).sum(),
            memory,
            threads,
        }
    }
}

/// Here the limits on CPU time and memory are checked only once the program has ended.
#[cfg(not(unix))]
mod system {
    use std::process::Stdio;

    use super::*;

    pub fn prepare(_command: &mut Command, _order: &Order) {}

    pub fn found_group(_command: &mut Command) -> io::Result<Child> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn stop(id: u32) {
        let kill = |scope: &[&str]| {
            let mut command = Command::new("taskkill");
            command.args(scope).args(["/F", "/PID", &id.to_string()]);
            command
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status()
                .is_ok_and(|status| status.success())
        };
        // If its whole tree cannot be stopped, the process itself still must be.
        let _ = kill(&["/T"]) || kill(&[]);
    }

    /// The number of a process that has ended may already belong to another.
    pub fn stop_leftovers(_id: u32) {}

    pub fn measure() -> Resources {
        Resources::default()
    }
}
