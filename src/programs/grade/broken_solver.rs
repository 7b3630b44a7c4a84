//! Telling a broken solver from a *companion*, such as a generator, a unit test or a module.
//!
//! Neither answers, and a solver that crashes at once runs just like a generator that lacks its
//! arguments. Only the entry points that answer earn a score. But if a broken solver were passed
//! over, a team could get the score of one member's draft. So where the runs or the sources show
//! one, it is graded too, which withholds the score.

use super::signs::{PlainRun, Signs};
use super::source_graph::SourceGraph;
use crate::model::format::Format;
use crate::programs::build::source_file::SourceFile;

/// The code of a generator or a unit test nearly always holds one of these.
const COMPANION_CODE: [&str; 5] = ["assert", "junit", "pytest", "rand", "unittest"];
/// The name of a companion's file usually holds one of these.
const COMPANION_NAMES: [&str; 7] = ["check", "compar", "creat", "gen", "make", "random", "test"];

/// Whether the source with the index `entry`, whose runs showed `signs`, is meant to solve the
/// problem.
pub(super) fn is_broken_solver(
    entry: usize,
    signs: &Signs,
    graph: &SourceGraph,
    format: Format,
) -> bool {
    let source = graph.source(entry);
    if graph.is_part_of_answering(entry) || is_clearly_companion(source, signs) {
        return false;
    }

    let label = label_of(format);
    if let Some(label) = label
        && has_labels(&graph.own_code(entry), label)
    {
        return true;
    }
    if has_companion_name(source) || signs.makes_input {
        return false;
    }
    // A solver may use `assert` or `random` too. Only where there are labels has that been ruled out.
    if label.is_some() && has_companion_code(source) {
        return false;
    }

    let all_code = graph.all_code(entry);
    match (signs.plain_run, label) {
        (PlainRun::Reads, _) => true,
        (PlainRun::SucceedsWithoutReading, _) => false,
        (_, Some(label)) => has_labels(&all_code, label),
        (_, None) => all_code.into_iter().any(SourceFile::has_loop),
    }
}

/// Whether both the name of `source` and what it does are those of a generator or a unit test.
pub(super) fn is_clearly_companion(source: &SourceFile, signs: &Signs) -> bool {
    has_companion_name(source) && (signs.makes_input || has_companion_code(source))
}

fn has_companion_name(source: &SourceFile) -> bool {
    let name = source.stem().to_lowercase();
    COMPANION_NAMES.iter().any(|part| name.contains(part))
}

fn has_companion_code(source: &SourceFile) -> bool {
    let is_companion_word = |word: &&str| {
        let word = word.to_lowercase();
        COMPANION_CODE.iter().any(|part| word.contains(part))
    };
    source.words().iter().any(is_companion_word)
}

/// The text before the number in the labels of `format`, if it has a word.
fn label_of(format: Format) -> Option<&'static str> {
    let start = format.description().answer.label.first()?.trim();
    if start.contains(char::is_alphabetic) { Some(start) } else { None }
}

/// Whether a string in `code` has `label` with no number after it.
///
/// A solver puts the number in as it runs. A test's expected output has the number written out.
fn has_labels(code: &[&SourceFile], label: &str) -> bool {
    let label = label.to_lowercase();
    let has_label_without_number = |literal: &str| {
        let literal = literal.to_lowercase();
        let mut after_labels = literal.split(&label).skip(1);
        after_labels.any(|after| !after.trim_start().starts_with(char::is_numeric))
    };
    // A literal of several lines is a docstring or a test's data.
    let literals = code.iter().flat_map(|source| source.literals());
    literals.filter(|literal| !literal.contains('\n')).any(has_label_without_number)
}

#[cfg(test)]
mod tests {
    use super::PlainRun::{DoesNotBuild, FailsWithoutReading, Reads, SucceedsWithoutReading};
    use super::*;
    use crate::programs::build::language::Language;

    const LABEL: &str = "print('Field #%d:' % k)";

    /// `ann.py` answers, and prints its labels through `grid.py`. The file `name` lies beside them.
    fn is_broken(name: &str, text: &str, plain_run: PlainRun, format: Format) -> bool {
        let grid = format!("for k in fields: {LABEL}");
        let files = [("ann.py", "import grid, io_help"), ("grid.py", &grid), (name, text)];
        let sources =
            files.map(|(path, text)| SourceFile::new(path.into(), Language::Python, text.as_ref()));
        let graph = SourceGraph::new(&sources, vec![0]);

        let mut signs = Signs::default();
        signs.plain_run = plain_run;
        is_broken_solver(2, &signs, &graph, format)
    }

    #[test]
    fn a_solver_reads_its_input_or_has_labels_or_fails_on_the_way_to_them() {
        for (name, text, plain_run) in [
            ("official.py", "", Reads),
            ("official.py", "print(f'field #{k}:')", SucceedsWithoutReading),
            ("official.py", "import grid", FailsWithoutReading),
            ("official.py", "import ann", DoesNotBuild),
            ("official.py", &format!("import random\n{LABEL}"), SucceedsWithoutReading),
            ("latest.py", LABEL, FailsWithoutReading),
        ] {
            assert!(is_broken(name, text, plain_run, Format::Uva), "{name}: {text}");
        }
    }

    #[test]
    fn a_module_a_generator_a_test_or_a_scrap_is_no_solver() {
        for (name, text, plain_run) in [
            ("io_help.py", LABEL, Reads),
            ("boards.py", "import random, grid", Reads),
            ("compare.py", "", Reads),
            ("gen.py", "import grid", FailsWithoutReading),
            ("gen.py", &format!("import random\n{LABEL}"), SucceedsWithoutReading),
            ("test_ann.py", &format!("import pytest, ann\n{LABEL}"), FailsWithoutReading),
            ("demo.py", "import grid\nf('Field #1:')", SucceedsWithoutReading),
            ("notes.py", "# Field #\n'''Labels are\nlike Field #x.'''\nfor", DoesNotBuild),
        ] {
            assert!(!is_broken(name, text, plain_run, Format::Uva), "{name}: {text}");
        }
    }

    #[test]
    fn without_labels_any_code_with_a_loop_that_fails_may_be_a_solver() {
        assert!(is_broken("official.py", "import grid", FailsWithoutReading, Format::Noip));
        assert!(is_broken("official.py", "import random", Reads, Format::Noip));
        assert!(!is_broken("setup.py", "setup()", FailsWithoutReading, Format::Noip));
    }
}
