//! Bounds on one total of a nearly acyclic chain, a component at a time.
//!
//! One depth-first search over the chain as it stands gives each component its values as soon as
//! all that it leads to has theirs. The arithmetic is in doubles, and never subtracts. So each
//! value is off by one factor 1 + δ for each rounding on its way, and those are counted.

mod block;
mod series;

use self::block::Block;
use self::series::Series;
use crate::chain::graph::{search, walk_components};
use crate::number::{Float128, Interval, Real};
use crate::{Chain, Fraction, Number};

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

/// The most states of a component. A larger one has too many roundings, and is given up at first
/// sight.
const LARGEST: usize = 8192;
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

/// The total from `start`, if it has tight bounds. It has none after a huge component or one that
/// both fills in and mixes slowly, a negative reward, an extreme value or too many roundings.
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
        rewards: match total {
            Total::Rewards(rewards) => rewards.iter().map(rough_reward).collect(),
            _ => Vec::new(),
        },
        values: vec![[0.0; 2]; chain.states()],
        places: vec![0; chain.states()],
        can_arrive: false,
        can_miss: false,
    };
    let next = |state| chain.successors_before(target, state);
    let mut block = Block::default();
    let mut series = Series::default();
    // A chain's components tend to be alike, so what failed on one is not tried first on the next.
    let mut tangled = usize::MAX;
    let solve = |members: &[u32]| match *members {
        [state] => sweep.solve_lone(state as usize),
        _ if members.len() >= tangled => {
            (sweep.solve(members, &mut series)).or_else(|| sweep.solve(members, &mut block))
        }
        _ => sweep.solve(members, &mut block).or_else(|| {
            tangled = members.len();
            sweep.solve(members, &mut series)
        }),
    };
    // States are mostly numbered breadth first. From the farthest back, the search then seldom has
    // far to go, and reads memory nearly in order.
    let reached = search(chain.states(), [start], next).order;
    let roots = reached.iter().rev().map(|&state| state as usize);
    walk_components(chain.states(), roots, next, LARGEST, solve)?;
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

/// A way to solve a component that has an exit. It is given the rows in the order in which the
/// search left them, so that only transitions that close a cycle lead to a later one. Its memory
/// serves component after component.
trait Component {
    fn reset(&mut self, size: usize);
    /// Adds a transition within the component to the row in hand.
    fn add(&mut self, to: usize, chance: f64);
    fn end_row(&mut self, exits: &Exits) -> Option<()>;
    /// Each state's value, and the most roundings in any.
    fn solve(&mut self) -> Option<(impl Iterator<Item = f64>, f64)>;
}

struct Substitution<'a> {
    chain: &'a Chain,
    chances: &'a [f64],
    target: &'a [bool],
    total: Total<'a>,
    /// Converted in order, since the search would miss the cache on each fraction.
    rewards: Vec<f64>,
    /// Each state's value and its roundings. Zeros of a plain type cost nothing until they are
    /// written.
    values: Vec<[f64; 2]>,
    /// Each state's place in its component, counted from 1.
    places: Vec<u32>,
    can_arrive: bool,
    can_miss: bool,
}

impl Substitution<'_> {
    /// Gives its value to a state that is a component on its own.
    #[inline]
    fn solve_lone(&mut self, state: usize) -> Option<()> {
        if self.target[state] {
            self.can_arrive = true;
            self.end(&[state as u32], matches!(self.total, Total::Reach));
            return Some(());
        }
        let exits = self.exits(state, |to| (to == state).then_some(0), |_, _| {})?;
        if exits.weight == 0.0 {
            self.trap(&[state as u32]);
        } else {
            let value = moderate_or_zero(exits.gain.value / exits.weight)?;
            let roundings = exits.gain.roundings + exits.roundings + 1.0;
            self.values[state] = [value, roundings];
        }
        Some(())
    }

    /// Gives the `members` of a component their values. After a failure, only they may be tried.
    fn solve(&mut self, members: &[u32], component: &mut impl Component) -> Option<()> {
        for (&state, place) in members.iter().zip(1..) {
            self.places[state as usize] = place;
        }
        let place_of = |to: usize| (self.places[to] as usize).checked_sub(1);
        let successors = |&state: &u32| self.chain.successors(state as usize);
        let mut onward = members.iter().flat_map(successors);
        if onward.any(|&to| place_of(to as usize).is_none()) {
            component.reset(members.len());
            for &state in members {
                let inner = |to, chance| component.add(to, chance);
                let exits = self.exits(state as usize, place_of, inner)?;
                component.end_row(&exits)?;
            }
            let (values, roundings) = component.solve()?;
            for (&state, value) in members.iter().zip(values) {
                self.values[state as usize] = [value, roundings];
            }
        } else {
            self.trap(members);
        }
        for &state in members {
            self.places[state as usize] = 0;
        }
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
            Total::Rewards(_) => moderate_or_zero(self.rewards[state]),
        }
    }
}

/// A reward as a double, which is no number if the reward is negative or extreme.
fn rough_reward(reward: &Fraction) -> f64 {
    if reward.is_zero() {
        return 0.0;
    }
    let size = reward.numerator().as_ubig();
    let rough = size.and_then(|size| moderate(f64::ratio(size, reward.denominator())));
    rough.unwrap_or(f64::NAN)
}
