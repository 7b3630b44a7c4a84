//! The built-in example submissions of a Kattis package. The judge checks that each gets the
//! verdict that its folder is named after.

use super::Dialect;
use crate::bugs::known_tests::survivors;
use crate::bugs::wrong::WrongSolution;
use crate::corpus::Shape;
use crate::dataset::layouts::package::{DataFile, Package};
use crate::model::bounds::Subtask;
use crate::model::error::Error;
use crate::statement::problem::Problem;
use crate::statement::{SolutionLanguage, partial_solution, solution};

/// An edit that turns the accepted solution into a wrong one.
struct Variation {
    /// The name of the built-in wrong solution that behaves the same.
    name: &'static str,
    /// A phrase of the accepted solution. Its first occurrence is replaced by `wrong`.
    right: &'static str,
    wrong: &'static str,
}

const VARIATIONS: [Variation; 9] = [
    Variation { name: "no-diagonals", right: "(y != r || x != c)", wrong: "(y != r) != (x != c)" },
    Variation {
        name: "counts-diagonals",
        right: "(y != r) != (x != c)",
        wrong: "(y != r || x != c)",
    },
    Variation { name: "skips-first-row", right: "y >= 0", wrong: "y > 0" },
    Variation { name: "skips-last-column", right: "x < cols)", wrong: "x < cols - 1)" },
    Variation {
        name: "never-prints-8",
        right: "= mines_around(r, c)",
        wrong: "= mines_around(r, c) % 8",
    },
    Variation {
        name: "first-field-only",
        right: "read_field(); field++",
        wrong: "read_field() && field < 2; field++",
    },
    Variation { name: "never-jams", right: " && !is_jammed(y, x)", wrong: "" },
    Variation {
        name: "counts-bomb-twice",
        right: "detected += seen > 0",
        wrong: "detected += seen",
    },
    Variation {
        name: "swaps-counts",
        right: "\", detected, undetected",
        wrong: "\", undetected, detected",
    },
];

/// Returns the wrong submissions, those that pass only some subtasks, and the accepted one.
pub(super) fn source_files(package: &Package, dialect: Dialect) -> Result<Vec<DataFile>, Error> {
    let problem = package.problem;
    let accepted = solution(problem.shape.format, SolutionLanguage::C)?;

    let mut files = Vec::new();
    for variation in &VARIATIONS {
        files.extend(wrong_submission(package, &accepted, variation));
    }
    for (subtask, number) in problem.subtasks.iter().zip(1..) {
        files.extend(partial_submission(problem, subtask, number, dialect)?);
    }
    files.push(DataFile::new("submissions/accepted/sol.c", accepted));
    Ok(files)
}

/// Applies `variation` to the `accepted` source. Returns `None` if it does not apply to this
/// format, or if the result would earn any points.
fn wrong_submission(package: &Package, accepted: &str, variation: &Variation) -> Option<DataFile> {
    if !accepted.contains(variation.right) {
        return None;
    }
    let built_in = WrongSolution::all(package.problem.shape.format);
    let wrong = built_in.into_iter().find(|wrong| wrong.name == variation.name)?;
    if !fails_everywhere(package, wrong) {
        return None;
    }

    let code = accepted.replacen(variation.right, variation.wrong, 1);
    let source = format!("/* Wrong on purpose: it {}. */\n{code}", wrong.mistake);
    Some(DataFile::new(format!("submissions/wrong_answer/{}.c", variation.name), source))
}

/// Whether `wrong` fails every subtask, or the whole set if it has none. A wrong submission that
/// passed one would get another verdict, and the judge would reject the package.
fn fails_everywhere(package: &Package, wrong: WrongSolution) -> bool {
    if !package.problem.has_subtasks() {
        return fails_group(package, wrong, None);
    }
    (1..=package.problem.subtasks.len()).all(|number| fails_group(package, wrong, Some(number)))
}

/// Whether `wrong` fails a secret test that is in the subtask with this number, or in none.
fn fails_group(package: &Package, wrong: WrongSolution, subtask: Option<usize>) -> bool {
    let tests = package.tests.iter().filter(|test| test.subtask() == subtask && !test.is_sample);
    let designs = tests.map(|test| test.design);
    survivors(vec![wrong], package.problem.shape, designs).is_empty()
}

/// A submission that gives up past the bounds of `subtask`. Returns `None` if the subtask has no
/// points, or if such a submission would earn all the points.
fn partial_submission(
    problem: &Problem,
    subtask: &Subtask,
    number: usize,
    dialect: Dialect,
) -> Result<Option<DataFile>, Error> {
    if subtask.points == 0 {
        return Ok(None);
    }
    let shape = subtask.shape(problem.shape)?;
    let points = points_within(problem, shape);
    if points == problem.total_points() {
        return Ok(None);
    }

    let mut source =
        format!("/* It gives up on any input past the bounds of subtask {number}. */\n");
    let verdict = match dialect {
        Dialect::Kattis => "partially_accepted",
        Dialect::Domjudge => {
            // DOMjudge has no partial verdict, and reads the expected score from a comment.
            source += &format!("// @EXPECTED_SCORE@: {points}\n");
            "wrong_answer"
        }
    };
    source += &partial_solution(shape)?;
    Ok(Some(DataFile::new(format!("submissions/{verdict}/subtask{number}.c"), source)))
}

/// The points of all the subtasks whose inputs are within the bounds of `solved`.
fn points_within(problem: &Problem, solved: Shape) -> u64 {
    let solved = solved.explicit_bounds();
    let mut points = 0;
    for subtask in &problem.subtasks {
        let shape = subtask.shape(problem.shape);
        let is_harder = shape.is_ok_and(|shape| !solved.contains(shape.explicit_bounds()));
        if !is_harder {
            points += u64::from(subtask.points);
        }
    }
    points
}
