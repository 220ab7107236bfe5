//! Bounds on one total of a nearly acyclic chain, a component at a time.
//!
//! One depth-first search over the chain as it stands gives each component its values as soon as
//! all that it leads to has theirs. The arithmetic is in doubles, and never subtracts. So each
//! value is off by one factor 1 + δ for each rounding on its way, and those are counted.

mod block;

use std::mem::take;

use self::block::Block;
use crate::chain::graph::walk_components;
use crate::number::{Float128, Interval, Real};
use crate::{Chain, Fraction, Number, UBig};

/// What is added up on the way to the target.
#[derive(Clone, Copy)]
pub(crate) enum Total<'a> {
    /// The chance of arriving.
    Reach,
    /// The chance of never arriving.
    Miss,
    /// The turns.
    Turns,
    /// What each turn earns, by its state.
    Rewards(&'a [Fraction]),
}

/// A double, and the most roundings that lie between it and the truth.
#[derive(Clone, Copy, Default)]
struct Rounded {
    value: f64,
    roundings: f64,
}

/// The most roundings in turning a weight or a reward into a double.
const CONVERSION: f64 = 4.0;

/// `value`, if it is so far from both ends of the doubles that a product of two such neither
/// underflows nor overflows.
#[inline]
fn moderate(value: f64) -> Option<f64> {
    (1e-140..1e140).contains(&value).then_some(value)
}

#[inline]
fn moderate_or_zero(value: f64) -> Option<f64> {
    moderate(value).or((value == 0.0).then_some(0.0))
}

/// The total from `start`, if it has tight bounds. It has none after a large or tangled component,
/// a negative reward, an extreme value or too many roundings.
pub(crate) fn substitute(
    chain: &Chain,
    start: usize,
    target: &[bool],
    total: Total,
) -> Option<Number> {
    let mut sweep = Substitution {
        chain,
        chances: chain.rough_chances(),
        target,
        total,
        values: vec![[0.0; 2]; chain.states()],
        places: vec![0; chain.states()],
        block: Block::default(),
        can_arrive: false,
        can_miss: false,
    };
    let next = |state| chain.successors_before(target, state);
    let solve = |members: &[u32]| sweep.solve(members);
    walk_components(chain.states(), [start], next, Block::LARGEST, solve)?;
    match (total, sweep.can_arrive, sweep.can_miss) {
        (Total::Reach, _, false) | (Total::Miss, false, _) => Some(Number::ONE),
        (Total::Turns | Total::Rewards(_), _, true) => Some(Number::Infinite),
        _ => {
            let [value, roundings] = sweep.values[start];
            let error = roundings * f64::ROUNDOFF;
            let bounds = Interval::around(Float128::from_f64(value), error);
            bounds.is_tight().then(|| match total {
                Total::Reach | Total::Miss => bounds.chance(),
                _ => bounds.into(),
            })
        }
    }
}

/// A state's transitions out of its component, and what it gains by them and by its own turn.
struct Exits {
    weight: f64,
    gain: Rounded,
    /// The most roundings in any sum of the row's weights.
    roundings: f64,
}

struct Substitution<'a> {
    chain: &'a Chain,
    chances: &'a [f64],
    target: &'a [bool],
    total: Total<'a>,
    /// Each state's value and its roundings. Zeros of a plain type cost nothing until they are
    /// written.
    values: Vec<[f64; 2]>,
    /// Each state's place in the block, counted from 1.
    places: Vec<u32>,
    block: Block,
    can_arrive: bool,
    can_miss: bool,
}

impl Substitution<'_> {
    /// Gives the `members` of a component their values.
    #[inline]
    fn solve(&mut self, members: &[u32]) -> Option<()> {
        match *members {
            [state] if self.target[state as usize] => {
                self.can_arrive = true;
                self.end(members, matches!(self.total, Total::Reach));
            }
            [state] => {
                let exits = self.exits(
                    state as usize,
                    |to| (to == state as usize).then_some(0),
                    |_, _| {},
                )?;
                if exits.weight == 0.0 {
                    self.trap(members);
                } else {
                    let value = moderate_or_zero(exits.gain.value / exits.weight)?;
                    let roundings = exits.gain.roundings + exits.roundings + 1.0;
                    self.values[state as usize] = [value, roundings];
                }
            }
            _ => self.solve_block(members)?,
        }
        Some(())
    }

    fn solve_block(&mut self, members: &[u32]) -> Option<()> {
        // In the order in which the search left them, only transitions that close a cycle fill in.
        let mut block = take(&mut self.block);
        block.reset(members.len());
        for (&state, place) in members.iter().zip(1..) {
            self.places[state as usize] = place;
        }
        let mut is_open = true;
        for &state in members {
            let place_of = |to: usize| (self.places[to] as usize).checked_sub(1);
            let exits = self.exits(state as usize, place_of, |to, weight| block.add(to, weight))?;
            is_open = block.end_row(&exits)?;
        }
        if is_open {
            let (values, roundings) = block.solve()?;
            for (&state, value) in members.iter().zip(values) {
                self.values[state as usize] = [value, roundings];
            }
        } else {
            self.trap(members);
        }
        for &state in members {
            self.places[state as usize] = 0;
        }
        self.block = block;
        Some(())
    }

    fn trap(&mut self, members: &[u32]) {
        self.can_miss = true;
        self.end(members, matches!(self.total, Total::Miss));
    }

    fn end(&mut self, members: &[u32], counts: bool) {
        for &state in members {
            self.values[state as usize] = [counts.into(), 0.0];
        }
    }

    /// Sums up a row. Its weights to states that have a place go to `inner` instead.
    #[inline]
    fn exits(
        &self,
        state: usize,
        place_of: impl Fn(usize) -> Option<usize>,
        mut inner: impl FnMut(usize, f64),
    ) -> Option<Exits> {
        let chain = self.chain;
        let mut leaving = 0.0;
        let mut gain = Rounded::default();
        let chances = &self.chances[chain.slots(state)];
        for (&chance, to) in chances.iter().zip(chain.successors(state)) {
            let weight = moderate(chance)?;
            if let Some(place) = place_of(*to as usize) {
                inner(place, weight);
            } else {
                let [value, roundings] = self.values[*to as usize];
                leaving += weight;
                gain.value += weight * value;
                gain.roundings = gain.roundings.max(roundings);
            }
        }
        let roundings = CONVERSION + chain.successors(state).len() as f64;
        gain.value += self.earned(state)?;
        // Each term has a chance or a reward, a product, and a sum with one term more than the row.
        gain.roundings += roundings + 2.0;
        Some(Exits {
            weight: leaving,
            gain,
            roundings,
        })
    }

    #[inline]
    fn earned(&self, state: usize) -> Option<f64> {
        match self.total {
            Total::Reach | Total::Miss => Some(0.0),
            Total::Turns => Some(1.0),
            Total::Rewards(rewards) if rewards[state].is_zero() => Some(0.0),
            Total::Rewards(rewards) => {
                let size: &UBig = rewards[state].numerator().as_ubig()?;
                moderate(f64::ratio(size, rewards[state].denominator()))
            }
        }
    }
}
