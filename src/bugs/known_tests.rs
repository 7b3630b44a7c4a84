//! Every test that is known for a shape, and which wrong solutions a test of that shape can catch.

use std::convert::Infallible;

use super::designs::{self, Design, GeneratedInput};
use super::grid::{Cell, Grid};
use super::shrink::{DEFAULT_MAX_RUNS, shrink};
use super::wrong::{NotApplicable, Simulation, WrongSolution};
use crate::corpus::Shape;
use crate::jobs::check::Compare;
use crate::model::format::Format;

/// How many random tests are tried in the search for one that catches a surviving wrong solution.
const MAX_SEARCH_TESTS: usize = 1500;
const MIN_SEARCH_TESTS: usize = 8;

/// If a format's fixed size has more cells than this, the search tries fewer tests in proportion.
const SMALL_FIELD_CELLS: usize = 64;

/// The search has a fixed seed, so that datasets of all seeds catch the same wrong solutions.
const SEARCH_SEED: u64 = 0;

/// Whether `test` catches each of `solutions`. If the test is too large to hold, only its first
/// fields are run.
pub(crate) fn catches(solutions: &[WrongSolution], shape: Shape, test: &Design) -> Vec<bool> {
    let mut caught = Simulation::catches(solutions, shape, &test.fields);
    if let Some(GeneratedInput::Random(random)) = &test.generated {
        // The first field ends with a mine, even if that field is itself too large to run.
        for (is_caught, wrong) in caught.iter_mut().zip(solutions) {
            *is_caught |= wrong.loses_last_cell(random.size, shape.max_size);
        }
    }
    caught
}

/// The `solutions` that none of `tests` catches.
pub(crate) fn survivors<'a>(
    mut solutions: Vec<WrongSolution>,
    shape: Shape,
    tests: impl IntoIterator<Item = &'a Design>,
) -> Vec<WrongSolution> {
    for test in tests {
        let caught = catches(&solutions, shape, test);
        let mut uncaught = Vec::new();
        for (wrong, is_caught) in solutions.into_iter().zip(caught) {
            if !is_caught {
                uncaught.push(wrong);
            }
        }
        solutions = uncaught;
    }
    solutions
}

/// The result of [`all`].
pub(crate) struct KnownTests {
    /// The designs, followed by the tests that a search finds for the wrong solutions that the
    /// designs miss.
    pub tests: Vec<Design>,
    /// The wrong solutions that survive them all.
    pub survivors: Vec<WrongSolution>,
}

/// Every test that is known for `shape`.
pub(crate) fn all(shape: Shape, seed: u64, max_bytes: Option<u64>) -> KnownTests {
    let mut tests = designs::all(shape, seed, max_bytes);
    let mut catchable = WrongSolution::all(shape.format);
    catchable.retain(|wrong| wrong.why_ruled_out(shape, Compare::Exact).is_none());
    let mut uncaught = survivors(catchable, shape, &tests);
    if tests.is_empty() || uncaught.is_empty() {
        return KnownTests { tests, survivors: uncaught };
    }

    for candidate in search_candidates(shape, max_bytes) {
        for wrong in uncaught.clone() {
            // A test that was found earlier in this loop may have caught this solution too.
            if !includes(&uncaught, &wrong) {
                continue;
            }
            if let Some(test) = test_against(wrong, &candidate.fields, shape) {
                uncaught = survivors(uncaught, shape, [&test]);
                tests.push(test);
            }
        }
        if uncaught.is_empty() {
            break;
        }
    }
    KnownTests { tests, survivors: uncaught }
}

fn includes(solutions: &[WrongSolution], wanted: &WrongSolution) -> bool {
    solutions.iter().any(|wrong| wrong.name == wanted.name)
}

/// The inputs that the search tries: the designs without any bound on their mines, and then random
/// tests with sides of up to 2 to 8 cells.
fn search_candidates(shape: Shape, max_bytes: Option<u64>) -> impl Iterator<Item = Design> {
    let with_any_mines = Shape { max_mines: None, ..shape };
    let designed = designs::all(with_any_mines, SEARCH_SEED, max_bytes);

    let max_side = |index: u64| 2 + index as usize % 7;
    let random = designs::random(shape, SEARCH_SEED, max_bytes, max_side);

    designed.into_iter().chain(random.take(random_tests_to_try(shape)))
}

fn random_tests_to_try(shape: Shape) -> usize {
    let Some(size) = shape.description().header.fixed_size else {
        return MAX_SEARCH_TESTS;
    };
    let scaled = MAX_SEARCH_TESTS * SMALL_FIELD_CELLS / size.cells() as usize;
    scaled.clamp(MIN_SEARCH_TESTS, MAX_SEARCH_TESTS)
}

/// Makes a test of `candidate` if it catches `wrong`. A candidate with more mines than `shape`
/// allows is shrunk first, and is given up if it still has too many.
fn test_against(wrong: WrongSolution, candidate: &[Grid], shape: Shape) -> Option<Design> {
    let catches_it = |fields: &[Grid]| Simulation::catches(&[wrong], shape, fields)[0];
    if !catches_it(candidate) {
        return None;
    }

    let mut fields = candidate.to_vec();
    if has_too_many_mines(&fields, shape) {
        let mut fails = |fields: &[Grid]| Ok::<_, Infallible>(catches_it(fields));
        let Ok(shrunk) = shrink(fields, shape, DEFAULT_MAX_RUNS, &mut fails);
        fields = shrunk;
        if has_too_many_mines(&fields, shape) {
            return None;
        }
    }

    let name = format!("catches-{}", wrong.name);
    let purpose = format!("Found by search, to catch a solution that {}.", wrong.mistake);
    Some(Design { name, purpose, fields, generated: None })
}

fn has_too_many_mines(fields: &[Grid], shape: Shape) -> bool {
    fields.iter().any(|grid| grid.count(Cell::Mine) as u64 > shape.max_possible_mines())
}

/// A wrong solution, and whether any test could catch it.
pub(crate) struct Applicability {
    pub solution: WrongSolution,
    /// Why no test could catch it. This is `None` if some test could.
    pub not_applicable: Option<NotApplicable>,
}

/// Every wrong solution for the format of `shape`, each with the reason why no test can catch it,
/// if there is one.
///
/// The catalogue knows the reasons for `uva`, `noip` and `detector` without a bound on the mines.
/// A fixed size, such a bound, four neighbours or unusual glyphs hide mistakes in too many ways to
/// list. So for any other shape, a wrong solution is not applicable if the search finds no test.
pub(crate) fn applicability(shape: Shape, compare: Compare) -> Vec<Applicability> {
    let catalogue_knows_reasons =
        shape.max_mines.is_none() && Format::DETECTED.contains(&shape.format);
    let never_caught =
        if catalogue_knows_reasons { Vec::new() } else { all(shape, SEARCH_SEED, None).survivors };

    let has_own_limits = shape.max_mines.is_some() || shape.max_size != shape.description().limit;
    let why_never_caught =
        if has_own_limits { NotApplicable::Limits } else { NotApplicable::Format };

    let mut solutions = Vec::new();
    for wrong in WrongSolution::all(shape.format) {
        let mut reason = wrong.why_ruled_out(shape, compare);
        if reason.is_none() && includes(&never_caught, &wrong) {
            reason = Some(why_never_caught);
        }
        solutions.push(Applicability { solution: wrong, not_applicable: reason });
    }
    solutions
}

/// The wrong solutions that some test could catch.
pub(crate) fn applicable(shape: Shape, compare: Compare) -> Vec<WrongSolution> {
    applicability(shape, compare)
        .into_iter()
        .filter(|entry| entry.not_applicable.is_none())
        .map(|entry| entry.solution)
        .collect()
}
