use super::*;
use crate::check::{Verdict, check};
use crate::read::{Input, ReadOptions};
use crate::setter::designs;
use crate::setter::grid::input_text;

fn verdict(format: Format, fields: &[Grid], mut solution: Solution, compare: Compare) -> Verdict {
    let (input, output) = (input_text(format, fields), solution.output(fields));
    let options = ReadOptions { format: Some(format), threads: 1, ..ReadOptions::default() };
    check(Input::slice(&input), Input::slice(&output), &options, compare).unwrap()
}

fn small_designs(shape: Shape) -> Vec<designs::Design> {
    designs::all(shape, 0, Some(25_000))
}

#[test]
fn without_a_bug_the_solver_is_right() {
    for shape in Format::ALL.map(Shape::of) {
        for design in small_designs(shape) {
            let verdict =
                verdict(shape.format, &design.fields, Solution::new(None, shape), Compare::Exact);
            assert!(verdict.finding().is_none(), "{}: {verdict}", design.name);
        }
    }
}

#[test]
fn a_model_counts_as_caught_exactly_when_check_refuses_its_output() {
    for shape in Format::ALL.map(Shape::of) {
        let models = Model::all(shape.format);
        for design in small_designs(shape).iter().filter(|design| design.cells() < 500) {
            for (model, caught) in
                models.iter().zip(Contest::catches(&models, shape, &design.fields))
            {
                for compare in [Compare::Exact, Compare::Trailing, Compare::Lines] {
                    let refused =
                        verdict(shape.format, &design.fields, model.solution(shape), compare)
                            .finding()
                            .is_some();
                    let in_reach = model.out_of_reach(shape, compare).is_none();
                    assert_eq!(
                        refused,
                        caught && in_reach,
                        "{} on {}, {compare:?}",
                        model.name,
                        design.name
                    );
                }
            }
        }
    }
}

#[test]
fn every_format_has_dozens_of_distinct_models_all_within_its_judges_reach() {
    for shape in Format::ALL.map(Shape::of) {
        let models = Model::within_reach(shape, Compare::Exact);
        assert!(models.len() >= 50 && models.len() == Model::all(shape.format).len());
        for (index, model) in models.iter().enumerate() {
            assert!(!model.mistake.is_empty() && !model.catch.is_empty());
            assert!(
                models[..index]
                    .iter()
                    .all(|other| other.name != model.name && other.bug != model.bug)
            );
        }
    }
}
