//! Time against size, with logarithmic axes: a grid with a panel for each shape, and a legend.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use bytesize::ByteSize;
use plotters::prelude::{
    ChartBuilder, Circle, Color, ErrorBar, IntoLogRange, LineSeries, PathElement, RGBColor,
    ShapeStyle, TRANSPARENT, Text,
};

use super::canvas::{Area, DrawResult, MIN_PAGE_WIDTH, Section, TITLE_HEIGHT, draw_title};
use crate::cli::reports::timings::without_home;
use crate::programs::bench::report::{Report, Timing};
use crate::programs::bench::series::{Point, ShapeTimings, by_shape};

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 0, 0),
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

const PANEL_WIDTH: u32 = 560;
const PANEL_HEIGHT: u32 = 400;
const MAX_PANEL_COLUMNS: usize = 2;
/// A longer name of a shape is cut at its start.
const MAX_CAPTION_CHARS: usize = 40;

const GAP_ABOVE_LEGEND: u32 = 12;
const GAP_BELOW_LEGEND: u32 = 8;
const LEGEND_LINE_HEIGHT: u32 = 22;
/// The part of the page's width that the legend's margins and sample lines take.
const LEGEND_MARGINS: u32 = 90;
/// No letter of the legend's monospaced font is wider than this, for each column that it takes.
const LEGEND_LETTER_WIDTH: u32 = 9;

/// The lines of each contestant's name, by the contestant's index.
type Legend = BTreeMap<usize, Vec<String>>;

pub(super) struct LineChart<'a> {
    report: &'a Report,
    shapes: Vec<ShapeTimings<'a>>,
    columns: usize,
    rows: usize,
    legend: Legend,
}

impl<'a> LineChart<'a> {
    pub fn new(report: &'a Report) -> Self {
        let shapes = by_shape(&report.workloads);
        let columns = shapes.len().clamp(1, MAX_PANEL_COLUMNS);
        let rows = shapes.len().div_ceil(columns).max(1);
        let mut chart = Self { report, shapes, columns, rows, legend: Legend::new() };
        chart.legend = legend(report, chart.width());
        chart
    }

    /// Whether every line has a colour of its own.
    pub fn has_enough_colours(&self) -> bool {
        self.legend.len() <= COLOURS.len()
    }

    fn grid_height(&self) -> u32 {
        PANEL_HEIGHT * self.rows as u32
    }

    fn legend_top(&self) -> u32 {
        TITLE_HEIGHT + self.grid_height() + GAP_ABOVE_LEGEND
    }
}

impl Section for LineChart<'_> {
    fn width(&self) -> u32 {
        MIN_PAGE_WIDTH.max(PANEL_WIDTH * self.columns as u32)
    }

    fn height(&self) -> u32 {
        let legend_lines: usize = self.legend.values().map(Vec::len).sum();
        self.legend_top() + LEGEND_LINE_HEIGHT * legend_lines as u32 + GAP_BELOW_LEGEND
    }

    fn draw(&self, area: &Area) -> DrawResult {
        draw_title(
            area,
            "Wall time against input size",
            "Median, least and greatest; lower is faster",
        )?;

        let grid = area.clone().shrink((0, TITLE_HEIGHT), (self.width(), self.grid_height()));
        // All panels have the same axis of time, so that they can be compared.
        let time_axis = time_axis(self.report);
        for (timings, panel) in self.shapes.iter().zip(grid.split_evenly((self.rows, self.columns)))
        {
            draw_panel(&panel, timings, time_axis.clone(), &self.legend)?;
        }
        draw_legend(area, &self.legend, self.legend_top())
    }
}

fn all_timings(report: &Report) -> impl Iterator<Item = &Timing> {
    report.workloads.iter().flat_map(|workload| &workload.results)
}

/// How one contestant is drawn.
struct Pen {
    line: ShapeStyle,
    mark: ShapeStyle,
}

impl Pen {
    /// The pen of the contestant at `index`. Once the colours are used up, the marks are hollow.
    fn of(index: usize, legend: &Legend) -> Self {
        // A contestant that was never timed takes no colour.
        let index = legend.range(..index).count();
        let line = COLOURS[index % COLOURS.len()].stroke_width(2);
        let pass_through_colours = index / COLOURS.len();
        let mark = if pass_through_colours.is_multiple_of(2) { line.filled() } else { line };
        Self { line, mark }
    }
}

/// Breaks the name of each contestant that was timed into lines that fit the page.
fn legend(report: &Report, page_width: u32) -> Legend {
    let columns = ((page_width - LEGEND_MARGINS) / LEGEND_LETTER_WIDTH) as usize;
    let mut legend = Legend::new();
    for timing in all_timings(report) {
        let name = without_home(&timing.name);
        let lines = textwrap::wrap(&name, columns);
        legend.insert(timing.index, lines.into_iter().map(String::from).collect());
    }
    legend
}

/// Draws a sample of each contestant's line and mark, with its name to the right.
fn draw_legend(page: &Area, legend: &Legend, top: u32) -> DrawResult {
    let mut y = top as i32;
    for (&index, lines) in legend {
        let pen = Pen::of(index, legend);
        page.draw(&PathElement::new([(24, y), (56, y)], pen.line))?;
        page.draw(&Circle::new((40, y), 4, pen.mark))?;
        for line in lines {
            page.draw(&Text::new(line.as_str(), (66, y - 6), ("monospace", 17)))?;
            y += LEGEND_LINE_HEIGHT as i32;
        }
    }
    Ok(())
}

/// Draws a line through each contestant's medians, with bars from its least to its greatest times.
fn draw_panel(
    panel: &Area,
    timings: &ShapeTimings,
    time_axis: Range<f64>,
    legend: &Legend,
) -> DrawResult {
    const BAR_CAP_WIDTH: u32 = 9;

    let mut chart = ChartBuilder::on(panel)
        .caption(caption(timings.shape), ("sans-serif", 20))
        .margin(10)
        .margin_right(30)
        .x_label_area_size(50)
        .y_label_area_size(80)
        .build_cartesian_2d(size_axis(timings).log_scale(), time_axis.log_scale())?;
    chart
        .configure_mesh()
        .x_desc("Input size")
        .y_desc("Wall time")
        .x_labels(6)
        .y_labels(8)
        .label_style(("sans-serif", 16))
        .light_line_style(TRANSPARENT)
        .x_label_formatter(&|&bytes| size_label(bytes))
        .y_label_formatter(&|&seconds| time_label(seconds))
        .draw()?;

    for series in &timings.series {
        let pen = Pen::of(series.index, legend);
        let medians = series.points.iter().map(|point| (x_of(point), point.timing.median_seconds));
        chart.draw_series(LineSeries::new(medians, pen.line))?;

        chart.draw_series(series.points.iter().map(|point| {
            ErrorBar::new_vertical(
                x_of(point),
                point.timing.min_seconds,
                point.timing.median_seconds,
                point.timing.max_seconds,
                pen.mark.stroke_width(1),
                BAR_CAP_WIDTH,
            )
        }))?;
    }
    Ok(())
}

/// The end of a shape's name. That name may be a path, whose end says the most.
fn caption(shape: &str) -> String {
    let shape = without_home(shape);
    let excess = shape.chars().count().saturating_sub(MAX_CAPTION_CHARS);
    shape.chars().skip(excess).collect()
}

/// The size of a point's input. A logarithmic axis has no place for 0.
fn x_of(point: &Point) -> f64 {
    point.bytes.max(1) as f64
}

fn size_label(bytes: f64) -> String {
    ByteSize(bytes.round() as u64).display().si().to_string().replace(".0", "")
}

fn time_label(seconds: f64) -> String {
    format!("{:.0?}", Duration::from_nanos((seconds * 1e9).round() as u64))
}

fn time_axis(report: &Report) -> Range<f64> {
    let seconds = all_timings(report).flat_map(|timing| [timing.min_seconds, timing.max_seconds]);
    widen_to_powers_of_ten(span(seconds))
}

/// Sizes that span about a power of ten or more get a small margin. Closer ones get a whole power
/// of ten, so that the axis has labels.
fn size_axis(timings: &ShapeTimings) -> Range<f64> {
    const WIDE_RATIO: f64 = 9.0;
    const MARGIN_FACTOR: f64 = 1.3;

    let points = timings.series.iter().flat_map(|series| &series.points);
    let sizes = span(points.map(x_of));
    if sizes.end / sizes.start >= WIDE_RATIO {
        sizes.start / MARGIN_FACTOR..sizes.end * MARGIN_FACTOR
    } else {
        widen_to_powers_of_ten(sizes)
    }
}

/// From the least to the greatest of some numbers above 0. Without any, both ends are tiny.
fn span(values: impl Iterator<Item = f64>) -> Range<f64> {
    const TINY: f64 = 1e-9;

    let mut least = f64::MAX;
    let mut greatest = TINY;
    for value in values {
        least = least.min(value);
        greatest = greatest.max(value);
    }
    least.min(greatest)..greatest
}

fn widen_to_powers_of_ten(range: Range<f64>) -> Range<f64> {
    let low_power = range.start.log10().floor();
    let high_power = range.end.log10().floor() + 1.0;
    10f64.powf(low_power)..10f64.powf(high_power)
}
