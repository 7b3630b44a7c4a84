//! Choosing the file for each input's answer under `solve --out-dir` and `--out-ext`.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::file_queue::FileQueue;
use super::files::LEDGER;
use crate::compress::uncompressed_name;
use crate::corpus::{Entry, TestSet};
use crate::model::error::Error;
use crate::output::{
    ChosenFile, Endpoint, Overwrite, folder_of, make_folder, require_inside, stays_inside,
};

/// How answer files are named, and what happens to those that exist.
pub(super) struct AnswerFiles<'a> {
    /// The folder for the answers. Without it, each answer goes beside its input.
    pub out_dir: Option<&'a Path>,
    pub extension: &'a str,
    pub overwrite: Overwrite,
    /// Whether to skip an input whose answer exists, is not empty, and is no older than the input.
    pub skip_existing: bool,
}

/// What to do about one input's answer.
pub(super) enum AnswerPlan {
    Write(ChosenFile),
    /// The answer is already up to date.
    Skip,
}

impl AnswerFiles<'_> {
    /// Plans the answer of each test in `queue`, in order. It creates the answers' folders, and
    /// enters the files in the ledger, so that no answer replaces another or an input.
    ///
    /// All answers are planned before any is written, since writing a file changes its identity.
    pub fn prepare(&self, queue: &FileQueue) -> Vec<Result<AnswerPlan, Error>> {
        let mut last_folder = PathBuf::new();
        let mut plans = Vec::with_capacity(queue.tests.len());
        for queued in &queue.tests {
            plans.push(self.prepare_one(&queued.test.input, &mut last_folder));
        }
        plans
    }

    /// Whether any new answer would go to a file that is already an answer in `set`.
    pub fn overlap_answers_of(&self, set: &TestSet) -> bool {
        for test in &set.tests {
            for answer in &test.answers {
                let Ok(new_path) = self.path_for(&test.input) else {
                    continue;
                };
                if Endpoint::Path(&new_path).is_same_file(Endpoint::Path(&answer.full_path())) {
                    return true;
                }
            }
        }
        false
    }

    /// `last_folder` is the folder that was created last. The queue lists a folder's inputs
    /// together, so remembering it saves system calls for all of them but the first.
    fn prepare_one(&self, input: &Entry, last_folder: &mut PathBuf) -> Result<AnswerPlan, Error> {
        let path = self.path_for(input)?;

        let folder = folder_of(&path);
        if let Some(out_dir) = self.out_dir
            && folder != last_folder
        {
            require_inside(out_dir, folder)?;
            make_folder(folder)?;
            *last_folder = folder.to_owned();
        }
        LEDGER.record_write(Endpoint::Path(&path))?;

        // No checksum shows that fieldsweep made an answer, so an existing one is not safe to
        // replace. The exception is an empty one in a resumed run, which has nothing to lose.
        let mut is_safe_to_replace = false;
        if self.skip_existing
            && let Ok(existing) = path.metadata()
        {
            if existing.len() == 0 {
                is_safe_to_replace = true;
            } else if existing.modified().ok() >= modification_time(input) {
                return Ok(AnswerPlan::Skip);
            }
        }
        Ok(AnswerPlan::Write(ChosenFile::inspect(path, self.overwrite, || is_safe_to_replace)))
    }

    /// The path of the answer to `input`.
    fn path_for(&self, input: &Entry) -> Result<PathBuf, Error> {
        if input.is_stdin() {
            return Err(Error::usage("--out-ext and --out-dir need files, not standard input"));
        }
        let refusal = |reason: &str| Error::usage(reason).in_file(&*input.full_name());

        let path = if let Some(out_dir) = self.out_dir {
            let relative = input.relative_path();
            if !stays_inside(&relative) {
                return Err(refusal("its answer would lie outside --out-dir"));
            }
            out_dir.join(relative)
        } else if let Some(on_disk) = input.on_disk_path() {
            on_disk.to_owned()
        } else {
            return Err(refusal("it lies in an archive, so its answer needs --out-dir"));
        };
        Ok(uncompressed_name(&path).with_extension(self.extension))
    }
}

/// When `input` was last modified. An input within an archive has the time of the archive, which is
/// the nearest ancestor of its path that exists.
fn modification_time(input: &Entry) -> Option<SystemTime> {
    input.full_path().ancestors().find_map(|path| path.metadata().ok()?.modified().ok())
}
