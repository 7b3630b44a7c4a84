//! HUSTOJ imports one XML file in the format FPS 1.2, which QDUOJ reads too.
//!
//! Tests run in the order of their names. Those whose names agree up to the first dot are one
//! subtask, which is worth the sum of the points in their square brackets.

use std::io;
use std::time::Duration;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::judge::{OnlineJudge, Scoring};
use super::limits::JudgeLimits;
use super::package::{Container, DataFile, JudgeFiles, Package, TestPaths, digits};
use super::solution::OwnSolution;
use crate::corpus::documents::XML_DOCUMENT_NAME;
use crate::dataset::content::FileContent;
use crate::jobs::check::Compare;
use crate::model::error::Error;
use crate::statement::{Picture, PictureLinks, SampleSections};

/// The number of a test has at least this many digits.
const MIN_TEST_DIGITS: usize = 2;
/// The importer stores each picture, and replaces its URL wherever the statement has that text. The
/// folder keeps a name that the story merely mentions from being replaced too.
const PICTURE_LINKS: PictureLinks = PictureLinks::ByName("/pictures/");

pub(super) static JUDGE: OnlineJudge = OnlineJudge {
    name: "hustoj",
    compare: Compare::Hustoj,
    limits: JudgeLimits { needs_100_points: true, allows_zero_points: false, ..JudgeLimits::NONE },
    scoring: Scoring::Summed,
    document_extension: Some("xml"),
    pack,
    ..OnlineJudge::DEFAULT
};

type XmlWriter = Writer<Vec<u8>>;

fn pack(package: &Package) -> Result<JudgeFiles, Error> {
    let test_names = test_names(package);
    let document = document(package, &test_names).map_err(Error::write)?;
    let paths_of = |name| TestPaths::in_and_out(&format!("{XML_DOCUMENT_NAME}/{name}"));
    Ok(JudgeFiles {
        test_paths: test_names.iter().map(paths_of).collect(),
        tests_are_embedded: true,
        files: vec![DataFile::new(XML_DOCUMENT_NAME, document)],
        upload_advice: upload_advice(package),
        ..JudgeFiles::default()
    })
}

/// Names each test like `07`, or like `s2.07[5]` if it has 5 points in subtask 2.
fn test_names(package: &Package) -> Vec<String> {
    let test_digits = digits(package.tests.len()).max(MIN_TEST_DIGITS);
    let subtask_digits = digits(package.problem.subtasks.len());

    let mut names = Vec::new();
    for (test, number) in package.tests.iter().zip(1..) {
        if let Some(subtask) = test.subtask()
            && let Some(points) = test.points
        {
            names.push(format!("s{subtask:0subtask_digits$}.{number:0test_digits$}[{points}]"));
        } else {
            names.push(format!("{number:0test_digits$}"));
        }
    }
    names
}

fn upload_advice(package: &Package) -> String {
    let file = if *package.container == Container::Folder { XML_DOCUMENT_NAME } else { "the file" };
    let subtasks = package.subtask_advice(" Subtasks need OJ_OI_MODE=1, which is the default.");
    let total_time = package.problem.time_limit.saturating_mul(package.tests.len() as u32);
    format!(
        "Import {file} on the administrator's page for importing problems.{subtasks} \
         The time limit is meant for each test, but by default HUSTOJ applies it to all tests \
         together. Set OJ_TIME_LIMIT_TO_TOTAL=0, or raise the limit to {} s.",
        total_time.as_secs_f64()
    )
}

fn document(package: &Package, test_names: &[String]) -> io::Result<Vec<u8>> {
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 1);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;

    let root = xml.create_element("fps").with_attribute(("version", "1.2"));
    root.write_inner_content(|xml| {
        let item = xml.create_element("item");
        item.write_inner_content(|xml| write_problem(xml, package, test_names))?;
        Ok(())
    })?;
    Ok(xml.into_inner())
}

fn write_problem(xml: &mut XmlWriter, package: &Package, test_names: &[String]) -> io::Result<()> {
    let problem = package.problem;
    write_text(xml, "title", &problem.title)?;
    write_time_limit(xml, problem.time_limit)?;
    write_quantity(xml, "memory_limit", problem.memory_in_mebibytes().into(), "mb")?;
    write_statement(xml, package)?;

    for (test, name) in package.tests.iter().zip(test_names) {
        write_test_file(xml, "test_input", name, &test.input)?;
        write_test_file(xml, "test_output", name, &test.answer)?;
    }
    for solution in package.solutions {
        write_solution(xml, solution)?;
    }
    write_text(xml, "source", package.author.unwrap_or_default())
}

/// HUSTOJ submits each solution when it imports the problem.
fn write_solution(xml: &mut XmlWriter, solution: &OwnSolution) -> io::Result<()> {
    let language = match solution.extension().as_str() {
        "c" => "C",
        "cpp" => "C++",
        "py" => "Python",
        "java" => "Java",
        "go" => "Go",
        "js" => "JavaScript",
        // HUSTOJ has no other language that a solution can be in.
        _ => return Ok(()),
    };
    // XML has no way to write most control characters, such as a form feed.
    let is_forbidden = |character: char| character.is_control() && !"\n\r\t".contains(character);
    let source = String::from_utf8_lossy(&solution.source).replace(is_forbidden, " ");
    let element = xml.create_element("solution").with_attribute(("language", language));
    element.write_text_content(BytesText::new(&source))?;
    Ok(())
}

fn write_time_limit(xml: &mut XmlWriter, time_limit: Duration) -> io::Result<()> {
    if time_limit.subsec_millis() == 0 {
        write_quantity(xml, "time_limit", time_limit.as_secs().into(), "s")
    } else {
        write_quantity(xml, "time_limit", time_limit.as_millis(), "ms")
    }
}

fn write_statement(xml: &mut XmlWriter, package: &Package) -> io::Result<()> {
    // HUSTOJ turns the sample's elements into one more test, worth 10 points. That would spoil the
    // total of the subtasks, so with subtasks the sample is only shown, within the notes.
    let has_subtasks = package.problem.has_subtasks();
    let sample = if has_subtasks { SampleSections::Included } else { SampleSections::AfterFirst };

    let statement = package.statement;
    let parts = statement.html_parts(sample, PICTURE_LINKS);
    write_text(xml, "description", &parts.description)?;
    write_text(xml, "input", &parts.input)?;
    write_text(xml, "output", &parts.output)?;
    write_text(xml, "hint", &parts.notes)?;
    if !has_subtasks {
        write_text(xml, "sample_input", &statement.sample_input)?;
        write_text(xml, "sample_output", &statement.sample_output)?;
    }
    for picture in statement.pictures() {
        write_picture(xml, picture)?;
    }
    Ok(())
}

fn write_picture(xml: &mut XmlWriter, picture: &Picture) -> io::Result<()> {
    xml.create_element("img").write_inner_content(|xml| {
        write_text(xml, "src", &picture.url(PICTURE_LINKS))?;
        write_text(xml, "base64", &picture.base64())
    })?;
    Ok(())
}

fn write_text(xml: &mut XmlWriter, tag: &str, text: &str) -> io::Result<()> {
    xml.create_element(tag).write_text_content(BytesText::new(text))?;
    Ok(())
}

fn write_quantity(xml: &mut XmlWriter, tag: &str, number: u128, unit: &str) -> io::Result<()> {
    let element = xml.create_element(tag).with_attribute(("unit", unit));
    element.write_text_content(BytesText::new(&number.to_string()))?;
    Ok(())
}

fn write_test_file(
    xml: &mut XmlWriter,
    tag: &str,
    test_name: &str,
    content: &FileContent,
) -> io::Result<()> {
    let text = String::from_utf8_lossy(content.bytes());
    let element = xml.create_element(tag).with_attribute(("name", test_name));
    element.write_text_content(BytesText::new(&text))?;
    Ok(())
}
