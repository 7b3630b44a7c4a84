//! Listing the members of a zip archive.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use super::tree::REPEATED_NAME;
use crate::corpus::entry::{Entry, EntryKind};
use crate::corpus::shared_zip::{SharedZip, ZipReader};

const MAX_LINK_TARGET_BYTES: u64 = 4096;

/// Each record of a zip's central directory starts with this signature.
const RECORD_SIGNATURE: &[u8] = b"PK\x01\x02";
/// The fixed part of a record. A name, an extra field and a comment follow it.
const RECORD_HEADER_BYTES: usize = 46;
/// The offsets in the fixed part at which the lengths of those three are stored.
const NAME_LEN_OFFSET: usize = 28;
const EXTRA_LEN_OFFSET: usize = 30;
const COMMENT_LEN_OFFSET: usize = 32;

/// Lists every member but the folders, with `/` between the names in its path.
pub(super) fn list(path: &Path) -> io::Result<Vec<Entry>> {
    let zip = SharedZip::new(path.to_owned());
    zip.with_reader(|reader| {
        let repeated = repeated_names(path, reader.central_directory_start())?;
        list_members(&zip, reader, &repeated)
    })
}

fn list_members(
    zip: &Arc<SharedZip>,
    reader: &mut ZipReader,
    repeated_names: &HashSet<Vec<u8>>,
) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for index in 0..reader.len() {
        let member = reader.by_index_raw(index)?;
        let path = with_forward_slashes(member.name_raw());
        let is_link = member.is_symlink();
        let is_repeated = repeated_names.contains(member.name_raw());
        // The member borrows the reader, which is needed again to read a link.
        drop(member);

        let is_folder = path.ends_with(b"/");
        if is_folder {
            continue;
        }
        let kind = if is_repeated {
            REPEATED_NAME
        } else if is_link {
            let mut target = Vec::new();
            reader.by_index(index)?.take(MAX_LINK_TARGET_BYTES).read_to_end(&mut target)?;
            EntryKind::ArchiveLink { target }
        } else {
            EntryKind::InZip { zip: Arc::clone(zip), index }
        };
        entries.push(Entry::new(path, kind));
    }
    Ok(entries)
}

/// Replaces the `\` that some Windows tools put between folders.
///
/// A name that is not UTF-8 may be in GBK or Big5. There, a byte above ASCII starts a character of
/// two bytes, and the second may have the value of `\`.
fn with_forward_slashes(name: &[u8]) -> Vec<u8> {
    let is_utf8 = str::from_utf8(name).is_ok();
    let mut path = name.to_vec();
    let mut is_second_byte = false;
    for byte in &mut path {
        if is_second_byte {
            is_second_byte = false;
        } else if *byte == b'\\' {
            *byte = b'/';
        } else {
            is_second_byte = !is_utf8 && !byte.is_ascii();
        }
    }
    path
}

/// The names that several members have. The zip crate keeps only one member for each name, so this
/// reads the central directory itself.
fn repeated_names(path: &Path, directory_start: u64) -> io::Result<HashSet<Vec<u8>>> {
    let mut file = BufReader::new(File::open(path)?);
    file.seek(SeekFrom::Start(directory_start))?;

    let mut seen = HashSet::new();
    let mut repeated = HashSet::new();
    let mut header = [0; RECORD_HEADER_BYTES];
    while file.read_exact(&mut header).is_ok() && header.starts_with(RECORD_SIGNATURE) {
        let len_at = |offset: usize| u16::from_le_bytes([header[offset], header[offset + 1]]);
        let mut name = vec![0; usize::from(len_at(NAME_LEN_OFFSET))];
        file.read_exact(&mut name)?;
        let extra_len = i64::from(len_at(EXTRA_LEN_OFFSET));
        let comment_len = i64::from(len_at(COMMENT_LEN_OFFSET));
        file.seek_relative(extra_len + comment_len)?;

        if let Some(same_name) = seen.replace(name) {
            repeated.insert(same_name);
        }
    }
    Ok(repeated)
}
