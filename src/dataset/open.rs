//! A dataset on disk, with what its manifest and its user say about how it is meant.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::config::{self, JudgeConfig};
use super::layouts;
use super::score::{Scheme, TestWorth};
use super::shape::Shape;
use crate::corpus::manifest::Manifest;
use crate::corpus::{Entry, Globs, Test, TestSet};
use crate::jobs::check::Compare;
use crate::jobs::stats;
use crate::model::bounds::{Bounds, Subtask};
use crate::model::error::{Error, Warning, fault_of};
use crate::model::field::Size;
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
    /// A manifest to use in place of the dataset's own.
    pub manifest: Option<Arc<Manifest>>,
    /// A damaged manifest is an error, and not only a warning.
    pub needs_sound_manifest: bool,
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
    overrides: Overrides,
}

impl OpenDataset {
    pub fn open(path: &Path, overrides: &Overrides, observer: &Observer) -> Result<Self, Error> {
        let open = |path| TestSet::open(path, overrides.patterns.as_ref(), layouts::unpack);
        let archive = config::archive_of(path);
        let (set, path) = match (open(path), &archive) {
            (Err(_), Some(archive)) => (open(archive)?, &**archive),
            (set, _) => (set?, path),
        };
        if overrides.needs_sound_manifest
            && overrides.manifest.is_none()
            && let Err(error) = set.find_manifest(path)
            && error.io_error().is_none()
        {
            return Err(error);
        }
        let mut set = set.with_manifest_of(path, overrides.manifest.clone(), observer)?;
        let config = if set.manifest.is_none() { config::read(&set, path, observer) } else { None };
        set.unused_files.retain(|name| config.as_ref().is_none_or(|config| config.path != *name));
        let mut files = set.files.clone();
        if let Some(manifest) = &set.manifest {
            files.extend(manifest.files().map(|file| path.join(&file.path)));
            files.extend(manifest.file_beside.iter().map(|file| path.with_file_name(&file.path)));
        }
        files.extend(Manifest::path_for(path).into_iter().chain([path.to_owned()]));
        let mut dataset = Self { files, ..Self::new(set, overrides)? };
        if let Some(config) = config {
            dataset.follow(config)?;
        }
        Ok(dataset)
    }

    /// Takes from a package's own config all that the user has not said.
    fn follow(
        &mut self,
        JudgeConfig { mut scheme, compare, time_limit, memory, .. }: JudgeConfig,
    ) -> Result<(), Error> {
        (self.time_limit, self.memory) = (time_limit, memory);
        self.compare = self.overrides.compare.or(compare).unwrap_or_default();
        if !self.overrides.subtasks.is_empty() {
            return Ok(());
        }
        // A config gives no bounds, so a subtask has those of its tests, where another's tests are larger.
        let mut sides = vec![[0; 2]; scheme.subtasks.len()];
        for (test, worth) in
            self.set.tests.iter().zip(&scheme.tests).filter(|_| scheme.subtasks.len() > 1)
        {
            let Bounds { rows, cols, .. } =
                fault_of(measure(&test.input, self.shape.format))?.unwrap_or_default();
            for number in &worth.subtasks {
                let [most_rows, most_cols] = sides[number - 1];
                sides[number - 1] =
                    [rows.unwrap_or(0).max(most_rows), cols.unwrap_or(0).max(most_cols)];
            }
        }
        for (subtask, own) in scheme.subtasks.iter_mut().zip(&sides) {
            let [rows, cols] = [0, 1].map(|side| {
                Some(own[side])
                    .filter(|&most| most > 0 && sides.iter().any(|other| other[side] > most))
            });
            subtask.bounds = Bounds { rows, cols, ..Bounds::default() };
        }
        self.scheme = scheme;
        Ok(())
    }

    pub fn new(set: TestSet, overrides: &Overrides) -> Result<Self, Error> {
        let manifest = set.manifest.as_deref();
        let stated_format = manifest.map(Manifest::stated_format).transpose()?.flatten();
        let format = overrides.format.or(stated_format).unwrap_or_else(|| set.detect_format());
        let stated = manifest.and_then(|manifest| manifest.problem.as_ref());
        // The bounds of one format may make no sense in another.
        let bounds = stated
            .filter(|_| stated_format == Some(format))
            .map_or_else(Bounds::default, |stated| stated.bounds);
        let shape = allowed_shape(format, manifest).with(overrides.bounds.or(bounds))?;

        let mut scheme = Scheme {
            subtasks: overrides.subtasks.clone(),
            tests: vec![TestWorth::default(); set.tests.len()],
            dependencies: Vec::new(),
        };
        if !scheme.subtasks.is_empty() {
            for (test, worth) in set.tests.iter().zip(&mut scheme.tests) {
                let Ok(measured) = fault_of(measure(&test.input, format))? else { continue };
                worth.subtasks = (1..=scheme.subtasks.len())
                    .filter(|number| overrides.subtasks[number - 1].bounds.contain(measured))
                    .collect();
            }
        } else if let Some(stated) = stated {
            scheme.subtasks.clone_from(&stated.subtasks);
            for (test, worth) in set.tests.iter().zip(&mut scheme.tests) {
                if let Some(record) = set.record_of(test) {
                    *worth = TestWorth {
                        subtasks: record.subtasks.clone(),
                        points: record.points,
                        is_sample: false,
                    };
                }
            }
        }
        let is_sample = |test: &Test| format!("/{}", test.name).contains("/data/sample/");
        if !set.tests.iter().all(is_sample) {
            set.tests.iter().zip(&mut scheme.tests).filter(|(test, _)| is_sample(test)).for_each(
                |(_, worth)| *worth = TestWorth { is_sample: true, ..TestWorth::default() },
            );
        }
        Ok(Self {
            overrides: overrides.clone(),
            files: Vec::new(),
            shape,
            compare: overrides.compare.or(stated.map(|stated| stated.compare)).unwrap_or_default(),
            time_limit: stated
                .and_then(|stated| Duration::try_from_secs_f64(stated.time_limit_seconds).ok()),
            memory: stated.map(|stated| stated.memory_bytes),
            scheme,
            set,
        })
    }

    /// The shape that a test must keep to. It is the dataset's, unless the manifest gives the test another format.
    pub fn shape_of(&self, test: &Test) -> Shape {
        match test
            .input
            .format
            .filter(|&own| self.overrides.format.is_none() && own != self.shape.format)
        {
            Some(own) => {
                let shape = allowed_shape(own, self.set.manifest.as_deref());
                shape.with(self.overrides.bounds).unwrap_or(shape)
            }
            None => self.shape,
        }
    }

    /// Warns of each way in which the files are not as the manifest lists them.
    pub fn warn_of_changes(&self, threads: usize, observer: &Observer) -> Result<(), Error> {
        let found = self.set.verify(threads, &Observer::default())?;
        for sentence in
            found.iter().flat_map(|found| found.faults.iter().cloned().chain(found.notes()))
        {
            observer.warn(&Warning(Error::input(sentence)));
        }
        Ok(())
    }
}

/// The judge's own shape, widened to hold all that a recipe asks for in this format.
fn allowed_shape(format: FormatSpec, manifest: Option<&Manifest>) -> Shape {
    let mut shape = Shape::of(format);
    let origins = manifest
        .iter()
        .flat_map(|manifest| &manifest.tests)
        .filter_map(|test| test.generated.as_ref());
    for origin in origins.filter(|origin| origin.format_file == format.toml()) {
        shape.limit =
            Size::new(shape.limit.rows.max(origin.max_rows), shape.limit.cols.max(origin.max_cols));
        shape.max_fields = shape.max_fields.filter(|_| origin.is_one_field);
    }
    shape
}

/// The tightest bounds that an input keeps to.
pub(crate) fn measure(input: &Entry, format: FormatSpec) -> Result<Bounds, Error> {
    input.with_input(|input| stats::measure(input, &ReadOptions::of(format)))
}
