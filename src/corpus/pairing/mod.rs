//! Telling inputs from answers by their names, and which belong together.
//!
//! Each naming rule gives a file a role and a key, and the files with one key make a test. The
//! rules go from the strictest to the loosest, and each sees only the files that are still
//! unpaired.

mod globs;
mod names;

use std::collections::{HashMap, HashSet};

pub(crate) use self::globs::Globs;
use self::names::{FileRole, ParsedName, extension};
pub(super) use self::names::{has_answer_extension, stem};

/// A test, as indices into the list of paths.
pub(super) struct Pair {
    pub input: usize,
    pub answers: Vec<usize>,
    /// Files such as `X.out` beside `X.ans`, whose names are less likely to mean the answer.
    pub passed_over: Vec<usize>,
}

/// A way in which people name the files of tests.
#[derive(Clone, Copy)]
enum NamingRule<'a> {
    UserPatterns(&'a Globs),
    /// `X.in` and `X.ans`.
    Extension,
    /// `T1.in` and `t1.ans`.
    ExtensionIgnoringCase,
    /// `input1.txt` and `output1.txt`.
    Words,
    /// `01` and `01.a`. This rule takes any unknown file for an input.
    BareInput,
}

const DEFAULT_RULES: [NamingRule; 4] = [
    NamingRule::Extension,
    NamingRule::ExtensionIgnoringCase,
    NamingRule::Words,
    NamingRule::BareInput,
];

impl NamingRule<'_> {
    fn parse(self, path: &[u8]) -> Option<ParsedName> {
        match self {
            Self::UserPatterns(globs) => globs.parse(path),
            Self::Extension => names::by_extension(path),
            Self::ExtensionIgnoringCase => names::by_extension(&path.to_ascii_lowercase()),
            Self::Words => names::by_words(path),
            Self::BareInput => Some(names::by_extension_or_as_input(path)),
        }
    }

    /// Whether a name that fits this rule leaves no doubt about the file's role and its test.
    fn is_strict(self) -> bool {
        matches!(self, Self::UserPatterns(_) | Self::Extension)
    }
}

/// The tests among `paths`, in the order of their inputs.
pub(super) fn pair(paths: &[&[u8]], patterns: Option<&Globs>) -> Vec<Pair> {
    let rules: &[NamingRule] = match patterns {
        Some(globs) => &[NamingRule::UserPatterns(globs)],
        None => &DEFAULT_RULES,
    };
    let mut pairing = Pairing { paths, is_taken: vec![false; paths.len()], pairs: Vec::new() };

    let mut paired_extensions = Vec::new();
    for &rule in rules {
        paired_extensions.push(pairing.add_answered_inputs(rule));
    }
    for (&rule, extensions) in rules.iter().zip(&paired_extensions) {
        pairing.add_unanswered_inputs(rule, extensions);
    }

    let mut pairs = pairing.pairs;
    pairs.sort_unstable_by_key(|pair| pair.input);
    pairs
}

/// The tests that have been found so far.
struct Pairing<'a> {
    paths: &'a [&'a [u8]],
    /// For each path, whether it belongs to one of `pairs`.
    is_taken: Vec<bool>,
    pairs: Vec<Pair>,
}

/// A file that a rule has given a role.
struct Candidate {
    /// Its index in the list of paths.
    index: usize,
    role: FileRole,
}

impl<'a> Pairing<'a> {
    /// Adds the tests for which `rule` finds both an input and an answer. Returns the extensions of
    /// those inputs.
    fn add_answered_inputs(&mut self, rule: NamingRule) -> HashSet<&'a [u8]> {
        let mut input_extensions = HashSet::new();
        for group in self.group_by_key(rule).values() {
            let Some(best_rank) = best_answer_rank(group) else { continue };
            let inputs = indices_where(group, |role| role == FileRole::Input);
            // Two inputs may share an answer only under a strict rule. Otherwise that is ambiguous.
            if inputs.is_empty() || (inputs.len() > 1 && !rule.is_strict()) {
                continue;
            }

            let is_best_answer = |role| role == FileRole::Answer { rank: best_rank };
            let is_other_answer = |role| role != FileRole::Input && !is_best_answer(role);
            for input in inputs {
                input_extensions.insert(extension(self.paths[input]));
                self.pairs.push(Pair {
                    input,
                    answers: indices_where(group, is_best_answer),
                    passed_over: indices_where(group, is_other_answer),
                });
            }
            for candidate in group {
                self.is_taken[candidate.index] = true;
            }
        }
        input_extensions
    }

    /// Groups the files that are not taken yet by the key that `rule` gives them.
    fn group_by_key(&self, rule: NamingRule) -> HashMap<Vec<u8>, Vec<Candidate>> {
        let mut groups: HashMap<Vec<u8>, Vec<Candidate>> = HashMap::new();
        for (index, path) in self.paths.iter().enumerate() {
            if !self.is_taken[index]
                && let Some(ParsedName { role, key }) = rule.parse(path)
            {
                groups.entry(key).or_default().push(Candidate { index, role });
            }
        }
        groups
    }

    /// Adds the remaining files that `rule` takes for inputs, as tests without an answer.
    ///
    /// Under a strict rule, as with `X.in`, every such file is a test. Under a looser one it is a
    /// test only if the set has no other, or if the rule has paired an input with the same
    /// extension.
    fn add_unanswered_inputs(&mut self, rule: NamingRule, paired_extensions: &HashSet<&[u8]>) {
        // Without an answer, nothing tells a bare input from any other file.
        if matches!(rule, NamingRule::BareInput) {
            return;
        }
        let takes_any_extension = rule.is_strict() || self.pairs.is_empty();
        for (input, path) in self.paths.iter().enumerate() {
            if !self.is_taken[input]
                && (takes_any_extension || paired_extensions.contains(extension(path)))
                && rule.parse(path).is_some_and(|parsed| parsed.role == FileRole::Input)
            {
                self.is_taken[input] = true;
                self.pairs.push(Pair { input, answers: Vec::new(), passed_over: Vec::new() });
            }
        }
    }
}

/// The lowest rank of the answers in `group`, if it has any.
fn best_answer_rank(group: &[Candidate]) -> Option<usize> {
    let ranks = group.iter().filter_map(|candidate| match candidate.role {
        FileRole::Answer { rank } => Some(rank),
        FileRole::Input => None,
    });
    ranks.min()
}

fn indices_where(group: &[Candidate], is_wanted: impl Fn(FileRole) -> bool) -> Vec<usize> {
    let wanted = group.iter().filter(|candidate| is_wanted(candidate.role));
    wanted.map(|candidate| candidate.index).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Pairs the paths in a list with spaces between them, and shows each test as `input=answer`.
    fn paired(paths: &str, patterns: Option<&Globs>) -> String {
        let names: Vec<&str> = paths.split(' ').collect();
        let paths: Vec<&[u8]> = names.iter().map(|name| name.as_bytes()).collect();
        let mut tests = Vec::new();
        for pair in pair(&paths, patterns) {
            let mut files = vec![names[pair.input]];
            files.extend(pair.answers.iter().map(|&answer| names[answer]));
            tests.push(files.join("="));
        }
        tests.join(" ")
    }

    #[test]
    fn tests_are_paired_as_people_name_them() {
        // `#` stands for the number of a test.
        let conventions = [
            "#.in=#.out",
            "#.IN=#.ANS",
            "T#.in=t#.sol",
            "#.in=#.ok",
            "#.inp=#.out",
            "#.in.txt=#.out.txt",
            "input#.txt=output#.txt",
            "in#.txt=ans#.txt",
            "in/#.txt=out/#.txt",
            "in/#.in=out/#.out",
            "input/input#.txt=output/output#.txt",
            "0#=0#.a",
            "#.in.gz=#.ans.zst",
            "t#_input.txt=t#_output.txt",
            "x.in.#=x.out.#",
            "#.txt=#.ans",
            "a/inputs/#=a/outputs/#",
        ];
        for convention in conventions {
            let first = convention.replace('#', "1");
            let second = convention.replace('#', "2");
            let expected = format!("{first} {second}");
            let paths = expected.replace('=', " ") + " README.md";
            assert_eq!(paired(&paths, None), expected);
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
    }

    #[test]
    fn a_malformed_pattern_is_quoted_in_its_error() {
        let error = Globs::new("q[", "r*").unwrap_err();
        assert!(error.to_string().contains("`q[`"));
    }
}
