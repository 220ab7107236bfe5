//! The pictures of a race.

use oddsmith::Number;
use oddsmith_ask::figures::{Extent, Labelled, RaceFigures};
use oddsmith_ask::questions::{Change, Part, Ranking};

use super::length;
use super::series::BARS;
use super::track::{Heat, TrackView};
use crate::draw::kit::{Bar, Picture, bars, percent, short};

fn heat(figure: &Option<Labelled>, is_share: bool) -> Option<Heat<'_>> {
    figure.as_ref().map(|Labelled { label, series }| Heat {
        label,
        numbers: &series.numbers,
        is_share,
    })
}

pub fn pictures(figures: &RaceFigures, extent: Extent) -> Vec<Picture> {
    let RaceFigures { race, start, .. } = figures;
    let is_ring = race.track().finish().is_none();
    let busy = heat(&figures.busy, is_ring);
    let left = heat(&figures.left, false);
    let track = TrackView::new(race, *start, busy.into_iter().chain(left).collect());
    let mut pictures = vec![track.picture(if figures.leads_with_left { left } else { busy })];
    pictures.extend(figures.lengths.iter().flat_map(length::pictures));
    pictures.extend(wins(&figures.wins));
    pictures.extend(
        figures
            .worth
            .as_ref()
            .and_then(|ranking| worth(ranking, figures.unit)),
    );
    let is_finite = |left: &Heat| {
        left.numbers
            .get(*start)
            .is_some_and(|turns| *turns != Number::Infinite)
    };
    pictures.extend(
        left.filter(|left| extent == Extent::All && is_finite(left))
            .map(|left| track.picture(Some(left))),
    );
    pictures
}

fn wins(tables: &[Vec<Number>]) -> Option<Picture> {
    let rows = tables.iter().enumerate().flat_map(|(table, wins)| {
        wins.iter().zip(1..).map(move |(chance, seat)| Bar {
            is_marked: table % 2 == 1,
            ..Bar::new(format!("seat {seat} of {}", wins.len()), chance.clone())
        })
    });
    let rows = Vec::from_iter(rows);
    (rows.len() > 1).then(|| {
        bars("Chance of winning, by seat", &rows, |chance| {
            percent(chance, 3)
        })
    })
}

fn worth(ranking: &Ranking, unit: &str) -> Option<Picture> {
    let bar = |Change { part, change }: &Change| {
        let (Part::Square { special, .. }, Some(_)) = (part, change.bounds()) else {
            return None;
        };
        let name = format!("{}: {}", special.square, special.action);
        Some(Bar {
            is_marked: change.to_f64() < 0.0,
            ..Bar::new(name, change.clone())
        })
    };
    let mut rows = Vec::from_iter(ranking.changes.iter().filter_map(bar).take(BARS));
    rows.sort_by(|a, b| b.value.to_f64().total_cmp(&a.value.to_f64()));
    let mut caption =
        format!("The {unit}s that each saves: how much the mean would grow without it.");
    if ranking.may_stick {
        caption += " The mean is that of the games that finish.";
    }
    if ranking.changes.len() > BARS {
        caption += &format!(
            " These are the {} of {} that matter most.",
            rows.len(),
            ranking.changes.len()
        );
    }
    (!rows.is_empty()).then(|| {
        bars("What each special square is worth", &rows, |change| {
            short(change, 3)
        })
        .captioned(caption)
    })
}
