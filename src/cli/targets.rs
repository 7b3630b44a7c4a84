//! Where the answer to each of many inputs goes, so that none is lost under another.

use std::path::{Component, Path, PathBuf};
use std::time::SystemTime;

use super::file_queue::FileQueue;
use super::files::LEDGER;
use crate::compress::uncompressed_name;
use crate::corpus::{Entry, TestSet};
use crate::model::error::Error;
use crate::output::{ChosenFile, Endpoint, Overwrite, folder_of, make_folder, require_inside};

pub(super) struct Targets<'a> {
    /// Without it, each answer goes beside its input.
    pub folder: Option<&'a Path>,
    pub extension: &'a str,
    pub overwrite: Overwrite,
    /// Pass over an input whose answer is there, unless that is empty or older than the input.
    pub skips_existing: bool,
}

impl Targets<'_> {
    /// The file for each input's answer, or `None` where that is skipped. All are settled before any
    /// is written, since writing a file changes its identity. It makes the answers' folders.
    pub fn plan(&self, inputs: &FileQueue) -> Vec<Result<Option<ChosenFile>, Error>> {
        let mut last_folder = PathBuf::new();
        inputs.items.iter().map(|item| self.target(&item.test.input, &mut last_folder)).collect()
    }

    /// Whether the answers are to go where `set` has its own.
    pub fn are_answers_of(&self, set: &TestSet) -> bool {
        set.tests.iter().any(|test| {
            let is_target = |answer: &Entry| {
                let target = self.path_for(&test.input).unwrap_or_default();
                Endpoint::Path(&target).is_same_file(Endpoint::Path(&answer.full_path()))
            };
            test.answers.iter().any(is_target)
        })
    }

    fn path_for(&self, input: &Entry) -> Result<PathBuf, Error> {
        if input.is_stdin() {
            return Err(Error::usage("--out-ext and --out-dir need files, not standard input"));
        }
        let refusal = |why: &str| Error::usage(why).in_file(&*input.full_name());
        let relative = input.relative_path();
        let path = match (self.folder, input.on_disk_path()) {
            (None, Some(on_disk)) => on_disk.to_owned(),
            (None, None) => {
                return Err(refusal("it lies in an archive, so its answer needs --out-dir"));
            }
            (Some(_), _)
                if !relative.components().all(|part| matches!(part, Component::Normal(_))) =>
            {
                return Err(refusal("its answer would lie outside --out-dir"));
            }
            (Some(folder), _) => folder.join(relative),
        };
        Ok(uncompressed_name(&path).with_extension(self.extension))
    }

    fn target(
        &self,
        input: &Entry,
        last_folder: &mut PathBuf,
    ) -> Result<Option<ChosenFile>, Error> {
        let target = self.path_for(input)?;
        let folder = folder_of(&target);
        if let Some(top) = self.folder
            && folder != last_folder
        {
            require_inside(top, folder)?;
            make_folder(folder)?;
            *last_folder = folder.to_owned();
        }
        LEDGER.write(Endpoint::Path(&target))?;
        let mut is_empty = false;
        if self.skips_existing
            && let Ok(answer) = target.metadata()
        {
            is_empty = answer.len() == 0;
            if !is_empty && answer.modified().ok() >= last_changed(input) {
                return Ok(None);
            }
        }
        // Nothing records the checksum of an answer, but an empty one has nothing to lose.
        Ok(Some(ChosenFile::inspect(target, self.overwrite, || is_empty)))
    }
}

/// An input within an archive is as old as the archive.
fn last_changed(input: &Entry) -> Option<SystemTime> {
    input.full_path().ancestors().find_map(|path| path.metadata().ok()?.modified().ok())
}
