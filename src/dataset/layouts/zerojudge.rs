//! ZeroJudge takes loose files that are picked in a form, or a whole problem in one `.zjson` file.

use std::time::Duration;

use serde::Serialize;

use super::judge::{OnlineJudge, Scoring};
use super::limits::{JudgeLimits, MIB, decimal_seconds};
use super::package::{Container, DataFile, JudgeFiles, Package, TestPaths};
use crate::corpus::documents::ZJSON_DOCUMENT_NAME;
use crate::corpus::score::shares;
use crate::dataset::content::FileContent;
use crate::jobs::check::Compare;
use crate::model::error::Error;
use crate::statement::lang::Lang;
use crate::statement::{PictureLinks, SampleSections};

const DEFAULT_MAX_TESTS: usize = 20;
const SUBTASK_ADVICE: &str =
    " ZeroJudge has no subtasks, so each one's points are shared among its tests.";

pub(super) static JUDGE: OnlineJudge = OnlineJudge {
    name: "zerojudge",
    compare: Compare::Zerojudge,
    limits: JudgeLimits {
        max_tests: Some(DEFAULT_MAX_TESTS),
        raised_max_tests: Some(100),
        max_unzipped_bytes: Some(200 * MIB),
        max_answer_bytes: Some(100 * MIB),
        max_time: Some(Duration::from_secs(3)),
        max_total_time: Some(Duration::from_secs(40)),
        sums_time_as_float: true,
        memory: 4 * MIB..=512 * MIB,
        needs_100_points: true,
        allows_zero_points: false,
        ..JudgeLimits::NONE
    },
    scoring: Scoring::Shared,
    document_extension: Some("zjson"),
    pack,
    ..OnlineJudge::DEFAULT
};

/// The contents of a `.zjson` file. Every key that is not written has a default.
#[derive(Serialize)]
struct Document<'a> {
    title: &'a str,
    author: &'a str,
    content: String,
    theinput: String,
    theoutput: String,
    sampleinput: &'a str,
    sampleoutput: &'a str,
    hint: String,
    locale: &'static str,
    /// The list is always empty, as the HTML holds the pictures. The importer fails without it.
    problemimages: [(); 0],
    judgemode: &'static str,
    /// In mebibytes.
    memorylimit: u64,
    /// The number of tests, which is the length of each list below.
    testfilelength: usize,
    scores: Vec<u32>,
    /// In seconds.
    timelimits: Vec<f64>,
    testinfiles: Vec<String>,
    testoutfiles: Vec<String>,
}

fn pack(package: &Package) -> Result<JudgeFiles, Error> {
    let mut judge_files = match package.container {
        Container::Document => pack_document(package)?,
        Container::Folder | Container::Zip { .. } => pack_loose_files(package),
    };
    if package.tests.len() > DEFAULT_MAX_TESTS {
        judge_files.warnings.push(format!(
            "ZeroJudge takes {DEFAULT_MAX_TESTS} tests, unless its administrator allows more"
        ));
    }
    Ok(judge_files)
}

fn pack_loose_files(package: &Package) -> JudgeFiles {
    let name = package.name;
    let pick =
        if package.is_zip() { "ZeroJudge takes no zip, so unpack it and pick" } else { "Pick" };
    let limits = package.limits_in_words();
    let scores: Vec<String> = scores(package).iter().map(u32::to_string).collect();
    let scores = scores.join(" ");
    let subtasks = package.subtask_advice(SUBTASK_ADVICE);
    let upload_advice = format!(
        "{pick} all the files in the problem's upload form, with the patterns {name}_##.in and \
         {name}_##.out. Then set each test's limits to {limits}, and the scores to \
         {scores}.{subtasks} A dataset whose name ends in .zjson holds these and the statement too."
    );

    let test_paths = test_paths(package, &format!("{name}_"));
    JudgeFiles { test_paths, upload_advice, ..JudgeFiles::default() }
}

fn pack_document(package: &Package) -> Result<JudgeFiles, Error> {
    let json =
        serde_json::to_vec(&document(package)).map_err(|cause| Error::write(cause.into()))?;
    let subtasks = package.subtask_advice(SUBTASK_ADVICE);
    Ok(JudgeFiles {
        test_paths: test_paths(package, &format!("{ZJSON_DOCUMENT_NAME}/")),
        tests_are_embedded: true,
        files: vec![DataFile::new(ZJSON_DOCUMENT_NAME, json)],
        upload_advice: format!("Import the file on the page that lists your problems.{subtasks}"),
        ..JudgeFiles::default()
    })
}

/// Numbers the tests from `00`, each after `prefix`.
fn test_paths(package: &Package, prefix: &str) -> Vec<TestPaths> {
    let indices = 0..package.tests.len();
    indices.map(|index| TestPaths::in_and_out(&format!("{prefix}{index:02}"))).collect()
}

/// The points of each test: its share of its subtask, or else an even share of 100.
fn scores(package: &Package) -> Vec<u32> {
    let even_shares = shares(100, package.tests.len());
    let tests = package.tests.iter().zip(even_shares);
    tests.map(|(test, even_share)| test.points.unwrap_or(even_share)).collect()
}

fn document<'a>(package: &Package<'a>) -> Document<'a> {
    let Package { problem, statement, tests, .. } = *package;
    let parts = statement.html_parts(SampleSections::AfterFirst, PictureLinks::Embedded);
    Document {
        title: &problem.title,
        author: package.author.unwrap_or_default(),
        content: parts.description,
        theinput: parts.input,
        theoutput: parts.output,
        sampleinput: &statement.sample_input,
        sampleoutput: &statement.sample_output,
        hint: parts.notes,
        locale: locale(problem.lang),
        problemimages: [],
        judgemode: "Tolerant",
        memorylimit: problem.memory_in_mebibytes(),
        testfilelength: tests.len(),
        scores: scores(package),
        timelimits: vec![decimal_seconds(problem.time_limit); tests.len()],
        testinfiles: tests.iter().map(|test| text_of(&test.input)).collect(),
        testoutfiles: tests.iter().map(|test| text_of(&test.answer)).collect(),
    }
}

fn text_of(content: &FileContent) -> String {
    String::from_utf8_lossy(content.bytes()).into_owned()
}

fn locale(lang: Lang) -> &'static str {
    match lang {
        Lang::En => "en_US",
        Lang::ZhCn => "zh_CN",
        Lang::ZhTw => "zh_TW",
    }
}
