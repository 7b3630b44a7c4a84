//! Errors and warnings in the command's words, which name flags and other commands.

use crate::model::error::{Advice, Error, Setting, Warning};

fn flag(setting: Setting) -> String {
    format!("--{}", setting.to_string().replace(' ', "-"))
}

fn format_flags(names: &[&str]) -> String {
    let flags: Vec<String> = names.iter().map(|name| format!("`--format {name}`")).collect();
    flags.join(" or ")
}

fn advice(advice: &Advice) -> String {
    match advice {
        Advice::Text(text) => text.clone(),
        Advice::NameFormat => "`--format` names the format".into(),
        Advice::NameFormatOrManifest => {
            "name the problem with `--format` or `--manifest`, even if it is the usual one".into()
        }
        Advice::MendManifest => {
            "restore the manifest, or do without it by giving `--format`".into()
        }
        Advice::CellOfFormat(name) => {
            format!("that is a cell of another format; try `--format {name}`")
        }
        Advice::TryFormats(names) => {
            format!("this looks like another format; try {}", format_flags(names))
        }
        Advice::ChooseFormat(names) => {
            format!("choose {}, or give a format file", format_flags(names))
        }
        Advice::RaiseLimits => "`--max-rows` and `--max-cols` set the limits".into(),
        Advice::Tidy => "`fieldsweep tidy` rewrites the input as canonical text".into(),
        Advice::Join => "`fieldsweep tidy` joins the fields that follow it".into(),
        Advice::ShrinkDataset => "lower --max-bytes or --tests".into(),
        Advice::UseGenerator => "`fieldsweep gen` makes larger files".into(),
        Advice::Force => "--force replaces what is there".into(),
        Advice::NamePatterns => "--inputs and --answers take patterns for other names".into(),
    }
}

fn headline(error: &Error) -> String {
    error.headline(error.setting().map(flag))
}

/// The message, the excerpt and the help, each on lines of its own.
pub(super) fn error(error: &Error) -> String {
    let help = error.advice().iter().map(|help| format!("\nhelp: {}", advice(help)));
    headline(error) + &error.excerpt() + &help.collect::<String>()
}

/// The message and the help, on one line.
pub(super) fn warning(Warning(warning): &Warning) -> String {
    let help = warning.advice().iter().map(|help| format!("; {}", advice(help)));
    headline(warning) + &help.collect::<String>()
}

pub(super) fn json(error: &Error) -> serde_json::Value {
    let help = Some(error.advice().iter().map(advice).collect::<Vec<_>>().join("; "))
        .filter(|help| !help.is_empty());
    serde_json::json!({ "message": error.message(), "line": error.line(), "column": error.column(), "field": error.field(), "help": help })
}

/// `value` as JSON, on one line.
pub(super) fn json_line(value: &impl serde::Serialize) -> String {
    // This fails only for a map whose keys are not text, which no report has.
    serde_json::to_string(value).unwrap_or_default()
}
