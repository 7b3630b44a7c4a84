//! Where the answer to each of many inputs goes, so that none is lost under another.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::listing::{Item, Listing};
use super::sorter::{Sorted, Sorter};
use crate::error::{Advice, Error};
use crate::io::compression::uncompressed_name;
use crate::io::output::{Endpoint, Identity, folder_of};
use crate::text::escape_path;

/// What to do about an answer that is there already.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Existing {
    Refuse,
    Replace,
    Skip,
}

/// One use of a file. Sorting brings all the uses of a file together, with any input first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Use {
    /// A hash of the file's identity. A collision could refuse a file, but lose none.
    file: u64,
    role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Role {
    Input,
    /// The answer to the input with this index.
    Answer(usize),
}

/// Why an answer cannot be written.
enum Refusal {
    IsInput,
    IsShared,
    /// Its folder cannot be used.
    Folder(io::Error),
}

pub(super) struct Targets<'a> {
    /// Without it, each answer goes beside its input.
    folder: Option<&'a Path>,
    extension: &'a str,
    existing: Existing,
    /// By the input's index.
    refusals: HashMap<usize, Refusal>,
}

impl<'a> Targets<'a> {
    /// All are compared before any is written, since writing a file changes its identity.
    pub fn plan(
        inputs: &Listing,
        folder: Option<&'a Path>,
        extension: &'a str,
        existing: Existing,
    ) -> Result<Self, Error> {
        let mut targets = Self { folder, extension, existing, refusals: HashMap::new() };
        let mut first_use = None;
        for this_use in targets.uses(inputs)?.iter() {
            let this_use = this_use?;
            match (first_use.filter(|first: &Use| first.file == this_use.file), this_use.role) {
                (None, _) => first_use = Some(this_use),
                (Some(_), Role::Input) => {}
                (Some(first), Role::Answer(index)) => {
                    let is_input = first.role == Role::Input;
                    let refusal = if is_input { Refusal::IsInput } else { Refusal::IsShared };
                    targets.refusals.insert(index, refusal);
                }
            }
        }
        Ok(targets)
    }

    /// Lists the answers, and the inputs that could be among them. It makes the answers' folders.
    fn uses(&mut self, inputs: &Listing) -> Result<Sorted<Use>, Error> {
        let (mut uses, hasher) = (Sorter::new(), RandomState::new());
        let mut add = |file: Option<Identity>, role| {
            file.into_iter().for_each(|file| uses.push(Use { file: hasher.hash_one(file), role }));
        };
        let (mut folder, mut are_all_new) = (LastFolder::default(), true);
        for item in inputs.items() {
            let item = item?;
            let Some(target) = self.path(&item) else { continue };
            match folder.real_path(folder_of(&target), self.folder.is_some()) {
                Err(cause) => _ = self.refusals.insert(item.index, Refusal::Folder(cause)),
                Ok(real) if target.symlink_metadata().is_err() => {
                    let future = real.join(target.file_name().unwrap_or_default());
                    add(Some(Identity::Future(future)), Role::Answer(item.index));
                }
                Ok(_) => {
                    are_all_new = false;
                    add(Identity::of(&target), Role::Answer(item.index));
                }
            }
        }
        // A new file can only be an input's if that input is a link to nothing.
        if !are_all_new || inputs.total_len.is_none() {
            for item in inputs.items() {
                if let Endpoint::Path(path) = item?.source() {
                    add(Identity::of(path), Role::Input);
                }
            }
        }
        Ok(uses.finish())
    }

    /// It is `None` for standard input.
    fn path(&self, item: &Item) -> Option<PathBuf> {
        let Endpoint::Path(input) = item.source() else { return None };
        let path =
            self.folder.map_or_else(|| input.to_owned(), |folder| folder.join(&item.relative));
        Some(uncompressed_name(&path).with_extension(self.extension))
    }

    /// The path for the answer to `item`, or `None` to skip it.
    pub fn get(&self, item: &Item) -> Result<Option<PathBuf>, Error> {
        let need_files = || Error::usage("--out-ext and --out-dir need files, not standard input");
        let target = self.path(item).ok_or_else(need_files)?;
        let refusal = |why: &str| Error::usage(why).in_file(&*escape_path(&target));
        match self.refusals.get(&item.index) {
            Some(Refusal::IsInput) => Err(refusal("the output is the same file as an input")),
            Some(Refusal::IsShared) => Err(refusal("two inputs would share this output")),
            Some(Refusal::Folder(cause)) => {
                let (action, name) = match self.folder {
                    Some(_) => ("make the folder", escape_path(folder_of(&target))),
                    None => ("open", item.source().name()),
                };
                let cause =
                    cause.raw_os_error().map_or(cause.kind().into(), io::Error::from_raw_os_error);
                Err(Error::io(action, cause).in_file(&*name))
            }
            None if self.existing == Existing::Replace || !target.exists() => Ok(Some(target)),
            None if self.existing == Existing::Skip => Ok(None),
            None => Err(refusal("the file exists").with_advice(Advice::Force)),
        }
    }
}

/// The folder that the last answer goes to. A folder's inputs are listed together.
#[derive(Default)]
struct LastFolder {
    given: PathBuf,
    real: PathBuf,
}

impl LastFolder {
    /// The folder's path without links. With `make`, a missing folder is made.
    fn real_path(&mut self, path: &Path, make: bool) -> io::Result<&Path> {
        if self.given != path {
            if make {
                std::fs::create_dir_all(path)?;
            }
            *self = Self { real: path.canonicalize()?, given: path.to_owned() };
        }
        Ok(&self.real)
    }
}
