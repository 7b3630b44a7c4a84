//! A chart with a horizontal bar for the speed of each contestant.
//!
//! The bars show speeds and not times. One slow program would otherwise make the bars of all the
//! fast ones too short to compare.

use std::slice;

use plotters::prelude::{BLACK, Color, IntoFont, PathElement, RGBColor, Rectangle, Text};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use textwrap::core::display_width;

use super::canvas::{Area, DARK_GREY, DrawResult, MARGIN, Section, TITLE_HEIGHT, draw_title};
use crate::cli::reports::timings::{figure, gigabytes, without_home};
use crate::programs::bench::ranking::Overall;
use crate::programs::bench::report::{Report, Workload};
use crate::programs::bench::statistics::Interval;

const ENTRY_COLOUR: RGBColor = RGBColor(0, 114, 178);
const REFERENCE_COLOUR: RGBColor = RGBColor(178, 178, 178);

const ROW_HEIGHT: i32 = 26;
const BAR_HEIGHT: i32 = 16;
const WHISKER_HEIGHT: i32 = 8;
const GAP: i32 = 12;
const RANK_WIDTH: i32 = 34;
/// The length of the greatest speed of any run.
const BAR_ROOM: i32 = 440;
const FIGURE_WIDTH: i32 = 76;

const FONT_SIZE: i32 = 16;
/// No letter of the names' monospaced font is wider than this, for each column that it takes.
const LETTER_WIDTH: i32 = 8;
// Longer texts lose their middle. Each limit is in columns of text.
const MAX_NAME_WIDTH: usize = 36;
const MAX_TITLE_WIDTH: usize = 44;
const MAX_REASON_WIDTH: usize = 78;

pub(super) struct BarChart {
    title: String,
    subtitle: String,
    rows: Vec<Row>,
}

struct Row {
    rank: Option<usize>,
    name: String,
    content: RowContent,
}

enum RowContent {
    Bar(Bar),
    /// Why there is no bar.
    Reason(String),
}

/// Speeds are in bytes per second.
struct Bar {
    speed: f64,
    range: Interval,
    speedup: Option<f64>,
    colour: RGBColor,
}

impl BarChart {
    /// Every contestant's speed on one input.
    pub fn of_input(report: &Report, workload: &Workload) -> Self {
        let mut rows = timed_rows(slice::from_ref(workload), |_index| None);
        if report.ranking.is_empty() {
            rows.extend(
                workload
                    .dropped
                    .iter()
                    .map(|dropped| Row::without_bar(&dropped.name, &dropped.reason)),
            );
        }
        let title = format!("Speed on {}", shortened(&workload.name, MAX_TITLE_WIDTH));
        Self { title, subtitle: subtitle(report, "Median"), rows }
    }

    /// Every contestant's speed over all the inputs, with the ranks of the entries.
    pub fn of_ranking(report: &Report) -> Self {
        let rank_of = |index| report.ranking.iter().find(|standing| standing.index == index)?.rank;
        let mut rows = timed_rows(&report.workloads, rank_of);
        for standing in &report.ranking {
            rows.extend(
                standing.reason.as_ref().map(|reason| Row::without_bar(&standing.name, reason)),
            );
        }

        let (inputs, average) = match &report.workloads[..] {
            [only] => (shortened(&only.name, MAX_TITLE_WIDTH), "Median"),
            all => (format!("{} inputs", all.len()), "Geometric mean"),
        };
        Self {
            title: format!("Ranking by speed on {inputs}"),
            subtitle: subtitle(report, average),
            rows,
        }
    }

    fn has_ranks(&self) -> bool {
        self.rows.iter().any(|row| row.rank.is_some())
    }

    fn name_left(&self) -> i32 {
        if self.has_ranks() { MARGIN + RANK_WIDTH + GAP } else { MARGIN }
    }

    fn bar_left(&self) -> i32 {
        let widest_name = self.rows.iter().map(|row| display_width(&row.name)).max().unwrap_or(0);
        self.name_left() + LETTER_WIDTH * widest_name as i32 + GAP
    }

    /// The right edges of the columns for the speed and the speed-up.
    fn figure_edges(&self) -> [i32; 2] {
        let first = self.bar_left() + BAR_ROOM + FIGURE_WIDTH;
        [first, first + FIGURE_WIDTH + GAP]
    }

    fn greatest_speed(&self) -> f64 {
        let speed_of = |row: &Row| match &row.content {
            RowContent::Bar(bar) => bar.range.high,
            RowContent::Reason(_) => 0.0,
        };
        self.rows.iter().map(speed_of).fold(f64::MIN_POSITIVE, f64::max)
    }

    fn draw_headings(&self, area: &Area, y: i32) -> DrawResult {
        let [speed_edge, speedup_edge] = self.figure_edges();
        if self.has_ranks() {
            write(area, "rank", (MARGIN + RANK_WIDTH, y), HPos::Right, DARK_GREY)?;
        }
        write(area, "program", (self.name_left(), y), HPos::Left, DARK_GREY)?;
        write(area, "GB/s", (speed_edge, y), HPos::Right, DARK_GREY)?;
        write(area, "speed-up", (speedup_edge, y), HPos::Right, DARK_GREY)?;

        let below = y + ROW_HEIGHT / 2 - 2;
        Ok(area
            .draw(&PathElement::new([(MARGIN, below), (speedup_edge, below)], REFERENCE_COLOUR))?)
    }

    fn draw_row(&self, area: &Area, row: &Row, y: i32) -> DrawResult {
        if let Some(rank) = row.rank {
            write(area, &rank.to_string(), (MARGIN + RANK_WIDTH, y), HPos::Right, BLACK)?;
        }
        let font = ("monospace", FONT_SIZE)
            .into_font()
            .color(&BLACK)
            .pos(Pos::new(HPos::Left, VPos::Center));
        area.draw(&Text::new(row.name.as_str(), (self.name_left(), y), font))?;

        match &row.content {
            RowContent::Bar(bar) => self.draw_bar(area, bar, y),
            RowContent::Reason(reason) => {
                write(area, reason, (self.bar_left(), y), HPos::Left, DARK_GREY)
            }
        }
    }

    /// Draws the bar, its error bar and its figures.
    fn draw_bar(&self, area: &Area, bar: &Bar, y: i32) -> DrawResult {
        let left = self.bar_left();
        let pixels_per_speed = f64::from(BAR_ROOM) / self.greatest_speed();
        // Even the slowest bar can be seen.
        let x_of = |speed: f64| left + ((speed * pixels_per_speed).round() as i32).max(1);
        let corners = [(left, y - BAR_HEIGHT / 2), (x_of(bar.speed), y + BAR_HEIGHT / 2)];
        area.draw(&Rectangle::new(corners, bar.colour.filled()))?;

        let ends = [x_of(bar.range.low), x_of(bar.range.high)];
        area.draw(&PathElement::new(ends.map(|x| (x, y)), BLACK))?;
        for x in ends {
            area.draw(&PathElement::new(
                [(x, y - WHISKER_HEIGHT / 2), (x, y + WHISKER_HEIGHT / 2)],
                BLACK,
            ))?;
        }

        let [speed_edge, speedup_edge] = self.figure_edges();
        write(area, &gigabytes(bar.speed), (speed_edge, y), HPos::Right, BLACK)?;
        if let Some(speedup) = bar.speedup {
            write(area, &format!("{}x", figure(speedup)), (speedup_edge, y), HPos::Right, BLACK)?;
        }
        Ok(())
    }
}

impl Section for BarChart {
    fn width(&self) -> u32 {
        let [_, right_edge] = self.figure_edges();
        (right_edge + MARGIN) as u32
    }

    fn height(&self) -> u32 {
        let rows_with_headings = self.rows.len() as u32 + 1;
        TITLE_HEIGHT + ROW_HEIGHT as u32 * rows_with_headings + GAP as u32
    }

    fn draw(&self, area: &Area) -> DrawResult {
        draw_title(area, &self.title, &self.subtitle)?;
        let mut y = TITLE_HEIGHT as i32 + ROW_HEIGHT / 2;
        self.draw_headings(area, y)?;
        for row in &self.rows {
            y += ROW_HEIGHT;
            self.draw_row(area, row, y)?;
        }
        Ok(())
    }
}

impl Row {
    fn without_bar(name: &str, reason: &str) -> Self {
        let content = RowContent::Reason(shortened(reason, MAX_REASON_WIDTH));
        Self { rank: None, name: shortened(name, MAX_NAME_WIDTH), content }
    }
}

/// A row for each contestant that was timed on all of `workloads`, with the fastest first.
fn timed_rows(workloads: &[Workload], rank_of: impl Fn(usize) -> Option<usize>) -> Vec<Row> {
    let all = Overall::of_all(workloads);
    let baseline = all.iter().find(|overall| overall.is_baseline());
    let has_entry = all.iter().any(|overall| overall.first.is_entry);

    let mut rows = Vec::new();
    for overall in &all {
        let is_reference = has_entry && !overall.first.is_entry;
        let bar = Bar {
            speed: overall.bytes_per_second(),
            range: overall.speed_range(),
            speedup: baseline.map(|baseline| overall.speedup_over(baseline)),
            colour: if is_reference { REFERENCE_COLOUR } else { ENTRY_COLOUR },
        };
        let name = shortened(&overall.first.name, MAX_NAME_WIDTH);
        rows.push(Row { rank: rank_of(overall.first.index), name, content: RowContent::Bar(bar) });
    }
    rows
}

fn subtitle(report: &Report, average: &str) -> String {
    let mut text = format!("{average}, with the slowest and fastest run; longer is faster.");
    let mut timings = report.workloads.iter().flat_map(|workload| &workload.results);
    if timings.any(|timing| timing.is_entry) {
        text += " Grey bars are for comparison.";
    }
    text
}

fn write(area: &Area, text: &str, at: (i32, i32), anchor: HPos, colour: RGBColor) -> DrawResult {
    let font = ("sans-serif", FONT_SIZE).into_font().color(&colour);
    Ok(area.draw(&Text::new(text, at, font.pos(Pos::new(anchor, VPos::Center))))?)
}

/// `text` without the home folder, and with an ellipsis in place of its middle if it is still wider
/// than `max_width`.
fn shortened(text: &str, max_width: usize) -> String {
    let mut shown = without_home(text);
    let characters: Vec<char> = shown.chars().collect();
    let mut kept = characters.len();
    while display_width(&shown) > max_width {
        kept -= 1;
        let start = &characters[..kept / 2];
        let end = &characters[characters.len() - kept.div_ceil(2)..];
        shown = start.iter().chain(&['…']).chain(end).collect();
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::shortened;

    #[test]
    fn a_long_text_loses_exactly_its_middle() {
        assert_eq!(shortened("abcdefghijk", 11), "abcdefghijk");
        assert_eq!(shortened("abcdefghijk", 6), "ab…ijk");
        assert_eq!(shortened("abcdefghijkl", 7), "abc…jkl");
    }
}
