//! Solving, generating and checking text.

use std::io::{self, Write};
use std::path::PathBuf;

use fieldsweep::{Error, Format, Generator, Output};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::arguments::{self, Source, parse, set_given};
use crate::job::Job;

#[derive(IntoPyObject)]
pub struct Summary {
    format: String,
    fields: u64,
    cells: u64,
    bytes: u64,
}

#[derive(IntoPyObject)]
pub enum Written<'py> {
    Text(Bound<'py, PyBytes>),
    File(Summary),
}

#[derive(IntoPyObject)]
pub struct Verdict {
    accepted: bool,
    presentation_error: bool,
    field: Option<u64>,
    row: Option<u64>,
    column: Option<u64>,
    line: Option<u64>,
    message: String,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Recipe {
    fields: Option<u64>,
    size: Option<u64>,
    rows: Option<[u64; 2]>,
    cols: Option<[u64; 2]>,
    density: [f64; 2],
    detectors: Option<f64>,
    pattern: String,
    seed: u64,
}

/// Text in memory. Running out of memory is an error, where a plain `Vec` would end the process.
#[derive(Default)]
struct Memory(Vec<u8>);

impl Write for Memory {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        self.0.try_reserve(text.len())?;
        self.0.write(text)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write<'py>(
    py: Python<'py>,
    job: &Job,
    output: Option<PathBuf>,
    work: impl FnOnce(&mut (dyn Write + Send)) -> Result<fieldsweep::Summary, Error> + Send,
) -> PyResult<Written<'py>> {
    let Some(path) = output else {
        let mut text = Memory::default();
        job.run(py, || work(&mut text))?;
        return PyBytes::new_with(py, text.0.len(), |bytes| {
            bytes.copy_from_slice(&text.0);
            Ok(())
        })
        .map(Written::Text);
    };
    let fieldsweep::Summary { format, fields, cells, bytes, .. } = job.run(py, || {
        let mut file = Output::path(path)?;
        let summary = work(&mut file)?;
        file.finish().map(|()| summary)
    })?;
    Ok(Written::File(Summary { format: format.to_string(), fields, cells, bytes }))
}

#[pyfunction]
pub fn solve(
    py: Python,
    source: Source,
    format: Option<PathBuf>,
    output: Option<PathBuf>,
    strict: bool,
) -> PyResult<Written> {
    let job = Job::default();
    let solver = job.solver(source.format(format)?).strict(strict);
    write(py, &job, output, |output| solver.solve(source.input()?, output))
}

#[pyfunction]
pub fn generate(
    py: Python,
    format: Option<PathBuf>,
    output: Option<PathBuf>,
    recipe: Recipe,
) -> PyResult<Written> {
    let job = Job::default();
    let mut generator = Generator::new(arguments::format(format)?.unwrap_or(Format::Uva))
        .density_range(recipe.density[0]..=recipe.density[1])
        .pattern(arguments::pattern(&recipe.pattern)?)
        .seed(recipe.seed)
        .on_progress(job.on_progress());
    let range = |[least, most]: [u64; 2]| least..=most;
    set_given!(generator: fields = recipe.fields, size = recipe.size, detectors = recipe.detectors);
    set_given!(generator: rows = recipe.rows.map(range), cols = recipe.cols.map(range));
    write(py, &job, output, |output| generator.write(output))
}

#[pyfunction]
pub fn check(
    py: Python,
    source: Source,
    actual: Source,
    format: Option<PathBuf>,
    compare: &str,
) -> PyResult<Verdict> {
    let job = Job::default();
    let solver = job.solver(source.format(format)?);
    let compare = parse(compare)?;
    let verdict = job.run(py, || solver.check(source.input()?, actual.input()?, compare))?;
    Ok(Verdict {
        accepted: verdict.is_accepted(),
        presentation_error: verdict.is_presentation_error(),
        field: verdict.field(),
        row: verdict.row(),
        column: verdict.column(),
        line: verdict.line(),
        message: verdict.to_string(),
    })
}
