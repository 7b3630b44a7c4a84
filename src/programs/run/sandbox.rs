//! Confining a program with Landlock and seccomp, which need neither root nor namespaces.
//!
//! Both bind only the thread that asks for them, and the processes that it starts. So the supervisor starts the
//! program from a thread of its own, and stays free itself.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// What every program may read. Of `/etc`, it is only what every user may.
const SYSTEM: [&str; 11] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/proc",
    "/sys",
    "/dev/random",
    "/dev/urandom",
];
/// The only variables of the user's environment that a program gets.
pub(in crate::programs) const KEPT_VARIABLES: [&str; 6] =
    ["PATH", "LANG", "LC_ALL", "LC_CTYPE", "LD_LIBRARY_PATH", "JAVA_HOME"];

/// What one run may touch.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::programs) struct Sandbox {
    readable: Vec<OsString>,
    writable: Vec<OsString>,
    /// A compiler may also make links and change permissions. It runs none of the user's code.
    is_build: bool,
}

/// The paths that no program may read, even where they lie within the system or a toolchain.
#[derive(Clone, Debug, Default)]
pub(crate) struct Secrets(pub Vec<PathBuf>);

/// Adds `path`, or if it holds one of `secrets`, everything else in it.
fn add_around(path: &Path, secrets: &[PathBuf], found: &mut Vec<OsString>) {
    if !secrets.iter().any(|secret| secret.starts_with(path)) {
        found.push(path.into());
    } else if secrets.iter().all(|secret| secret != path) {
        let within = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        within.filter(|path| !path.is_symlink()).for_each(|path| add_around(&path, secrets, found));
    }
}

impl Sandbox {
    /// Beside the system, it may read `toolchain` and `own`, and write `writable`.
    pub fn new(
        secrets: &Secrets,
        toolchain: &[PathBuf],
        own: &[PathBuf],
        writable: &[PathBuf],
        is_build: bool,
    ) -> Self {
        let real = |paths: &mut dyn Iterator<Item = PathBuf>| -> Vec<PathBuf> {
            paths.filter_map(|path| path.canonicalize().ok()).collect()
        };
        let private = std::env::home_dir().into_iter().chain([std::env::temp_dir()]);
        let secrets = real(&mut secrets.0.iter().cloned().chain(private));
        let mut readable: Vec<OsString> = own.iter().map(OsString::from).collect();
        for path in real(
            &mut SYSTEM
                .iter()
                .map(PathBuf::from)
                .chain(system::public_settings())
                .chain(toolchain.iter().cloned()),
        ) {
            add_around(&path, &secrets, &mut readable);
        }
        let devices = ["/dev/null", "/dev/zero"].map(OsString::from);
        Self {
            readable,
            writable: writable.iter().map(OsString::from).chain(devices).collect(),
            is_build,
        }
    }
}

pub(crate) use system::why_unavailable;

#[cfg(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64")))]
mod system {
    use std::collections::BTreeMap;
    use std::os::unix::fs::PermissionsExt;
    use std::path::PathBuf;

    use landlock::{
        ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
        Scope, path_beneath_rules,
    };
    use libc::*;
    use rustix::thread::{CapabilitySet, CapabilitySets};
    use seccompiler::{
        BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
        SeccompRule,
    };

    use super::Sandbox;

    type Failure = Box<dyn std::error::Error + Send + Sync>;

    /// Landlock's rules up to this version are used, as far as the kernel has them.
    const VERSION: ABI = ABI::V6;
    /// These reach the network or other processes, leave the process group, or make something that outlives a run.
    #[rustfmt::skip]
    const REFUSED: [c_long; 22] = [
        SYS_socket, SYS_connect, SYS_io_uring_setup, SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_getfd,
        SYS_setsid, SYS_unshare, SYS_setns, SYS_setpriority, SYS_bpf, SYS_perf_event_open, SYS_keyctl, SYS_add_key,
        SYS_request_key, SYS_shmget, SYS_shmat, SYS_msgget, SYS_semget, SYS_mq_open, SYS_truncate,
    ];
    /// These change a file in ways that Landlock does not see, or take space at once. The numbers are those of
    /// `fchmodat2`, `setxattrat` and `removexattrat`.
    #[rustfmt::skip]
    const REFUSED_IN_RUNS: [c_long; 16] = [
        SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat, SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr,
        SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr, SYS_fallocate, SYS_memfd_create, 452, 463, 466,
    ];
    /// Older forms of those, and the bit that marks the same call in the x32 interface.
    #[cfg(target_arch = "x86_64")]
    const OLDER: (&[c_long], c_long) =
        (&[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat], 1 << 30);
    #[cfg(not(target_arch = "x86_64"))]
    const OLDER: (&[c_long], c_long) = (&[], 0);

    pub fn public_settings() -> impl Iterator<Item = PathBuf> {
        let all = std::fs::read_dir("/etc").into_iter().flatten().flatten();
        all.filter(|entry| {
            entry
                .metadata()
                .is_ok_and(|found| !found.is_symlink() && found.permissions().mode() & 0o004 != 0)
        })
        .map(|entry| entry.path())
    }

    /// Why this system cannot confine a program, if it cannot.
    pub fn why_unavailable() -> Option<String> {
        let rules = Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessFs::from_all(ABI::V1));
        rules
            .and_then(Ruleset::create)
            .is_err()
            .then(|| "this kernel has no Landlock, which needs Linux 5.13 or later".to_owned())
    }

    impl Sandbox {
        /// Confines the calling thread, for good. Its processes may join `group`, and no other.
        pub fn enter(&self, group: u32) -> Result<(), Failure> {
            let special =
                AccessFs::MakeFifo | AccessFs::MakeSock | AccessFs::MakeChar | AccessFs::MakeBlock;
            // A link or a named pipe in place of the output would be opened by fieldsweep, outside the sandbox.
            let writes = AccessFs::from_all(VERSION)
                & !if self.is_build { special } else { special | AccessFs::MakeSym };
            let rules = Ruleset::default()
                .handle_access(AccessFs::from_all(VERSION))?
                .scope(Scope::from_all(VERSION))?
                .create()?;
            let rules = rules
                .add_rules(path_beneath_rules(&self.readable, AccessFs::from_read(VERSION)))?;
            let status =
                rules.add_rules(path_beneath_rules(&self.writable, writes))?.restrict_self()?;
            if status.ruleset == landlock::RulesetStatus::NotEnforced {
                return Err("Landlock is not enforced".into());
            }
            let none = CapabilitySet::empty();
            rustix::thread::set_capabilities(
                None,
                CapabilitySets { effective: none, permitted: none, inheritable: none },
            )?;
            Ok(seccompiler::apply_filter(&self.filter(group)?)?)
        }

        fn filter(&self, group: u32) -> Result<BpfProgram, Failure> {
            let in_runs = REFUSED_IN_RUNS.iter().chain(OLDER.0).filter(|_| !self.is_build);
            let mut calls: BTreeMap<i64, Vec<SeccompRule>> =
                REFUSED.iter().chain(in_runs).map(|&call| (call, Vec::new())).collect();
            let argument = |index, test, value: i32| {
                SeccompRule::new(vec![SeccompCondition::new(
                    index,
                    SeccompCmpArgLen::Dword,
                    test,
                    value.cast_unsigned().into(),
                )?])
            };
            // Before Linux 6.12, Landlock does not stop signals. This stops those for fieldsweep, and for all.
            let (supervisor, parent) = (
                std::process::id().cast_signed(),
                std::os::unix::process::parent_id().cast_signed(),
            );
            for call in [
                SYS_kill,
                SYS_tkill,
                SYS_tgkill,
                SYS_rt_sigqueueinfo,
                SYS_rt_tgsigqueueinfo,
                SYS_pidfd_open,
            ] {
                let targets = [supervisor, -supervisor, parent, -parent, -1]
                    .map(|id| argument(0, SeccompCmpOp::Eq, id));
                calls.insert(call, targets.into_iter().collect::<Result<_, _>>()?);
            }
            calls.insert(SYS_prlimit64, vec![argument(0, SeccompCmpOp::Ne, 0)?]);
            calls.insert(SYS_setpgid, vec![argument(1, SeccompCmpOp::Ne, group.cast_signed())?]);
            calls.extend(calls.clone().into_iter().map(|(call, rules)| (call | OLDER.1, rules)));
            let refusal = SeccompAction::Errno(EPERM.cast_unsigned());
            Ok(SeccompFilter::new(
                calls,
                SeccompAction::Allow,
                refusal,
                std::env::consts::ARCH.try_into()?,
            )?
            .try_into()?)
        }
    }
}

#[cfg(not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))))]
mod system {
    pub fn public_settings() -> impl Iterator<Item = std::path::PathBuf> {
        std::iter::empty()
    }

    pub fn why_unavailable() -> Option<String> {
        Some("only Linux on x86-64 or AArch64 has one".to_owned())
    }

    impl super::Sandbox {
        pub fn enter(&self, _group: u32) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
            Err(why_unavailable().unwrap_or_default().into())
        }
    }
}
