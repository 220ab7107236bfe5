//! Peg boards: a ball falls through rows of pegs into slots.
//!
//! ```
//! use oddsmith::{Options, games::pegs::Board};
//!
//! let board = Board::parse("*\n* .\n* * *\n* . * *\n* * * * *")?;
//! assert_eq!(board.slots(&Options::default())?[2].to_string(), "7/16");
//! # Ok::<(), oddsmith::Error>(())
//! ```

mod drawing;
mod fall;
mod prizes;
mod read;

use dashu_int::UBig;

pub(super) use drawing::is_drawing;
pub use drawing::starts_with_mark;
pub use fall::Ball;
pub use prizes::{Payout, PegWorth};
pub(super) use read::is_board;

use crate::formats::{Model, Names};
use crate::solve::step::layered::{approximately, last_layer};
use crate::{Error, Fraction, Number, Options, Result, explore_within, limits};

/// A triangle of pegs, or a rectangle between walls. Rows, pegs and slots count from 0.
#[derive(Clone, Debug)]
pub struct Board {
    name: Option<String>,
    /// The slots between the walls, if there are walls.
    walled: Option<u32>,
    drop: u32,
    rows: Vec<Row>,
    prizes: Option<Vec<Fraction>>,
    stake: Option<Fraction>,
}

#[derive(Clone, Debug)]
struct Row {
    /// The missing pegs, in ascending order.
    gaps: Vec<u32>,
    /// All of the row's weights are out of this.
    denominator: UBig,
    /// The weights of going left and right.
    bias: [UBig; 2],
    /// The pegs with weights of their own, in ascending order.
    odd_pegs: Vec<(u32, [UBig; 2])>,
}

impl Row {
    fn fair(gaps: Vec<u32>) -> Self {
        Self { gaps, denominator: 2u8.into(), bias: [UBig::ONE, UBig::ONE], odd_pegs: Vec::new() }
    }

    fn is_gap(&self, peg: u32) -> bool {
        self.gaps.binary_search(&peg).is_ok()
    }

    fn bias(&self, peg: u32) -> &[UBig; 2] {
        self.odd_pegs.binary_search_by_key(&peg, |odd| odd.0).map_or(&self.bias, |index| &self.odd_pegs[index].1)
    }
}

/// The pegs in a row of a triangle, or of a rectangle with `walled` slots.
#[inline(always)]
fn pegs_in(walled: Option<u32>, row: usize) -> u32 {
    walled.map_or(row as u32 + 1, |slots| slots - row as u32 % 2)
}

impl Board {
    /// The name that its file gives it.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    /// The number of places for pegs in a row. The slots are like one more row.
    pub fn pegs(&self, row: usize) -> usize {
        pegs_in(self.walled, row) as usize
    }

    /// The number of slots.
    pub fn slot_count(&self) -> usize {
        self.pegs(self.rows())
    }

    /// The missing pegs of a row, in ascending order.
    pub fn gaps(&self, row: usize) -> &[u32] {
        &self.rows[row].gaps
    }

    /// The chance of going right at a peg.
    pub fn right(&self, row: usize, peg: usize) -> Fraction {
        let row = &self.rows[row];
        Fraction::new(row.bias(peg as u32)[1].clone(), row.denominator.clone())
    }

    /// The chance of going right, if it is the same at every peg.
    pub fn common_right(&self) -> Option<Fraction> {
        self.rows.iter().all(|row| row.odd_pegs.is_empty() && row.bias == self.rows[0].bias).then(|| self.right(0, 0))
    }

    /// The slot above which the ball starts, if the board has walls.
    pub fn drop_slot(&self) -> Option<usize> {
        self.walled.map(|_| self.drop as usize)
    }

    /// The prize of each slot, if there are prizes.
    pub fn prizes(&self) -> Option<&[Fraction]> {
        self.prizes.as_deref()
    }

    /// What a ball costs, if that is given.
    pub fn stake(&self) -> Option<&Fraction> {
        self.stake.as_ref()
    }

    /// The same walled board, with the ball starting above `slot`.
    pub fn dropped_at(self, slot: usize) -> Result<Self> {
        match self.walled {
            None => Err(Error::input("a triangle has no slot to drop from: the ball starts on its top peg")
                .help("give the board walls with `slots = N`")),
            Some(slots) if slot >= slots as usize => {
                Err(Error::input(format!("there is no slot {slot}: the slots are 0 to {}", slots - 1)))
            }
            Some(_) => Ok(Self { drop: slot as u32, ..self }),
        }
    }

    /// The chance of each slot.
    pub fn slots(&self, options: &Options) -> Result<Vec<Number>> {
        last_layer(self, options)
    }

    /// The chain of the ball's places, with the prizes as rewards, for export.
    pub fn model(&self, options: &Options) -> Result<Model> {
        let places = (0..=self.rows()).map(|row| self.pegs(row) as u64).sum();
        limits::check(places, limits::STATES, "pegs and slots in a chain")?;
        let explored = explore_within(self, u64::MAX, options)?;
        let (chain, slot) = (explored.chain(), |state: usize| self.slot_of(*explored.state(state)));
        let names = Names::Listed(explored.states().map(|&ball| self.describe(ball)).collect());
        let landed = (0..chain.states()).filter(|&state| slot(state).is_some()).collect();
        let mut model = Model::new(chain.clone(), names);
        model.labels = vec![("init".into(), vec![0]), ("landed".into(), landed)];
        if let Some(prizes) = self.prizes() {
            let won = |(to, chance): (usize, Fraction)| slot(to).map(|slot| &chance * &prizes[slot]);
            let prize = |state| Vec::from_iter(chain.chances(state).into_iter().filter_map(won)).iter().sum();
            model.rewards.push(("prize".into(), (0..chain.states()).map(prize).collect()));
        }
        Ok(model)
    }

    /// For pictures: shows `visit` each row in turn and then the slots, with a function that gives
    /// the rough chance that the ball comes to each place in it.
    pub fn flow(&self, options: &Options, mut visit: impl FnMut(usize, &dyn Fn(usize) -> f64)) -> Result<()> {
        let index = |row, place: usize| place + self.gaps_above(row).partition_point(|&gap| gap as usize <= place);
        approximately(self, options, |row, chance| visit(row, &|place| chance(index(row, place)))).map(drop)
    }
}
