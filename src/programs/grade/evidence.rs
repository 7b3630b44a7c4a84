//! Telling a broken solver from a *companion*, such as a generator, a unit test or a module.
//!
//! Neither answers, and only what answers earns a score. But if a broken solver were passed over, a
//! team could get the score of one member's draft. Running cannot always tell them apart, since a
//! solver that crashes at once runs just like a generator that lacks its arguments. There the file's
//! name and its code decide, but only whether a score is withheld.

use super::behaviour::Behaviour;
use super::doubt::Doubt;
use crate::model::format::Format;
use crate::programs::build::file_names::FileNames;
use crate::programs::build::source_file::SourceFile;

/// In the name of a companion's file, some word usually starts with one of these.
const COMPANION_NAMES: [&str; 8] =
    ["check", "compar", "creat", "gen", "make", "random", "test", "unittest"];

/// What the runs of an entry point have shown, when it has answered in none.
#[derive(Default)]
pub(super) struct Evidence {
    pub behaviour: Behaviour,
    /// Whether any run printed or wrote an input, as a generator does.
    pub makes_input: bool,
    /// A doubt that a run has proved, where other doubts are only suspected.
    pub proved_doubt: Option<Doubt>,
}

impl Evidence {
    /// Whether its `source`, one of `sources`, is meant to solve the problem, though another entry
    /// point answers.
    pub fn is_broken_solver(
        &self,
        source: &SourceFile,
        sources: &[SourceFile],
        format: Format,
    ) -> bool {
        if self.is_like_companion(source) {
            return false;
        }
        if self.has_unclear_answer() || self.behaviour.reads_input() {
            return true;
        }

        let mut code = vec![source];
        code.extend(source.references_among(sources).into_iter().map(|index| &sources[index]));
        let has_loop = code.iter().any(|source| source.has_loop());
        let Some(label) = label_of(format) else { return has_loop };

        let names_file = !FileNames::held_by(code.iter().copied()).is_empty();
        (has_loop && names_file) || code.iter().any(|source| prints_label(source, label))
    }

    /// Whether its `source` cannot be the program, even though no entry point answers.
    pub fn is_clearly_companion(&self, source: &SourceFile, format: Format) -> bool {
        if self.is_module(source) {
            return true;
        }
        let has_label = label_of(format).is_some_and(|label| prints_label(source, label));
        self.is_like_companion(source) && !has_label
    }

    fn is_like_companion(&self, source: &SourceFile) -> bool {
        if self.has_unclear_answer() {
            return false;
        }
        self.makes_input || self.is_module(source) || has_companion_name(source)
    }

    /// Whether it is a script that only defines things.
    fn is_module(&self, source: &SourceFile) -> bool {
        self.behaviour == Behaviour::DoesNothing && !source.has_main && !self.has_unclear_answer()
    }

    /// Whether it did answer, though not in a way in which it can be judged.
    fn has_unclear_answer(&self) -> bool {
        matches!(self.proved_doubt, Some(Doubt::AsksForName | Doubt::TwoAnswers(_)))
    }

    /// Why the program, whose sources hold `names`, may work if it is used as its author meant.
    pub fn doubt(&self, names: &FileNames) -> Option<Doubt> {
        if self.proved_doubt.is_some() {
            return self.proved_doubt.clone();
        }
        if let Some(path) = names.outside.first() {
            return Some(Doubt::PathOutside(path.clone()));
        }

        let message = match &self.behaviour {
            Behaviour::Prompts(line) => return Some(Doubt::Prompts(line.clone())),
            Behaviour::StopsBeforeReading(message) => message.clone(),
            Behaviour::DoesNothing => None,
            // A program that does not check whether its file has opened may loop for ever.
            Behaviour::ExceedsLimit if !names.inside.is_empty() => None,
            _ => return None,
        };
        Some(Doubt::LeavesInputUnread { names: names.inside.clone(), message })
    }

    /// What it does, in a few words that follow its name.
    pub fn summary(&self) -> &'static str {
        if self.makes_input {
            return "makes an input";
        }
        match self.behaviour {
            Behaviour::DoesNotBuild => "does not compile",
            Behaviour::Reads => "reads its input",
            Behaviour::Prompts(_) => "prompts for input",
            Behaviour::DoesNothing => "does nothing",
            Behaviour::StopsBeforeReading(_) | Behaviour::IsExcused => "stops before reading",
            Behaviour::ExceedsLimit => "passes a limit before reading",
        }
    }
}

/// A word starts at a capital, or after anything but a letter. So `InputGen` and `my_gen` have a
/// word that starts with `gen`, and `eugene` does not.
fn has_companion_name(source: &SourceFile) -> bool {
    let name = source.stem();
    let lower_case = name.to_ascii_lowercase();
    let starts_word = |offset: usize| {
        name[offset..].starts_with(char::is_uppercase)
            || !name[..offset].ends_with(char::is_alphabetic)
    };
    let mut matches = COMPANION_NAMES.iter().flat_map(|start| lower_case.match_indices(start));
    matches.any(|(offset, _)| starts_word(offset))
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
    use crate::programs::build::language::Language;

    const LABEL: &str = "print(f'field #{k}:')";
    const STOPS: Behaviour = Behaviour::StopsBeforeReading(None);

    fn source(name: &str, text: &str) -> SourceFile {
        SourceFile::new(name.into(), Language::of(name).unwrap(), text.as_bytes())
    }

    /// The file `name` lies beside `grid.py`, which prints the labels in a loop.
    fn is_broken(name: &str, text: &str, behaviour: Behaviour, format: Format) -> bool {
        let sources = [source(name, text), source("grid.py", &format!("for k in all: {LABEL}"))];
        let evidence = Evidence { behaviour, ..Evidence::default() };
        evidence.is_broken_solver(&sources[0], &sources, format)
    }

    #[test]
    fn a_broken_solver_reads_its_input_or_fails_on_the_way_to_its_labels() {
        for (name, text, behaviour) in [
            ("eugene.py", "", Behaviour::Reads),
            ("latest.py", "", Behaviour::Prompts("Choice:".to_owned())),
            ("team.py", LABEL, Behaviour::DoesNotBuild),
            ("team.py", "import grid", STOPS),
            ("team.py", "for line in open('C:/mines.txt'): pass", STOPS),
            ("team.c", r#"main() { printf("Field #%d:"); }"#, Behaviour::DoesNothing),
        ] {
            assert!(is_broken(name, text, behaviour, Format::Uva), "{name}: {text}");
        }
    }

    #[test]
    fn a_module_a_generator_a_test_or_a_scrap_is_no_solver() {
        for (name, text, behaviour) in [
            ("labels.py", LABEL, Behaviour::DoesNothing),
            ("InputGenerator.py", "", Behaviour::Reads),
            ("grid_test.py", "import grid", STOPS),
            ("demo.py", "for k in all: f('Field #1:')", STOPS),
            ("notes.py", "# Field #\n'''Labels are\nlike Field #x.'''", Behaviour::DoesNotBuild),
        ] {
            assert!(!is_broken(name, text, behaviour, Format::Uva), "{name}: {text}");
        }
    }

    #[test]
    fn without_labels_any_code_with_a_loop_that_fails_may_be_a_solver() {
        assert!(is_broken("team.py", "import grid", STOPS, Format::Noip));
        assert!(!is_broken("setup.py", "setup()", STOPS, Format::Noip));
    }

    #[test]
    fn a_generator_with_labels_may_be_the_program_if_nothing_answers() {
        let generator = Evidence { makes_input: true, ..Evidence::default() };
        assert!(!generator.is_clearly_companion(&source("a.py", LABEL), Format::Uva));
        assert!(generator.is_clearly_companion(&source("a.py", ""), Format::Uva));
    }

    #[test]
    fn a_program_with_an_unclear_answer_is_no_companion_whatever_its_name() {
        let evidence = Evidence { proved_doubt: Some(Doubt::AsksForName), ..Evidence::default() };
        let test = source("test.py", "");
        assert!(evidence.is_broken_solver(&test, &[], Format::Noip));
        assert!(!evidence.is_clearly_companion(&test, Format::Noip));
    }
}
