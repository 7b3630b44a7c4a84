//! Listing the members of a tar archive.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;
use std::sync::Arc;

use super::tree::significant_names;
use crate::compress::{Compression, Decoder};
use crate::corpus::entry::{Entry, EntryKind};
use crate::model::error::Error;
use crate::model::text::escape;

const BLOCK_BYTES: u64 = 512;

/// Lists a compressed archive. It is decompressed into a temporary file, so that its members can be
/// read in any order.
pub(super) fn list_compressed(path: &Path, compression: Compression) -> io::Result<Vec<Entry>> {
    let mut copy = tempfile::tempfile()?;
    let mut decoder = Decoder::new(compression, File::open(path)?)?;
    io::copy(&mut decoder, &mut copy).map_err(damaged)?;
    copy.rewind()?;
    list(copy)
}

/// Lists every member but the folders, under the path that the archive stores.
pub(super) fn list(file: File) -> io::Result<Vec<Entry>> {
    let file = Arc::new(file);
    let mut entries = Vec::new();
    let mut end_of_last_member = 0;

    for member in tar::Archive::new(&*file).entries_with_seek()? {
        let member = member.map_err(damaged)?;
        let header = member.header();
        // The size of a sparse file includes its holes, which the archive does not store.
        let is_sparse = header.entry_type().is_gnu_sparse();
        let stored_len = if is_sparse { header.entry_size()? } else { member.size() };
        end_of_last_member = member.raw_file_position().saturating_add(stored_len);

        if let Some(kind) = kind_of(&member, &file) {
            entries.push(Entry::new(member.path_bytes().into_owned(), kind));
        }
    }

    // Blocks of zeros follow the last member. Nothing else shows that no member is missing.
    let whole_blocks = file.metadata()?.len() / BLOCK_BYTES;
    if whole_blocks <= end_of_last_member.div_ceil(BLOCK_BYTES) {
        return Err(damaged(io::Error::other("it has no end mark, so it has been cut short")));
    }
    Ok(entries)
}

/// What a member is. It is `None` for a folder and for a header of the archive as a whole.
fn kind_of(member: &tar::Entry<&File>, archive: &Arc<File>) -> Option<EntryKind> {
    let member_type = member.header().entry_type();
    let link_name = member.link_name_bytes().unwrap_or_default();
    if member_type.is_file() {
        let start = member.raw_file_position();
        let bytes = start..start.saturating_add(member.size());
        Some(EntryKind::InTar { archive: Arc::clone(archive), bytes })
    } else if member_type.is_symlink() {
        Some(EntryKind::ArchiveLink { target: link_name.into_owned() })
    } else if member_type.is_hard_link() {
        // A hard link names its target from the top of the archive, and not from its own folder.
        let folder_depth = significant_names(&member.path_bytes()).count().saturating_sub(1);
        let mut target = b"../".repeat(folder_depth);
        target.extend_from_slice(&link_name);
        Some(EntryKind::ArchiveLink { target })
    } else if member_type.is_dir() || member_type.is_pax_global_extensions() {
        None
    } else {
        Some(EntryKind::NotAFile)
    }
}

/// Wraps an input error that calls the archive broken, unless `cause` comes from the system.
fn damaged(cause: io::Error) -> io::Error {
    if cause.raw_os_error().is_some() {
        return cause;
    }
    let reason = escape(cause.to_string().as_bytes());
    io::Error::other(Error::input(format_args!("the archive is broken: {reason}")))
}
