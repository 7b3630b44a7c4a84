//! The files that arguments name, where a folder stands for each `X.in` in it.
//!
//! The list is made before any file is worked on, so that new files cannot join it. It may hold
//! millions of names, so it stores each folder's path once and all the names in one string.

use std::path::{Path, PathBuf};

use super::files;
use crate::error::Error;
use crate::io::compression::uncompressed_name;
use crate::io::output::Endpoint;
use crate::text::escape_path;

/// No file's name holds this.
const NAME_END: char = '/';
/// The length of anything but a regular file.
const NO_LEN: u64 = u64::MAX;

/// One input.
pub(super) struct Item {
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

#[derive(Default)]
pub(super) struct Listing {
    entries: Vec<Entry>,
    bases: Vec<Base>,
    names: String,
    pub has_folder: bool,
}

/// An input's path is its base, joined with its name.
struct Entry {
    base: u32,
    name_start: u32,
    len: u64,
}

/// A folder that holds inputs. For a file that is an argument, or whose name is not Unicode, it is
/// that file itself, whose name is then empty.
struct Base {
    path: PathBuf,
    relative: PathBuf,
}

fn is_input(path: &Path) -> bool {
    let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"));
    !is_hidden
        && uncompressed_name(path).extension().is_some_and(|end| end.eq_ignore_ascii_case("in"))
}

impl Entry {
    fn name<'a>(&self, names: &'a str) -> &'a str {
        names[self.name_start as usize..].split(NAME_END).next().unwrap_or_default()
    }
}

impl Listing {
    /// Without `paths` it is standard input.
    pub fn of(paths: &[PathBuf]) -> Result<Self, Error> {
        let (mut listing, stdin) = (Self::default(), [PathBuf::from("-")]);
        for path in if paths.is_empty() { &stdin } else { paths } {
            if path.is_dir() && *path != stdin[0] {
                listing.add_folder(path).map_err(|error| error.in_file(&*escape_path(path)))?;
            } else {
                let relative = path.file_name().unwrap_or_default().into();
                listing.bases.push(Base { path: path.clone(), relative });
                listing.add(path, "")?;
            }
        }
        Ok(listing)
    }

    /// Adds the inputs under `top` in natural order, with each folder's own before its subfolders'.
    fn add_folder(&mut self, top: &Path) -> Result<(), Error> {
        let (first, first_base) = (self.entries.len(), self.bases.len());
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
            if !is_input(&path) {
                continue;
            }
            let name = path.file_name().and_then(|name| name.to_str());
            let base = name.and(path.parent()).unwrap_or(&path);
            if self.bases[first_base..].last().is_none_or(|last| last.path != base) {
                let relative = base.strip_prefix(top).unwrap_or(base).to_owned();
                self.bases.push(Base { path: base.to_owned(), relative });
            }
            self.add(&path, name.unwrap_or_default())?;
        }
        if self.entries.len() == first {
            return Err(Error::usage("found no input in the folder, expected files named X.in"));
        }
        let Self { entries, bases, names, .. } = self;
        entries[first..].sort_unstable_by(|a, b| {
            let [folder, other] = [a, b].map(|entry| &bases[entry.base as usize].relative);
            let by_folder = match a.base == b.base {
                true => std::cmp::Ordering::Equal,
                false => alphanumeric_sort::compare_path(folder, other),
            };
            by_folder.then_with(|| alphanumeric_sort::compare_str(a.name(names), b.name(names)))
        });
        self.has_folder = true;
        Ok(())
    }

    /// Adds the input at `path`, which is `name` in the last base.
    fn add(&mut self, path: &Path, name: &str) -> Result<(), Error> {
        // Every base has a name, so their number fits if the length of the names does.
        let name_start = u32::try_from(self.names.len()).map_err(|_| {
            Error::usage("found more than 4 GiB of file names, which is too many to hold")
        })?;
        let found = path.metadata().ok().filter(|found| found.is_file() && path.as_os_str() != "-");
        let (base, len) =
            ((self.bases.len() - 1) as u32, found.map_or(NO_LEN, |found| found.len()));
        self.entries.push(Entry { base, name_start, len });
        self.names.extend([name, NAME_END.encode_utf8(&mut [0])]);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// The [`Item::len`] of an input, without the cost of its paths.
    pub fn file_len(&self, index: usize) -> Option<u64> {
        Some(self.entries[index].len).filter(|&len| len != NO_LEN)
    }

    pub fn item(&self, index: usize) -> Item {
        let entry = &self.entries[index];
        let (base, name) = (&self.bases[entry.base as usize], entry.name(&self.names));
        let join = |base: &PathBuf| if name.is_empty() { base.clone() } else { base.join(name) };
        Item { path: join(&base.path), relative: join(&base.relative), len: self.file_len(index) }
    }

    pub fn items(&self) -> impl Iterator<Item = Item> {
        (0..self.len()).map(|index| self.item(index))
    }

    /// The inputs that are not regular files.
    pub fn special_items(&self) -> impl Iterator<Item = Item> {
        (0..self.len())
            .filter(|&index| self.file_len(index).is_none())
            .map(|index| self.item(index))
    }

    pub fn reads_terminal(&self) -> bool {
        self.special_items().any(|item| files::is_terminal(item.source()))
    }
}
