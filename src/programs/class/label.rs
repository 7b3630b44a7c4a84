//! What the name of a file or folder in a download says of who handed it in.

use crate::programs::build::program::Student;

/// What Moodle's or Canvas's name for a file or folder says.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Label {
    pub student: Student,
    /// The name that the file has in the student's submission. It is empty for a folder.
    pub file_name: String,
    /// The name with its `-1` or UUID, if that was taken off `file_name`.
    pub name_with_suffix: Option<String>,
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
            name_with_suffix: None,
        })
    }
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
