//! Where the answer to each of many inputs goes, so that none is lost under another.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::tree::Item;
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

/// The path of each item's answer, in `folder` or else beside it, or `None` to skip the item.
/// All are judged before any is written, since writing a file changes its identity.
pub(super) fn plan(
    items: &[Item],
    folder: Option<&Path>,
    extension: &str,
    existing: Existing,
) -> Vec<Result<Option<PathBuf>, Error>> {
    let identity = |item: &Item| {
        if let Endpoint::Path(path) = item.source() { Identity::of(path) } else { None }
    };
    // A new file can only be an input's if that input is a link to nothing. Most runs need no more.
    let dangling: HashSet<Identity> =
        items.iter().filter(|item| item.len.is_none()).filter_map(identity).collect();
    let inputs = LazyCell::new(|| items.iter().filter_map(identity).collect::<HashSet<_>>());
    let (mut outputs, mut real_folders) = (HashSet::new(), HashMap::<PathBuf, PathBuf>::new());
    let target = |item: &Item| {
        let Endpoint::Path(path) = item.source() else {
            return Err(Error::usage("--out-ext and --out-dir need files, not standard input"));
        };
        let target = uncompressed_name(
            &folder.map_or_else(|| path.to_owned(), |folder| folder.join(&item.relative)),
        )
        .with_extension(extension);
        let refusal = |why: &str| Error::usage(why).in_file(&*escape_path(&target));
        let parent = folder_of(&target);
        if !real_folders.contains_key(parent) {
            let made = folder
                .map_or(Ok(()), |_| std::fs::create_dir_all(parent))
                .and_then(|()| parent.canonicalize());
            let name = if folder.is_some() { parent } else { path };
            real_folders.insert(
                parent.to_owned(),
                made.map_err(|cause| Error::io("open", cause).in_file(&*escape_path(name)))?,
            );
        }
        let is_new = target.symlink_metadata().is_err();
        let found = if is_new {
            Some(Identity::Future(
                real_folders[parent].join(target.file_name().unwrap_or_default()),
            ))
        } else {
            Identity::of(&target)
        };
        match found {
            Some(found) if if is_new { &dangling } else { &*inputs }.contains(&found) => {
                Err(refusal("the output is the same file as an input"))
            }
            Some(found) if !outputs.insert(found.clone()) => {
                Err(refusal("two inputs would share this output"))
            }
            _ if is_new || existing == Existing::Replace || !target.exists() => Ok(Some(target)),
            _ if existing == Existing::Skip => Ok(None),
            _ => Err(refusal("the file exists").with_advice(Advice::Force)),
        }
    };
    items.iter().map(target).collect()
}
