//! The questions that races and chains share.

use oddsmith::games::judge::Bet;
use oddsmith::{Fraction, Length, Number, Odds, Options, Precision, Result, Rounding, unless_too_large};

use super::summary::BRIEF;
use crate::{Report, Series, Value};

/// Questions about the way to a target.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(next_help_heading = "Questions"))]
pub struct Questions {
    /// The chance of finishing in at most T turns, and how to bet on it
    #[cfg_attr(feature = "clap", arg(long, value_name = "T"))]
    pub within: Option<u64>,
    /// The chance of ever finishing
    #[cfg_attr(feature = "clap", arg(long))]
    pub reach: bool,
    /// The expected number of turns
    #[cfg_attr(feature = "clap", arg(long))]
    pub mean: bool,
    /// The variance and standard deviation of the turns
    #[cfg_attr(feature = "clap", arg(long))]
    pub variance: bool,
    /// The fewest turns that are enough with chance Q, such as 0.9 or 90%
    #[cfg_attr(feature = "clap", arg(long, value_name = "Q"))]
    pub quantile: Option<Fraction>,
    /// The chance of taking exactly 0, 1, ... T turns
    #[cfg_attr(feature = "clap", arg(long, value_name = "T"))]
    pub distribution: Option<u64>,
    /// The fewest turns possible, their chance, and one route
    #[cfg_attr(feature = "clap", arg(long))]
    pub shortest: bool,
    /// The most likely number of turns
    #[cfg_attr(feature = "clap", arg(long))]
    pub mode: bool,
    /// The expected turns begun on each square or state
    #[cfg_attr(feature = "clap", arg(long))]
    pub visits: bool,
    /// The expected turns left from each square or state
    #[cfg_attr(feature = "clap", arg(long))]
    pub turns_left: bool,
    /// The long-run share of time on each square or state
    #[cfg_attr(feature = "clap", arg(long))]
    pub long_run: bool,
}

/// How a race or a chain speaks of its states.
pub(super) trait Subject {
    /// `turn`, `roll` or `step`.
    fn unit(&self) -> &'static str;
    /// The rounds of several players, if lengths are those and not one player's.
    fn rounds(&self) -> Option<&dyn Length> {
        None
    }
    /// The names along a shortest route.
    fn route(&self, states: &[usize]) -> Vec<String> {
        states.iter().map(|&state| self.name(state)).collect()
    }
    /// The unit of lengths.
    fn length_unit(&self) -> &'static str {
        if self.rounds().is_some() { "round" } else { self.unit() }
    }
    /// What a spread or a percentile is of, where a reader could take it for something else.
    fn of_unit(&self) -> String {
        if self.length_unit() == "turn" { String::new() } else { format!(" of {}s", self.length_unit()) }
    }
    /// The verb for reaching the target.
    fn finishing(&self) -> &'static str;
    fn name(&self, state: usize) -> String;
    /// Numbers by state as people want them, with or without the target's.
    fn series(&self, by_state: Vec<Number>, odds: Option<&Odds>) -> Series;
    fn turns_left(&self, odds: &Odds, options: &Options) -> Result<Series>;

    /// Adds the long-run shares `by_state` to a report.
    fn add_long_run(&self, by_state: Vec<Number>, report: &mut Report) {
        report.add("long_run", format!("Long-run share of {}s", self.unit()), self.series(by_state, None));
    }
}

impl Questions {
    /// Whether any of them is about reaching the target.
    pub(super) fn need_target(&self) -> bool {
        *self != Self { long_run: self.long_run, ..Self::default() }
    }

    /// Whether any of them is about the length of a game, and so depends on its start.
    pub(super) fn are_of_length(&self) -> bool {
        *self != Self { visits: self.visits, turns_left: self.turns_left, long_run: self.long_run, ..Self::default() }
    }

    /// Adds the answers to `report`.
    pub(super) fn answer(
        &self,
        subject: &dyn Subject,
        odds: &mut Odds,
        options: &Options,
        report: &mut Report,
    ) -> Result<()> {
        let (unit, finishing) = (subject.length_unit(), subject.finishing());
        odds.set_options(options);
        let length = subject.rounds().unwrap_or(odds);
        if let Some(turns) = self.within {
            let chance = length.within(turns, options)?;
            let bet = Bet::on(&chance).map_or_else(|| exact_bet(length, turns, options), |bet| Ok(bet.to_string()))?;
            report.add(
                "within",
                format!("Chance of {finishing} within {turns} {unit}{}", if turns == 1 { "" } else { "s" }),
                chance,
            );
            report.add("bet", "At even money", bet);
        }
        if self.reach {
            report.add("reach", format!("Chance of ever {finishing}"), length.reach(options)?);
        }
        if self.mean {
            report.add("mean", format!("Mean {unit}s"), length.mean(options)?);
            if !length.is_sure()? {
                report.add(
                    "mean_if_reached",
                    format!("Mean {unit}s, given {finishing}"),
                    length.mean_if_reached(options)?,
                );
            }
        }
        if self.variance {
            let variance = length.variance(options)?;
            report.add("deviation", format!("Standard deviation{}", subject.of_unit()), variance.sqrt());
            report.add("variance", format!("Variance{}", subject.of_unit()), variance);
        }
        if let Some(level) = &self.quantile {
            let percent = (level * &100.into()).to_digits(20, Rounding::Nearest);
            report.add(
                "quantile",
                format!("Fewest {unit}s for a {percent}% chance"),
                length.quantiles(std::slice::from_ref(level), options)?[0],
            );
        }
        if self.shortest {
            let shortest = length.shortest(options)?;
            report.add("shortest", format!("Fewest {unit}s"), shortest.as_ref().map(|shortest| shortest.turns()));
            if let Some(shortest) = shortest {
                let route = subject.route(&shortest.route);
                report.add("shortest_chance", "  with chance", shortest.chance);
                report.add("shortest_route", "  for example", Value::List(route, " → "));
            }
        }
        if self.mode {
            report.add("mode", format!("Most likely {unit}s"), length.mode(options)?);
        }
        if let Some(turns) = self.distribution {
            let chances = Series::counted(unit, 0, length.distribution(turns, options)?);
            report.add("distribution", format!("Chance of taking exactly so many {unit}s"), chances);
        }
        let unit = subject.unit();
        let alone = if subject.rounds().is_some() { ", for one player alone" } else { "" };
        if self.visits {
            report.add(
                "visits",
                format!("Expected {unit}s begun there{alone}"),
                subject.series(odds.visits()?, Some(odds)),
            );
        }
        if self.turns_left {
            report.add(
                "turns_left",
                format!("Expected {unit}s left from there{alone}"),
                subject.turns_left(odds, options)?,
            );
        }
        if self.long_run {
            subject.add_long_run(odds.long_run()?, report);
        }
        Ok(())
    }
}

/// The bet when bounds are too near a half to tell, unless a fraction would take long.
fn exact_bet(length: &dyn Length, turns: u64, options: &Options) -> Result<String> {
    let chance = unless_too_large(length.within(turns, &options.with(Precision::Exact).work_limit(BRIEF)))?;
    Ok(chance
        .as_ref()
        .and_then(Bet::on)
        .map_or("Too near a half to call without --exact.".into(), |bet| bet.to_string()))
}
