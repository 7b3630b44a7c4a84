//! Renders each section of a statement by itself, in Markdown.
//!
//! The template of a language has a macro `NAME_section()` for the text of each section, and a
//! macro `heading(NAME)` for its heading. The sections that show a sample have only a heading
//! there.

use minijinja::{State, Value};
use serde::Serialize;

use super::lang::Lang;
use super::markdown::markdown_block;
use super::problem::Problem;
use super::sample::SampleFacts;
use super::story::Story;
use super::template::render_macros;
use crate::model::error::Error;
use crate::model::words::Words;

/// The facts about a judge that change the wording of a statement.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct StatementStyle {
    /// The judge scores each test of a subtask by itself.
    pub points_are_shared: bool,
    /// The statement gives the time limit, because the judge will use that very limit.
    pub states_time: bool,
    /// The judge can make one subtask depend on another.
    pub has_dependencies: bool,
}

/// Which samples a text shows, since some judges show samples themselves. The explanation of the
/// first is there in any case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SampleSections {
    Included,
    /// The judge has a place for just one sample.
    AfterFirst,
    Omitted,
}

/// A part of a statement that has a heading.
pub(super) struct Section {
    heading: String,
    /// Markdown that ends with a line feed.
    pub text: String,
}

/// All of a statement but its title, in the order in which it is shown.
pub(super) struct Sections {
    /// The story and the rules, which have no heading. It ends with a line feed.
    pub description: String,
    pub input: Section,
    pub output: Section,
    limits: Section,
    subtasks: Option<Section>,
    /// The input and the output of each sample.
    samples: Vec<[Section; 2]>,
    explanation: Section,
}

/// The variables that only the templates of statements read.
#[derive(Serialize)]
struct StatementVariables<'a> {
    /// The setter's own opening, in Markdown.
    story: Option<&'a str>,
    words: &'a Words,
    /// The names of the files that a program reads and writes, in place of the standard streams.
    input_file: Option<&'a str>,
    output_file: Option<&'a str>,
    max_cells: u64,
    /// The time limit.
    seconds: String,
    /// The memory limit.
    mebibytes: u64,
    subtasks: Vec<SubtaskFacts>,
    #[serde(flatten)]
    style: StatementStyle,
    /// The sample that is explained, which is the first.
    sample: Option<&'a SampleFacts>,
    sample_count: usize,
}

#[derive(Serialize)]
struct SubtaskFacts {
    points: u32,
    /// The key and the value of each bound that is tighter than the problem's.
    bounds: Vec<(&'static str, u64)>,
    /// The numbers of the subtasks that it depends on.
    needs: Vec<usize>,
}

impl Sections {
    pub fn render(
        problem: &Problem,
        samples: &[SampleFacts],
        style: StatementStyle,
    ) -> Result<Self, Error> {
        let variables = StatementVariables {
            story: problem.story.as_ref().map(Story::markdown),
            words: &problem.words,
            input_file: problem.files.input.as_deref(),
            output_file: problem.files.output.as_deref(),
            max_cells: problem.max_cells,
            seconds: problem.time_limit.as_secs_f64().to_string(),
            mebibytes: problem.memory_in_mebibytes(),
            subtasks: subtask_facts(problem),
            style,
            sample: samples.first(),
            sample_count: samples.len(),
        };
        render_macros(template(problem.lang), problem.shape, variables, |state| {
            Self::from_macros(state, problem, samples)
        })
    }

    fn from_macros(
        state: &mut State,
        problem: &Problem,
        samples: &[SampleFacts],
    ) -> Result<Self, minijinja::Error> {
        let subtasks =
            if problem.has_subtasks() { Some(Section::render(state, "subtasks")?) } else { None };
        Ok(Self {
            description: state.call_macro("description_section", &[])?,
            input: Section::render(state, "input")?,
            output: Section::render(state, "output")?,
            limits: Section::render(state, "limits")?,
            subtasks,
            samples: sample_sections(state, samples)?,
            explanation: Section::render(state, "explanation")?,
        })
    }

    /// Joins all the sections.
    pub fn body(&self, sample: SampleSections) -> String {
        let input_and_output = join(&[&self.input, &self.output]);
        format!("{}\n{input_and_output}\n{}", self.description, self.notes(sample))
    }

    /// Joins the sections that come after the one on the output.
    pub fn notes(&self, sample: SampleSections) -> String {
        let mut sections = vec![&self.limits];
        sections.extend(&self.subtasks);
        let hidden_samples = match sample {
            SampleSections::Included => 0,
            SampleSections::AfterFirst => 1,
            SampleSections::Omitted => self.samples.len(),
        };
        sections.extend(self.samples.iter().skip(hidden_samples).flatten());
        sections.push(&self.explanation);
        join(&sections)
    }
}

impl Section {
    fn render(state: &mut State, name: &str) -> Result<Self, minijinja::Error> {
        let heading = heading(state, name)?;
        let text = state.call_macro(&format!("{name}_section"), &[])?;
        Ok(Self { heading, text })
    }

    fn with_heading(&self) -> String {
        format!("## {}\n\n{}", self.heading, self.text)
    }
}

fn heading(state: &mut State, section: &str) -> Result<String, minijinja::Error> {
    state.call_macro("heading", &[Value::from(section)])
}

/// The headings have numbers if there are several samples.
fn sample_sections(
    state: &mut State,
    samples: &[SampleFacts],
) -> Result<Vec<[Section; 2]>, minijinja::Error> {
    let input_heading = heading(state, "sample_input")?;
    let output_heading = heading(state, "sample_output")?;

    let mut sections = Vec::new();
    for (sample, number) in samples.iter().zip(1..) {
        let suffix = if samples.len() > 1 { format!(" {number}") } else { String::new() };
        let section = |heading: &str, lines: &str| Section {
            heading: format!("{heading}{suffix}"),
            text: markdown_block(lines) + "\n",
        };
        let input = section(&input_heading, &sample.input);
        let output = section(&output_heading, &sample.output);
        sections.push([input, output]);
    }
    Ok(sections)
}

/// Joins `sections`, with their headings and an empty line between them.
fn join(sections: &[&Section]) -> String {
    let texts: Vec<String> = sections.iter().map(|section| section.with_heading()).collect();
    texts.join("\n")
}

fn template(lang: Lang) -> &'static str {
    match lang {
        Lang::En => include_str!("templates/statement.en.md.j2"),
        Lang::ZhCn => include_str!("templates/statement.zh-CN.md.j2"),
        Lang::ZhTw => include_str!("templates/statement.zh-TW.md.j2"),
    }
}

fn subtask_facts(problem: &Problem) -> Vec<SubtaskFacts> {
    let mut facts = Vec::new();
    for subtask in &problem.subtasks {
        let bounds = problem.tighter_bounds(subtask);
        let needs = subtask.needs.numbers();
        facts.push(SubtaskFacts { points: subtask.points, bounds, needs });
    }
    facts
}
