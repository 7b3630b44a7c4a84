//! What another judge's package says of its problem, apart from the tests and their scoring.

use super::has_name;
use super::yaml::Document;
use crate::corpus::set::TestSet;
use crate::model::error::Error;
use crate::model::named_files::NamedFiles;

/// The file that describes a problem on Hydro and Kattis, and the one on CMS.
const PROBLEM_YAML: &str = "problem.yaml";
const CMS_TASK_YAML: &str = "task.yaml";

/// Each value is `None` unless the package gives it as plain text.
#[derive(Default)]
pub(crate) struct PackageMetadata {
    pub title: Option<String>,
    pub author: Option<String>,
    pub license: Option<String>,
    pub files: Option<NamedFiles>,
}

impl TestSet {
    /// Reads the package's `problem.yaml` or `task.yaml`, if it has one.
    pub fn metadata(&self) -> Result<PackageMetadata, Error> {
        let mut files = self.other_entries.iter();
        let Some(file) = files.find(|file| has_name(file, &[PROBLEM_YAML, CMS_TASK_YAML])) else {
            return Ok(PackageMetadata::default());
        };

        let document = Document::read(file)?;
        let mut metadata = PackageMetadata {
            title: document.string_of("title").or_else(|| document.string_of("name")),
            author: document.string_of("author"),
            license: document.string_of("license"),
            files: None,
        };
        if has_name(file, &[CMS_TASK_YAML]) {
            let files = files_of_cms(&document).map_err(|error| error.in_file(&*file.full_name()));
            metadata.files = Some(files?);
        }
        Ok(metadata)
    }

    /// The escaped names of the files that are in no test, and are not a config that is followed.
    pub fn other_package_files(&self) -> Vec<String> {
        let config_path = self.config.as_ref().map(|config| &config.path);
        let others = self.other_entries.iter().filter(|file| Some(&file.path) != config_path);
        others.map(|file| file.name()).collect()
    }
}

/// On CMS, a name that is left out has a default, and an empty one is the standard stream.
fn files_of_cms(task: &Document) -> Result<NamedFiles, Error> {
    let name_of = |key: &str, default: &str| match task.string_of(key) {
        Some(name) if name.is_empty() => "-".to_owned(),
        Some(name) => name,
        None => default.to_owned(),
    };
    let names = format!("{},{}", name_of("infile", "input.txt"), name_of("outfile", "output.txt"));
    NamedFiles::parse(&names).map_err(|why| Error::usage(format!("infile and outfile: {why}")))
}
