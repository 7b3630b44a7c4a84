//! The flags of `judge`, `stress` and `bench` that say how a program is built and run.

use std::ops::RangeInclusive;
use std::time::Duration;

use super::args::{self, CompareArgs};
use super::console::Console;
use super::helper_process::{SUPERVISE, own_path};
use crate::corpus::{Shape, TestRules, TestText};
use crate::dataset::plan::DEFAULT_MEMORY_BYTES;
use crate::jobs::check::Compare;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::named_files::NamedFiles;
use crate::model::progress::Observer;
use crate::programs::build::builder::{Builder, Confinement};
use crate::programs::build::compile::{BuildOptions, TimeFactor};
use crate::programs::build::flags::Sanitizers;
use crate::programs::build::program::{Program, ProgramKind};
use crate::programs::grade::choice::{Choice, IoRule, choose};
use crate::programs::judge::Judge;
use crate::programs::run::io::{Io, Paths};
use crate::programs::run::protocol::{RunLimits, Streams};
use crate::programs::run::runner::Runner;
use crate::programs::run::sandbox;

/// The default wall time is this, or [`TIMEOUT_PER_TIME_LIMIT`] times the CPU time if that is more.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
const TIMEOUT_PER_TIME_LIMIT: u32 = 3;
/// Where no limit on time is stated, a test gets this much more wall time for each MB.
const TIMEOUT_PER_MEGABYTE: Duration = Duration::from_secs(1);
const TIME_FACTORS: RangeInclusive<f64> = 0.01..=1000.0;

#[derive(Default, clap::Args)]
#[command(next_help_heading = "How a program runs")]
pub(super) struct RunArgs {
    /// The wall time of each run [default: 10, or three times the time limit. Without a time
    /// limit, a stored test or a recipe's gets 1 second more for each MB]
    #[arg(long, value_name = "SECONDS", value_parser = args::seconds)]
    pub timeout: Option<Duration>,
    /// The CPU time of each run [default: the manifest's]
    #[arg(long, value_name = "SECONDS", value_parser = args::seconds)]
    time_limit: Option<Duration>,
    /// The peak memory and the stack of each run, such as 256MiB
    #[arg(long, value_name = "SIZE", value_parser = args::memory)]
    memory: Option<u64>,
    /// The files that the program reads and writes, where - is the standard stream. NAME alone is
    /// NAME.in,NAME.out
    #[arg(long, value_name = "IN,OUT", value_parser = NamedFiles::parse)]
    #[arg(allow_hyphen_values = true)]
    files: Option<NamedFiles>,
    /// Pass the path of the input as the program's first argument
    #[arg(long)]
    input_argument: bool,
    /// Of a submission's entry points, take those that match GLOB, if any does. It may be repeated
    #[arg(long, value_name = "GLOB")]
    pub entry: Vec<String>,
    /// Judge the output even if the program ends with an exit code other than 0
    #[arg(long)]
    ignore_exit_code: bool,
    /// Multiply the time limit for some languages, such as python=5,java=2
    #[arg(long, value_name = "LIST", value_parser = parse_time_factor, value_delimiter = ',')]
    time_factor: Vec<TimeFactor>,
    /// Build and run every program in the sandbox, or fail [default: folders, zips and a list of
    /// sources to judge, where the system can]
    #[arg(long, conflicts_with = "no_sandbox")]
    sandbox: bool,
    /// Run every program with all of your own rights
    #[arg(long)]
    no_sandbox: bool,
    /// Build C and C++ with the address and undefined-behaviour sanitizers
    #[arg(long)]
    sanitize: bool,
    #[command(flatten)]
    pub comparing: CompareArgs,
}

/// Reads `LANGUAGE=FACTOR`.
fn parse_time_factor(text: &str) -> Result<TimeFactor, &'static str> {
    if let Some((language, factor)) = text.split_once('=')
        && let Ok(language) = language.trim().parse()
        && let Ok(factor) = factor.parse()
        && TIME_FACTORS.contains(&factor)
    {
        return Ok(TimeFactor { language, factor });
    }
    Err("expected c, cpp, go, java, javascript, python or rust, \
         and a factor from 0.01 to 1000, such as python=5")
}

/// The values that apply where the user leaves out a flag of [`RunArgs`].
#[derive(Default)]
pub(super) struct RunDefaults {
    pub compare: Compare,
    pub time_limit: Option<Duration>,
    pub memory: Option<u64>,
    pub test_text: Option<TestText>,
}

impl RunDefaults {
    /// How a test with these `rules` is run. `default_time_limit` applies if they state none.
    pub fn of_test(rules: &TestRules, default_time_limit: Option<Duration>) -> Self {
        Self {
            compare: rules.compare,
            time_limit: rules.time_limit.or(default_time_limit),
            memory: Some(rules.memory_limit.unwrap_or(DEFAULT_MEMORY_BYTES)),
            test_text: None,
        }
    }
}

impl RunArgs {
    pub fn limits(&self, defaults: &RunDefaults) -> RunLimits {
        let cpu_time = self.time_limit.or(defaults.time_limit);
        let default_timeout = match cpu_time {
            Some(limit) => DEFAULT_TIMEOUT.max(limit.saturating_mul(TIMEOUT_PER_TIME_LIMIT)),
            None => DEFAULT_TIMEOUT,
        };
        RunLimits {
            wall_time: self.timeout.unwrap_or(default_timeout),
            cpu_time,
            memory: self.memory.or(defaults.memory),
        }
    }

    /// The wall time that a test gets for each MB, on top of [`Self::limits`].
    pub fn time_per_megabyte(&self, defaults: &RunDefaults) -> Duration {
        let stated_limit = self.timeout.or(self.time_limit).or(defaults.time_limit);
        if stated_limit.is_none() { TIMEOUT_PER_MEGABYTE } else { Duration::ZERO }
    }

    /// The judge that the flags describe. It fails if `--sandbox` cannot be honoured.
    pub fn judge(
        &self,
        format: Format,
        defaults: &RunDefaults,
        threads: usize,
    ) -> Result<Judge, Error> {
        let runner = Runner {
            supervisor: vec![own_path()?, SUPERVISE.into()],
            limits: self.limits(defaults),
            secrets: Vec::new(),
        };
        if self.sandbox
            && let Some(why) = sandbox::why_unavailable()
        {
            return Err(Error::usage(format_args!(
                "--sandbox: there can be no sandbox here, since {why}"
            )));
        }

        Ok(Judge {
            runner,
            format,
            compare: self.comparing.compare.unwrap_or(defaults.compare),
            test_text: defaults.test_text.unwrap_or(TestText::Stored),
            threads,
            ignores_exit_code: self.ignore_exit_code,
            streams: Streams::Files,
            time_per_megabyte: Duration::ZERO,
            observer: Observer::default(),
        })
    }

    /// Which of `programs` run in the sandbox, where those of `default` would without any flag. It
    /// warns if the system cannot give them one.
    pub fn confinement(
        &self,
        default: Confinement,
        programs: &[Program],
        console: &Console,
    ) -> Confinement {
        if self.sandbox {
            return Confinement::All;
        }
        if self.no_sandbox {
            return Confinement::None;
        }
        let Some(why) = sandbox::why_unavailable() else { return default };
        if programs.iter().any(|program| default.covers(program)) {
            console.warn(format_args!(
                "there is no sandbox, since {why}; each program can do whatever you can"
            ));
        }
        Confinement::None
    }

    /// How programs take their input: as the flags say, or in the problem's own `files`, or else by
    /// the `default`.
    pub fn io_rule(&self, files: Option<NamedFiles>, default: IoRule) -> IoRule {
        let files = self.files.clone().or(files);
        if files.is_none() && !self.input_argument {
            return default;
        }
        let paths = if self.input_argument { Paths::InputArgument } else { Paths::NotGiven };
        IoRule::Fixed(Io { files: files.unwrap_or_default(), paths })
    }

    pub fn builder<'a>(
        &'a self,
        judge: &'a Judge,
        confinement: Confinement,
        io: &'a Io,
    ) -> Builder<'a> {
        let sanitizers = if self.sanitize { Sanitizers::On } else { Sanitizers::Off };
        let options = BuildOptions { sanitizers, time_factors: &self.time_factor };
        Builder { runner: &judge.runner, confinement, io, entry_patterns: &self.entry, options }
    }

    /// Builds `program` for a command without a dataset, and chooses among its entry points. Only a
    /// folder or zip of sources decides for itself how it takes its input.
    pub fn build_and_choose(
        &self,
        program: &Program,
        judge: &Judge,
        shape: Shape,
        confinement: Confinement,
    ) -> Result<Choice, Error> {
        let default = match program.kind {
            ProgramKind::Submission(_) => IoRule::Detected,
            ProgramKind::Source { .. } | ProgramKind::Command(_) => IoRule::Fixed(Io::default()),
        };
        let rule = self.io_rule(None, default);
        let candidates = self.builder(judge, confinement, &rule.initial()).build(program)?;
        choose(candidates, judge, shape, &rule)
    }
}
