//! Copying a submission into a folder to build in.
//!
//! The files are other people's, so their number and size are limited, and no path of theirs may
//! lead out of that folder. An error in this file is a sentence that says why the submission cannot
//! be run.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::language::{Language, extension};
use super::source_file::MAX_SOURCE_BYTES;
use super::submission::{Submission, SubmittedFile, is_header, without_litter};
use super::versions::{is_version_of, without_copy_number};
use crate::corpus::{self, Entry, Links};
use crate::output::{cleanup, folder_of, stays_inside};

/// The maximum size of one submission, once it is unpacked.
const MAX_TOTAL_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 10_000;
/// The maximum number of zips within each other.
const MAX_ZIP_DEPTH: usize = 3;
/// A file that is neither a source nor a zip is copied only up to this size.
const MAX_OTHER_BYTES: u64 = 1 << 20;

/// A submission that has been copied.
pub(super) struct Unpacked {
    /// The paths of the copies within their folder.
    pub paths: Vec<String>,
    /// A sentence for each thing that was left out, and that may matter.
    pub notes: Vec<String>,
}

/// Copies `submission` into `folder`, with the contents of each zip in that zip's place.
pub(super) fn unpack(submission: &Submission, folder: &Path) -> Result<Unpacked, String> {
    let mut unpacker = Unpacker {
        folder,
        paths: Vec::new(),
        notes: submission.notes.clone(),
        file_count: 0,
        total_bytes: 0,
    };
    unpacker.add_files(&submission.files, 0)?;
    Ok(Unpacked { paths: unpacker.paths, notes: unpacker.notes })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum FileKind {
    Zip,
    /// A source or a header.
    Source,
    /// A file that the program can probably be built without.
    Other,
}

impl FileKind {
    fn of(path: &str) -> Self {
        if extension(path) == "zip" {
            Self::Zip
        } else if Language::of(path).is_some() || is_header(path) {
            Self::Source
        } else {
            Self::Other
        }
    }

    fn max_bytes(self) -> u64 {
        match self {
            Self::Zip => MAX_TOTAL_BYTES,
            Self::Source => MAX_SOURCE_BYTES,
            Self::Other => MAX_OTHER_BYTES,
        }
    }
}

/// What has been unpacked so far.
struct Unpacker<'a> {
    folder: &'a Path,
    paths: Vec<String>,
    notes: Vec<String>,
    file_count: usize,
    total_bytes: u64,
}

impl Unpacker<'_> {
    /// Adds `files`, which lie within `depth` zips.
    fn add_files(&mut self, files: &[SubmittedFile], depth: usize) -> Result<(), String> {
        let files = without_litter(files);
        self.file_count += files.len();
        if self.file_count > MAX_FILES {
            return Err(format!("it has more than {MAX_FILES} files"));
        }

        for file in &files {
            let path = self.original_name(&file.path, &files).unwrap_or_else(|| file.path.clone());
            self.add_file(path, &file.content, depth)?;
        }
        Ok(())
    }

    /// The name to give back to the numbered copy at `path`, so that imports find it. No file may have
    /// that name already, and only one of `files` may be a version of it, since either of two could be
    /// the real one.
    fn original_name(&self, path: &str, files: &[&SubmittedFile]) -> Option<String> {
        // Java's sources are found by their classes, whatever their names.
        if Language::of(path) == Some(Language::Java) {
            return None;
        }
        let original = without_copy_number(path)?;
        let versions = files.iter().filter(|file| is_version_of(&original, &file.path));
        if versions.count() == 1 && !self.paths.contains(&original) { Some(original) } else { None }
    }

    fn add_file(&mut self, path: String, content: &Entry, depth: usize) -> Result<(), String> {
        let kind = FileKind::of(&path);
        let len = content.stored_len();
        if let Some(len) = len {
            // A file in a zip counts even if it is too large to be copied.
            let is_in_zip = content.on_disk_path().is_none();
            if is_in_zip || len <= kind.max_bytes() {
                self.count_bytes(len)?;
            }
        }

        if !stays_inside(Path::new(&path)) {
            self.notes.push(format!("{path} would lie outside the submission, and is left out"));
            return Ok(());
        }
        let Some(len) = len else {
            self.notes.push(format!("{path} is a link or cannot be read, and is left out"));
            return Ok(());
        };

        match self.copy_within_limit(&path, content, len, kind) {
            Ok(()) if kind == FileKind::Zip => self.add_zip(&path, depth + 1)?,
            Ok(()) => self.paths.push(path),
            Err(_) if kind == FileKind::Other => {}
            Err(why) => return Err(why),
        }
        Ok(())
    }

    fn count_bytes(&mut self, len: u64) -> Result<(), String> {
        self.total_bytes = self.total_bytes.saturating_add(len);
        if self.total_bytes > MAX_TOTAL_BYTES {
            return Err(format!("it unpacks to more than {} MiB", MAX_TOTAL_BYTES >> 20));
        }
        Ok(())
    }

    fn copy_within_limit(
        &self,
        path: &str,
        content: &Entry,
        len: u64,
        kind: FileKind,
    ) -> Result<(), String> {
        if len > kind.max_bytes() {
            return Err(format!("{path} has more than {} MiB", kind.max_bytes() >> 20));
        }
        let cannot_unpack = |why: String| format!("{path} cannot be unpacked: {why}");
        let target = self.folder.join(path);
        copy(content, len, &target).map_err(cannot_unpack)?;
        if kind == FileKind::Source {
            rewrite_if_utf16(&target).map_err(|cause| cannot_unpack(cause.to_string()))?;
        }
        Ok(())
    }

    /// Adds the contents of a zip that has been copied. Those of `a/b.zip` go into `a/b`.
    fn add_zip(&mut self, path: &str, depth: usize) -> Result<(), String> {
        if depth > MAX_ZIP_DEPTH {
            return Err(format!("it has zips more than {MAX_ZIP_DEPTH} deep within each other"));
        }
        let zip = self.folder.join(path);
        if !starts_like_zip(&zip) {
            return Err(format!("{path} is no zip"));
        }
        let entries = corpus::list(&zip, Links::Keep)
            .map_err(|error| format!("{path} cannot be unpacked: {}", error.message()))?;

        let subfolder = &path[..path.len() - ".zip".len()];
        let mut files = Vec::new();
        for content in entries.unwrap_or_default() {
            let path = format!("{subfolder}/{}", content.name());
            files.push(SubmittedFile { path, content });
        }
        self.add_files(&files, depth)
    }
}

/// Some editors save a source in UTF-16, which no compiler here reads.
fn rewrite_if_utf16(source: &Path) -> io::Result<()> {
    let bytes = fs::read(source)?;
    let (text, encoding, _has_errors) = encoding_rs::UTF_8.decode(&bytes);
    if encoding != encoding_rs::UTF_8 {
        cleanup::uninterrupted(|| fs::write(source, &*text))?;
    }
    Ok(())
}

fn starts_like_zip(path: &Path) -> bool {
    let Ok(mut file) = File::open(path) else { return false };
    let mut start = [0; 2];
    file.read_exact(&mut start).is_ok() && start == *b"PK"
}

/// Copies `content` to a new file at `target`. It fails if there are more than the `len` bytes that
/// `content` claims to have.
fn copy(content: &Entry, len: u64, target: &Path) -> Result<(), String> {
    let created = cleanup::uninterrupted(|| {
        fs::create_dir_all(folder_of(target))?;
        File::create_new(target)
    });
    let mut file = created.map_err(|cause| cause.to_string())?;

    let copied = content
        .with_input(|input| Ok(io::copy(&mut input.into_reader().take(len + 1), &mut file)))
        .map_err(|error| error.message().to_owned())?
        .map_err(|cause| cause.to_string())?;
    if copied > len {
        return Err("it is longer than the zip says".to_owned());
    }
    Ok(())
}
