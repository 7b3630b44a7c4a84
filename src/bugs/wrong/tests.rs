use super::*;
use crate::bugs::designs::{self, Design};
use crate::bugs::grid::{Grid, input_text};
use crate::bugs::known_tests;
use crate::jobs::check::{Verdict, check};
use crate::read::{Input, ReadOptions};
use crate::testing::formats;

/// What `check` says of the output of `solution` for `fields`.
fn verdict(format: Format, fields: &[Grid], mut solution: Solution, compare: Compare) -> Verdict {
    let input = input_text(format, fields);
    let output = solution.output(fields);
    let options = ReadOptions { format: Some(format), threads: 1, ..ReadOptions::default() };
    check(Input::slice(&input), Input::slice(&output), &options, compare).unwrap()
}

fn small_designs(shape: Shape) -> Vec<Design> {
    let designs = designs::all(shape, 0, Some(25_000));
    assert!(!designs.is_empty(), "{}", shape.format);
    designs
}

#[test]
fn without_a_bug_the_solver_is_right() {
    for number in 0..40 {
        let format = formats::numbered(number);
        let shape = Shape::of(format);
        for design in small_designs(shape) {
            let verdict = verdict(format, &design.fields, Solution::right(shape), Compare::Exact);
            assert!(verdict.finding().is_none(), "{}: {verdict}", design.name);
        }
    }
}

#[test]
fn a_wrong_solution_counts_as_caught_exactly_when_check_refuses_its_output() {
    for shape in Format::DETECTED.map(Shape::of) {
        let mut designs = small_designs(shape);
        designs.retain(|design| design.cells() < 500);
        assert!(!designs.is_empty());
        for design in &designs {
            assert_simulation_agrees_with_check(shape, design);
        }
    }
}

fn assert_simulation_agrees_with_check(shape: Shape, design: &Design) {
    let solutions = WrongSolution::all(shape.format);
    let caught = Simulation::catches(&solutions, shape, &design.fields);
    assert_eq!(caught.len(), solutions.len());

    for (wrong, is_caught) in solutions.iter().zip(caught) {
        for compare in [Compare::Exact, Compare::Trailing, Compare::Lines] {
            let verdict = verdict(shape.format, &design.fields, wrong.solution(shape), compare);
            let is_refused = verdict.finding().is_some();
            let is_applicable = wrong.why_ruled_out(shape, compare).is_none();
            assert_eq!(
                is_refused,
                is_caught && is_applicable,
                "{} on {}, {compare:?}",
                wrong.name,
                design.name
            );
        }
    }
}

#[test]
fn every_format_has_dozens_of_distinct_wrong_solutions() {
    for shape in Format::DETECTED.map(Shape::of) {
        let solutions = known_tests::applicable(shape, Compare::Exact);
        assert!(solutions.len() >= 50);
        for (index, wrong) in solutions.iter().enumerate() {
            for earlier in &solutions[..index] {
                assert_ne!(earlier.name, wrong.name);
                assert_ne!(earlier.bug, wrong.bug);
            }
        }
    }
}

#[test]
fn every_entry_in_the_catalogue_has_a_name_a_bug_and_a_description() {
    let formats = Format::DETECTED.into_iter().chain((0..40).map(formats::numbered));
    for wrong in formats.flat_map(WrongSolution::all) {
        assert_ne!(wrong.name, "", "{wrong:?}");
        assert_ne!(wrong.bug, Bug::Neighbours(lookup::Lookup::Correct), "{}", wrong.name);
        assert_ne!(wrong.mistake, "", "{}", wrong.name);
        assert_ne!(wrong.would_be_caught_by, "", "{}", wrong.name);
    }
}
