//! Making one submission for each student of a class.

use std::collections::BTreeMap;
use std::path::Path;

use super::label::Label;
use super::listing::{Listing, Upload, read_source};
use super::reading::Reading;
use crate::corpus::Entry;
use crate::model::text::escape;
use crate::programs::build::program::{Program, ProgramKind, Student, own_headers};
use crate::programs::build::source_file::SourceFile;
use crate::programs::build::submission::{Submission, SubmittedFile, is_header, is_litter};

/// What becomes of a file that has no label, and is named like no source or archive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum OtherFiles {
    LeftOut,
    /// It is a student's, who gets a row without a score. A header is still left out.
    Listed,
}

/// The uploads of a listing, divided among the students.
pub(super) struct Division {
    /// One for each student, in the natural order of their names.
    pub programs: Vec<Program>,
    /// The names of the files that are nobody's work, and that the user should be told of.
    pub left_out: Vec<String>,
}

/// Gathers all the uploads that are labelled with one student into one submission. Each upload
/// without a label is a submission of its own.
pub(super) fn divide(listing: &Listing, reading: Reading, other_files: OtherFiles) -> Division {
    let labels = reading.labels(listing);
    let mut work_by_student = BTreeMap::new();
    let mut programs = Vec::new();
    let mut left_out = listing.special_files.clone();

    for (name, upload) in &listing.uploads {
        if let Some(label) = labels.get(name.as_str()) {
            // Students may share a name, and in Moodle a student and a group may share an id.
            let key = (&label.student.name, &label.student.id);
            let work = work_by_student.entry(key).or_insert_with(|| StudentWork::of(label));
            work.add(label, upload);
            continue;
        }

        let is_listed = other_files == OtherFiles::Listed && !is_header(name) && !is_litter(name);
        if upload.is_work(name) || is_listed {
            programs.push(program_of_unlabelled(name, upload));
        } else if !is_litter(name) {
            left_out.push(name.clone());
        }
    }

    programs.extend(work_by_student.into_values().map(StudentWork::into_program));
    programs.sort_by(|first, second| alphanumeric_sort::compare_str(&first.name, &second.name));
    Division { programs, left_out }
}

fn program_of(name: &str, student: Student, submission: Submission) -> Program {
    let kind = ProgramKind::Submission(submission);
    Program { name: name.to_owned(), kind, student: Some(student) }
}

/// The student is named after the folder, or after the file without its extension.
fn program_of_unlabelled(name: &str, upload: &Upload) -> Program {
    let student_named = |name: &str| Student { name: name.to_owned(), ..Student::default() };
    match upload {
        Upload::Folder { contents, .. } => program_of(name, student_named(name), contents.clone()),
        Upload::File(content) => {
            let mut files = vec![SubmittedFile { path: name.to_owned(), content: content.clone() }];
            files.extend(headers_beside(content));
            let stem = name.rsplit_once('.').map_or(name, |(stem, _extension)| stem);
            program_of(name, student_named(stem), Submission { files, notes: Vec::new() })
        }
    }
}

/// The headers in the folder of `source` that it includes. They may be the teacher's, for everyone.
fn headers_beside(source: &Entry) -> Vec<SubmittedFile> {
    let Some(source) = source.on_disk_path() else { return Vec::new() };
    let folder = source.parent().and_then(|folder| folder.canonicalize().ok());
    let mut headers = Vec::new();
    for header in own_headers(source) {
        if header.parent() == folder.as_deref() {
            let name = escape(header.file_name().unwrap_or_default().as_encoded_bytes());
            headers.push(SubmittedFile::on_disk(name, &header));
        }
    }
    headers
}

/// All that one student has handed in.
struct StudentWork {
    student: Student,
    submission: Submission,
    /// For each file whose name has lost a suffix, its index and its name with that suffix.
    names_with_suffix: BTreeMap<usize, String>,
}

impl StudentWork {
    fn of(label: &Label) -> Self {
        Self {
            student: label.student.clone(),
            submission: Submission::default(),
            names_with_suffix: BTreeMap::new(),
        }
    }

    fn add(&mut self, label: &Label, upload: &Upload) {
        self.student.is_late |= label.student.is_late;
        match upload {
            Upload::File(content) => {
                if let Some(name) = &label.name_with_suffix {
                    self.names_with_suffix.insert(self.submission.files.len(), name.clone());
                }
                self.add_file(label.file_name.clone(), content);
            }
            Upload::Folder { contents, .. } => {
                self.submission.notes.extend_from_slice(&contents.notes);
                for file in &contents.files {
                    // A folder's label has a name only if a zip was unpacked where it lay.
                    let path = format!("{}/{}", label.file_name, file.path);
                    self.add_file(path.trim_start_matches('/').to_owned(), &file.content);
                }
            }
        }
    }

    fn add_file(&mut self, path: String, content: &Entry) {
        self.submission.files.push(SubmittedFile { path, content: content.clone() });
    }

    /// Gives a file such as `lab-3.h` its suffix back if a source names it so. That suffix is the
    /// student's own.
    fn restore_own_suffixes(&mut self) {
        if self.names_with_suffix.is_empty() {
            return;
        }
        let files = &mut self.submission.files;
        let sources: Vec<SourceFile> =
            files.iter().filter_map(|file| read_source(&file.path, &file.content)).collect();
        let literals: Vec<&str> = sources.iter().flat_map(SourceFile::literals).collect();

        for (&index, name) in &self.names_with_suffix {
            // JavaScript may leave out the extension.
            let stem = Path::new(name).file_stem();
            if literals.iter().any(|literal| Path::new(literal).file_stem() == stem) {
                files[index].path.clone_from(name);
            }
        }
    }

    fn into_program(mut self) -> Program {
        self.restore_own_suffixes();
        let name_and_id = format!("{}_{}", self.student.name, self.student.id);
        program_of(name_and_id.trim_end_matches('_'), self.student, self.submission)
    }
}
