//! The files that arguments name, where a folder stands for each `X.in` in it.
//!
//! The list is made before any file is worked on, so that new files cannot join it. It may hold
//! millions of names, so it is kept by a [`Sorter`].

use std::cmp::Ordering;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::files;
use super::sorter::{Sorted, Sorter};
use crate::error::Error;
use crate::io::compression::uncompressed_name;
use crate::io::output::Endpoint;
use crate::text::escape_path;

/// One input.
pub(super) struct Item {
    /// Its place in the list, from 0.
    pub index: usize,
    path: PathBuf,
    /// Its path within the folder that was named, or else its own name.
    pub relative: PathBuf,
    /// It is `None` for anything but a regular file.
    pub len: Option<u64>,
}

impl Item {
    pub fn source(&self) -> Endpoint<'_> {
        files::source(Some(&self.path))
    }
}

pub(super) struct Listing {
    arguments: Vec<PathBuf>,
    entries: Sorted<Entry>,
    pub files: usize,
    /// The length of all the files, if all are regular.
    pub total_len: Option<u64>,
    pub has_folder: bool,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Entry {
    argument: usize,
    /// Where the input lies within its argument. Both are empty if the argument is the input.
    folder: OsString,
    name: OsString,
    len: Option<u64>,
}

/// Names are in natural order, and each folder's own files come before its subfolders'.
impl Ord for Entry {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_argument = self.argument.cmp(&other.argument);
        let by_folder = by_argument.then_with(|| natural_order(&self.folder, &other.folder));
        by_folder.then_with(|| natural_order(&self.name, &other.name))
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

fn natural_order(a: &OsStr, b: &OsStr) -> Ordering {
    match a.cmp(b) {
        Ordering::Equal => Ordering::Equal,
        by_bytes => {
            alphanumeric_sort::compare_str(a.to_string_lossy(), b.to_string_lossy()).then(by_bytes)
        }
    }
}

fn is_input(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
    !is_hidden
        && uncompressed_name(path).extension().is_some_and(|end| end.eq_ignore_ascii_case("in"))
}

/// Hands `add` the path of each input under `top`, in any order.
fn walk(top: &Path, mut add: impl FnMut(&Path)) -> Result<(), Error> {
    let mut has_input = false;
    for entry in walkdir::WalkDir::new(top).follow_links(true) {
        let path = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry.into_path(),
            // A broken link with an input's name is reported when it is opened.
            Err(cause) if cause.path().is_some_and(Path::is_symlink) => {
                cause.path().unwrap_or(top).to_owned()
            }
            Err(cause) => return Err(Error::io("read", cause.into())),
        };
        if is_input(&path) {
            has_input = true;
            add(&path);
        }
    }
    let empty = || Error::usage("found no input in the folder, expected files named X.in");
    has_input.then_some(()).ok_or_else(empty)
}

impl Listing {
    /// Without `paths` it is standard input.
    pub fn of(paths: &[PathBuf]) -> Result<Self, Error> {
        let arguments = if paths.is_empty() { vec!["-".into()] } else { paths.to_vec() };
        let (mut entries, mut files, mut total_len) = (Sorter::new(), 0, Some(0u64));
        let mut has_folder = false;
        for (argument, top) in arguments.iter().enumerate() {
            let is_stdin = matches!(files::source(Some(top)), Endpoint::Stdin);
            let mut add = |path: &Path| {
                let found = path.metadata().ok().filter(|found| found.is_file() && !is_stdin);
                let len = found.map(|found| found.len());
                let within = path.strip_prefix(top).unwrap_or(path);
                let folder = within.parent().map(OsString::from).unwrap_or_default();
                let name = within.file_name().unwrap_or_default().into();
                entries.push(Entry { argument, folder, name, len });
                files += 1;
                total_len = total_len.zip(len).map(|(total, len)| total.saturating_add(len));
            };
            if top.is_dir() && !is_stdin {
                has_folder = true;
                walk(top, add).map_err(|error| error.in_file(&*escape_path(top)))?;
            } else {
                add(top);
            }
        }
        Ok(Self { arguments, entries: entries.finish(), files, total_len, has_folder })
    }

    pub fn items(&self) -> impl Iterator<Item = Result<Item, Error>> + Send {
        self.entries.iter().enumerate().map(|(index, entry)| {
            let Entry { argument, folder, name, len } = entry?;
            let top = &self.arguments[argument];
            let (path, relative) = if name.is_empty() {
                (top.clone(), top.file_name().unwrap_or_default().into())
            } else {
                let relative = Path::new(&folder).join(name);
                (top.join(&relative), relative)
            };
            Ok(Item { index, path, relative, len })
        })
    }

    pub fn reads_terminal(&self) -> bool {
        self.arguments.iter().any(|path| files::is_terminal(files::source(Some(path))))
    }
}
