//! Time against size, as an SVG picture with logarithmic axes and a panel for each shape.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use bytesize::ByteSize;
use plotters::prelude::*;

use crate::model::error::Error;
use crate::programs::bench::report::{Report, Series, by_shape};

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
/// The size of one shape's panel, and the heights of the title and of a line of the legend, in pixels.
const PANEL: (u32, u32) = (560, 400);
const TITLE: u32 = 70;
const LEGEND_LINE: u32 = 22;
/// No letter of the legend's monospaced font is wider than this, for each column that it takes.
const LETTER: u32 = 9;

type Area<'a> = DrawingArea<SVGBackend<'a>, plotters::coord::Shift>;
type Drawn = Result<(), Box<dyn std::error::Error>>;

pub(in crate::cli) fn svg(report: &Report) -> Result<String, Error> {
    let mut svg = String::new();
    draw(report, &mut svg)
        .map_err(|cause| Error::io("draw the plot", std::io::Error::other(cause.to_string())))?;
    Ok(svg)
}

/// The styles of a contestant's line and of its marks. Once the colours are used up, the marks are hollow.
fn styles(index: usize) -> (ShapeStyle, ShapeStyle) {
    let line = COLOURS[index % COLOURS.len()].stroke_width(2);
    (line, if (index / COLOURS.len()).is_multiple_of(2) { line.filled() } else { line })
}

fn draw(report: &Report, svg: &mut String) -> Drawn {
    let shapes = by_shape(&report.workloads);
    let columns = shapes.len().clamp(1, 2);
    let (rows, width) =
        (shapes.len().div_ceil(columns).max(1), (PANEL.0 * columns as u32).max(760));
    let timings = report.workloads.iter().flat_map(|workload| &workload.results);
    let wrapped = |name| textwrap::wrap(name, ((width - 90) / LETTER) as usize);
    let legend: BTreeMap<usize, _> =
        timings.map(|timing| (timing.index, wrapped(&*timing.name))).collect();
    let (mut y, lines) =
        (TITLE + PANEL.1 * rows as u32 + 12, legend.values().map(Vec::len).sum::<usize>());

    let page = SVGBackend::with_string(svg, (width, y + LEGEND_LINE * lines as u32 + 8))
        .into_drawing_area();
    page.fill(&WHITE)?;
    page.draw(&Text::new("Wall time against input size", (20, 14), ("sans-serif", 26)))?;
    let method =
        format!("Median, least and greatest; {}", super::timings::machine(&report.machine));
    page.draw(&Text::new(method, (20, 44), ("sans-serif", 15)))?;
    let panels = page
        .clone()
        .shrink((0, TITLE), (width, PANEL.1 * rows as u32))
        .split_evenly((rows, columns));
    let seconds = span(
        report
            .workloads
            .iter()
            .flat_map(|workload| &workload.results)
            .flat_map(|timing| [timing.min_seconds, timing.max_seconds]),
    );
    for ((shape, all), panel) in shapes.iter().zip(&panels) {
        draw_panel(panel, shape, all, decades(seconds))?;
    }
    for (&index, lines) in &legend {
        let (line, mark) = styles(index);
        page.draw(&PathElement::new([(24, y as i32), (56, y as i32)], line))?;
        page.draw(&Circle::new((40, y as i32), 4, mark))?;
        for text in lines {
            page.draw(&Text::new(&**text, (66, y as i32 - 6), ("monospace", 17)))?;
            y += LEGEND_LINE;
        }
    }
    Ok(page.present()?)
}

/// The least and the greatest of some numbers above 0.
fn span(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let (low, high) = values
        .fold((f64::MAX, 1e-9), |(low, high): (f64, f64), value| (low.min(value), high.max(value)));
    (low.min(high), high)
}

fn decades((low, high): (f64, f64)) -> Range<f64> {
    10f64.powf(low.log10().floor())..10f64.powf(high.log10().floor() + 1.0)
}

fn draw_panel(panel: &Area, shape: &str, all: &[Series], seconds: Range<f64>) -> Drawn {
    let (least, most) = span(all.iter().flatten().map(|&(bytes, _)| bytes.max(1) as f64));
    let sizes = if most / least >= 9.0 { least / 1.3..most * 1.3 } else { decades((least, most)) };
    let title: String = shape.chars().skip(shape.chars().count().saturating_sub(40)).collect();
    let mut chart = ChartBuilder::on(panel);
    let chart = chart
        .caption(title, ("sans-serif", 20))
        .margin(10)
        .margin_right(30)
        .x_label_area_size(50)
        .y_label_area_size(80);
    let mut chart = chart.build_cartesian_2d(sizes.log_scale(), seconds.log_scale())?;
    chart
        .configure_mesh()
        .x_desc("Input size")
        .y_desc("Wall time")
        .x_labels(6)
        .y_labels(8)
        .label_style(("sans-serif", 16))
        .light_line_style(TRANSPARENT)
        .x_label_formatter(&|&bytes| {
            ByteSize(bytes.round() as u64).display().si().to_string().replace(".0", "")
        })
        .y_label_formatter(&|&seconds| {
            format!("{:.0?}", Duration::from_nanos((seconds * 1e9).round() as u64))
        })
        .draw()?;
    for series in all {
        let (line, mark) = styles(series[0].1.index);
        let points = || series.iter().map(|&(bytes, timing)| (bytes.max(1) as f64, timing));
        chart.draw_series(LineSeries::new(
            points().map(|(bytes, timing)| (bytes, timing.median_seconds)),
            line,
        ))?;
        chart.draw_series(points().map(|(bytes, timing)| {
            ErrorBar::new_vertical(
                bytes,
                timing.min_seconds,
                timing.median_seconds,
                timing.max_seconds,
                mark.stroke_width(1),
                9,
            )
        }))?;
    }
    Ok(())
}
