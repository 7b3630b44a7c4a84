//! The flags that say how a user's program is built and run.

use std::ffi::OsString;
use std::time::Duration;

use super::args::{self, Comparing};
use crate::dataset::plan::DEFAULT_MEMORY;
use crate::jobs::check::Compare;
use crate::model::error::Error;
use crate::model::format::FormatSpec;
use crate::model::progress::Observer;
use crate::programs::compile::Compiler;
use crate::programs::judge::Judge;
use crate::programs::program::Program;
use crate::programs::runner::Runner;
use crate::programs::supervisor::RunLimits;

/// The hidden argument that makes this process the supervisor of one run of a program.
pub(super) const SUPERVISE: &str = "--supervise-one-run";
const USUAL_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
#[command(next_help_heading = "How a program runs")]
pub(super) struct RunArgs {
    /// The wall time of each run [default: 10, or three times the time limit]
    #[arg(long, value_name = "SECONDS", value_parser = args::seconds)]
    pub timeout: Option<Duration>,
    /// The CPU time of each run [default: the manifest's]
    #[arg(long, value_name = "SECONDS", value_parser = args::seconds)]
    time_limit: Option<Duration>,
    /// The peak memory and the stack of each run, such as 256MiB
    #[arg(long, value_name = "SIZE", value_parser = args::memory)]
    memory: Option<u64>,
    /// Give the program NAME.in, and read its answer from NAME.out
    #[arg(long, value_name = "NAME", value_parser = plain_name)]
    files: Option<String>,
    /// Build C and C++ with the address and undefined-behaviour sanitizers
    #[arg(long)]
    sanitize: bool,
    #[command(flatten)]
    pub comparing: Comparing,
}

fn plain_name(name: &str) -> Result<String, &'static str> {
    if name.is_empty() || name.contains(['/', '\\', ':']) {
        Err("expected a name without a folder, such as `mine`")
    } else {
        Ok(name.to_owned())
    }
}

/// The defaults for the flags of [`RunArgs`].
#[derive(Default)]
pub(super) struct Usual {
    pub compare: Compare,
    pub time_limit: Option<Duration>,
    pub memory: Option<u64>,
}

/// The memory limit where nothing states one. A command after `--` has none, as in the first release.
pub(super) fn usual_memory(command: &[OsString]) -> Option<u64> {
    command.is_empty().then_some(DEFAULT_MEMORY)
}

pub(super) fn own_path() -> Result<OsString, Error> {
    std::env::current_exe()
        .map(OsString::from)
        .map_err(|cause| Error::io("find the fieldsweep command", cause))
}

impl RunArgs {
    pub fn judge(&self, format: FormatSpec, usual: Usual, threads: usize) -> Result<Judge, Error> {
        let cpu_time = self.time_limit.or(usual.time_limit);
        let wall_time = self
            .timeout
            .unwrap_or(USUAL_TIMEOUT.max(cpu_time.unwrap_or_default().saturating_mul(3)));
        let limits = RunLimits { wall_time, cpu_time, memory: self.memory.or(usual.memory) };
        let runner = Runner {
            supervisor: vec![own_path()?, SUPERVISE.into()],
            limits,
            files: self.files.clone(),
        };
        Ok(Judge {
            runner,
            format,
            compare: self.comparing.compare.unwrap_or(usual.compare),
            threads,
        })
    }

    pub fn compiler<'a>(&self, judge: &'a Judge) -> Compiler<'a> {
        Compiler { runner: &judge.runner, sanitize: self.sanitize }
    }
}

/// The programs that `arguments` name, and then the `command` after `--`.
pub(super) fn programs(
    arguments: &[OsString],
    command: &[OsString],
    observer: &Observer,
) -> Result<Vec<Program>, Error> {
    let mut programs = Vec::new();
    for argument in arguments {
        programs.extend(Program::named(argument, observer)?);
    }
    programs.extend((!command.is_empty()).then(|| Program::command(command.to_vec())));
    super::files::LEDGER.read_all(programs.iter().flat_map(Program::files))?;
    Ok(programs)
}
