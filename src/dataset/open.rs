//! A dataset on disk, with what its manifest and its user say about how it is meant.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::layouts;
use super::score::{Scheme, TestWorth};
use super::shape::Shape;
use crate::corpus::manifest::Manifest;
use crate::corpus::{Entry, Globs, TestSet};
use crate::jobs::check::Compare;
use crate::jobs::stats;
use crate::model::bounds::Bounds;
use crate::model::bounds::Subtask;
use crate::model::error::{Error, Warning, fault_of};
use crate::model::format::FormatSpec;
use crate::model::progress::Observer;
use crate::read::ReadOptions;

/// What the user says. It wins over the manifest.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overrides {
    pub format: Option<FormatSpec>,
    pub bounds: Bounds,
    pub compare: Option<Compare>,
    pub subtasks: Vec<Subtask>,
    pub patterns: Option<Globs>,
}

pub(crate) struct OpenDataset {
    pub set: TestSet,
    /// The files on disk that make up the dataset, its manifest included.
    pub files: Vec<PathBuf>,
    pub shape: Shape,
    pub compare: Compare,
    pub time_limit: Option<Duration>,
    pub memory: Option<u64>,
    pub scheme: Scheme,
}

impl OpenDataset {
    pub fn open(path: &Path, overrides: &Overrides, observer: &Observer) -> Result<Self, Error> {
        let set = TestSet::open(path, overrides.patterns.as_ref(), layouts::unpack)?;
        let manifest = Manifest::beside(path).unwrap_or_else(|error| {
            observer.warn(&Warning(error.with_help("it is ignored")));
            None
        });
        let mut files = set.files.clone();
        files.extend(manifest.iter().flat_map(Manifest::files).map(|file| path.join(&file.path)));
        files.extend(
            manifest
                .iter()
                .flat_map(|manifest| &manifest.file_beside)
                .map(|file| path.with_file_name(&file.path)),
        );
        files.extend(Manifest::path_for(path).into_iter().chain([path.to_owned()]));
        Ok(Self { files, ..Self::new(set, manifest.as_ref(), overrides)? })
    }

    pub fn new(
        mut set: TestSet,
        manifest: Option<&Manifest>,
        overrides: &Overrides,
    ) -> Result<Self, Error> {
        let stated_format = manifest.map(Manifest::stated_format).transpose()?.flatten();
        let format = overrides.format.or(stated_format).unwrap_or_else(|| set.detect_format());
        let stated = manifest.and_then(|manifest| manifest.problem.as_ref());
        // The bounds of one format may make no sense in another.
        let bounds = stated
            .filter(|_| stated_format == Some(format))
            .map_or_else(Bounds::default, |stated| stated.bounds);
        let shape = Shape::of(format).with(overrides.bounds.or(bounds))?;

        let mut scheme = Scheme {
            subtasks: overrides.subtasks.clone(),
            tests: vec![TestWorth::default(); set.tests.len()],
        };
        if !scheme.subtasks.is_empty() {
            for (test, worth) in set.tests.iter().zip(&mut scheme.tests) {
                let Ok(measured) = fault_of(measure(&test.input, format))? else { continue };
                worth.subtasks = (1..=scheme.subtasks.len())
                    .filter(|number| overrides.subtasks[number - 1].bounds.contain(measured))
                    .collect();
            }
        } else if let Some((manifest, stated)) = manifest.zip(stated) {
            scheme.subtasks.clone_from(&stated.subtasks);
            let records: HashMap<&[u8], _> =
                manifest.tests.iter().map(|test| (test.input.path.as_bytes(), test)).collect();
            for (test, worth) in set.tests.iter().zip(&mut scheme.tests) {
                if let Some(record) = records.get(&test.input.path[..]) {
                    *worth = TestWorth { subtasks: record.subtasks.clone(), points: record.points };
                }
            }
        }
        if let Some(manifest) = manifest {
            set.unused_files
                .retain(|path| manifest.other_files.iter().all(|known| known.path != *path));
        }
        Ok(Self {
            set,
            files: Vec::new(),
            shape,
            compare: overrides.compare.or(stated.map(|stated| stated.compare)).unwrap_or_default(),
            time_limit: stated
                .and_then(|stated| Duration::try_from_secs_f64(stated.time_limit_seconds).ok()),
            memory: stated.map(|stated| stated.memory_bytes),
            scheme,
        })
    }
}

/// The tightest bounds that an input keeps to.
pub(crate) fn measure(input: &Entry, format: FormatSpec) -> Result<Bounds, Error> {
    input.with_input(|input| stats::measure(input, &ReadOptions::of(format)))
}
