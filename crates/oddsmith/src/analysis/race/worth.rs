//! The mean of a race without each square's action, from one chain.

use crate::chain::explore_from;
use crate::games::race::solo::{Pawn, Phase, SoloGame, Status};
use crate::games::race::{Per, Race};
use crate::{Game, Number, Options, Outcomes, Result, cost, explore_within};

use super::course::setbacks;

/// The game in which any square may act or not. It has the states of all the races that lack one.
struct Optional<'a> {
    solo: SoloGame<'a>,
    start: Pawn,
}

impl Optional<'_> {
    /// What would follow `pawn` if its square did nothing, when that is about to act.
    fn ignoring(&self, mut pawn: Pawn) -> Option<Pawn> {
        let acts = std::mem::replace(&mut pawn.phase, Phase::Stop) == Phase::Act;
        self.solo.forced(pawn).filter(|_| acts)
    }
}

impl Game for Optional<'_> {
    type State = Pawn;

    fn start(&self) -> Pawn {
        self.start
    }

    fn step(&self, &now: &Pawn, next: &mut impl Outcomes<Pawn>) {
        self.solo.step(&now, next);
        if let Some(pawn) = self.ignoring(now) {
            next.add(pawn, 1);
        }
    }
}

impl Race {
    /// Bounds on how much the mean from `start` changes [without](Self::without) each of `squares`,
    /// where one low-rank update tells that. Both races are then sure to finish. The other squares
    /// must be solved anew.
    pub fn changes_without(
        &self,
        squares: &[usize],
        start: usize,
        per: Per,
        options: &Options,
    ) -> Result<Vec<Option<Number>>> {
        let solo = SoloGame::new(&self.rules);
        let start = solo.standing_on(self.on_board(start)?);
        let optional = Optional { solo, start };
        let all = explore_within(&optional, u64::MAX, options)?;
        let explored = explore_from(&solo, all.states().copied(), u64::MAX, options)?;
        drop(all);
        let mut by_square = vec![Vec::new(); self.track().squares()];
        for (state, pawn) in explored.states().enumerate() {
            let instead = optional.ignoring(*pawn).and_then(|to| explored.number(&to));
            by_square[pawn.square()].extend(instead.map(|to| (state, to)));
        }
        let variant = |&square: &usize| by_square.get(square).cloned().unwrap_or_default();
        let counts = |state: usize| {
            let pawn = explored.state(state);
            match pawn.phase {
                Phase::Rest => per == Per::Turn || !matches!(pawn.status, Status::Missing(_)),
                Phase::Roll => per == Per::Roll,
                _ => false,
            }
        };
        explored.odds().options(options).changes_in_mean(
            counts,
            &Vec::from_iter(squares.iter().map(variant)),
            &setbacks(&explored),
            cost::solving_anew(explored.chain().edges()),
        )
    }
}
