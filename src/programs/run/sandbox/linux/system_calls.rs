//! The seccomp filters, for the system calls that Landlock does not cover.

use std::collections::BTreeMap;

use libc::{c_int, c_long};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use crate::programs::run::sandbox::{Occupant, SandboxError};

/// The rules for each call by its number. A call matches if any of its rules does, or if it has
/// none.
type Calls = BTreeMap<c_long, Vec<SeccompRule>>;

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
    libc::SYS_ioprio_set,
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_keyctl,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_shmget,
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgget,
    libc::SYS_msgctl,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_semget,
    libc::SYS_semctl,
    libc::SYS_semop,
    libc::SYS_semtimedop,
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
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
    libc::SYS_fallocate,
    libc::SYS_memfd_create,
    SYS_SETXATTRAT,
    SYS_REMOVEXATTRAT,
    // Only x86-64 has these older forms of the same calls.
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chown,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_lchown,
];

/// These calls change a file's mode or times. Landlock does not see them, and a filter cannot tell
/// which file they name. But a library makes them whenever it copies a file. So for a program they
/// do nothing, and report success.
const IGNORED_FOR_PROGRAMS: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_utimensat,
    SYS_FCHMODAT2,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_futimesat,
];

/// The bits of a socket's type that are not flags.
const SOCKET_TYPE_MASK: u64 = 0xf;

/// These calls can signal the process whose id is their first argument.
const SIGNALLING_CALLS: &[c_long] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
    libc::SYS_pidfd_open,
];

/// These calls change the limits or the scheduling of the process whose id is their first argument,
/// where 0 is the caller.
const ONLY_FOR_CALLER: &[c_long] = &[
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setattr,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
];

/// On x86-64, a call's number with this bit set is the same call in the x32 interface.
const X32_BIT: c_long = if cfg!(target_arch = "x86_64") { 1 << 30 } else { 0 };

/// Filters the calls of the calling thread for good. Its processes may join `group`, and no other.
pub(super) fn restrict(occupant: Occupant, group: u32) -> Result<(), SandboxError> {
    answer_with(libc::EPERM, refused_calls(occupant, group)?)?;
    // A filter cannot see the flags of `openat2`. Callers fall back on `openat`.
    answer_with(libc::ENOSYS, every_use_of(&[libc::SYS_openat2]))?;
    if occupant == Occupant::Program {
        answer_with(0, every_use_of(IGNORED_FOR_PROGRAMS))?;
    }
    Ok(())
}

/// Makes `calls` do nothing but return `error_number`, of which 0 is success.
fn answer_with(error_number: c_int, mut calls: Calls) -> Result<(), SandboxError> {
    for (call, rules) in calls.clone() {
        calls.insert(call | X32_BIT, rules);
    }

    let answer = SeccompAction::Errno(error_number.cast_unsigned());
    let architecture = std::env::consts::ARCH.try_into()?;
    let filter = SeccompFilter::new(calls, SeccompAction::Allow, answer, architecture)?;
    let program: BpfProgram = filter.try_into()?;
    Ok(seccompiler::apply_filter(&program)?)
}

fn every_use_of(calls: &[c_long]) -> Calls {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

fn refused_calls(occupant: Occupant, group: u32) -> Result<Calls, SandboxError> {
    let mut refused = every_use_of(ALWAYS_REFUSED);
    if occupant == Occupant::Program {
        refused.extend(every_use_of(REFUSED_TO_PROGRAMS));
    }

    refused.insert(libc::SYS_socketpair, datagram_rules()?);
    refused.insert(libc::SYS_openat, truncation_rules(2)?);
    #[cfg(target_arch = "x86_64")]
    refused.insert(libc::SYS_open, truncation_rules(1)?);

    // Before Linux 6.12, Landlock does not stop signals.
    let targets_fieldsweep = signal_rules()?;
    for &call in SIGNALLING_CALLS {
        refused.insert(call, targets_fieldsweep.clone());
    }

    let targets_other_process = argument_rule(0, SeccompCmpOp::Ne, 0)?;
    for &call in ONLY_FOR_CALLER {
        refused.insert(call, vec![targets_other_process.clone()]);
    }
    let joins_other_group = argument_rule(1, SeccompCmpOp::Ne, group.cast_signed())?;
    refused.insert(libc::SYS_setpgid, vec![joins_other_group]);
    Ok(refused)
}

/// Rules that match a pair of datagram sockets, either of which could send to any named socket. A
/// raw Unix socket is a datagram socket too.
fn datagram_rules() -> Result<Vec<SeccompRule>, SandboxError> {
    let has_type = |kind| argument_rule(1, SeccompCmpOp::MaskedEq(SOCKET_TYPE_MASK), kind);
    [libc::SOCK_DGRAM, libc::SOCK_RAW].into_iter().map(has_type).collect()
}

/// Rules that match the flags, at `index`, which empty a file without opening it for writing.
/// Before Linux 6.2, Landlock lets that happen to any file that can be read.
fn truncation_rules(index: u8) -> Result<Vec<SeccompRule>, SandboxError> {
    // Linux takes this mode to open a file for neither reading nor writing.
    const NO_ACCESS: c_int = libc::O_WRONLY | libc::O_RDWR;
    let mask = u64::from((NO_ACCESS | libc::O_TRUNC).cast_unsigned());
    let truncates = |mode| argument_rule(index, SeccompCmpOp::MaskedEq(mask), mode | libc::O_TRUNC);
    [libc::O_RDONLY, NO_ACCESS].into_iter().map(truncates).collect()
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
