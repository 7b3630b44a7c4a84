//! A problem's statement, which is true of its format and limits.

use serde::Serialize;

use super::lang::Lang;
use super::problem::Problem;
use super::{markup, pdf, render};
use crate::bugs::grid::{Cell, Grid, at, input_text};
use crate::bugs::wrong::Solution;
use crate::engine::{Role, roles};
use crate::model::error::Error;
use crate::model::format::{Format, Puzzle};

/// The parts of a statement, for judges that have a box for each.
#[derive(Clone, Copy)]
pub(crate) enum StatementPart {
    Story,
    Input,
    Output,
    /// The limits, any subtasks, any sample and its explanation.
    Notes,
}

/// What a statement must know of its judge.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct StatementStyle {
    /// The judge scores each test of a subtask by itself.
    pub points_are_shared: bool,
    /// The time limit is the one that the judge will use.
    pub states_time: bool,
}

/// No other part of a statement has a control character.
const STORY_MARK: &str = "\u{1}";

pub(crate) struct Statement {
    title: String,
    lang: Lang,
    /// The setter's own opening, in Markdown. Both texts below have [`STORY_MARK`] in its place.
    story: Option<String>,
    markdown: String,
    /// For judges that show the sample by themselves.
    without_sample: String,
    pub sample_input: String,
    pub sample_output: String,
}

#[derive(Serialize)]
struct Context<'a> {
    title: &'a str,
    story: Option<&'a str>,
    max_cells: u64,
    seconds: String,
    mebibytes: u64,
    subtasks: Vec<SubtaskFacts>,
    #[serde(flatten)]
    style: StatementStyle,
    show_sample: bool,
    sample: &'a Sample,
}

#[derive(Serialize)]
struct SubtaskFacts {
    points: u32,
    /// Those that are tighter than the problem's.
    bounds: Vec<(&'static str, u64)>,
}

#[derive(Default, Serialize)]
struct Sample {
    input: String,
    output: String,
    fields: usize,
    /// The cell of the first field that is explained: the safe one with the most mines around it.
    row: usize,
    col: usize,
    mines: usize,
    is_mine: bool,
    working: usize,
    failed: usize,
    detected: usize,
    undetected: usize,
}

impl Sample {
    fn of(problem: &Problem, fields: &[Grid]) -> Self {
        let (shape, text) =
            (problem.shape, |bytes: Vec<u8>| String::from_utf8_lossy(&bytes).into_owned());
        let (input, output) =
            (text(input_text(shape.format, fields)), text(Solution::right(shape).output(fields)));
        let mut sample = Self { input, output, fields: fields.len(), ..Self::default() };
        let Some(grid) = fields.first() else { return sample };
        if shape.description().puzzle == Puzzle::Detector {
            let text = input_text(Format::Detector, &fields[..1]);
            let roles =
                roles(&text[text.len() - grid.cells.len() * 2..], grid.cols, shape.description())
                    .concat();
            let count = |role| roles.iter().filter(|&&other| other == role).count();
            [sample.working, sample.failed, sample.detected, sample.undetected] =
                [Role::Working, Role::Failed, Role::Detected, Role::Undetected].map(count);
            return sample;
        }
        let mines = |cell| {
            shape
                .description()
                .neighbours
                .offsets()
                .iter()
                .filter_map(|&step| grid.step(cell, step))
                .filter(|&near| grid[near] == Cell::Mine)
                .count()
        };
        let cell = grid
            .places()
            .filter(|&cell| grid[cell] != Cell::Mine)
            .min_by_key(|&cell| std::cmp::Reverse(mines(cell)))
            .unwrap_or(at(0, 0));
        Self {
            row: cell.row + 1,
            col: cell.col + 1,
            mines: mines(cell),
            is_mine: grid[cell] == Cell::Mine,
            ..sample
        }
    }
}

impl Statement {
    pub fn new(problem: &Problem, sample: &[Grid], style: StatementStyle) -> Result<Self, Error> {
        let template = match problem.lang {
            Lang::En => include_str!("templates/statement.en.md.j2"),
            Lang::ZhCn => include_str!("templates/statement.zh-CN.md.j2"),
            Lang::ZhTw => include_str!("templates/statement.zh-TW.md.j2"),
        };
        let sample = Sample::of(problem, sample);
        let markdown = |show_sample| {
            let subtasks = problem.subtasks.iter().map(|subtask| SubtaskFacts {
                points: subtask.points,
                bounds: problem.tighter_bounds(subtask),
            });
            let context = Context {
                title: &problem.title,
                story: problem.story.as_ref().map(|_| STORY_MARK),
                max_cells: problem.max_cells,
                seconds: problem.time_limit.as_secs_f64().to_string(),
                mebibytes: problem.memory >> 20,
                subtasks: subtasks.collect(),
                style,
                show_sample,
                sample: &sample,
            };
            render(template, problem.shape, context)
        };
        let (markdown, without_sample) = (markdown(true)?, markdown(false)?);
        Ok(Self {
            title: problem.title.clone(),
            lang: problem.lang,
            story: problem.story.as_deref().map(markup::embeddable).transpose()?,
            markdown,
            without_sample,
            sample_input: sample.input,
            sample_output: sample.output,
        })
    }

    fn with_story(&self, text: &str) -> String {
        text.replace(STORY_MARK, self.story.as_deref().unwrap_or_default())
    }

    pub fn markdown(&self) -> String {
        self.with_story(&self.markdown)
    }

    fn marked_body(&self, with_sample: bool) -> &str {
        let markdown = if with_sample { &self.markdown } else { &self.without_sample };
        markdown.split_once("\n\n").map_or("", |(_, body)| body)
    }

    /// All but the title.
    pub fn body(&self, with_sample: bool) -> String {
        self.with_story(self.marked_body(with_sample))
    }

    /// For Kattis, which adds the sample.
    pub fn latex(&self) -> String {
        format!("{}\n\n{}", markup::problem_name(&self.title), markup::latex(&self.body(false)))
    }

    pub fn html_page(&self) -> String {
        let (lang, body) = (self.lang, markup::html(&self.markdown()));
        let title = markup::html_text(&self.title);
        let style = "body { max-width: 46em; margin: 2em auto; padding: 0 1em; font: 1em/1.5 sans-serif } \
            pre { background: #f3f3f3; padding: 0.5em 1em; break-inside: avoid }";
        format!(
            "<!DOCTYPE html>\n<html lang=\"{lang}\">\n<head><meta charset=\"utf-8\"><title>{title}</title><style>{style}</style></head>\n<body>\n{body}</body>\n</html>\n"
        )
    }

    pub fn html_part(&self, part: StatementPart, with_sample: bool) -> String {
        // Any sample, which could hold such a line, comes after the first three headings.
        let text =
            self.marked_body(with_sample).splitn(4, "\n## ").nth(part as usize).unwrap_or_default();
        markup::html(&match part {
            StatementPart::Story => self.with_story(text),
            StatementPart::Input | StatementPart::Output => {
                text.split_once('\n').map_or("", |(_, rest)| rest).to_owned()
            }
            StatementPart::Notes => format!("## {text}"),
        })
    }

    pub fn pdf(&self) -> Vec<u8> {
        pdf::from_markdown(&self.markdown(), self.lang)
    }
}
