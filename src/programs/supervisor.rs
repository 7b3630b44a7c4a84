//! The supervisor: a process that starts one run of a user's program, measures it and enforces its
//! limits.
//!
//! It is a second, small copy of the command, for three reasons. RunLimits can be set on it and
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
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use wait4::{ResUse, Wait4};

/// The files of a run, within its folder.
pub(super) const STDIN: &str = "stdin";
pub(super) const STDOUT: &str = "stdout";
pub(super) const STDERR: &str = "stderr";
/// Past this size, standard error is cut back to its start. What comes later is added to that.
const STDERR_HELD: u64 = 8 << 20;
pub(super) const STDERR_START: u64 = 64 << 10;
const POLL: Duration = Duration::from_millis(5);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct RunLimits {
    pub wall_time: Duration,
    pub cpu_time: Option<Duration>,
    /// The peak resident set, in bytes.
    pub memory: Option<u64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Order {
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
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Exit {
    Success,
    /// With the exit code or signal, in words.
    Failure(String),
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
pub(super) type Reply = Result<Usage, String>;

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
        let start = Instant::now();
        let mut child = command.spawn()?;
        let id = child.id();
        let waiter = std::thread::Builder::new()
            .spawn(move || ended.send(Event::Ended(child.wait4(), Instant::now())));
        waiter.inspect_err(|_| system::stop(id))?;

        let (mut stopped_for, mut is_abandoned, mut peak) = (None, false, Resources::default());
        let (ResUse { status, rusage }, end) = loop {
            match events.recv_timeout(POLL) {
                Ok(Event::Ended(usage, end)) => {
                    break (usage.inspect_err(|_| system::stop(id))?, end);
                }
                Ok(Event::Abandoned) | Err(RecvTimeoutError::Disconnected) => is_abandoned = true,
                Err(RecvTimeoutError::Timeout) => peak = peak.max(system::measure()),
            }
            stopped_for = stopped_for.or_else(|| self.limit_passed(start.elapsed(), peak));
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
        });
        let exit = stopped_for
            .or_else(|| self.limit_passed(Duration::ZERO, peak))
            .unwrap_or_else(|| exit_of(status));
        Ok(Usage { exit, wall_time: end - start, cpu_time: peak.cpu_time, memory: peak.memory })
    }

    fn limit_passed(&self, wall_time: Duration, peak: Resources) -> Option<Exit> {
        let is_long =
            |path: &Path| fs::metadata(path).is_ok_and(|file| file.len() > self.most_output);
        if self.limits.memory.is_some_and(|most| peak.memory > most) {
            Some(Exit::PastMemory)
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
    if status.success() { Exit::Success } else { Exit::Failure(status.to_string()) }
}

/// What a program has used so far.
#[derive(Clone, Copy, Default)]
struct Resources {
    cpu_time: Duration,
    memory: u64,
}

impl Resources {
    fn max(self, other: Self) -> Self {
        Self { cpu_time: self.cpu_time.max(other.cpu_time), memory: self.memory.max(other.memory) }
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
        // Orphans become this process's children, so none escapes being measured and stopped.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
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
        while let Some(parent) = parents.pop() {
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
        let memory = match &processes[..] {
            [only] => only.used.memory,
            // A forked child shares most of its parent's pages, which must count only once.
            several => several.iter().filter_map(proportional_memory).sum(),
        };
        Resources { cpu_time: processes.iter().map(|process| process.used.cpu_time).sum(), memory }
    }
}

/// Here the limits on CPU time and memory are checked only once the program has ended.
#[cfg(not(unix))]
mod system {
    use std::process::Stdio;

    use super::*;

    pub fn prepare(_command: &mut Command, _order: &Order) {}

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
