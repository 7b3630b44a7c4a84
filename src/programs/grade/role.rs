//! Telling a broken solver from a *companion*, such as a generator, a unit test or a module.
//!
//! Neither answers, and only what answers earns a score. But if a broken solver were passed over, a
//! team could get the score of one member's draft. Running cannot always tell them apart, since a
//! solver that crashes at once runs just like a generator that lacks its arguments. There the file's
//! name and its code decide.

use super::evidence::Evidence;
use crate::model::format::Format;
use crate::programs::build::language::Language;
use crate::programs::build::source_file::{SourceFile, reached_from};

/// In the name of a companion's file, some word usually starts with one of these.
const COMPANION_NAMES: [&str; 8] =
    ["check", "compar", "creat", "gen", "make", "random", "test", "unittest"];

/// What an entry point that does not answer is meant to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// It is passed over.
    Companion,
    /// It is passed over only if another entry point answers.
    Unknown,
    /// It is passed over only if it reads no input, and an entry point that answers imports it.
    BrokenSolver,
}

impl Role {
    /// The role of the one of `sources` with this `index`, whose runs gave `evidence`.
    pub fn of(index: usize, sources: &[SourceFile], evidence: &Evidence, format: Format) -> Self {
        if evidence.has_unclear_answer() {
            return Self::BrokenSolver;
        }
        let signs = Signs::of(index, sources, format);
        let reads_input = evidence.behaviour.reads_input();
        let is_named_or_labelled = signs.is_official || signs.code_has_labels;

        // A solver that never calls its own `main` does nothing too, but only its tests import it.
        if evidence.always_does_nothing() && sources[index].is_script() {
            let may_be_solver = is_named_or_labelled || signs.has_loop_in_place_of_labels;
            if !may_be_solver || is_imported_by_program(index, sources) {
                return Self::Companion;
            }
        }
        if evidence.makes_input && !is_named_or_labelled {
            return Self::Companion;
        }
        if has_companions_name(&sources[index]) {
            // Students also call their solver `test.py`, or `mine_checker.py`.
            let acts_as_solver = !evidence.makes_input && (reads_input || signs.is_official);
            return if acts_as_solver && signs.file_has_labels {
                Self::BrokenSolver
            } else {
                Self::Unknown
            };
        }

        if is_named_or_labelled
            || reads_input
            || signs.has_loop_and_input_file
            || signs.has_loop_in_place_of_labels
            || may_link_labels(index, sources, format)
        {
            return Self::BrokenSolver;
        }
        Self::Unknown
    }
}

/// The signs in an entry point's text that it is a solver. Its *code* is its own file, and all the
/// sources that it imports.
struct Signs {
    is_official: bool,
    file_has_labels: bool,
    code_has_labels: bool,
    has_loop_and_input_file: bool,
    /// Whether its code has a loop, and the format has no labels to look for.
    has_loop_in_place_of_labels: bool,
}

impl Signs {
    fn of(index: usize, sources: &[SourceFile], format: Format) -> Self {
        let code: Vec<&SourceFile> =
            reached_from(index, sources).into_iter().map(|index| &sources[index]).collect();
        let has_loop = code.iter().copied().any(SourceFile::has_loop);

        Self {
            is_official: is_official(&sources[index]),
            file_has_labels: has_labels(&sources[index], format),
            code_has_labels: code.iter().any(|source| has_labels(source, format)),
            has_loop_and_input_file: has_loop && code.iter().copied().any(names_input_file),
            has_loop_in_place_of_labels: has_loop && label_of(format).is_none(),
        }
    }
}

/// Whether a `source` without `main`, which nothing uses, is named or labelled like a solver.
pub(super) fn may_be_solver_without_main(source: &SourceFile, format: Format) -> bool {
    let is_marked = is_official(source) || has_labels(source, format);
    is_marked && !has_companions_name(source)
}

/// Whether the one of `sources` with this `index` may be linked with a source that has labels, has no
/// `main`, and that no source refers to. C and Go need no import for that.
fn may_link_labels(index: usize, sources: &[SourceFile], format: Format) -> bool {
    let entry = &sources[index];
    if !matches!(entry.language, Language::C | Language::Cpp | Language::Go) {
        return false;
    }
    let referred: Vec<usize> =
        sources.iter().flat_map(|source| source.references_among(sources)).collect();
    sources.iter().enumerate().any(|(index, other)| {
        let may_be_linked = entry.can_use(other) && !other.has_main && !referred.contains(&index);
        may_be_linked && has_labels(other, format)
    })
}

fn is_official(source: &SourceFile) -> bool {
    has_word_starting_with(source, &["official"])
}

fn has_labels(source: &SourceFile, format: Format) -> bool {
    label_of(format).is_some_and(|label| prints_label(source, label))
}

/// Whether a source that is not named like a companion imports the one of `sources` with this `index`.
fn is_imported_by_program(index: usize, sources: &[SourceFile]) -> bool {
    let mut programs = sources.iter().filter(|source| !has_companions_name(source));
    programs.any(|program| program.references_among(sources).contains(&index))
}

fn has_companions_name(source: &SourceFile) -> bool {
    has_word_starting_with(source, &COMPANION_NAMES)
}

/// Whether a word in the name of `source` starts with one of `starts`.
///
/// `InputGen`, `IOTest` and `my_gen` each end with a word. `eugene` and `LATEST` are one word each.
fn has_word_starting_with(source: &SourceFile, starts: &[&str]) -> bool {
    let name = source.stem();
    let lower_case = name.to_ascii_lowercase();
    let starts_word = |offset: usize| {
        let (before, rest) = name.split_at(offset);
        if !before.ends_with(char::is_alphabetic) {
            return true;
        }
        let Some(after_capital) = rest.strip_prefix(char::is_uppercase) else { return false };
        before.ends_with(char::is_lowercase) || after_capital.starts_with(char::is_lowercase)
    };
    let mut matches = starts.iter().flat_map(|start| lower_case.match_indices(start));
    matches.any(|(offset, _)| starts_word(offset))
}

/// Whether `source` names a `.in` or `.txt` file. Other extensions do not count, because the scripts
/// of Javadoc's pages name many files.
fn names_input_file(source: &SourceFile) -> bool {
    source.literals().iter().any(|literal| literal.ends_with(".in") || literal.ends_with(".txt"))
}

/// The text before the number in the labels of `format`, if it has a word.
fn label_of(format: Format) -> Option<&'static str> {
    let start = format.description().answer.label.first()?.trim();
    if start.contains(char::is_alphabetic) { Some(start) } else { None }
}

/// Whether a string in `source` has `label` with no number after it.
///
/// A solver puts the number in as it runs. A test's expected output has the number written out.
fn prints_label(source: &SourceFile, label: &str) -> bool {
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
    use crate::programs::grade::behaviour::Behaviour;
    use crate::programs::grade::behaviour::Behaviour::{
        DoesNotBuild, DoesNothing, Prompts, Reads, StopsBeforeReading,
    };
    use crate::programs::grade::doubt::Doubt;
    use crate::programs::grade::ending::Ending;
    use crate::programs::run::io::Io;

    const LABEL: &str = "print(f'field #{k}:')";

    /// The file `name` lies beside `grid.py`, which prints the labels in a loop and imports `labels`.
    /// `game.py` imports `grid`, and a unit test imports `team`.
    fn role(name: &str, text: &str, evidence: &Evidence, format: Format) -> Role {
        let grid = format!("import labels\nfor k in all: {LABEL}");
        let files = [
            (name, text),
            ("grid.py", &grid),
            ("game.py", "import grid"),
            ("test_team.py", "import team"),
        ];
        let sources = files.map(|(name, text)| {
            SourceFile::new(name.into(), Language::of(name).unwrap(), text.as_bytes())
        });
        Role::of(0, &sources, evidence, format)
    }

    fn evidence_of(behaviour: Behaviour) -> Evidence {
        Evidence { behaviour, ..Evidence::default() }
    }

    #[test]
    fn a_broken_solver_reads_its_input_or_has_a_solvers_name_or_code() {
        for (name, text, behaviour) in [
            ("eugene.py", "", Reads),
            ("latest.py", "", Prompts("Choice:".to_owned())),
            ("LATEST.py", "", Reads),
            ("mine_checker.py", LABEL, Reads),
            ("official_tested.py", LABEL, StopsBeforeReading),
            ("team.py", "import game", StopsBeforeReading),
            ("team.py", LABEL, DoesNotBuild),
            ("team.py", LABEL, DoesNothing),
            ("OfficialSolution.py", "print('not done')", StopsBeforeReading),
            ("team.py", "import grid", StopsBeforeReading),
            ("team.py", "for line in open('C:/mines.txt'): pass", StopsBeforeReading),
            ("team.c", r#"main() { printf("Field #%d:"); }"#, DoesNothing),
        ] {
            let found = role(name, text, &evidence_of(behaviour), Format::Uva);
            assert_eq!(found, Role::BrokenSolver, "{name}: {text}");
        }
    }

    #[test]
    fn a_module_a_generator_a_test_or_a_scrap_is_no_solver() {
        let comments = "# Field #\n'''Labels are\nlike Field #x.'''";
        for (name, text, behaviour, expected) in [
            ("labels.py", LABEL, DoesNothing, Role::Companion),
            ("InputGenerator.py", "", Reads, Role::Unknown),
            ("IOTest.py", "", Reads, Role::Unknown),
            ("test_official.py", "import grid", StopsBeforeReading, Role::Unknown),
            ("grid_test.py", "import grid", StopsBeforeReading, Role::Unknown),
            ("demo.py", "for k in all: f('Field #1:')", StopsBeforeReading, Role::Unknown),
            ("search.js", "for (;;) load('index.html')", StopsBeforeReading, Role::Unknown),
            ("notes.py", comments, DoesNotBuild, Role::Unknown),
        ] {
            assert_eq!(role(name, text, &evidence_of(behaviour), Format::Uva), expected, "{name}");
        }
    }

    #[test]
    fn a_script_that_is_idle_only_until_it_finds_its_file_is_no_module() {
        let ending = |how: &str| Ending { io: Io::default(), how: how.to_owned() };
        let text = "for path in glob('*.txt'): solve(path)";
        for (with_file, expected) in
            [("prints nothing", Role::Companion), ("says `IndexError`", Role::BrokenSolver)]
        {
            let endings = vec![ending("prints nothing"), ending(with_file)];
            let evidence = Evidence { endings, ..evidence_of(DoesNothing) };
            assert_eq!(role("team.py", text, &evidence, Format::Uva), expected);
        }
    }

    #[test]
    fn without_labels_any_code_with_a_loop_that_fails_may_be_a_solver() {
        let stops = evidence_of(StopsBeforeReading);
        assert_eq!(role("team.py", "import grid", &stops, Format::Noip), Role::BrokenSolver);
        let idle = evidence_of(DoesNothing);
        assert_eq!(role("team.py", "import grid", &idle, Format::Noip), Role::BrokenSolver);
        assert_eq!(role("setup.py", "setup()", &stops, Format::Noip), Role::Unknown);
    }

    #[test]
    fn a_program_that_makes_an_input_may_solve_it_if_it_has_labels() {
        let makes_input = Evidence { makes_input: true, ..evidence_of(DoesNothing) };
        assert_eq!(role("a.py", "import grid", &makes_input, Format::Uva), Role::BrokenSolver);
        assert_eq!(role("a.py", "", &makes_input, Format::Uva), Role::Companion);
        assert_eq!(role("official_gen.py", LABEL, &makes_input, Format::Uva), Role::Unknown);
    }

    #[test]
    fn a_program_with_an_unclear_answer_is_no_companion_whatever_its_name() {
        let asks = Evidence { proved_doubt: Some(Doubt::AsksForName), ..Evidence::default() };
        assert_eq!(role("test.py", "", &asks, Format::Noip), Role::BrokenSolver);
    }
}
