//! `fieldsweep stats`

use std::path::PathBuf;

use crate::cli::args::ReadFormat;
use crate::cli::console::{Console, HEADING, Status};
use crate::cli::listing::Listing;
use crate::cli::many::Report;
use crate::cli::reports::{bar, table};
use crate::cli::{files, wording};
use crate::error::Error;
use crate::io::output::Endpoint;
use crate::io::summary::Summary;
use crate::jobs::stats::{Stats, stats};

/// Count the fields, cells, mines and hints of inputs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  fieldsweep stats big.in.zst
  fieldsweep stats tests --json")]
pub(in crate::cli) struct Args {
    /// Inputs, or folders of files named X.in [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    format: ReadFormat,
    /// Print one line of JSON for each file
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self, console: &Console) -> Result<Status, Error> {
        let inputs = Listing::of(&self.paths)?;
        let tally = inputs.run(
            console,
            &console.options(self.format.get()?),
            false,
            |_, item, options| {
                let (source, name) = (item.source(), item.source().name());
                match files::refuse_overwriting(source, Endpoint::Stdout)
                    .and_then(|()| stats(files::open(source)?, &options))
                {
                    Ok(stats) => Report::saying(
                        Status::Success,
                        if self.json {
                            stats.to_json(&name).to_string()
                        } else {
                            report(&name, &stats)
                        },
                    ),
                    Err(error) => Report::failed(
                        &error,
                        self.json.then(|| {
                            serde_json::json!({ "path": name, "error": wording::json(&error) })
                                .to_string()
                        }),
                    ),
                }
            },
        )?;
        if inputs.has_folder {
            tally.summarise(console, ["read", "failed"], 0);
        }
        Ok(tally.status)
    }
}

fn report(name: &str, stats: &Stats) -> String {
    let Stats {
        summary: Summary { format_spec: format, fields, cells, bytes, .. },
        mines,
        rows,
        cols,
        hints,
    } = stats;
    let mut text = format!(
        "{HEADING}{name}{HEADING:#}\n  format:  {format}\n  fields:  {fields}\n  cells:   {cells}\n  bytes:   {bytes}\n  mines:   {mines}\n  \
         density: {:.4}\n  rows:    {}..{}\n  cols:    {}..{}",
        stats.density(),
        rows.start(),
        rows.end(),
        cols.start(),
        cols.end(),
    );
    if let Some(hints) = hints {
        let most = hints.iter().copied().fold(1, u64::max) as f64;
        let row = |(&times, hint): (&u64, u8)| {
            vec![format!("    {hint}"), times.to_string(), bar(times as f64 / most)]
        };
        text += &format!(
            "\n  hints:\n{}",
            table(&hints.iter().zip(0..).map(row).collect::<Vec<_>>(), &[0, 2])
        );
    }
    text
}
