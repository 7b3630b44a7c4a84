//! The native half of the Python module. `fieldsweep/__init__.py` gives it defaults and types.
//!
//! A struct that crosses the boundary is a `dict` in Python, so its field names are keys that the
//! Python half depends on.

mod arguments;
mod datasets;
mod grids;
mod job;
mod texts;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::datasets::{audit, dataset};
    #[pymodule_export]
    use crate::grids::{Fields, hints};
    #[pymodule_export]
    use crate::texts::{check, generate, solve};
}
