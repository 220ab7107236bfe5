//! What the pictures of a peg board show.

use oddsmith::games::pegs::Board;
use oddsmith::{Options, Result};

use super::gather::Gatherer;
use crate::Situation;
use crate::presentation::Series;
use crate::questions::{Ask, Drops, Slots};

/// The figures of a peg board.
#[derive(Clone, Debug)]
pub struct PegFigures {
    /// Its rules.
    pub board: Board,
    /// The chance of each slot.
    pub slots: Series,
    /// The chances on the way there.
    pub flow: Option<Flow>,
    /// The mean prize from each drop slot, if that was asked.
    pub drops: Option<Series>,
}

/// The rough chance that the ball comes to each peg, in evenly spaced rows.
#[derive(Clone, Debug)]
pub struct Flow {
    /// From one row that is kept to the next.
    pub stride: usize,
    /// For each, its first peg that is reached, and the chances from there on.
    rows: Vec<(usize, Vec<f64>)>,
}

impl Flow {
    const MOST_ROWS: usize = 100;

    fn of(board: &Board, options: &Options) -> Result<Self> {
        let stride = board.rows().div_ceil(Self::MOST_ROWS);
        let mut rows = Vec::new();
        board.flow(options, |row, chance| {
            if row % stride == 0 && row < board.rows() {
                let mut reached = (0..board.pegs(row)).filter(|&peg| chance(peg) > 0.0);
                let first = reached.next().unwrap_or(0);
                let last = reached.next_back().unwrap_or(first);
                rows.push((first, (first..=last).map(chance).collect()));
            }
        })?;
        Ok(Self { stride, rows })
    }

    /// The chance of a peg, in a row that is a multiple of the stride.
    pub fn chance(&self, row: usize, peg: usize) -> f64 {
        let (first, chances) = &self.rows[row / self.stride];
        peg.checked_sub(*first)
            .and_then(|index| chances.get(index))
            .copied()
            .unwrap_or(0.0)
    }
}

pub(super) fn gather(situation: &Situation, gatherer: &mut Gatherer) -> Result<Option<PegFigures>> {
    let board = &situation.pegs()?.board;
    let report = gatherer.report;
    let slots = gatherer.series(
        report.find::<Slots>(),
        Slots::NAME,
        "Chance of each slot",
        |options| Slots.ask(situation, options),
    )?;
    let Some(slots) = slots else { return Ok(None) };
    let flow = gatherer.attempt("the flow through the board", |options| {
        Flow::of(board, options)
    })?;
    let drops = report.find::<Drops>().map(|drops| drops.means.clone());
    Ok(Some(PegFigures {
        board: Board::clone(board),
        slots: slots.series,
        flow,
        drops,
    }))
}
