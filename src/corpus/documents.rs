//! Files that hold a whole problem, tests included: HUSTOJ's `.xml` and ZeroJudge's `.zjson`.
//!
//! Such a file is called a document, and its tests are listed as if it were a folder.

use std::path::Path;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use serde::Deserialize;

use super::entry::Entry;
use crate::model::error::{Error, catch_data_error};

/// What a manifest calls each kind of document, whatever the file itself is called.
pub(crate) const XML_DOCUMENT_NAME: &str = "problem.xml";
pub(crate) const ZJSON_DOCUMENT_NAME: &str = "problem.zjson";
const MAX_DOCUMENT_BYTES: usize = 1 << 30;

/// A test's input or answer within a document.
struct EmbeddedFile {
    name: String,
    text: String,
}

/// What a manifest calls the document at `path`, whatever its own name is. It is `None` for a file
/// that is not named like a document.
pub(crate) fn name_in_manifest(path: &Path) -> Option<&'static str> {
    let extension = path.extension()?;
    if extension.eq_ignore_ascii_case("xml") {
        Some(XML_DOCUMENT_NAME)
    } else if extension.eq_ignore_ascii_case("zjson") {
        Some(ZJSON_DOCUMENT_NAME)
    } else {
        None
    }
}

/// The inputs and answers within a document. It is `None` for a file that is not a valid document.
pub(super) fn unpack(entry: &Entry) -> Result<Option<Vec<Entry>>, Error> {
    let path = entry.path.to_ascii_lowercase();
    let parse = if path.ends_with(b".xml") {
        files_of_xml
    } else if path.ends_with(b".zjson") {
        files_of_zjson
    } else {
        return Ok(None);
    };
    let Ok(text) = catch_data_error(entry.text(MAX_DOCUMENT_BYTES))? else { return Ok(None) };
    let Some(files) = parse(&text) else { return Ok(None) };
    let entries = files.into_iter().map(|file| entry.embedded(&file.name, file.text));
    Ok(Some(entries.collect()))
}

/// Parses FPS, the XML format of HUSTOJ. It is `None` for XML that is malformed or has no tests.
fn files_of_xml(xml: &[u8]) -> Option<Vec<EmbeddedFile>> {
    let mut reader = Reader::from_str(str::from_utf8(xml).ok()?);
    let mut files = Vec::new();
    let mut input_count = 0;
    let mut answer_count = 0;
    loop {
        let tag = match reader.read_event().ok()? {
            Event::Start(tag) => tag,
            Event::Eof => break,
            _ => continue,
        };
        let name = match tag.name().as_ref() {
            "test_input" => {
                input_count += 1;
                format!("{}.in", test_name(&tag, input_count)?)
            }
            "test_output" => {
                answer_count += 1;
                format!("{}.out", test_name(&tag, answer_count)?)
            }
            _ => continue,
        };
        match read_element_text(&mut reader)? {
            ElementText::Complete(text) => files.push(EmbeddedFile { name, text }),
            ElementText::CutShort => break,
        }
    }
    if files.is_empty() { None } else { Some(files) }
}

/// The `name` attribute of a test's element, or else its `number`. It is `None` if the attributes
/// are malformed.
fn test_name(tag: &BytesStart, number: usize) -> Option<String> {
    match tag.try_get_attribute("name").ok()? {
        Some(name) => Some(name.value.into_owned()),
        None => Some(number.to_string()),
    }
}

enum ElementText {
    Complete(String),
    /// The document ends within the element.
    CutShort,
}

/// Reads the text up to the next end tag. It is `None` if the XML is malformed.
fn read_element_text(reader: &mut Reader<&[u8]>) -> Option<ElementText> {
    let mut text = String::new();
    loop {
        match reader.read_event().ok()? {
            Event::Text(part) => text += &part.xml10_content(),
            Event::CData(part) => text += &part.xml10_content(),
            Event::GeneralRef(name) => {
                let reference = format!("&{};", &*name);
                text += &quick_xml::escape::unescape(&reference).ok()?;
            }
            Event::End(_) => return Some(ElementText::Complete(text)),
            Event::Eof => return Some(ElementText::CutShort),
            _ => {}
        }
    }
}

/// The part of a `.zjson` file that holds the tests.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ZeroJudgeProblem {
    #[serde(rename = "testinfiles")]
    inputs: Vec<String>,
    #[serde(rename = "testoutfiles")]
    answers: Vec<String>,
}

/// Numbers the tests from `00`, as ZeroJudge does. It is `None` for malformed JSON.
fn files_of_zjson(json: &[u8]) -> Option<Vec<EmbeddedFile>> {
    let problem: ZeroJudgeProblem = serde_json::from_slice(json).ok()?;
    let mut files = Vec::new();
    for (index, text) in problem.inputs.into_iter().enumerate() {
        files.push(EmbeddedFile { name: format!("{index:02}.in"), text });
    }
    for (index, text) in problem.answers.into_iter().enumerate() {
        files.push(EmbeddedFile { name: format!("{index:02}.out"), text });
    }
    Some(files)
}
