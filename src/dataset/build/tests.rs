use super::*;
use crate::dataset::designs::{self, input_bytes};
use crate::field::Size;
use crate::format::Format;
use crate::jobs::check::Compare;

fn selection(shape: Shape) -> Selection {
    Selection {
        shape,
        seed: 0,
        max_bytes: None,
        tests: None,
        most_tests: None,
        needs_sample: false,
    }
}

fn judges_shapes() -> impl Iterator<Item = Shape> {
    let single =
        [Format::Uva, Format::Noip].map(|format| Shape { single_case: true, ..Shape::of(format) });
    Format::ALL.map(Shape::of).into_iter().chain(single)
}

fn survivors(shape: Shape, tests: &[Design]) -> Vec<&'static str> {
    select::survivors(WrongSolution::applicable(shape, Compare::Exact), shape, tests)
        .iter()
        .map(|wrong| wrong.name)
        .collect()
}

#[test]
fn the_designs_alone_catch_every_model_on_any_seed_and_fit_every_layout() {
    for (shape, seed) in judges_shapes().flat_map(|shape| (0..4).map(move |seed| (shape, seed))) {
        let mut tests = designs::all(shape, seed, None);
        assert!(tests.len() <= 49, "{} tests for {shape:?}", tests.len());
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
        let tests = Selection { max_bytes: Some(12_000), ..selection(shape) }.select().unwrap();
        assert!(
            tests.iter().flat_map(|test| &test.fields).all(|grid| grid.size().fits(shape.limit))
        );
        assert!(tests.iter().all(|test| test.fields.len() == 1 || (test.fields.len() > 1 && !shape.single_case)));
        let alive = select::survivors(WrongSolution::all(shape.format), shape, &tests);
        for wrong in WrongSolution::all(shape.format) {
            let survives = alive.iter().any(|other| other.name == wrong.name);
            if survives != wrong.why_not_applicable(shape, Compare::Exact).is_some() {
                faults.push(format!(
                    "{} {} {} {}: {survives}",
                    shape.format, shape.limit, shape.single_case, wrong.name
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
        let tests = Selection { tests: Some(count), max_bytes: Some(100_000), ..selection(shape) }
            .select()
            .unwrap();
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
        let tests = Selection { max_bytes: Some(max_bytes), ..selection(Shape::of(Format::Uva)) }
            .select()
            .unwrap();
        let sizes: Vec<u64> =
            tests.iter().map(|test| input_bytes(Format::Uva, &test.fields)).collect();
        assert!(
            sizes.is_sorted() && (max_bytes - 6..=max_bytes).contains(sizes.last().unwrap()),
            "{sizes:?}"
        );
    }
    assert!(
        Selection { max_bytes: Some(9), ..selection(Shape::of(Format::Uva)) }.select().is_err()
    );
}

#[test]
fn more_tests_than_exist_are_refused() {
    let shape = Shape { limit: Size::new(1, 1), ..Shape::of(Format::Detector) };
    assert!(
        Selection { tests: Some(4), ..selection(shape) }
            .select()
            .unwrap_err()
            .to_string()
            .contains("only 3")
    );
}
