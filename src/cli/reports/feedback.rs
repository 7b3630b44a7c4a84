//! A page of Markdown for the author of each program.

use std::collections::HashSet;

use std::path::{Path, PathBuf};

use super::class::{first_failure, subtask_lines};
use super::failure::{self, Audience};
use crate::cli::console::plain;
use crate::cli::files::LEDGER;
use crate::compress::Effort;
use crate::corpus::ScoredSet;
use crate::corpus::checksum::Checksum;
use crate::model::error::Error;
use crate::model::small_file::read_small_file;
use crate::model::text::escape_path;
use crate::output::{ChosenFile, Endpoint, Output, Overwrite, Staged, in_the_way};
use crate::programs::build::program::Program;
use crate::programs::grade::Graded;
use crate::statement::{markdown_block, markdown_text};

const MAX_PAGE_BYTES: u64 = 16 << 20;

/// The last line of a page, which Markdown does not show. It tells a later run that nobody has written
/// on the page since.
fn checksum_line(text_above: &str) -> String {
    format!("[//]: # (fieldsweep sha256 {})\n", Checksum::of(text_above.as_bytes()))
}

fn is_unchanged_page(path: &Path) -> bool {
    let Ok(page) = read_small_file(path, "a page", MAX_PAGE_BYTES) else { return false };
    let last_line_start = page.trim_end().rfind('\n').map_or(0, |line_feed| line_feed + 1);
    let (text_above, last_line) = page.split_at(last_line_start);
    last_line == checksum_line(text_above)
}

fn page_file(path: &Path, overwrite: Overwrite) -> ChosenFile {
    ChosenFile::inspect(path.to_owned(), overwrite, || is_unchanged_page(path))
}

/// Each page is named after its program, as far as that makes a safe name that no other page has.
/// It fails if any of them may not be written.
pub(in crate::cli) fn page_paths(
    folder: &Path,
    programs: &[Program],
    overwrite: Overwrite,
) -> Result<Vec<PathBuf>, Error> {
    std::fs::create_dir_all(folder)
        .map_err(|cause| Error::io("create", cause).in_file(&*escape_path(folder)))?;
    let (mut taken, mut paths) = (HashSet::new(), Vec::new());
    for program in programs {
        let safe = |letter: char| {
            if letter.is_alphanumeric() || ".-+".contains(letter) { letter } else { '_' }
        };
        let stem: String =
            program.name.trim_start_matches(['.', '/']).chars().map(safe).take(60).collect();
        let names = (1..).map(|number| {
            if number == 1 { format!("{stem}.md") } else { format!("{stem}-{number}.md") }
        });
        let name =
            names.into_iter().find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
        let path = folder.join(name);
        LEDGER.write_beside_report(Endpoint::Path(&path))?;
        paths.push(path);
    }
    let mut blocked = Vec::new();
    for page in paths.iter().map(|path| page_file(path, overwrite)) {
        page.require_not_read_only()?;
        if !page.may_be_written() {
            blocked.push(page.path);
        }
    }
    if blocked.is_empty() { Ok(paths) } else { Err(in_the_way(&blocked)) }
}

/// Writes a page, which is still to be put in place.
pub(in crate::cli) fn stage_page(
    path: &Path,
    graded: &Graded,
    dataset: &ScoredSet,
    overwrite: Overwrite,
) -> Result<Option<Staged>, Error> {
    let mut text = page(graded, dataset) + "\n";
    text += &checksum_line(&text);
    // The file is looked at again, since it may have been edited while the programs ran.
    let output = Output::chosen(&page_file(path, overwrite), Effort::default())?;
    let staged = output.with_bytes(text.as_bytes())?.complete()?;
    staged.map(Staged::close).transpose().map_err(Error::write)
}

fn page(graded @ Graded { name, grade, shrunk, .. }: &Graded, dataset: &ScoredSet) -> String {
    let block = |text: &str| markdown_block(&(plain(text) + "\n"));
    let (verdict, passed, tests) = (grade.verdict(), grade.passed(), dataset.set.tests.len());
    let mut parts = vec![format!("# {}", markdown_text(name))];
    parts.push(match &grade.score {
        Some(score) => format!(
            "Score: {} of 100 ({verdict}). It passed {passed} of {tests} tests.",
            score.score
        ),
        None => "It was not run, and has no score yet.".to_owned(),
    });
    if grade.score.is_some() && !graded.notes.is_empty() {
        parts.push(markdown_text(&format!(
            "It was run from {}; {}.",
            graded.entry,
            graded.notes.join("; ")
        )));
    }
    parts.extend(subtask_lines(grade, dataset).into_iter().map(|line| format!("- {line}")));
    parts.extend(
        first_failure(graded, dataset, Audience::Student)
            .map(|text| format!("## What went wrong\n\n{}", block(&text))),
    );
    parts.extend(shrunk.as_ref().map(|found| {
        format!(
            "## A small input that shows it\n\n{}",
            block(&failure::counterexample(found, Audience::Student))
        )
    }));
    if !graded.compiler_warnings.trim_ascii().is_empty() {
        let lines: Vec<String> =
            failure::folded(&graded.compiler_warnings).into_iter().take(60).collect();
        parts.push(format!("## The compiler's warnings\n\n{}", block(&lines.join("\n"))));
    }
    let results: Vec<Vec<String>> = dataset
        .set
        .tests
        .iter()
        .zip(&grade.results)
        .map(|(test, result)| vec![test.name.clone(), result.name().to_owned()])
        .collect();
    parts.extend(
        (!results.is_empty())
            .then(|| format!("## Every test\n\n{}", block(&super::table(&results, &[0, 1])))),
    );
    parts.join("\n\n") + "\n"
}
