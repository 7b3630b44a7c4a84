//! Files that hold a whole problem, tests included: HUSTOJ's `.xml` and ZeroJudge's `.zjson`.

use std::path::Path;

use quick_xml::Reader;
use quick_xml::events::Event;
use serde::Deserialize;

use super::entry::Entry;
use crate::model::error::{Error, fault_of};

const MAX_DOCUMENT_BYTES: usize = 1 << 30;

/// A test's input or answer within a document.
struct EmbeddedFile {
    name: String,
    text: String,
}

/// What a manifest calls the document at `path`, whatever its own name is. It is `None` for a file
/// that is not named like a document.
pub(super) fn name_in_manifest(path: &Path) -> Option<&'static str> {
    let extension = path.extension()?;
    if extension.eq_ignore_ascii_case("xml") {
        Some("problem.xml")
    } else if extension.eq_ignore_ascii_case("zjson") {
        Some("problem.zjson")
    } else {
        None
    }
}

/// The tests within a document, as files in a folder of its name. It is `None` for any other file.
pub(super) fn unpack(entry: &Entry) -> Result<Option<Vec<Entry>>, Error> {
    let path = entry.path.to_ascii_lowercase();
    let read = if path.ends_with(b".xml") {
        files_of_xml
    } else if path.ends_with(b".zjson") {
        files_of_zjson
    } else {
        return Ok(None);
    };
    let Ok(text) = fault_of(entry.text(MAX_DOCUMENT_BYTES))? else { return Ok(None) };
    let Some(files) = read(&text) else { return Ok(None) };
    Ok(Some(files.into_iter().map(|file| entry.embedded(&file.name, file.text)).collect()))
}

/// `None` for XML that is not FPS, or that is malformed.
fn files_of_xml(xml: &[u8]) -> Option<Vec<EmbeddedFile>> {
    let mut reader = Reader::from_str(str::from_utf8(xml).ok()?);
    let mut files = Vec::new();
    let mut inputs = 0;
    let mut answers = 0;
    let mut open: Option<EmbeddedFile> = None;
    loop {
        match (reader.read_event().ok()?, &mut open) {
            (Event::Start(tag), None) => {
                let (number, extension) = match tag.name().as_ref() {
                    "test_input" => (&mut inputs, "in"),
                    "test_output" => (&mut answers, "out"),
                    _ => continue,
                };
                *number += 1;
                let stem = match tag.try_get_attribute("name").ok()? {
                    Some(name) => name.value.into_owned(),
                    None => number.to_string(),
                };
                open =
                    Some(EmbeddedFile { name: format!("{stem}.{extension}"), text: String::new() });
            }
            (Event::Text(part), Some(file)) => file.text += &part.xml10_content(),
            (Event::CData(part), Some(file)) => file.text += &part.xml10_content(),
            (Event::GeneralRef(name), Some(file)) => {
                file.text += &quick_xml::escape::unescape(&format!("&{};", &*name)).ok()?
            }
            (Event::End(_), Some(_)) => files.extend(open.take()),
            (Event::Eof, _) if files.is_empty() => return None,
            (Event::Eof, _) => return Some(files),
            _ => {}
        }
    }
}

fn files_of_zjson(json: &[u8]) -> Option<Vec<EmbeddedFile>> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Document {
        testinfiles: Vec<String>,
        testoutfiles: Vec<String>,
    }
    let document: Document = serde_json::from_slice(json).ok()?;
    let mut files = Vec::new();
    for (texts, extension) in [(document.testinfiles, "in"), (document.testoutfiles, "out")] {
        for (index, text) in texts.into_iter().enumerate() {
            files.push(EmbeddedFile { name: format!("{index:02}.{extension}"), text });
        }
    }
    Some(files)
}
