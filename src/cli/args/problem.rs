//! The flags that describe a problem, for both its statement and its dataset.

use std::path::PathBuf;
use std::time::Duration;

use super::format::{WriteFormat, load_format};
use super::limits::{ShapeArgs, SubtaskArgs};
use super::values;
use crate::cli::console::Console;
use crate::cli::files::LEDGER;
use crate::dataset::layouts::Layout;
use crate::dataset::plan::{DatasetBuilder, ProblemFile};
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::named_files::NamedFiles;
use crate::statement::lang::Lang;

/// The flags that `statement` and `dataset` share.
#[derive(clap::Args)]
pub(in crate::cli) struct ProblemArgs {
    /// A problem file, which holds any of the other options. A flag wins over it
    #[arg(long, value_name = "FILE.toml")]
    pub problem: Option<PathBuf>,
    #[command(flatten)]
    format: WriteFormat,
    /// The judge that the problem is for [default: flat]
    #[arg(long, value_parser = values::one_of::<Layout>())]
    pub layout: Option<Layout>,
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
    /// The language of the statement [default: en]
    #[arg(long, ignore_case = true, value_parser = values::one_of::<Lang>())]
    pub lang: Option<Lang>,
    /// The problem's name
    #[arg(long)]
    pub name: Option<String>,
    /// A Markdown file whose text starts the statement, in place of the built-in story
    #[arg(long, value_name = "FILE.md")]
    pub story: Option<PathBuf>,
    /// An input for the statement to show, in place of the designed sample. It may be repeated
    #[arg(long = "sample", value_name = "FILE")]
    pub samples: Vec<PathBuf>,
    /// The files that a solution reads and writes, where - is the standard stream. NAME alone is
    /// NAME.in,NAME.out
    #[arg(long, value_name = "IN,OUT", value_parser = NamedFiles::parse)]
    #[arg(allow_hyphen_values = true)]
    pub files: Option<NamedFiles>,
}

impl ProblemArgs {
    /// Loads the format that `--format` names, if it is given. A file is entered in the ledger.
    pub fn load_format(&self, console: &Console) -> Result<Option<Format>, Error> {
        self.format.load_if_given(console)
    }

    /// Reads any problem file, and then applies the flags to its settings. `format` is the one that
    /// `--format` names. This reads the story, and may draw a warning.
    pub fn load(&self, format: Option<Format>, console: &Console) -> Result<ProblemFile, Error> {
        let mut file = match &self.problem {
            Some(path) => ProblemFile::read(path)?,
            None => ProblemFile::default(),
        };
        if format.is_some() {
            file.settings = file.settings.format(format);
        } else if let Some(path) = &file.format_path {
            // The library has read it already, but only the command warns of a doubtful label.
            load_format(path.as_os_str(), console)?;
        }

        let builder = file.settings.ledger(LEDGER.clone()).observer(console.warning_observer());
        Ok(ProblemFile { settings: self.apply(builder)?, ..file })
    }

    fn apply(&self, builder: DatasetBuilder) -> Result<DatasetBuilder, Error> {
        let mut builder = builder.bounds(self.shape.bounds());
        if let Some(layout) = self.layout {
            builder = builder.layout(layout);
        }
        if let Some(lang) = self.lang {
            builder = builder.lang(lang);
        }
        if !self.subtasks.subtasks.is_empty() {
            builder = builder.subtasks(self.subtasks.subtasks.clone());
        }
        if !self.samples.is_empty() {
            builder = builder.samples(&self.samples);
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
