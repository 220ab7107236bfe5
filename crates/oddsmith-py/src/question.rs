//! The questions that races, chains and explored games share.

use oddsmith::{Fraction, Number, Odds, Result};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use crate::errors::Error;
use crate::numbers::{Count, Exact, Figure, figures};

/// It comes from Python as a name and an argument.
pub enum Question {
    Within(u64),
    Reach,
    Miss,
    Mean,
    MeanIfReached,
    Variance,
    Deviation,
    Quantile(Fraction),
    Distribution(u64),
    Mode,
    ShortestRoute,
    Visits,
    TurnsLeft,
    LongRun,
    Endings,
    Traps,
    Reward(Vec<Fraction>),
}

/// What a question gives, with states by number.
pub enum Answer {
    Number(Option<Number>),
    Turns(Option<u64>),
    ByTurn(Vec<Number>),
    ByState(Vec<(usize, Number)>),
    Route(Option<Vec<usize>>),
    Groups(Vec<Vec<usize>>),
}

impl<'py> FromPyObject<'_, 'py> for Question {
    type Error = PyErr;

    fn extract(pair: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (name, argument): (String, Bound<'py, PyAny>) = pair.extract()?;
        Ok(match name.as_str() {
            "within" => Self::Within(argument.extract::<Count>()?.0),
            "reach" => Self::Reach,
            "miss" => Self::Miss,
            "mean" => Self::Mean,
            "mean_if_reached" => Self::MeanIfReached,
            "variance" => Self::Variance,
            "deviation" => Self::Deviation,
            "quantile" => Self::Quantile(argument.extract::<Exact>()?.0),
            "distribution" => Self::Distribution(argument.extract::<Count>()?.0),
            "mode" => Self::Mode,
            "shortest_route" => Self::ShortestRoute,
            "visits" => Self::Visits,
            "turns_left" => Self::TurnsLeft,
            "long_run" => Self::LongRun,
            "endings" => Self::Endings,
            "traps" => Self::Traps,
            "reward" => Self::Reward(argument.extract::<Vec<Exact>>()?.into_iter().map(|reward| reward.0).collect()),
            _ => return Err(Error::new_err(format!("no question is called `{name}`"))),
        })
    }
}

impl Question {
    pub fn answer(&self, odds: &Odds) -> Result<Answer> {
        let number = |number| Answer::Number(Some(number));
        let by_state = |numbers: Vec<Number>| numbers.into_iter().enumerate();
        Ok(match self {
            Self::Within(turns) => number(odds.within(*turns)?),
            Self::Reach => number(odds.reach()?),
            Self::Miss => number(odds.miss()?),
            Self::Mean => number(odds.mean()?),
            Self::MeanIfReached => Answer::Number(odds.mean_if_reached()?),
            Self::Variance => number(odds.variance()?),
            Self::Deviation => number(odds.variance()?.sqrt()),
            Self::Quantile(level) => Answer::Turns(odds.quantile(level)?),
            Self::Distribution(turns) => Answer::ByTurn(odds.distribution(*turns)?),
            Self::Mode => Answer::Turns(odds.mode()?),
            Self::ShortestRoute => Answer::Route(odds.shortest()?.map(|shortest| shortest.route)),
            Self::Visits => {
                Answer::ByState(by_state(odds.visits()?).filter(|visit| !odds.is_target(visit.0)).collect())
            }
            Self::TurnsLeft => Answer::ByState(by_state(odds.turns_left()?).collect()),
            Self::LongRun => Answer::ByState(by_state(odds.long_run()?).collect()),
            Self::Endings => Answer::ByState(odds.endings()?),
            Self::Traps => Answer::Groups(odds.traps()?),
            Self::Reward(rewards) => number(odds.reward(rewards)?),
        })
    }
}

impl<'py> IntoPyObject<'py> for Answer {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self {
            Self::Number(number) => number.map(Figure).into_bound_py_any(py),
            Self::Turns(turns) => turns.into_bound_py_any(py),
            Self::ByTurn(numbers) => figures(numbers).into_bound_py_any(py),
            Self::ByState(pairs) => {
                Vec::from_iter(pairs.into_iter().map(|(state, number)| (state, Figure(number)))).into_bound_py_any(py)
            }
            Self::Route(states) => states.into_bound_py_any(py),
            Self::Groups(groups) => groups.into_bound_py_any(py),
        }
    }
}

/// Refuses the number of a state that a chain of `count` states lacks, on which the library would panic.
pub fn check_states<'a>(states: impl IntoIterator<Item = &'a usize>, count: usize) -> PyResult<()> {
    let stray = states.into_iter().find(|&&state| state >= count);
    stray.map_or(Ok(()), |state| Err(Error::new_err(format!("the chain has no state {state}"))))
}
