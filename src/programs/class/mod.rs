//! Dividing a class's folder or zip into one submission for each student.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use super::build::language::{Language, extension};
use super::build::program::{Program, ProgramKind, Student, with_includes};
use super::build::submission::{Submission, SubmittedFile, is_header, is_litter};
use crate::corpus::{self, Entry, Links};
use crate::model::error::{Error, Warning};
use crate::model::progress::Observer;
use crate::model::text::{escape, escape_path};

/// A file with one of these extensions is surely somebody's work, though it cannot be run.
const UNKNOWN_WORK: [&str; 16] = [
    "7z", "cs", "gz", "hs", "ipynb", "jar", "kt", "pas", "php", "rar", "rb", "scala", "swift",
    "tar", "tgz", "ts",
];

/// What a learning system's name for a file says.
#[derive(Debug, PartialEq, Eq)]
struct Label {
    student: Student,
    /// The file's own name, which is empty for a folder, and Canvas's number for the upload.
    file: String,
    upload: Option<u64>,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Reads `First Last_4711_assignsubmission_file_Main.java`.
fn moodle(name: &str) -> Option<Label> {
    let (who, rest) = name.split_once("_assignsubmission_")?;
    let (name, id) =
        who.rsplit_once('_').filter(|(_, id)| id.is_empty() || is_number(id)).unwrap_or((who, ""));
    let student = Student { name: name.to_owned(), id: id.to_owned(), is_late: false };
    Some(Label {
        student,
        file: rest.split_once('_').map_or("", |(_, file)| file).to_owned(),
        upload: None,
    })
}

/// Reads `lastfirst_LATE_3143_207797_Main.java`, `anon_7bQx2_207797_Main.java` and `lastfirst_3143_text.html`.
fn canvas(name: &str) -> Option<Label> {
    let parts: Vec<&str> = name.split('_').collect();
    let is_late = |part: &&str| part.eq_ignore_ascii_case("late");
    let starts_file = |&at: &usize| match parts[at + 1..] {
        [upload, _, ..] => is_number(upload),
        [last] => ["text.html", "link.html"].contains(&last),
        _ => false,
    };
    let is_anonymous = |at: usize| parts[at - 1] == "anon" && parts[..at - 1].iter().all(is_late);
    let at = (1..parts.len())
        .filter(|&at| is_number(parts[at]) || is_anonymous(at))
        .find(starts_file)?;
    let (late, name): (Vec<&str>, Vec<&str>) =
        parts[..at].iter().partition(|part| at > 1 && is_late(part));
    let upload = parts[at + 1].parse().ok();
    let student =
        Student { name: name.join("_"), id: parts[at].to_owned(), is_late: !late.is_empty() };
    Some(Label {
        student,
        file: without_upload_suffix(&parts[at + 1 + usize::from(upload.is_some())..].join("_")),
        upload,
    })
}

/// Canvas adds `-1` or a UUID to the name of a file that is uploaded again, which breaks includes and imports.
fn without_upload_suffix(name: &str) -> String {
    const UUID: usize = 36;
    let Some((stem, extension)) = name.rsplit_once('.') else { return name.to_owned() };
    let is_uuid = |text: &str| {
        text.matches('-').count() == 5
            && text.starts_with('-')
            && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
    };
    let before_uuid = stem
        .split_at_checked(stem.len().saturating_sub(UUID + 1))
        .filter(|(_, end)| end.len() > UUID && is_uuid(end));
    let before =
        before_uuid.or_else(|| stem.rsplit_once('-').filter(|(_, number)| is_number(number)));
    format!("{}.{extension}", before.map_or(stem, |(before, _)| before))
}

/// What lies at the top of a class: each name, and the files in it by their paths. A file has an empty path.
type TopLevel = BTreeMap<String, Submission>;

fn list_folder(folder: &Path, observer: &Observer) -> Result<TopLevel, Error> {
    let mut top = TopLevel::new();
    for found in folder.read_dir().map_err(|cause| Error::io("read", cause))? {
        let path = found.map_err(|cause| Error::io("read", cause))?.path();
        let name = escape(path.file_name().unwrap_or_default().as_encoded_bytes());
        if path.is_dir() {
            top.insert(name, Submission::of_folder(&path));
        } else if path.is_file() {
            let file = SubmittedFile { path: String::new(), content: Entry::on_disk(&name, &path) };
            top.insert(name, Submission { files: vec![file], ..Submission::default() });
        } else {
            observer.warn(&left_out(&escape_path(&path)));
        }
    }
    Ok(top)
}

fn list_zip(zip: &Path) -> Result<TopLevel, Error> {
    let mut entries = corpus::list(zip, Links::Keep)?.unwrap_or_default();
    entries.retain(|entry| !corpus::is_from_macos(&entry.path));
    let divide = |skipped: usize| {
        let mut top = TopLevel::new();
        for content in entries.iter().cloned() {
            let name = content.name();
            let (first, path) = name[skipped..].split_once('/').unwrap_or((&name[skipped..], ""));
            top.entry(first.to_owned())
                .or_default()
                .files
                .push(SubmittedFile { path: path.to_owned(), content });
        }
        top
    };
    let top = divide(0);
    // A zip of the class's folder has that folder at its top.
    Ok(match top.first_key_value().filter(|_| top.len() == 1) {
        Some((name, only))
            if moodle(name).is_none() && only.files.iter().all(|file| !file.path.is_empty()) =>
        {
            divide(name.len() + 1)
        }
        _ => top,
    })
}

fn left_out(name: &str) -> Warning {
    Warning(Error::usage("it is no source file, and is left out").in_file(name))
}

/// The submissions of the class at `path`, in natural order.
pub(crate) fn read(path: &Path, observer: &Observer) -> Result<Vec<Program>, Error> {
    let mut top = if path.is_dir() { list_folder(path, observer)? } else { list_zip(path)? };
    top.retain(|name, _| {
        !name.starts_with('.') && name != "__pycache__" && !corpus::is_from_macos(name.as_bytes())
    });
    let is_file =
        |submission: &Submission| matches!(&submission.files[..], [only] if only.path.is_empty());
    // Names such as `hw_1_2_ann.c` only look like those of Canvas, which gives each upload its own number.
    let mut uploads = HashSet::new();
    let is_canvas =
        top.keys().filter_map(|name| canvas(name)?.upload).all(|upload| uploads.insert(upload));
    let label = |name: &str, is_file: bool| {
        moodle(name).or_else(|| canvas(name).filter(|_| is_canvas && is_file))
    };
    let mut labelled: Vec<_> = top
        .into_iter()
        .map(|(name, submission)| (label(&name, is_file(&submission)), name, submission))
        .collect();
    labelled.sort_by_key(|(label, ..)| label.as_ref().and_then(|label| label.upload));

    let mut students: BTreeMap<String, (String, Student, Submission)> = BTreeMap::new();
    for (label, name, mut submission) in labelled {
        let Some(Label { student, file, .. }) = label else {
            let mut student = name.clone();
            if is_file(&submission) {
                let is_work = Language::of(&name).is_some()
                    || extension(&name) == "zip"
                    || UNKNOWN_WORK.contains(&&*extension(&name));
                if !is_work {
                    (!is_litter(&name)).then(|| {
                        observer.warn(&left_out(&format!("{}/{name}", escape_path(path))))
                    });
                    continue;
                }
                submission.files[0].path.clone_from(&name);
                submission.files.extend(
                    submission.files[0]
                        .content
                        .on_disk_path()
                        .map(shared_headers)
                        .unwrap_or_default(),
                );
                student.truncate(name.rfind('.').unwrap_or(name.len()));
            }
            students.insert(
                format!("/{name}"),
                (name, Student { name: student, ..Student::default() }, submission),
            );
            continue;
        };
        let key = if student.id.is_empty() { student.name.clone() } else { student.id.clone() };
        let shown = [&*student.name, &student.id].join("_").trim_end_matches('_').to_owned();
        let (_, known, all) =
            students.entry(key).or_insert_with(|| (shown, student.clone(), Submission::default()));
        known.is_late |= student.is_late;
        all.notes.append(&mut submission.notes);
        for mut added in submission.files {
            added.path = [&*file, &added.path].join("/").trim_matches('/').to_owned();
            // A later upload replaces an earlier one.
            all.files.retain(|earlier| earlier.path != added.path);
            all.files.push(added);
        }
    }
    let program = |(name, student, submission)| Program {
        name,
        kind: ProgramKind::Submission(submission),
        student: Some(student),
    };
    let mut programs: Vec<Program> = students.into_values().map(program).collect();
    programs.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    if programs.is_empty() {
        Err(Error::usage("found no source file in C, C++, Go, Java, JavaScript, Python or Rust"))
    } else {
        Ok(programs)
    }
}

/// The headers beside a loose source file that it includes. They may be the teacher's, for everyone.
fn shared_headers(source: &Path) -> Vec<SubmittedFile> {
    let folder = source.parent().and_then(|folder| folder.canonicalize().ok());
    let beside = with_includes(source)
        .into_iter()
        .skip(1)
        .filter(|path| is_header(path) && path.parent() == folder.as_deref());
    let file = |path: std::path::PathBuf| {
        let name = escape(path.file_name().unwrap_or_default().as_encoded_bytes());
        SubmittedFile { content: Entry::on_disk(&name, &path), path: name }
    };
    beside.map(file).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_names_of_moodle_and_canvas_give_the_student_and_the_file() {
        for (name, expected) in [
            ("王 小明_4711_assignsubmission_file", "王 小明|4711||false"),
            ("A B_4711_assignsubmission_file_", "A B|4711||false"),
            ("A B_4711_assignsubmission_file_my_main.c", "A B|4711|my_main.c|false"),
            ("Default group_assignsubmission_file", "Default group|||false"),
            ("de_la_cruz2_3143_207797_grid_util-2.h", "de_la_cruz2|3143|grid_util.h|false"),
            (
                "ab_LATE_3143_207801_Main-0f8fad5b-d9cb-469f-a165-708677289505.java",
                "ab|3143|Main.java|true",
            ),
            ("LATE_anon_7bQx2_207797_Main.java", "anon|7bQx2|Main.java|true"),
            ("ab_3143_text.html", "ab|3143|text.html|false"),
        ] {
            let Label { student, file, .. } = moodle(name).or_else(|| canvas(name)).unwrap();
            assert_eq!(
                format!("{}|{}|{file}|{}", student.name, student.id, student.is_late),
                expected
            );
        }
        assert!(["ann_2.c", "1_2_3.c", "_", "a_1_"].iter().all(|name| canvas(name).is_none()));
    }
}
