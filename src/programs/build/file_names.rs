//! The names of files that a program's sources hold. Only running it shows what it does with them.

use std::path::Path;

use super::language::{Language, extension};
use super::source_file::SourceFile;
use super::submission::is_header;
use crate::model::text::escape;
use crate::output::stays_inside;

/// Any further names are ignored.
const MAX_NAMES: usize = 200;
const MAX_NAME_LEN: usize = 100;
const MAX_EXTENSION_LEN: usize = 6;

/// The string literals of a program that look like the paths of data files.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct FileNames {
    /// Paths that stay within the folder that it runs in. The likeliest inputs come first.
    pub inside: Vec<String>,
    /// Paths that lead out of that folder, escaped.
    pub outside: Vec<String>,
    /// Whether a literal is part of a name that the program builds, as `.txt` and `{name}.txt` are.
    pub has_part_of_name: bool,
}

impl FileNames {
    pub(super) fn held_by<'a>(sources: impl IntoIterator<Item = &'a SourceFile>) -> Self {
        let mut names = Self::default();
        for source in sources {
            for literal in source.literals() {
                names.add(&literal.replace(r"\\", r"\"));
            }
        }

        // A name with a space is more often a message.
        names.inside.sort_by_key(|name| (name.contains(' '), name.to_lowercase().contains("out")));
        // A name cannot be that of a file and of a folder too.
        let all = names.inside.clone();
        names.inside.retain(|name| !all.iter().any(|other| other.starts_with(&format!("{name}/"))));
        names
    }

    pub fn is_empty(&self) -> bool {
        self.inside.is_empty() && self.outside.is_empty()
    }

    fn add(&mut self, literal: &str) {
        if is_part_of_name(literal) {
            self.has_part_of_name = true;
        }
        if !is_like_data_file(literal) {
            return;
        }
        let mut path = literal.trim_start_matches("./");
        // A literal such as `/input.txt` is joined to the path of some folder.
        if let Some(name) = path.strip_prefix('/')
            && !name.contains('/')
        {
            path = name;
        }
        let (list, name) = if leads_outside(path) {
            (&mut self.outside, escape(path.as_bytes()))
        } else if is_plain_path(path) {
            (&mut self.inside, path.to_owned())
        } else {
            return;
        };
        if list.len() < MAX_NAMES && !list.contains(&name) {
            list.push(name);
        }
    }
}

/// Whether `text` is the extension of an input, alone or after a placeholder.
fn is_part_of_name(text: &str) -> bool {
    let mut stems = [".dat", ".in", ".txt"].iter().filter_map(|end| text.strip_suffix(end));
    stems.any(|stem| stem.is_empty() || stem.ends_with('}') || stem.ends_with("%s"))
}

/// Whether `text` has an extension that is not a source's, or is one word with `input` in it.
fn is_like_data_file(text: &str) -> bool {
    if text.starts_with('-')
        || text.ends_with(['/', '.'])
        || Language::of(text).is_some()
        || is_header(text)
    {
        return false;
    }
    let extension = extension(text);
    let has_extension = extension.len() <= MAX_EXTENSION_LEN
        && extension.starts_with(|letter: char| letter.is_ascii_alphabetic())
        && extension.chars().all(|letter| letter.is_ascii_alphanumeric());
    has_extension || (text.to_lowercase().contains("input") && !text.contains(' '))
}

/// Whether `path` starts at a root, a drive or a home, or has `..` in it.
fn leads_outside(path: &str) -> bool {
    let has_drive = matches!(path.as_bytes(), [_drive, b':', b'\\' | b'/', ..]);
    let is_relative = stays_inside(Path::new(path));
    has_drive || !is_relative || path.starts_with(['~', '\\']) || path.starts_with(r"..\")
}

/// A pattern such as `*.in` or `{}.txt` counts too, since it shows that the program uses files.
fn is_plain_path(path: &str) -> bool {
    path.len() <= MAX_NAME_LEN
        && path.chars().all(|letter| letter.is_alphanumeric() || r" ._-/\*{}%".contains(letter))
        && path.split('/').all(|part| !matches!(part, "" | "."))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names_in(path: &str, text: &str) -> FileNames {
        FileNames::held_by([&SourceFile::of_text(path, text)])
    }

    #[test]
    fn names_are_found_in_literals_and_not_in_comments() {
        for (path, text, expected) in [
            ("a.c", r#"f("out.txt"); f("./in.txt"); f("in.txt");"#, &["in.txt", "out.txt"][..]),
            ("a.c", "// freopen(\"input.txt\")\n/* \"a.in\" */ #include \"grid.h\"", &[]),
            ("a.c", r#"printf("%d.%d", "Field #", "1.5", "Invalid input", "...");"#, &[]),
            ("a.py", "# open('a.txt')\nn = 7 // 2; open('data/b.txt')", &["data/b.txt"]),
            ("a.py", "open('input'); open('input/1.txt')", &["input/1.txt"]),
            ("a.js", "read(process.cwd() + '/a.txt')", &["a.txt"]),
            ("a.py", "glob('*.in'); add_argument('--input')", &["*.in"]),
            ("a.py", "f('x/./a.txt', 'x//a.txt', 'x/a.txt/b.txt')", &["x/a.txt/b.txt"]),
            ("A.java", r#"new File("src\\mines_input")"#, &[r"src\mines_input"]),
            ("a.rs", r#"fn f<'a>(x: &str) { g('"', "m.dat") }"#, &["m.dat"]),
            ("a.js", "require('./b.js'); read(`c.in`); read('/dev/stdin')", &["c.in"]),
        ] {
            let inside = expected.iter().map(|&name| name.to_owned()).collect();
            assert_eq!(
                names_in(path, text),
                FileNames { inside, ..FileNames::default() },
                "{text}"
            );
        }
    }

    #[test]
    fn an_extension_alone_or_after_a_placeholder_is_part_of_a_name() {
        for (text, expected) in
            [("n + '.dat'", true), ("f'{n}.txt'", true), ("'%s.in' % n", true), ("'a.txt'", false)]
        {
            assert_eq!(names_in("a.py", text).has_part_of_name, expected, "{text}");
        }
    }

    #[test]
    fn a_path_that_leads_out_of_the_folder_is_never_an_input() {
        for path in [r"C:\\Users\\a b\\in.txt", "D:/in.txt", "/home/a/in.txt", "a/../../in.txt"] {
            let names = names_in("a.c", &format!("fopen(\"{path}\")"));
            assert_eq!((names.inside.len(), names.outside.len()), (0, 1), "{path}");
        }
    }
}
