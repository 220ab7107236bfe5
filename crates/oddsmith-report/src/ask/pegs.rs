//! Questions about a peg board.

use std::borrow::Cow;

use oddsmith::games::pegs::Board;
use oddsmith::{Options, Result};

use super::rank::{Extreme, greatest};
use crate::{Entry, Report, Series, Value};

/// What can be asked of a peg board, beyond its slots and prizes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(next_help_heading = "Peg boards"))]
pub struct PegQuestions {
    /// The slot of a walled board above which the ball starts, from 0
    #[cfg_attr(feature = "clap", arg(long, value_name = "SLOT"))]
    pub drop: Option<usize>,
    /// The mean prize from every drop slot, with the best marked
    #[cfg_attr(feature = "clap", arg(long))]
    pub drops: bool,
    /// The chance of being ahead after N balls
    #[cfg_attr(feature = "clap", arg(long, value_name = "N"))]
    pub ahead: Option<u64>,
}

impl PegQuestions {
    /// `board`, with the ball dropped where it says.
    pub fn dropped<'a>(&self, board: &'a Board) -> Result<Cow<'a, Board>> {
        self.drop.map_or(Ok(Cow::Borrowed(board)), |slot| board.clone().dropped_at(slot).map(Cow::Owned))
    }
}

/// The board's rules in words.
pub(super) fn rules(board: &Board) -> Vec<String> {
    let (rows, slots) = (board.rows(), board.slot_count());
    let shape = match board.drop_slot() {
        Some(drop) => {
            format!("{rows} rows between walls, over slots 0 to {}; the ball starts above slot {drop}.", slots - 1)
        }
        None => format!("A triangle of {rows} rows, over slots 0 to {rows}."),
    };
    let right = board.common_right().map_or("The chance of going right differs from peg to peg.".into(), |right| {
        format!("At a peg the ball goes right with chance {right}.")
    });
    let gaps: usize = (0..rows).map(|row| board.gaps(row).len()).sum();
    let gaps = (gaps > 0).then(|| format!("At a gap ({gaps} in all) the ball falls straight to the row two below."));
    let stake = board.stake().map(|stake| format!("A ball costs {}.", stake.to_written()));
    [shape, right].into_iter().chain(gaps).chain(stake).collect()
}

/// The slots and prizes of a board, and the answers to `questions`. Its title is `name` unless it
/// has its own.
pub fn pegs(board: &Board, name: &str, questions: &PegQuestions, options: &Options) -> Result<Report> {
    let board = &questions.dropped(board)?;
    let mut report = Report { title: board.name().unwrap_or(name).into(), rules: rules(board), ..Report::default() };
    let mut slots = Series::counted("slot", 0, board.slots(options)?);
    let payout = board.prizes().map(|_| board.payout(&slots.numbers, options)).transpose()?;
    let prizes = board.prizes().into_iter().flatten().map(|prize| format!("pays {}", prize.to_written()));
    slots.remarks = prizes.enumerate().collect();
    report.add("slots", "Chance of each slot", slots);
    if let Some(payout) = payout {
        let from = board.drop_slot().map(|slot| format!(" from slot {slot}")).unwrap_or_default();
        let figures = [
            ("prize_mean", &*format!("Mean prize{from}"), Some(payout.mean)),
            ("prize_deviation", "Standard deviation", Some(payout.deviation)),
            ("return_to_player", "Return to player", payout.return_to_player),
            ("house_edge", "House edge", payout.house_edge),
            ("profit", "Chance of a profit", payout.profit),
        ];
        report
            .entries
            .extend(figures.into_iter().filter_map(|(key, label, figure)| Some(Entry::new(key, label, figure?))));
    }
    if let Some(balls) = questions.ahead {
        report.add("ahead", format!("Chance of being ahead after {balls} balls"), board.ahead_after(balls, options)?);
    }
    let is_small = board.drop_slot().is_some() && board.prizes().is_some() && board.rows() * board.slot_count() <= 2000;
    if questions.drops || (is_small && *questions == PegQuestions::default()) {
        let mut drops = Series::counted("drop", 0, board.drops(options)?);
        let best = greatest(&drops.numbers, options, |slot, options| board.mean_from(slot, options))?;
        let listed = |slots: &[usize]| Value::List(slots.iter().map(usize::to_string).collect(), ", ");
        let entries = match &best {
            Extreme::Proven(slots) => {
                drops.remarks = slots.iter().map(|&slot| (slot, "best".into())).collect();
                let mean = drops.numbers[slots[0]].clone();
                [
                    Entry::new("best_drops", "Best drop slot", listed(slots)),
                    Entry::new("best_drop_mean", "  with mean prize", mean),
                ]
            }
            Extreme::Among(slots) => [
                Entry::new("best_drops", "Best drop slot", Value::Missing),
                Entry::new("best_drops_among", "  bounds cannot tell among", listed(slots)),
            ],
        };
        report.add("drops", "Mean prize from each drop slot", drops);
        report.entries.extend(entries);
    }
    Ok(report)
}
