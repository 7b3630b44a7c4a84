//! What another judge's package says of its problem, apart from the tests and their scoring.

use super::has_name;
use super::yaml::Document;
use crate::corpus::set::TestSet;

/// The files that give a problem's title, on Hydro, Kattis and CMS.
const METADATA_NAMES: [&str; 2] = ["problem.yaml", "task.yaml"];
/// The extensions of the files that hold a statement, or a whole problem.
const STATEMENT_EXTENSIONS: [&str; 6] = [".md", ".tex", ".html", ".pdf", ".xml", ".zjson"];

impl TestSet {
    /// The problem's title, if the package has one that is plain text.
    pub fn stated_title(&self) -> Option<String> {
        let file = self.other_entries.iter().find(|file| has_name(file, &METADATA_NAMES))?;
        let metadata = Document::read(file).ok()?;
        metadata.string_of("title").or_else(|| metadata.string_of("name"))
    }

    /// The escaped names of the files that may hold the problem's statement.
    pub fn statement_files(&self) -> Vec<String> {
        let files = self.other_entries.iter().filter(|file| has_name(file, &STATEMENT_EXTENSIONS));
        files.map(|file| file.name()).collect()
    }
}
