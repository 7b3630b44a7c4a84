//! The flags that say how a user's program is built and run.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;
use std::time::Duration;

use super::args::{self, Comparing};
use crate::compress::Effort;
use crate::jobs::check::Compare;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::progress::Observer;
use crate::model::text::escape_path;
use crate::output::{Endpoint, Output};
use crate::programs::build::builder::{Builder, Confinement};
use crate::programs::build::compile::{BuildOptions, TimeFactor};
use crate::programs::build::program::{Program, holds_sources};
use crate::programs::class;
use crate::programs::judge::Judge;
use crate::programs::run::protocol::RunLimits;
use crate::programs::run::runner::{NamedFiles, Runner};
use crate::programs::run::sandbox::why_unavailable;
use crate::programs::run::supervisor;

/// The hidden argument that makes this process the supervisor of one run of a program.
const SUPERVISE: &str = "--supervise-one-run";
/// The hidden argument that makes this process the `copy` row of `bench`.
pub(super) const COPY: &str = "--copy-standard-input";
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
    /// The files that the program reads and writes, where - is the standard stream. NAME alone is NAME.in,NAME.out
    #[arg(long, value_name = "IN,OUT", value_parser = named_files, allow_hyphen_values = true)]
    files: Option<NamedFiles>,
    /// Pass the path of the input as the program's first argument
    #[arg(long)]
    input_argument: bool,
    /// Judge the output even if the program ends with an exit code other than 0
    #[arg(long)]
    ignore_exit_code: bool,
    /// Multiply the time limit for some languages, such as python=5,java=2
    #[arg(long, value_name = "LIST", value_parser = time_factor, value_delimiter = ',')]
    time_factor: Vec<TimeFactor>,
    /// Build and run every program in the sandbox, or fail [default: only a class, where the system can]
    #[arg(long, conflicts_with = "no_sandbox")]
    sandbox: bool,
    /// Run a class with all of your own rights
    #[arg(long)]
    no_sandbox: bool,
    /// Build C and C++ with the address and undefined-behaviour sanitizers
    #[arg(long)]
    sanitize: bool,
    #[command(flatten)]
    pub comparing: Comparing,
}

fn named_files(text: &str) -> Result<NamedFiles, &'static str> {
    let names = text.split_once(',').map_or_else(
        || [format!("{text}.in"), format!("{text}.out")],
        |(input, output)| [input, output].map(str::to_owned),
    );
    if text.is_empty()
        || names
            .iter()
            .any(|name| ["", ".", ".."].contains(&&**name) || name.contains(['/', '\\', ':', ',']))
    {
        return Err(
            "expected a name without a folder, such as `mine`, or two, such as `input.txt,output.txt`",
        );
    }
    let [input, output] = names.map(|name| Some(name).filter(|name| name != "-"));
    if input.is_some() && input == output {
        Err("expected two different names")
    } else {
        Ok(NamedFiles { input, output })
    }
}

fn time_factor(text: &str) -> Result<TimeFactor, &'static str> {
    let parse = |(language, factor): (&str, &str)| {
        Some(TimeFactor {
            language: language.trim().parse().ok()?,
            factor: factor.parse().ok().filter(|factor| (0.01..=1000.0).contains(factor))?,
        })
    };
    text.split_once('=').and_then(parse).ok_or("expected c, cpp, go, java, javascript, python or rust, and a factor from 0.01 to 1000, such as python=5")
}

/// The defaults for the flags of [`RunArgs`].
#[derive(Default)]
pub(super) struct Usual {
    pub compare: Compare,
    pub time_limit: Option<Duration>,
    pub memory: Option<u64>,
}

/// Does the work of a helper process, if the first argument says that this process is one.
pub(super) fn run_hidden_mode() -> Option<ExitCode> {
    let first_argument = std::env::args_os().nth(1)?;
    let result = match first_argument.to_str()? {
        SUPERVISE => supervisor::serve().map_err(Error::write),
        COPY => copy_standard_input(),
        _ => return None,
    };
    match result {
        Ok(()) => Some(ExitCode::SUCCESS),
        Err(_) => Some(ExitCode::FAILURE),
    }
}

/// Copies standard input to standard output, through the reader and the writer that `solve` uses.
fn copy_standard_input() -> Result<(), Error> {
    let mut output = Output::create(Endpoint::Stdout, Effort::default())?;
    super::files::open(Endpoint::Stdin)?.into_stream()?.copy_to(&mut output)?;
    output.finish()
}

pub(super) fn own_path() -> Result<OsString, Error> {
    std::env::current_exe()
        .map(OsString::from)
        .map_err(|cause| Error::io("find the fieldsweep command", cause))
}

impl RunArgs {
    pub fn limits(&self, usual: &Usual) -> RunLimits {
        let cpu_time = self.time_limit.or(usual.time_limit);
        let usual_wall_time = USUAL_TIMEOUT.max(cpu_time.unwrap_or_default().saturating_mul(3));
        RunLimits {
            wall_time: self.timeout.unwrap_or(usual_wall_time),
            cpu_time,
            memory: self.memory.or(usual.memory),
        }
    }

    pub fn judge(&self, format: Format, usual: Usual, threads: usize) -> Result<Judge, Error> {
        let runner = Runner {
            supervisor: vec![own_path()?, SUPERVISE.into()],
            limits: self.limits(&usual),
            files: self.files.clone().unwrap_or_default(),
            passes_input_path: self.input_argument,
            secrets: Vec::new(),
        };
        if let Some(why) = self.sandbox.then(why_unavailable).flatten() {
            return Err(Error::usage(format_args!(
                "--sandbox: there can be no sandbox here, since {why}"
            )));
        }
        Ok(Judge {
            ignores_exit_code: self.ignore_exit_code,
            runner,
            format,
            compare: self.comparing.compare.unwrap_or(usual.compare),
            threads,
        })
    }

    pub fn compiler<'a>(&'a self, judge: &'a Judge) -> Builder<'a> {
        let confinement = match (self.sandbox, self.no_sandbox) {
            (true, _) => Confinement::Everybody,
            (_, false) if why_unavailable().is_none() => Confinement::Classes,
            _ => Confinement::Nobody,
        };
        Builder {
            runner: &judge.runner,
            confinement,
            options: BuildOptions { sanitize: self.sanitize, time_factors: &self.time_factor },
        }
    }

    /// Why a class would run without the sandbox, though the user has not asked for that.
    pub fn why_unconfined(&self) -> Option<&'static str> {
        why_unavailable().filter(|_| !self.no_sandbox)
    }
}

/// The programs that `arguments` name, and then the `command` after `--`. With an observer for `classes`, a folder
/// or zip is a class, and otherwise one submission.
pub(super) fn programs(
    arguments: &[OsString],
    command: &[OsString],
    classes: Option<&Observer>,
) -> Result<Vec<Program>, Error> {
    let mut programs = Vec::new();
    for argument in arguments {
        let path = Path::new(argument);
        match classes.filter(|_| holds_sources(path)) {
            Some(observer) => programs.extend(
                class::read(path, observer).map_err(|error| error.in_file(&*escape_path(path)))?,
            ),
            None => programs.push(Program::of_argument(argument)?),
        }
        super::files::LEDGER.read_all(holds_sources(path).then_some(path))?;
    }
    programs.extend((!command.is_empty()).then(|| Program::of_command(command.to_vec())));
    super::files::LEDGER.read_all(programs.iter().flat_map(Program::files))?;
    Ok(programs)
}
