//! The pictures of a script's result.

use oddsmith_ask::figures::{ResultFigures, spread};
use oddsmith_ask::presentation::Series;
use oddsmith_ask::questions::{Bins, Spread};

use super::series::series_bars;
use crate::draw::kit::{Axis, Chart, Line, Picture, overlay, percent};

pub const OUTCOMES: &str = "Chance of each result";
pub const CUMULATIVE: &str = "Chance of at most each result";

pub fn pictures(figures: &ResultFigures) -> Vec<Picture> {
    match figures {
        ResultFigures::Outcomes(outcomes) => vec![listed(outcomes)],
        ResultFigures::Spread(spread) => match spread
            .outcomes()
            .filter(|outcomes| outcomes.numbers.len() < 6)
        {
            Some(outcomes) => vec![listed(&outcomes)],
            None => vec![
                histogram(spread),
                overlay(
                    CUMULATIVE,
                    "result",
                    &[cumulative_line("All games", spread)],
                ),
            ],
        },
    }
}

fn listed(outcomes: &Series) -> Picture {
    series_bars(OUTCOMES, outcomes, |chance| percent(chance, 3))
}

fn percentiles(spread: &Spread) -> impl Iterator<Item = (f64, [String; 2])> {
    let named = ["median", "90%", "99%"]
        .into_iter()
        .zip(&spread.percentiles);
    named.filter_map(|(name, result)| {
        result
            .as_ref()
            .map(|result| (result.to_f64(), [name.into(), result.to_written()]))
    })
}

fn gist(spread: &Spread) -> String {
    Vec::from_iter(percentiles(spread).map(|(_, words)| words.join(" "))).join(", ")
}

fn histogram(spread: &Spread) -> Picture {
    let Bins { step, bins, tails } = spread.bins(80);
    let half = step.to_f64() / 2.0;
    let columns = Vec::from_iter(bins.iter().map(|bin| {
        (
            [bin.ends[0].to_f64() - half, bin.ends[1].to_f64() + half],
            bin.chance.to_f64(),
        )
    }));
    let across = Axis::over(columns.iter().flat_map(|column| column.0), 6.0);
    let up = Axis::over(columns.iter().map(|column| column.1).chain([0.0]), 4.0);
    let mut chart = Chart::new(
        if step.denominator().is_one() {
            across.whole()
        } else {
            across
        },
        "result",
        up,
        "%",
    );
    for (bin, (sides, height)) in bins.iter().zip(columns) {
        chart.column(
            sides,
            Some(height),
            &format!("{}\n{}", bin.name(), percent(&bin.chance, 4)),
        );
    }
    chart.mark(&Vec::from_iter(percentiles(spread)));
    let is_grouped = bins.first().is_some_and(|bin| bin.ends[0] != bin.ends[1]);
    let title = if is_grouped {
        "Chance of each range of results"
    } else {
        OUTCOMES
    };
    let is_cut = tails.iter().any(|tail| !tail.is_empty());
    let caption = if is_cut {
        "Under 1% of games lie beyond either end."
    } else {
        ""
    };
    chart.finish(title, gist(spread) + ".").captioned(caption)
}

pub fn cumulative_line(name: &str, results: &Spread) -> Line {
    let mut chance = results.window.below.to_f64();
    let steps = results.window.endings.iter().filter_map(|(ending, own)| {
        let (result, before) = (ending.number.as_ref()?.to_f64(), chance);
        chance += own.to_f64();
        (chance > 1e-3 && before < 0.999).then_some([(result, before), (result, chance)])
    });
    let steps = Vec::from_iter(steps);
    Line {
        name: name.into(),
        points: spread(steps.len(), 200)
            .flat_map(|index| steps[index])
            .collect(),
        gist: gist(results),
    }
}
