//! What the runs of an entry point have shown, when it has answered in none.

use super::behaviour::Behaviour;
use super::doubt::Doubt;
use super::ending::Ending;
use super::probe::Probe;
use crate::programs::build::file_names::FileNames;
use crate::programs::run::excuse;
use crate::programs::run::folder::FinishedRun;
use crate::programs::run::io::Io;

#[derive(Default)]
pub(super) struct Evidence {
    pub behaviour: Behaviour,
    /// How its first run ended in each way that was tried. The standard streams come first.
    pub endings: Vec<Ending>,
    /// Whether any run printed or wrote an input, as a generator does.
    pub makes_input: bool,
    /// Whether any run printed or wrote the format's label, as a solver of its own sample does.
    pub prints_label: bool,
    /// A doubt that a run has proved, where other doubts are only suspected.
    pub proved_doubt: Option<Doubt>,
}

impl Evidence {
    /// Records what `run`, which had `probe` in the way `io`, has printed or written.
    pub fn record_outputs(&mut self, io: &Io, probe: &Probe, run: &FinishedRun) {
        if !self.makes_input {
            self.makes_input = probe.is_other_input_in(&run.output);
        }
        self.prints_label |= probe.is_label_in(&run.output);
        for name in run.files_in_work_folder() {
            let path = run.work_path().join(&name);
            self.prints_label |= probe.is_label_in(&path);
            if probe.is_other_input_in(&path) {
                self.makes_input = true;
                if io.files.input.as_ref() == Some(&name) {
                    self.proved_doubt = Some(Doubt::OverwritesInput(name));
                }
            }
        }
    }

    /// Whether it succeeds without reading, and ends alike in whatever way it is given its input.
    pub fn needs_no_input(&self) -> bool {
        let succeeds = matches!(self.behaviour, Behaviour::DoesNothing | Behaviour::OnlyPrints);
        succeeds && self.first_differing_ending().is_none()
    }

    /// Whether it reports a missing file when it is run on the standard streams.
    pub fn lacks_file(&self) -> bool {
        let Some(ending) = self.endings.first() else { return false };
        excuse::for_missing_data(ending.how.as_bytes()).is_some()
    }

    /// Whether it did answer, though not in a way in which it can be judged.
    pub fn has_unclear_answer(&self) -> bool {
        matches!(
            self.proved_doubt,
            Some(Doubt::AsksForName | Doubt::TwoAnswers(_) | Doubt::TwoInputs(_))
        )
    }

    /// Why the program may work if it is used as its author meant. The sources in its language
    /// hold `names`, and `has_loop` says whether any source of its submission has a loop.
    pub fn doubt(&self, names: &FileNames, has_loop: bool) -> Option<Doubt> {
        if self.proved_doubt.is_some() {
            return self.proved_doubt.clone();
        }
        if let Some(path) = names.outside.first() {
            return Some(Doubt::PathOutside(path.clone()));
        }
        let is_stub = !has_loop && names.is_empty();
        if is_stub {
            return None;
        }

        match &self.behaviour {
            Behaviour::Prompts(line) => Some(Doubt::Prompts(line.clone())),
            Behaviour::Reads if names.has_part_of_name => Some(Doubt::BuildsName),
            Behaviour::FailsBeforeReading | Behaviour::OnlyPrints | Behaviour::DoesNothing => {
                self.unread_input()
            }
            // A program that does not check whether its file has opened may loop for ever.
            Behaviour::ExceedsLimit if !names.is_empty() => self.unread_input(),
            Behaviour::ExceedsLimit
            | Behaviour::DoesNotBuild
            | Behaviour::Reads
            | Behaviour::IsExcused => None,
        }
    }

    /// A program that ends differently once it is given a file has probably found its input there,
    /// so that ending is the one to quote.
    fn unread_input(&self) -> Option<Doubt> {
        let ending = self.first_differing_ending().or(self.endings.first())?;
        Some(Doubt::LeavesInputUnread(ending.clone()))
    }

    /// The first ending that differs from the one on the standard streams.
    fn first_differing_ending(&self) -> Option<&Ending> {
        let first = self.endings.first()?;
        self.endings.iter().find(|ending| ending.how != first.how)
    }

    /// What it does, in a few words that follow its name.
    pub fn summary(&self) -> &'static str {
        if self.has_unclear_answer() {
            return "gives an unclear answer";
        }
        if self.makes_input {
            return "makes an input";
        }
        match self.behaviour {
            Behaviour::DoesNotBuild => "does not compile",
            Behaviour::Reads => "reads its input",
            Behaviour::Prompts(_) => "prompts for input",
            Behaviour::DoesNothing => "does nothing",
            Behaviour::OnlyPrints => "prints without reading",
            Behaviour::FailsBeforeReading => "stops before reading",
            Behaviour::IsExcused => "cannot run on this machine",
            Behaviour::ExceedsLimit => "exceeds a limit before reading",
        }
    }
}
