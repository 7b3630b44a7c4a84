//! What judges read from the names of tests, where a config does not list them.

/// The numbers in a test's name. In `a2-1.in`, the subtask is 2 and the case is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Place {
    /// A subtask that a name gives is all or nothing. A test without one has points of its own.
    pub subtask: Option<u64>,
    pub case: u64,
}

/// The place of the input called `name`. It is `None` if Hydro does not take the file for a test.
pub(super) fn hydro_place(name: &str) -> Option<Place> {
    let extensions = [".in", ".IN", ".in.txt", ".IN.TXT", ".txt", ".TXT"];
    let stem = extensions.iter().find_map(|extension| name.strip_suffix(extension))?;
    if stem.contains('/') {
        return None;
    }

    let (before_case, case) = split_last_digits(stem);
    let (prefix, subtask) = match before_case.strip_suffix(['-', '_']) {
        Some(before_separator) => split_last_digits(before_separator),
        None => (before_case, ""),
    };
    let is_plain = prefix.chars().all(|letter| is_word_letter(letter) || ".-".contains(letter));
    let has_no_digit = !prefix.contains(|letter: char| letter.is_ascii_digit());

    if !case.is_empty() && (is_plain || (has_no_digit && !subtask.is_empty())) {
        return Some(Place { subtask: subtask.parse().ok(), case: case.parse().ok()? });
    }
    // A name such as `03-edges.in` starts with its case.
    let (first_part, _) = stem.split_once(['-', '_'])?;
    Some(Place { subtask: None, case: first_part.parse().ok()? })
}

/// The place of the file at `path`, if DMOJ takes it for the `side` of a test: `in` or `out`.
///
/// The last number is the case. The number before it is the batch, unless that ends a word.
pub(super) fn dmoj_place(path: &str, side: &str) -> Option<Place> {
    let path = path.to_ascii_lowercase();
    if !path.starts_with(side) && !path.contains(&format!(".{side}")) {
        return None;
    }

    let is_filler = |letter: char| !letter.is_ascii_digit() && !letter.is_whitespace();
    let (before_case, case) = split_last_digits(path.trim_end_matches(is_filler));
    let (before_batch, batch) = split_last_digits(before_case.trim_end_matches(is_filler));
    let ends_word =
        before_batch.ends_with(|letter: char| letter.is_alphanumeric() || letter == '_');
    let batch = if ends_word { None } else { batch.parse().ok() };
    Some(Place { subtask: batch, case: case.parse().ok()? })
}

/// Whether `name` states points as HUSTOJ reads them, as in `s1.01[15].in`.
pub(super) fn has_hustoj_points(name: &str) -> bool {
    let Some((_, after_bracket)) = name.rsplit_once('[') else { return false };
    after_bracket.split_once(']').is_some_and(|(points, _)| points.parse::<u32>().is_ok())
}

/// Splits `text` before the digits that it ends in, if there are any.
fn split_last_digits(text: &str) -> (&str, &str) {
    let before = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
    text.split_at(before.len())
}

fn is_word_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_'
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hydro_reads_a_subtask_from_the_two_numbers_that_end_a_name() {
        for (name, subtask, case) in [
            ("7.in", None, 7),
            ("mines_7.in", None, 7),
            ("input7.txt", None, 7),
            ("03-edges.in", None, 3),
            ("2-1.in", Some(2), 1),
            ("p2670_1.in", Some(2670), 1),
            ("扫雷3_1.in", Some(3), 1),
        ] {
            assert_eq!(hydro_place(name), Some(Place { subtask, case }), "{name}");
        }
        for name in ["扫雷3.in", "sample.in", "extra/1.in"] {
            assert_eq!(hydro_place(name), None, "{name}");
        }
    }

    #[test]
    fn dmoj_reads_a_batch_from_a_number_that_ends_no_word() {
        for (path, batch, case) in [
            ("7.in", None, 7),
            ("mines.2.3.in", Some(2), 3),
            ("2-3.IN", Some(2), 3),
            ("p2.3.in", None, 3),
            ("a_2_3.in", None, 3),
            ("input3.txt", None, 3),
        ] {
            assert_eq!(dmoj_place(path, "in"), Some(Place { subtask: batch, case }), "{path}");
        }
        assert_eq!(dmoj_place("sample.in", "in"), None);
        assert_eq!(dmoj_place("1.ans", "out"), None);
    }
}
