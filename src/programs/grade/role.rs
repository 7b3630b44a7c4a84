//! Telling a broken solver from a *companion*, such as a generator, a unit test or a module.
//!
//! Neither answers, and only what answers earns a score. But if a broken solver were passed over, a
//! team could get the score of one member's draft. So an entry point is taken for a solver unless its
//! runs, or the name that its author gave it, show that it is none.

use super::behaviour::Behaviour;
use super::evidence::Evidence;
use crate::programs::build::file_names::FileNames;
use crate::programs::build::source_file::SourceFile;

/// In the name of a companion's file, some word usually starts with one of these.
const COMPANION_NAMES: [&str; 10] =
    ["check", "compar", "conftest", "creat", "gen", "make", "random", "setup", "test", "unittest"];

/// What an entry point that does not answer is meant to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Its runs show that it is a generator or a module. It is passed over.
    Companion,
    /// It is passed over only if another entry point answers.
    LikelyCompanion,
    /// It is never passed over.
    PossibleSolver,
}

impl Role {
    /// The role of `source`, whose runs gave `evidence`. `is_imported` says whether an entry point
    /// that answers imports it.
    pub fn of(source: &SourceFile, evidence: &Evidence, is_imported: bool) -> Self {
        if evidence.has_unclear_answer() {
            return Self::PossibleSolver;
        }
        let claims_to_solve = evidence.prints_label || is_named_official(source);
        let is_module = source.is_script() && evidence.always_behaves_as(&Behaviour::DoesNothing);
        if (evidence.makes_input || is_module) && !claims_to_solve {
            return Self::Companion;
        }

        // A generator that reads its settings prompts for them. Students also call a solver `test.py`.
        if has_companions_name(source) && evidence.behaviour != Behaviour::Reads {
            return Self::LikelyCompanion;
        }
        // A module that reads its input when it is run is a program in its own right.
        if is_imported && !evidence.behaviour.reads_input() {
            return Self::LikelyCompanion;
        }
        if is_demonstration(source, evidence) && !claims_to_solve {
            return Self::LikelyCompanion;
        }
        Self::PossibleSolver
    }
}

/// Whether the name of `source` says that it is a team's real program, and not that program's test.
pub(super) fn is_named_official(source: &SourceFile) -> bool {
    has_word_starting_with(source, &["official"]) && !has_companions_name(source)
}

/// Whether `source` succeeds without any input, as an editor's "Hello, world" does. One that names a
/// file may only be reporting that this file is missing.
fn is_demonstration(source: &SourceFile, evidence: &Evidence) -> bool {
    let needs_no_input = evidence.always_behaves_as(&Behaviour::OnlyPrints)
        || evidence.always_behaves_as(&Behaviour::DoesNothing);
    needs_no_input && FileNames::held_by([source]).is_empty()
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

    /// The role of an empty file called `name`, which nothing imports.
    fn role(name: &str, evidence: &Evidence) -> Role {
        Role::of(&SourceFile::of_text(name, ""), evidence, false)
    }

    fn evidence_of(behaviour: Behaviour) -> Evidence {
        Evidence { behaviour, ..Evidence::default() }
    }

    fn prompts() -> Behaviour {
        Prompts("Rows:".to_owned())
    }

    #[test]
    fn whatever_fails_or_reads_may_be_a_solver_unless_it_has_a_companions_name() {
        for behaviour in [DoesNotBuild, ExceedsLimit, FailsBeforeReading, IsExcused, prompts()] {
            let evidence = evidence_of(behaviour);
            for name in ["team.py", "eugene.py", "latest.c", "LATEST.py"] {
                assert_eq!(role(name, &evidence), PossibleSolver, "{name}");
            }
            for name in ["InputGenerator.java", "IOTest.py", "test_official.py", "my_gen.c"] {
                assert_eq!(role(name, &evidence), LikelyCompanion, "{name}");
            }
        }
        assert_eq!(role("mine_checker.py", &evidence_of(Reads)), PossibleSolver);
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
    fn a_program_that_only_prints_may_be_reporting_a_missing_file() {
        let team =
            SourceFile::of_text("team.py", "try: solve('C:/mines.txt')\nexcept: print('No file.')");
        assert_eq!(Role::of(&team, &evidence_of(OnlyPrints), false), PossibleSolver);
    }

    #[test]
    fn an_imported_source_is_a_module_unless_it_reads_its_input() {
        let official = SourceFile::of_text("official.py", "");
        for (behaviour, expected) in [
            (DoesNothing, LikelyCompanion),
            (FailsBeforeReading, LikelyCompanion),
            (Reads, PossibleSolver),
            (prompts(), PossibleSolver),
        ] {
            assert_eq!(Role::of(&official, &evidence_of(behaviour), true), expected);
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
