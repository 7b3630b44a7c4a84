//! Removing temporary files when a signal ends the command, and printing what would be lost.

use std::sync::{Mutex, PoisonError};

use super::console::Console;

pub(super) use self::platform::install;

/// The result so far of a command that can be stopped at any time.
static PARTING_REPORT: Mutex<Option<String>> = Mutex::new(None);

/// Sets what is printed if a signal ends the command.
pub(super) fn set_parting_report(report: Option<String>) {
    *PARTING_REPORT.lock().unwrap_or_else(PoisonError::into_inner) = report;
}

fn print_parting_report() {
    let report = PARTING_REPORT.lock().unwrap_or_else(PoisonError::into_inner).take();
    if let Some(report) = report {
        // The command is ending, so a failure to print has nowhere to go.
        let _ = Console::default().say(report);
    }
}

#[cfg(unix)]
mod platform {
    use std::ffi::c_int;
    use std::sync::Arc;
    use std::{fs, io, thread};

    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXFSZ};
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::emulate_default_handler;

    use crate::output::cleanup;

    const FATAL_SIGNALS: [c_int; 4] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM];
    const WATCHER_STACK_BYTES: usize = 256 << 10;

    /// Starts a thread that waits for a fatal signal. A signal that the parent process ignores, as
    /// `nohup` does SIGHUP, stays ignored.
    pub(in crate::cli) fn install() -> io::Result<()> {
        // Once SIGXFSZ is caught, a write past `ulimit -f` fails like a write to a full disk.
        // Nothing reads the flag.
        signal_hook::flag::register(SIGXFSZ, Arc::default())?;

        // If the system does not say which signals are ignored, SIGHUP is the likely one.
        let ignored = read_ignored_signal_mask().unwrap_or(mask_of(SIGHUP));
        let watched = FATAL_SIGNALS.into_iter().filter(|&signal| ignored & mask_of(signal) == 0);
        let signals = Signals::new(watched)?;

        let watcher = thread::Builder::new().stack_size(WATCHER_STACK_BYTES);
        watcher.spawn(move || clean_up_on_first_signal(signals))?;
        Ok(())
    }

    /// Waits for a signal, removes the temporary files, and lets that signal end the process.
    fn clean_up_on_first_signal(mut signals: Signals) {
        if let Some(signal) = signals.forever().next() {
            cleanup::remove_all_and(|| {
                super::print_parting_report();
                let _ = emulate_default_handler(signal);
            });
        }
    }

    /// The bit of `signal` in a signal mask, whose lowest bit is signal 1.
    fn mask_of(signal: c_int) -> u128 {
        1 << (signal - 1)
    }

    /// Reads the mask of the signals that this process ignores, which Linux shows in `/proc`.
    fn read_ignored_signal_mask() -> Option<u128> {
        let status = fs::read_to_string("/proc/self/status").ok()?;
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
        u128::from_str_radix(mask.trim(), 16).ok()
    }
}

#[cfg(not(unix))]
mod platform {
    use std::io;

    use crate::output::cleanup;

    /// The exit code that a Unix shell reports after Ctrl-C: 128 plus the number of SIGINT.
    const INTERRUPTED_EXIT_CODE: i32 = 130;

    /// Makes Ctrl-C remove the temporary files and end the process.
    pub(in crate::cli) fn install() -> io::Result<()> {
        let interrupt = || {
            cleanup::remove_all_and(|| {
                super::print_parting_report();
                std::process::exit(INTERRUPTED_EXIT_CODE)
            })
        };
        ctrlc::set_handler(interrupt).map_err(io::Error::other)
    }
}
