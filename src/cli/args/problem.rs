//! The flags that describe a problem, for both its statement and its dataset.

use std::path::PathBuf;
use std::time::Duration;

use super::format::WriteFormat;
use super::limits::{ShapeArgs, SubtaskArgs};
use super::values;
use crate::cli::console::Console;
use crate::cli::files::LEDGER;
use crate::dataset::layouts::Layout;
use crate::dataset::plan::DatasetBuilder;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::named_files::NamedFiles;
use crate::statement::lang::Lang;

/// The flags that `statement` and `dataset` share.
#[derive(clap::Args)]
pub(in crate::cli) struct ProblemArgs {
    #[command(flatten)]
    format: WriteFormat,
    /// The judge that the problem is for
    #[arg(long, default_value = "flat", value_parser = values::one_of::<Layout>())]
    pub layout: Layout,
    /// The size of the largest input [default: 512KiB, or more for larger fields]
    #[arg(long, value_name = "BYTES", value_parser = values::bytes)]
    pub max_bytes: Option<u64>,
    #[command(flatten)]
    pub shape: ShapeArgs,
    #[command(flatten)]
    pub subtasks: SubtaskArgs,
    /// A solution's limit on CPU time, for each test [default: 2, or more for large inputs]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    pub time_limit: Option<Duration>,
    /// A solution's limit on memory [default: 256MiB]
    #[arg(long, value_name = "SIZE", value_parser = values::memory)]
    pub memory: Option<u64>,
    /// The language of the statement
    #[arg(long, default_value = "en", ignore_case = true, value_parser = values::one_of::<Lang>())]
    pub lang: Lang,
    /// The problem's name
    #[arg(long)]
    pub name: Option<String>,
    /// A Markdown file whose text starts the statement, in place of the built-in story
    #[arg(long, value_name = "FILE.md")]
    pub story: Option<PathBuf>,
    /// The files that a solution reads and writes, where - is the standard stream. NAME alone is
    /// NAME.in,NAME.out
    #[arg(long, value_name = "IN,OUT", value_parser = NamedFiles::parse, allow_hyphen_values = true)]
    pub files: Option<NamedFiles>,
}

impl ProblemArgs {
    /// Loads the format that `--format` names, if it is given. A file is entered in the ledger.
    pub fn load_format(&self, console: &Console) -> Result<Option<Format>, Error> {
        self.format.load_if_given(console)
    }

    /// A builder with every setting of the problem. This reads the story.
    pub fn builder(&self, format: Option<Format>) -> Result<DatasetBuilder, Error> {
        let mut builder = DatasetBuilder::new()
            .ledger(LEDGER.clone())
            .format(format)
            .layout(self.layout)
            .bounds(self.shape.bounds())
            .lang(self.lang);
        for &subtask in &self.subtasks.subtasks {
            builder = builder.subtask(subtask);
        }
        if let Some(bytes) = self.max_bytes {
            builder = builder.max_bytes(bytes);
        }
        if let Some(time) = self.time_limit {
            builder = builder.time_limit(time);
        }
        if let Some(bytes) = self.memory {
            builder = builder.memory(bytes);
        }
        if let Some(name) = &self.name {
            builder = builder.name(name);
        }
        if let Some(path) = &self.story {
            builder = builder.story_file(path)?;
        }
        if let Some(files) = &self.files {
            builder = builder.files(files.clone());
        }
        Ok(builder)
    }
}
