//! Grids as NumPy arrays.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use fieldsweep::{FieldReader, Neighbourhood};
use numpy::{
    PyArray1, PyArray2, PyArrayMethods, PyReadonlyArrayDyn, PyReadwriteArrayDyn,
    PyUntypedArrayMethods,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arguments::TextOrFile;
use crate::job::{Job, to_exception};

/// With fewer cells than this, releasing the GIL takes longer than the work.
const MIN_CELLS_TO_RELEASE_GIL: usize = 1 << 16;

/// The `neighbours` argument, which takes the same values as that key of a format file.
#[derive(FromPyObject)]
pub enum Neighbours {
    Count(i64),
    Name(String),
    Offsets(Vec<[isize; 2]>),
}

impl Neighbours {
    fn into_neighbourhood(self) -> PyResult<Neighbourhood> {
        match self {
            Self::Count(4) => Ok(Neighbourhood::FOUR),
            Self::Count(8) => Ok(Neighbourhood::EIGHT),
            Self::Name(name) if name == "knight" => Ok(Neighbourhood::KNIGHT),
            Self::Offsets(offsets) => Neighbourhood::new(&offsets).map_err(to_exception),
            _ => Err(PyValueError::new_err(
                r#"found other neighbours, expected 4 or 8, "knight" or a list of offsets"#,
            )),
        }
    }
}

/// Fills `hints` from `mines`. Both arrays are in row order, and hold one grid or a stack of them.
#[pyfunction]
pub fn hints(
    py: Python,
    mines: PyReadonlyArrayDyn<u8>,
    neighbours: Neighbours,
    mine: Option<u8>,
    mut hints: PyReadwriteArrayDyn<u8>,
) -> PyResult<()> {
    let neighbourhood = neighbours.into_neighbourhood()?;
    // The last two axes are the rows and columns of one grid.
    let grid_size = mines.shape().last_chunk().copied().unwrap_or_default();
    let mines = mines.as_slice()?;
    let hints = hints.as_slice_mut()?;

    let mut work = || neighbourhood.hints(mines, grid_size, mine, hints);
    let result = if mines.len() < MIN_CELLS_TO_RELEASE_GIL { work() } else { py.detach(work) };
    result.map_err(to_exception)
}

/// An iterator that gives each field of an input as an array.
#[pyclass(frozen, module = "fieldsweep._native")]
pub struct Fields {
    reader: Mutex<FieldReader<'static>>,
    job: Job,
}

#[pymethods]
impl Fields {
    #[new]
    fn new(py: Python, source: TextOrFile, format: Option<PathBuf>) -> PyResult<Self> {
        let job = Job::default();
        let solver = job.solver(source.format(format)?);
        let reader = job.run(py, || solver.fields(source.into_input()?))?;
        Ok(Self { reader: Mutex::new(reader), job })
    }

    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyArray2<u8>>>> {
        py.check_signals()?;
        let next = py.detach(|| self.reader.lock().unwrap_or_else(PoisonError::into_inner).next());
        self.job.emit_warnings(py)?;

        let Some(field) = next else { return Ok(None) };
        let field = field.map_err(to_exception)?;
        let cells = PyArray1::from_slice(py, field.cells());
        Ok(Some(cells.reshape([field.rows(), field.cols()])?))
    }
}
