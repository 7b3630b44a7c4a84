//! Every test that is known for a shape, and which wrong solutions a test of that shape can catch.

use super::designs::{self, Design};
use super::grid::{Cell, Grid};
use super::shrink::{MAX_RUNS, shrink};
use super::wrong::{NotApplicable, Simulation, WrongSolution};
use crate::corpus::Shape;
use crate::jobs::check::Compare;
use crate::model::format::Format;

/// The random tests that are tried in search of one that catches a survivor.
const SEARCH: usize = 1500;

/// Which of `solutions` a test catches. Of a test that is too large to hold, only its start is looked at.
pub(crate) fn catches(solutions: &[WrongSolution], shape: Shape, test: &Design) -> Vec<bool> {
    let mut catches = Simulation::catches(solutions, shape, &test.fields);
    for (is_caught, wrong) in catches.iter_mut().zip(solutions) {
        *is_caught |=
            test.stream.is_some_and(|stream| wrong.loses_last_cell(stream.size, shape.limit));
    }
    catches
}

/// The `solutions` that none of `tests` catches.
pub(crate) fn survivors<'a>(
    mut solutions: Vec<WrongSolution>,
    shape: Shape,
    tests: impl IntoIterator<Item = &'a Design>,
) -> Vec<WrongSolution> {
    for test in tests {
        let mut caught = catches(&solutions, shape, test).into_iter();
        solutions.retain(|_| caught.next() == Some(false));
    }
    solutions
}

/// The designs, and a test for each wrong solution that they miss, where one is found. Also
/// returns the wrong solutions for which none is.
pub(crate) fn tests(
    shape: Shape,
    seed: u64,
    max_bytes: Option<u64>,
) -> (Vec<Design>, Vec<WrongSolution>) {
    let mut tests = designs::all(shape, seed, max_bytes);
    let mut possible = WrongSolution::all(shape.format);
    possible.retain(|wrong| wrong.is_ruled_out(shape, Compare::Exact).is_none());
    let mut alive = survivors(possible, shape, &tests);
    if tests.is_empty() || alive.is_empty() {
        return (tests, alive);
    }
    // The search is the same for every seed, so that all seeds catch the same wrong solutions.
    let any_mines = Shape { max_mines: None, ..shape };
    let small = designs::random(shape, 0, max_bytes, |index| 2 + index as usize % 7);
    let tries = (SEARCH * 64
        / shape.description().header.fixed_size.map_or(1, |size| size.cells() as usize).max(64))
    .max(8);
    for candidate in designs::all(any_mines, 0, max_bytes).into_iter().chain(small.take(tries)) {
        for wrong in alive.clone() {
            let catches = |fields: &[Grid]| Simulation::catches(&[wrong], shape, fields)[0];
            if !alive.iter().any(|other| other.name == wrong.name) || !catches(&candidate.fields) {
                continue;
            }
            let has_few_mines = |fields: &[Grid]| {
                fields.iter().all(|grid| grid.count(Cell::Mine) as u64 <= shape.most_mines())
            };
            let fields = match has_few_mines(&candidate.fields) {
                true => Some(candidate.fields.clone()),
                false => shrink(candidate.fields.clone(), shape, MAX_RUNS, &mut |fields| {
                    Ok(catches(fields))
                })
                .ok()
                .map(|shrunk| shrunk.fields),
            };
            if let Some(fields) = fields.filter(|fields| has_few_mines(fields)) {
                let purpose =
                    format!("Found by search, to catch a solution that {}.", wrong.mistake);
                tests.push(Design {
                    name: format!("catches-{}", wrong.name),
                    purpose,
                    fields,
                    stream: None,
                });
                alive = survivors(alive, shape, tests.last());
            }
        }
        if alive.is_empty() {
            break;
        }
    }
    (tests, alive)
}

/// Every wrong solution for the format of `shape`, each with the reason why no test can catch it, if
/// there is one.
///
/// For plain shapes, the catalogue knows the reasons. A fixed size, a bound on the mines, four
/// neighbours or unusual glyphs hide mistakes in too many ways, so there a search for a test decides.
pub(crate) fn applicability(
    shape: Shape,
    compare: Compare,
) -> Vec<(WrongSolution, Option<NotApplicable>)> {
    let format = shape.description();
    let is_plain = shape.max_mines.is_none() && Format::DETECTED.contains(&shape.format);
    let unseen = if is_plain { Vec::new() } else { tests(shape, 0, None).1 };
    let reason = if shape.max_mines.is_some() || format.limit != shape.limit {
        NotApplicable::Limits
    } else {
        NotApplicable::Format
    };
    let with_reason = |wrong: WrongSolution| {
        let is_unseen = unseen.iter().any(|other| other.name == wrong.name);
        (wrong, wrong.is_ruled_out(shape, compare).or(is_unseen.then_some(reason)))
    };
    WrongSolution::all(shape.format).into_iter().map(with_reason).collect()
}

/// The wrong solutions that some test could catch.
pub(crate) fn applicable(shape: Shape, compare: Compare) -> Vec<WrongSolution> {
    applicability(shape, compare)
        .into_iter()
        .filter_map(|(wrong, reason)| reason.is_none().then_some(wrong))
        .collect()
}
