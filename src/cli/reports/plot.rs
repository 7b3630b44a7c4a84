//! Time against size, as an SVG picture with logarithmic axes.

use std::time::Duration;

use bytesize::ByteSize;
use plotters::prelude::*;

use crate::model::error::Error;
use crate::programs::bench::report::Report;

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
const PLOT: (u32, u32) = (680, 480);
const LONGEST_NAME: usize = 32;

/// A contender's name, and its times by bytes.
type Series = (String, Vec<(f64, f64)>);

pub(in crate::cli) fn svg(report: &Report) -> Result<String, Error> {
    let mut series = Vec::<Series>::new();
    for (workload, timing) in report
        .workloads
        .iter()
        .flat_map(|workload| workload.results.iter().map(move |timing| (workload, timing)))
    {
        let name = if timing.cpu_seconds.is_some() {
            timing.name.clone()
        } else {
            format!("{}, {}", timing.name, crate::model::text::count(timing.threads, "thread"))
        };
        let point = (workload.bytes.max(1) as f64, timing.median_seconds);
        match series.iter_mut().find(|(known, _)| *known == name) {
            Some((_, points)) => points.push(point),
            None => series.push((name, vec![point])),
        }
    }
    let mut svg = String::new();
    draw(&series, &super::timings::machine(&report.machine), &mut svg)
        .map_err(|cause| Error::io("draw the plot", std::io::Error::other(cause.to_string())))?;
    Ok(svg)
}

fn draw(
    series: &[Series],
    machine: &str,
    svg: &mut String,
) -> Result<(), Box<dyn std::error::Error>> {
    let span = |of: fn(&(f64, f64)) -> f64| {
        series
            .iter()
            .flat_map(|(_, points)| points)
            .map(of)
            .fold((f64::MAX, 1e-9), |(low, high): (f64, f64), value| {
                (low.min(value), high.max(value))
            })
    };
    let decades = |(low, high): (f64, f64)| {
        10f64.powf(low.min(high).log10().floor())..10f64.powf(high.log10().floor() + 1.0)
    };
    let (least, most) = span(|point| point.0);
    let sizes = if most / least >= 10.0 { least / 1.3..most * 1.3 } else { decades((least, most)) };

    let page =
        SVGBackend::with_string(svg, (PLOT.0 + 260, PLOT.1.max(100 + 24 * series.len() as u32)))
            .into_drawing_area();
    page.fill(&WHITE)?;
    page.draw(&Text::new("Wall time against input size", (20, 16), ("sans-serif", 24)))?;
    page.draw(&Text::new(
        format!("Median of several runs; {machine}"),
        (20, 44),
        ("sans-serif", 15),
    ))?;
    let (left, legend) = page.split_horizontally(PLOT.0);
    let mut chart = ChartBuilder::on(&left);
    let chart = chart.margin(15).margin_top(75).x_label_area_size(50).y_label_area_size(80);
    let mut chart =
        chart.build_cartesian_2d(sizes.log_scale(), decades(span(|point| point.1)).log_scale())?;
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
    for (index, (name, points)) in series.iter().enumerate() {
        // Once the colours are used up, the marks are hollow.
        let line = COLOURS[index % COLOURS.len()].stroke_width(2);
        let (mark, y) =
            (if index < COLOURS.len() { line.filled() } else { line }, 90 + 24 * index as i32);
        chart.draw_series(LineSeries::new(points.iter().copied(), line))?;
        chart.draw_series(points.iter().map(|&point| Circle::new(point, 4, mark)))?;
        legend.draw(&PathElement::new([(0, y), (28, y)], line))?;
        legend.draw(&Circle::new((14, y), 4, mark))?;
        let shown: String =
            name.chars().skip(name.chars().count().saturating_sub(LONGEST_NAME)).collect();
        legend.draw(&Text::new(shown, (36, y - 6), ("sans-serif", 16)))?;
    }
    Ok(page.present()?)
}
