//! A setter's story: Markdown that opens a statement, and the pictures that it shows.
//!
//! Its text is kept or refused, and never lost. `sanitize` turns all that could run a script into
//! plain text, and `check` refuses what no form of the statement could show.

mod check;
mod sanitize;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use pulldown_cmark::{Event, Tag};

use super::markdown::{Refusal, parts};
use super::picture::{self, Picture};
use crate::model::error::Error;
use crate::model::small_file::{read_small_bytes, read_small_file};
use crate::model::text::{escape, escape_path, line_at};

const MAX_STORY_BYTES: u64 = 64 << 10;
/// Maximum size of all the pictures of a story together. A manifest holds them too.
const MAX_PICTURE_BYTES: u64 = 16 << 20;
/// What an error calls a story that has no file.
const DEFAULT_NAME: &str = "the story";

/// A story that has been checked.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Story {
    /// The name of its file, escaped for messages.
    name: String,
    /// The Markdown, with any HTML escaped. Each line has the number that it has in the file.
    text: String,
    pictures: Vec<Picture>,
    /// The files that it was read from, those of its pictures included.
    files: Vec<PathBuf>,
}

impl Story {
    /// Reads the story at `path`, and the pictures that it names from its folder.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let name = escape_path(path);
        let markdown = read_small_file(path, "a story", MAX_STORY_BYTES)
            .map_err(|error| error.in_file(&*name))?;
        let mut story = Self::with_pictures_in(&name, &markdown, path.parent().unwrap_or(path))?;
        story.files.push(path.to_owned());
        Ok(story)
    }

    /// A story without a file, whose pictures are named from the current folder.
    pub fn of_markdown(markdown: &str) -> Result<Self, Error> {
        Self::with_pictures_in(DEFAULT_NAME, markdown, Path::new(""))
    }

    fn with_pictures_in(name: &str, markdown: &str, folder: &Path) -> Result<Self, Error> {
        let mut files = Vec::new();
        let story = Self::new(name, markdown, |link| {
            let path = folder.join(picture::path_of(link));
            let bytes = read_small_bytes(&path, "a picture", MAX_PICTURE_BYTES)?;
            files.push(path);
            Ok(bytes.into())
        })?;
        Ok(Self { files, ..story })
    }

    /// Checks `markdown`, and calls `read_picture` once with each path that it gives a picture.
    pub fn new(
        name: &str,
        markdown: &str,
        read_picture: impl FnMut(&str) -> Result<Bytes, Error>,
    ) -> Result<Self, Error> {
        let text = sanitize::as_safe_markdown(markdown);
        let mut story =
            Self { name: name.to_owned(), text, pictures: Vec::new(), files: Vec::new() };
        if story.markdown().is_empty() {
            return Err(Error::usage("the story is empty").in_file(name));
        }
        story.require(check::require_no_loss)?;
        story.pictures =
            load_pictures(&story.text, read_picture).map_err(|refusal| story.error(refusal))?;
        Ok(story)
    }

    /// The Markdown, without the empty lines around it.
    pub fn markdown(&self) -> &str {
        self.text.trim_start_matches('\n').trim_end()
    }

    pub fn pictures(&self) -> &[Picture] {
        &self.pictures
    }

    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Runs `check` on the Markdown. Its refusal becomes an error with the story's file and line.
    pub(super) fn require(&self, check: impl Fn(&str) -> Result<(), Refusal>) -> Result<(), Error> {
        check(&self.text).map_err(|refusal| self.error(refusal))
    }

    fn error(&self, refusal: Refusal) -> Error {
        let line = line_at(&self.text, refusal.offset);
        Error::usage(refusal.message).in_file(&*self.name).on_line(line)
    }
}

fn load_pictures(
    markdown: &str,
    mut read_picture: impl FnMut(&str) -> Result<Bytes, Error>,
) -> Result<Vec<Picture>, Refusal> {
    let mut pictures = Vec::new();
    let mut taken_names = HashSet::new();
    let mut total_bytes = 0;
    for part in parts(markdown) {
        let Event::Start(Tag::Image { dest_url: link, .. }) = &part.event else { continue };
        if picture::is_url(link) || picture::find(&pictures, link).is_some() {
            continue;
        }

        let refusal = |why: &str| part.refusal(format!("{}: {why}", escape(link.as_bytes())));
        let picture = read_picture(link)
            .and_then(|bytes| Picture::new(link, bytes, &mut taken_names))
            .map_err(|error| refusal(error.message()))?;
        total_bytes += picture.bytes.len() as u64;
        if total_bytes > MAX_PICTURE_BYTES {
            let max_mebibytes = MAX_PICTURE_BYTES >> 20;
            return Err(refusal(&format!(
                "the pictures have more than {max_mebibytes} MiB in all"
            )));
        }
        pictures.push(picture);
    }
    Ok(pictures)
}
