//! Numbers on their way in and out. Long ones travel as bytes, since decimal text is quadratic.

use oddsmith::{Float, Fraction, IBig, Number, UBig, excerpt};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyBytes, PyFloat, PyInt, PyString};

use crate::errors::{Error, refusal};

/// A `Fraction`. On the way in it may be any number, and a float is the [`Float`] that it stands
/// for.
#[derive(Clone)]
pub struct Exact(pub Fraction);

/// A `Fraction`, an `Approximate` or `math.inf`.
pub struct Figure<'a>(pub &'a Number);

/// A count of turns, players or the like. One out of range is bad input, not an `OverflowError`.
#[derive(Clone, Copy)]
pub struct Count(pub u64);

impl<'py> FromPyObject<'_, 'py> for Count {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let refuse = |_| {
            Error::new_err(format!(
                "`{}` is not a whole number from 0 to 2^64 - 1",
                quoted(&value)
            ))
        };
        value.extract().map(Self).map_err(refuse)
    }
}

impl<'py> FromPyObject<'_, 'py> for Exact {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let py = value.py();
        if value.is_instance_of::<PyInt>() {
            return Ok(Self(read_integer(&value)?.into()));
        }
        if !value.is_instance_of::<PyFloat>()
            && let Some(numerator) = value.getattr_opt(intern!(py, "numerator"))?
            && let Some(denominator) = value.getattr_opt(intern!(py, "denominator"))?
            && let Ok(denominator) = UBig::try_from(read_integer(&denominator)?)
            && !denominator.is_zero()
        {
            return Ok(Self(Fraction::new(read_integer(&numerator)?, denominator)));
        }
        text(&value)?.parse().map(Self).map_err(refusal)
    }
}

/// A value as a file would hold it. `None` is a blank.
#[pyfunction]
pub fn written(value: &Bound<'_, PyAny>) -> PyResult<String> {
    if value.is_none() {
        Ok(String::new())
    } else {
        text(value)
    }
}

/// Whether `text` is a number.
#[pyfunction]
pub fn is_number(text: &str) -> bool {
    text.parse::<Fraction>().is_ok()
}

/// The digits of a float or a string, which may have been rounded to them. Other numbers are exact.
pub fn decimal(value: &Bound<'_, PyAny>) -> PyResult<Option<String>> {
    let is_decimal = value.is_instance_of::<PyFloat>()
        || value.is_instance_of::<PyString>()
        || !value.hasattr(intern!(value.py(), "denominator"))?;
    is_decimal.then(|| text(value)).transpose()
}

fn text(value: &Bound<'_, PyAny>) -> PyResult<String> {
    let float = match value.cast::<PyFloat>() {
        Ok(double) => Float::Double(double.value()),
        Err(_) if value.get_type().name()? == "float32" => Float::Single(value.extract()?),
        Err(_) => return Ok(value.str()?.to_cow()?.into_owned()),
    };
    Ok(float.to_string())
}

impl<'py> IntoPyObject<'py> for Exact {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        static FRACTION: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let terms = (
            write_integer(py, self.0.numerator())?,
            write_integer(py, &self.0.denominator().clone().into())?,
        );
        FRACTION
            .import(py, "oddsmith._answers", "in_lowest_terms")?
            .call1(terms)
    }
}

impl<'py> IntoPyObject<'py> for Figure<'_> {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        static APPROXIMATE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let value = || self.0.to_f64();
        match self.0 {
            Number::Exact(exact) => Exact(exact.clone()).into_pyobject(py),
            Number::Infinite | Number::MinusInfinite | Number::Unknown => {
                Ok(PyFloat::new(py, value()).into_any())
            }
            Number::Bounds(low, high) => {
                let bounds = Bounds {
                    low: Exact(low.clone()),
                    high: Exact(high.clone()),
                };
                APPROXIMATE
                    .import(py, "oddsmith._answers", "bounded")?
                    .call1((value(), bounds))
            }
        }
    }
}

/// Bounds that become fractions only when they are read, since in a long list few ever are.
#[pyclass(frozen, get_all, module = "oddsmith._engine")]
struct Bounds {
    low: Exact,
    high: Exact,
}

/// The digits that two bounds support.
#[pyfunction]
pub fn digits(low: Exact, high: Exact) -> String {
    Number::Bounds(low.0, high.0).to_string()
}

/// The start of a value's `repr`, for a message.
pub fn quoted(value: &Bound<'_, PyAny>) -> String {
    value
        .repr()
        .map_or_else(|_| "…".into(), |text| excerpt(&text.to_string_lossy()))
}

fn read_integer(value: &Bound<'_, PyAny>) -> PyResult<IBig> {
    if let Ok(small) = value.extract::<i64>() {
        return Ok(small.into());
    }
    let value = value.call_method0("__index__")?;
    let length = value.call_method0("bit_length")?.extract::<usize>()? / 8 + 1;
    let bytes = value.call_method(
        "to_bytes",
        (length, "little"),
        Some(&[("signed", true)].into_py_dict(value.py())?),
    )?;
    Ok(IBig::from_le_bytes(bytes.cast::<PyBytes>()?.as_bytes()))
}

fn write_integer<'py>(py: Python<'py>, value: &IBig) -> PyResult<Bound<'py, PyAny>> {
    if let Ok(small) = i128::try_from(value) {
        return Ok(small.into_pyobject(py)?.into_any());
    }
    let arguments = (
        PyBytes::new(py, &value.to_le_bytes()),
        intern!(py, "little"),
    );
    let signed = [(intern!(py, "signed"), true)].into_py_dict(py)?;
    py.get_type::<PyInt>()
        .call_method(intern!(py, "from_bytes"), arguments, Some(&signed))
}
