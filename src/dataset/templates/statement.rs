//! A problem's statement, which is true of its format and limits.

use serde::Serialize;

use super::{markup, pdf, render};
use crate::dataset::grid::{Cell, Grid, at, input_text};
use crate::dataset::lang::Lang;
use crate::dataset::problem::Problem;
use crate::dataset::wrong::Solution;
use crate::engine::{Role, roles};
use crate::model::error::Error;
use crate::model::format::{FormatSpec, Puzzle};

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

pub(crate) struct Statement {
    title: String,
    lang: Lang,
    markdown: String,
    /// For judges that show the sample by themselves.
    without_sample: String,
    pub sample_input: String,
    pub sample_output: String,
}

#[derive(Serialize)]
struct Context<'a> {
    title: &'a str,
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
            let text = input_text(FormatSpec::DETECTOR, &fields[..1]);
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
            Lang::En => include_str!("statement.en.md.j2"),
            Lang::ZhCn => include_str!("statement.zh-CN.md.j2"),
            Lang::ZhTw => include_str!("statement.zh-TW.md.j2"),
        };
        let sample = Sample::of(problem, sample);
        let markdown = |show_sample| {
            let subtasks = problem.subtasks.iter().map(|subtask| SubtaskFacts {
                points: subtask.points,
                bounds: problem.tighter_bounds(subtask),
            });
            let context = Context {
                title: &problem.title,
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
            markdown,
            without_sample,
            sample_input: sample.input,
            sample_output: sample.output,
        })
    }

    pub fn markdown(&self) -> &str {
        &self.markdown
    }

    /// All but the title.
    pub fn body(&self, with_sample: bool) -> &str {
        let markdown = if with_sample { &self.markdown } else { &self.without_sample };
        markdown.split_once("\n\n").map_or("", |(_, body)| body)
    }

    /// For Kattis, which adds the sample.
    pub fn latex(&self) -> String {
        format!("{}\n\n{}", markup::problem_name(&self.title), markup::latex(self.body(false)))
    }

    pub fn html_page(&self) -> String {
        let (lang, body) = (self.lang, markup::html(&self.markdown));
        format!(
            "<!DOCTYPE html>\n<html lang=\"{lang}\">\n<head><meta charset=\"utf-8\"></head>\n<body>\n{body}</body>\n</html>\n"
        )
    }

    pub fn html_part(&self, part: StatementPart, with_sample: bool) -> String {
        // Any sample, which could hold such a line, comes after the first three headings.
        let text = self.body(with_sample).splitn(4, "\n## ").nth(part as usize).unwrap_or_default();
        markup::html(&match part {
            StatementPart::Story => text.to_owned(),
            StatementPart::Input | StatementPart::Output => {
                text.split_once('\n').map_or("", |(_, rest)| rest).to_owned()
            }
            StatementPart::Notes => format!("## {text}"),
        })
    }

    pub fn pdf(&self) -> Vec<u8> {
        pdf::from_text(&markup::plain_text(&self.markdown), self.lang)
    }
}
