//! Enforcing a sandbox on Linux: Landlock for files, and seccomp for other system calls.

use std::collections::BTreeMap;
use std::fs::DirEntry;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetStatus, Scope, path_beneath_rules,
};
use libc::c_long;
use rustix::thread::{CapabilitySet, CapabilitySets};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use super::{Occupant, Sandbox, SandboxError};

/// Landlock's rules up to this version are used, as far as the kernel has them.
const LANDLOCK_VERSION: ABI = ABI::V6;

/// These calls reach the network or other processes, leave the process group, or make something
/// that outlives a run.
const ALWAYS_REFUSED: &[c_long] = &[
    libc::SYS_socket,
    libc::SYS_connect,
    libc::SYS_io_uring_setup,
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_pidfd_getfd,
    libc::SYS_setsid,
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_setpriority,
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_keyctl,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_msgget,
    libc::SYS_semget,
    libc::SYS_mq_open,
    libc::SYS_truncate,
];

// These calls have the same number on both architectures, and libc does not name them on both.
const SYS_FCHMODAT2: c_long = 452;
const SYS_SETXATTRAT: c_long = 463;
const SYS_REMOVEXATTRAT: c_long = 466;

/// These calls change a file in ways that Landlock does not see, or take space all at once. Only a
/// compiler may make them.
const REFUSED_TO_PROGRAMS: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    libc::SYS_fallocate,
    libc::SYS_memfd_create,
    SYS_FCHMODAT2,
    SYS_SETXATTRAT,
    SYS_REMOVEXATTRAT,
    // Only x86-64 has these older forms of the same calls.
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_futimesat,
];

/// These calls can signal the process whose id is their first argument.
const SIGNALLING_CALLS: &[c_long] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
    libc::SYS_pidfd_open,
];

/// On x86-64, a call's number with this bit set is the same call in the x32 interface.
const X32_BIT: c_long = if cfg!(target_arch = "x86_64") { 1 << 30 } else { 0 };

/// The files and folders in `/etc` that every user may read.
pub(super) fn public_settings() -> Vec<PathBuf> {
    let Ok(entries) = std::fs::read_dir("/etc") else { return Vec::new() };
    entries.flatten().filter(is_public).map(|entry| entry.path()).collect()
}

fn is_public(entry: &DirEntry) -> bool {
    const READABLE_BY_OTHERS: u32 = 0o004;
    let Ok(metadata) = entry.metadata() else { return false };
    !metadata.is_symlink() && metadata.permissions().mode() & READABLE_BY_OTHERS != 0
}

/// Why this system cannot confine a program, if it cannot.
pub(crate) fn why_unavailable() -> Option<&'static str> {
    let oldest_rules = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(ABI::V1));
    match oldest_rules.and_then(Ruleset::create) {
        Ok(_) => None,
        Err(_) => Some("this kernel has no Landlock, which needs Linux 5.13 or later"),
    }
}

/// Confines the calling thread for good. Its processes may join `group`, and no other.
pub(super) fn enter(sandbox: &Sandbox, group: u32) -> Result<(), SandboxError> {
    restrict_files(sandbox)?;
    drop_capabilities()?;
    let filter = system_call_filter(sandbox.occupant, group)?;
    Ok(seccompiler::apply_filter(&filter)?)
}

fn restrict_files(sandbox: &Sandbox) -> Result<(), SandboxError> {
    // A link or a named pipe in place of the output would be opened by fieldsweep, outside the
    // sandbox.
    let mut refused =
        AccessFs::MakeFifo | AccessFs::MakeSock | AccessFs::MakeChar | AccessFs::MakeBlock;
    if sandbox.occupant == Occupant::Program {
        refused |= AccessFs::MakeSym;
    }
    let all_access = AccessFs::from_all(LANDLOCK_VERSION);
    let read_access = AccessFs::from_read(LANDLOCK_VERSION);
    let write_access = all_access & !refused;

    let status = Ruleset::default()
        .handle_access(all_access)?
        .scope(Scope::from_all(LANDLOCK_VERSION))?
        .create()?
        .add_rules(path_beneath_rules(&sandbox.readable, read_access))?
        .add_rules(path_beneath_rules(&sandbox.writable, write_access))?
        .restrict_self()?;
    if status.ruleset == RulesetStatus::NotEnforced {
        return Err("Landlock is not enforced".into());
    }
    Ok(())
}

fn drop_capabilities() -> Result<(), SandboxError> {
    let none = CapabilitySet::empty();
    let sets = CapabilitySets { effective: none, permitted: none, inheritable: none };
    Ok(rustix::thread::set_capabilities(None, sets)?)
}

/// A filter that fails the refused calls with `EPERM`, and allows all others.
fn system_call_filter(occupant: Occupant, group: u32) -> Result<BpfProgram, SandboxError> {
    let mut refused = refused_calls(occupant, group)?;
    for (call, rules) in refused.clone() {
        refused.insert(call | X32_BIT, rules);
    }

    let refusal = SeccompAction::Errno(libc::EPERM.cast_unsigned());
    let architecture = std::env::consts::ARCH.try_into()?;
    let filter = SeccompFilter::new(refused, SeccompAction::Allow, refusal, architecture)?;
    Ok(filter.try_into()?)
}

/// The rules for each call by its number. A call is refused if any of its rules matches, or if it
/// has none.
fn refused_calls(
    occupant: Occupant,
    group: u32,
) -> Result<BTreeMap<c_long, Vec<SeccompRule>>, SandboxError> {
    let mut refused = BTreeMap::new();
    for &call in ALWAYS_REFUSED {
        refused.insert(call, Vec::new());
    }
    if occupant == Occupant::Program {
        for &call in REFUSED_TO_PROGRAMS {
            refused.insert(call, Vec::new());
        }
    }

    // Before Linux 6.12, Landlock does not stop signals.
    let targets_fieldsweep = signal_rules()?;
    for &call in SIGNALLING_CALLS {
        refused.insert(call, targets_fieldsweep.clone());
    }

    let targets_other_process = argument_rule(0, SeccompCmpOp::Ne, 0)?;
    refused.insert(libc::SYS_prlimit64, vec![targets_other_process]);
    let joins_other_group = argument_rule(1, SeccompCmpOp::Ne, group.cast_signed())?;
    refused.insert(libc::SYS_setpgid, vec![joins_other_group]);
    Ok(refused)
}

/// Rules that match a signal for the supervisor, for fieldsweep, for the group of either, or for
/// every process.
fn signal_rules() -> Result<Vec<SeccompRule>, SandboxError> {
    const EVERY_PROCESS: i32 = -1;
    let supervisor = std::process::id().cast_signed();
    let fieldsweep = std::os::unix::process::parent_id().cast_signed();

    // A negative id names a process group.
    let targets = [supervisor, -supervisor, fieldsweep, -fieldsweep, EVERY_PROCESS];
    targets.into_iter().map(|id| argument_rule(0, SeccompCmpOp::Eq, id)).collect()
}

/// A rule that compares the 32-bit argument at `index` with `value`.
fn argument_rule(
    index: u8,
    comparison: SeccompCmpOp,
    value: i32,
) -> Result<SeccompRule, SandboxError> {
    let value = value.cast_unsigned().into();
    let condition = SeccompCondition::new(index, SeccompCmpArgLen::Dword, comparison, value)?;
    Ok(SeccompRule::new(vec![condition])?)
}
