//! Finding the two names that Java needs: that of a source's file, and that of its main class.

pub(super) struct Names {
    /// The public class, after which the file must be named.
    pub public_class: Option<String>,
    /// It is empty or ends with a dot.
    pub package: String,
    /// With its package.
    pub main_class: String,
}

/// The words, braces and opening brackets of a source in the C family, without comments and literals.
pub(super) fn tokens(source: &str) -> Vec<&str> {
    let (mut tokens, mut rest) = (Vec::new(), source);
    let is_word = |letter: char| letter.is_alphanumeric() || "_$.".contains(letter);
    while let Some(first) = rest.chars().next() {
        let past = |start: usize, end: &str| {
            rest[start..].find(end).map_or(rest.len(), |at| start + at + end.len())
        };
        let len = match first {
            '/' if rest.starts_with("//") => rest.find(['\n', '\r']).unwrap_or(rest.len()),
            '/' if rest.starts_with("/*") => past(2, "*/"),
            '"' if rest.starts_with("\"\"\"") => past(3, "\"\"\""),
            '"' | '\'' => {
                let mut is_escaped = false;
                let closes = |letter| {
                    !std::mem::replace(&mut is_escaped, false) && {
                        is_escaped = letter == '\\';
                        letter == first || letter == '\n'
                    }
                };
                rest[1..].find(closes).map_or(rest.len(), |at| at + 2)
            }
            _ if is_word(first) => rest.find(|letter| !is_word(letter)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        tokens.extend((is_word(first) || matches!(first, '{' | '}' | '(')).then(|| &rest[..len]));
        rest = &rest[len..];
    }
    tokens
}

pub(super) fn names(source: &str) -> Names {
    let (mut package, mut public, mut main, mut class) = (String::new(), None, None, "Main");
    let (mut depth, mut is_public) = (0usize, false);
    for pair in tokens(source).windows(2) {
        match *pair {
            ["{", _] => (depth, is_public) = (depth + 1, false),
            ["}", _] => depth = depth.saturating_sub(1),
            ["package", name] if depth == 0 => package = format!("{name}."),
            ["public", _] if depth == 0 => is_public = true,
            ["class" | "interface" | "enum" | "record", name] if depth == 0 => {
                class = name;
                public = public.or(is_public.then_some(name));
            }
            ["void", "main"] if main.is_none() || public == Some(class) => main = Some(class),
            _ => {}
        }
    }
    Names {
        public_class: public.map(str::to_owned),
        main_class: package.clone() + main.or(public).unwrap_or(class),
        package,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_found_past_comments_literals_and_inner_classes() {
        let source = r#"package a.b; /* public class No */ // public class Nor
            class Helper { char c = '{'; String s = "\"} public class X"; }
            public final class Mines { static class Inner {} public static void main(String[] a) {} }"#;
        let Names { public_class, main_class, .. } = names(source);
        assert_eq!([public_class.unwrap(), main_class], ["Mines", "a.b.Mines"]);
        assert_eq!(
            names("// Lone CRs end lines.\rpublic class Sweep {}").public_class.unwrap(),
            "Sweep"
        );
        assert_eq!(names("class A {} class B { static void main(String[] a) {} }").main_class, "B");
    }
}
