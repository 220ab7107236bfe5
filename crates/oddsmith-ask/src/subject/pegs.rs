//! A loaded peg board, and where its ball is dropped.

use std::borrow::Cow;
use std::sync::Arc;

use oddsmith::games::pegs::Board;
use oddsmith::{Number, Options, Precision, Result};

use super::memo::Memo;
use crate::Setup;

#[derive(Debug)]
pub(super) struct LoadedBoard {
    board: Board,
    /// A board has no factors to keep, so the chances of its slots are kept.
    slots: Memo<SlotsKey, Arc<Vec<Number>>>,
}

/// All that the chances of the slots depend on.
#[derive(Clone, Debug, PartialEq)]
struct SlotsKey {
    slot: Option<usize>,
    precision: Precision,
    exact_allowance: f64,
}

/// A peg board with its ball above a slot.
#[derive(Clone, Debug)]
pub struct PegSituation<'a> {
    loaded: &'a LoadedBoard,
    pub board: Cow<'a, Board>,
    /// Whether the slot was given with the question.
    pub is_dropped: bool,
}

impl LoadedBoard {
    pub fn new(board: Board) -> Self {
        Self {
            board,
            slots: Memo::default(),
        }
    }

    pub fn at(&self, setup: &Setup) -> Result<PegSituation<'_>> {
        let dropped = |slot| self.board.clone().dropped_at(slot).map(Cow::Owned);
        let board = setup.drop.map_or(Ok(Cow::Borrowed(&self.board)), dropped)?;
        Ok(PegSituation {
            loaded: self,
            board,
            is_dropped: setup.drop.is_some(),
        })
    }
}

impl PegSituation<'_> {
    pub fn slots(&self, options: &Options) -> Result<Arc<Vec<Number>>> {
        let key = SlotsKey {
            slot: self.board.drop_slot(),
            precision: options.precision,
            exact_allowance: options.exact_allowance(),
        };
        let drop = || self.board.slots(options).map(Arc::new);
        self.loaded.slots.get(key, drop)
    }

    /// The board's rules in words.
    pub fn rules(&self) -> Vec<String> {
        let board = &self.board;
        let rows = board.rows();
        let shape = match board.drop_slot() {
            Some(drop) => {
                let last = board.slot_count() - 1;
                format!(
                    "{rows} rows between walls, over slots 0 to {last}; \
                         the ball starts above slot {drop}."
                )
            }
            None => format!("A triangle of {rows} rows, over slots 0 to {rows}."),
        };
        let right = match board.common_right() {
            Some(right) => format!("At a peg the ball goes right with chance {right}."),
            None => "The chance of going right differs from peg to peg.".into(),
        };
        let gaps: usize = (0..rows).map(|row| board.gaps(row).len()).sum();
        let gaps = (gaps > 0).then(|| {
            format!("At a gap ({gaps} in all) the ball falls straight to the row two below.")
        });
        let stake = board
            .stake()
            .map(|stake| format!("A ball costs {}.", stake.to_written()));
        [shape, right]
            .into_iter()
            .chain(gaps)
            .chain(stake)
            .collect()
    }
}
