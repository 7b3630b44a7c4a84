//! Where the answer to each of many inputs goes, so that none is lost under another.

use std::path::{Component, Path, PathBuf};

use super::files::LEDGER;
use super::listing::{Item, Listing};
use crate::compress::uncompressed_name;
use crate::model::error::{Advice, Error};
use crate::model::text::escape_path;
use crate::output::{Endpoint, folder_of};

/// What to do about an answer that is there already.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Existing {
    Refuse,
    Replace,
    /// Keep it, unless it is empty or older than its input.
    Skip,
}

pub(super) struct Targets<'a> {
    /// Without it, each answer goes beside its input.
    pub folder: Option<&'a Path>,
    pub extension: &'a str,
    pub existing: Existing,
}

impl Targets<'_> {
    /// The path of each input's answer, or `None` where that is skipped. All are settled before any
    /// is written, since writing a file changes its identity. It makes the answers' folders.
    pub fn plan(&self, inputs: &Listing) -> Vec<Result<Option<PathBuf>, Error>> {
        let mut last_folder = PathBuf::new();
        inputs.items.iter().map(|item| self.target(item, &mut last_folder)).collect()
    }

    fn target(&self, item: &Item, last_folder: &mut PathBuf) -> Result<Option<PathBuf>, Error> {
        let Endpoint::Path(input) = item.input.endpoint() else {
            return Err(Error::usage("--out-ext and --out-dir need files, not standard input"));
        };
        if !item.relative.components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(
                Error::usage("its answer would lie outside --out-dir").in_file(&*item.input.name())
            );
        }
        let path =
            self.folder.map_or_else(|| input.to_owned(), |folder| folder.join(&item.relative));
        let target = uncompressed_name(&path).with_extension(self.extension);
        let folder = folder_of(&target);
        if self.folder.is_some() && folder != last_folder {
            std::fs::create_dir_all(folder).map_err(|cause| {
                Error::io("make the folder", cause).in_file(&*escape_path(folder))
            })?;
            *last_folder = folder.to_owned();
        }
        LEDGER.write(Endpoint::Path(&target))?;
        let Ok(answer) = target.metadata() else { return Ok(Some(target)) };
        match self.existing {
            Existing::Refuse => Err(Error::usage("the file exists")
                .in_file(&*escape_path(&target))
                .with_advice(Advice::Force)),
            Existing::Replace => Ok(Some(target)),
            Existing::Skip => {
                // An input within an archive is as old as the archive.
                let changed =
                    input.ancestors().find_map(|path| path.metadata().ok()?.modified().ok());
                Ok((answer.len() == 0 || answer.modified().ok() < changed).then_some(target))
            }
        }
    }
}
