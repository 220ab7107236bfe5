//! The library's refusals as exceptions, and its notes as warnings.

use oddsmith::ErrorKind;
use pyo3::create_exception;
use pyo3::exceptions::{PyUserWarning, PyValueError};
use pyo3::prelude::*;

create_exception!(oddsmith, Error, PyValueError, "A game, a file or a question is wrong.");
create_exception!(oddsmith, LimitError, Error, "A job is past a limit on size, memory or work.");
create_exception!(oddsmith, Note, PyUserWarning, "A remark on the input, such as that a rounded row was rescaled.");

/// An exception with the message that the command would print.
pub fn refusal(error: oddsmith::Error) -> PyErr {
    match error.kind() {
        ErrorKind::Limit => LimitError::new_err(error.to_string()),
        _ => Error::new_err(error.to_string()),
    }
}

/// Says where a refusal arose. Any other exception is the user's own, and stays as it is.
pub fn located(py: Python<'_>, error: PyErr, place: impl FnOnce() -> String) -> PyErr {
    if !error.is_instance_of::<Error>(py) {
        return error;
    }
    PyErr::from_type(error.get_type(py), format!("{}: {}", place(), error.value(py)))
}
