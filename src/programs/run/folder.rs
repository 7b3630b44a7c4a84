//! The temporary folder of one run, and reading what the run left in it.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::protocol::{KEPT_STDERR_BYTES, STDERR, STDIN, STDOUT, Usage};
use crate::model::error::Error;
use crate::model::text::escape;
use crate::output::cleanup::{self, Temporary};
use crate::output::folder_of;

/// The maximum number of the files that a run leaves which are looked at.
const MAX_LISTED_FILES: usize = 500;
const MAX_MESSAGE_BYTES: u64 = 4 << 10;

/// A new folder in the system's place for temporary files.
pub(crate) fn temporary_folder() -> Result<Temporary, Error> {
    let parent = std::path::absolute(std::env::temp_dir()).map_err(temporary_failed)?;
    Temporary::folder(&parent).map_err(temporary_failed)
}

fn temporary_failed(cause: io::Error) -> Error {
    Error::io("use a temporary folder", cause)
}

/// The folder of one run. It holds a file for each standard stream, and a subfolder that the
/// program can work in. It is removed when this value is dropped.
pub(super) struct RunFolder(Temporary);

impl RunFolder {
    pub fn new() -> Result<Self, Error> {
        Ok(Self(temporary_folder()?))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// The path of [`STDIN`], [`STDOUT`] or [`STDERR`].
    pub fn stream_path(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    /// The subfolder that the program can work in.
    pub fn work_path(&self) -> PathBuf {
        self.path().join("work")
    }

    /// The path of the file `named` in the working subfolder, or else that of `stream`.
    pub fn path_of(&self, named: Option<&str>, stream: &str) -> PathBuf {
        match named {
            Some(name) => self.work_path().join(name),
            None => self.stream_path(stream),
        }
    }

    /// Makes the working subfolder, with `folders` and a copy of each of `copied_files` in it, and
    /// returns the empty file at `input`. Standard input gets a file too, even if `input` is
    /// another one.
    pub fn prepare(
        &self,
        folders: &[PathBuf],
        copied_files: &[PathBuf],
        input: &Path,
    ) -> Result<File, Error> {
        cleanup::uninterrupted(|| self.create_files(folders, copied_files, input))
            .map_err(temporary_failed)
    }

    /// Makes `lines` the standard input.
    pub fn type_lines(&self, lines: &[&str]) -> Result<(), Error> {
        let text: String = lines.iter().flat_map(|&line| [line, "\n"]).collect();
        cleanup::uninterrupted(|| fs::write(self.stream_path(STDIN), text))
            .map_err(temporary_failed)
    }

    fn create_files(
        &self,
        folders: &[PathBuf],
        copied_files: &[PathBuf],
        input: &Path,
    ) -> io::Result<File> {
        let work = self.work_path();
        fs::create_dir(&work)?;
        for folder in folders {
            fs::create_dir_all(work.join(folder))?;
        }
        for original in copied_files {
            let copy = work.join(original);
            fs::create_dir_all(folder_of(&copy))?;
            fs::copy(original, &copy)?;
        }
        File::create(self.stream_path(STDIN))?;
        File::create(input)
    }
}

/// A run that has ended. Its files last as long as this value does.
pub(crate) struct FinishedRun {
    pub usage: Usage,
    /// The file that the program was to write its answer in. It may not exist.
    pub output: PathBuf,
    pub(super) folder: RunFolder,
}

impl FinishedRun {
    /// What the program wrote on standard error, without the middle of a very long text.
    pub fn stderr(&self) -> Vec<u8> {
        let mut text = fs::read(self.folder.stream_path(STDERR)).unwrap_or_default();
        if text.len() > KEPT_STDERR_BYTES {
            let kept_at_each_end = KEPT_STDERR_BYTES / 2;
            let middle = kept_at_each_end..text.len() - kept_at_each_end;
            text.splice(middle, *b"\n");
        }
        text
    }

    pub fn stderr_text(&self) -> String {
        String::from_utf8_lossy(&self.stderr()).into_owned()
    }

    /// Enough of the start of standard output to hold a menu or a message.
    pub fn stdout_start_text(&self) -> String {
        let start = read_start(&self.folder.stream_path(STDOUT), MAX_MESSAGE_BYTES);
        String::from_utf8_lossy(&start).into_owned()
    }

    /// Replaces each CR LF in the output by LF.
    pub fn unify_line_ends(&mut self) -> Result<(), Error> {
        let Ok(printed) = File::open(&self.output) else { return Ok(()) };
        self.output = self.folder.path().join("unified");
        copy_with_lf(printed, &self.output).map_err(temporary_failed)
    }

    /// Up to `len` bytes from the start of the output. An output that cannot be read is empty.
    pub fn output_start(&self, len: u64) -> Vec<u8> {
        read_start(&self.output, len)
    }

    /// Whether the program wrote on standard output, even if its answer belongs in a named file.
    pub fn printed_anything(&self) -> bool {
        self.folder.stream_path(STDOUT).metadata().is_ok_and(|file| file.len() > 0)
    }

    /// The program's own folder.
    pub fn work_path(&self) -> PathBuf {
        self.folder.work_path()
    }

    /// The paths of the first few regular files within that folder, sorted. A path that would have
    /// to be escaped in a report is left out.
    pub fn files_in_work_folder(&self) -> Vec<String> {
        let work = self.work_path();
        let mut paths = Vec::new();
        for entry in WalkDir::new(&work).sort_by_file_name().into_iter().flatten() {
            if entry.file_type().is_file()
                && let Ok(path) = entry.path().strip_prefix(&work)
                && let Some(path) = path.to_str()
                && escape(path.as_bytes()) == path
            {
                paths.push(path.to_owned());
            }
        }
        paths.truncate(MAX_LISTED_FILES);
        paths
    }
}

/// Up to `len` bytes from the start of the file at `path`. A file that cannot be read is empty.
pub(crate) fn read_start(path: &Path, len: u64) -> Vec<u8> {
    let mut start = Vec::new();
    if let Ok(file) = File::open(path) {
        let _ = file.take(len).read_to_end(&mut start);
    }
    start
}

/// Copies `original` to a new file at `target`, with LF in place of each CR LF.
fn copy_with_lf(original: File, target: &Path) -> io::Result<()> {
    let mut reader = BufReader::new(original);
    let mut writer = BufWriter::new(cleanup::uninterrupted(|| File::create(target))?);
    let mut line = Vec::new();
    while reader.read_until(b'\n', &mut line)? > 0 {
        if line.ends_with(b"\r\n") {
            line.remove(line.len() - 2);
        }
        writer.write_all(&line)?;
        line.clear();
    }
    writer.flush()
}
