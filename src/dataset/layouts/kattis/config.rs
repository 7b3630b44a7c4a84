//! The `problem.yaml` of a Kattis package.

use serde::Serialize;

use crate::corpus::checksum::Checksum;
use crate::dataset::layouts::package::{DataFile, Package};
use crate::model::error::Error;

const LICENSES: [&str; 7] =
    ["unknown", "public domain", "cc0", "cc by", "cc by-sa", "educational", "permission"];
const LICENSES_WITHOUT_OWNER: [&str; 2] = ["unknown", "public domain"];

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
    /// In mebibytes.
    memory: u64,
}

#[derive(Serialize)]
struct Grading {
    show_test_data_groups: bool,
}

pub(super) fn problem_yaml(package: &Package) -> Result<DataFile, Error> {
    let problem = package.problem;
    let mut config = Config {
        name: &problem.title,
        author: package.author,
        license: package.license,
        uuid: uuid(package),
        r#type: "pass-fail",
        validator_flags: "case_sensitive space_change_sensitive",
        limits: MemoryLimit { memory: problem.memory_in_mebibytes() },
        grading: None,
    };
    if problem.has_subtasks() {
        config.r#type = "scoring";
        config.grading = Some(Grading { show_test_data_groups: true });
    }
    DataFile::yaml("problem.yaml", &config)
}

/// Derives a UUID from the format, title and author, so that the same problem keeps its identity.
fn uuid(package: &Package) -> String {
    let problem = package.problem;
    let author = package.author.unwrap_or_default();
    let identity = format!("{} {} {author}", problem.shape.format, problem.title);
    let hex = Checksum::of(identity.as_bytes());
    // The two eights are the version and variant digits of a custom UUID.
    format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30])
}

/// Returns a warning if Kattis would object to the package's licence.
pub(super) fn license_warning(package: &Package) -> Option<String> {
    let license = package.license?;
    if !LICENSES.contains(&license) {
        return Some(format!("Kattis knows only the licences {}", LICENSES.join(", ")));
    }
    if package.author.is_none() && !LICENSES_WITHOUT_OWNER.contains(&license) {
        return Some("with this licence, Kattis wants an author to hold the rights".to_owned());
    }
    None
}
