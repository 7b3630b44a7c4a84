//! ZeroJudge: loose files that are picked in a form, or a whole problem in one `.zjson` file.

use std::time::Duration;

use serde::Serialize;

use super::caps::{Caps, MIB, seconds};
use super::{Container, DataFile, OnlineJudge, Package, Packed, Scoring, in_and_out};
use crate::corpus::score::shares;
use crate::jobs::check::Compare;
use crate::model::error::Error;
use crate::statement::SampleSections;
use crate::statement::lang::Lang;

const USUAL_CAP: usize = 20;
const DOCUMENT: &str = "problem.zjson";

pub(super) static JUDGE: OnlineJudge = OnlineJudge {
    name: "zerojudge",
    compare: Compare::Zerojudge,
    caps: Caps {
        tests: Some(USUAL_CAP),
        raised_tests: Some(100),
        unzipped: Some(200 * MIB),
        output: Some(100 * MIB),
        time: Some(Duration::from_secs(3)),
        total_time: Some(Duration::from_secs(40)),
        sums_time_as_float: true,
        memory: 4 * MIB..=512 * MIB,
        points_total_100: true,
        zero_points: false,
        ..Caps::NONE
    },
    scoring: Scoring::Shared,
    document: Some("zjson"),
    pack,
    ..OnlineJudge::USUAL
};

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
    /// The importer fails without this list. Every other key that is not written has a default.
    problemimages: [(); 0],
    judgemode: &'static str,
    memorylimit: u64,
    testfilelength: usize,
    scores: Vec<u32>,
    timelimits: Vec<f64>,
    testinfiles: Vec<String>,
    testoutfiles: Vec<String>,
}

fn pack(package: &Package) -> Result<Packed, Error> {
    let (count, statement) = (package.tests.len(), package.statement);
    let scores: Vec<u32> = package
        .tests
        .iter()
        .zip(shares(100, count))
        .map(|(test, even)| test.points.unwrap_or(even))
        .collect();
    let warnings = Vec::from_iter((count > USUAL_CAP).then(|| {
        format!("ZeroJudge takes {USUAL_CAP} tests, unless its administrator allows more")
    }));
    let shared = if package.problem.subtasks.is_empty() {
        ""
    } else {
        " ZeroJudge has no subtasks, so each one's points are shared among its tests."
    };
    if *package.container != Container::Document {
        let upload = format!(
            "{} all the files in the problem's upload form, with the patterns {name}_##.in and {name}_##.out. Then set each test's limits to {}, and the scores to {}.{shared} \
             A dataset whose name ends in .zjson holds these and the statement too.",
            if package.is_zip() { "ZeroJudge takes no zip, so unpack it and pick" } else { "Pick" },
            package.limits_in_words(),
            scores.iter().map(u32::to_string).collect::<Vec<_>>().join(" "),
            name = package.name,
        );
        let test_paths =
            (0..count).map(|index| in_and_out(&format!("{}_{index:02}", package.name))).collect();
        return Ok(Packed { test_paths, upload, warnings, ..Packed::default() });
    }
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let (testinfiles, testoutfiles) = package
        .tests
        .iter()
        .map(|test| (text(test.input.bytes()), text(test.output.bytes())))
        .unzip();
    let parts = statement.html_parts(SampleSections::Omitted);
    let document = Document {
        title: &package.problem.title,
        author: package.author.unwrap_or_default(),
        content: parts.description,
        theinput: parts.input,
        theoutput: parts.output,
        sampleinput: &statement.sample_input,
        sampleoutput: &statement.sample_output,
        hint: parts.notes,
        locale: match package.problem.lang {
            Lang::En => "en_US",
            Lang::ZhCn => "zh_CN",
            Lang::ZhTw => "zh_TW",
        },
        problemimages: [],
        judgemode: "Tolerant",
        memorylimit: package.mebibytes(),
        testfilelength: count,
        scores,
        timelimits: vec![seconds(package.problem.time_limit); count],
        testinfiles,
        testoutfiles,
    };
    Ok(Packed {
        test_paths: (0..count).map(|index| in_and_out(&format!("{DOCUMENT}/{index:02}"))).collect(),
        tests_are_embedded: true,
        files: vec![DataFile::new(
            DOCUMENT,
            serde_json::to_vec(&document).map_err(|cause| Error::write(cause.into()))?,
        )],
        upload: format!("Import the file on the page that lists your problems.{shared}"),
        warnings,
        ..Packed::default()
    })
}
