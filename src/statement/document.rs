//! A problem's whole statement, in each form that a judge takes.

use super::lang::Lang;
use super::markdown::{Refusal, markdown_text};
use super::picture::{Picture, PictureLinks};
use super::problem::Problem;
use super::sample::SampleFacts;
use super::sections::{SampleSections, Sections, StatementStyle};
use super::story::Story;
use super::{dialect, html, latex, pdf};
use crate::bugs::grid::Grid;
use crate::model::error::Error;

const PDF_HELP: &str = "write the statement as .html or .tex, which can, and make a PDF of that; \
                        a layout takes your PDF from --pdf, or from the key `pdf` unless a flag \
                        changes the statement";

/// The statement of a problem. All that it says follows from the problem's format and limits.
pub(crate) struct Statement {
    /// Plain text, which each form quotes in its own way.
    title: String,
    lang: Lang,
    story: Option<Story>,
    sections: Sections,
    /// The first sample, for a judge that has a place for just one.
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
    /// Each of `samples` is the list of its fields.
    pub fn new(
        problem: &Problem,
        samples: &[&[Grid]],
        style: StatementStyle,
    ) -> Result<Self, Error> {
        let samples: Vec<SampleFacts> =
            samples.iter().map(|fields| SampleFacts::of(problem.shape, fields)).collect();
        let first = samples.first();
        Ok(Self {
            title: problem.title.clone(),
            lang: problem.lang,
            story: problem.story.clone(),
            sections: Sections::render(problem, &samples, style)?,
            sample_input: first.map(|sample| sample.input.clone()).unwrap_or_default(),
            sample_output: first.map(|sample| sample.output.clone()).unwrap_or_default(),
        })
    }

    /// The pictures that must go with each form but a page of HTML, which holds them.
    pub fn pictures(&self) -> &[Picture] {
        self.story.as_ref().map_or(&[], Story::pictures)
    }

    pub fn markdown(&self, links: PictureLinks) -> String {
        format!("# {}\n\n{}", markdown_text(&self.title), self.markdown_without_title(links))
    }

    pub fn markdown_without_title(&self, links: PictureLinks) -> String {
        dialect::with_links(&self.sections.body(SampleSections::Included), self.pictures(), links)
    }

    pub fn markdown_for_dmoj(&self) -> String {
        dialect::with_dmoj_formulas(&self.markdown_without_title(PictureLinks::BESIDE))
    }

    /// The statement for Kattis, which adds the samples itself.
    pub fn latex_for_kattis(&self) -> Result<String, Error> {
        self.require(latex::require_latex_can_show)?;
        let markdown = self.sections.body(SampleSections::Omitted);
        Ok(latex::for_kattis(&self.title, &markdown, self.pictures()))
    }

    pub fn latex_document(&self) -> Result<String, Error> {
        self.require(latex::require_latex_can_show)?;
        let markdown = self.sections.body(SampleSections::Included);
        Ok(latex::document(&self.title, &markdown, self.pictures()))
    }

    pub fn html_page(&self) -> String {
        html::page(&self.markdown(PictureLinks::AsWritten), self.pictures(), &self.title, self.lang)
    }

    pub fn html_parts(&self, samples: SampleSections, links: PictureLinks) -> HtmlParts {
        let convert = |markdown: &str| html::fragment(markdown, self.pictures(), links);
        HtmlParts {
            description: convert(&self.sections.description),
            input: convert(&self.sections.input.text),
            output: convert(&self.sections.output.text),
            notes: convert(&self.sections.notes(samples)),
        }
    }

    pub fn pdf(&self) -> Result<Vec<u8>, Error> {
        self.require(|markdown| pdf::require_pdf_can_show(markdown, self.lang))
            .map_err(|error| error.with_help(PDF_HELP))?;
        Ok(pdf::from_markdown(&self.markdown(PictureLinks::AsWritten), self.lang))
    }

    /// Runs `check` on the story, whose faults have a line, and then on the whole statement.
    fn require(&self, check: impl Fn(&str) -> Result<(), Refusal>) -> Result<(), Error> {
        if let Some(story) = &self.story {
            story.require(&check)?;
        }
        let markdown = self.markdown(PictureLinks::AsWritten);
        check(&markdown).map_err(|refusal| Error::usage(refusal.message))
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use strum::VariantArray;

    use super::*;
    use crate::corpus::Shape;
    use crate::model::format::Format;
    use crate::model::named_files::NamedFiles;
    use crate::model::words::Words;

    fn statement(lang: Lang, story: Option<&str>) -> Statement {
        let problem = Problem {
            title: "Mines".to_owned(),
            lang,
            story: story.map(|markdown| Story::of_markdown(markdown).unwrap()),
            words: Words::default(),
            files: NamedFiles::default(),
            shape: Shape::of(Format::Uva),
            max_cells: 1000,
            time_limit: Duration::from_secs(1),
            memory_limit: 256 << 20,
            subtasks: Vec::new(),
        };
        let style =
            StatementStyle { points_are_shared: false, states_time: true, has_dependencies: true };
        Statement::new(&problem, &[&[Grid::drawn("*./..")]], style).unwrap()
    }

    #[test]
    fn a_story_with_headings_of_its_own_stays_in_the_description() {
        let story = "Once.\n\n## Input\n\nTwice.\n\n## Output\n\n## Limits\n\nThrice.";
        let story_html = html::fragment(story, &[], PictureLinks::BESIDE);
        assert_eq!(story_html.matches("<h2>").count(), 3);

        for &lang in Lang::VARIANTS {
            let plain =
                statement(lang, None).html_parts(SampleSections::Included, PictureLinks::BESIDE);
            let with_story = statement(lang, Some(story))
                .html_parts(SampleSections::Included, PictureLinks::BESIDE);

            assert!(with_story.description.starts_with(&story_html), "{}", with_story.description);
            assert_eq!(with_story.input, plain.input);
            assert_eq!(with_story.output, plain.output);
            assert_eq!(with_story.notes, plain.notes);
        }
    }

    #[test]
    fn each_part_holds_its_own_sections() {
        let statement = statement(Lang::En, None);
        let parts = statement.html_parts(SampleSections::Omitted, PictureLinks::BESIDE);
        assert!(parts.description.starts_with("<p>A survey team"), "{}", parts.description);
        assert!(parts.input.starts_with("<p>Read the input"), "{}", parts.input);
        assert!(parts.output.starts_with("<p>For each field"), "{}", parts.output);
        assert!(parts.notes.starts_with("<h2>Limits</h2>"), "{}", parts.notes);
        assert!(!parts.notes.contains("<h2>Sample input</h2>"), "{}", parts.notes);

        let notes = statement.html_parts(SampleSections::Included, PictureLinks::BESIDE).notes;
        assert!(notes.contains("<h2>Sample input</h2>"), "{notes}");
    }
}
