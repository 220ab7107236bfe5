//! What each command does: read, ask, write.

use std::io::Write;

use clap::CommandFactory;
use oddsmith::games::pegs::Board;
use oddsmith::games::race::Race;
use oddsmith::games::{self, AnyGame, judge};
use oddsmith::{Precision, Result};
use oddsmith_report::draw::Scene;
use oddsmith_report::write::{self, Fractions};
use oddsmith_report::{Report, ask};

use crate::arguments::{Command, Game, Output, Problem, Zero};
use crate::files::{Source, read_chain, read_rewards};
use crate::progress::Progress;
use crate::{Failure, export, tell};

impl Game {
    /// Reads the game with `parse`. Also gives what to call it.
    fn read<T>(&self, parse: impl FnOnce(&str, &[String]) -> Result<T>) -> Result<(T, String)> {
        let source = game_source(&self.name)?;
        Ok((source.parse(|text| parse(text, &self.set))?, source.name))
    }
}

/// The file of a game, which a chain file is not.
fn game_source(name: &str) -> Result<Source> {
    let source = Source::game(name)?;
    if name.ends_with(".toml") || !games::is_chain(&source.text) {
        return Ok(source);
    }
    let error = oddsmith::Error::input("this is a chain file, and the command is for races and peg boards");
    Err(error.in_file(&source.name).help("ask about it with `oddsmith chain`, or convert it with `oddsmith export`"))
}

pub fn execute(command: Command, progress: &Progress, out: &mut dyn Write) -> std::result::Result<(), Failure> {
    let options = |output: &Output| progress.options(output.precision());
    let (report, output) = match command {
        Command::Race { game, questions, output, pictures } => {
            let (race, name) = game.read(Race::parse_with)?;
            let scene = Scene::Race(&race, &questions.setup);
            (pictures.of(scene, &options(&output), |options| ask::race(&race, &name, &questions, options))?, output)
        }
        Command::Pegs { game, questions, output, pictures } => {
            let (board, name) = game.read(Board::parse_with)?;
            let ask = |options: &_| ask::pegs(&board, &name, &questions, options);
            (pictures.of(Scene::Pegs(&board, &questions), &options(&output), ask)?, output)
        }
        Command::Chain { file, questions, reward, focus, reading, output, pictures } => {
            let model = read_chain(&file, &reading.into())?;
            let is_start_assumed = focus.start.is_none() && !model.labels.iter().any(|(label, _)| label == "init");
            let starts = focus.start.map_or_else(|| Ok(model.starts()), |start| model.starts_listed(&start))?;
            let target = focus.target.map(|target| model.states_listed(&target)).transpose()?;
            let is_rewarded = reward || focus.rewards.is_some();
            let rewards = is_rewarded.then(|| read_rewards(&model, focus.rewards.as_deref())).transpose()?;
            let query = ask::Query {
                model: &model,
                starts: &starts,
                is_start_assumed,
                target: target.as_deref(),
                rewards: rewards.as_deref(),
            };
            let ask = |options: &_| ask::chain(query, &file, &questions, options);
            (pictures.of(Scene::Chain(query), &options(&output), ask)?, output)
        }
        Command::Compare { a, b, set, inquiry, output, pictures } => {
            let first = game_source(&a)?;
            let second = b.map_or_else(|| Ok(first.clone()), |b| game_source(&b))?;
            let a = first.parse(|text| AnyGame::parse_with(text, &[]))?;
            let b = second.parse(|text| AnyGame::parse_with(text, &set))?;
            let ask = |options: &_| ask::compare([(&a, &first.name), (&b, &second.name)], &set, &inquiry, options);
            (pictures.of(Scene::Compare([&a, &b], &inquiry), &options(&output), ask)?, output)
        }
        Command::Sweep { game, sweep, inquiry, output, pictures } => {
            let source = game_source(&game.name)?;
            let scene = Scene::Sweep { text: &source.text, settings: &game.set, sweep: &sweep, inquiry: &inquiry };
            let ask =
                |options: &_| source.parse(|text| ask::sweep(text, &source.name, &game.set, &sweep, &inquiry, options));
            (pictures.of(scene, &options(&output), ask)?, output)
        }
        Command::Worth { game, position, output } => {
            let (game, name) = game.read(AnyGame::parse_with)?;
            (ask::worth(&game, &name, &position.into(), &options(&output))?, output)
        }
        Command::Simulate { game, show, trial, position, output } => {
            let ((game, name), inquiry) = (game.read(AnyGame::parse_with)?, position.into());
            if show {
                let story = ask::story(&game, &inquiry, trial, &options(&output))?;
                return Ok(writeln!(
                    out,
                    "{}",
                    Vec::from_iter(story.iter().map(|line| oddsmith::printable(line))).join("\n")
                )?);
            }
            (ask::simulate(&game, &name, &inquiry, trial, &options(&output))?, output)
        }
        Command::Export { game, format, exact, output, position, reading } => {
            let format = export::format(format, exact, output.as_deref())?;
            let model = export::model(&game, &position.into(), &reading.into(), &progress.options(Precision::Auto))?;
            progress.clear();
            return export::write(&model, format, output.as_deref(), out);
        }
        Command::Judge(problem) => {
            let lines = judge(problem, progress)?;
            progress.clear();
            return Ok(out.write_all(lines.as_bytes())?);
        }
        Command::Examples { name } => {
            let text = name.map_or_else(examples, |name| games::bundled(&name).map(String::from))?;
            return Ok(out.write_all(text.as_bytes())?);
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "oddsmith", &mut script);
            return Ok(out.write_all(&script)?);
        }
    };
    progress.clear();
    Ok(deliver(&report, &output, out)?)
}

fn deliver(report: &Report, output: &Output, out: &mut dyn Write) -> std::io::Result<()> {
    report.notes.iter().for_each(|note| tell("note", oddsmith::printable(note)));
    match output {
        Output { json: true, .. } => write::json(report, out),
        Output { csv: true, .. } => write::csv(report, out),
        _ if output.precision() == Precision::Exact => write::text(report, Fractions::All, out),
        _ => write::text(report, Fractions::Short, out),
    }
}

fn judge(problem: Problem, progress: &Progress) -> Result<String> {
    let options = progress.options(Precision::Exact);
    match problem {
        Problem::Poj1644 { file } => Source::file(&file)?.parse(|input| judge::poj1644(input, &options)),
        Problem::Poj1189 { file, zero } => {
            let zero = if zero == Zero::Reduced { judge::Zero::Reduced } else { judge::Zero::Unreduced };
            Source::file(&file)?.parse(|input| judge::poj1189(input, zero, &options))
        }
    }
}

/// A line for each bundled game: the command that runs it, and its title.
fn examples() -> Result<String> {
    let line = |&(name, text): &(&str, &str)| {
        let game = AnyGame::parse_with(text, &[])?;
        let command = if matches!(game, AnyGame::Race(_)) { "race" } else { "pegs" };
        Ok(format!("oddsmith {command} {name:20} {}\n", game.name().unwrap_or_default()))
    };
    games::BUNDLED.iter().map(line).collect()
}
