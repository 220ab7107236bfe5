//! `oddsmith._engine`, which converts between Python and the library and adds no logic of its own.
//!
//! The package in `python/oddsmith` is its public face, and `_engine.pyi` there lists what it
//! offers.

mod errors;
mod explore;
mod model;
mod numbers;
mod report;
mod setup;
mod solving;
mod subject;

/// It guards only the command, which `run` starts.
#[global_allocator]
static ALLOCATOR: oddsmith_cli::Allocator = oddsmith_cli::Allocator;

#[pyo3::pymodule]
mod _engine {
    use std::ffi::OsString;

    use oddsmith_ask::machine;
    use pyo3::prelude::*;

    use crate::errors::refusal;
    #[pymodule_export]
    use crate::errors::{Error, LimitError, Note};
    #[pymodule_export]
    use crate::explore::explore;
    #[pymodule_export]
    use crate::model::Model;
    #[pymodule_export]
    use crate::numbers::{digits, is_number, written};
    #[pymodule_export]
    use crate::report::Report;
    #[pymodule_export]
    use crate::subject::{Subject, source};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// The name and the file of each bundled game.
    #[pyfunction]
    fn bundled() -> Vec<(&'static str, &'static str)> {
        oddsmith_ask::Source::all_bundled().collect()
    }

    /// To be called in a process that was just forked.
    #[pyfunction]
    fn after_fork() {
        oddsmith::parallel::after_fork();
    }

    /// Sets the budget of memory, or goes by the machine.
    #[pyfunction]
    fn budget_memory(size: Option<&str>) -> PyResult<()> {
        let budget = size.map(machine::parse_budget).transpose();
        budget.map(machine::budget_memory).map_err(refusal)
    }

    /// Runs a command line, and returns its exit status.
    #[pyfunction]
    fn run(py: Python<'_>, words: Vec<OsString>) -> u8 {
        py.detach(|| oddsmith_cli::run(words))
    }
}
