//! Removing temporary files when a signal ends the command.

use std::io;

use crate::output::cleanup;

/// A signal that the parent ignores, as `nohup` does SIGHUP, stays ignored.
#[cfg(unix)]
pub(super) fn install() -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
    // Once SIGXFSZ is caught, a write past `ulimit -f` fails like one to a full disk.
    signal_hook::flag::register(SIGXFSZ, std::sync::Arc::default())?;
    // Where the system does not tell, SIGHUP is the one that is likely to be ignored.
    let ignored = ignored_signals().unwrap_or(1 << (SIGHUP - 1));
    let fatal = [SIGHUP, SIGINT, SIGQUIT, SIGTERM];
    let fatal = fatal.into_iter().filter(move |signal| ignored >> (signal - 1) & 1 == 0);
    let mut signals = signal_hook::iterator::Signals::new(fatal)?;
    let watch = move || {
        if let Some(signal) = signals.forever().next() {
            cleanup::remove_all_and(|| {
                drop(signal_hook::low_level::emulate_default_handler(signal));
            });
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(watch).map(drop)
}

/// One bit for each signal, from signal 1.
#[cfg(unix)]
fn ignored_signals() -> Option<u128> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u128::from_str_radix(mask.trim(), 16).ok()
}

#[cfg(not(unix))]
pub(super) fn install() -> io::Result<()> {
    let interrupt = || cleanup::remove_all_and(|| std::process::exit(130));
    ctrlc::set_handler(interrupt).map_err(io::Error::other)
}
