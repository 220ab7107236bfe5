//! What the pictures of a race show.

use oddsmith::games::race::Race;
use oddsmith::{Number, Options, Precision, Result};

use super::curve::Lengths;
use super::gather::{ALLOWANCE, Extent, Gatherer, Labelled};
use crate::Situation;
use crate::presentation::{Presentation, Series};
use crate::questions::{Ask, Landings, LongRun, Ranking, TurnsLeft, Visits, Wins, Worth};
use crate::subject::RaceSituation;

/// Past this many squares, merely setting out each further question would be felt.
const VAST: usize = 20_000;

/// The figures of a race.
#[derive(Clone, Debug)]
pub struct RaceFigures {
    /// Its rules.
    pub race: Race,
    /// The first player's square.
    pub start: usize,
    /// `turn` or `roll`.
    pub unit: &'static str,
    /// How busy each square is. On a ring these are shares.
    pub busy: Option<Labelled>,
    /// The turns left from each square.
    pub left: Option<Labelled>,
    /// Whether the main picture is shaded by those, as it is for whoever asked for them.
    pub leads_with_left: bool,
    /// How long it takes.
    pub lengths: Option<Lengths>,
    /// Each seat's chance, for some numbers of players.
    pub wins: Vec<Vec<Number>>,
    /// What each special square is worth.
    pub worth: Option<Ranking>,
}

pub(super) fn gather(race: &RaceSituation, gatherer: &mut Gatherer) -> Result<RaceFigures> {
    let situation = &Situation::Race(race.clone());
    let report = gatherer.report;
    let is_vast = race.race().track().squares() > VAST;
    let is_whole = gatherer.extent == Extent::All && !race.is_ring();
    let busy = busy(race, is_vast, gatherer)?;
    let left_label = format!("Expected {}s left from there", situation.unit());
    let known = report.find::<TurnsLeft>();
    let left = match (is_whole && !is_vast) || known.is_some() {
        true => gatherer.series(known, TurnsLeft::NAME, &left_label, |options| {
            TurnsLeft.ask(situation, options)
        })?,
        false => None,
    };
    let mut figures = RaceFigures {
        race: race.race().clone(),
        start: race.start(),
        unit: situation.unit(),
        busy,
        leads_with_left: gatherer.extent == Extent::Main
            && left.is_some()
            && report.find::<Landings>().is_none(),
        left,
        lengths: None,
        wins: Vec::new(),
        worth: None,
    };
    if is_whole {
        figures.lengths = Lengths::gather(situation, gatherer)?;
        figures.wins = wins(race, is_vast, gatherer)?;
        figures.worth = worth(race, gatherer)?;
        if is_vast && figures.left.is_none() {
            gatherer.leave_out(&left_label);
        }
    }
    Ok(figures)
}

pub(super) fn landings(race: &RaceSituation, options: &Options) -> Result<Series> {
    Ok(race.series(race.landings(options)?.expected()?.into_iter().enumerate()))
}

/// The landings. A vast board makes do with what its summary knows, which is also quicker to find.
fn busy(race: &RaceSituation, is_vast: bool, gatherer: &mut Gatherer) -> Result<Option<Labelled>> {
    let situation = &Situation::Race(race.clone());
    let report = gatherer.report;
    let known = report.find::<Landings>().map(|counts| &counts.expected);
    if !is_vast || known.is_some() {
        let label = if race.is_ring() {
            "Long-run share of landings"
        } else {
            "Expected landings in a game"
        };
        gatherer.series(known, Landings::NAME, label, |options| {
            landings(race, options)
        })
    } else if race.is_ring() {
        let label = format!("Long-run share of {}s", situation.unit());
        let known = report.find::<LongRun>().map(|shares| &shares.all);
        gatherer.series(known, LongRun::NAME, &label, |options| {
            Ok(LongRun.ask(situation, options)?.all)
        })
    } else {
        let label = format!("Expected {}s begun there", situation.unit());
        gatherer.series(report.find::<Visits>(), Visits::NAME, &label, |options| {
            Visits.ask(situation, options)
        })
    }
}

fn wins(race: &RaceSituation, is_vast: bool, gatherer: &mut Gatherer) -> Result<Vec<Vec<Number>>> {
    const WHAT: &str = "wins by seat";
    let mut tables = Vec::from_iter(
        gatherer
            .report
            .all::<Wins>()
            .map(|seats| seats.wins.clone()),
    );
    let starts = race.contest().starts;
    let is_contest = starts.len() > 1
        && starts
            .iter()
            .all(|&start| race.race().track().finish() != Some(start));
    if tables.is_empty() && is_vast {
        gatherer.leave_out(WHAT);
    } else if tables.is_empty() && is_contest {
        let ask = |options: &Options| {
            Wins.ask(
                &Situation::Race(race.clone()),
                &options.with(Precision::Approximate),
            )
        };
        tables.extend(gatherer.attempt(WHAT, ask)?.map(|seats| seats.wins));
    }
    Ok(tables)
}

fn worth(race: &RaceSituation, gatherer: &mut Gatherer) -> Result<Option<Ranking>> {
    const WHAT: &str = "what each special square is worth";
    let count = race.race().specials().len();
    if count == 0 {
        return Ok(None);
    }
    // The race is solved anew without each.
    if count.saturating_mul(race.race().track().squares()) > 10 * VAST {
        gatherer.leave_out(WHAT);
        return Ok(None);
    }
    let alone = Situation::Race(race.with_players(1));
    let rank = |options: &Options| {
        Worth.ask(
            &alone,
            &options.with(Precision::Approximate).budget(2.0 * ALLOWANCE),
        )
    };
    let ranking = gatherer.attempt(WHAT, rank)?;
    if let Some(ranking) = &ranking {
        let mut shown = Presentation::default();
        Worth.present(ranking, &alone, &mut shown);
        gatherer.extras.entries.extend(shown.entries.pop());
    }
    Ok(ranking)
}
