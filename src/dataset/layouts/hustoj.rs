//! HUSTOJ: one XML file in FPS 1.2, which QDUOJ reads too.
//!
//! Tests run in the order of their names. Those whose names agree up to the first dot are one
//! subtask, which is worth the sum of the points in their square brackets.

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::caps::Caps;
use super::{Container, DataFile, OnlineJudge, Package, Packed, Scoring, in_and_out};
use crate::jobs::check::Compare;
use crate::model::error::Error;
use crate::statement::SampleSections;

const DOCUMENT: &str = "problem.xml";

pub(super) static JUDGE: OnlineJudge = OnlineJudge {
    name: "hustoj",
    compare: Compare::Hustoj,
    caps: Caps { points_total_100: true, zero_points: false, ..Caps::NONE },
    scoring: Scoring::Summed,
    document: Some("xml"),
    pack,
    ..OnlineJudge::USUAL
};

fn pack(package: &Package) -> Result<Packed, Error> {
    let [digits, group_digits] = [package.tests.len().max(10), package.problem.subtasks.len()]
        .map(|count| count.to_string().len());
    let name = |(test, number): (&super::PackedTest, usize)| match test.subtask.zip(test.points) {
        Some((subtask, points)) => format!("s{subtask:0group_digits$}.{number:0digits$}[{points}]"),
        None => format!("{number:0digits$}"),
    };
    let names: Vec<String> = package.tests.iter().zip(1..).map(name).collect();
    let what = if *package.container == Container::Folder { DOCUMENT } else { "the file" };
    let mode = if package.problem.subtasks.is_empty() {
        ""
    } else {
        " Subtasks need OJ_OI_MODE=1, which is the default."
    };
    Ok(Packed {
        test_paths: names.iter().map(|name| in_and_out(&format!("{DOCUMENT}/{name}"))).collect(),
        tests_are_embedded: true,
        files: vec![DataFile::new(DOCUMENT, document(package, &names).map_err(Error::write)?)],
        upload: format!(
            "Import {what} on the administrator's page for importing problems.{mode} The time limit is meant for each test, \
             but by default HUSTOJ applies it to all tests together. Set OJ_TIME_LIMIT_TO_TOTAL=0, or raise the limit to {} s.",
            package.problem.time_limit.saturating_mul(package.tests.len() as u32).as_secs_f64()
        ),
        ..Packed::default()
    })
}

fn document(package: &Package, names: &[String]) -> std::io::Result<Vec<u8>> {
    let (problem, statement) = (package.problem, package.statement);
    // The sample would become a test worth 10 points more, so with subtasks it is only shown.
    let is_scored = !problem.subtasks.is_empty();
    let item = |writer: &mut Writer<Vec<u8>>| {
        let mut element = |tag: &str, attribute: Option<(&str, &str)>, text: &str| {
            writer
                .create_element(tag)
                .with_attributes(attribute)
                .write_text_content(BytesText::new(text))
                .map(drop)
        };
        element("title", None, &problem.title)?;
        match problem.time_limit.subsec_millis() {
            0 => element(
                "time_limit",
                Some(("unit", "s")),
                &problem.time_limit.as_secs().to_string(),
            )?,
            _ => element(
                "time_limit",
                Some(("unit", "ms")),
                &problem.time_limit.as_millis().to_string(),
            )?,
        }
        element("memory_limit", Some(("unit", "mb")), &package.mebibytes().to_string())?;
        let sample = if is_scored { SampleSections::Included } else { SampleSections::Omitted };
        let parts = statement.html_parts(sample);
        element("description", None, &parts.description)?;
        element("input", None, &parts.input)?;
        element("output", None, &parts.output)?;
        element("hint", None, &parts.notes)?;
        if !is_scored {
            element("sample_input", None, &statement.sample_input)?;
            element("sample_output", None, &statement.sample_output)?;
        }
        for (test, name) in package.tests.iter().zip(names) {
            element(
                "test_input",
                Some(("name", name)),
                &String::from_utf8_lossy(test.input.bytes()),
            )?;
            element(
                "test_output",
                Some(("name", name)),
                &String::from_utf8_lossy(test.output.bytes()),
            )?;
        }
        element("source", None, package.author.unwrap_or_default())
    };
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 1);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    let fps = writer.create_element("fps").with_attribute(("version", "1.2"));
    fps.write_inner_content(|writer| {
        writer.create_element("item").write_inner_content(item).map(drop)
    })?;
    Ok(writer.into_inner())
}
