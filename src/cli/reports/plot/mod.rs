//! The picture of a benchmark, as SVG.
//!
//! With one size, each input has a chart of `bars`. With several, any ranking has one, and a chart
//! of `lines` shows the time against the size.

mod bars;
mod canvas;
mod lines;

use plotters::prelude::{IntoDrawingArea, IntoFont, SVGBackend, Text, WHITE};

use self::bars::BarChart;
use self::canvas::{DARK_GREY, DrawResult, MARGIN, MIN_PAGE_WIDTH, Section};
use self::lines::LineChart;
use super::timings::describe_machine;
use crate::model::error::Error;
use crate::programs::bench::report::Report;

/// The height of the last line, which names the machine.
const FOOTER_HEIGHT: u32 = 34;

pub(in crate::cli) fn svg(report: &Report) -> Result<String, Error> {
    let mut svg = String::new();
    draw(report, &mut svg)
        .map_err(|cause| Error::io("draw the plot", std::io::Error::other(cause.to_string())))?;
    Ok(svg)
}

fn sections(report: &Report) -> Vec<Box<dyn Section + '_>> {
    let workloads = &report.workloads;
    let is_contest = !report.ranking.is_empty();
    let mut sections: Vec<Box<dyn Section>> = Vec::new();
    if is_contest {
        sections.push(Box::new(BarChart::of_ranking(report)));
        if workloads.len() == 1 {
            return sections;
        }
    }

    let has_one_size = workloads.windows(2).all(|pair| pair[0].shape != pair[1].shape);
    if has_one_size {
        for workload in workloads {
            sections.push(Box::new(BarChart::of_input(report, workload)));
        }
        return sections;
    }
    let lines = LineChart::new(report);
    // The lines of a large contest could not be told apart.
    if !is_contest || lines.has_enough_colours() {
        sections.push(Box::new(lines));
    }
    sections
}

fn draw(report: &Report, svg: &mut String) -> DrawResult {
    let sections = sections(report);
    let width = sections.iter().map(|section| section.width()).fold(MIN_PAGE_WIDTH, u32::max);
    let height: u32 = sections.iter().map(|section| section.height()).sum();

    let page = SVGBackend::with_string(svg, (width, height + FOOTER_HEIGHT)).into_drawing_area();
    page.fill(&WHITE)?;
    let mut top = 0;
    for section in &sections {
        section.draw(&page.clone().shrink((0, top), (width, section.height())))?;
        top += section.height();
    }

    let font = ("sans-serif", 14).into_font().color(&DARK_GREY);
    page.draw(&Text::new(describe_machine(&report.machine), (MARGIN, top as i32 + 8), font))?;
    Ok(page.present()?)
}
