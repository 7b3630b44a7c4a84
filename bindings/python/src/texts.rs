//! Solving, generating and checking text.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use fieldsweep::{Error, Format, Generator, Output};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::arguments::{TextOrFile, parse, parse_format, parse_pattern, set_if_given};
use crate::job::Job;

/// What has been written to a file.
#[derive(IntoPyObject)]
pub struct Summary {
    format: String,
    fields: u64,
    cells: u64,
    bytes: u64,
}

/// The result of `solve` or `generate`: the text itself, or a summary if it went to a file.
#[derive(IntoPyObject)]
pub enum TextOrSummary<'py> {
    Text(Bound<'py, PyBytes>),
    Summary(Summary),
}

/// The result of `check`.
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

/// The settings of `generate`. Each pair is the minimum and the maximum of a range.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct GeneratorSettings {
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
struct TextBuffer(Vec<u8>);

impl Write for TextBuffer {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        self.0.try_reserve(text.len())?;
        self.0.write(text)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Runs `work`, which writes to the file at `output`, or to memory if there is none.
fn write_output<'py>(
    py: Python<'py>,
    job: &Job,
    output: Option<PathBuf>,
    work: impl FnOnce(&mut (dyn Write + Send)) -> Result<fieldsweep::Summary, Error> + Send,
) -> PyResult<TextOrSummary<'py>> {
    let Some(path) = output else {
        let mut buffer = TextBuffer::default();
        job.run(py, || work(&mut buffer))?;
        return to_python_bytes(py, &buffer.0).map(TextOrSummary::Text);
    };

    let summary = job.run(py, || {
        let mut file = Output::path(path)?;
        let summary = work(&mut file)?;
        file.finish()?;
        Ok(summary)
    })?;
    Ok(TextOrSummary::Summary(Summary {
        format: summary.format.to_string(),
        fields: summary.fields,
        cells: summary.cells,
        bytes: summary.bytes,
    }))
}

/// Copies `text`. Running out of memory is an exception, where `PyBytes::new` would panic.
fn to_python_bytes<'py>(py: Python<'py>, text: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
    PyBytes::new_with(py, text.len(), |bytes| {
        bytes.copy_from_slice(text);
        Ok(())
    })
}

fn to_range<T>([min, max]: [T; 2]) -> RangeInclusive<T> {
    min..=max
}

/// Solves every field of `source`.
#[pyfunction]
pub fn solve(
    py: Python,
    source: TextOrFile,
    format: Option<PathBuf>,
    output: Option<PathBuf>,
    strict: bool,
) -> PyResult<TextOrSummary> {
    let job = Job::default();
    let solver = job.solver(source.format(format)?).strict(strict);
    write_output(py, &job, output, |output| solver.solve(source.open()?, output))
}

/// Generates an input.
#[pyfunction]
pub fn generate(
    py: Python,
    format: Option<PathBuf>,
    output: Option<PathBuf>,
    settings: GeneratorSettings,
) -> PyResult<TextOrSummary> {
    let job = Job::default();
    let format = parse_format(format)?.unwrap_or(Format::Uva);
    let mut generator = Generator::new(format)
        .density_range(to_range(settings.density))
        .pattern(parse_pattern(&settings.pattern)?)
        .seed(settings.seed)
        .on_progress(job.on_progress());
    set_if_given!(generator:
        fields = settings.fields,
        size = settings.size,
        detectors = settings.detectors,
        rows = settings.rows.map(to_range),
        cols = settings.cols.map(to_range),
    );
    write_output(py, &job, output, |output| generator.write(output))
}

/// Compares `actual` with the answer to `source`.
#[pyfunction]
pub fn check(
    py: Python,
    source: TextOrFile,
    actual: TextOrFile,
    format: Option<PathBuf>,
    compare: &str,
) -> PyResult<Verdict> {
    let job = Job::default();
    let solver = job.solver(source.format(format)?);
    let compare = parse(compare)?;
    let verdict = job.run(py, || solver.check(source.open()?, actual.open()?, compare))?;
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
