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

use crate::arguments::Source;
use crate::job::{Job, exception};

/// Below this many cells, giving up the GIL takes longer than the work.
const QUICK: usize = 1 << 16;

/// `neighbours`, as a format file has it.
#[derive(FromPyObject)]
pub enum Rule {
    Count(i64),
    Name(String),
    Offsets(Vec<[isize; 2]>),
}

/// Both arrays are in row order, and hold one grid or a stack of them.
#[pyfunction]
pub fn hints(
    py: Python,
    mines: PyReadonlyArrayDyn<u8>,
    neighbours: Rule,
    mine: Option<u8>,
    mut hints: PyReadwriteArrayDyn<u8>,
) -> PyResult<()> {
    let neighbourhood = match neighbours {
        Rule::Count(4) => Neighbourhood::FOUR,
        Rule::Count(8) => Neighbourhood::EIGHT,
        Rule::Name(name) if name == "knight" => Neighbourhood::KNIGHT,
        Rule::Offsets(offsets) => Neighbourhood::new(&offsets).map_err(exception)?,
        _ => {
            return Err(PyValueError::new_err(
                r#"found other neighbours, expected 4 or 8, "knight" or a list of offsets"#,
            ));
        }
    };
    let size = mines.shape().last_chunk().copied().unwrap_or_default();
    let (mines, hints) = (mines.as_slice()?, hints.as_slice_mut()?);
    let mut work = || neighbourhood.hints(mines, size, mine, hints);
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
        let solver = job.solver(source.format(format)?);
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
