//! Grids as NumPy arrays.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use fieldsweep::{FieldReader, Neighbours};
use numpy::{
    PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2, PyReadwriteArray2, PyUntypedArrayMethods,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arguments::{self, Source};
use crate::job::{Job, exception};

/// Below this many cells, giving up the GIL takes longer than the work.
const QUICK: usize = 1 << 16;

/// Both arrays are in row order.
#[pyfunction]
pub fn hints(
    py: Python,
    mines: PyReadonlyArray2<u8>,
    neighbours: i64,
    mut hints: PyReadwriteArray2<u8>,
) -> PyResult<()> {
    let neighbours = match neighbours {
        4 => Neighbours::Four,
        8 => Neighbours::Eight,
        _ => {
            return Err(PyValueError::new_err(format!(
                "found {neighbours} neighbours, expected 4 or 8"
            )));
        }
    };
    let (cols, mines, hints) = (mines.shape()[1], mines.as_slice()?, hints.as_slice_mut()?);
    let mut work = || fieldsweep::hints(mines, cols, neighbours, hints);
    if mines.len() < QUICK { work() } else { py.detach(work) }.map_err(exception)
}

#[pyclass(frozen, module = "fieldsweep._native")]
pub struct Fields {
    reader: Mutex<FieldReader<'static>>,
    job: Job,
}

#[pymethods]
impl Fields {
    #[new]
    fn new(py: Python, source: Source, format: Option<PathBuf>) -> PyResult<Self> {
        let job = Job::default();
        let solver = job.solver(arguments::format(format)?);
        let reader = job.run(py, || solver.fields(source.into_input()?))?;
        Ok(Self { reader: Mutex::new(reader), job })
    }

    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray2<u8>>>> {
        py.check_signals()?;
        let field = py.detach(|| self.reader.lock().unwrap_or_else(PoisonError::into_inner).next());
        self.job.warn(py)?;
        let field = field.transpose().map_err(exception)?;
        field
            .map(|field| {
                PyArray1::from_slice(py, field.cells()).reshape([field.rows(), field.cols()])
            })
            .transpose()
    }
}
