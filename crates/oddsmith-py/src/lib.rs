//! `oddsmith._engine`, which converts between Python and the library and adds no logic of its own.
//!
//! The package in `python/oddsmith` is its public face, and `_engine.pyi` there lists what it offers.

mod errors;
mod explore;
mod game;
mod model;
mod numbers;
mod question;
mod report;
mod solving;

#[pyo3::pymodule]
mod _engine {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::errors::{Error, LimitError, Note};
    #[pymodule_export]
    use crate::explore::Exploration;
    #[pymodule_export]
    use crate::game::{Game, source};
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::numbers::{digits, is_number, written};
    #[pymodule_export]
    use crate::report::Report;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The name and the file of each bundled game.
    #[pyfunction]
    fn bundled() -> Vec<(&'static str, &'static str)> {
        oddsmith::games::BUNDLED.to_vec()
    }

    /// Runs a command line, and returns its exit status.
    #[pyfunction]
    fn run(py: Python<'_>, words: Vec<OsString>) -> u8 {
        py.detach(|| oddsmith_cli::run(words))
    }
}
