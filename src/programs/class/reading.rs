//! Deciding how the names in a class say who handed in what.

use std::collections::{BTreeMap, HashSet};

use strum::{IntoStaticStr, VariantArray};

use super::canvas::CanvasNames;
use super::label::Label;
use super::listing::{Listing, Upload};
use super::one_project::{has_names_of_different_parts, has_part_of_program};
use crate::model::error::Error;
use crate::programs::build::versions::without_upload_suffix;

/// A way to read the names at the top of a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Reading {
    /// Each file, folder or zip is one student's.
    Files,
    Moodle,
    Canvas,
}

impl Reading {
    /// The reading that the names in `listing` call for. It fails if Canvas's would put files
    /// together that may be different students'.
    pub(super) fn of(listing: &Listing) -> Result<Self, Error> {
        if !Self::Moodle.labels(listing).is_empty() {
            return Ok(Self::Moodle);
        }
        let names = CanvasNames::read(&listing.file_names());
        if !names.are_possible() {
            return Ok(Self::Files);
        }

        let labels = names.labels();
        let work: Vec<&str> =
            labels.keys().copied().filter(|&name| listing.uploads[name].is_work(name)).collect();
        let owners: HashSet<&str> = work.iter().map(|name| &*labels[name].student.id).collect();
        let students: HashSet<&str> = labels.values().map(|label| &*label.student.id).collect();

        let joins_files = owners.len() < work.len();
        let is_doubtful = || {
            students.len() == 1
                || names.may_be_a_courses_own()
                || names.are_one_series(&work)
                || (!names.are_anonymous() && joins_only_unrelated_programs(listing, &labels))
        };
        if joins_files && is_doubtful() {
            let error = Error::usage(format_args!(
                "names such as {} fit both Canvas, where files with one id are one student's, \
                 and a class with a file for each student",
                work[0]
            ));
            return Err(error.with_help("give `--class canvas` or `--class files`"));
        }
        Ok(Self::Canvas)
    }

    /// The labels that this reading finds in `listing`, by the names that have one.
    pub(super) fn labels(self, listing: &Listing) -> BTreeMap<&str, Label> {
        match self {
            Self::Files => BTreeMap::new(),
            Self::Canvas => CanvasNames::read(&listing.file_names()).labels(),
            Self::Moodle => {
                let names = listing.uploads.keys();
                names.filter_map(|name| Some((name.as_str(), Label::moodle(name)?))).collect()
            }
        }
    }
}

/// Whether `labels` give some students several programs, and nothing shows that they belong together.
fn joins_only_unrelated_programs(listing: &Listing, labels: &BTreeMap<&str, Label>) -> bool {
    let mut work_by_id: BTreeMap<&str, Listing> = BTreeMap::new();
    for (&name, label) in labels {
        if listing.uploads[name].is_work(name) {
            let work = work_by_id.entry(&label.student.id).or_default();
            work.uploads.insert(label.file_name.clone(), listing.uploads[name].clone());
        }
    }
    work_by_id.retain(|_, work| work.uploads.len() > 1 && !is_one_file_sent_twice(work));
    if work_by_id.is_empty() || work_by_id.values().any(has_part_of_program) {
        return false;
    }
    // One name may fit by chance, as that of a student called Gen does, so most must fit.
    let fitting = work_by_id.values().filter(|work| has_names_of_different_parts(work)).count();
    fitting * 2 <= work_by_id.len()
}

/// Whether `work` is just two files such as `task-1.py` and `task-2.py`. A longer series is more
/// often `student-1.py`, `student-2.py` and so on.
fn is_one_file_sent_twice(work: &Listing) -> bool {
    let originals: Vec<String> =
        work.uploads.keys().map(|name| without_upload_suffix(name)).collect();
    matches!(&originals[..], [first, second] if first == second)
}

/// Fails if a folder that would be taken for one student's holds a download of several.
pub(super) fn require_no_download_within(listing: &Listing) -> Result<(), Error> {
    for (name, upload) in &listing.uploads {
        let Upload::Folder { contents, .. } = upload else { continue };
        let mut inside = Listing::of_files(contents.files.clone());
        inside.uploads.retain(|name, upload| upload.is_work(name));
        // If the reading is open, Canvas's will do: different ids are different students either way.
        let reading = Reading::of(&inside).unwrap_or(Reading::Canvas);

        let labels = reading.labels(&inside);
        let ids: HashSet<&str> = labels.values().map(|label| &*label.student.id).collect();
        if ids.len() > 1 {
            let error = Error::usage(format_args!("{name} holds the work of several students"));
            return Err(error.with_help("name that folder as a class, or give `--class files`"));
        }
    }
    Ok(())
}
