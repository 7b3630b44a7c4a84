//! What the charts of one picture have in common. Lengths are in pixels.

use plotters::coord::Shift;
use plotters::prelude::{DrawingArea, IntoFont, RGBColor, SVGBackend, Text};

pub(super) const MIN_PAGE_WIDTH: u32 = 760;
/// The height of a title with the line below it.
pub(super) const TITLE_HEIGHT: u32 = 70;
pub(super) const MARGIN: i32 = 20;
/// The colour of text that matters less.
pub(super) const DARK_GREY: RGBColor = RGBColor(90, 90, 90);

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type DrawResult = Result<(), Box<dyn std::error::Error>>;

/// One chart. Those of a picture stand one below another.
pub(super) trait Section {
    fn width(&self) -> u32;
    fn height(&self) -> u32;
    fn draw(&self, area: &Area) -> DrawResult;
}

pub(super) fn draw_title(area: &Area, title: &str, subtitle: &str) -> DrawResult {
    area.draw(&Text::new(title, (MARGIN, 14), ("sans-serif", 26)))?;
    area.draw(&Text::new(
        subtitle,
        (MARGIN, 44),
        ("sans-serif", 15).into_font().color(&DARK_GREY),
    ))?;
    Ok(())
}
