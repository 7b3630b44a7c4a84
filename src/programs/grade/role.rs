//! Telling a broken solver from a *companion*, such as a generator, a unit test or a module.
//!
//! Neither answers, and only what answers earns a score. But if a broken solver were passed over, a
//! team could get the score of one member's draft. So an entry point is taken for a solver unless its
//! runs, its name or its place among the other sources show that it is none.

use super::behaviour::Behaviour;
use super::evidence::Evidence;
use crate::programs::build::project::unused_java_sources;
use crate::programs::build::source_file::SourceFile;

/// In a generator's name, some word usually starts with one of these.
const GENERATOR_NAMES: [&str; 4] = ["creat", "gen", "make", "random"];
/// In the name of a test or of a script that installs, some word usually starts with one of these.
const TEST_NAMES: [&str; 6] = ["check", "compar", "conftest", "setup", "test", "unittest"];

/// What an entry point that does not answer is meant to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Its runs show that it is a generator or a module. It is passed over if any other is left.
    Companion,
    /// It is passed over only if another entry point answers.
    LikelyCompanion,
    /// It is never passed over.
    PossibleSolver,
}

/// The facts that decide the role of an entry point that does not answer.
pub(super) struct RoleFacts<'a> {
    /// Its index among the `sources` of its submission.
    pub index: usize,
    pub sources: &'a [SourceFile],
    pub evidence: &'a Evidence,
    /// Whether an entry point that answers imports it.
    pub is_used_for_answer: bool,
}

impl RoleFacts<'_> {
    pub fn role(&self) -> Role {
        let evidence = self.evidence;
        if evidence.has_unclear_answer() {
            return Role::PossibleSolver;
        }
        let claims_to_solve = evidence.prints_label || is_named_official(self.source());
        if (evidence.makes_input || self.is_module()) && !claims_to_solve {
            return Role::Companion;
        }

        // A module that reads its input when it is run is a program in its own right.
        let is_imported_module = self.is_used_for_answer && !evidence.behaviour.reads_input();
        if is_imported_module || self.is_named_generator() || self.is_named_test() {
            return Role::LikelyCompanion;
        }
        if self.is_template() && !claims_to_solve {
            return Role::LikelyCompanion;
        }
        Role::PossibleSolver
    }

    fn source(&self) -> &SourceFile {
        &self.sources[self.index]
    }

    /// A solver that never calls its own `main` does nothing too, but nothing imports it.
    fn is_module(&self) -> bool {
        let does_nothing = self.source().is_script()
            && self.evidence.behaviour == Behaviour::DoesNothing
            && self.evidence.needs_no_input();
        does_nothing
            && (!has_solvers_loops(self.source()) || self.is_named_test() || self.is_imported())
    }

    /// A generator needs no file, and prompts for any settings that it reads. The name alone is not
    /// enough, since `hint_generator.py` may be a solver.
    fn is_named_generator(&self) -> bool {
        has_word_starting_with(self.source(), &GENERATOR_NAMES)
            && !is_named_official(self.source())
            && !matches!(self.evidence.behaviour, Behaviour::Reads | Behaviour::DoesNotBuild)
            && !self.evidence.lacks_file()
    }

    /// Students also call a solver `test.py`, but that one stands alone.
    fn is_named_test(&self) -> bool {
        has_word_starting_with(self.source(), &TEST_NAMES)
            && !self.evidence.behaviour.reads_input()
            && (self.uses_other_source() || !has_solvers_loops(self.source()))
    }

    /// Whether it is like the "Hello, world" with which an editor starts a project. A solver that
    /// prints only its usage runs in the same way.
    fn is_template(&self) -> bool {
        self.evidence.needs_no_input()
            && !has_solvers_loops(self.source())
            && !self.uses_other_source()
    }

    fn uses_other_source(&self) -> bool {
        !self.source().references_among(self.sources).is_empty()
    }

    fn is_imported(&self) -> bool {
        self.sources.iter().any(|other| other.references_among(self.sources).contains(&self.index))
    }
}

/// A solver needs a loop for the rows, and another for the columns.
fn has_solvers_loops(source: &SourceFile) -> bool {
    source.loop_count() >= 2
}

/// Whether `source`, which has no `main` and takes no part in an answer, may be a solver. C and Go can
/// link a source that nothing names, so only Java's are known to be unused.
pub(super) fn may_be_solver_without_main(source: &SourceFile, sources: &[SourceFile]) -> bool {
    if is_named_official(source) {
        return true;
    }
    has_solvers_loops(source)
        && !has_word_starting_with(source, &TEST_NAMES)
        && unused_java_sources(sources).contains(&source.name())
}

/// Whether the name of `source` says that it is a team's real solver, and not that solver's test.
fn is_named_official(source: &SourceFile) -> bool {
    has_word_starting_with(source, &["official"]) && !has_word_starting_with(source, &TEST_NAMES)
}

/// Whether a word in the name of `source` starts with one of `starts`.
///
/// A second word starts within `InputGen`, `IOTest` and `my_gen`, but not within `eugene` or `LATEST`.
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

#[cfg(test)]
mod tests {
    use super::Role::{Companion, LikelyCompanion, PossibleSolver};
    use super::*;
    use crate::programs::grade::behaviour::Behaviour::{
        DoesNotBuild, DoesNothing, ExceedsLimit, FailsBeforeReading, IsExcused, OnlyPrints,
        Prompts, Reads,
    };
    use crate::programs::grade::doubt::Doubt;
    use crate::programs::grade::ending::Ending;
    use crate::programs::run::io::Io;

    const LOOPS: &str = "[[hint(cell) for cell in row] for row in rows]";

    /// The role of the file `name`, beside a `game.py` that imports `grid`. Nothing answers.
    fn role_with_text(name: &str, text: &str, evidence: &Evidence) -> Role {
        let sources =
            [SourceFile::of_text(name, text), SourceFile::of_text("game.py", "import grid")];
        RoleFacts { index: 0, sources: &sources, evidence, is_used_for_answer: false }.role()
    }

    fn role(name: &str, evidence: &Evidence) -> Role {
        role_with_text(name, "", evidence)
    }

    fn evidence_of(behaviour: Behaviour) -> Evidence {
        Evidence { behaviour, ..Evidence::default() }
    }

    fn prompts() -> Behaviour {
        Prompts("Rows:".to_owned())
    }

    #[test]
    fn whatever_fails_may_be_a_solver_unless_it_has_a_companions_name() {
        for behaviour in [DoesNotBuild, ExceedsLimit, FailsBeforeReading, IsExcused] {
            let evidence = evidence_of(behaviour);
            for name in
                ["team.py", "eugene.py", "latest.c", "LATEST.py", "official_hint_generator.py"]
            {
                assert_eq!(role(name, &evidence), PossibleSolver, "{name}");
            }
            for name in ["IOTest.py", "test_official.py"] {
                assert_eq!(role(name, &evidence), LikelyCompanion, "{name}");
            }
            let expected =
                if evidence.behaviour == DoesNotBuild { PossibleSolver } else { LikelyCompanion };
            for name in ["InputGenerator.java", "my_gen.c"] {
                assert_eq!(role(name, &evidence), expected, "{name}");
            }
        }
    }

    #[test]
    fn what_fails_for_lack_of_a_file_is_no_generator_whatever_its_name() {
        let how = "says `No such file or directory: 'data/in.txt'`".to_owned();
        let endings = vec![Ending { io: Io::default(), how }];
        let evidence = Evidence { endings, ..evidence_of(FailsBeforeReading) };
        assert_eq!(role("gene_minesweeper.py", &evidence), PossibleSolver);
    }

    #[test]
    fn of_those_that_read_only_a_generator_that_prompts_is_passed_over() {
        for (name, behaviour, expected) in [
            ("generator.py", prompts(), LikelyCompanion),
            ("hint_generator.py", Reads, PossibleSolver),
            ("checker.py", prompts(), PossibleSolver),
            ("checker.py", Reads, PossibleSolver),
            ("team.py", prompts(), PossibleSolver),
        ] {
            assert_eq!(role(name, &evidence_of(behaviour)), expected, "{name}");
        }
    }

    #[test]
    fn what_needs_no_input_is_no_solver_unless_it_is_official_or_prints_a_label() {
        let makes_input = Evidence { makes_input: true, ..evidence_of(Reads) };
        for (extension, evidence, expected) in [
            ("py", makes_input, Companion),
            ("py", evidence_of(DoesNothing), Companion),
            ("c", evidence_of(DoesNothing), LikelyCompanion),
            ("py", evidence_of(OnlyPrints), LikelyCompanion),
        ] {
            assert_eq!(role(&format!("a.{extension}"), &evidence), expected);
            assert_eq!(role(&format!("OfficialSolution.{extension}"), &evidence), PossibleSolver);
            let with_label = Evidence { prints_label: true, ..evidence };
            assert_eq!(role(&format!("a.{extension}"), &with_label), PossibleSolver);
        }
    }

    #[test]
    fn a_file_with_a_solvers_loops_is_a_companion_only_if_it_is_tied_to_another() {
        let test = format!("import game\n{LOOPS}");
        for (name, text, behaviour, expected) in [
            ("team.py", LOOPS, OnlyPrints, PossibleSolver),
            ("team.py", "import game", OnlyPrints, PossibleSolver),
            ("team.py", LOOPS, DoesNothing, PossibleSolver),
            ("grid.py", LOOPS, DoesNothing, Companion),
            ("test_solution.py", LOOPS, FailsBeforeReading, PossibleSolver),
            ("test_game.py", &test, FailsBeforeReading, LikelyCompanion),
            ("test_game.py", &test, DoesNothing, Companion),
        ] {
            let role = role_with_text(name, text, &evidence_of(behaviour));
            assert_eq!(role, expected, "{name}: {text}");
        }
    }

    #[test]
    fn an_imported_source_is_a_module_unless_it_reads_its_input() {
        let sources = &[SourceFile::of_text("official.py", "")];
        for (behaviour, expected) in [
            (DoesNothing, LikelyCompanion),
            (FailsBeforeReading, LikelyCompanion),
            (Reads, PossibleSolver),
            (prompts(), PossibleSolver),
        ] {
            let evidence = &evidence_of(behaviour);
            let official = RoleFacts { index: 0, sources, evidence, is_used_for_answer: true };
            assert_eq!(official.role(), expected);
        }
    }

    #[test]
    fn a_script_that_is_idle_only_until_it_finds_its_file_is_no_module() {
        let ending = |how: &str| Ending { io: Io::default(), how: how.to_owned() };
        for (with_file, expected) in
            [("prints nothing", Companion), ("says `IndexError`", PossibleSolver)]
        {
            let endings = vec![ending("prints nothing"), ending(with_file)];
            let evidence = Evidence { endings, ..evidence_of(DoesNothing) };
            assert_eq!(role("team.py", &evidence), expected);
        }
    }

    #[test]
    fn a_program_with_an_unclear_answer_is_no_companion_whatever_its_name() {
        let asks = Evidence { proved_doubt: Some(Doubt::AsksForName), ..Evidence::default() };
        assert_eq!(role("test.py", &asks), PossibleSolver);
    }
}
