//! Kattis takes a problem package in the legacy version of its format, in a folder of its own.
//! DOMjudge reads the same files.

mod config;
mod groups;
mod own_solutions;
mod submissions;

use super::judge::OnlineJudge;
use super::limits::{JudgeLimits, MIB};
use super::package::{DataFile, JudgeFiles, Package, SolvedTest, TestPaths, digits};
use crate::model::error::Error;
use crate::statement::lang::Lang;
use crate::statement::validator;

/// The number of a test has at least this many digits.
const MIN_TEST_DIGITS: usize = 2;
/// Maximum length of the part of a file's name that describes the test, in characters.
const MAX_TEST_NAME_LEN: usize = 64;

pub(super) static JUDGE: OnlineJudge = OnlineJudge {
    name: "kattis",
    limits: JudgeLimits { max_answer_bytes: Some(8 * MIB), ..JudgeLimits::NONE },
    default_tests: None,
    shows_sample: true,
    derives_time_limit: true,
    pack,
    ..OnlineJudge::DEFAULT
};

/// The judge that reads a package. The two differ in how they score.
#[derive(Clone, Copy)]
pub(super) enum Dialect {
    Kattis,
    Domjudge,
}

fn pack(package: &Package) -> Result<JudgeFiles, Error> {
    let folder = folder_name(package)?;
    let mut judge_files = contents(package, Dialect::Kattis)?;

    let prefix = format!("{folder}/");
    for paths in &mut judge_files.test_paths {
        paths.input.insert_str(0, &prefix);
        paths.answer.insert_str(0, &prefix);
    }
    for file in &mut judge_files.files {
        file.path.insert_str(0, &prefix);
    }

    judge_files.upload_advice = format!(
        "Run verifyproblem on the folder {folder}/, and hand it to Kattis. It takes no time limit, \
         but derives one from the accepted solution."
    );
    Ok(judge_files)
}

/// The name of the package's folder, which must be that of its zip if it has one.
fn folder_name<'a>(package: &Package<'a>) -> Result<&'a str, Error> {
    let name = package.container.zip_stem().unwrap_or(package.name);
    let is_allowed = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    if name.is_empty() || !name.bytes().all(is_allowed) {
        let error = Error::usage(
            "Kattis names a problem after its zip, in lower-case letters and digits only",
        );
        return Err(error.with_help(format_args!("call it {}.zip", package.name)));
    }
    Ok(name)
}

/// Makes the files of a package, with paths from the top of the package and without upload advice.
pub(super) fn contents(package: &Package, dialect: Dialect) -> Result<JudgeFiles, Error> {
    let problem = package.problem;
    let language = if problem.lang == Lang::En { "en" } else { "zh" };
    let statement_path = format!("problem_statement/problem.{language}.tex");

    let mut files = vec![
        config::problem_yaml(package)?,
        DataFile::new(statement_path, package.statement.latex_for_kattis()?),
        DataFile::new("input_validators/validate.c", validator(problem.shape, problem.max_cells)?),
    ];
    files.extend(package.picture_files("problem_statement/"));
    files.extend(groups::config_files(package, dialect)?);
    files.extend(submissions::source_files(package, dialect)?);

    let mut judge_files = JudgeFiles {
        test_paths: test_paths(package),
        files,
        warnings: Vec::from_iter(config::license_warning(package)),
        ..JudgeFiles::default()
    };
    own_solutions::add(package, dialect, &mut judge_files);
    Ok(judge_files)
}

fn test_paths(package: &Package) -> Vec<TestPaths> {
    let test_digits = digits(package.tests.len()).max(MIN_TEST_DIGITS);
    let sample_digits = digits(package.sample_count());
    let mut secret_number = 0;
    let mut paths = Vec::new();
    for (test, number) in package.tests.iter().zip(1..) {
        let stem = if test.is_sample {
            format!("{}/{number:0sample_digits$}", groups::SAMPLE_FOLDER)
        } else {
            secret_number += 1;
            let folder = groups::secret_folder(package, test.subtask());
            format!("{folder}/{secret_number:0test_digits$}-{}", safe_name(test))
        };
        paths.push(TestPaths { input: format!("{stem}.in"), answer: format!("{stem}.ans") });
    }
    paths
}

/// The name of `test` in letters, digits and hyphens. A test that is kept from another dataset can
/// have any name.
fn safe_name(test: &SolvedTest) -> String {
    let start: String = test.design.name.chars().take(MAX_TEST_NAME_LEN).collect();
    let name = start.replace(|character: char| !character.is_ascii_alphanumeric(), "-");
    name.trim_end_matches('-').to_owned()
}
