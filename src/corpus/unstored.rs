//! Opening a recipe as a set of tests, none of which is stored.

use std::collections::HashMap;
use std::path::Path;

use super::describe::apply_overrides;
use super::discovery::Storage;
use super::entry::Entry;
use super::generated::GeneratedInput;
use super::index::widen_to_allow;
use super::recipe::{self, RecipeTest};
use super::set::{Overrides, Test, TestSet};
use super::shape::Shape;
use crate::model::error::Error;
use crate::model::format::Format;
use crate::model::text::escape_path;
use crate::output::Ledger;

/// Whether `path` is named like a recipe.
pub(crate) fn is_recipe(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("toml") && !path.is_dir()
}

/// The tests of the recipe at `path`, in its own order. They have the names and the limits that
/// they would have in its folder. Any format files are entered in `ledger`.
pub(super) fn open(path: &Path, overrides: &Overrides, ledger: &Ledger) -> Result<TestSet, Error> {
    let plan = recipe::read(path)?;
    ledger.record_reads(plan.iter().filter_map(|test| test.format_path.as_ref()))?;
    let in_recipe = |error: Error| error.in_file(&*escape_path(path));
    require_no_other_description(&plan, overrides).map_err(in_recipe)?;

    let shapes = shapes_of(&plan);
    let mut tests = Vec::new();
    for test in plan {
        let format = test.generator.format;
        let format_argument = match &test.format_path {
            Some(format_path) => escape_path(format_path),
            None => format.to_string(),
        };
        let generated = GeneratedInput::new(test.generator, format_argument);
        let mut input = Entry::generated(&format!("{}.in", test.name), path, generated);
        input.format = Some(format);

        tests.push(Test {
            name: test.name,
            input,
            answers: Vec::new(),
            passed_over: Vec::new(),
            shape: Some(apply_overrides(shapes[&format], overrides)?),
            manifest: None,
        });
    }

    Ok(TestSet {
        tests,
        answers_without_input: Vec::new(),
        unused_files: Vec::new(),
        path: path.to_owned(),
        storage: Storage::Recipe,
        overrides: overrides.clone(),
        manifests: Vec::new(),
        config: None,
        other_entries: Vec::new(),
    })
}

/// Fails if the user describes the tests in a way that the recipe contradicts, or has no use for.
fn require_no_other_description(plan: &[RecipeTest], overrides: &Overrides) -> Result<(), Error> {
    if overrides.manifest.is_some() || overrides.patterns.is_some() {
        return Err(Error::usage(
            "a recipe has no files, so it takes no --manifest, --inputs or --answers",
        ));
    }
    let Some(format) = overrides.format else { return Ok(()) };
    let Some(other) = plan.iter().find(|test| test.generator.format != format) else {
        return Ok(());
    };
    let message =
        format!("{} is in the format {}, not {format}", other.name, other.generator.format);
    Err(Error::usage(message).with_help("a recipe gives each set's format with the key `format`"))
}

/// For each format of the `plan`, the limits that all its tests are within.
fn shapes_of(plan: &[RecipeTest]) -> HashMap<Format, Shape> {
    let mut shapes = HashMap::new();
    for test in plan {
        let format = test.generator.format;
        let shape = shapes.entry(format).or_insert_with(|| Shape::of(format));
        widen_to_allow(shape, &test.generation);
    }
    shapes
}

impl TestSet {
    /// Runs each generator that could fail midway, so that it fails before any program runs.
    pub(super) fn try_doubtful_generators(&self) -> Result<(), Error> {
        for test in &self.tests {
            let Some(generated) = test.input.as_generated() else { continue };
            generated.stated().require_listable_mines().map_err(|error| {
                Error::usage(error.headline(error.setting())).in_file(&*test.input.full_name())
            })?;
        }
        Ok(())
    }
}
