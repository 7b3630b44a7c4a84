//! The keys of a problem file. This is a stored format: every version written must stay readable.

use serde::Deserialize;
use toml::Spanned;

use crate::model::bounds::Dependencies;
use crate::model::named_files::NamedFiles;
use crate::model::settings_file::FlagValue;
use crate::model::words::Words;

pub(super) const VERSION: i64 = 1;

/// A path from the folder of the problem file.
pub(super) type RelativePath = Spanned<String>;

/// Each key but `version` and `words` is named after a flag of `dataset`, or is a table that the
/// flags have no form of.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Keys {
    #[serde(rename = "version")]
    _version: i64,

    pub name: Option<String>,
    pub author: Option<String>,
    pub license: Option<String>,
    pub lang: Option<Spanned<String>>,
    pub story: Option<RelativePath>,
    pub pdf: Option<RelativePath>,
    pub words: Option<Spanned<Words>>,

    /// A built-in name, which may be a number, or a path.
    pub format: FlagValue,
    pub files: Option<Spanned<NamedFiles>>,
    pub single_case: Option<Spanned<bool>>,
    pub max_rows: FlagValue,
    pub max_cols: FlagValue,
    pub max_fields: FlagValue,
    pub max_bytes: FlagValue,
    pub time_limit: FlagValue,
    pub memory: FlagValue,

    pub layout: Option<Spanned<String>>,
    pub seed: FlagValue,
    pub tests: FlagValue,
    #[serde(default, alias = "sample")]
    pub samples: Vec<RelativePath>,
    #[serde(default)]
    pub add: Vec<RelativePath>,

    pub from: Option<RelativePath>,
    pub manifest: Option<RelativePath>,
    pub inputs: Option<Spanned<String>>,
    pub answers: Option<Spanned<String>>,
    pub output: Option<RelativePath>,
    #[serde(default)]
    pub force: bool,

    #[serde(default)]
    pub subtask: Vec<Spanned<SubtaskTable>>,
    #[serde(default)]
    pub solution: Vec<Spanned<SolutionTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SubtaskTable {
    pub points: Spanned<u32>,
    pub rows: Option<u64>,
    pub cols: Option<u64>,
    pub fields: Option<u64>,
    pub mines: Option<u64>,
    #[serde(default)]
    pub needs: Dependencies,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SolutionTable {
    pub path: RelativePath,
    pub score: FlagValue,
}
