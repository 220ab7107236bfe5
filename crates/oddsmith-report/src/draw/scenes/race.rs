//! The pictures of a race.

use oddsmith::games::AnyGame;
use oddsmith::games::race::{Course, Race};
use oddsmith::{Number, Options, Precision, Result};

use super::length::{self, Length};
use super::track::{Heat, Track};
use super::{BARS, field, records};
use crate::ask::{self, Inquiry, RaceQuestions, Setup};
use crate::draw::gallery::{ALLOWANCE, Extent, Gallery};
use crate::draw::kit::{Bar, bars, percent, short};
use crate::{Series, Value};

/// Past this many squares, merely setting out each further question would be felt.
const VAST: usize = 20_000;

pub fn draw(race: &Race, setup: &Setup, gallery: &mut Gallery) -> Result<()> {
    let start = first_square(race, setup)?;
    let (unit, is_ring) = (setup.unit(), race.track().finish().is_none());
    let (is_vast, is_whole) = (race.track().squares() > VAST, gallery.extent == Extent::All && !is_ring);

    // A vast board makes do with what its summary knows, which is also quicker to find.
    let counts_landings = !is_vast || gallery.known("landings").is_some();
    let (key, busy_label) = match (counts_landings, is_ring) {
        (true, true) => ("landings", "Long-run share of landings".into()),
        (true, false) => ("landings", "Expected landings in a game".into()),
        (false, true) => ("long_run", format!("Long-run share of {unit}s")),
        (false, false) => ("visits", format!("Expected {unit}s begun there")),
    };
    let busy = gallery.series(key, &busy_label, |options| {
        if counts_landings { landings(race, setup, options) } else { stays(race, setup, options) }
    })?;
    let left_label = format!("Expected {unit}s left from there");
    let left = match (is_whole && !is_vast) || gallery.known("turns_left").is_some() {
        true => gallery
            .series("turns_left", &left_label, |options| Ok(by_square(race, race.turns_left(setup.per, options)?)))?,
        false => None,
    };
    let heats = [(&busy_label, &busy, is_ring), (&left_label, &left, false)].map(|(label, series, is_share)| {
        series.as_ref().map(|series| Heat { label, numbers: &series.numbers, is_share })
    });
    let track = Track::new(race, start, heats.iter().flatten().copied().collect());
    // Whoever asks for the turns left wants the board shaded by them.
    let shows_left = gallery.extent == Extent::Main && left.is_some() && gallery.known("landings").is_none();
    gallery.pictures.push(track.picture(heats[usize::from(shows_left)]));
    if !is_whole {
        return Ok(());
    }

    length::draw(gallery, |options| length(race, setup, options))?;
    wins(race, &setup.starts(race, 2)?, is_vast, gallery)?;
    worth(race, setup, gallery)?;
    let is_finite = |number: &Number| *number != Number::Infinite;
    match heats[1] {
        Some(heat) if heat.numbers.get(start).is_some_and(is_finite) => {
            gallery.pictures.push(track.picture(Some(heat)))
        }
        None if is_vast => gallery.leave_out(&left_label),
        _ => {}
    }
    Ok(())
}

fn by_square(race: &Race, numbers: Vec<Number>) -> Series {
    let remarks = (0..numbers.len()).filter_map(|square| Some((square, race.square_name(square)?.to_owned())));
    Series { remarks: remarks.collect(), ..Series::counted("square", 0, numbers) }
}

fn first_square(race: &Race, setup: &Setup) -> Result<usize> {
    Ok(setup.starts(race, 1)?.first().copied().unwrap_or(race.start()))
}

/// The first player's race alone.
pub fn course(race: &Race, setup: &Setup, options: &Options) -> Result<Course> {
    race.course(&[first_square(race, setup)?], setup.per, options)
}

pub fn landings(race: &Race, setup: &Setup, options: &Options) -> Result<Series> {
    Ok(by_square(race, race.landings(first_square(race, setup)?, options)?.expected()?))
}

/// The expected turns begun on each square, or on a ring their long-run shares.
fn stays(race: &Race, setup: &Setup, options: &Options) -> Result<Series> {
    let course = course(race, setup, options)?;
    let by_state = if race.track().finish().is_some() { course.odds().visits() } else { course.odds().long_run() };
    Ok(by_square(race, course.by_square(&by_state?)))
}

pub fn length(race: &Race, setup: &Setup, options: &Options) -> Result<Option<Length>> {
    with_length(race, setup, options, |length, unit| Length::of(length, unit, options))
}

/// Shows `ask` one player's turns or the rounds of several, and their unit.
pub fn with_length<T>(
    race: &Race,
    setup: &Setup,
    options: &Options,
    ask: impl FnOnce(&dyn oddsmith::Length, &'static str) -> Result<T>,
) -> Result<T> {
    match setup.has_several() {
        true => ask(race.rounds(&setup.starts(race, 1)?, options)?.length(), "round"),
        false => ask(&course(race, setup, options)?.odds(), setup.unit()),
    }
}

fn wins(race: &Race, starts: &[usize], is_vast: bool, gallery: &mut Gallery) -> Result<()> {
    let tables = records(gallery.report.get("seats")).iter().map(|record| field(record, "wins"));
    let known = tables.chain([gallery.report.get("wins")]).filter_map(|wins| match wins {
        Some(Value::Series(wins)) => Some(wins.numbers.clone()),
        _ => None,
    });
    let (mut tables, what) = (Vec::from_iter(known), "wins by seat");
    let is_contest = starts.len() > 1 && starts.iter().all(|&start| race.track().finish() != Some(start));
    if tables.is_empty() && is_vast {
        gallery.leave_out(what);
    } else if tables.is_empty() && is_contest {
        let seats = gallery.attempt(what, |options| race.seats(starts, &options.with(Precision::Approximate)))?;
        tables.extend(seats.map(|seats| seats.wins));
    }
    let rows = tables.iter().enumerate().flat_map(|(table, wins)| {
        wins.iter().zip(1..).map(move |(chance, seat)| Bar {
            is_marked: table % 2 == 1,
            ..Bar::new(format!("seat {seat} of {}", wins.len()), chance.clone())
        })
    });
    let rows = Vec::from_iter(rows);
    if rows.len() > 1 {
        gallery.pictures.push(bars("Chance of winning, by seat", &rows, |chance| percent(chance, 3)));
    }
    Ok(())
}

fn worth(race: &Race, setup: &Setup, gallery: &mut Gallery) -> Result<()> {
    let (count, what) = (race.specials().len(), "what each special square is worth");
    if count == 0 {
        return Ok(());
    }
    // The race is solved anew without each.
    if count * race.track().squares() > 10 * VAST {
        gallery.leave_out(what);
        return Ok(());
    }
    let alone = Setup { players: None, start: setup.start.iter().take(1).cloned().collect(), per: setup.per };
    let inquiry = Inquiry { race: RaceQuestions { setup: alone, ..Default::default() }, ..Default::default() };
    let rank = |options: &Options| {
        let options = options.with(Precision::Approximate).budget(2.0 * ALLOWANCE);
        ask::worth(&AnyGame::Race(race.clone()), "", &inquiry, &options)
    };
    let Some(ranking) = gallery.attempt(what, rank)? else { return Ok(()) };
    let bar = |record: &Vec<_>| {
        let (square, change) = (field(record, "square")?.number()?, field(record, "change")?.number()?);
        change.bounds()?;
        let Value::Text(action) = field(record, "action")? else { return None };
        Some(Bar { is_marked: change.to_f64() < 0.0, ..Bar::new(format!("{square}: {action}"), change) })
    };
    let mut rows = Vec::from_iter(records(ranking.get("worth")).iter().filter_map(bar).take(BARS));
    rows.sort_by(|a, b| b.value.to_f64().total_cmp(&a.value.to_f64()));
    let mut caption = format!("The {}s that each saves: how much the mean would grow without it.", setup.unit());
    if ranking.get("mean_if_reached").is_some() {
        caption += " The mean is that of the games that finish.";
    }
    if count > BARS {
        caption += &format!(" These are the {} of {count} that matter most.", rows.len());
    }
    if !rows.is_empty() {
        gallery
            .pictures
            .push(bars("What each special square is worth", &rows, |change| short(change, 3)).captioned(caption));
    }
    gallery.extras.entries.extend(ranking.entries.into_iter().filter(|entry| entry.key == "worth"));
    Ok(())
}
