//! Finding a broken solver beside one that answers.
//!
//! Running cannot tell a solver that crashes at once from a generator or a unit test that does. But
//! to pass it over could give a team the score of one member's draft. So the sources are consulted.
//! That can only withhold a score, and never changes one.

use std::collections::HashSet;

use crate::programs::build::source_file::SourceFile;

/// The sources of a submission, some of which are entry points that answer.
pub(super) struct SourceGraph<'a> {
    sources: &'a [SourceFile],
    /// For each source, the indices of those that it refers to.
    references: Vec<Vec<usize>>,
    /// The indices of the entry points that answer.
    answering: &'a [usize],
}

impl<'a> SourceGraph<'a> {
    pub fn new(sources: &'a [SourceFile], answering: &'a [usize]) -> Self {
        let references = sources.iter().map(|source| source.references_among(sources)).collect();
        Self { sources, references, answering }
    }

    /// Whether `entry` starts a program of its own. A module does not, since another source uses
    /// it. Nor does a unit test, since it uses an entry point that answers.
    pub fn stands_alone(&self, entry: usize) -> bool {
        let is_used = self.references.iter().any(|referred| referred.contains(&entry));
        !is_used && !self.references[entry].iter().any(|index| self.answering.contains(index))
    }

    /// Whether the code that only `entry` uses would print labels that start with `label_start`.
    ///
    /// A solver puts the number in as it runs. A test's expected output has the number written out.
    pub fn prints_labels(&self, entry: usize, label_start: &str) -> bool {
        let label_start = label_start.to_lowercase();
        let is_label_without_number = |literal: &str| {
            let literal = literal.to_lowercase();
            let mut after_labels = literal.split(&label_start).skip(1);
            after_labels.any(|after| !after.trim_start().starts_with(char::is_numeric))
        };

        let code = self.code_of(&[entry]);
        let shared_code = self.code_of(self.answering);
        let own_sources = code.difference(&shared_code).map(|&index| &self.sources[index]);
        // A literal of several lines is a docstring or a test's data.
        let literals = own_sources.flat_map(SourceFile::literals);
        literals.filter(|literal| !literal.contains('\n')).any(is_label_without_number)
    }

    /// `entries`, and the sources that they refer to at any remove.
    fn code_of(&self, entries: &[usize]) -> HashSet<usize> {
        let mut code = HashSet::new();
        let mut to_visit = entries.to_vec();
        while let Some(index) = to_visit.pop() {
            if code.insert(index) {
                to_visit.extend_from_slice(&self.references[index]);
            }
        }
        code
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::programs::build::language::Language;

    const LABEL: &str = "print('Field #%d:' % k)";

    /// The first of `files` answers. This says whether the last stands alone, and prints labels.
    fn last_of(files: &[(&str, &str)]) -> [bool; 2] {
        let mut sources = Vec::new();
        for &(path, text) in files {
            let language = Language::of(path).unwrap();
            sources.push(SourceFile::new(path.into(), language, text.as_bytes()));
        }
        let graph = SourceGraph::new(&sources, &[0]);
        let last = files.len() - 1;
        [graph.stands_alone(last), graph.prints_labels(last, "Field #")]
    }

    #[test]
    fn a_second_solver_stands_alone_and_prints_labels() {
        for files in [
            &[("main.py", ""), ("a.py", "from x import main\nprint('field #', k)")][..],
            &[("bob.py", ""), ("a.py", "# import bob\nprint(f'Field #{k}:')")],
            &[("a.py", ""), ("grid.py", LABEL), ("b.py", "import grid")],
            &[("a.py", "import grid"), ("grid.py", ""), ("b.py", "import grid\nf('Field #')")],
            &[("Main.java", ""), ("A.java", "// Main loop\nf(\"Field #\" + k);")],
            &[
                ("bob/Main.java", "class Main { Grid grid; }"),
                ("bob/Grid.java", ""),
                ("team/Grid.java", r#"String label = "Field #";"#),
                ("team/Main.java", "class Main { Grid grid; }"),
            ],
        ] {
            assert_eq!(last_of(files), [true, true], "{files:?}");
        }
    }

    #[test]
    fn a_module_or_a_test_of_the_solver_does_not_stand_alone() {
        for files in [
            &[("a.py", "import grid"), ("grid.py", LABEL)][..],
            &[("a.py", "from p import x, grid"), ("p/grid.py", LABEL)],
            &[("a.js", "require('./grid')"), ("grid.js", LABEL)],
            &[("a.py", ""), ("t.py", "assert run(['python', 'a.py']) == f'Field #{k}:'")],
        ] {
            assert!(!last_of(files)[0], "{files:?}");
        }
    }

    #[test]
    fn a_generator_or_a_test_of_a_module_prints_no_labels() {
        for files in [
            &[("a.py", LABEL), ("gen.py", "# Field #\ninput('Field height?')")][..],
            &[("a.py", ""), ("gen.py", "'''Its answer\nstarts with Field #x.'''")],
            &[("a.py", "import grid"), ("grid.py", LABEL), ("t.py", "import grid\n'Field #1:'")],
        ] {
            assert!(!last_of(files)[1], "{files:?}");
        }
    }
}
