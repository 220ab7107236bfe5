//! Several versions of a game on the same charts.

use indexmap::IndexMap;
use oddsmith::games::AnyGame;
use oddsmith::{Number, Result};

use super::length::Length;
use super::{field, peak, race, records, sizes};
use crate::ask::sweep::figure;
use crate::ask::{Inquiry, Sweep};
use crate::draw::gallery::{Extent, Gallery};
use crate::draw::kit::{Axis, Chart, Line, Picture, clip, overlay, percent, precise, short};
use crate::{Entry, Value};

/// The most points of a line.
const MOST_POINTS: usize = 400;

pub fn compare([a, b]: [&AnyGame; 2], inquiry: &Inquiry, gallery: &mut Gallery) -> Result<()> {
    overlays(&[("A".into(), a), ("B".into(), b)], inquiry, gallery)
}

pub fn sweep(text: &str, settings: &[String], sweep: &Sweep, inquiry: &Inquiry, gallery: &mut Gallery) -> Result<()> {
    let rows = records(gallery.report.get("sweep"));
    let columns = rows.iter().take(1).flatten().filter(|entry| figure(&rows[0], entry.key).is_some());
    let mut trends = columns.filter_map(|column| trend(rows, column, &sweep.key));
    gallery.pictures.extend(trends.next());

    let values = spread(&sweep.values, Line::MOST).cloned().collect();
    let few = Sweep { key: sweep.key.clone(), values };
    let games: Vec<AnyGame> = few.games(text, settings).collect::<Result<_>>()?;
    let versions = Vec::from_iter(few.values.iter().map(|value| format!("{}={value}", few.key)).zip(&games));
    let first_overlay = gallery.pictures.len();
    overlays(&versions, inquiry, gallery)?;
    for picture in gallery.pictures[first_overlay..].iter_mut().filter(|_| games.len() < sweep.values.len()) {
        picture.caption = format!("{} of the {} values, evenly spread.", games.len(), sweep.values.len());
    }
    match gallery.extent {
        Extent::Main => gallery.pictures.truncate(2),
        Extent::All => gallery.pictures.extend(trends),
    }
    Ok(())
}

/// At most `most` of `items`, evenly spread from the first to the last.
fn spread<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    let count = items.len().min(most);
    (0..count).map(move |pick| &items[pick * (items.len() - 1) / (count - 1).max(1)])
}

fn overlays(versions: &[(String, &AnyGame)], inquiry: &Inquiry, gallery: &mut Gallery) -> Result<()> {
    let setup = &inquiry.race.setup;
    let unit = if setup.has_several() { "round" } else { setup.unit() };
    let (mut charts, mut lengths) = (IndexMap::<(String, String), Vec<Line>>::new(), Vec::new());
    let mut plot = |title: &str, axis: &str, line| charts.entry((title.into(), axis.into())).or_default().push(line);
    for (name, game) in versions {
        let what = format!("the curve of {name}");
        match game {
            AnyGame::Pegs(board) => {
                if let Some(slots) = gallery.attempt(&what, |options| inquiry.pegs.dropped(board)?.slots(options))? {
                    plot("Chance of each slot", "slot", profile(name, "slot", &slots));
                }
            }
            AnyGame::Race(ring) if ring.track().finish().is_none() => {
                if let Some(shares) = gallery.attempt(&what, |options| race::landings(ring, setup, options))? {
                    plot("Long-run share of landings", "square", profile(name, "square", &shares.numbers));
                }
            }
            AnyGame::Race(rules) => {
                let length = gallery.attempt(&what, |options| race::length(rules, setup, options))?;
                lengths.extend(length.flatten().map(|length| (name, rules, length)));
            }
        }
    }
    // A quick version's curves would otherwise stop short of a slow one's.
    let (span, axis) = (Length::span(lengths.iter().map(|(.., length)| length)), format!("{unit}s"));
    for (name, rules, mut length) in lengths {
        gallery.attempt(&format!("the ends of the curve of {name}"), |options| {
            race::with_length(rules, setup, options, |source, _| length.widen(source, &span, options))
        })?;
        plot(&length.cumulative_title(), &axis, length.cumulative_line(name));
        plot(&format!("Chance of finishing on each {unit}"), &axis, length.density_line(name));
    }
    gallery.pictures.extend(charts.iter().map(|((title, axis), lines)| overlay(title, axis, lines)));
    Ok(())
}

/// A line of `shares` by place, without any long tails that are too low to see.
fn profile(name: &str, index: &str, shares: &[Number]) -> Line {
    let heights = sizes(shares);
    let highest = peak(&heights);
    let is_seen = |height: &f64| heights.len() <= 60 || *height >= 1e-4 * heights[highest];
    let seen = heights.iter().position(is_seen).unwrap_or(0)..=heights.iter().rposition(is_seen).unwrap_or(0);
    let points = Vec::from_iter(seen.map(|place| (place as f64, heights[place])));
    let gist = format!("highest at {index} {highest}, with {}", percent(&shares[highest], 3));
    Line { name: name.into(), points: spread(&points, MOST_POINTS).copied().collect(), gist }
}

/// One column of a sweep's table against the setting, unless none of its figures is finite.
fn trend(rows: &[Vec<Entry>], column: &Entry, key: &str) -> Option<Picture> {
    let point = |row: &Vec<Entry>| {
        let Value::Text(setting) = field(row, "setting")? else { return None };
        Some((clip(setting, 16), figure(row, column.key).filter(|number| number.bounds().is_some())))
    };
    let points = Vec::from_iter(spread(rows, MOST_POINTS).filter_map(point));
    let known = Vec::from_iter(
        points
            .iter()
            .enumerate()
            .filter_map(|(place, (setting, number))| Some((place as f64, setting, number.as_ref()?))),
    );
    let ends = [known.first()?, known.last()?].map(|(_, setting, number)| format!("{} at {setting}", short(number, 4)));
    let line = Vec::from_iter(known.iter().map(|&(place, _, number)| (place, number.to_f64())));
    let across = Axis::over([-0.5, points.len() as f64 - 0.5], 1.0);
    let mut chart = Chart::unticked(across, key, Axis::over(line.iter().map(|point| point.1), 5.0), "");
    chart.tick(points.iter().enumerate().map(|(place, point)| (place as f64, point.0.clone())).collect());
    // Choices that are words have no order, so no line joins them.
    let is_scale = points.iter().all(|(setting, _)| setting.contains(|c: char| c.is_ascii_digit()));
    line.chunk_by(|a, b| b.0 - a.0 < 1.5).filter(|_| is_scale).for_each(|run| chart.line(0, run));
    for (place, setting, number) in known {
        let (tip, at) =
            (format!("{}={setting}\n{}", clip(key, 40), precise(number, 9)), chart.at(place, number.to_f64()));
        chart.column([place - 0.5, place + 0.5], None, &tip);
        chart.canvas.circle("ink0 dot", at, if points.len() > 40 { 0.8 } else { 3.0 });
    }
    let caption = if line.len() < points.len() { "Values with no finite figure are skipped." } else { "" };
    Some(
        chart
            .finish(
                if column.key == "wins" { "The first seat's chance of winning" } else { column.label.trim() },
                format!("From {} to {}.", ends[0], ends[1]),
            )
            .captioned(caption),
    )
}
