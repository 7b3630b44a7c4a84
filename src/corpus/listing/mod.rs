//! Listing the files of a folder, a zip or a tar archive. Archives are never extracted.

mod tar_archive;
mod tree;
mod zip_archive;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use self::tree::ArchiveTree;
use super::entry::{Entry, EntryKind};
use crate::compress::{self, Compression, Decoder, SIGNATURE_LEN};
use crate::model::error::Error;
use crate::model::text::escape_path;

/// What a listing does with symbolic links.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Links {
    /// A link is listed as the file, or all the files of the folder, that it leads to.
    Follow,
    /// A link is listed as an entry that cannot be read. So is an empty folder on disk.
    Keep,
}

/// Every file in `top`, in no order. The result is `None` if `top` is a file but not an archive.
pub(crate) fn list(top: &Path, links: Links) -> Result<Option<Vec<Entry>>, Error> {
    let mut entries = match list_folder_or_archive(top, links) {
        Ok(Some(entries)) => entries,
        Ok(None) => return Ok(None),
        Err(cause) => {
            // The error for a damaged archive is wrapped in the I/O error.
            let error = cause.downcast().unwrap_or_else(|cause| Error::io("read", cause));
            return Err(error.in_file(&*escape_path(top)));
        }
    };
    let container: Arc<Path> = top.into();
    for entry in &mut entries {
        entry.container = Some(Arc::clone(&container));
    }
    Ok(Some(entries))
}

fn list_folder_or_archive(top: &Path, links: Links) -> io::Result<Option<Vec<Entry>>> {
    let metadata = top.metadata()?;
    if metadata.is_dir() {
        return list_folder(top, links, usize::MAX).map(Some);
    }
    if !metadata.is_file() {
        return Err(io::Error::other("it is neither a folder nor a regular file"));
    }
    let Some(members) = archive_members(top)? else { return Ok(None) };
    let tree = ArchiveTree::new(members);
    match links {
        Links::Follow => tree.entries_with_links_followed().map(Some),
        Links::Keep => Ok(Some(tree.into_entries())),
    }
}

/// The files in `top`, down to `max_depth`. A depth of 1 leaves out the files of its subfolders.
pub(super) fn list_folder(top: &Path, links: Links, max_depth: usize) -> io::Result<Vec<Entry>> {
    let walk =
        WalkDir::new(top).follow_links(links == Links::Follow).min_depth(1).max_depth(max_depth);
    let mut entries = Vec::new();
    // This is the outermost link to a folder that the walk is now within. One path is enough, since
    // the walk gives a folder just before all that lies in it.
    let mut linked_folder: Option<PathBuf> = None;

    for step in walk {
        let found = match step {
            Ok(found) => found,
            Err(cause) => {
                entries.push(broken_link(top, cause)?);
                continue;
            }
        };
        let path = found.path();
        linked_folder.take_if(|folder| !path.starts_with(folder));
        if linked_folder.is_none() && found.path_is_symlink() && found.file_type().is_dir() {
            linked_folder = Some(path.to_owned());
        }

        if found.file_type().is_file() {
            let mut entry = Entry::new(path_within(top, path), EntryKind::OnDisk(path.into()));
            entry.is_link = found.path_is_symlink() || linked_folder.is_some();
            entries.push(entry);
        } else if !is_unlisted_folder(&found, links)? {
            let mut entry = Entry::new(path_within(top, path), EntryKind::NotAFile);
            entry.is_link = found.path_is_symlink();
            entries.push(entry);
        }
    }
    Ok(entries)
}

/// Whether `found` is a folder that gets no entry of its own. Only an empty one can get an entry.
fn is_unlisted_folder(found: &DirEntry, links: Links) -> io::Result<bool> {
    if !found.file_type().is_dir() {
        return Ok(false);
    }
    match links {
        Links::Follow => Ok(true),
        Links::Keep => Ok(found.path().read_dir()?.next().is_some()),
    }
}

/// Makes an entry of a link that the walk could not follow. Any other failure stays an error.
fn broken_link(top: &Path, cause: walkdir::Error) -> io::Result<Entry> {
    match cause.path() {
        Some(link) if cause.depth() > 0 && link.is_symlink() => {
            let mut entry = Entry::new(path_within(top, link), EntryKind::BrokenLink(link.into()));
            entry.is_link = true;
            Ok(entry)
        }
        _ => Err(cause.into()),
    }
}

/// `path` relative to `top`, with `/` between folders on every system.
fn path_within(top: &Path, path: &Path) -> Vec<u8> {
    let relative = path.strip_prefix(top).unwrap_or(path);
    let names: Vec<&[u8]> = relative.iter().map(|name| name.as_encoded_bytes()).collect();
    names.join(&b'/')
}

/// The files and links that an archive stores. It is `None` if the file is not an archive.
fn archive_members(path: &Path) -> io::Result<Option<Vec<Entry>>> {
    let signature = read_signature(File::open(path)?)?;
    if let Some(compression) = Compression::of_content(&signature) {
        let decoder = Decoder::new(compression, File::open(path)?)?;
        // If even the first bytes cannot be decompressed, the reader will report that.
        let holds_tar = read_signature(decoder).is_ok_and(|inner| compress::is_tar(&inner));
        if !holds_tar {
            return Ok(None);
        }
        return tar_archive::list_compressed(path, compression).map(Some);
    }
    if compress::is_tar(&signature) {
        return tar_archive::list(File::open(path)?).map(Some);
    }

    let is_zip = match compress::packed_kind(&signature) {
        Some(_) if signature.starts_with(b"PK") => true,
        Some(kind) => return Err(io::Error::other(format!("it is {kind}; unpack it first"))),
        None => path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")),
    };
    if is_zip { zip_archive::list(path).map(Some) } else { Ok(None) }
}

/// Reads the first bytes of a file, which tell what kind of file it is.
fn read_signature(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut signature = Vec::new();
    reader.take(SIGNATURE_LEN as u64).read_to_end(&mut signature)?;
    Ok(signature)
}
