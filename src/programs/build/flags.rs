//! The choices that add flags to a compiler's command line.

use std::ffi::OsString;

use super::shell_words::words_of_variable;

/// The user's flags for the compiler of one program.
#[derive(Clone, Debug, Default)]
pub(crate) struct CompilerFlags {
    /// The flags that follow the source in its argument.
    pub typed: Vec<OsString>,
    /// Whether variables such as `CFLAGS` are left out.
    pub ignores_environment: bool,
}

impl CompilerFlags {
    /// The flags in the environment variable with this `name`.
    pub(super) fn of_variable(&self, name: &str) -> Vec<OsString> {
        if self.ignores_environment { Vec::new() } else { words_of_variable(name) }
    }
}

/// Whether C and C++ are built with the sanitizers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sanitizers {
    Off,
    /// The user has asked for them.
    On,
    /// They are in an extra build without optimisation, which the user has not asked for. So the
    /// checks that right programs often fail are left out.
    Unoptimised,
}
