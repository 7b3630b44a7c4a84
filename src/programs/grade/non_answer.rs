//! Telling a broken solver from a *companion*, such as a generator, a unit test or a module.
//!
//! Neither answers, and only what answers earns a score. But if a broken solver were passed over, a
//! team could get the score of one member's draft. Running tells them apart, except that a solver
//! which crashes at once runs just like a generator which lacks its arguments. There the source
//! decides, by whether it prints the format's labels.

use super::behaviour::Behaviour;
use super::doubt::Doubt;
use crate::model::format::Format;
use crate::programs::build::file_names::FileNames;
use crate::programs::build::source_file::SourceFile;

/// What the runs of an entry point have shown, when it has answered in none.
#[derive(Default)]
pub(super) struct NonAnswer {
    pub behaviour: Behaviour,
    /// Whether any run printed or wrote an input, as a generator does.
    pub makes_input: bool,
    /// A doubt that a run has proved, where other doubts are only suspected.
    pub proved_doubt: Option<Doubt>,
}

impl NonAnswer {
    /// Whether its `source` is meant to solve the problem, though another entry point answers.
    pub fn is_broken_solver(&self, source: &SourceFile, format: Format) -> bool {
        if self.has_unclear_answer() {
            return true;
        }
        if self.makes_input || self.behaviour == Behaviour::DoesNothing {
            return false;
        }
        self.behaviour == Behaviour::Reads || prints_labels(source, format)
    }

    /// Whether its `source` cannot be the program, even if no other entry point answers.
    pub fn is_clearly_companion(&self, source: &SourceFile, format: Format) -> bool {
        if self.has_unclear_answer() {
            return false;
        }
        if self.makes_input {
            return !prints_labels(source, format);
        }
        self.behaviour == Behaviour::DoesNothing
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

/// Whether a string in `source` has the label of `format`, with no number after it.
///
/// A solver puts the number in as it runs. A test's expected output has the number written out.
fn prints_labels(source: &SourceFile, format: Format) -> bool {
    let Some(label) = format.description().answer.label.first() else { return false };
    let label = label.trim().to_lowercase();
    if !label.contains(char::is_alphabetic) {
        return false;
    }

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

    fn source(text: &str) -> SourceFile {
        SourceFile::new("a.py".into(), Language::Python, text.as_bytes())
    }

    #[test]
    fn a_broken_solver_reads_without_a_prompt_or_fails_on_the_way_to_its_labels() {
        let prompts = || Behaviour::Prompts("Rows?".to_owned());
        for (behaviour, text, expected) in [
            (Behaviour::Reads, "", true),
            (Behaviour::DoesNotBuild, LABEL, true),
            (STOPS, LABEL, true),
            (prompts(), LABEL, true),
            (Behaviour::DoesNothing, LABEL, false),
            (prompts(), "", false),
            (STOPS, "assert solve(text) == 'Field #1:'", false),
            (Behaviour::DoesNotBuild, "# Field #\n'''Labels are\nlike Field #x.'''", false),
        ] {
            let found = NonAnswer { behaviour, ..NonAnswer::default() };
            assert_eq!(found.is_broken_solver(&source(text), Format::Uva), expected, "{text}");
        }
    }

    #[test]
    fn a_generator_with_labels_may_be_the_program_only_if_nothing_answers() {
        let generator = NonAnswer { makes_input: true, ..NonAnswer::default() };
        assert!(!generator.is_broken_solver(&source(LABEL), Format::Uva));
        assert!(!generator.is_clearly_companion(&source(LABEL), Format::Uva));
        assert!(generator.is_clearly_companion(&source(""), Format::Uva));
    }

    #[test]
    fn a_program_with_an_unclear_answer_is_no_companion_whatever_else_it_does() {
        let proved_doubt = Some(Doubt::AsksForName);
        let found = NonAnswer { makes_input: true, proved_doubt, ..NonAnswer::default() };
        assert!(found.is_broken_solver(&source(""), Format::Noip));
        assert!(!found.is_clearly_companion(&source(""), Format::Noip));
    }
}
