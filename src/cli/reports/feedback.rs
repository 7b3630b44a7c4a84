//! A page of Markdown for the author of each program.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::class::summary::{first_failure, subtask_lines};
use super::counterexample;
use super::failure::{self, Audience};
use super::table;
use crate::cli::console::without_colours;
use crate::cli::files::LEDGER;
use crate::compress::Effort;
use crate::corpus::ScoredSet;
use crate::corpus::checksum::Checksum;
use crate::model::error::Error;
use crate::model::small_file::read_small_file;
use crate::output::{
    ChosenFile, Endpoint, Output, Overwrite, Staged, in_the_way_error, make_folder,
};
use crate::programs::build::program::Program;
use crate::programs::grade::record::{Grade, Graded};
use crate::statement::{markdown_block, markdown_text};

/// A larger file is not read, and so is not taken for a page.
const MAX_PAGE_BYTES: u64 = 16 << 20;
/// The maximum number of characters that a page's name takes from its program's.
const MAX_STEM_CHARS: usize = 60;
const MAX_WARNING_LINES: usize = 60;

/// Makes `folder`, and returns the path in it of each program's page. It fails if any of the pages
/// may not be written.
pub(in crate::cli) fn page_paths(
    folder: &Path,
    programs: &[Program],
    overwrite: Overwrite,
) -> Result<Vec<PathBuf>, Error> {
    make_folder(folder)?;

    let mut taken_names = HashSet::new();
    let mut paths = Vec::new();
    for program in programs {
        let path = folder.join(claim_name(&safe_stem(&program.name), &mut taken_names));
        LEDGER.record_write_beside_report(Endpoint::Path(&path))?;
        paths.push(path);
    }

    require_writable(&paths, overwrite)?;
    Ok(paths)
}

/// A program's name, made safe to be the stem of a file that is not hidden.
fn safe_stem(program: &str) -> String {
    let make_safe = |letter: char| {
        if letter.is_alphanumeric() || ".-+".contains(letter) { letter } else { '_' }
    };
    program.trim_start_matches(['.', '/']).chars().map(make_safe).take(MAX_STEM_CHARS).collect()
}

/// Returns the first of `STEM.md`, `STEM-2.md` and so on that is not `taken`, and takes it. Names
/// are compared in lower case, since some file systems ignore case.
fn claim_name(stem: &str, taken: &mut HashSet<String>) -> String {
    let mut name = format!("{stem}.md");
    let mut number = 1;
    while taken.contains(&name.to_lowercase()) {
        number += 1;
        name = format!("{stem}-{number}.md");
    }
    taken.insert(name.to_lowercase());
    name
}

fn require_writable(paths: &[PathBuf], overwrite: Overwrite) -> Result<(), Error> {
    let mut blocked = Vec::new();
    for path in paths {
        let page = inspect_page(path, overwrite);
        page.require_not_read_only()?;
        if !page.may_be_written() {
            blocked.push(page.path);
        }
    }
    if blocked.is_empty() { Ok(()) } else { Err(in_the_way_error(&blocked)) }
}

fn inspect_page(path: &Path, overwrite: Overwrite) -> ChosenFile {
    ChosenFile::inspect(path.to_owned(), overwrite, || is_unchanged_page(path))
}

/// The last line of a page, which Markdown does not show. It tells a later run that nobody has
/// written on the page since.
fn checksum_line(text_above: &str) -> String {
    format!("[//]: # (fieldsweep sha256 {})\n", Checksum::of(text_above.as_bytes()))
}

fn is_unchanged_page(path: &Path) -> bool {
    let Ok(page) = read_small_file(path, "a page", MAX_PAGE_BYTES) else { return false };
    let last_line_start = page.trim_end().rfind('\n').map_or(0, |line_feed| line_feed + 1);
    let (text_above, last_line) = page.split_at(last_line_start);
    last_line == checksum_line(text_above)
}

/// Writes a page, which is still to be put in place.
pub(in crate::cli) fn stage_page(
    path: &Path,
    graded: &Graded,
    dataset: &ScoredSet,
    overwrite: Overwrite,
) -> Result<Option<Staged>, Error> {
    let mut text = paragraphs(graded, dataset).join("\n\n") + "\n\n";
    text += &checksum_line(&text);

    // The file is looked at again, since it may have been edited while the programs ran.
    let output = Output::chosen(&inspect_page(path, overwrite), Effort::default())?;
    let Some(staged) = output.with_bytes(text.as_bytes())?.complete()? else { return Ok(None) };
    // A class may have more pages than a process may have open files.
    Ok(Some(staged.close().map_err(Error::write)?))
}

/// The paragraphs of a page, in Markdown.
fn paragraphs(graded: &Graded, dataset: &ScoredSet) -> Vec<String> {
    let grade = &graded.grade;
    let title = format!("# {}", markdown_text(&graded.name));
    let mut paragraphs = vec![title, score_sentence(grade, dataset)];

    if grade.score.is_some() && !graded.notes.is_empty() {
        let notes = format!("It was run from {}; {}.", graded.entry, graded.notes.join("; "));
        paragraphs.push(markdown_text(&notes));
    }
    for line in subtask_lines(grade, dataset) {
        paragraphs.push(format!("- {line}"));
    }

    if let Some(text) = first_failure(graded, dataset, Audience::Student) {
        paragraphs.push(section("What went wrong", &text));
    }
    if let Some(found) = &graded.shrunk {
        let text = counterexample::report(found, Audience::Student);
        paragraphs.push(section("A small input that shows it", &text));
    }
    if !graded.compiler_warnings.trim_ascii().is_empty() {
        let mut lines = failure::folded_lines(&graded.compiler_warnings);
        lines.truncate(MAX_WARNING_LINES);
        paragraphs.push(section("The compiler's warnings", &lines.join("\n")));
    }
    if !grade.results.is_empty() {
        paragraphs.push(section("Every test", &verdict_table(grade, dataset)));
    }
    paragraphs
}

fn score_sentence(grade: &Grade, dataset: &ScoredSet) -> String {
    let Some(score) = &grade.score else {
        if grade.results.is_empty() {
            return "It has no score yet.".to_owned();
        }
        let tests = dataset.set.tests.len();
        return format!("It has no score yet. It passed {} of {tests} tests.", grade.passed());
    };
    format!(
        "Score: {} of 100 ({}). It passed {} of {} tests.",
        score.out_of_100,
        grade.verdict(),
        grade.passed(),
        dataset.set.tests.len()
    )
}

/// A heading, and below it a block with `text` as a terminal would show it, without colours.
fn section(heading: &str, text: &str) -> String {
    let block = markdown_block(&(without_colours(text) + "\n"));
    format!("## {heading}\n\n{block}")
}

fn verdict_table(grade: &Grade, dataset: &ScoredSet) -> String {
    let mut rows = Vec::new();
    for (test, result) in dataset.set.tests.iter().zip(&grade.results) {
        rows.push(vec![test.name.clone(), result.verdict().to_string()]);
    }
    let left_aligned_columns = [0, 1];
    table(&rows, &left_aligned_columns)
}
