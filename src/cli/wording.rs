//! Errors and warnings as the command words them.
//!
//! The library knows nothing of flags or commands. Its errors carry a [`Setting`] and [`Advice`],
//! which this module turns into the flag to change or the command to run.

use crate::model::error::{Advice, Error, Setting, Warning};

/// The text of an error: its message, its excerpt and its help, each on lines of their own.
pub(super) fn error(error: &Error) -> String {
    let mut text = headline(error) + &error.excerpt();
    for sentence in help_sentences(error) {
        text += &format!("\nhelp: {sentence}");
    }
    text
}

/// The text of a warning: its message and its help, on one line.
pub(super) fn warning(Warning(warning): &Warning) -> String {
    let mut text = headline(warning);
    for sentence in help_sentences(warning) {
        text += &format!("; {sentence}");
    }
    text
}

/// One sentence for each piece of advice that `error` carries.
pub(super) fn help_sentences(error: &Error) -> Vec<String> {
    error.advice().iter().map(advice_sentence).collect()
}

/// The place and the message of `error`, with the flag at fault if there is one.
fn headline(error: &Error) -> String {
    error.headline(error.setting().map(flag_name))
}

/// The flag that sets `setting`, such as `--max-rows` for "max rows".
fn flag_name(setting: Setting) -> String {
    format!("--{}", setting.to_string().replace(' ', "-"))
}

fn advice_sentence(advice: &Advice) -> String {
    match advice {
        Advice::Text(text) => text.clone(),
        Advice::NameFormat => "`--format` names the format".into(),
        Advice::NameFormatOrManifest => {
            "name the problem with `--format` or `--manifest`, even if it is the usual one".into()
        }
        Advice::RestoreManifest => {
            "restore the manifest, or do without it by giving `--format`".into()
        }
        Advice::CellOfFormat(name) => {
            format!("that is a cell of another format; try `--format {name}`")
        }
        Advice::TryFormats(names) => {
            format!("this looks like another format; try {}", format_alternatives(names))
        }
        Advice::ChooseFormat(names) => {
            format!("choose {}, or give a format file", format_alternatives(names))
        }
        Advice::RaiseLimits => "`--max-rows` and `--max-cols` set the limits".into(),
        Advice::RaiseMaxFields => "`--max-fields` sets the limit".into(),
        Advice::RaiseMaxBytes => "`--max-bytes` sets the limit".into(),
        Advice::Tidy => "`fieldsweep tidy` rewrites the input as canonical text".into(),
        Advice::Join => "`fieldsweep tidy` joins the fields that follow it".into(),
        Advice::ShrinkDataset => "lower --max-bytes or --tests".into(),
        Advice::UseGenerator => "`fieldsweep gen` makes larger files".into(),
        Advice::Force => "--force replaces what is there".into(),
        Advice::NamePatterns => "--inputs and --answers take patterns for other names".into(),
    }
}

/// A `--format` flag for each of `names`, joined by "or".
fn format_alternatives(names: &[&str]) -> String {
    let flags: Vec<String> = names.iter().map(|name| format!("`--format {name}`")).collect();
    flags.join(" or ")
}
