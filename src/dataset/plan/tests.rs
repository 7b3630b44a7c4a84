//! Tests of which tests a plan chooses.

use std::collections::HashSet;
use std::time::Duration;

use super::planner::plan;
use super::*;
use crate::bugs::designs::{self, Design};
use crate::bugs::grid::input_text;
use crate::bugs::known_tests;
use crate::bugs::wrong::WrongSolution;
use crate::corpus::Shape;
use crate::jobs::check::Compare;
use crate::jobs::solve::Solver;
use crate::model::field::Size;
use crate::model::format::Format;
use crate::model::named_files::NamedFiles;
use crate::model::words::Words;
use crate::read::Input;
use crate::statement::lang::Lang;
use crate::statement::problem::Problem;
use crate::testing::formats;

const NO_NAMES: [&str; 0] = [];

/// Plans a dataset without subtasks, in the flat layout.
fn select(shape: Shape, tests: Option<usize>, max_bytes: u64) -> Result<Vec<Design>, Error> {
    let settings = DatasetBuilder { tests, ..DatasetBuilder::new().max_bytes(max_bytes) };
    let problem = Problem {
        title: String::new(),
        lang: Lang::En,
        story: None,
        words: Words::default(),
        files: NamedFiles::default(),
        shape,
        max_cells: 0,
        time_limit: Duration::from_secs(1),
        memory_limit: DEFAULT_MEMORY_BYTES,
        subtasks: Vec::new(),
    };
    let planned = plan(&settings, &problem, &[])?;
    Ok(planned.into_iter().map(|test| test.design).collect())
}

/// The shape of each detected format in a default dataset, and two shapes of one field per input.
fn judges_shapes() -> Vec<Shape> {
    let mut shapes = Vec::new();
    for format in Format::DETECTED {
        let shape = Shape::of(format);
        shapes.push(Shape { max_fields: shape.max_fields.or(Some(DEFAULT_MAX_FIELDS)), ..shape });
    }
    for format in [Format::Uva, Format::Noip] {
        shapes.push(Shape { max_fields: Some(1), ..Shape::of(format) });
    }
    shapes
}

/// The names of the wrong solutions that some test could catch, and that none of `tests` does.
fn survivors(shape: Shape, tests: &[Design]) -> Vec<&'static str> {
    let applicable = known_tests::applicable(shape, Compare::Exact);
    known_tests::survivors(applicable, shape, tests).iter().map(|wrong| wrong.name).collect()
}

#[test]
fn the_designs_alone_catch_every_wrong_solution_on_any_seed() {
    for shape in judges_shapes() {
        for seed in 0..4 {
            let mut tests = designs::all(shape, seed, None);
            tests.retain(|test| !test.name.starts_with("random") && test.name != "bulk");
            assert_eq!(survivors(shape, &tests), NO_NAMES, "{shape:?}");
        }
    }
}

#[test]
fn within_any_limits_exactly_the_wrong_solutions_in_reach_are_caught() {
    let mut limits = vec![Size::new(1, 70), Size::new(150, 1), Size::new(12, 12), Size::new(2, 33)];
    for rows in 1..=4 {
        limits.extend((1..=4).map(|cols| Size::new(rows, cols)));
    }

    let mut faults = Vec::new();
    for max_size in limits {
        for shape in judges_shapes() {
            let shape = Shape { max_size, ..shape };
            let tests = select(shape, None, 12_000).unwrap();
            assert_within_shape(shape, &tests);
            faults.extend(unexpected_results(shape, &tests));
        }
    }
    assert_eq!(faults, NO_NAMES);
}

fn assert_within_shape(shape: Shape, tests: &[Design]) {
    for test in tests {
        assert!(test.fields.iter().all(|grid| grid.size().fits(shape.max_size)));
        assert!(!test.fields.is_empty());
        assert!(test.fields.len() == 1 || !shape.is_single_case());
    }
}

/// Describes each wrong solution that survives although the catalogue says that a test can catch
/// it, or that is caught although the catalogue says that none can.
fn unexpected_results(shape: Shape, tests: &[Design]) -> Vec<String> {
    let survivors = known_tests::survivors(WrongSolution::all(shape.format), shape, tests);
    let mut unexpected = Vec::new();
    for wrong in WrongSolution::all(shape.format) {
        let survives = survivors.iter().any(|survivor| survivor.name == wrong.name);
        let should_survive = wrong.why_ruled_out(shape, Compare::Exact).is_some();
        if survives != should_survive {
            let result = if survives { "survives" } else { "is caught" };
            unexpected.push(format!("{} {result} in {shape:?}", wrong.name));
        }
    }
    unexpected
}

#[test]
fn the_number_of_tests_is_as_asked_and_ten_still_catch_every_wrong_solution() {
    for shape in judges_shapes() {
        for count in [1, 10, 70] {
            let tests = select(shape, Some(count), 100_000).unwrap();
            let distinct: HashSet<_> = tests.iter().map(|test| &test.fields).collect();
            assert_eq!(tests.len(), count);
            assert_eq!(distinct.len(), count);
            if count >= 10 {
                assert_eq!(survivors(shape, &tests), NO_NAMES, "{shape:?}");
            }
        }
    }
}

#[test]
fn the_largest_input_comes_close_to_max_bytes_and_small_ones_are_first() {
    let shape = Shape::of(Format::Uva);
    for max_bytes in [10, 100, 5000, 1_000_000] {
        let tests = select(shape, None, max_bytes).unwrap();
        let sizes: Vec<u64> = tests.iter().map(|test| test.max_bytes(shape)).collect();
        // The first test is the sample, whatever its size.
        assert!(sizes[1..].is_sorted(), "{sizes:?}");
        assert!((max_bytes - 6..=max_bytes).contains(sizes.last().unwrap()), "{sizes:?}");
    }
    assert!(select(shape, None, 9).is_err());
}

#[test]
fn more_tests_than_exist_are_refused() {
    let shape = Shape { max_size: Size::new(1, 1), ..Shape::of(Format::Detector) };
    let error = select(shape, Some(4), 1000).unwrap_err();
    assert!(error.to_string().contains("only 3"), "{error}");
}

#[test]
fn every_format_gets_valid_tests_that_catch_all_in_reach() {
    const MAX_BYTES: u64 = 20_000;
    for format in (3..25).map(formats::numbered) {
        let base = Shape::of(format);
        let max_size = format.description().header.fixed_size.unwrap_or(Size::new(9, 9));
        let shape = Shape { max_size, max_fields: base.max_fields.or(Some(20)), ..base };
        let tests = select(shape, None, MAX_BYTES).unwrap();

        for test in &tests {
            let text = input_text(format, &test.fields);
            let validated = Solver::new().format(format).threads(1).validate(Input::slice(&text));
            assert!(validated.is_ok(), "{format:?} {}: {validated:?}", test.name);
        }

        let out_of_reach = known_tests::all(shape, 0, Some(MAX_BYTES)).survivors;
        let mut missed = survivors(shape, &tests);
        missed.retain(|name| out_of_reach.iter().all(|wrong| wrong.name != *name));
        assert_eq!(missed, NO_NAMES, "{format:?}");
    }
}
