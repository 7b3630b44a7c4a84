//! Reading the names that Moodle and Canvas give the files in a "download all".

use crate::programs::build::program::Student;

/// The length of a UUID with its hyphens.
const UUID_LEN: usize = 36;

/// What Moodle's or Canvas's name for a file or folder says.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Label {
    pub student: Student,
    /// The name that the student gave the file. It is empty for a folder.
    pub file_name: String,
    /// Canvas's number for the upload. A later upload has a greater one.
    pub upload_number: Option<u64>,
}

impl Label {
    /// Reads a name such as `First Last_4711_assignsubmission_file_Main.java`.
    pub fn moodle(name: &str) -> Option<Self> {
        let (name_and_id, kind_and_file) = name.split_once("_assignsubmission_")?;
        let (name, id) = match name_and_id.rsplit_once('_') {
            Some((name, id)) if id.is_empty() || is_number(id) => (name, id),
            _ => (name_and_id, ""),
        };
        let file_name = kind_and_file.split_once('_').map_or("", |(_kind, file)| file);

        Some(Self {
            student: Student { name: name.to_owned(), id: id.to_owned(), is_late: false },
            file_name: file_name.to_owned(),
            upload_number: None,
        })
    }

    /// Reads a name such as `lastfirst_LATE_3143_207797_Main.java`, `anon_7bQx2_207797_Main.java`
    /// or `lastfirst_3143_text.html`.
    pub fn canvas(name: &str) -> Option<Self> {
        let parts: Vec<&str> = name.split('_').collect();
        let id_index = (1..parts.len()).find(|&index| is_canvas_id(&parts, index))?;
        let student = canvas_student(&parts[..id_index], parts[id_index]);

        let after_id = &parts[id_index + 1..];
        let upload_number = after_id.first()?.parse().ok();
        let file_parts = if upload_number.is_some() { &after_id[1..] } else { after_id };
        let file_name = without_upload_suffix(&file_parts.join("_"));
        Some(Self { student, file_name, upload_number })
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_late_mark(part: &str) -> bool {
    part.eq_ignore_ascii_case("late")
}

/// Whether the part of a name at `index` can be Canvas's id of a student.
fn is_canvas_id(parts: &[&str], index: usize) -> bool {
    // An anonymous student's id has letters too.
    let is_anonymous = match &parts[..index] {
        [marks @ .., "anon"] => marks.iter().all(|part| is_late_mark(part)),
        _ => false,
    };
    let is_before_file = match parts[index + 1..] {
        [upload_number, _, ..] => is_number(upload_number),
        [last] => last == "text.html" || last == "link.html",
        [] => false,
    };
    (is_number(parts[index]) || is_anonymous) && is_before_file
}

/// `before_id` holds the parts of the student's name, and perhaps the mark of a late upload.
fn canvas_student(before_id: &[&str], id: &str) -> Student {
    let mut name_parts = before_id.to_vec();
    // A single part is the name, even if the student is called Late.
    if before_id.len() > 1 {
        name_parts.retain(|part| !is_late_mark(part));
    }
    let is_late = name_parts.len() < before_id.len();
    Student { name: name_parts.join("_"), id: id.to_owned(), is_late }
}

/// Removes the `-1` or the UUID that Canvas adds to the name of a file that is uploaded again,
/// since that would break includes and imports.
fn without_upload_suffix(name: &str) -> String {
    let Some((stem, extension)) = name.rsplit_once('.') else { return name.to_owned() };
    let stem = strip_uuid(stem).or(strip_number(stem)).unwrap_or(stem);
    format!("{stem}.{extension}")
}

/// `stem` without the hyphen and the UUID at its end, if it has them.
fn strip_uuid(stem: &str) -> Option<&str> {
    let uuid_start = stem.len().checked_sub(UUID_LEN)?;
    let (before, uuid) = stem.split_at_checked(uuid_start)?;
    let is_uuid = uuid.matches('-').count() == 4
        && uuid.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit());
    if is_uuid { before.strip_suffix('-') } else { None }
}

/// `stem` without the hyphen and the number at its end, if it has them.
fn strip_number(stem: &str) -> Option<&str> {
    let (before, number) = stem.rsplit_once('-')?;
    if is_number(number) { Some(before) } else { None }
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
            ("late_3143_207797_Main.java", "late|3143|Main.java|false"),
            ("ab_3143_text.html", "ab|3143|text.html|false"),
        ] {
            let Label { student, file_name, .. } =
                Label::moodle(name).or_else(|| Label::canvas(name)).unwrap();
            let found = format!("{}|{}|{file_name}|{}", student.name, student.id, student.is_late);
            assert_eq!(found, expected);
        }
    }

    #[test]
    fn other_names_with_numbers_are_not_those_of_canvas() {
        for name in ["ann_2.c", "1_2_3.c", "_", "a_1_"] {
            assert_eq!(Label::canvas(name), None, "{name}");
        }
    }
}
