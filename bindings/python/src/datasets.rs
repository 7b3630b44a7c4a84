//! Building and auditing datasets.

use std::path::PathBuf;
use std::time::Duration;

use fieldsweep::{Auditor, DatasetBuilder, Subtask};
use pyo3::prelude::*;

use crate::arguments::{parse, parse_format, set_if_given};
use crate::job::{Job, to_exception};

/// What both `dataset` and `audit` need to know about the inputs.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Shape {
    format: Option<PathBuf>,
    subtasks: Vec<String>,
    max_rows: Option<u64>,
    max_cols: Option<u64>,
    max_fields: Option<u64>,
}

/// The settings that only `dataset` takes.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Package {
    problem_file: Option<PathBuf>,
    layout: Option<String>,
    seed: Option<u64>,
    tests: Option<usize>,
    max_bytes: Option<u64>,
    time_limit: Option<Duration>,
    memory: Option<u64>,
    lang: Option<String>,
    name: Option<String>,
    author: Option<String>,
    license: Option<String>,
    source: Option<PathBuf>,
    add: Vec<PathBuf>,
    samples: Option<Vec<PathBuf>>,
    force: bool,
}

/// The result of `dataset`.
#[derive(IntoPyObject)]
pub struct Dataset {
    tests: usize,
    survivors: Vec<&'static str>,
    upload_advice: String,
    changes: Vec<String>,
}

/// The result of `audit`.
#[derive(IntoPyObject)]
pub struct Audit {
    sound: bool,
    faults: Vec<String>,
    survivors: Vec<String>,
    json: String,
}

/// Builds a dataset, and writes it to `path`.
#[pyfunction]
pub fn dataset(py: Python, path: PathBuf, shape: Shape, package: Package) -> PyResult<Dataset> {
    let job = Job::default();
    let start = match &package.problem_file {
        Some(path) => DatasetBuilder::from_problem(path).map_err(to_exception)?,
        None => DatasetBuilder::new(),
    };
    let mut builder = start.on_progress(job.on_progress()).on_warning(job.on_warning());
    set_if_given!(builder:
        format = parse_format(shape.format)?,
        layout = package.layout.as_deref().map(parse).transpose()?,
        lang = package.lang.as_deref().map(parse).transpose()?,
        seed = package.seed,
        samples = package.samples,
        max_rows = shape.max_rows,
        max_cols = shape.max_cols,
        max_fields = shape.max_fields,
        tests = package.tests,
        max_bytes = package.max_bytes,
        source = package.source,
        time_limit = package.time_limit,
        memory = package.memory,
        name = package.name,
        author = package.author,
        license = package.license,
    );
    if !shape.subtasks.is_empty() {
        let subtasks: PyResult<Vec<Subtask>> =
            shape.subtasks.iter().map(|text| parse(text)).collect();
        builder = builder.subtasks(subtasks?);
    }
    for path in package.add {
        builder = builder.add_tests(path);
    }

    let dataset = job.run(py, || builder.write(path, package.force))?;
    Ok(Dataset {
        tests: dataset.tests(),
        survivors: dataset.survivors().to_vec(),
        upload_advice: dataset.upload_advice().to_owned(),
        changes: dataset.changes().to_vec(),
    })
}

/// Audits the tests at `path`.
#[pyfunction]
pub fn audit(py: Python, path: PathBuf, shape: Shape, compare: Option<&str>) -> PyResult<Audit> {
    let job = Job::default();
    let mut auditor = Auditor::new()
        .confirm_survivors()
        .format(parse_format(shape.format)?)
        .on_progress(job.on_progress())
        .on_warning(job.on_warning());
    set_if_given!(auditor:
        max_rows = shape.max_rows,
        max_cols = shape.max_cols,
        max_fields = shape.max_fields,
        compare = compare.map(parse).transpose()?,
    );
    for subtask in &shape.subtasks {
        auditor = auditor.subtask(parse(subtask)?);
    }

    let audit = job.run(py, || auditor.audit_path(path))?;
    Ok(Audit {
        sound: audit.is_sound(),
        faults: audit.faults().map(str::to_owned).collect(),
        survivors: audit.survivors().map(str::to_owned).collect(),
        json: audit.to_json(),
    })
}
