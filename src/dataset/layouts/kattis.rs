//! Kattis: a problem package in the legacy version, in a folder of its own. A subtask is a group.

use serde::Serialize;

use super::caps::{Caps, MIB};
use super::{Container, DataFile, OnlineJudge, Package, Packed};
use crate::bugs::known_tests::survivors;
use crate::bugs::wrong::WrongSolution;
use crate::corpus::Shape;
use crate::corpus::checksum::Checksum;
use crate::model::bounds::{Bounds, Subtask};
use crate::model::error::Error;
use crate::statement::lang::Lang;
use crate::statement::{self, SolutionLanguage};

pub(super) static JUDGE: OnlineJudge = OnlineJudge {
    name: "kattis",
    caps: Caps { output: Some(8 * MIB), ..Caps::NONE },
    usual_tests: None,
    shows_sample: true,
    derives_time: true,
    pack,
    ..OnlineJudge::USUAL
};

const LICENSES: [&str; 7] =
    ["unknown", "public domain", "cc0", "cc by", "cc by-sa", "educational", "permission"];

/// A wrong submission: the accepted one with `right` changed to `wrong`. It behaves as the built-in
/// wrong solution of this name does.
struct Variation {
    name: &'static str,
    right: &'static str,
    wrong: &'static str,
}

#[rustfmt::skip]
const VARIATIONS: [Variation; 9] = [
    Variation { name: "no-diagonals", right: "(y != r || x != c)", wrong: "(y != r) != (x != c)" },
    Variation { name: "counts-diagonals", right: "(y != r) != (x != c)", wrong: "(y != r || x != c)" },
    Variation { name: "skips-first-row", right: "y >= 0", wrong: "y > 0" },
    Variation { name: "skips-last-column", right: "x < cols)", wrong: "x < cols - 1)" },
    Variation { name: "never-prints-8", right: "= mines_around(r, c)", wrong: "= mines_around(r, c) % 8" },
    Variation { name: "first-field-only", right: "read_field(); field++", wrong: "read_field() && field < 2; field++" },
    Variation { name: "never-jams", right: " && !is_jammed(y, x)", wrong: "" },
    Variation { name: "counts-bomb-twice", right: "detected += seen > 0", wrong: "detected += seen" },
    Variation { name: "swaps-counts", right: "\", detected, undetected", wrong: "\", undetected, detected" },
];

#[derive(Serialize)]
struct Config<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    author: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    license: Option<&'a str>,
    uuid: String,
    r#type: &'static str,
    validator_flags: &'static str,
    limits: MemoryLimit,
    #[serde(skip_serializing_if = "Option::is_none")]
    grading: Option<Grading>,
}

#[derive(Serialize)]
struct MemoryLimit {
    memory: u64,
}

#[derive(Serialize)]
struct Grading {
    show_test_data_groups: bool,
}

#[derive(Serialize)]
struct TestGroup {
    on_reject: &'static str,
    range: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    accept_score: Option<u32>,
    grader_flags: &'static str,
    #[serde(skip_serializing_if = "String::is_empty")]
    input_validator_flags: String,
}

/// The judge that reads a package. The two differ in how they score.
#[derive(Clone, Copy)]
pub(super) enum Dialect {
    Kattis,
    Domjudge,
}

fn pack(package: &Package) -> Result<Packed, Error> {
    let folder = match package.container {
        Container::Zip { name, .. } => name.rsplit_once('.').map_or(&**name, |(stem, _)| stem),
        _ => package.name,
    };
    if folder.is_empty()
        || !folder.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    {
        let error = Error::usage(
            "Kattis names a problem after its zip, in lower-case letters and digits only",
        );
        return Err(error.with_help(format_args!("call it {}.zip", package.name)));
    }
    let mut packed = contents(package, Dialect::Kattis)?;
    let paths = packed
        .test_paths
        .iter_mut()
        .flatten()
        .chain(packed.files.iter_mut().map(|file| &mut file.path));
    paths.for_each(|path| path.insert_str(0, &format!("{folder}/")));
    packed.upload = format!(
        "Run verifyproblem on the folder {folder}/, and hand it to Kattis. It takes no time limit, but derives one from the accepted solution."
    );
    Ok(packed)
}

/// The files of a package, from its top.
pub(super) fn contents(package: &Package, dialect: Dialect) -> Result<Packed, Error> {
    let problem = package.problem;
    let language = if problem.lang == Lang::En { "en" } else { "zh" };
    let mut files = vec![
        DataFile::yaml("problem.yaml", &config(package))?,
        DataFile::new(
            format!("problem_statement/problem.{language}.tex"),
            package.statement.latex(),
        ),
        DataFile::new(
            "input_validators/validate.c",
            statement::validator(problem.shape, problem.max_cells)?,
        ),
    ];
    files.extend(groups(package, dialect)?.into_iter().chain(submissions(package, dialect)?));

    let digits = package.tests.len().to_string().len().max(2);
    let test_paths = package.tests.iter().zip(1..).map(|(test, number)| {
        let number = number - usize::from(package.tests[0].is_sample);
        let name: String = test
            .design
            .name
            .chars()
            .take(64)
            .map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '-' })
            .collect();
        let folder =
            test.subtask.map_or("data/secret".to_owned(), |number| group_folder(package, number));
        let stem = if test.is_sample {
            "data/sample/1".to_owned()
        } else {
            format!("{folder}/{number:0digits$}-{}", name.trim_end_matches('-'))
        };
        [format!("{stem}.in"), format!("{stem}.ans")]
    });
    let warning = match package.license {
        Some(license) if !LICENSES.contains(&license) => {
            Some(format!("Kattis knows only the licences {}", LICENSES.join(", ")))
        }
        None | Some("unknown" | "public domain") => None,
        Some(_) => package
            .author
            .is_none()
            .then(|| "with this licence, Kattis wants an author to hold the rights".to_owned()),
    };
    Ok(Packed {
        test_paths: test_paths.collect(),
        files,
        warnings: Vec::from_iter(warning),
        ..Packed::default()
    })
}

fn config<'a>(package: &Package<'a>) -> Config<'a> {
    let (problem, is_scored) = (package.problem, !package.problem.subtasks.is_empty());
    // The same problem keeps the same identity. The version and variant digits mark a custom UUID.
    let sum = Checksum::of(
        format!(
            "{} {} {}",
            problem.shape.format,
            problem.title,
            package.author.unwrap_or_default()
        )
        .as_bytes(),
    );
    Config {
        name: &problem.title,
        author: package.author,
        license: package.license,
        uuid: format!(
            "{}-{}-8{}-8{}-{}",
            &sum[..8],
            &sum[8..12],
            &sum[12..15],
            &sum[15..18],
            &sum[18..30]
        ),
        r#type: if is_scored { "scoring" } else { "pass-fail" },
        validator_flags: "case_sensitive space_change_sensitive",
        limits: MemoryLimit { memory: package.mebibytes() },
        grading: is_scored.then_some(Grading { show_test_data_groups: true }),
    }
}

/// Groups are taken in the order of their names, so the numbers are padded.
fn group_folder(package: &Package, number: usize) -> String {
    format!(
        "data/secret/group{number:0digits$}",
        digits = package.problem.subtasks.len().to_string().len()
    )
}

fn groups(package: &Package, dialect: Dialect) -> Result<Vec<DataFile>, Error> {
    let (problem, total) = (package.problem, package.problem.total_points());
    let outer = |points, accept_score, grader_flags| TestGroup {
        on_reject: "continue",
        range: format!("0 {points}"),
        accept_score,
        grader_flags,
        input_validator_flags: String::new(),
    };
    let (sample_flags, secret_flags) = match dialect {
        Dialect::Kattis => ("first_error", "first_error accept_if_any_accepted"),
        Dialect::Domjudge => ("sum", "sum"),
    };
    let mut groups = Vec::new();
    if total > 0 {
        groups.extend([
            ("data".to_owned(), outer(total, None, "ignore_sample")),
            ("data/secret".to_owned(), outer(total, None, secret_flags)),
        ]);
        groups.extend(
            package.tests[0]
                .is_sample
                .then(|| ("data/sample".to_owned(), outer(0, Some(0), sample_flags))),
        );
    }
    for (number, subtask, _) in package.groups() {
        let bounds: Vec<String> = problem
            .tighter_bounds(subtask)
            .iter()
            .map(|(key, most)| format!("{key}={most}"))
            .collect();
        let group = TestGroup {
            on_reject: "break",
            input_validator_flags: bounds.join(" "),
            ..outer(subtask.points.into(), Some(subtask.points), "min")
        };
        groups.push((group_folder(package, number), group));
    }
    groups
        .iter()
        .map(|(folder, group)| DataFile::yaml(format!("{folder}/testdata.yaml"), group))
        .collect()
}

fn submissions(package: &Package, dialect: Dialect) -> Result<Vec<DataFile>, Error> {
    let (problem, shape) = (package.problem, package.problem.shape);
    let accepted = statement::solution(shape.format, SolutionLanguage::C)?;
    let mut files = Vec::new();
    for variation in VARIATIONS.iter().filter(|variation| accepted.contains(variation.right)) {
        let Some(wrong) =
            WrongSolution::all(shape.format).into_iter().find(|wrong| wrong.name == variation.name)
        else {
            continue;
        };
        // A wrong submission that passes any subtask, or a whole set without them, would fail the package.
        let is_caught = |subtask| {
            let tests =
                package.tests.iter().filter(|test| test.subtask == subtask && !test.is_sample);
            survivors(vec![wrong], shape, tests.map(|test| test.design)).is_empty()
        };
        if (1..=problem.subtasks.len())
            .map(Some)
            .chain(problem.subtasks.is_empty().then_some(None))
            .all(is_caught)
        {
            let source = format!(
                "/* Wrong on purpose: it {}. */\n{}",
                wrong.mistake,
                accepted.replacen(variation.right, variation.wrong, 1)
            );
            files.push(DataFile::new(
                format!("submissions/wrong_answer/{}.c", variation.name),
                source,
            ));
        }
    }
    for (number, subtask, _) in package.groups().filter(|(_, subtask, _)| subtask.points > 0) {
        let own = subtask.shape(shape)?;
        let full = |shape: Shape| Bounds { mines: Some(shape.most_mines()), ..shape.bounds() };
        let is_harder = |other: &Subtask| {
            other.points > 0
                && other.shape(shape).is_ok_and(|other| !full(own).contain(full(other)))
        };
        if problem.subtasks.iter().any(is_harder) {
            let (verdict, expected) = match dialect {
                Dialect::Kattis => ("partially_accepted", String::new()),
                // DOMjudge has no partial verdict, and reads the score from a comment.
                Dialect::Domjudge => {
                    let passed = problem.subtasks.iter().filter(|other| !is_harder(other));
                    let points: u64 = passed.map(|other| u64::from(other.points)).sum();
                    ("wrong_answer", format!("// @EXPECTED_SCORE@: {points}\n"))
                }
            };
            let source = format!(
                "/* It gives up on any input past the bounds of subtask {number}. */\n{expected}{}",
                statement::partial_solution(own)?
            );
            files.push(DataFile::new(format!("submissions/{verdict}/subtask{number}.c"), source));
        }
    }
    files.push(DataFile::new("submissions/accepted/sol.c", accepted));
    Ok(files)
}
