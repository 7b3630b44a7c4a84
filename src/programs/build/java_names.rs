//! Finding the names in a Java source that decide where its file belongs, and how it is run.

use super::language::Language;
use super::tokens::tokens;

#[derive(Default)]
pub(super) struct JavaNames<'a> {
    pub package: Option<&'a str>,
    /// All its top-level classes, interfaces, enums and records.
    pub classes: Vec<&'a str>,
    /// The first public one of them.
    public_class: Option<&'a str>,
    class_with_main: Option<&'a str>,
    /// Whether it has a `main` outside any class, as Java 25 allows. The whole file is then one
    /// class, which is named after the file.
    pub is_compact: bool,
}

impl<'a> JavaNames<'a> {
    pub fn of(source: &'a str) -> Self {
        let mut names = Self::default();
        // These two describe the place that has been reached.
        let mut brace_depth = 0usize;
        let mut follows_public = false;

        for pair in tokens(source, Language::Java).windows(2) {
            let is_top_level = brace_depth == 0;
            match *pair {
                ["{", _] => {
                    brace_depth += 1;
                    follows_public = false;
                }
                ["}", _] => brace_depth = brace_depth.saturating_sub(1),
                ["package", name] if is_top_level => names.package = Some(name),
                ["public", _] if is_top_level => follows_public = true,
                ["class" | "interface" | "enum" | "record", name] if is_top_level => {
                    names.classes.push(name);
                    if follows_public {
                        names.public_class.get_or_insert(name);
                    }
                }
                ["void", "main"] if is_top_level => names.is_compact = true,
                ["void", "main"] => names.add_main_of_last_class(),
                _ => {}
            }
        }
        names
    }

    /// The public class's `main` is preferred to the first one.
    fn add_main_of_last_class(&mut self) {
        let class = self.classes.last().copied();
        if self.class_with_main.is_none() || self.public_class == class {
            self.class_with_main = class;
        }
    }

    /// The stem that its file must have, if it now has `stem`.
    pub fn file_stem(&self, stem: &'a str) -> &'a str {
        if !self.is_compact {
            return self.public_class.unwrap_or(stem);
        }
        let is_identifier = stem.starts_with(char::is_alphabetic)
            && stem.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        if is_identifier { stem } else { "Main" }
    }

    /// The name to give the `java` command, if its file now has `stem`.
    pub fn qualified_main_class(&self, stem: &'a str) -> String {
        let class = match self.class_with_main {
            Some(class) if !self.is_compact => class,
            _ if self.is_compact || self.public_class.is_some() => self.file_stem(stem),
            _ => self.classes.last().copied().unwrap_or(stem),
        };
        match self.package {
            Some(package) => format!("{package}.{class}"),
            None => class.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_source_gives_the_name_of_its_file_and_of_the_class_to_run() {
        let tricky = r#"package a.b; /* public class No */ // public class Nor
            class Helper { char c = '{'; String s = "\"} public class X"; }
            public final class Mines {
                static class Inner {}
                public static void main(String[] a) {}
            }"#;
        for (stem, source, file_stem, main_class) in [
            ("x", tricky, "Mines", "a.b.Mines"),
            ("x", "// A comment.\rpublic class Sweep {}", "Sweep", "Sweep"),
            ("x", "class A {} class B { static void main(String[] a) {} }", "x", "B"),
            ("Mines", "void main() {}", "Mines", "Mines"),
            ("Main", "public record Cell(int row) {} void main() {}", "Main", "Main"),
            ("7-ann", "void main() {} class Grid {}", "Main", "Main"),
        ] {
            let names = JavaNames::of(source);
            assert_eq!(names.file_stem(stem), file_stem, "{source}");
            assert_eq!(names.qualified_main_class(stem), main_class, "{source}");
        }
    }
}
