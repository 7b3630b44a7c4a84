//! Running the compiler on one entry point.
//!
//! A compiler runs under the same supervision as a program, since a source can make it loop, fill
//! the memory or read a file too.

use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use super::built::{BuildFailure, Built, Compiled};
use super::commands::{BuildPlan, Planner};
use super::file_names::FileNames;
use super::flags::{CompilerFlags, Sanitizers};
use super::language::Language;
use super::project::Project;
use super::source_file::SourceFile;
use super::versions::two_versions_of_module;
use crate::model::command_line::CommandLine;
use crate::model::error::Error;
use crate::output::cleanup::Temporary;
use crate::programs::run::excuse::{self, Excuse};
use crate::programs::run::executable::{Allowance, CompilerCall, Executable, Invocation};
use crate::programs::run::io::Io;
use crate::programs::run::protocol::Exit;
use crate::programs::run::runner::Runner;

/// The sanitizers keep about this many bytes for each that a program uses.
const SANITIZER_MEMORY_FACTOR: u64 = 4;
/// The report on a source whose compiler had to be stopped.
const PAST_LIMITS_REPORT: &[u8] = b"error: the compiler ran past its limits of time or memory";

/// The user's choices about building.
#[derive(Clone, Copy)]
pub(crate) struct BuildOptions<'a> {
    pub sanitizers: Sanitizers,
    /// Of several factors for one language, the last counts.
    pub time_factors: &'a [TimeFactor],
}

/// Multiplies the limits on time for the programs in one language.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeFactor {
    pub language: Language,
    pub factor: f64,
}

impl BuildOptions<'_> {
    fn allowance(self, language: Language) -> Allowance {
        let given = self.time_factors.iter().rfind(|given| given.language == language);
        let is_sanitized = self.sanitizers != Sanitizers::Off && language.has_sanitizers();
        Allowance {
            time_factor: given.map_or(1.0, |given| given.factor),
            memory_factor: if is_sanitized { SANITIZER_MEMORY_FACTOR } else { 1 },
            runtime_memory: language.facts().runtime_memory,
        }
    }
}

/// How one call of a compiler ended.
enum CompilerExit {
    Succeeded(SuccessfulCall),
    Failed { report: Vec<u8> },
    PastLimits,
}

/// A call of a compiler that succeeded.
struct SuccessfulCall {
    command_line: String,
    warnings: Vec<u8>,
}

/// The building of one entry point.
pub(super) struct Compilation<'a> {
    pub runner: &'a Runner,
    pub options: BuildOptions<'a>,
    pub project: &'a Project,
    pub entry: &'a SourceFile,
    pub flags: &'a CompilerFlags,
    pub io: &'a Io,
    /// The temporary folder of the whole program.
    pub folder: &'a Arc<Temporary>,
    /// An empty subfolder of `folder`, for what is built.
    pub output: &'a Path,
    /// Whether the compiler and the program run in the sandbox.
    pub is_confined: bool,
    /// What both may read there, beside the system and their toolchain.
    pub own_files: &'a [PathBuf],
}

impl Compilation<'_> {
    /// Builds the entry point. An error means that the compiler could not be run at all.
    pub fn run(&self) -> Result<Compiled, Error> {
        let planner = Planner {
            project: self.project,
            entry: self.entry,
            output: self.output,
            sanitizers: self.options.sanitizers,
            flags: self.flags,
            memory_limit: self.runner.limits.memory,
        };
        let plan = match planner.plan() {
            Ok(plan) => plan,
            Err(cause) => {
                let message = format!("cannot give its files the names that they need: {cause}");
                return Err(Error::usage(message));
            }
        };

        if let Some(refusal) = plan.refusal.clone().or_else(|| self.refusal_for_two_versions()) {
            return Ok(Err(BuildFailure { report: Vec::new(), excuse: Some(refusal) }));
        }

        let report = match self.follow_plan(&plan)? {
            CompilerExit::Succeeded(success) => return Ok(Ok(self.built(&plan, success))),
            CompilerExit::Failed { report } => report,
            CompilerExit::PastLimits => PAST_LIMITS_REPORT.to_vec(),
        };
        let excuse = self.excuse(&plan, &report);
        Ok(Err(BuildFailure { report, excuse }))
    }

    fn refusal_for_two_versions(&self) -> Option<Excuse> {
        let [module, other] = two_versions_of_module(self.entry, &self.project.sources)?;
        Some(excuse::for_two_versions(&module.name(), &other.name()))
    }

    /// Why a build that failed with `report` does not show that the source is wrong, if it does not.
    fn excuse(&self, plan: &BuildPlan, report: &[u8]) -> Option<Excuse> {
        if self.entry.is_only_functions() {
            return Some(excuse::for_only_functions());
        }
        excuse::for_compiler(report, self.is_confined).or(plan.excuse.map(Excuse::of_machine))
    }

    /// Runs the plan's preparation, and then its strategies until one succeeds. If none does, the
    /// report is that of the first.
    fn follow_plan(&self, plan: &BuildPlan) -> Result<CompilerExit, Error> {
        if let Some(arguments) = &plan.preparation {
            let exit = self.call_compiler(plan, arguments)?;
            if !matches!(exit, CompilerExit::Succeeded(_)) {
                return Ok(exit);
            }
        }

        let mut first_report = None;
        for arguments in &plan.strategies {
            let exit = self.call_compiler(plan, arguments)?;
            let CompilerExit::Failed { report } = exit else { return Ok(exit) };
            if plan.stops_at_duplicate_name && excuse::reports_duplicate_name(&report) {
                return Ok(CompilerExit::Failed { report });
            }
            first_report.get_or_insert(report);
        }
        Ok(CompilerExit::Failed { report: first_report.unwrap_or_default() })
    }

    fn call_compiler(
        &self,
        plan: &BuildPlan,
        arguments: &[OsString],
    ) -> Result<CompilerExit, Error> {
        let tool = self.entry.language.facts().tool;
        let mut command = tool.find().command;
        command.extend_from_slice(arguments);

        let mut invocation = self.invocation(plan, command);
        invocation.set_variable("TMPDIR", self.output);
        // The messages must be in English. Java needs UTF-8 for the names of files, and is told its
        // language by a flag.
        let is_java = self.entry.language == Language::Java;
        invocation.set_variable("LC_ALL", if is_java { "C.UTF-8" } else { "C" });
        let call = CompilerCall {
            invocation,
            working_folder: self.working_folder(plan),
            output_folder: self.output.to_owned(),
        };
        let run = self
            .runner
            .run_compiler(&call)
            .map_err(|error| cannot_build(&call.invocation.name(), tool.variable, &error))?;

        let printed = self.shorten_paths(&run.stderr_text()).into_bytes();
        Ok(match &run.usage.exit {
            Exit::Success => {
                let command_line = CommandLine::for_report(call.invocation.command).to_string();
                let command_line = self.shorten_paths(&command_line);
                CompilerExit::Succeeded(SuccessfulCall { command_line, warnings: printed })
            }
            exit if exit.is_past_limit() => CompilerExit::PastLimits,
            _ => CompilerExit::Failed { report: printed },
        })
    }

    /// `command`, with the environment and the confinement that the compiler and the program share.
    fn invocation(&self, plan: &BuildPlan, command: Vec<OsString>) -> Invocation {
        let mut toolchain = self.entry.language.facts().tool.find().folders;
        toolchain.extend_from_slice(&plan.readable_folders);

        let mut invocation = Invocation {
            command,
            environment: plan.environment.clone(),
            is_confined: self.is_confined,
            toolchain,
            own_files: self.own_files.to_vec(),
        };
        invocation.set_variable("ONLINE_JUDGE", "1");
        invocation
    }

    /// Where the compiler runs. Outside the sandbox it stays in the current folder if it can, since
    /// the user's flags may refer to that. Inside, it can write to its working folder, which must
    /// therefore be a temporary one.
    fn working_folder(&self, plan: &BuildPlan) -> Option<PathBuf> {
        if !self.is_confined {
            return plan.working_folder.clone();
        }
        match &plan.working_folder {
            Some(wanted) if wanted.starts_with(self.folder.path()) => Some(wanted.clone()),
            _ => Some(self.output.to_owned()),
        }
    }

    /// Removes fieldsweep's folders from the paths in `text`, so that it names files as the
    /// submission does.
    fn shorten_paths(&self, text: &str) -> String {
        let project = self.project.folder.display();
        let output = self.output.display();
        text.replace(&format!("{project}{MAIN_SEPARATOR}"), "")
            .replace(&format!("{output}/sources/"), "")
            .replace(&format!("{output}/"), "")
    }

    fn built(&self, plan: &BuildPlan, success: SuccessfulCall) -> Built {
        let mut invocation = self.invocation(plan, plan.run_command.clone());
        invocation.set_variable("ASAN_OPTIONS", "detect_leaks=0");

        let executable = Executable {
            has_own_folder: true,
            io: self.io.clone(),
            allowance: self.options.allowance(self.entry.language),
            ..Executable::new(invocation)
        };
        let sources = || [self.entry].into_iter().chain(self.project.others(self.entry));
        Built {
            executable,
            build_command: Some(success.command_line),
            warnings: success.warnings,
            language: Some(self.entry.language),
            file_names: FileNames::held_by(sources()),
            calls_tmpfile: sources().any(SourceFile::calls_tmpfile),
            other_io: None,
            _folder: Some(Arc::clone(self.folder)),
        }
    }
}

/// The error for a `compiler` that could not be run. The user can name another in `variable`.
fn cannot_build(compiler: &str, variable: &str, error: &Error) -> Error {
    let cause = error.io_error().map(ToString::to_string).unwrap_or_default();
    Error::usage(format_args!("cannot build with `{compiler}`: {cause}"))
        .with_help(format_args!("install `{compiler}`, or name another in {variable}"))
}
