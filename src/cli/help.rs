//! What is printed in place of running a command: help, the version, or an error in the arguments.

use std::io::{self, Write};

use super::console::{Console, HEADING, stdout_result, wrap};
use super::status::Status;
use crate::model::text::escape;

/// The commands that `--help` lists under one heading.
struct CommandGroup {
    heading: &'static str,
    commands: &'static [&'static str],
}

const COMMAND_GROUPS: [CommandGroup; 4] = [
    CommandGroup {
        heading: "Work with inputs of any size",
        commands: &["solve", "gen", "tidy", "split", "stats", "validate", "check"],
    },
    CommandGroup {
        heading: "Benchmark and test programs",
        commands: &["bench", "judge", "stress", "solution"],
    },
    CommandGroup { heading: "Make judge datasets", commands: &["dataset", "audit", "statement"] },
    CommandGroup { heading: "Other commands", commands: &["formats", "completions"] },
];

/// The column at which each command's description starts.
const DESCRIPTION_COLUMN: usize = 15;

/// Gives `parser` a help text that lists the commands by purpose. clap itself can only list them
/// all under one heading.
pub(super) fn with_commands_in_groups(parser: clap::Command) -> clap::Command {
    let mut template = String::from("{about}\n\n{usage-heading} {usage}\n\n");
    for CommandGroup { heading, commands } in COMMAND_GROUPS {
        template += &format!("{HEADING}{heading}:{HEADING:#}\n");
        for name in commands {
            template += &command_entry(&parser, name);
        }
        template.push('\n');
    }
    template += &format!("{HEADING}Options:{HEADING:#}\n");
    template += "{options}{after-help}";
    parser.help_template(template)
}

/// The lines that list the command `name`, with its description beside it.
fn command_entry(parser: &clap::Command, name: &str) -> String {
    let about = parser.find_subcommand(name).and_then(clap::Command::get_about);
    let description = about.map(ToString::to_string).unwrap_or_default();
    let wrapped = wrap(&description, DESCRIPTION_COLUMN);

    // The name takes the place of the first line's indent.
    let label = format!("  {name}");
    format!("{label:DESCRIPTION_COLUMN$}{}\n", wrapped.trim_start())
}

/// Prints what clap returned in place of parsed arguments.
pub(super) fn print_help_or_usage_error(error: &clap::Error) -> Status {
    let console = Console::default();
    let is_usage_error = error.use_stderr();

    if is_usage_error && arguments_have_control_characters() {
        // The message may quote an argument, such as a file name, which must not be able to send
        // commands to the terminal.
        for line in error.render().to_string().lines() {
            console.inform(escape(line.as_bytes()));
        }
        return Status::Failure;
    }

    let written = error.print().and_then(|()| io::stdout().flush());
    if let Err(write_error) = stdout_result(written) {
        return console.report_error(&write_error);
    }
    if is_usage_error { Status::Failure } else { Status::Success }
}

fn arguments_have_control_characters() -> bool {
    std::env::args_os().any(|argument| argument.to_string_lossy().contains(char::is_control))
}
