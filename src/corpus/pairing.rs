//! Telling inputs from answers by their names, and which belong together.
//!
//! Each rule gives a file a role and a key, and files with one key make a test. The rules go from
//! the surest to the loosest, and each sees only the inputs and answers that are still unpaired.

use std::collections::{HashMap, HashSet};

use crate::model::error::Error;
use crate::model::text::escape;

const INPUT_WORDS: [&str; 4] = ["in", "inp", "input", "inputs"];
/// An earlier word wins, since `X.out` beside `X.ans` is usually what some program printed.
const ANSWER_WORDS: [&str; 10] =
    ["ans", "answer", "answers", "expected", "a", "out", "output", "outputs", "sol", "ok"];
const COMPRESSED: [&str; 6] = [".gz", ".gzip", ".zst", ".zstd", ".xz", ".bz2"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum FileRole {
    Input,
    Answer { rank: usize },
}

impl FileRole {
    fn of(word: &[u8]) -> Option<Self> {
        let is = |known: &&str| word.eq_ignore_ascii_case(known.as_bytes());
        let answer = ANSWER_WORDS.iter().position(is).map(|rank| Self::Answer { rank });
        INPUT_WORDS.iter().any(is).then_some(Self::Input).or(answer)
    }
}

/// The user's own patterns for the paths of inputs and answers.
#[derive(Clone, Debug)]
pub(crate) struct Globs {
    inputs: Glob,
    answers: Glob,
}

#[derive(Clone, Debug)]
struct Glob {
    text: String,
}

impl Globs {
    pub fn new(inputs: &str, answers: &str) -> Result<Self, Error> {
        let compile = |text: &str| {
            let text = text.trim_start_matches("./").to_owned();
            fast_glob::validate(&text).map_err(|cause| {
                Error::usage(format_args!("the pattern `{}`: {cause}", escape(text.as_bytes())))
            })?;
            Ok(Glob { text })
        };
        Ok(Self { inputs: compile(inputs)?, answers: compile(answers)? })
    }

    fn classify(&self, path: &[u8]) -> Option<(FileRole, Vec<u8>)> {
        let input = self.inputs.key(path).map(|key| (FileRole::Input, key));
        let answer = self.answers.key(path).map(|key| (FileRole::Answer { rank: 0 }, key));
        // Where both match, as `*` and `*.a` do, the more specific one wins.
        input.into_iter().chain(answer).min_by_key(|(_, key)| key.len())
    }
}

impl Glob {
    /// The path without the pattern's literal text. A pattern without `/` matches in any folder.
    fn key(&self, path: &[u8]) -> Option<Vec<u8>> {
        let name_at =
            path.iter().rposition(|&byte| byte == b'/').filter(|_| !self.text.contains('/'));
        let (folder, name) = path.split_at(name_at.map_or(0, |slash| slash + 1));
        // The library would take a `!` at the start to negate the pattern.
        let backslash = if self.text.starts_with('!') { "\\" } else { "" };
        fast_glob::glob_match([backslash, &self.text].concat(), name).then_some(())?;
        let literals: Vec<&str> = self.text.split(['*', '?', '[', ']', '{', '}']).collect();
        let (first, last) = (literals[0].as_bytes(), literals[literals.len() - 1].as_bytes());
        let mut rest = name.strip_prefix(first).unwrap_or(name);
        rest = rest.strip_suffix(last).unwrap_or(rest);
        let mut key = folder.to_vec();
        for literal in self
            .text
            .split('*')
            .skip(1)
            .filter(|literal| literal.len() > 1 && literal.as_bytes() != last)
        {
            if let Some(at) = memchr::memmem::find(rest, literal.as_bytes()) {
                key.extend([&rest[..at], b"/"].concat());
                rest = &rest[at + literal.len()..];
            }
        }
        Some([&key[..], rest].concat())
    }
}

fn strip_ending<'a>(path: &'a [u8], endings: &[&str]) -> &'a [u8] {
    let without = |ending: &&str| {
        let (stem, end) = path.split_at(path.len().checked_sub(ending.len())?);
        end.eq_ignore_ascii_case(ending.as_bytes()).then_some(stem)
    };
    endings.iter().find_map(without).unwrap_or(path)
}

/// Without `.gz` and `.txt`, which say nothing of a file's role.
fn bare(path: &[u8]) -> &[u8] {
    strip_ending(strip_ending(path, &COMPRESSED), &[".txt"])
}

/// `X.in` and `X.ans`, with the key `X`.
fn by_extension(path: &[u8]) -> Option<(FileRole, Vec<u8>)> {
    let path = bare(path);
    let dot = path.iter().rposition(|&byte| byte == b'.')?;
    Some((FileRole::of(&path[dot + 1..])?, path[..dot].to_vec()))
}

fn by_extension_in_any_case(path: &[u8]) -> Option<(FileRole, Vec<u8>)> {
    by_extension(&path.to_ascii_lowercase())
}

/// `input1.txt` and `output1.txt`, or `in/1` and `out/1`. The last such word gives the role, and
/// the other words and numbers the key.
fn by_words(path: &[u8]) -> Option<(FileRole, Vec<u8>)> {
    let (mut role, mut key) = (None, Vec::new());
    let class =
        |byte: &u8| (byte.is_ascii_alphabetic(), byte.is_ascii_punctuation() || *byte == b' ');
    for word in bare(path).chunk_by(|a, b| class(a) == class(b)).filter(|word| !class(&word[0]).1) {
        match FileRole::of(word).filter(|_| !word.eq_ignore_ascii_case(b"a")) {
            Some(found) => role = Some(found),
            None => key.extend(word.to_ascii_lowercase().into_iter().chain([b'/'])),
        }
    }
    Some((role?, key))
}

/// Polygon's `01` and `01.a`, and any other input that has no extension.
fn by_bare_input(path: &[u8]) -> Option<(FileRole, Vec<u8>)> {
    by_extension(path).or_else(|| Some((FileRole::Input, bare(path).to_vec())))
}

/// A test, as indices into the list of paths.
pub(super) struct Pair {
    pub input: usize,
    pub answers: Vec<usize>,
    /// Files such as `X.out` beside `X.ans`, whose names are less likely to mean the answer.
    pub passed_over: Vec<usize>,
}

type Rule<'a> = &'a dyn Fn(&[u8]) -> Option<(FileRole, Vec<u8>)>;

/// The tests among `paths`, in their order.
pub(super) fn pair(paths: &[&[u8]], patterns: Option<&Globs>) -> Vec<Pair> {
    let by_pattern = |path: &[u8]| patterns?.classify(path);
    let rules: &[Rule] = match patterns {
        Some(_) => &[&by_pattern],
        None => &[&by_extension, &by_extension_in_any_case, &by_words, &by_bare_input],
    };
    let (mut is_taken, mut pairs) = (vec![false; paths.len()], Vec::new());
    // Each rule's number, with the extensions of the inputs that it has paired.
    let mut proven = HashSet::new();
    for (number, rule) in rules.iter().enumerate() {
        let mut groups = HashMap::<Vec<u8>, Vec<(FileRole, usize)>>::new();
        for (index, path) in paths.iter().enumerate().filter(|&(index, _)| !is_taken[index]) {
            if let Some((role, key)) = rule(path) {
                groups.entry(key).or_default().push((role, index));
            }
        }
        for group in groups.values() {
            let with_role = |wanted| {
                group.iter().filter(move |(role, _)| *role == wanted).map(|(_, index)| *index)
            };
            let best =
                group.iter().map(|(role, _)| *role).filter(|role| *role != FileRole::Input).min();
            let inputs: Vec<usize> = with_role(FileRole::Input).collect();
            // Two inputs may share an answer only under the first rule. Under a looser one, that is
            // ambiguous.
            if let Some(best) =
                best.filter(|_| inputs.len() == 1 || (number == 0 && inputs.len() > 1))
            {
                group.iter().for_each(|&(_, index)| is_taken[index] = true);
                proven.extend(inputs.iter().map(|&input| (number, extension(paths[input]))));
                let others = group.iter().filter(|(role, _)| *role > best).map(|(_, index)| *index);
                pairs.extend(inputs.into_iter().map(|input| Pair {
                    input,
                    answers: with_role(best).collect(),
                    passed_over: others.clone().collect(),
                }));
            }
        }
    }
    // `X.in` is a test even without an answer. A looser name is one only where nothing else is, or
    // where other inputs that are named like it have answers.
    for (number, rule) in rules.iter().enumerate().take(3) {
        let takes_any = number == 0 || pairs.is_empty();
        for (input, path) in paths.iter().enumerate() {
            if !is_taken[input]
                && (takes_any || proven.contains(&(number, extension(path))))
                && matches!(rule(path), Some((FileRole::Input, _)))
            {
                is_taken[input] = true;
                pairs.push(Pair { input, answers: Vec::new(), passed_over: Vec::new() });
            }
        }
    }
    pairs.sort_unstable_by_key(|pair| pair.input);
    pairs
}

fn extension(path: &[u8]) -> &[u8] {
    let name =
        strip_ending(path, &COMPRESSED).rsplit(|&byte| byte == b'/').next().unwrap_or_default();
    name.iter().rposition(|&byte| byte == b'.').map_or(&[], |dot| &name[dot..])
}

/// The path of an input without the extensions that only say what it is.
pub(super) fn stem(path: &[u8]) -> Vec<u8> {
    by_extension(path).map_or_else(|| bare(path).to_vec(), |(_, stem)| stem)
}

pub(super) fn has_answer_extension(path: &[u8]) -> bool {
    matches!(by_extension(path), Some((FileRole::Answer { .. }, _)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paired(paths: &str, patterns: Option<&Globs>) -> String {
        let names: Vec<&str> = paths.split(' ').collect();
        let paths: Vec<&[u8]> = names.iter().map(|name| name.as_bytes()).collect();
        let show = |pair: Pair| {
            [pair.input]
                .iter()
                .chain(&pair.answers)
                .map(|&index| names[index])
                .collect::<Vec<_>>()
                .join("=")
        };
        pair(&paths, patterns).into_iter().map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn tests_are_paired_as_people_name_them() {
        let ways = "#.in=#.out #.IN=#.ANS T#.in=t#.sol #.in=#.ok #.inp=#.out #.in.txt=#.out.txt \
            input#.txt=output#.txt in#.txt=ans#.txt in/#.txt=out/#.txt in/#.in=out/#.out \
            input/input#.txt=output/output#.txt 0#=0#.a #.in.gz=#.ans.zst t#_input.txt=t#_output.txt \
            x.in.#=x.out.# #.txt=#.ans a/inputs/#=a/outputs/#";
        for way in ways.split_whitespace() {
            let expected = format!("{} {}", way.replace('#', "1"), way.replace('#', "2"));
            assert_eq!(paired(&(expected.replace('=', " ") + " README.md"), None), expected);
        }
    }

    #[test]
    fn what_is_unclear_is_not_paired() {
        assert_eq!(paired("1.in 1.out 1.ans 2.in input4.txt", None), "1.in=1.ans 2.in");
        assert_eq!(
            paired("in/1.txt in/2.txt in/README.md out/1.txt", None),
            "in/1.txt=out/1.txt in/2.txt"
        );
        assert_eq!(paired("a.in A.in a.out A.out", None), "a.in=a.out A.in=A.out");
        assert_eq!(paired("x-1.in x_1.in out/x1.txt", None), "x-1.in x_1.in");
    }

    #[test]
    fn patterns_pair_what_their_wildcards_match() {
        let patterns = Globs::new("q*.dat", "r*.dat").unwrap();
        assert_eq!(
            paired("d/q1.dat d/r1.dat q2.dat 3.in", Some(&patterns)),
            "d/q1.dat=d/r1.dat q2.dat"
        );
        let patterns = Globs::new("*/ask/*", "*/reply/*.x").unwrap();
        assert_eq!(
            paired("a/ask/1 b/ask/1 b/reply/1.x", Some(&patterns)),
            "a/ask/1 b/ask/1=b/reply/1.x"
        );
        let patterns = Globs::new("!*", "a*.x").unwrap();
        assert_eq!(paired("!1 a1.x 2", Some(&patterns)), "!1=a1.x");
        let patterns = Globs::new("q*.{dat,txt}", "r*.dat").unwrap();
        assert_eq!(paired("q1.dat q2.txt q3.bin", Some(&patterns)), "q1.dat q2.txt");
        assert!(Globs::new("q[", "r*").unwrap_err().to_string().contains("`q[`"));
    }
}
