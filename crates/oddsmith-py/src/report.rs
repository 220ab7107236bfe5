//! A report as Python data, as text and as pictures.

use oddsmith::{Options, Result};
use oddsmith_report::draw::{self, Scene};
use oddsmith_report::write::{self, Fractions};
use oddsmith_report::{Entry, Value};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::without_flags;
use crate::numbers::{Figure, figures};

/// Answers with their names.
#[pyclass(frozen, module = "oddsmith._engine")]
pub struct Report(pub oddsmith_report::Report);

#[pymethods]
impl Report {
    /// The answers by their JSON keys. `state` gives the square or the state that a name stands for.
    fn answers<'py>(&self, state: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyDict>> {
        record(&self.0.entries, state)
    }

    #[getter]
    fn rules(&self) -> Vec<String> {
        self.0.rules.clone()
    }

    #[getter]
    fn notes(&self) -> Vec<String> {
        self.0.notes.iter().map(|note| without_flags(note)).collect()
    }

    fn text(&self, py: Python<'_>) -> PyResult<String> {
        let mut text = Vec::new();
        py.detach(|| write::text(&self.0, Fractions::Short, &mut text))?;
        Ok(String::from_utf8_lossy(&text).into())
    }
}

/// The HTML page of `report`, or without one the main picture as SVG.
pub fn depict(scene: Scene, report: Option<&Report>, options: &Options) -> Result<String> {
    match report {
        Some(report) => draw::html(scene, &report.0, options),
        None => draw::svg(scene, &oddsmith_report::Report::default(), options),
    }
}

fn record<'py>(entries: &[Entry], state: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyDict>> {
    let record = PyDict::new(state.py());
    entries.iter().try_for_each(|entry| record.set_item(entry.key, convert(&entry.value, state)?))?;
    Ok(record)
}

fn convert<'py>(value: &Value, state: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let py = state.py();
    let states = |names: &[String]| names.iter().map(|name| state.call1((name,))).collect::<PyResult<Vec<_>>>();
    let container = |name: &str| py.import("oddsmith._answers")?.getattr(name);
    match value {
        Value::Number(number) => Figure(number.clone()).into_pyobject(py),
        Value::Count(count) => count.into_bound_py_any(py),
        Value::Estimate(estimate) => estimate.into_bound_py_any(py),
        Value::Text(text) | Value::Term { key: text, .. } => text.into_bound_py_any(py),
        Value::List(names, _) => states(names)?.into_bound_py_any(py),
        Value::Series(series) if series.is_keyed => {
            let keys = match series.index {
                "square" | "state" => states(&series.names)?,
                _ => series.names.iter().map(|name| name.into_bound_py_any(py)).collect::<PyResult<_>>()?,
            };
            container("Table")?.call1((Vec::from_iter(keys.into_iter().zip(figures(series.numbers.clone()))),))
        }
        Value::Series(series) => container("Series")?.call1((figures(series.numbers.clone()),)),
        Value::Missing => Ok(py.None().into_bound(py)),
        Value::Records(records) | Value::LongRecords(records, _) => {
            records.iter().map(|entries| record(entries, state)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
    }
}
