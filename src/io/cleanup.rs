//! What the command must not leave behind, even when a signal ends it.

use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Litter {
    File(PathBuf),
    Folder(PathBuf),
    /// By the process ID of its leader.
    ProcessGroup(u32),
}

static LITTER: Mutex<Vec<Litter>> = Mutex::new(Vec::new());

fn litter() -> MutexGuard<'static, Vec<Litter>> {
    LITTER.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Litter {
    /// Failures are ignored: what cannot be removed has usually gone already.
    fn remove(&self) {
        match self {
            Self::File(path) => drop(std::fs::remove_file(path)),
            Self::Folder(path) => drop(std::fs::remove_dir_all(path)),
            Self::ProcessGroup(leader) => kill_group(*leader),
        }
    }
}

#[cfg(unix)]
fn kill_group(leader: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    if let Some(group) = leader.try_into().ok().and_then(Pid::from_raw) {
        let _ = kill_process_group(group, Signal::KILL);
    }
}

/// There are no process groups to stop, so the caller stops the process itself.
#[cfg(not(unix))]
fn kill_group(_leader: u32) {}

/// Removes its litter when dropped, or when the process is interrupted.
#[derive(Debug)]
pub(crate) struct Sweeper(Litter);

/// Something just made, and the litter that it would be.
pub(crate) struct Made<T> {
    pub value: T,
    pub litter: Litter,
}

impl Sweeper {
    /// No signal can come between `make` and the watch on what it made.
    pub fn watch<T>(make: impl FnOnce() -> io::Result<Made<T>>) -> io::Result<(T, Self)> {
        static HANDLER: Once = Once::new();
        let mut installed = Ok(());
        HANDLER.call_once(|| installed = handle_signals());
        installed?;
        let mut all = litter();
        let Made { value, litter } = make()?;
        all.push(litter.clone());
        Ok((value, Self(litter)))
    }
}

impl Drop for Sweeper {
    fn drop(&mut self) {
        let mut all = litter();
        self.0.remove();
        all.retain(|litter| *litter != self.0);
    }
}

/// Runs steps that a signal must not part, such as the renames that put results in place.
/// They must not make or drop a [`Sweeper`].
pub(crate) fn uninterrupted<T>(steps: impl FnOnce() -> T) -> T {
    let _held = litter();
    steps()
}

/// The lock is kept until the process ends, so that nothing new is made or put in place.
fn sweep_and(end: impl FnOnce()) {
    let all = litter();
    all.iter().for_each(Litter::remove);
    end();
}

#[cfg(unix)]
fn handle_signals() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    // Once SIGXFSZ is caught, a write past `ulimit -f` fails like one to a full disk.
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ])?;
    if is_ignored(SIGHUP) == Some(false) {
        signals.add_signal(SIGHUP)?;
    }
    let watch = move || {
        if let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) {
            sweep_and(|| drop(signal_hook::low_level::emulate_default_handler(signal)));
        }
    };
    std::thread::Builder::new().spawn(watch).map(drop)
}

/// Where the system tells. A job under `nohup` must outlive its terminal.
#[cfg(unix)]
fn is_ignored(signal: i32) -> Option<bool> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    Some(u128::from_str_radix(mask.trim(), 16).ok()? >> (signal - 1) & 1 == 1)
}

#[cfg(not(unix))]
fn handle_signals() -> io::Result<()> {
    ctrlc::set_handler(|| sweep_and(|| std::process::exit(130))).map_err(io::Error::other)
}
