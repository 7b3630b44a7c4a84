//! Which sources of a submission each entry point uses.

use std::collections::HashSet;

use crate::programs::build::source_file::SourceFile;

/// The sources of a submission, some of which are entry points that answer. Sources are named by
/// their indices.
pub(super) struct SourceGraph<'a> {
    sources: &'a [SourceFile],
    /// For each source, those that it refers to.
    references: Vec<Vec<usize>>,
    /// The entry points that answer, and the sources that they use.
    answering_code: HashSet<usize>,
}

impl<'a> SourceGraph<'a> {
    pub fn new(sources: &'a [SourceFile], answering: Vec<usize>) -> Self {
        let references: Vec<_> =
            sources.iter().map(|source| source.references_among(sources)).collect();
        let answering_code = reached_from(answering, &references);
        Self { sources, references, answering_code }
    }

    pub fn source(&self, index: usize) -> &'a SourceFile {
        &self.sources[index]
    }

    /// Whether `entry` is a module of a program that answers.
    pub fn is_part_of_answering(&self, entry: usize) -> bool {
        self.answering_code.contains(&entry)
    }

    /// `entry`, and all the sources that it uses.
    pub fn all_code(&self, entry: usize) -> Vec<&'a SourceFile> {
        let reached = reached_from(vec![entry], &self.references);
        reached.into_iter().map(|index| self.source(index)).collect()
    }

    /// The same, without the sources that a program which answers uses too.
    pub fn own_code(&self, entry: usize) -> Vec<&'a SourceFile> {
        let reached = reached_from(vec![entry], &self.references);
        reached.difference(&self.answering_code).map(|&index| self.source(index)).collect()
    }
}

/// `entries`, and the sources that they refer to, directly or through others.
fn reached_from(entries: Vec<usize>, references: &[Vec<usize>]) -> HashSet<usize> {
    let mut reached = HashSet::new();
    let mut to_visit = entries;
    while let Some(index) = to_visit.pop() {
        if reached.insert(index) {
            to_visit.extend_from_slice(&references[index]);
        }
    }
    reached
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::programs::build::language::Language;

    /// Whether the first of `files` uses the last. Each is a path and a text.
    fn first_uses_last(files: &[(&str, &str)]) -> bool {
        let mut sources = Vec::new();
        for &(path, text) in files {
            let language = Language::of(path).unwrap();
            sources.push(SourceFile::new(path.into(), language, text.as_bytes()));
        }
        SourceGraph::new(&sources, vec![0]).is_part_of_answering(files.len() - 1)
    }

    #[test]
    fn a_source_uses_what_it_imports_at_any_depth() {
        for files in [
            &[("a.py", "from p import x, grid"), ("p/grid.py", "")][..],
            &[("a.py", "import b"), ("b.py", "import grid"), ("grid.py", "")],
            &[("a.js", "require('./grid')"), ("grid.js", "")],
            &[("Main.java", "class Main { Grid grid; }"), ("Grid.java", "")],
        ] {
            assert!(first_uses_last(files), "{files:?}");
        }
    }

    #[test]
    fn a_mention_or_a_file_of_the_same_name_elsewhere_is_no_use() {
        for files in [
            &[("a.py", "from grid import solve"), ("grid.py", ""), ("solve.py", "")][..],
            &[("a.py", "# import bob"), ("bob.py", "")],
            &[("a.py", "'''We hand in official.py'''"), ("official.py", "")],
            &[("A.java", "// Main loop"), ("Main.java", "")],
            &[("bob/Main.java", "Grid grid;"), ("bob/Grid.java", ""), ("team/Grid.java", "")],
        ] {
            assert!(!first_uses_last(files), "{files:?}");
        }
    }
}
