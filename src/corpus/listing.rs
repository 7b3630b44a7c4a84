//! Listing the files of a folder, a zip or a tar archive. Archives are never extracted.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::entry::{Content, Entry, Zip};
use crate::compress::{self, Compression, Decoder, SIGNATURE_LEN};
use crate::model::error::Error;
use crate::model::text::{escape, escape_path};

const MAX_LINKS: usize = 40;
/// Links to folders can multiply the files of a small archive without end.
const MAX_LINKED_FILES: usize = 1_000_000;
const TAR_BLOCK: u64 = 512;
const SAME_NAME: &str = "the archive holds several files of this name";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Links {
    Follow,
    /// Links, and empty folders too, are listed as they are.
    Keep,
}

/// Every file in `top`, in no order. The result is `None` if `top` is a file but no archive.
pub(crate) fn list(top: &Path, links: Links) -> Result<Option<Vec<Entry>>, Error> {
    let listed = top.metadata().and_then(|metadata| {
        if metadata.is_dir() {
            list_folder(top, links, usize::MAX).map(Some)
        } else if metadata.is_file() {
            list_archive(top, links)
        } else {
            Err(io::Error::other("it is neither a folder nor a regular file"))
        }
    });
    let explain =
        |cause: io::Error| cause.downcast().unwrap_or_else(|cause| Error::io("read", cause));
    let mut listed = listed.map_err(|cause| explain(cause).in_file(&*escape_path(top)))?;
    let container: Arc<Path> = top.into();
    for entry in listed.iter_mut().flatten() {
        entry.container = Some(Arc::clone(&container));
    }
    Ok(listed)
}

pub(super) fn list_folder(top: &Path, links: Links, depth: usize) -> io::Result<Vec<Entry>> {
    let mut entries = Vec::new();
    let mut add = |path: &Path, content, is_link| {
        let names: Vec<_> = path
            .strip_prefix(top)
            .unwrap_or(path)
            .iter()
            .map(|name| name.as_encoded_bytes())
            .collect();
        entries.push(Entry { is_link, ..Entry::new(names.join(&b'/'), content) });
    };
    // A folder comes before all that lies in it.
    let mut linked_folder: Option<PathBuf> = None;
    for found in walkdir::WalkDir::new(top)
        .follow_links(links == Links::Follow)
        .min_depth(1)
        .max_depth(depth)
    {
        if let Ok(found) = &found {
            linked_folder = linked_folder.filter(|folder| found.path().starts_with(folder));
            if linked_folder.is_none() && found.path_is_symlink() && found.file_type().is_dir() {
                linked_folder = Some(found.path().to_owned());
            }
        }
        match found {
            Ok(found) if found.file_type().is_file() => {
                let is_link = found.path_is_symlink() || linked_folder.is_some();
                add(found.path(), Content::File(found.path().into()), is_link)
            }
            Ok(found)
                if found.file_type().is_dir()
                    && (links == Links::Follow || found.path().read_dir()?.next().is_some()) => {}
            Ok(found) => add(found.path(), Content::NotAFile, found.path_is_symlink()),
            Err(cause) => {
                match cause.path().filter(|path| cause.depth() > 0 && path.is_symlink()) {
                    Some(link) => add(link, Content::BrokenLink(link.into()), true),
                    None => return Err(cause.into()),
                }
            }
        }
    }
    Ok(entries)
}

fn first_bytes(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    reader.take(SIGNATURE_LEN as u64).read_to_end(&mut start).map(|_| start)
}

fn list_archive(path: &Path, links: Links) -> io::Result<Option<Vec<Entry>>> {
    let open = || File::open(path);
    let start = first_bytes(open()?)?;
    let files = if let Some(kind) = Compression::of_content(&start) {
        // If even the first bytes cannot be decompressed, the reader will report that.
        if !first_bytes(Decoder::new(kind, open()?)?).is_ok_and(|start| compress::is_tar(&start)) {
            return Ok(None);
        }
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut Decoder::new(kind, open()?)?, &mut copy).map_err(damaged)?;
        copy.rewind().and_then(|()| list_tar(copy))?
    } else if compress::is_tar(&start) {
        list_tar(open()?)?
    } else {
        match compress::packed_kind(&start) {
            Some(_) if start.starts_with(b"PK") => list_zip(path)?,
            Some(kind) => return Err(io::Error::other(format!("it is {kind}; unpack it first"))),
            None if path.extension().is_some_and(|last| last.eq_ignore_ascii_case("zip")) => {
                list_zip(path)?
            }
            None => return Ok(None),
        }
    };
    let mut tree = Tree::new();
    for Entry { path, content, .. } in files {
        let names: Vec<&[u8]> =
            path.split(|&byte| byte == b'/').filter(|name| !matches!(*name, b"" | b".")).collect();
        tree.entry(names.join(&b'/'))
            .and_modify(|both| *both = Content::Unreadable(SAME_NAME))
            .or_insert(content);
    }
    let mut entries = Vec::new();
    if links == Links::Follow {
        follow_links(&tree, &mut Vec::new(), b"", b"", &mut entries)?;
    } else {
        entries.extend(tree.into_iter().map(|(path, content)| Entry::new(path, content)));
    }
    Ok(Some(entries))
}

/// Marks a failure that is not the system's as a fault in the data.
fn damaged(cause: io::Error) -> io::Error {
    match cause.raw_os_error() {
        Some(_) => cause,
        None => io::Error::other(Error::input(format_args!(
            "the archive is broken: {}",
            escape(cause.to_string().as_bytes())
        ))),
    }
}

fn list_tar(file: File) -> io::Result<Vec<Entry>> {
    let (file, mut entries, mut end) = (Arc::new(file), Vec::new(), 0);
    for found in tar::Archive::new(&*file).entries_with_seek()? {
        let found = found.map_err(damaged)?;
        let (kind, start) = (found.header().entry_type(), found.raw_file_position());
        end = start.saturating_add(if kind.is_gnu_sparse() {
            found.header().entry_size()?
        } else {
            found.size()
        });
        let (path, target) =
            (found.path_bytes().into_owned(), found.link_name_bytes().unwrap_or_default());
        let content = if kind.is_file() {
            Content::Stretch {
                file: Arc::clone(&file),
                bytes: start..start.saturating_add(found.size()),
            }
        } else if kind.is_symlink() {
            Content::Link(target.into_owned())
        } else if kind.is_hard_link() {
            // Its target is given from the top of the archive.
            let depth = path
                .split(|&byte| byte == b'/')
                .filter(|name| !matches!(*name, b"" | b"."))
                .count();
            Content::Link([&b"../".repeat(depth.saturating_sub(1)), &*target].concat())
        } else if kind.is_dir() || kind.is_pax_global_extensions() {
            continue;
        } else {
            Content::NotAFile
        };
        entries.push(Entry::new(path, content));
    }
    // Blocks of zeros follow the last entry. Nothing else shows that none is missing.
    if file.metadata()?.len() / TAR_BLOCK <= end.div_ceil(TAR_BLOCK) {
        return Err(damaged(io::Error::other("it has no end mark, so it has been cut short")));
    }
    Ok(entries)
}

fn list_zip(path: &Path) -> io::Result<Vec<Entry>> {
    let zip = Zip::new(path.to_owned());
    zip.with_open(|archive| {
        let repeated = repeated_names(path, archive.central_directory_start())?;
        let mut entries = Vec::new();
        for index in 0..archive.len() {
            let file = archive.by_index_raw(index)?;
            let (path, is_link) = (with_slashes(file.name_raw()), file.is_symlink());
            let is_repeated = repeated.contains(file.name_raw());
            drop(file);
            let content = if path.ends_with(b"/") {
                continue;
            } else if is_repeated {
                Content::Unreadable(SAME_NAME)
            } else if is_link {
                let mut target = Vec::new();
                archive.by_index(index)?.take(4096).read_to_end(&mut target)?;
                Content::Link(target)
            } else {
                Content::Zipped { zip: Arc::clone(&zip), index }
            };
            entries.push(Entry::new(path, content));
        }
        Ok(entries)
    })
}

/// Some Windows tools put `\` between folders. In GBK and Big5 that byte may also end a character.
fn with_slashes(name: &[u8]) -> Vec<u8> {
    let (is_utf8, mut ends_character) = (str::from_utf8(name).is_ok(), false);
    let convert = |&byte: &u8| {
        let is_separator = byte == b'\\' && !ends_character;
        ends_character = !is_utf8 && !ends_character && !byte.is_ascii();
        if is_separator { b'/' } else { byte }
    };
    name.iter().map(convert).collect()
}

/// The zip crate keeps one entry for each name, so this reads the names in the directory itself.
fn repeated_names(path: &Path, directory: u64) -> io::Result<HashSet<Vec<u8>>> {
    let mut file = BufReader::new(File::open(path)?);
    file.seek(SeekFrom::Start(directory))?;
    let (mut record, mut seen, mut repeated) = ([0; 46], HashSet::new(), HashSet::new());
    while file.read_exact(&mut record).is_ok() && record.starts_with(b"PK\x01\x02") {
        let [name, extra, comment] =
            [28, 30, 32].map(|at| u16::from_le_bytes([record[at], record[at + 1]]));
        let mut name = vec![0; name.into()];
        file.read_exact(&mut name)?;
        file.seek_relative(i64::from(extra) + i64::from(comment))?;
        repeated.extend(seen.replace(name));
    }
    Ok(repeated)
}

/// The files and links of an archive, by path.
type Tree = BTreeMap<Vec<u8>, Content>;

/// Adds all that lies in `folder` as if it lay in `shown_as`. Both are empty or end in `/`.
/// `open` holds the folders that led here, to which a link may not lead back.
fn follow_links(
    tree: &Tree,
    open: &mut Vec<Vec<u8>>,
    folder: &[u8],
    shown_as: &[u8],
    entries: &mut Vec<Entry>,
) -> io::Result<()> {
    open.push(folder.to_vec());
    for (real, content) in
        tree.range(folder.to_vec()..).take_while(|(path, _)| path.starts_with(folder))
    {
        if entries.len() > tree.len() + MAX_LINKED_FILES {
            return Err(io::Error::other("its links lead to too many files"));
        }
        let path = [shown_as, &real[folder.len()..]].concat();
        let Content::Link(_) = content else {
            entries.push(Entry::new(path, content.clone()));
            continue;
        };
        let target = resolve(tree, real);
        let before = entries.len();
        if let Some(content) = target.as_ref().and_then(|target| tree.get(target)) {
            entries.push(Entry::new(path.clone(), content.clone()));
        } else if let Some(inner) = target.map(|target| [&target[..], b"/"].concat())
            && !(real.starts_with(&inner) || open.contains(&inner) || open.len() > MAX_LINKS)
        {
            follow_links(tree, open, &inner, &[&path[..], b"/"].concat(), entries)?;
        }
        if entries.len() == before {
            entries.push(Entry::new(
                path,
                Content::Unreadable("it is a link that leads to no file in the archive"),
            ));
        }
    }
    open.pop();
    Ok(())
}

/// Where `path` leads, unless that is out of the archive or round in a circle.
fn resolve(tree: &Tree, path: &[u8]) -> Option<Vec<u8>> {
    let mut ahead: Vec<&[u8]> = path.rsplit(|&byte| byte == b'/').collect();
    let (mut walked, mut links) = (Vec::new(), 0);
    while let Some(name) = ahead.pop() {
        match name {
            b"" | b"." => continue,
            b".." => drop(walked.pop()?),
            name => walked.push(name),
        }
        if let Some(Content::Link(target)) = tree.get(&walked.join(&b'/')) {
            links += 1;
            (links <= MAX_LINKS && !target.starts_with(b"/")).then_some(())?;
            walked.pop();
            ahead.extend(target.rsplit(|&byte| byte == b'/'));
        }
    }
    Some(walked.join(&b'/'))
}
