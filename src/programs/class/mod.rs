//! Dividing a class's folder or zip into one submission for each student.

mod labels;
mod listing;
mod students;

use std::path::Path;

use super::build::program::Program;
use crate::model::error::{Error, Warning};
use crate::model::progress::Observer;
use crate::model::text::escape_path;

/// The submissions of the class at `path`, in natural order.
pub(crate) fn read(path: &Path, observer: &Observer) -> Result<Vec<Program>, Error> {
    let listing = listing::list(path)?;
    for special_file in &listing.special_files {
        observer.warn(&left_out(&escape_path(special_file)));
    }

    let class = students::divide(listing.uploads);
    for name in &class.left_out {
        observer.warn(&left_out(&format!("{}/{name}", escape_path(path))));
    }

    if class.programs.is_empty() {
        return Err(Error::usage(
            "found no source file in C, C++, Go, Java, JavaScript, Python or Rust",
        ));
    }
    Ok(class.programs)
}

fn left_out(name: &str) -> Warning {
    Warning(Error::usage("it is no source file, and is left out").in_file(name))
}
