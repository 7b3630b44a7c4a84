//! The user's own patterns for the names of inputs and answers.

use super::names::{FileRole, ParsedName};
use crate::model::error::Error;
use crate::model::text::escape;

/// The characters that have a special meaning in a pattern.
const WILDCARDS: [char; 6] = ['*', '?', '[', ']', '{', '}'];

/// A pattern for inputs and one for answers. Two files belong together if the wildcards of their
/// patterns match the same text.
#[derive(Clone, Debug)]
pub(crate) struct Globs {
    inputs: Glob,
    answers: Glob,
}

impl Globs {
    /// Fails if either pattern is malformed.
    pub fn new(inputs: &str, answers: &str) -> Result<Self, Error> {
        Ok(Self { inputs: Glob::new(inputs)?, answers: Glob::new(answers)? })
    }

    pub(super) fn parse(&self, path: &[u8]) -> Option<ParsedName> {
        let as_input = |key| ParsedName { role: FileRole::Input, key };
        let as_answer = |key| ParsedName { role: FileRole::Answer { rank: 0 }, key };
        match (self.inputs.key(path), self.answers.key(path)) {
            // Where both match, as `*` and `*.a` do, the more specific one wins. Its key is
            // shorter.
            (Some(input), Some(answer)) if answer.len() < input.len() => Some(as_answer(answer)),
            (Some(input), _) => Some(as_input(input)),
            (None, Some(answer)) => Some(as_answer(answer)),
            (None, None) => None,
        }
    }
}

#[derive(Clone, Debug)]
struct Glob {
    pattern: String,
}

impl Glob {
    fn new(pattern: &str) -> Result<Self, Error> {
        let pattern = pattern.trim_start_matches("./").to_owned();
        if let Err(cause) = fast_glob::validate(&pattern) {
            let shown = escape(pattern.as_bytes());
            return Err(Error::usage(format_args!("the pattern `{shown}`: {cause}")));
        }
        Ok(Self { pattern })
    }

    /// If `path` matches, the path without the pattern's literal text.
    fn key(&self, path: &[u8]) -> Option<Vec<u8>> {
        // A pattern without `/` matches a file name in any folder.
        let name_start = match memchr::memrchr(b'/', path) {
            Some(slash) if !self.pattern.contains('/') => slash + 1,
            _ => 0,
        };
        let (folder, name) = path.split_at(name_start);
        if !self.matches(name) {
            return None;
        }
        let mut key = folder.to_vec();
        self.append_without_literals(name, &mut key);
        Some(key)
    }

    fn matches(&self, name: &[u8]) -> bool {
        // The library would take a `!` at the start to negate the pattern.
        if self.pattern.starts_with('!') {
            return fast_glob::glob_match(format!("\\{}", self.pattern), name);
        }
        fast_glob::glob_match(&self.pattern, name)
    }

    /// Appends the parts of `name` that the wildcards match, with `/` between them. For the pattern
    /// `*/ask/*.txt` and the name `a/ask/1.txt`, that is `a/1`.
    fn append_without_literals(&self, name: &[u8], key: &mut Vec<u8>) {
        let prefix = self.pattern.split(WILDCARDS).next().unwrap_or_default();
        let suffix = self.pattern.rsplit(WILDCARDS).next().unwrap_or_default();
        let mut rest = name.strip_prefix(prefix.as_bytes()).unwrap_or(name);
        rest = rest.strip_suffix(suffix.as_bytes()).unwrap_or(rest);

        let after_stars = self.pattern.split('*').skip(1);
        for literal in after_stars.filter(|&literal| literal.len() > 1 && literal != suffix) {
            if let Some(start) = memchr::memmem::find(rest, literal.as_bytes()) {
                key.extend_from_slice(&rest[..start]);
                key.push(b'/');
                rest = &rest[start + literal.len()..];
            }
        }
        key.extend_from_slice(rest);
    }
}
