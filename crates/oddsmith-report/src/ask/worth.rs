//! What each square's action or each peg is worth.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use oddsmith::games::AnyGame;
use oddsmith::games::race::Race;
use oddsmith::{Number, Options, Result, limits, parallel};

use super::compare::change;
use super::rank;
use super::{Inquiry, Questions, Setup};
use crate::{Entry, Report, Value};

/// Ranks each square's action, or each peg, by how much the mean changes without it.
pub fn worth(game: &AnyGame, name: &str, inquiry: &Inquiry, options: &Options) -> Result<Report> {
    inquiry.check(game)?;
    let (mut report, records) = match game {
        AnyGame::Race(race) => square_worths(race, name, &inquiry.race.setup, options)?,
        AnyGame::Pegs(board) => {
            let board = inquiry.pegs.dropped(board)?;
            let record = |worth: oddsmith::games::pegs::PegWorth| {
                vec![
                    Entry::new("peg", "Row, peg", format!("{},{}", worth.row, worth.peg)),
                    Entry::new("change", "Change", worth.change),
                ]
            };
            let records = board.peg_worths(options)?.into_iter().map(record).collect();
            let mut report = super::pegs(&board, name, &Default::default(), options)?;
            report.entries.retain(|entry| entry.key == "prize_mean");
            (report, records)
        }
    };
    let size = |record: &Vec<Entry>| {
        let change = record.iter().find(|entry| entry.key == "change").and_then(|entry| entry.value.number());
        change.map_or(Number::ZERO, |change| change.abs())
    };
    let sizes = Vec::from_iter(records.iter().map(size));
    let order = rank::descending(&sizes);
    report.notes.extend((!rank::is_proven(order.iter().map(|&place| &sizes[place]))).then(|| rank::UNPROVEN.into()));
    let records = Vec::from_iter(order.into_iter().map(|place| records[place].clone()));
    report.notes.extend(records.is_empty().then(|| "there is nothing to take away".into()));
    report.add("worth", "The change in the mean without each, largest first", records);
    Ok(report)
}

fn square_worths(race: &Race, name: &str, setup: &Setup, options: &Options) -> Result<(Report, Vec<Vec<Entry>>)> {
    setup.alone(race)?;
    let specials = race.specials();
    limits::check(specials.len() as u64, limits::RANKED, "squares to rank")?;
    let common = Questions { mean: true, ..Questions::default() };
    let (questions, options) =
        (super::RaceQuestions { common, setup: setup.clone(), ..Default::default() }, options.split(specials.len()));
    let mean = |report: &Report| {
        Value::from(["mean_if_reached", "mean"].into_iter().find_map(|key| report.get(key)?.number()))
    };
    let is_landed_on = race.landings(setup.alone(race)?, &options)?.possible();
    let mut report = super::race(race, name, &questions, &options)?;
    let before = mean(&report);
    let work = 2e3 * (specials.len() * race.track().squares()) as f64;
    // A watcher that cancels here does so again in the next task, which passes the refusal on.
    let (begun, count) = (AtomicUsize::new(0), specials.len() as f64);
    let progress = |more: usize| options.report("ranking", begun.fetch_add(more, Relaxed) as f64 / count);
    let attend = || _ = progress(0);
    let records = parallel::map_attended(work, specials, attend, |special| {
        progress(1)?;
        let is_idle = !is_landed_on[special.square];
        let without = super::race(&race.without(special.square), name, &questions, &options)?;
        let (after, may_stick) =
            (mean(&without), without.get("mean_if_reached").map(|_| "may never finish".to_owned()));
        let mut record =
            vec![Entry::new("square", "Square", special.square), Entry::new("action", "Action", special.action)];
        record.extend([
            Entry::new("change", "Change", if is_idle { Number::ZERO.into() } else { change("mean", &before, &after) }),
            Entry::new("mean_without", "Mean without it", after),
        ]);
        record.extend(may_stick.map(|remark| Entry::new("remark", "", remark)));
        Ok(record)
    });
    let records: Vec<Vec<Entry>> = records.into_iter().collect::<Result<_>>()?;
    if records.iter().flatten().any(|entry| entry.key == "remark") {
        report.rules.push("Where a game may never finish, its mean is that of the games that do.".into());
    }
    Ok((report, records))
}
