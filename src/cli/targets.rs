//! Where the answer to each of many inputs goes, so that none is lost under another.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};

use super::listing::{Item, Listing};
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

/// What is to be done about one input's answer.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Decision {
    Write,
    Skip,
    IsInput,
    IsShared,
    Exists,
    /// The input is standard input, or the answer's folder cannot be used.
    HasNoPlace,
}

pub(super) struct Targets<'a> {
    /// Without it, each answer goes beside its input.
    folder: Option<&'a Path>,
    extension: &'a str,
    /// The path without links of each folder that gets answers.
    real_folders: HashMap<PathBuf, io::Result<PathBuf>>,
    decisions: Vec<Decision>,
}

impl<'a> Targets<'a> {
    /// All are judged before any is written, since writing a file changes its identity.
    pub fn plan(
        inputs: &Listing,
        folder: Option<&'a Path>,
        extension: &'a str,
        existing: Existing,
    ) -> Self {
        // Only a 64-bit hash of each identity is kept. A collision could refuse a file, but lose none.
        let hasher = RandomState::new();
        let hash_of = |item: Item| match item.source() {
            Endpoint::Path(path) => Identity::of(path).map(|found| hasher.hash_one(found)),
            _ => None,
        };
        // A new file can only be an input's if that input is a link to nothing. Most runs need no more.
        let dangling: HashSet<u64> = inputs.special_items().filter_map(hash_of).collect();
        let all_inputs =
            LazyCell::new(|| inputs.items().filter_map(hash_of).collect::<HashSet<_>>());
        let mut outputs = HashSet::with_capacity(inputs.len());
        let mut targets =
            Self { folder, extension, real_folders: HashMap::new(), decisions: Vec::new() };
        let decide = |item: Item| {
            let Some(target) = targets.path(&item) else { return Decision::HasNoPlace };
            let Ok(parent) = targets.real_folder(folder_of(&target)) else {
                return Decision::HasNoPlace;
            };
            let is_new = target.symlink_metadata().is_err();
            let found = match is_new {
                true => Some(Identity::Future(parent.join(target.file_name().unwrap_or_default()))),
                false => Identity::of(&target),
            };
            let inputs = if is_new { &dangling } else { &*all_inputs };
            match found.map(|found| hasher.hash_one(found)) {
                Some(found) if inputs.contains(&found) => Decision::IsInput,
                Some(found) if !outputs.insert(found) => Decision::IsShared,
                _ if is_new || existing == Existing::Replace || !target.exists() => Decision::Write,
                _ if existing == Existing::Skip => Decision::Skip,
                _ => Decision::Exists,
            }
        };
        Self { decisions: inputs.items().map(decide).collect(), ..targets }
    }

    /// It is `None` for standard input.
    fn path(&self, item: &Item) -> Option<PathBuf> {
        let Endpoint::Path(input) = item.source() else { return None };
        let path =
            self.folder.map_or_else(|| input.to_owned(), |folder| folder.join(&item.relative));
        Some(uncompressed_name(&path).with_extension(self.extension))
    }

    /// Makes the folder if the answers have a tree of their own.
    fn real_folder(&mut self, path: &Path) -> &io::Result<PathBuf> {
        let make = || self.folder.map_or(Ok(()), |_| std::fs::create_dir_all(path));
        self.real_folders
            .entry(path.to_owned())
            .or_insert_with(|| make().and_then(|()| path.canonicalize()))
    }

    /// The path for the answer to `item`, which is input `index`, or `None` to skip it.
    pub fn get(&self, index: usize, item: &Item) -> Result<Option<PathBuf>, Error> {
        let need_files = || Error::usage("--out-ext and --out-dir need files, not standard input");
        let target = self.path(item).ok_or_else(need_files)?;
        let parent = folder_of(&target);
        if let Some(Err(cause)) = self.real_folders.get(parent) {
            let name = self.folder.map_or_else(|| item.source().name(), |_| escape_path(parent));
            let cause =
                cause.raw_os_error().map_or(cause.kind().into(), io::Error::from_raw_os_error);
            return Err(Error::io("open", cause).in_file(&*name));
        }
        let refusal = |why: &str| Error::usage(why).in_file(&*escape_path(&target));
        match self.decisions[index] {
            Decision::Write => Ok(Some(target)),
            Decision::Skip => Ok(None),
            Decision::IsInput => Err(refusal("the output is the same file as an input")),
            Decision::IsShared => Err(refusal("two inputs would share this output")),
            Decision::Exists => Err(refusal("the file exists").with_advice(Advice::Force)),
            Decision::HasNoPlace => Err(need_files()),
        }
    }

    pub fn skipped(&self) -> usize {
        self.decisions.iter().filter(|&&decision| decision == Decision::Skip).count()
    }
}
