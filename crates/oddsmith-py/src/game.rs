//! A race or a peg board.

use std::borrow::Cow;

use oddsmith::Result;
use oddsmith::games::AnyGame;
use oddsmith::games::pegs::Board;
use oddsmith::games::race::Race;
use oddsmith_cli::Source;
use oddsmith_report::ask::{self, Inquiry, PegQuestions, Questions, RaceQuestions, Setup, Trial};
use oddsmith_report::draw::Scene;
use pyo3::prelude::*;

use crate::errors::{Error, refusal};
use crate::model::Model;
use crate::numbers::{Count, Figure, figures};
use crate::question::{Answer, Question};
use crate::report::{Report, depict};
use crate::solving::solve;

/// The rules of a game, and what to call it.
#[pyclass(frozen, module = "oddsmith._engine")]
pub struct Game {
    rules: AnyGame,
    name: String,
}

/// Where a game begins. It comes from Python as players, their squares, the unit and the drop slot.
pub struct Position(Inquiry);

impl<'py> FromPyObject<'_, 'py> for Position {
    type Error = PyErr;

    fn extract(parts: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (players, start, per, drop): (Option<Count>, Vec<String>, String, Option<Count>) = parts.extract()?;
        if matches!(players, Some(Count(0))) {
            return Err(Error::new_err("a race needs at least one player"));
        }
        let setup = Setup { players: players.map(|count| count.0), start, per: ask::per(&per).map_err(refusal)? };
        let drop = drop.map(|slot| slot.0.try_into().unwrap_or(usize::MAX));
        let race = RaceQuestions { setup, ..RaceQuestions::default() };
        Ok(Self(Inquiry { race, pegs: PegQuestions { drop, ..PegQuestions::default() } }))
    }
}

/// The games to play, their seed, and the rounds after which one is given up.
pub struct Trying(Trial);

impl<'py> FromPyObject<'_, 'py> for Trying {
    type Error = PyErr;

    fn extract(parts: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        match parts.extract::<(Option<Count>, Count, Option<Count>)>()? {
            (Some(Count(0)), ..) | (.., Some(Count(0))) => {
                Err(Error::new_err("a simulation needs at least one game and one round"))
            }
            (games, Count(seed), rounds) => {
                let [games, rounds] = [games, rounds].map(|count| count.map(|count| count.0));
                Ok(Self(Trial { games, seed, rounds }))
            }
        }
    }
}

#[derive(IntoPyObject)]
struct Payout {
    prize_mean: Figure,
    prize_deviation: Figure,
    return_to_player: Option<Figure>,
    house_edge: Option<Figure>,
    profit: Option<Figure>,
}

/// What to call the file at a path, or a bundled game, and its text.
#[pyfunction]
pub fn source(py: Python<'_>, name: &str, is_path: bool) -> PyResult<(String, String)> {
    let Source { name, text } = solve(py, None, |_| if is_path { Source::file(name) } else { Source::game(name) })?;
    Ok((name, text))
}

impl Game {
    fn race(&self) -> Result<&Race> {
        let AnyGame::Race(race) = &self.rules else { return Err(oddsmith::Error::input("that question is for races")) };
        Ok(race)
    }

    fn board(&self, position: &Position) -> Result<Cow<'_, Board>> {
        match &self.rules {
            AnyGame::Pegs(board) => position.0.pegs.dropped(board),
            AnyGame::Race(_) => Err(oddsmith::Error::input("that question is for peg boards")),
        }
    }
}

#[pymethods]
impl Game {
    #[new]
    fn new(py: Python<'_>, is_race: bool, name: String, text: String, settings: Vec<String>) -> PyResult<Self> {
        let source = Source { name, text };
        let read = |text: &str| match is_race {
            true => Race::parse_with(text, &settings).map(AnyGame::Race),
            false => Board::parse_with(text, &settings).map(AnyGame::Pegs),
        };
        Ok(Self { rules: solve(py, None, |_| source.parse(read))?, name: source.name })
    }

    #[getter]
    fn title(&self) -> &str {
        self.rules.name().unwrap_or(&self.name)
    }

    /// Asks about one player's way to the finish.
    fn ask(&self, py: Python<'_>, question: Question, position: Position, exact: Option<bool>) -> PyResult<Answer> {
        solve(py, exact, |options| {
            let (race, setup) = (self.race()?, &position.0.race.setup);
            race.require_finish()?;
            let course = race.course(&[setup.alone(race)?], setup.per, options)?;
            let mut answer = question.answer(&course.odds())?;
            if let Answer::Route(Some(route)) = &mut answer {
                route.iter_mut().for_each(|state| *state = course.square(*state));
            }
            Ok(answer)
        })
    }

    fn slots(&self, py: Python<'_>, position: Position, exact: Option<bool>) -> PyResult<Vec<Figure>> {
        solve(py, exact, |options| self.board(&position)?.slots(options)).map(figures)
    }

    /// What a ball pays, by the keys of the command's JSON.
    fn payout(&self, py: Python<'_>, position: Position, exact: Option<bool>) -> PyResult<Payout> {
        let pays = solve(py, exact, |options| {
            let board = self.board(&position)?;
            board.payout(&board.slots(options)?, options)
        })?;
        Ok(Payout {
            prize_mean: Figure(pays.mean),
            prize_deviation: Figure(pays.deviation),
            return_to_player: pays.return_to_player.map(Figure),
            house_edge: pays.house_edge.map(Figure),
            profit: pays.profit.map(Figure),
        })
    }

    fn ahead(&self, py: Python<'_>, balls: Count, position: Position, exact: Option<bool>) -> PyResult<Figure> {
        solve(py, exact, |options| self.board(&position)?.ahead_after(balls.0, options)).map(Figure)
    }

    /// What the command reports for the flag `topic`, or else its summary.
    fn report(&self, py: Python<'_>, topic: &str, position: Position, exact: Option<bool>) -> PyResult<Report> {
        let Position(mut inquiry) = position;
        let [visits, turns_left, long_run] = ["visits", "turns_left", "long_run"].map(|flag| flag == topic);
        inquiry.race.common = Questions { visits, turns_left, long_run, ..Questions::default() };
        [inquiry.race.landings, inquiry.race.wins, inquiry.pegs.drops] =
            ["landings", "wins", "drops"].map(|flag| flag == topic);
        solve(py, exact, |options| ask::game(&self.rules, &self.name, &inquiry, options)).map(Report)
    }

    fn worth(&self, py: Python<'_>, position: Position, exact: Option<bool>) -> PyResult<Report> {
        solve(py, exact, |options| ask::worth(&self.rules, &self.name, &position.0, options)).map(Report)
    }

    fn simulate(&self, py: Python<'_>, trial: Trying, position: Position, exact: Option<bool>) -> PyResult<Report> {
        solve(py, exact, |options| ask::simulate(&self.rules, &self.name, &position.0, trial.0, options)).map(Report)
    }

    fn play(&self, py: Python<'_>, trial: Trying, position: Position) -> PyResult<Vec<String>> {
        solve(py, None, |options| ask::story(&self.rules, &position.0, trial.0, options))
    }

    fn draw(&self, py: Python<'_>, report: Option<&Report>, position: Position) -> PyResult<String> {
        solve(py, None, |options| match &self.rules {
            AnyGame::Race(race) => depict(Scene::Race(race, &position.0.race.setup), report, options),
            AnyGame::Pegs(board) => depict(Scene::Pegs(board, &position.0.pegs), report, options),
        })
    }

    fn compare(&self, py: Python<'_>, other: &Self, position: Position, exact: Option<bool>) -> PyResult<Report> {
        let games = [self, other].map(|game| (&game.rules, game.name.as_str()));
        solve(py, exact, |options| ask::compare(games, &[], &position.0, options)).map(Report)
    }

    fn draw_beside(&self, py: Python<'_>, other: &Self, report: &Report, position: Position) -> PyResult<String> {
        let scene = Scene::Compare([&self.rules, &other.rules], &position.0);
        solve(py, None, |options| depict(scene, Some(report), options))
    }

    /// The chain of one player or one ball.
    fn model(&self, py: Python<'_>, position: Position) -> PyResult<Model> {
        let setup = &position.0.race.setup;
        let model = solve(py, None, |options| match &self.rules {
            AnyGame::Race(race) => Ok(race.course(&[setup.alone(race)?], setup.per, options)?.model()),
            AnyGame::Pegs(_) => self.board(&position)?.model(options),
        });
        model.map(Model)
    }
}
