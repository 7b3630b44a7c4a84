//! A problem's whole statement, in each form that a judge takes.

use super::lang::Lang;
use super::markdown::markdown_text;
use super::problem::Problem;
use super::sample::SampleFacts;
use super::sections::{SampleSections, Sections, StatementStyle};
use super::{html, latex, pdf};
use crate::bugs::grid::Grid;
use crate::model::error::Error;

/// The statement of a problem. All that it says follows from the problem's format and limits.
pub(crate) struct Statement {
    /// Plain text, which each form quotes in its own way.
    title: String,
    lang: Lang,
    sections: Sections,
    pub sample_input: String,
    pub sample_output: String,
}

/// A statement in HTML, for a judge that has a box for each part and supplies the boxes' headings.
pub(crate) struct HtmlParts {
    /// The story and the rules.
    pub description: String,
    pub input: String,
    pub output: String,
    /// The limits, any subtasks, any sample and its explanation, each under its own heading.
    pub notes: String,
}

impl Statement {
    /// Fails if the problem's story is empty or leaves a block open.
    pub fn new(problem: &Problem, sample: &[Grid], style: StatementStyle) -> Result<Self, Error> {
        let sample = SampleFacts::of(problem.shape, sample);
        let sections = Sections::render(problem, &sample, style)?;
        Ok(Self {
            title: problem.title.clone(),
            lang: problem.lang,
            sections,
            sample_input: sample.input,
            sample_output: sample.output,
        })
    }

    pub fn markdown(&self) -> String {
        format!("# {}\n\n{}", markdown_text(&self.title), self.markdown_without_title())
    }

    pub fn markdown_without_title(&self) -> String {
        self.sections.body(SampleSections::Included)
    }

    /// The statement for Kattis, which adds the sample itself.
    pub fn latex(&self) -> String {
        let name = latex::problem_name(&self.title);
        let body = latex::from_markdown(&self.sections.body(SampleSections::Omitted));
        format!("{name}\n\n{body}")
    }

    pub fn html_page(&self) -> String {
        html::page(&self.markdown(), &self.title, self.lang)
    }

    pub fn html_parts(&self, sample: SampleSections) -> HtmlParts {
        HtmlParts {
            description: html::fragment(&self.sections.description),
            input: html::fragment(&self.sections.input.text),
            output: html::fragment(&self.sections.output.text),
            notes: html::fragment(&self.sections.notes(sample)),
        }
    }

    pub fn pdf(&self) -> Vec<u8> {
        pdf::from_markdown(&self.markdown(), self.lang)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use strum::VariantArray;

    use super::*;
    use crate::corpus::Shape;
    use crate::model::format::Format;

    fn statement(lang: Lang, story: Option<&str>) -> Statement {
        let problem = Problem {
            title: "Mines".to_owned(),
            lang,
            story: story.map(str::to_owned),
            shape: Shape::of(Format::Uva),
            max_cells: 1000,
            time_limit: Duration::from_secs(1),
            memory_limit: 256 << 20,
            subtasks: Vec::new(),
        };
        let style = StatementStyle { points_are_shared: false, states_time: true };
        Statement::new(&problem, &[Grid::drawn("*./..")], style).unwrap()
    }

    #[test]
    fn a_story_with_headings_of_its_own_stays_in_the_description() {
        let story = "Once.\n\n## Input\n\nTwice.\n\n## Output\n\n## Limits\n\nThrice.";
        let story_html = html::fragment(story);
        assert_eq!(story_html.matches("<h2>").count(), 3);

        for &lang in Lang::VARIANTS {
            let plain = statement(lang, None).html_parts(SampleSections::Included);
            let with_story = statement(lang, Some(story)).html_parts(SampleSections::Included);

            assert!(with_story.description.starts_with(&story_html), "{}", with_story.description);
            assert_eq!(with_story.input, plain.input);
            assert_eq!(with_story.output, plain.output);
            assert_eq!(with_story.notes, plain.notes);
        }
    }

    #[test]
    fn each_part_holds_its_own_sections() {
        let statement = statement(Lang::En, None);
        let parts = statement.html_parts(SampleSections::Omitted);
        assert!(parts.description.starts_with("<p>A survey team"), "{}", parts.description);
        assert!(parts.input.starts_with("<p>Read the input"), "{}", parts.input);
        assert!(parts.output.starts_with("<p>For each field"), "{}", parts.output);
        assert!(parts.notes.starts_with("<h2>Limits</h2>"), "{}", parts.notes);
        assert!(!parts.notes.contains("<h2>Sample input</h2>"), "{}", parts.notes);

        let notes = statement.html_parts(SampleSections::Included).notes;
        assert!(notes.contains("<h2>Sample input</h2>"), "{notes}");
    }
}
