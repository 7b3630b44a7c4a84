//! The flags that describe a problem, for both its statement and its dataset.

use std::path::{Path, PathBuf};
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
use crate::model::small_file::read_small_file;
use crate::model::text::escape_path;
use crate::statement::lang::Lang;

const MAX_STORY_BYTES: u64 = 64 << 10;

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
}

/// What was loaded for `--format` and `--story`. Each is `None` if its flag is not given.
pub(in crate::cli) struct ProblemFiles {
    pub format: Option<Format>,
    story: Option<String>,
}

impl ProblemArgs {
    /// Reads the files that the flags name, and enters them in the ledger.
    pub fn load_files(&self, console: &Console) -> Result<ProblemFiles, Error> {
        let format = self.format.load_if_given(console)?;
        let story = self.story.as_deref().map(read_story).transpose()?;
        Ok(ProblemFiles { format, story })
    }

    /// A builder with every setting of the problem.
    pub fn builder(&self, files: &ProblemFiles) -> DatasetBuilder {
        let mut builder = DatasetBuilder::new()
            .format(files.format)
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
        if let Some(story) = &files.story {
            builder = builder.story(story);
        }
        builder
    }
}

fn read_story(path: &Path) -> Result<String, Error> {
    LEDGER.record_reads([path])?;
    read_small_file(path, "a story", MAX_STORY_BYTES)
        .map_err(|error| error.in_file(&*escape_path(path)))
}
