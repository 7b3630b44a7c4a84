//! DMOJ: a folder with `init.yml`, in which a subtask is a batch. The tests lie beside that file,
//! or in a zip that it names. The judge never looks for `init.yml` inside a zip.

use serde::Serialize;

use super::caps::{Caps, MIB};
use super::{Container, DataFile, OnlineJudge, Package, Packed};
use crate::jobs::check::Compare;
use crate::model::bounds::Subtask;
use crate::model::error::Error;

pub(super) static JUDGE: OnlineJudge = OnlineJudge {
    name: "dmoj",
    compare: Compare::Dmoj,
    // Failing a batch of 0 points stops all that follows.
    caps: Caps { output: Some(24 * MIB), zero_points: false, ..Caps::NONE },
    pack,
    ..OnlineJudge::USUAL
};

#[derive(Serialize)]
struct Init<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    archive: Option<&'a str>,
    test_cases: &'a [Case<'a>],
}

#[derive(Serialize)]
#[serde(untagged)]
enum Case<'a> {
    Single {
        r#in: &'a str,
        out: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        points: Option<u32>,
    },
    Batch {
        points: u32,
        batched: Vec<Case<'a>>,
    },
}

fn pack(package: &Package) -> Result<Packed, Error> {
    let test_paths = package.numbered("");
    let single = |test: usize, points| Case::Single {
        r#in: &test_paths[test][0],
        out: &test_paths[test][1],
        points,
    };
    let batch = |(_, subtask, tests): (_, &Subtask, Vec<usize>)| Case::Batch {
        points: subtask.points,
        batched: tests.into_iter().map(|test| single(test, None)).collect(),
    };
    let mut test_cases: Vec<Case> = package.groups().map(batch).collect();
    if test_cases.is_empty() {
        test_cases.extend((0..test_paths.len()).map(|test| single(test, Some(1))));
    }
    let init =
        |path: &str, archive| DataFile::yaml(path, &Init { archive, test_cases: &test_cases });
    let files = vec![
        init("init.yml", None)?,
        DataFile::new("statement.md", package.statement.markdown_without_title()),
    ];
    let (beside, copy) = match package.container {
        Container::Zip { name, config_name } => {
            let rename = if config_name == "init.yml" { "" } else { ", renamed init.yml," };
            (
                Some(init(config_name, Some(name))?),
                format!("Copy the zip, and the {config_name} beside it{rename} into"),
            )
        }
        _ => (None, "Copy the folder's contents into".to_owned()),
    };
    let upload = format!(
        "{copy} the problem's folder on the judge; the site's upload form would write an init.yml of its own. On the site, set the limits to {}, and paste statement.md.",
        package.limits_in_words()
    );
    Ok(Packed { files, beside, upload, test_paths, ..Packed::default() })
}
