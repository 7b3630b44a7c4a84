//! Telling a broken solver from a *companion*, such as a generator, a unit test or a module.
//!
//! Neither answers, and a solver that crashes at once runs just like a generator that lacks its
//! arguments. Only the entry points that answer earn a score. But if a broken solver were passed
//! over, a team could get the score of one member's draft. So where the runs or the sources show
//! one, it is graded too, which withholds the score.

use super::signs::{FirstOutcome, Signs};
use super::source_graph::SourceGraph;
use crate::model::format::Format;
use crate::programs::build::source_file::SourceFile;

/// In the code of a generator or a unit test, some word nearly always starts with one of these.
const COMPANION_CODE: [&str; 6] = ["assert", "junit", "pytest", "rand", "srand", "unittest"];
/// In the name of a companion's file, some word usually starts with one of these.
const COMPANION_NAMES: [&str; 8] =
    ["check", "compar", "creat", "gen", "make", "random", "test", "unittest"];

/// Whether the source with the index `entry`, whose runs showed `signs`, is meant to solve the
/// problem. The manual has these rules as a table, in the same order.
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
    let own_code = graph.own_code(entry);
    let has_own_labels = label.is_some_and(|label| has_labels(&own_code, label));
    let is_official = has_word_starting_with(&source.stem(), &["official"]);
    if has_own_labels || is_official || signs.has_unclear_answer() {
        return true;
    }
    if has_companion_name(source) || signs.makes_input {
        return false;
    }
    // A solver may use `assert` or `random` too, but such a solver has been found by its labels.
    if label.is_some() && has_companion_code(source) {
        return false;
    }

    let all_code = graph.all_code(entry);
    let has_loop = all_code.iter().any(|source| source.has_loop());
    if signs.first_outcome == FirstOutcome::Reads || (has_loop && names_input_file(&own_code)) {
        return true;
    }
    if signs.first_outcome == FirstOutcome::SucceedsWithoutReading {
        return false;
    }
    match label {
        Some(label) => has_labels(&all_code, label),
        None => has_loop,
    }
}

/// Whether both the name of `source` and what it does are those of a generator or a unit test.
pub(super) fn is_clearly_companion(source: &SourceFile, signs: &Signs) -> bool {
    let acts_like_one = signs.makes_input || has_companion_code(source);
    has_companion_name(source) && acts_like_one && !signs.has_unclear_answer()
}

fn has_companion_name(source: &SourceFile) -> bool {
    has_word_starting_with(&source.stem(), &COMPANION_NAMES)
}

fn has_companion_code(source: &SourceFile) -> bool {
    source.words().iter().any(|name| has_word_starting_with(name, &COMPANION_CODE))
}

/// Whether a word of `name` starts with one of `starts`. A word starts at a capital, or after
/// anything but a letter. So `InputGen` and `my_gen` have `gen`, and `eugene` does not.
fn has_word_starting_with(name: &str, starts: &[&str]) -> bool {
    let lower_case = name.to_ascii_lowercase();
    let starts_word = |offset: usize| {
        name[offset..].starts_with(char::is_uppercase)
            || !name[..offset].ends_with(char::is_alphabetic)
    };
    let mut matches = starts.iter().flat_map(|start| lower_case.match_indices(start));
    matches.any(|(offset, _)| starts_word(offset))
}

fn names_input_file(code: &[&SourceFile]) -> bool {
    let mut literals = code.iter().flat_map(|source| source.literals());
    literals.any(|literal| literal.ends_with(".in") || literal.ends_with(".txt"))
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
    use super::FirstOutcome::{FailsWithoutReading, NotRun, Reads, SucceedsWithoutReading};
    use super::*;
    use crate::programs::build::language::Language;
    use crate::programs::grade::doubt::Doubt;

    const LABEL: &str = "print('Field #%d:' % k)";

    /// `ann.py` answers, and prints its labels through `grid.py`. The file `name` lies beside them.
    fn is_broken(name: &str, text: &str, first_outcome: FirstOutcome, format: Format) -> bool {
        let grid = format!("for k in fields: {LABEL}");
        let files = [("ann.py", "import grid, io_help"), ("grid.py", &grid), (name, text)];
        let sources =
            files.map(|(path, text)| SourceFile::new(path.into(), Language::Python, text.as_ref()));
        let graph = SourceGraph::new(&sources, vec![0]);

        let mut signs = Signs::default();
        signs.first_outcome = first_outcome;
        is_broken_solver(2, &signs, &graph, format)
    }

    #[test]
    fn a_solver_reads_its_input_or_has_labels_or_fails_on_the_way_to_them() {
        for (name, text, first_outcome) in [
            ("team.py", "", Reads),
            ("team.py", "print(f'field #{k}:')", SucceedsWithoutReading),
            ("team.py", "import grid", FailsWithoutReading),
            ("team.py", "import ann", NotRun),
            ("team.py", &format!("import random\n{LABEL}"), SucceedsWithoutReading),
            ("latest.py", &format!("import random\n{LABEL}"), FailsWithoutReading),
            ("OfficialSolution.py", "print('not done')", SucceedsWithoutReading),
            ("eugene.py", "import miranda", Reads),
            ("team.py", "for line in open('mine.in'): pass", SucceedsWithoutReading),
        ] {
            assert!(is_broken(name, text, first_outcome, Format::Uva), "{name}: {text}");
        }
    }

    #[test]
    fn a_module_a_generator_a_test_or_a_scrap_is_no_solver() {
        for (name, text, first_outcome) in [
            ("io_help.py", LABEL, Reads),
            ("boards.py", "import random, grid", Reads),
            ("compare.py", "", Reads),
            ("InputGenerator.py", "for k in open('sizes.txt'): pass", FailsWithoutReading),
            ("gen.py", "import grid", FailsWithoutReading),
            ("gen.py", &format!("import random\n{LABEL}"), SucceedsWithoutReading),
            ("test_ann.py", &format!("import pytest, ann\n{LABEL}"), FailsWithoutReading),
            ("demo.py", "import grid\nf('Field #1:')", SucceedsWithoutReading),
            ("notes.py", "# Field #\n'''Labels are\nlike Field #x.'''\nfor", NotRun),
        ] {
            assert!(!is_broken(name, text, first_outcome, Format::Uva), "{name}: {text}");
        }
    }

    #[test]
    fn a_program_with_an_unclear_answer_is_no_companion_whatever_it_looks_like() {
        let source = SourceFile::new("test.py".into(), Language::Python, b"assert name");
        let mut signs = Signs::default();
        assert!(is_clearly_companion(&source, &signs));

        signs.proved_doubt = Some(Doubt::AsksForName);
        assert!(!is_clearly_companion(&source, &signs));
    }

    #[test]
    fn without_labels_any_code_with_a_loop_that_fails_may_be_a_solver() {
        assert!(is_broken("team.py", "import grid", FailsWithoutReading, Format::Noip));
        assert!(is_broken("team.py", "import random", Reads, Format::Noip));
        assert!(!is_broken("setup.py", "setup()", FailsWithoutReading, Format::Noip));
    }
}
