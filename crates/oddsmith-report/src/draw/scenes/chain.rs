//! The pictures of a chain.

use std::cmp::Reverse;

use oddsmith::{Class, Fraction, Number, Odds, Options, Result};

use super::length::{self, Length};
use super::series_bars;
use crate::Series;
use crate::ask::Query;
use crate::draw::gallery::{Extent, Gallery};
use crate::draw::kit::{Bar, Edge, Node, Picture, bars, clip, diagram, percent, precise, short};

/// The most states and transitions that a diagram can hold and still be read.
const MOST_STATES: usize = 20;
const MOST_ARROWS: usize = 64;
const MOST_CLASSES: usize = 10;

pub fn draw(query: Query, gallery: &mut Gallery) -> Result<()> {
    let (model, chain) = (query.model, &query.model.chain);
    let Some(&start) = query.starts.first() else { return Ok(()) };
    let odds = query.odds(start, &Options::default());
    let arrows = || (0..chain.states()).map(|state| chain.chances(state).len()).sum::<usize>();
    let is_small = chain.states() <= MOST_STATES && arrows() <= MOST_ARROWS;
    let (is_whole, has_way) = (gallery.extent == Extent::All, odds.is_possible()?);

    let by_state = |numbers: Vec<Number>| {
        Series::keyed("state", (0..).map(|state| model.name(state).into()).take(chain.states()).zip(numbers))
    };
    let label = "Long-run share of steps";
    let long_run = match is_whole || is_small || !has_way {
        true => gallery.series("long_run", label, |options| query.odds(start, options).long_run().map(by_state))?,
        false => None,
    };
    if is_small {
        let left_label = "Expected steps left from there";
        let left = match has_way {
            true => gallery
                .series("turns_left", left_label, |options| query.odds(start, options).turns_left().map(by_state))?,
            false => None,
        };
        let figures = [(left_label, left.as_deref()), (label, long_run.as_deref())];
        gallery.pictures.push(states(query, &odds, &figures));
        if !is_whole {
            return Ok(());
        }
    } else {
        gallery.pictures.push(classes(query));
    }

    let first_chart = gallery.pictures.len();
    if has_way {
        length::draw(gallery, |options| Length::of(&odds, "step", options))?;
    }
    gallery.pictures.extend(long_run.map(|shares| series_bars(label, &shares, |share| percent(share, 3))));
    // Where the target absorbs, the long-run shares tell the same.
    let endings = gallery.known("endings").filter(|_| query.target.is_some());
    gallery
        .pictures
        .extend(endings.map(|ends| series_bars("Chance of arriving there first", ends, |end| percent(end, 3))));
    for picture in gallery.pictures[first_chart..].iter_mut().filter(|_| query.starts.len() > 1) {
        picture.caption = format!("From {}, the first start. {}", clip(&model.name(start), 40), picture.caption);
    }
    if !is_whole {
        gallery.pictures.truncate(2);
    }
    Ok(())
}

fn states(query: Query, odds: &Odds, figures: &[(&str, Option<&Series>)]) -> Picture {
    let (model, chain) = (query.model, &query.model.chain);
    let node = |state: usize| {
        let figures = figures
            .iter()
            .filter_map(|(label, series)| Some(format!("\n{label}: {}", precise((*series)?.numbers.get(state)?, 6))));
        let (name, is_target) = (clip(&model.name(state), 80), odds.is_target(state));
        let tip = format!("State {name}{}", String::from_iter(figures));
        Node {
            name,
            tip,
            class: if is_target { "shade3" } else { "shade0" },
            is_start: query.starts.contains(&state),
            is_target,
        }
    };
    let edges = (0..chain.states()).filter(|&from| !(chain.absorbs(from) && odds.is_target(from))).flat_map(|from| {
        chain.chances(from).into_iter().map(move |(to, chance)| Edge {
            from,
            to,
            weight: chance.to_f64(),
            label: chance_label(chance),
        })
    });
    let (nodes, edges) = (Vec::from_iter((0..chain.states()).map(node)), Vec::from_iter(edges));
    let (canvas, size) = diagram(&nodes, &edges);
    let moves =
        edges.iter().map(|edge| format!("{} to {}: {}", nodes[edge.from].name, nodes[edge.to].name, edge.label));
    let target = if nodes.iter().any(|node| node.is_target) { ", and a double ring the target" } else { "" };
    Picture {
        title: "States and transitions".into(),
        caption: format!("A thick arrow marks the start{target}."),
        summary: Vec::from_iter(moves).join("; "),
        size,
        canvas,
    }
}

/// The fraction if it is no longer than a decimal.
fn chance_label(chance: Fraction) -> String {
    let (fraction, decimal) = (chance.to_string(), short(&chance.into(), 3));
    if fraction.len() <= decimal.len() { fraction } else { decimal }
}

/// The states in each kind and size of communicating class.
fn classes(query: Query) -> Picture {
    let mut classes = query.model.chain.classes();
    let kind =
        |class: &Class| (!class.closed, Reverse(class.states.len()), if class.closed { class.period } else { 0 });
    classes.sort_by_key(kind);
    let mut groups = Vec::from_iter(classes.chunk_by(|a, b| kind(a) == kind(b)));
    let states = |group: &[Class]| group.len() * group[0].states.len();
    groups.sort_by_key(|group| Reverse(states(group)));
    let (largest, rest) = groups.split_at(groups.len().min(MOST_CLASSES));
    let count = |states: usize| Number::Exact((states as u64).into());
    let bar = |group: &&[Class]| {
        let name = match (group.len(), &group[0]) {
            (count, Class { states, closed: true, .. }) if states.len() == 1 => format!("{count} absorbing"),
            (count, Class { states, closed: true, period: period @ 2.. }) => {
                format!("{count} of {}, period {period}", states.len())
            }
            (count, Class { states, closed, .. }) => {
                format!("{count} {} of {}", if *closed { "closed" } else { "transient" }, states.len())
            }
        };
        Bar { is_marked: group[0].closed, ..Bar::new(name, count(states(group))) }
    };
    let others = (!rest.is_empty()).then(|| Bar::new("all others", count(rest.iter().copied().map(states).sum())));
    bars("States by kind of class", &Vec::from_iter(largest.iter().map(bar).chain(others)), Number::to_string)
        .captioned(
            "“2 closed of 5” are two classes of five states that all lead to each other. A closed class is never left.",
        )
}
