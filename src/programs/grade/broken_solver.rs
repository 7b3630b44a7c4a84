//! Finding a broken solver beside one that answers.
//!
//! Running cannot tell a solver that crashes at once from a generator or a unit test that does. But
//! to pass it over could give a team the score of one member's draft. So the sources are consulted.
//! That can only withhold a score, and never changes one.

use std::collections::HashSet;

use super::io_search::Signs;
use crate::model::format::Format;
use crate::programs::build::source_file::SourceFile;

/// The sources of a submission, some of which are entry points that answer.
pub(super) struct SourceGraph<'a> {
    sources: &'a [SourceFile],
    /// For each source, the indices of those that it refers to.
    references: Vec<Vec<usize>>,
    /// The indices of all the sources that the answering entry points use, with their own.
    answering_code: HashSet<usize>,
}

impl<'a> SourceGraph<'a> {
    /// `answering` has the indices of the entry points that answer.
    pub fn new(sources: &'a [SourceFile], answering: &[usize]) -> Self {
        let references = sources.iter().map(|source| source.references_among(sources)).collect();
        let mut graph = Self { sources, references, answering_code: HashSet::new() };
        graph.answering_code = graph.code_of(answering);
        graph
    }

    /// Whether `entry`, whose runs gave no answer and showed `signs`, is meant to solve the problem.
    ///
    /// It is if it stands alone, is no generator, and would print the label of `format`. In a format
    /// without a label, the last test is that it never runs to a proper end.
    pub fn is_broken_solver(&self, entry: usize, signs: &Signs, format: Format) -> bool {
        if signs.makes_input || !self.stands_alone(entry) {
            return false;
        }
        match first_word_of_label(format) {
            Some(word) => self.holds_literal(entry, &word),
            None => !signs.ends_properly,
        }
    }

    /// Whether `entry` starts a program of its own: no other source uses it, and it shares no code
    /// with one that answers. A module and a unit test do not.
    fn stands_alone(&self, entry: usize) -> bool {
        let is_used = self.references.iter().any(|referred| referred.contains(&entry));
        !is_used && self.code_of(&[entry]).is_disjoint(&self.answering_code)
    }

    /// Whether the program that starts at `entry` has `text` in a string literal.
    fn holds_literal(&self, entry: usize, text: &str) -> bool {
        let code = self.code_of(&[entry]);
        let mut literals = code.iter().flat_map(|&index| self.sources[index].literals());
        literals.any(|literal| literal.contains(text))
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

fn first_word_of_label(format: Format) -> Option<String> {
    let label = format.description().answer.label.concat();
    let mut words = label.split(|letter: char| !letter.is_alphabetic());
    words.find(|word| !word.is_empty()).map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::programs::build::language::Language;

    /// Whether the last of `files` is a solver of its own, where the first answers.
    fn is_broken_solver(files: &[(&str, &str)]) -> bool {
        let mut sources = Vec::new();
        for &(path, text) in files {
            sources.push(SourceFile::new(
                path.into(),
                Language::of(path).unwrap(),
                text.as_bytes(),
            ));
        }
        let last = files.len() - 1;
        SourceGraph::new(&sources, &[0]).is_broken_solver(last, &Signs::default(), Format::Uva)
    }

    const PRINTS_LABEL: &str = "print('Field #1:')";

    #[test]
    fn a_program_of_its_own_that_would_print_the_label_is_a_solver() {
        assert!(is_broken_solver(&[
            ("main.py", ""),
            ("official.py", "def main(): print('Field #1:')")
        ]));
        assert!(is_broken_solver(&[
            ("a.py", ""),
            ("grid.py", PRINTS_LABEL),
            ("b.py", "import grid")
        ]));
        assert!(is_broken_solver(&[("Main.java", ""), ("A.java", "// Main loop\nf(\"Field\");")]));
        assert!(is_broken_solver(&[("main.py", ""), ("a.py", "from x import main\nf('Field')")]));
        assert!(is_broken_solver(&[("bob.py", ""), ("a.py", "# import bob\nf('Field')")]));
        assert!(is_broken_solver(&[
            ("bob/Main.java", "class Main { Grid grid; }"),
            ("bob/Grid.java", ""),
            ("team/Grid.java", r#"String label = "Field #";"#),
            ("team/Main.java", "class Main { Grid grid; }"),
        ]));
    }

    #[test]
    fn a_generator_a_module_and_a_unit_test_are_not() {
        for files in [
            &[("a.py", PRINTS_LABEL), ("gen.py", "# Makes a Field.\nprint('1 1')")][..],
            &[("a.py", "import grid"), ("grid.py", PRINTS_LABEL)],
            &[("a.py", "from p import x, grid"), ("p/grid.py", PRINTS_LABEL)],
            &[("a.js", "require('./grid')"), ("grid.js", PRINTS_LABEL)],
            &[("a.py", "import grid"), ("grid.py", PRINTS_LABEL), ("t.py", "from grid import f")],
            &[("a.py", ""), ("t.py", "assert run(['python', 'a.py']) == 'Field #1:'")],
        ] {
            assert!(!is_broken_solver(files), "{files:?}");
        }
    }
}
