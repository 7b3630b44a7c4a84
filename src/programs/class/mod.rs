//! Dividing a class's folder or zip into one submission for each student.
//!
//! `listing` finds what is there. `reading` decides whether the names are Moodle's, Canvas's or
//! plain, and `students` then gathers each student's files. Where a wrong choice could put two
//! students into one row, or split one into two, the user is asked.

mod canvas;
mod label;
mod listing;
mod one_project;
mod reading;
mod students;
#[cfg(test)]
mod tests;

use std::path::Path;

use self::listing::Listing;
use self::one_project::{could_be_one_project, require_no_loose_part};
pub(crate) use self::reading::Reading;
use self::students::{Division, OtherFiles, divide};
use super::build::program::Program;
use crate::model::error::{Error, Warning};
use crate::model::progress::Observer;
use crate::model::text::escape_path;

/// A class, divided among its students.
pub(crate) struct Class {
    /// The escaped path of the folder or zip that holds the submissions themselves.
    pub path: String,
    pub reading: Reading,
    /// One for each student, in natural order.
    pub programs: Vec<Program>,
    /// The names of the files there that are nobody's work.
    left_out: Vec<String>,
}

/// What is needed to read a class, beside its path.
#[derive(Clone, Copy)]
pub(crate) struct ClassReader<'a> {
    /// The reading that the user has chosen.
    pub reading: Option<Reading>,
    /// The sheet and the folder of pages that this command writes. They may lie in the class.
    pub outputs: &'a [&'a Path],
}

impl ClassReader<'_> {
    /// Reads the class at `path`, and warns of the files that are nobody's work.
    pub fn read(self, path: &Path, observer: &Observer) -> Result<Class, Error> {
        let name = escape_path(path);
        let class = Listing::read(path, self.outputs)
            .and_then(|top| self.read_listing(&name, &top))
            .map_err(|error| error.in_file(&*name))?;

        for file in &class.left_out {
            let error = Error::usage("it is no source file, and is left out");
            observer.warn(&Warning(error.in_file(&*format!("{}/{file}", class.path))));
        }
        if class.programs.is_empty() {
            let message = "found no source file in C, C++, Go, Java, JavaScript, Python or Rust";
            return Err(Error::usage(message).in_file(&*name));
        }
        Ok(class)
    }

    /// Reads the class called `name`, at whose top lies `top`.
    fn read_listing(self, name: &str, top: &Listing) -> Result<Class, Error> {
        if self.reading == Some(Reading::Files) {
            return Ok(Class::of(name, top, Reading::Files, OtherFiles::Listed));
        }

        let mut innermost = top.clone();
        while let Some(inside) = innermost.inside_only_folder(self.outputs)? {
            innermost = inside;
        }
        let reading = match self.reading {
            Some(chosen) => require_labels(chosen, &innermost)?,
            None => Reading::of(&innermost)?,
        };
        let class = Class::of(name, &innermost, reading, OtherFiles::LeftOut);
        if reading != Reading::Files {
            return Ok(class);
        }

        if class.programs.len() <= 1 {
            // The folders that were looked into are then that one student's own.
            return Ok(Class::of(name, top, Reading::Files, OtherFiles::LeftOut));
        }
        if !innermost.within.is_empty() && could_be_one_project(&innermost) {
            return Err(class_or_project_error(&class, top));
        }
        require_no_loose_part(&innermost)?;
        reading::require_no_download_within(&innermost)?;
        Ok(class)
    }
}

impl Class {
    fn of(name: &str, listing: &Listing, reading: Reading, other_files: OtherFiles) -> Self {
        let mut path = name.trim_end_matches('/').to_owned();
        for folder in &listing.within {
            path += &format!("/{folder}");
        }
        let Division { programs, left_out } = divide(listing, reading, other_files);
        Self { path, reading, programs, left_out }
    }
}

fn require_labels(chosen: Reading, listing: &Listing) -> Result<Reading, Error> {
    if chosen.labels(listing).is_empty() {
        let name: &str = chosen.into();
        return Err(Error::usage(format_args!("--class: no name in it is one that {name} gives")));
    }
    Ok(chosen)
}

fn class_or_project_error(class: &Class, top: &Listing) -> Error {
    let Class { path, programs, .. } = class;
    let error = Error::usage(format_args!(
        "{path} could be one student's project, or the work of {} students",
        programs.len()
    ));
    // Only a zip of one folder starts within that folder.
    if top.within.is_empty() {
        error.with_help("for one student, give `--class files`; for a class, name that folder")
    } else {
        error.with_help(
            "for a class, give `--class files`; for one student, put the zip in a folder",
        )
    }
}
