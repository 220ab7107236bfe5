//! The library's refusals as exceptions, and its notes as warnings.

use oddsmith::ErrorKind;
use pyo3::create_exception;
use pyo3::exceptions::{PyUserWarning, PyValueError};
use pyo3::prelude::*;

create_exception!(oddsmith, Error, PyValueError, "A game, a file or a question is wrong.");
create_exception!(oddsmith, LimitError, Error, "A job is past a limit on size, memory or work.");
create_exception!(oddsmith, Note, PyUserWarning, "A remark on the input, such as that a rounded row was rescaled.");

/// The flags that the library's advice names, and what stands for each in Python. They are replaced in this order.
const FLAGS: &[(&str, &str)] = &[
    ("--exact", "exact=True"),
    ("--approx", "exact=False"),
    ("--layout edges", r#"layout="edges""#),
    ("--layout matrix", r#"layout="matrix""#),
    ("--by-column", "by_column=True"),
    ("--sum-repeats", "sum_repeats=True"),
    ("--normalize", "normalize=True"),
    ("--sheet NAME", r#"sheet="NAME""#),
    ("--target NAME --reach", "endings()"),
    ("--target", "target="),
    ("--start", "start="),
    ("--wins --players ", "wins() with players="),
    ("--players ", "players="),
    ("--rewards", "rewards="),
    ("--reward", "reward()"),
    ("--variance", "variance()"),
    ("--shortest", "shortest()"),
    ("--quantile", "quantile()"),
    ("--mode", "mode()"),
    ("--distribution", "distribution()"),
    ("--visits", "visits()"),
    ("--turns-left", "turns_left()"),
    ("--long-run", "long_run()"),
];

/// `advice` with Python's arguments and methods in place of the command's flags.
pub fn without_flags(advice: &str) -> String {
    FLAGS.iter().fold(advice.into(), |advice, (flag, python)| advice.replace(flag, python))
}

/// An exception with the command's message. Its advice is put in Python's terms, and the input it quotes is not.
pub fn refusal(error: oddsmith::Error) -> PyErr {
    let text = error.to_string().replacen("--> --set:", "--> keyword:", 1);
    let (cause, advice) = text.split_at(text.rfind("\nhelp: ").unwrap_or(text.len()));
    let message = format!("{cause}{}", without_flags(advice));
    match error.kind() {
        ErrorKind::Limit => LimitError::new_err(message),
        _ => Error::new_err(message),
    }
}

/// Says where a refusal arose. Any other exception is the user's own, and stays as it is.
pub fn located(py: Python<'_>, error: PyErr, place: impl FnOnce() -> String) -> PyErr {
    if !error.is_instance_of::<Error>(py) {
        return error;
    }
    PyErr::from_type(error.get_type(py), format!("{}: {}", place(), error.value(py)))
}
