//! The members of an archive as a tree of files, in which links can be followed.

use std::collections::BTreeMap;
use std::io;

use crate::corpus::entry::{Entry, EntryKind};

/// The maximum number of links that are followed to reach one file.
const MAX_LINKS: usize = 40;
/// The maximum number of files that links may add. Links to folders can multiply the files of a
/// small archive without end.
const MAX_LINKED_FILES: usize = 1_000_000;

/// The kind of an entry whose name several members of its archive have.
pub(super) const REPEATED_NAME: EntryKind =
    EntryKind::Unreadable { reason: "the archive holds several files of this name" };
const DANGLING_LINK: EntryKind =
    EntryKind::Unreadable { reason: "it is a link that leads to no file in the archive" };

/// The names in a path, without the empty ones and `.`, which say nothing.
pub(super) fn significant_names(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    path.split(|&byte| byte == b'/').filter(|name| !matches!(*name, b"" | b"."))
}

/// The files and links of an archive. Its folders exist only as the prefixes of their paths.
pub(super) struct ArchiveTree {
    members: BTreeMap<Vec<u8>, EntryKind>,
}

impl ArchiveTree {
    /// Normalises the paths of `entries`, so that `./a//1.in` and `a/1.in` are one name.
    pub fn new(entries: Vec<Entry>) -> Self {
        let mut members = BTreeMap::new();
        for entry in entries {
            let names: Vec<&[u8]> = significant_names(&entry.path).collect();
            members
                .entry(names.join(&b'/'))
                .and_modify(|earlier| *earlier = REPEATED_NAME)
                .or_insert(entry.kind);
        }
        Self { members }
    }

    /// Every member, with links as they are.
    pub fn into_entries(self) -> Vec<Entry> {
        self.members.into_iter().map(|(path, kind)| Entry::new(path, kind)).collect()
    }

    /// Every member, with each link replaced by the file or files that it leads to.
    pub fn entries_with_links_followed(&self) -> io::Result<Vec<Entry>> {
        let mut walk = TreeWalk { tree: self, open_folders: Vec::new(), entries: Vec::new() };
        walk.add_folder(b"", b"")?;
        Ok(walk.entries)
    }

    /// The path that `path` leads to once all its links are followed. It is `None` if that is
    /// outside the archive, or if the links form a cycle.
    fn resolve(&self, path: &[u8]) -> Option<Vec<u8>> {
        // This is a stack of the names that are still to be walked, with the next one on top.
        let mut pending: Vec<&[u8]> = path.rsplit(|&byte| byte == b'/').collect();
        let mut resolved = Vec::new();
        let mut links_followed = 0;

        while let Some(name) = pending.pop() {
            match name {
                b"" | b"." => continue,
                b".." if resolved.is_empty() => return None,
                b".." => {
                    resolved.pop();
                }
                name => resolved.push(name),
            }
            if let Some(EntryKind::ArchiveLink { target }) = self.members.get(&resolved.join(&b'/'))
            {
                links_followed += 1;
                if links_followed > MAX_LINKS || target.starts_with(b"/") {
                    return None;
                }
                // The target is relative to the folder that holds the link.
                resolved.pop();
                pending.extend(target.rsplit(|&byte| byte == b'/'));
            }
        }
        Some(resolved.join(&b'/'))
    }
}

/// A walk of an [`ArchiveTree`] that follows links. A folder's path is empty or ends in `/`.
struct TreeWalk<'a> {
    tree: &'a ArchiveTree,
    /// The folders that the walk is now within. A link back to one of them is not followed.
    open_folders: Vec<Vec<u8>>,
    entries: Vec<Entry>,
}

impl TreeWalk<'_> {
    /// Adds all that lies in `folder`, as if it lay in the folder `listed_as`.
    fn add_folder(&mut self, folder: &[u8], listed_as: &[u8]) -> io::Result<()> {
        let members = &self.tree.members;
        self.open_folders.push(folder.to_vec());
        for (path, kind) in members.range(folder.to_vec()..) {
            let Some(within_folder) = path.strip_prefix(folder) else { break };
            if self.entries.len() > members.len() + MAX_LINKED_FILES {
                return Err(io::Error::other("its links lead to too many files"));
            }
            let listed_path = [listed_as, within_folder].concat();
            match kind {
                EntryKind::ArchiveLink { .. } => self.add_link(path, listed_path)?,
                _ => self.entries.push(Entry::new(listed_path, kind.clone())),
            }
        }
        self.open_folders.pop();
        Ok(())
    }

    /// Adds what the member `link` leads to, under `listed_path`.
    fn add_link(&mut self, link: &[u8], listed_path: Vec<u8>) -> io::Result<()> {
        let count_before = self.entries.len();
        if let Some(target) = self.tree.resolve(link) {
            if let Some(kind) = self.tree.members.get(&target) {
                self.entries.push(Entry::new(listed_path, kind.clone()));
                return Ok(());
            }
            let folder = [&target[..], b"/"].concat();
            let is_cycle = link.starts_with(&folder) || self.open_folders.contains(&folder);
            if !is_cycle && self.open_folders.len() <= MAX_LINKS {
                self.add_folder(&folder, &[&listed_path[..], b"/"].concat())?;
            }
        }
        if self.entries.len() == count_before {
            self.entries.push(Entry::new(listed_path, DANGLING_LINK));
        }
        Ok(())
    }
}
