//! Played games beside the computed answers.

use oddsmith::games::pegs::Board;
use oddsmith::games::race::{Per, Race};
use oddsmith::games::{AnyGame, Estimate};
use oddsmith::{Error, Fraction, Number, Options, Precision, Result, limits, unless_too_large};

use super::summary::BRIEF;
use super::{Inquiry, pegs::rules};
use crate::{Entry, Report, Value};

const GAMES: u64 = 10_000;

/// How much to play.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct Trial {
    /// The number of games to play [default: 10000, or 100 on a ring]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..)))]
    pub games: Option<u64>,
    /// The same seed plays the same games
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", default_value_t = 1))]
    pub seed: u64,
    /// Give a game up after this many rounds [default: far more than a game that ends needs]
    #[cfg_attr(feature = "clap", arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..)))]
    pub rounds: Option<u64>,
}

fn record(key: &str, label: &str, estimate: Estimate, margin: f64, computed: Option<Number>) -> Vec<Entry> {
    let played =
        |value: f64| if estimate.samples() > 0 && value.is_finite() { Value::Estimate(value) } else { Value::Missing };
    vec![
        Entry::new("figure", "", Value::Term { key: key.into(), label: label.into() }),
        Entry::new("estimate", "Played", played(estimate.mean())),
        Entry::new("margin", "± (95%)", played(margin)),
        Entry::new("computed", "Computed", computed.map_or(Value::Missing, Value::Number)),
    ]
}

/// Refuses what play would take no notice of.
fn check(game: &AnyGame, inquiry: &Inquiry, trial: Trial) -> Result<()> {
    inquiry.check(game)?;
    match game {
        AnyGame::Pegs(_) if trial.rounds.is_some() => Err(Error::input("a peg board is not played in rounds")),
        _ if inquiry.race.setup.per == Per::Roll => Err(Error::input("played games are counted in turns only")),
        _ => Ok(()),
    }
}

/// Plays seeded games, and sets their estimates beside the computed answers.
pub fn simulate(game: &AnyGame, name: &str, inquiry: &Inquiry, trial: Trial, options: &Options) -> Result<Report> {
    check(game, inquiry, trial)?;
    let setup = &inquiry.race.setup;
    let mut report = match game {
        AnyGame::Pegs(board) => balls(&*inquiry.pegs.dropped(board)?, trial, options)?,
        AnyGame::Race(race) if race.track().finish().is_none() => laps(race, setup.alone(race)?, trial, options)?,
        AnyGame::Race(race) => races(race, &setup.starts(race, 1)?, trial, options)?,
    };
    report.title = game.name().unwrap_or(name).into();
    Ok(report)
}

fn played(mut rules: Vec<String>, how: String, Trial { seed, .. }: Trial, records: Vec<Vec<Entry>>) -> Report {
    rules.push(format!("{how}. Seed: {seed}."));
    Report { rules, entries: vec![Entry::new("simulation", "Played beside computed", records)], ..Report::default() }
}

fn balls(board: &Board, trial: Trial, options: &Options) -> Result<Report> {
    let (balls, slots) = (trial.games.unwrap_or(GAMES), board.slots(options)?);
    let estimate = board.simulate(balls, trial.seed, options)?;
    let record = if board.prizes().is_some() {
        let payout = board.payout(&slots, options)?;
        record("prize_mean", "Mean prize", estimate, estimate.margin_of(payout.deviation.to_f64()), Some(payout.mean))
    } else {
        let mean = slots.iter().enumerate().map(|(slot, chance)| chance * &Fraction::from(slot).into()).sum();
        record("slot_mean", "Mean slot", estimate, estimate.margin(), Some(mean))
    };
    Ok(played(rules(board), format!("Balls dropped: {balls}"), trial, vec![record]))
}

fn laps(race: &Race, start: usize, trial: Trial, options: &Options) -> Result<Report> {
    let (games, turns) = (trial.games.unwrap_or(100), trial.rounds.unwrap_or(30_000));
    let course = race.course(&[start], Per::Turn, options)?;
    let computed = course.by_square(&course.odds().long_run()?);
    let each = race.simulate_ring(start, (games, turns), trial.seed, options)?.into_iter().zip(computed).enumerate();
    let records = Vec::from_iter(each.map(|(square, (estimate, share))| {
        let label = format!("Turns ending on {square} {}", race.square_name(square).unwrap_or(""));
        record(&format!("long_run.{square}"), label.trim_end(), estimate, estimate.margin(), Some(share))
    }));
    Ok(played(race.describe(), format!("Games played: {games}, of {turns} turns each"), trial, records))
}

fn races(race: &Race, starts: &[usize], trial: Trial, options: &Options) -> Result<Report> {
    let precision = if options.precision == Precision::Exact { Precision::Exact } else { Precision::Approximate };
    let computed = unless_too_large(race.seats(starts, &options.with(precision).budget(4.0 * BRIEF)))?;
    let mean = computed.as_ref().and_then(|seats| seats.rounds.clone());
    // A game that lasts a hundred times the mean is all but surely stuck.
    let patience = computed
        .as_ref()
        .map_or(100_000, |_| 1000 + (100.0 * mean.as_ref().map_or(0.0, Number::to_f64)).min(1e18) as u64);
    let (games, rounds) = (trial.games.unwrap_or(GAMES), trial.rounds.unwrap_or(patience));
    options.afford(20.0 * games as f64 * mean.as_ref().map_or(0.0, Number::to_f64).min(rounds as f64), 0.0)?;
    let tally = race.simulate(starts, (games, rounds), trial.seed, options)?;
    // Games that are given up early are other games than those that were solved.
    let mut wins = computed.as_ref().map(|seats| &seats.wins);
    let mut draw = computed.as_ref().map(|seats| seats.draw.clone());
    let mut mean = mean;
    if rounds < patience {
        let options = options.with(precision).budget(4.0 * BRIEF);
        let ends = race.rounds(starts, &options).and_then(|all| all.length().distribution(rounds, &options));
        let ends = unless_too_large(ends)?;
        let ended = ends.as_ref().map(|ends| ends.iter().cloned().sum::<Number>());
        let total = ends.map(|ends| {
            ends.iter().zip(0u64..).map(|(chance, round)| chance * &Fraction::from(round).into()).sum::<Number>()
        });
        mean = total.zip(ended.as_ref()).map(|(total, ended)| &total / ended).filter(|mean| *mean != Number::Unknown);
        draw = ended.map(|ended| &Number::ONE - &ended);
        wins = None;
    }
    let chance = |key: &str, label: &str, estimate: Estimate, computed| {
        record(key, label, estimate, estimate.margin_of_share(), computed)
    };
    let unit = if starts.len() == 1 { "turns" } else { "rounds" };
    let mut records =
        vec![record("rounds", &format!("Mean {unit} of finished games"), tally.rounds, tally.rounds.margin(), mean)];
    for (seat, &won) in tally.wins.iter().enumerate().filter(|_| starts.len() > 1) {
        let (key, label) = (format!("wins.{}", seat + 1), format!("Seat {} wins", seat + 1));
        records.push(chance(&key, &label, won, wins.map(|wins| wins[seat].clone())));
    }
    records.push(chance("draw", "Nobody finishes", tally.unfinished, draw));
    Ok(played(race.describe(), format!("Games played: {games}, for at most {rounds} {unit}"), trial, records))
}

/// One seeded game, move by move.
pub fn story(game: &AnyGame, inquiry: &Inquiry, trial: Trial, options: &Options) -> Result<Vec<String>> {
    check(game, inquiry, trial)?;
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
