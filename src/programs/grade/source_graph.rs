//! What the sources say of an entry point that gives no answer, beside one that does.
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
    /// The indices of the entry points that answer, and of the sources that they use.
    answering_code: HashSet<usize>,
}

impl<'a> SourceGraph<'a> {
    pub fn new(sources: &'a [SourceFile], answering: impl Iterator<Item = usize>) -> Self {
        let references: Vec<_> =
            sources.iter().map(|source| source.references_among(sources)).collect();
        let answering_code = code_of(answering.collect(), &references);
        Self { sources, references, answering_code }
    }

    /// Whether `entry` is a module of a program that answers.
    pub fn is_part_of_answering(&self, entry: usize) -> bool {
        self.answering_code.contains(&entry)
    }

    /// Whether the code that `entry` uses would print labels that start with `label`.
    pub fn any_code_prints_labels(&self, entry: usize, label: &str) -> bool {
        let code = code_of(vec![entry], &self.references);
        code.iter().any(|&index| prints_labels(&self.sources[index], label))
    }

    /// The same, for the code that it does not share with a program that answers.
    pub fn own_code_prints_labels(&self, entry: usize, label: &str) -> bool {
        let code = code_of(vec![entry], &self.references);
        let mut own_code = code.difference(&self.answering_code);
        own_code.any(|&index| prints_labels(&self.sources[index], label))
    }
}

/// `entries`, and the sources that they refer to, directly or through others.
fn code_of(entries: Vec<usize>, references: &[Vec<usize>]) -> HashSet<usize> {
    let mut code = HashSet::new();
    let mut to_visit = entries;
    while let Some(index) = to_visit.pop() {
        if code.insert(index) {
            to_visit.extend_from_slice(&references[index]);
        }
    }
    code
}

/// Whether a string of `source` has `label` with no number after it.
///
/// A solver puts the number in as it runs. A test's expected output has the number written out.
fn prints_labels(source: &SourceFile, label: &str) -> bool {
    let label = label.to_lowercase();
    let has_label_without_number = |literal: &str| {
        let literal = literal.to_lowercase();
        let mut after_labels = literal.split(&label).skip(1);
        after_labels.any(|after| !after.trim_start().starts_with(char::is_numeric))
    };
    // A literal of several lines is a docstring or a test's data.
    let literals = source.literals().into_iter();
    literals.filter(|literal| !literal.contains('\n')).any(has_label_without_number)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::programs::build::language::Language;

    const LABEL: &str = "print('Field #%d:' % k)";

    /// What the graph says of the last of some files, if the first answers.
    struct Last {
        is_module: bool,
        has_own_labels: bool,
    }

    fn last_of(files: &[(&str, &str)]) -> Last {
        let mut sources = Vec::new();
        for &(path, text) in files {
            let language = Language::of(path).unwrap();
            sources.push(SourceFile::new(path.into(), language, text.as_bytes()));
        }
        let graph = SourceGraph::new(&sources, [0].into_iter());
        let last = files.len() - 1;
        Last {
            is_module: graph.is_part_of_answering(last),
            has_own_labels: graph.own_code_prints_labels(last, "Field #"),
        }
    }

    #[test]
    fn a_second_solver_is_no_module_and_has_labels_of_its_own() {
        for files in [
            &[("main.py", ""), ("a.py", "from x import main\nprint('field #', k)")][..],
            &[("bob.py", ""), ("a.py", "# import bob\nprint(f'Field #{k}:')")],
            &[("a.py", ""), ("grid.py", LABEL), ("b.py", "import grid")],
            &[("a.py", "import grid"), ("grid.py", ""), ("b.py", "import grid\nf('Field #')")],
            &[("bob.py", ""), ("a.py", "import bob\nprint(f'Field #{k}:')")],
            &[("bob.py", ""), ("test_a.py", "import a"), ("a.py", LABEL)],
            &[("Main.java", ""), ("A.java", "// Main loop\nf(\"Field #\" + k);")],
            &[
                ("bob/Main.java", "class Main { Grid grid; }"),
                ("bob/Grid.java", ""),
                ("team/Grid.java", r#"String label = "Field #";"#),
                ("team/Main.java", "class Main { Grid grid; }"),
            ],
        ] {
            let last = last_of(files);
            assert!(!last.is_module && last.has_own_labels, "{files:?}");
        }
    }

    #[test]
    fn a_module_is_part_of_the_program_that_uses_it() {
        for files in [
            &[("a.py", "import grid"), ("grid.py", LABEL)][..],
            &[("a.py", "from p import x, grid"), ("p/grid.py", LABEL)],
            &[("a.js", "require('./grid')"), ("grid.js", LABEL)],
            &[("a.py", "import b"), ("b.py", "import grid"), ("grid.py", LABEL)],
        ] {
            assert!(last_of(files).is_module, "{files:?}");
        }
    }

    #[test]
    fn a_generator_or_a_test_of_a_module_prints_no_labels() {
        for files in [
            &[("a.py", LABEL), ("gen.py", "# Field #\ninput('Field height?')")][..],
            &[("a.py", ""), ("gen.py", "'''Its answer\nstarts with Field #x.'''")],
            &[("a.py", "import grid"), ("grid.py", LABEL), ("t.py", "import grid\n'Field #1:'")],
        ] {
            assert!(!last_of(files).has_own_labels, "{files:?}");
        }
    }
}
