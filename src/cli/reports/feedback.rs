//! A page of Markdown for the author of each program.

use std::collections::HashSet;
use std::path::Path;

use super::class::{first_failure, subtask_lines};
use super::failure;
use crate::cli::console::plain;
use crate::dataset::opened::OpenDataset;
use crate::dataset::templates::{markdown_block, markdown_text};
use crate::error::Error;
use crate::io::output::{Endpoint, Output};
use crate::programs::grade::Graded;

/// Each page is named after its program, as far as that makes a safe name that no other page has.
pub(in crate::cli) fn write_pages(
    folder: &Path,
    all: &[Graded],
    dataset: &OpenDataset,
) -> Result<(), Error> {
    let mut taken = HashSet::new();
    for graded in all {
        let safe = |letter: char| {
            if letter.is_alphanumeric() || ".-+".contains(letter) { letter } else { '_' }
        };
        let stem: String =
            graded.name.trim_start_matches(['.', '/']).chars().map(safe).take(60).collect();
        let names = (1..).map(|number| {
            if number == 1 { format!("{stem}.md") } else { format!("{stem}-{number}.md") }
        });
        let name =
            names.into_iter().find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
        Output::save(Endpoint::Path(&folder.join(name)), page(graded, dataset).as_bytes())?;
    }
    Ok(())
}

fn page(Graded { name, grade, shrunk }: &Graded, dataset: &OpenDataset) -> String {
    let block = |text: &str| markdown_block(&(plain(text) + "\n"));
    let (score, passed, tests) = (grade.score.score, grade.passed(), dataset.set.tests.len());
    let mut parts = vec![
        format!("# {}", markdown_text(name)),
        format!(
            "Score: {score} of 100 ({}). It passed {passed} of {tests} tests.",
            grade.verdict()
        ),
    ];
    parts.extend(subtask_lines(grade, dataset).into_iter().map(|line| format!("- {line}")));
    parts.extend(
        first_failure(grade, dataset).map(|text| format!("## What went wrong\n\n{}", block(&text))),
    );
    parts.extend(shrunk.as_ref().map(|found| {
        format!("## A small input that shows it\n\n{}", block(&failure::counterexample(found)))
    }));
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
