//! Process control on systems other than Unix.
//!
//! A running program cannot be measured here, so its limits on CPU time and memory are checked only
//! once it has ended.

use std::io;
use std::process::{Child, Command, Stdio};

use super::Resources;

pub fn prepare(_command: &mut Command, _stack_bytes: u64) {}

pub fn limit_file_size(_bytes: u64) {}

pub fn create_process_group(_command: &mut Command) -> io::Result<Child> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Kills the process `id` with its descendants, or failing that the process alone.
pub fn stop(id: u32) {
    let has_stopped_tree = taskkill(id, &["/T"]);
    if !has_stopped_tree {
        taskkill(id, &[]);
    }
}

/// Returns whether `taskkill` succeeded.
fn taskkill(id: u32, flags: &[&str]) -> bool {
    let mut command = Command::new("taskkill");
    command.args(flags).args(["/F", "/PID", &id.to_string()]);
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command.status().is_ok_and(|status| status.success())
}

/// Does nothing, since the id of a process that has ended may already belong to another.
pub fn stop_leftovers(_id: u32) {}

pub fn measure() -> Resources {
    Resources::default()
}
