//! Deciding which student each upload of a class belongs to.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::labels::Label;
use super::listing::{Upload, Uploads};
use crate::model::text::escape;
use crate::programs::build::language::{Language, extension};
use crate::programs::build::program::{Program, ProgramKind, Student, with_includes};
use crate::programs::build::submission::{Submission, SubmittedFile, is_header, is_litter};

/// A file with one of these extensions is surely somebody's work, though it cannot be run.
const UNSUPPORTED_EXTENSIONS: [&str; 16] = [
    "7z", "cs", "gz", "hs", "ipynb", "jar", "kt", "pas", "php", "rar", "rb", "scala", "swift",
    "tar", "tgz", "ts",
];

/// A class, divided among its students.
pub(super) struct Class {
    /// One for each student, in the natural order of their names.
    pub programs: Vec<Program>,
    /// The names of the files that are nobody's work, and that the user should be told of.
    pub left_out: Vec<String>,
}

/// Gathers all the uploads that are labelled with one student's id into one submission. Each
/// upload without a label is a submission of its own.
pub(super) fn divide(uploads: Uploads) -> Class {
    let is_from_canvas = has_distinct_upload_numbers(&uploads);

    let mut programs = Vec::new();
    let mut left_out = Vec::new();
    let mut labelled = Vec::new();
    for (name, upload) in uploads {
        let mut label = Label::moodle(&name);
        if label.is_none() && is_from_canvas && upload.is_file() {
            label = Label::canvas(&name);
        }

        if let Some(label) = label {
            labelled.push((label, upload));
        } else if !upload.is_file() {
            let student = Student { name: name.clone(), ..Student::default() };
            programs.push(program_of(name, student, upload.contents));
        } else if is_work(&name) {
            programs.push(program_of_loose_file(name, upload));
        } else if !is_litter(&name) {
            left_out.push(name);
        }
    }

    programs.extend(merge_by_student(labelled));
    programs.sort_by(|first, second| alphanumeric_sort::compare_str(&first.name, &second.name));
    Class { programs, left_out }
}

/// Canvas gives each upload its own number. Names such as `hw_1_2_ann.c` and `hw_1_2_bo.c` repeat
/// one, and so only look like those of Canvas.
fn has_distinct_upload_numbers(uploads: &Uploads) -> bool {
    let mut seen = HashSet::new();
    let mut numbers = uploads.keys().filter_map(|name| Label::canvas(name)?.upload_number);
    numbers.all(|number| seen.insert(number))
}

/// Whether a file with this name is a submission, even if it cannot be run.
fn is_work(name: &str) -> bool {
    let extension = extension(name);
    Language::of(name).is_some()
        || extension == "zip"
        || UNSUPPORTED_EXTENSIONS.contains(&extension.as_str())
}

fn program_of(name: String, student: Student, submission: Submission) -> Program {
    Program { name, kind: ProgramKind::Submission(submission), student: Some(student) }
}

/// The program of one unlabelled file, whose student is named by the file's stem.
fn program_of_loose_file(name: String, upload: Upload) -> Program {
    let mut submission = upload.contents;
    let file = &mut submission.files[0];
    file.path.clone_from(&name);
    if let Some(source) = file.content.on_disk_path() {
        let headers = headers_beside(source);
        submission.files.extend(headers);
    }

    let stem = name.rsplit_once('.').map_or(name.as_str(), |(stem, _extension)| stem);
    let student = Student { name: stem.to_owned(), ..Student::default() };
    program_of(name, student, submission)
}

/// The headers in the folder of `source` that it includes. They may be the teacher's, for everyone.
fn headers_beside(source: &Path) -> Vec<SubmittedFile> {
    let folder = source.parent().and_then(|folder| folder.canonicalize().ok());
    let mut headers = Vec::new();
    for included in with_includes(source).iter().skip(1) {
        if is_header(included) && included.parent() == folder.as_deref() {
            let name = escape(included.file_name().unwrap_or_default().as_encoded_bytes());
            headers.push(SubmittedFile::on_disk(name, included));
        }
    }
    headers
}

/// All that one student has handed in.
struct StudentWork {
    student: Student,
    submission: Submission,
}

/// One program for each student, who is known by their id, or by their name if they have none.
fn merge_by_student(mut labelled: Vec<(Label, Upload)>) -> Vec<Program> {
    labelled.sort_by_key(|(label, _)| label.upload_number);

    let mut work_by_student = BTreeMap::new();
    for (label, upload) in labelled {
        let student = &label.student;
        let key = if student.id.is_empty() { &student.name } else { &student.id };
        let work = work_by_student.entry(key.clone()).or_insert_with(|| StudentWork {
            student: student.clone(),
            submission: Submission::default(),
        });
        work.add(&label, upload);
    }
    work_by_student.into_values().map(StudentWork::into_program).collect()
}

impl StudentWork {
    /// Adds the files of `upload`, which replace any earlier ones with the same paths.
    fn add(&mut self, label: &Label, upload: Upload) {
        self.student.is_late |= label.student.is_late;
        self.submission.notes.extend(upload.contents.notes);

        for mut file in upload.contents.files {
            // The label's name is empty for a folder, and the path is empty for a single file.
            file.path = format!("{}/{}", label.file_name, file.path).trim_matches('/').to_owned();
            self.submission.files.retain(|earlier| earlier.path != file.path);
            self.submission.files.push(file);
        }
    }

    fn into_program(self) -> Program {
        let name_and_id = format!("{}_{}", self.student.name, self.student.id);
        program_of(name_and_id.trim_end_matches('_').to_owned(), self.student, self.submission)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::corpus::Entry;
    use crate::programs::class::listing::group_entries;

    fn class_of(paths: &[&str]) -> Class {
        let entries: Vec<Entry> =
            paths.iter().map(|path| Entry::in_memory(path, Vec::new())).collect();
        divide(group_entries(&entries, ""))
    }

    fn files_of(program: &Program) -> &[SubmittedFile] {
        let ProgramKind::Submission(submission) = &program.kind else { panic!("{program:?}") };
        &submission.files
    }

    /// Each expected row is `program|student|id|late|files`.
    #[track_caller]
    fn assert_students(paths: &[&str], expected: &[&str]) {
        let mut rows = Vec::new();
        for program in class_of(paths).programs {
            let Student { name, id, is_late } = program.student.as_ref().unwrap();
            let files: Vec<&str> = files_of(&program).iter().map(|file| &*file.path).collect();
            rows.push(format!("{}|{name}|{id}|{is_late}|{}", program.name, files.join(" ")));
        }
        assert_eq!(rows, expected);
    }

    #[test]
    fn each_plain_file_or_folder_is_one_student_in_natural_order() {
        assert_students(
            &["s10.c", "s9.zip", "ann/main.c", "ann/src/grid.c", "bo.kt"],
            &[
                "ann|ann||false|main.c src/grid.c",
                "bo.kt|bo||false|bo.kt",
                "s9.zip|s9||false|s9.zip",
                "s10.c|s10||false|s10.c",
            ],
        );
    }

    #[test]
    fn other_files_are_left_out_and_litter_silently() {
        let class = class_of(&["ann.c", "notes.txt", "Thumbs.db", "ann.c~"]);
        assert_eq!(class.programs.len(), 1);
        assert_eq!(class.left_out, ["notes.txt"]);
    }

    #[test]
    fn moodle_uploads_are_merged_by_id_and_not_by_name() {
        assert_students(
            &[
                "Ann Lee_1_assignsubmission_file/main.c",
                "Ann Lee_1_assignsubmission_onlinetext/onlinetext.html",
                "Ann Lee_2_assignsubmission_file_grid.h",
                "Ann Lee_2_assignsubmission_file_main.c",
                "Group A_assignsubmission_file/main.c",
            ],
            &[
                "Ann Lee_1|Ann Lee|1|false|main.c onlinetext.html",
                "Ann Lee_2|Ann Lee|2|false|grid.h main.c",
                "Group A|Group A||false|main.c",
            ],
        );
    }

    #[test]
    fn canvas_uploads_are_merged_by_id_and_any_late_one_makes_the_student_late() {
        assert_students(
            &["leeann_7_90_grid.c", "leeann_LATE_7_101_main-1.c", "bo_8_text.html"],
            &["bo_8|bo|8|false|text.html", "leeann_7|leeann|7|true|grid.c main.c"],
        );
    }

    #[test]
    fn a_later_canvas_upload_replaces_an_earlier_one() {
        let class = class_of(&["ann_7_100_main-1.c", "ann_7_99_main.c"]);
        let [only] = files_of(&class.programs[0]) else { panic!("{:?}", class.programs) };
        assert_eq!(only.content.name(), "ann_7_100_main-1.c");
    }

    #[test]
    fn names_that_repeat_an_upload_number_are_plain_files() {
        assert_students(
            &["hw_1_2_ann.c", "hw_1_2_bo.c"],
            &[
                "hw_1_2_ann.c|hw_1_2_ann||false|hw_1_2_ann.c",
                "hw_1_2_bo.c|hw_1_2_bo||false|hw_1_2_bo.c",
            ],
        );
    }
}
