//! Reading the names in a download from Canvas: `NAME_ID_UPLOAD_FILE`.
//!
//! Other names have that form too, such as `lab_1_1001_main.py`. So the names of a class are read
//! together, and checked against what Canvas can write.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::label::{Label, is_number};
use crate::programs::build::program::Student;
use crate::programs::build::versions::without_upload_suffix;

/// A group's name may end in a number of up to this many digits, as in `red_1`.
const MAX_GROUP_DIGITS: usize = 2;
/// Every student has this name in an anonymous download.
const ANONYMOUS: &str = "anon";

/// The parts of one name.
struct CanvasName {
    student: Student,
    /// Canvas's number for the file. Typed text and links have none.
    upload: Option<String>,
    file_name: String,
}

/// Those of a class's file names that have Canvas's form.
pub(super) struct CanvasNames<'a>(BTreeMap<&'a str, CanvasName>);

impl<'a> CanvasNames<'a> {
    pub fn read(names: &[&'a str]) -> Self {
        let mut plain_ids = HashSet::new();
        for name in names {
            let parts: Vec<&str> = name.split('_').collect();
            if let [only] = id_places(&parts)[..] {
                plain_ids.insert(parts[only]);
            }
        }

        let mut parsed = BTreeMap::new();
        for &name in names {
            let parts: Vec<&str> = name.split('_').collect();
            if let Some(place) = choose_id_place(&parts, &plain_ids) {
                parsed.insert(name, CanvasName::of(&parts, place));
            }
        }
        Self(parsed)
    }

    /// Whether Canvas could have written these names. It gives an id to only one name, and an
    /// upload's number to only one file, which the members of a group share.
    pub fn are_possible(&self) -> bool {
        let mut names_by_id = HashMap::new();
        let mut files_by_upload = HashMap::new();
        for CanvasName { student, upload, file_name } in self.0.values() {
            if *names_by_id.entry(&student.id).or_insert(&student.name) != &student.name {
                return false;
            }
            if upload.is_some() && *files_by_upload.entry(upload).or_insert(file_name) != file_name
            {
                return false;
            }
        }
        !self.0.is_empty()
    }

    /// Whether the names may well be a course's own, such as `cs_101_5501_ann.py`, and not Canvas's.
    ///
    /// They may if all have the same student's name, if one has capitals, which Canvas takes out,
    /// or if one student would have two files of one name.
    pub fn may_be_a_courses_own(&self) -> bool {
        let names: HashSet<&str> = self.0.values().map(|name| &*name.student.name).collect();
        let has_one_name = names.len() == 1 && !self.are_anonymous();
        let has_capitals = names.iter().any(|name| name.chars().any(char::is_uppercase));

        let files: HashSet<_> =
            self.0.values().map(|name| (&name.student.id, &name.file_name)).collect();
        let has_twins = files.len() < self.0.len();
        has_one_name || has_capitals || has_twins
    }

    /// Whether those of them in `work` number one name through the whole class, as `student-1.py`,
    /// `student-2.py` and `student-3.py` do. Canvas starts its suffixes anew for each student.
    pub fn are_one_series(&self, work: &[&str]) -> bool {
        let files: HashSet<&str> = work.iter().map(|name| &*self.0[name].file_name).collect();
        let originals: HashSet<String> =
            files.iter().map(|file| without_upload_suffix(file)).collect();
        let are_all_numbered = !files.iter().any(|&file| originals.contains(file));
        files.len() == work.len() && originals.len() == 1 && are_all_numbered
    }

    /// Whether they are from an anonymous download, which no course's own names look like.
    pub fn are_anonymous(&self) -> bool {
        self.0.values().all(|name| name.student.name == ANONYMOUS)
    }

    /// The label of each name.
    ///
    /// Canvas adds `-1` or a UUID to the name of a file that is uploaded again, which breaks
    /// includes and imports. That is taken off, unless two of a student's files would then collide.
    pub fn labels(&self) -> BTreeMap<&'a str, Label> {
        let mut labels = BTreeMap::new();
        for (&full_name, name) in &self.0 {
            let own_files = || self.0.values().filter(|other| other.student.id == name.student.id);
            let original = without_upload_suffix(&name.file_name);
            let may_take_original = |other: &&CanvasName| {
                other.file_name == original || without_upload_suffix(&other.file_name) == original
            };
            let with_same_original = own_files().filter(may_take_original);
            let with_same_name = own_files().filter(|other| other.file_name == name.file_name);

            let mut name_with_suffix = None;
            let file_name = if with_same_original.count() == 1 {
                if original != name.file_name {
                    name_with_suffix = Some(name.file_name.clone());
                }
                original
            } else if with_same_name.count() == 1 {
                name.file_name.clone()
            } else {
                format!("{}/{}", name.upload.as_deref().unwrap_or_default(), name.file_name)
            };
            labels.insert(
                full_name,
                Label { student: name.student.clone(), file_name, name_with_suffix },
            );
        }
        labels
    }
}

impl CanvasName {
    /// Reads a name such as `lastfirst_LATE_3143_207797_Main.java`, `anon_7bQx2_207797_Main.java`
    /// or `lastfirst_3143_text.html`, whose part at `id_place` is the student's id.
    fn of(parts: &[&str], id_place: usize) -> Self {
        let student = student_of(&parts[..id_place], parts[id_place]);
        match &parts[id_place + 1..] {
            [upload, file_parts @ ..] if is_number(upload) => Self {
                student,
                upload: Some((*upload).to_owned()),
                file_name: file_parts.join("_"),
            },
            file_parts => Self { student, upload: None, file_name: file_parts.join("_") },
        }
    }
}

/// The place of the id among the `parts` of a name.
///
/// Of three numbers in a row, the first may end a group's name, or the last may start a file's. The
/// first is taken for a group's if it is short, is below the other two, and is not one of the
/// `plain_ids`, which other names leave no doubt about.
fn choose_id_place(parts: &[&str], plain_ids: &HashSet<&str>) -> Option<usize> {
    let places = id_places(parts);
    let first = *places.first()?;
    let Some(&second) = places.get(1) else { return Some(first) };

    let Ok(number) = parts[first].parse::<u64>() else { return Some(first) };
    // Typed text has no upload number, so the part after the second id may be no number.
    let is_greater_or_text =
        |part: &str| part.parse::<u64>().ok().is_none_or(|other| number < other);
    let ends_group_name = second == first + 1
        && parts[first].len() <= MAX_GROUP_DIGITS
        && is_greater_or_text(parts[second])
        && is_greater_or_text(parts[second + 1])
        && !plain_ids.contains(parts[first]);
    Some(if ends_group_name { second } else { first })
}

/// The places among the `parts` of a name at which a student's id could stand.
fn id_places(parts: &[&str]) -> Vec<usize> {
    (1..parts.len()).filter(|&place| can_be_id(parts, place)).collect()
}

fn can_be_id(parts: &[&str], place: usize) -> bool {
    // An anonymous student's id has letters too.
    let is_anonymous = match &parts[..place] {
        [marks @ .., ANONYMOUS] => marks.iter().all(|part| is_late_mark(part)),
        _ => false,
    };
    let is_before_file = match parts[place + 1..] {
        [upload, _, ..] => is_number(upload),
        [last] => last == "text.html" || last == "link.html",
        [] => false,
    };
    (is_number(parts[place]) || is_anonymous) && is_before_file
}

fn is_late_mark(part: &str) -> bool {
    part.eq_ignore_ascii_case("late")
}

/// `before_id` holds the parts of the student's name, and perhaps the mark of a late upload.
fn student_of(before_id: &[&str], id: &str) -> Student {
    let mut name_parts = before_id.to_vec();
    // A single part is the name, even if the student is called Late.
    if before_id.len() > 1 {
        name_parts.retain(|part| !is_late_mark(part));
    }
    let is_late = name_parts.len() < before_id.len();
    Student { name: name_parts.join("_"), id: id.to_owned(), is_late }
}
