//! What peg boards are asked.

use oddsmith::games::pegs;
use oddsmith::{Fraction, Hint, Number, Options, Result};
use serde::{Deserialize, Serialize};

use super::ask::{Ask, Flag, Takes, count, flag};
use crate::presentation::{Keys, Naming, Presentation, Series, Value};
use crate::rank::{Extreme, greatest};
use crate::{Kind, Situation};

/// The chance of each slot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Slots;

impl Ask for Slots {
    const NAME: &str = "slots";
    type Answer = Series;

    fn ask(&self, situation: &Situation, options: &Options) -> Result<Series> {
        let pegs = situation.pegs()?;
        let prizes = pegs
            .board
            .prizes()
            .into_iter()
            .flatten()
            .map(|prize| format!("pays {}", prize.to_written()));
        Ok(Series {
            remarks: prizes.enumerate().collect(),
            ..Series::counted("slot", 0, pegs.slots(options)?)
        })
    }

    fn present(&self, slots: &Series, _: &Situation, shown: &mut Presentation) {
        shown.add("slots", "Chance of each slot", slots.clone());
    }
}

/// What one ball pays.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Payout;

impl Ask for Payout {
    const NAME: &str = "payout";
    type Answer = pegs::Payout;

    fn ask(&self, situation: &Situation, options: &Options) -> Result<pegs::Payout> {
        let pegs = situation.pegs()?;
        pegs.board.payout(&pegs.slots(options)?, options)
    }

    fn present(&self, payout: &pegs::Payout, situation: &Situation, shown: &mut Presentation) {
        shown.add("prize_mean", mean_prize(situation), payout.mean.clone());
        shown.add(
            "prize_deviation",
            "Standard deviation",
            payout.deviation.clone(),
        );
        for (key, label, figure) in [
            (
                "return_to_player",
                "Return to player",
                &payout.return_to_player,
            ),
            ("house_edge", "House edge", &payout.house_edge),
            ("profit", "Chance of a profit", &payout.profit),
        ] {
            figure
                .iter()
                .for_each(|figure| shown.add(key, label, figure.clone()));
        }
    }
}

/// The label of the mean prize, which names its drop slot since other slots may be shown beside it.
pub(super) fn mean_prize(situation: &Situation) -> String {
    let slot = situation
        .pegs()
        .ok()
        .and_then(|pegs| pegs.board.drop_slot());
    slot.map_or("Mean prize".into(), |slot| {
        format!("Mean prize from slot {slot}")
    })
}

/// The chance that so many balls pay more than they cost.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ahead(pub u64);

impl Ask for Ahead {
    const NAME: &str = "ahead";
    const FLAG: Option<Flag> = flag(
        Takes::Count("N"),
        &[Kind::Pegs],
        "The chance of being ahead after N balls",
    );
    type Answer = Number;

    fn given(argument: Fraction) -> Result<Self> {
        count(&argument).map(Self)
    }

    fn ask(&self, situation: &Situation, options: &Options) -> Result<Number> {
        situation.pegs()?.board.ahead_after(self.0, options)
    }

    fn present(&self, chance: &Number, _: &Situation, shown: &mut Presentation) {
        shown.add(
            "ahead",
            format!("Chance of being ahead after {} balls", self.0),
            chance.clone(),
        );
    }
}

/// How the drop slots of a walled board compare.
#[derive(Clone, Debug)]
pub struct DropMeans {
    /// The mean prize from each.
    pub means: Series,
    /// Those with the highest.
    pub best: Extreme,
}

/// The mean prize from every drop slot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Drops;

impl Ask for Drops {
    const NAME: &str = "drops";
    const FLAG: Option<Flag> = flag(
        Takes::Nothing,
        &[Kind::Pegs],
        "The mean prize from every drop slot, with the best marked",
    );
    type Answer = DropMeans;

    fn ask(&self, situation: &Situation, options: &Options) -> Result<DropMeans> {
        let board = &situation.pegs()?.board;
        let mut means = Series::counted("drop", 0, board.drops(options)?);
        let best = greatest(&means.numbers, options, |slot, options| {
            board.mean_from(slot, options)
        })?;
        if let Extreme::Proven(slots) = &best {
            means.remarks = slots.iter().map(|&slot| (slot, "best".into())).collect();
        }
        Ok(DropMeans { means, best })
    }

    fn present(
        &self,
        DropMeans { means, best }: &DropMeans,
        _: &Situation,
        shown: &mut Presentation,
    ) {
        let listed = |slots: &[usize]| Keys::Places(slots.into(), Naming::Numbers);
        shown.add("drops", "Mean prize from each drop slot", means.clone());
        match best {
            Extreme::Proven(slots) => {
                shown.add("best_drops", "Best drop slot", listed(slots));
                shown.add(
                    "best_drop_mean",
                    "  with mean prize",
                    means.numbers[slots[0]].clone(),
                );
            }
            Extreme::Among(slots) => {
                shown.add("best_drops", "Best drop slot", Value::Unknown);
                shown.add(
                    "best_drops_among",
                    "  bounds cannot tell among",
                    listed(slots),
                );
                shown.notes.push(
                    Hint::Exact.after("to find the best drop slot however long that takes, use"),
                );
            }
        }
    }
}
