use super::*;
use crate::bugs::designs::{self, Design, input_bytes};
use crate::bugs::known_tests;
use crate::bugs::wrong::WrongSolution;
use crate::corpus::Shape;
use crate::jobs::check::Compare;
use crate::model::field::Size;
use crate::model::format::Format;

fn select(shape: Shape, tests: Option<usize>, max_bytes: u64) -> Result<Vec<Design>, Error> {
    let builder = DatasetBuilder { tests, ..DatasetBuilder::new().max_bytes(max_bytes) };
    let problem = Problem {
        story: None,
        shape,
        title: String::new(),
        lang: builder.lang,
        max_cells: 0,
        time_limit: std::time::Duration::from_secs(1),
        memory: DEFAULT_MEMORY,
        subtasks: Vec::new(),
    };
    Ok(builder.plan(&problem, Vec::new())?.into_iter().map(|test| test.design).collect())
}

fn judges_shapes() -> impl Iterator<Item = Shape> {
    let single = [Format::Uva, Format::Noip]
        .map(|format| Shape { max_fields: Some(1), ..Shape::of(format) });
    let usual = |format| Shape {
        max_fields: Shape::of(format).max_fields.or(Some(DEFAULT_MAX_FIELDS)),
        ..Shape::of(format)
    };
    Format::DETECTED.map(usual).into_iter().chain(single)
}

fn survivors(shape: Shape, tests: &[Design]) -> Vec<&'static str> {
    known_tests::survivors(known_tests::applicable(shape, Compare::Exact), shape, tests)
        .iter()
        .map(|wrong| wrong.name)
        .collect()
}

#[test]
fn the_designs_alone_catch_every_model_on_any_seed() {
    for (shape, seed) in judges_shapes().flat_map(|shape| (0..4).map(move |seed| (shape, seed))) {
        let mut tests = designs::all(shape, seed, None);
        tests.retain(|test| !test.name.starts_with("random") && test.name != "bulk");
        assert_eq!(survivors(shape, &tests), [""; 0], "{shape:?}");
    }
}

#[test]
fn within_any_limits_exactly_the_models_in_reach_are_caught() {
    let small = (1..=4).flat_map(|rows| (1..=4).map(move |cols| Size::new(rows, cols)));
    let limits =
        small.chain([Size::new(1, 70), Size::new(150, 1), Size::new(12, 12), Size::new(2, 33)]);
    let mut faults = Vec::new();
    for shape in limits.flat_map(|limit| judges_shapes().map(move |shape| Shape { limit, ..shape }))
    {
        let tests = select(shape, None, 12_000).unwrap();
        assert!(
            tests.iter().flat_map(|test| &test.fields).all(|grid| grid.size().fits(shape.limit))
        );
        assert!(tests.iter().all(
            |test| test.fields.len() == 1 || (test.fields.len() > 1 && !shape.is_single_case())
        ));
        let alive = known_tests::survivors(WrongSolution::all(shape.format), shape, &tests);
        for wrong in WrongSolution::all(shape.format) {
            let survives = alive.iter().any(|other| other.name == wrong.name);
            if survives != wrong.is_ruled_out(shape, Compare::Exact).is_some() {
                faults.push(format!(
                    "{} {} {} {}: {survives}",
                    shape.format,
                    shape.limit,
                    shape.is_single_case(),
                    wrong.name
                ));
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn the_number_of_tests_is_as_asked_and_ten_still_catch_every_model() {
    for (shape, count) in judges_shapes().flat_map(|shape| [1, 10, 70].map(|count| (shape, count)))
    {
        let tests = select(shape, Some(count), 100_000).unwrap();
        let distinct: std::collections::HashSet<_> =
            tests.iter().map(|test| &test.fields).collect();
        assert_eq!((tests.len(), distinct.len()), (count, count));
        assert!(
            count < 10 || survivors(shape, &tests).is_empty(),
            "{shape:?}: {:?}",
            survivors(shape, &tests)
        );
    }
}

#[test]
fn the_largest_input_comes_close_to_max_bytes_and_small_ones_are_first() {
    for max_bytes in [10, 100, 5000, 1_000_000] {
        let tests = select(Shape::of(Format::Uva), None, max_bytes).unwrap();
        let sizes: Vec<u64> =
            tests.iter().map(|test| input_bytes(Shape::of(Format::Uva), &test.fields)).collect();
        assert!(
            sizes[1..].is_sorted() && (max_bytes - 6..=max_bytes).contains(sizes.last().unwrap()),
            "{sizes:?}"
        );
    }
    assert!(select(Shape::of(Format::Uva), None, 9).is_err());
}

#[test]
fn more_tests_than_exist_are_refused() {
    let shape = Shape { limit: Size::new(1, 1), ..Shape::of(Format::Detector) };
    assert!(select(shape, Some(4), 1000).unwrap_err().to_string().contains("only 3"));
}

#[test]
fn every_format_gets_valid_tests_that_catch_all_in_reach() {
    for format in (3..25).map(crate::testing::formats::numbered) {
        let usual = Shape::of(format);
        let limit = format.description().header.fixed_size.unwrap_or(Size::new(9, 9));
        let shape = Shape { limit, max_fields: usual.max_fields.or(Some(20)), ..usual };
        let tests = select(shape, None, 20_000).unwrap();
        for test in &tests {
            let text = crate::bugs::grid::input_text(format, &test.fields);
            let outcome =
                crate::Solver::new().format(format).threads(1).validate(crate::Input::slice(&text));
            assert!(outcome.is_ok(), "{format:?} {}: {outcome:?}", test.name);
        }
        let (_, out_of_reach) = known_tests::tests(shape, 0, Some(20_000));
        let mut alive = survivors(shape, &tests);
        alive.retain(|name| out_of_reach.iter().all(|wrong| wrong.name != *name));
        assert_eq!(alive, [""; 0], "{format:?}");
    }
}
