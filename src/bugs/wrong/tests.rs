use super::*;
use crate::bugs::grid::input_text;
use crate::bugs::{designs, known_tests};
use crate::jobs::check::{Verdict, check};
use crate::read::{Input, ReadOptions};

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
    for shape in (0..40).map(crate::testing::formats::numbered).map(Shape::of) {
        for design in small_designs(shape) {
            let verdict =
                verdict(shape.format, &design.fields, Solution::new(None, shape), Compare::Exact);
            assert!(verdict.finding().is_none(), "{}: {verdict}", design.name);
        }
    }
}

#[test]
fn a_model_counts_as_caught_exactly_when_check_refuses_its_output() {
    for shape in Format::DETECTED.map(Shape::of) {
        let solutions = WrongSolution::all(shape.format);
        for design in small_designs(shape).iter().filter(|design| design.cells() < 500) {
            for (wrong, caught) in
                solutions.iter().zip(Simulation::catches(&solutions, shape, &design.fields))
            {
                for compare in [Compare::Exact, Compare::Trailing, Compare::Lines] {
                    let refused =
                        verdict(shape.format, &design.fields, wrong.solution(shape), compare)
                            .finding()
                            .is_some();
                    let in_reach = wrong.is_ruled_out(shape, compare).is_none();
                    assert_eq!(
                        refused,
                        caught && in_reach,
                        "{} on {}, {compare:?}",
                        wrong.name,
                        design.name
                    );
                }
            }
        }
    }
}

#[test]
fn every_format_has_dozens_of_distinct_models() {
    for shape in Format::DETECTED.map(Shape::of) {
        let solutions = known_tests::applicable(shape, Compare::Exact);
        assert!(solutions.len() >= 50);
        for (index, wrong) in solutions.iter().enumerate() {
            assert!(!wrong.mistake.is_empty() && !wrong.catch.is_empty());
            assert!(
                solutions[..index]
                    .iter()
                    .all(|other| other.name != wrong.name && other.bug != wrong.bug)
            );
        }
    }
}
