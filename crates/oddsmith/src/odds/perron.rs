//! Very long waits for a rare event, from the Perron vectors of a chain that doubles have settled.
//!
//! Doubles know the shape that the chances settle into, but not the rate of their decay, which
//! differs from 1 only in their last digits. A solve gives that difference itself: if y = N x and
//! x / y lies between a and b, a step takes x from y, and so shrinks it by a share between the two.

use dashu_int::UBig;

use super::{FirstPassage, Odds};
use crate::chain::{LiveChain, Naturals};
use crate::number::{Float128, Interval};
use crate::solve::linear::{Judged, Side};
use crate::solve::step::timeline::Timeline;
use crate::{Method, Number, Options, Precision, Result, cost, unless_too_large};

/// The bits of each entry of a vector: enough to tell neighbouring turns apart up to their limit.
const BITS: i64 = 72;
/// Inverse iteration is slow for a decay above this, and powers could overflow their exponents.
const FASTEST_DECAY: Float128 = Float128::power_of_two(-10);

/// Entries that are each known to [`BITS`].
struct Fine(Vec<Interval>);

impl Judged for Fine {
    fn missing_bits(&self) -> i64 {
        let missing = |entry: &Interval| match entry.low.is_zero() {
            true => i64::MAX,
            false => {
                let width = entry.high.minus(entry.low);
                Interval::missing_bits(entry.low * Float128::power_of_two(31 - BITS), width)
            }
        };
        self.0.iter().map(missing).max().unwrap_or(0)
    }
}

/// A positive vector, and the factor by which a step shrinks any of its entries.
struct Eigenvector {
    entries: Vec<Interval>,
    factor: Interval,
}

impl FirstPassage {
    /// Iterates from a positive `guess` while that gains much.
    fn inverse_iteration(
        &self,
        side: Side,
        mut guess: Vec<Float128>,
        options: &Options,
    ) -> Result<Option<Eigenvector>> {
        let totals = self.system.equations.totals();
        let mut spread = Float128::power_of_two(BITS);
        loop {
            let least = guess.iter().min().map_or(0, |least| least.magnitude());
            let scale = Float128::power_of_two(BITS + 1 - least);
            let x = Vec::from_iter(guess.iter().map(|&entry| (entry * scale).floor()));
            let right: Naturals = match side {
                Side::Ahead => x
                    .iter()
                    .zip(totals.iter())
                    .map(|(x, total)| x * total)
                    .collect(),
                Side::Behind => x.iter().cloned().collect(),
            };
            let Fine(entries) = self.system.answer(self.whole(1), options, |solver| {
                let y = solver.entries(side, &right)?;
                let y = if side == Side::Behind {
                    y.times(&totals)
                } else {
                    y
                };
                Ok(Fine(y.numbers().iter().map(Number::interval).collect()))
            })?;
            let decay = range(x.iter().map(|x| Interval::ratio(x, &UBig::ONE)), &entries);
            let before = std::mem::replace(&mut spread, decay.high.minus(decay.low) / decay.low);
            let is_fine = spread < Float128::power_of_two(4 - BITS);
            if is_fine || spread * Float128::power_of_two(6) > before {
                let factor = decay.complement();
                return Ok((decay.high < FASTEST_DECAY).then_some(Eigenvector { entries, factor }));
            }
            guess = entries.iter().map(|entry| entry.low).collect();
        }
    }
}

/// The chance of having finished on any turn after settling.
///
/// The chances then lie between two multiples of the left vector π, and stay so. That bounds what
/// arrives as closely as doubles know them, which is too little for a quantile. But if nothing is
/// lost, and h is the right vector with a greatest entry of 1, what is alive is h's own decay from
/// the start, plus the chances times 1 − h. Only that small rest needs the doubles.
pub(super) struct Perron {
    /// When it settled.
    pub turn: u64,
    finished: Interval,
    /// A bound on the chance of the paths that were no longer followed by then.
    dropped: Float128,
    /// What arrives next, and the factor by which that shrinks.
    arrivals: [Interval; 2],
    /// h on the start, its factor, and the rest when it settled.
    alive: Option<[Interval; 3]>,
}

impl Perron {
    /// By a `turn` that is not before it settled.
    pub fn finished_by(&self, turn: u64) -> Interval {
        let [next, factor] = self.arrivals;
        let (sum, power) = geometric(factor, turn - self.turn);
        let arrived = (self.finished + next * sum).or_more(self.dropped);
        self.alive.map_or(arrived, |[own, own_factor, rest]| {
            let alive = own * geometric(own_factor, turn).1 + rest * power;
            arrived.and(alive.or_more(self.dropped).complement())
        })
    }
}

impl Odds {
    /// For a `timeline` of `live_chain`, if it has settled in doubles with some chance on every
    /// state, and this beats stepping again in wider floats.
    pub(super) fn perron(
        &self,
        live_chain: &LiveChain,
        timeline: &Timeline,
    ) -> Result<Option<Perron>> {
        let is_quicker = timeline.spent() > cost::step::visits(live_chain.chain.edges());
        if !self.options.takes(Method::InverseIteration, is_quicker) || live_chain.period() > 1 {
            return Ok(None);
        }
        let options = self.options.with(Precision::Approximate);
        let options = options.work_limit(timeline.side_allowance());
        let perron = unless_too_large(self.try_perron(live_chain, timeline, &options))?.flatten();
        Ok(perron.inspect(|_| options.log(Method::InverseIteration)))
    }

    fn try_perron(
        &self,
        stepped: &LiveChain,
        timeline: &Timeline,
        options: &Options,
    ) -> Result<Option<Perron>> {
        let (Some(settled), Some((passage, start))) = (timeline.settled(), self.underway()?) else {
            return Ok(None);
        };
        let live_chain = &passage.live_chain;
        let chance = |&state: &u32| {
            let chance = settled.chances[stepped.index_of(state as usize)?];
            Some(chance).filter(|chance| !chance.low.is_zero())
        };
        let Some(chances) = live_chain
            .states
            .iter()
            .map(chance)
            .collect::<Option<Vec<_>>>()
        else {
            return Ok(None);
        };
        let guess = chances.iter().map(|chance| chance.low).collect();
        let Some(left) = passage.inverse_iteration(Side::Behind, guess, options)? else {
            return Ok(None);
        };
        let multiple = range(chances.into_iter(), &left.entries);
        let weighed = |value: &dyn Fn(usize) -> Interval| {
            let terms = left.entries.iter().enumerate();
            multiple * terms.map(|(state, &entry)| entry * value(state)).sum()
        };
        let exits = live_chain.exits(live_chain.goal());
        let next =
            weighed(&|state| Interval::ratio(&exits.get(state), &live_chain.chain.total(state)));
        let ones = vec![Float128::ONE; live_chain.len()];
        let right = match stepped.leaks() {
            true => None,
            false => passage.inverse_iteration(Side::Ahead, ones, options)?,
        };
        let alive = right.map(|Eigenvector { entries, factor }| {
            let most = entries
                .iter()
                .fold(Float128::ZERO, |most, entry| most.max(entry.high));
            let h = |state: usize| entries[state] / Interval::point(most);
            [h(start), factor, weighed(&|state| h(state).complement())]
        });
        Ok(Some(Perron {
            turn: settled.turn,
            finished: settled.finished,
            dropped: settled.dropped,
            arrivals: [next, left.factor],
            alive,
        }))
    }
}

/// Bounds on all the quotients of some entries and their positive `divisors`.
fn range(entries: impl Iterator<Item = Interval>, divisors: &[Interval]) -> Interval {
    let quotients = entries
        .zip(divisors)
        .map(|(entry, &divisor)| entry / divisor);
    let hull = |a: Interval, b: Interval| Interval {
        low: a.low.min(b.low),
        high: a.high.max(b.high),
    };
    quotients.reduce(hull).expect("the start is live")
}

/// The sum of the first `count` powers of `factor`, from 1 on, and the next power.
fn geometric(factor: Interval, count: u64) -> (Interval, Interval) {
    let mut sum = Interval::ZERO;
    let mut power = Interval::ONE;
    for bit in (0..u64::BITS - count.leading_zeros()).rev() {
        (sum, power) = (sum + sum * power, power * power);
        if count >> bit & 1 == 1 {
            (sum, power) = (sum + power, power * factor);
        }
    }
    (sum, power)
}
