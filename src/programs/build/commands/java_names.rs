//! Finding the names in a Java source that decide where its file belongs, and how it is run.

use crate::programs::build::language::Language;
use crate::programs::build::tokens::tokens;

pub(super) struct JavaNames<'a> {
    pub package: Option<&'a str>,
    /// The first public top-level class, after which the file must be named.
    pub public_class: Option<&'a str>,
    /// The top-level class to run, without its package.
    main_class: &'a str,
}

impl<'a> JavaNames<'a> {
    pub fn of(source: &'a str) -> Self {
        let mut package = None;
        let mut public_class = None;
        let mut class_with_main = None;
        // These three describe the place that has been reached.
        let mut class = "Main";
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
                ["package", name] if is_top_level => package = Some(name),
                ["public", _] if is_top_level => follows_public = true,
                ["class" | "interface" | "enum" | "record", name] if is_top_level => {
                    class = name;
                    if follows_public {
                        public_class.get_or_insert(name);
                    }
                }
                // The public class's `main` is preferred to the first one.
                ["void", "main"] if class_with_main.is_none() || public_class == Some(class) => {
                    class_with_main = Some(class);
                }
                _ => {}
            }
        }

        let main_class = class_with_main.or(public_class).unwrap_or(class);
        Self { package, public_class, main_class }
    }

    /// The name to give the `java` command.
    pub fn qualified_main_class(&self) -> String {
        match self.package {
            Some(package) => format!("{package}.{}", self.main_class),
            None => self.main_class.to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_found_past_comments_literals_and_inner_classes() {
        let source = r#"package a.b; /* public class No */ // public class Nor
            class Helper { char c = '{'; String s = "\"} public class X"; }
            public final class Mines {
                static class Inner {}
                public static void main(String[] a) {}
            }"#;
        let names = JavaNames::of(source);
        assert_eq!(names.public_class, Some("Mines"));
        assert_eq!(names.qualified_main_class(), "a.b.Mines");
    }

    #[test]
    fn a_lone_carriage_return_ends_a_comment() {
        let names = JavaNames::of("// A comment.\rpublic class Sweep {}");
        assert_eq!(names.public_class, Some("Sweep"));
    }

    #[test]
    fn the_main_class_need_not_be_public_or_first() {
        let names = JavaNames::of("class A {} class B { static void main(String[] a) {} }");
        assert_eq!(names.qualified_main_class(), "B");
    }
}
