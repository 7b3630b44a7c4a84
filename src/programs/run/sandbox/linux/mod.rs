//! Enforcing a sandbox on Linux: Landlock for files, and seccomp for other system calls.

mod settings;
mod shared_memory;
mod system_calls;

use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetStatus, Scope, path_beneath_rules,
};
use rustix::thread::{CapabilitySet, CapabilitySets};

pub(super) use self::settings::toolchain_settings;
pub(super) use self::shared_memory::add_private_shared_memory;
use super::{Occupant, Sandbox, SandboxError};

/// Landlock's rules up to this version are used, as far as the kernel has them.
const LANDLOCK_VERSION: ABI = ABI::V6;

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
    system_calls::restrict(sandbox.occupant, group)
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
