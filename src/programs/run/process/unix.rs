//! Process control on Unix. Descendants are found and measured through Linux's /proc.

use std::fs;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

use rustix::process::{
    Pid, Resource, Rlimit, Signal, getrlimit, kill_process, kill_process_group, setrlimit,
};

use super::{MAX_THREADS, Resources};

/// The maximum number of times that leftovers are listed and killed. A process that is stuck in the
/// kernel may never end.
const MAX_SWEEPS: usize = 2000;
/// The listing of descendants stops past this number, since a program may start processes faster
/// than they can be listed.
const MAX_LISTED: usize = 2 * MAX_THREADS as usize;

/// Gives `command` a process group of its own, and sets the limits that it will inherit.
pub fn prepare(command: &mut Command, stack_bytes: u64) {
    command.process_group(0);
    set_soft_limit(Resource::Stack, stack_bytes);
    set_soft_limit(Resource::Core, 0);

    // Orphans become this process's children, so none escapes being measured and stopped.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
}

/// Limits the size of any one file. The hard limit is lowered too, so a program cannot undo this.
pub fn limit_file_size(bytes: u64) {
    let hard_limit = getrlimit(Resource::Fsize).maximum;
    let limit = Some(bytes.min(hard_limit.unwrap_or(u64::MAX)));
    let _ = setrlimit(Resource::Fsize, Rlimit { current: limit, maximum: limit });
}

/// Sets a soft limit as near to `value` as the hard limit allows, which cannot fail.
fn set_soft_limit(resource: Resource, value: u64) {
    let maximum = getrlimit(resource).maximum;
    let current = Some(value.min(maximum.unwrap_or(u64::MAX)));
    let _ = setrlimit(resource, Rlimit { current, maximum });
}

/// Creates a process group for `command` to join, and returns the group's leader. The empty group
/// lasts until the leader is waited for.
pub fn create_process_group(command: &mut Command) -> io::Result<Child> {
    let leader = Command::new("/bin/sh").args(["-c", ""]).process_group(0).spawn()?;
    command.process_group(leader.id().cast_signed());
    Ok(leader)
}

/// Kills every process in `group`.
pub fn stop(group: u32) {
    if let Ok(group) = i32::try_from(group)
        && let Some(group) = Pid::from_raw(group)
    {
        let _ = kill_process_group(group, Signal::KILL);
    }
}

/// Kills every process in `group`, and then any descendant that has left the group.
pub fn stop_leftovers(group: u32) {
    stop(group);
    for _ in 0..MAX_SWEEPS {
        if kill_descendants() == 0 {
            return;
        }
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Returns the number of processes that were killed.
fn kill_descendants() -> usize {
    let mut killed = 0;
    for process in descendants() {
        if process.is_alive
            && let Some(id) = Pid::from_raw(process.id)
            && kill_process(id, Signal::KILL).is_ok()
        {
            killed += 1;
        }
    }
    killed
}

/// What the program and all its descendants use together.
///
/// Without /proc the result is zero, so the limits are checked only once the program has ended.
pub fn measure() -> Resources {
    let processes = descendants();
    let memory = match &processes[..] {
        [only] => only.used.memory,
        // A forked child shares most of its parent's pages, which must count only once.
        several => several.iter().filter_map(Process::proportional_memory).sum(),
    };
    Resources {
        cpu_time: processes.iter().map(|process| process.used.cpu_time).sum(),
        memory,
        threads: processes.iter().map(|process| process.used.threads).sum(),
    }
}

/// Every process below this one. Without /proc there is none.
fn descendants() -> Vec<Process> {
    let mut found = Vec::new();
    let mut parents = vec!["self".to_owned()];
    while found.len() <= MAX_LISTED
        && let Some(parent) = parents.pop()
    {
        for child in children_of(&parent).split_whitespace() {
            found.extend(Process::read(child));
            parents.push(child.to_owned());
        }
    }
    found
}

/// The ids of the children of all the threads of a process, separated by spaces.
fn children_of(parent: &str) -> String {
    let Ok(threads) = fs::read_dir(format!("/proc/{parent}/task")) else { return String::new() };
    threads
        .flatten()
        .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
        .collect()
}

/// One process, as /proc describes it.
struct Process {
    id: i32,
    is_alive: bool,
    used: Resources,
}

impl Process {
    /// Reads /proc/ID/stat. The result is `None` if the process has gone.
    fn read(id: &str) -> Option<Self> {
        // These are the numbers that proc(5) gives the fields.
        const STATE: usize = 3;
        const USER_AND_SYSTEM_TICKS_WITH_CHILDREN: [usize; 4] = [14, 15, 16, 17];
        const THREADS: usize = 20;
        const RESIDENT_PAGES: usize = 24;

        // The program's name is in brackets and may hold anything. The state comes right after it.
        let stat = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
        let after_name = stat.rsplit(") ").next()?;
        let fields: Vec<&str> = after_name.split(' ').collect();
        let number = |field: usize| fields.get(field - STATE)?.parse::<u64>().ok();

        let mut ticks = 0;
        for field in USER_AND_SYSTEM_TICKS_WITH_CHILDREN {
            ticks += number(field)?;
        }
        let used = Resources {
            cpu_time: Duration::from_secs(ticks) / rustix::param::clock_ticks_per_second() as u32,
            memory: number(RESIDENT_PAGES)? * rustix::param::page_size() as u64,
            threads: number(THREADS)?,
        };

        // A process whose main thread has ended shows as a zombie while its other threads run on.
        let is_zombie = fields[0] == "Z";
        let is_alive = !is_zombie || used.threads > 1;
        Some(Self { id: id.parse().ok()?, is_alive, used })
    }

    /// Its resident bytes, with each shared page divided among the processes that have it.
    fn proportional_memory(&self) -> Option<u64> {
        let totals = fs::read_to_string(format!("/proc/{}/smaps_rollup", self.id)).ok()?;
        let line = totals.lines().find_map(|line| line.strip_prefix("Pss:"))?;
        let kibibytes: u64 = line.split_whitespace().next()?.parse().ok()?;
        Some(kibibytes << 10)
    }
}
