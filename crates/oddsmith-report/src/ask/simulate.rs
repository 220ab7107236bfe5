//! Played games beside the computed answers.

use oddsmith::games::{AnyGame, Estimate};
use oddsmith::{Fraction, Number, Options, Precision, Result, limits, unless_too_large};

use super::summary::BRIEF;
use super::{Inquiry, pegs::rules};
use crate::{Entry, Report, Value};

/// How much to play.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct Trial {
    /// The number of games to play
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..)))]
    pub games: u64,
    /// The same seed plays the same games
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t = 1))]
    pub seed: u64,
    /// Give a game up after this many rounds [default: 100000; with --show 1000, or 40 on a ring]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub rounds: Option<u64>,
}

fn record(figure: String, estimate: Estimate, computed: Option<Number>) -> Vec<Entry> {
    let played = |value| if estimate.samples() == 0 { Value::Count(None) } else { Value::Estimate(value) };
    vec![
        Entry::new("figure", "", figure),
        Entry::new("estimate", "Played", played(estimate.mean())),
        Entry::new("margin", "± (95%)", played(estimate.margin())),
        Entry::new("computed", "Computed", computed),
    ]
}

/// Plays seeded games, and sets their estimates beside the computed answers.
pub fn simulate(game: &AnyGame, name: &str, inquiry: &Inquiry, trial: Trial, options: &Options) -> Result<Report> {
    let (mut report, mut records) = (Report::default(), Vec::new());
    let brief =
        options.with(if options.precision == Precision::Exact { Precision::Exact } else { Precision::Approximate });
    let brief = brief.work_limit(8.0 * BRIEF);
    match game {
        AnyGame::Pegs(board) => {
            let board = inquiry.pegs.dropped(board)?;
            let slots = board.slots(options)?;
            let (figure, computed) = match board.prizes() {
                Some(_) => ("Mean prize", board.payout(&slots, options)?.mean),
                None => ("Mean slot", slots.iter().enumerate().map(|(slot, p)| p * &Fraction::from(slot).into()).sum()),
            };
            records.push(record(figure.into(), board.simulate(trial.games, trial.seed, options)?, Some(computed)));
            (report.title, report.rules) = (board.name().unwrap_or(name).into(), rules(&board));
        }
        AnyGame::Race(race) if race.track().finish().is_none() => {
            let (setup, turns) = (&inquiry.race.setup, trial.rounds.unwrap_or(100_000));
            let course = race.course(&setup.starts(race, 1)?[..1], oddsmith::games::race::Per::Turn, options)?;
            let computed = course.by_square(&course.odds().long_run()?);
            let played = race.simulate_ring(course.square(0), turns, trial.seed, options)?;
            let each = played.into_iter().zip(computed).enumerate();
            records.extend(
                each.map(|(square, (played, share))| record(format!("Turns ending on {square}"), played, Some(share))),
            );
            (report.title, report.rules) = (race.name().unwrap_or(name).into(), race.describe());
            report.rules.push(format!("Played in 30 games of {turns} turns each, with seed {}.", trial.seed));
        }
        AnyGame::Race(race) => {
            let (starts, rounds) = (inquiry.race.setup.starts(race, 1)?, trial.rounds.unwrap_or(100_000));
            let computed = unless_too_large(race.seats(&starts, &brief))?;
            let played = race.simulate(&starts, (trial.games, rounds), trial.seed, options)?;
            let unit = if starts.len() == 1 { "turns" } else { "rounds" };
            let mean = computed.as_ref().and_then(|seats| seats.rounds.clone());
            records.push(record(format!("Mean {unit} of finished games"), played.rounds, mean));
            for (seat, &wins) in played.wins.iter().enumerate().filter(|_| starts.len() > 1) {
                records.push(record(
                    format!("Seat {} wins", seat + 1),
                    wins,
                    computed.as_ref().map(|seats| seats.wins[seat].clone()),
                ));
            }
            records.push(record("Nobody finishes".into(), played.unfinished, computed.map(|seats| seats.draw)));
            (report.title, report.rules) = (race.name().unwrap_or(name).into(), race.describe());
            report.rules.push(format!("A game is given up after {rounds} {unit}."));
        }
    }
    if !matches!(game, AnyGame::Race(race) if race.track().finish().is_none()) {
        report.rules.push(format!("Played {} times, with seed {}.", trial.games, trial.seed));
    }
    report.add("simulation", "Played beside computed", records);
    Ok(report)
}

/// One seeded game, move by move.
pub fn story(game: &AnyGame, inquiry: &Inquiry, trial: Trial, options: &Options) -> Result<Vec<String>> {
    match game {
        AnyGame::Race(race) => {
            let rounds = trial.rounds.unwrap_or(if race.track().finish().is_some() { 1000 } else { 40 });
            limits::check(rounds, limits::COUNTER, "rounds to show")?;
            race.play(&inquiry.race.setup.starts(race, 1)?, rounds, trial.seed, options)
        }
        AnyGame::Pegs(board) => {
            let board = inquiry.pegs.dropped(board)?;
            Ok(board.play(trial.seed)?.into_iter().map(|ball| board.describe(ball)).collect())
        }
    }
}
