//! Renders each section of a statement by itself, in Markdown.
//!
//! The template of a language has a macro `NAME_section()` for the text of each section, and a
//! macro `heading(NAME)` for its heading.

use minijinja::{State, Value};
use serde::Serialize;

use super::lang::Lang;
use super::markdown::embeddable_story;
use super::problem::Problem;
use super::sample::SampleFacts;
use super::template::render_macros;
use crate::model::error::Error;

/// The facts about a judge that change the wording of a statement.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct StatementStyle {
    /// The judge scores each test of a subtask by itself.
    pub points_are_shared: bool,
    /// The statement gives the time limit, because the judge will use that very limit.
    pub states_time: bool,
}

/// Whether a text has the sections with the sample's input and output. Some judges show the sample
/// themselves. The explanation of the sample is there in either case.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SampleSections {
    Included,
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
    sample_input: Section,
    sample_output: Section,
    explanation: Section,
}

/// The variables that only the templates of statements read.
#[derive(Serialize)]
struct StatementVariables<'a> {
    /// The setter's own opening, in Markdown.
    story: Option<String>,
    max_cells: u64,
    /// The time limit.
    seconds: String,
    /// The memory limit.
    mebibytes: u64,
    subtasks: Vec<SubtaskFacts>,
    #[serde(flatten)]
    style: StatementStyle,
    sample: &'a SampleFacts,
}

#[derive(Serialize)]
struct SubtaskFacts {
    points: u32,
    /// The key and the value of each bound that is tighter than the problem's.
    bounds: Vec<(&'static str, u64)>,
}

impl Sections {
    pub fn render(
        problem: &Problem,
        sample: &SampleFacts,
        style: StatementStyle,
    ) -> Result<Self, Error> {
        let variables = StatementVariables {
            story: problem.story.as_deref().map(embeddable_story).transpose()?,
            max_cells: problem.max_cells,
            seconds: problem.time_limit.as_secs_f64().to_string(),
            mebibytes: problem.memory_in_mebibytes(),
            subtasks: subtask_facts(problem),
            style,
            sample,
        };
        render_macros(template(problem.lang), problem.shape, variables, |state| {
            Self::from_macros(state, problem)
        })
    }

    fn from_macros(state: &mut State, problem: &Problem) -> Result<Self, minijinja::Error> {
        let subtasks =
            if problem.has_subtasks() { Some(Section::render(state, "subtasks")?) } else { None };
        Ok(Self {
            description: state.call_macro("description_section", &[])?,
            input: Section::render(state, "input")?,
            output: Section::render(state, "output")?,
            limits: Section::render(state, "limits")?,
            subtasks,
            sample_input: Section::render(state, "sample_input")?,
            sample_output: Section::render(state, "sample_output")?,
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
        if sample == SampleSections::Included {
            sections.push(&self.sample_input);
            sections.push(&self.sample_output);
        }
        sections.push(&self.explanation);
        join(&sections)
    }
}

impl Section {
    fn render(state: &mut State, name: &str) -> Result<Self, minijinja::Error> {
        let heading = state.call_macro("heading", &[Value::from(name)])?;
        let text = state.call_macro(&format!("{name}_section"), &[])?;
        Ok(Self { heading, text })
    }

    fn with_heading(&self) -> String {
        format!("## {}\n\n{}", self.heading, self.text)
    }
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
        facts.push(SubtaskFacts { points: subtask.points, bounds });
    }
    facts
}
