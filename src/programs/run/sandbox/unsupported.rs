//! The stand-in for the sandbox on systems that have none.

use std::path::PathBuf;

use super::{Sandbox, SandboxError};

const REASON: &str = "only Linux on x86-64 or AArch64 has one";

pub(super) fn toolchain_settings() -> &'static [PathBuf] {
    &[]
}

pub(super) fn add_private_shared_memory(_sandbox: &mut Sandbox) {}

/// Why this system cannot confine a program.
pub(crate) fn why_unavailable() -> Option<&'static str> {
    Some(REASON)
}

pub(super) fn enter(_sandbox: &Sandbox, _group: u32) -> Result<(), SandboxError> {
    Err(REASON.into())
}
