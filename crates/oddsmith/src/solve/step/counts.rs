//! Exact chances after a set number of turns, as integer counts over a power of one denominator.

use std::mem::swap;

use dashu_int::UBig;
use dashu_int::ops::{BitTest, EstimatedLog2};

use super::layer::{Cell, Layer, LayerBuilder};
use super::planes::{Growth, LONGEST_BLOCK, Planes, Radix};
use super::recurrence::Recurrence;
use crate::chain::{Chain, LiveChain};
use crate::number::lcm;
use crate::options::Meter;
use crate::{Error, Fraction, Method, Options, Result, cost, parallel};

const TASK: &str = "counting";

/// The chance of reaching `target` within `turns`, if the job is small and its counts fit a word.
pub(crate) fn within_words(
    chain: &Chain,
    start: usize,
    target: &[bool],
    turns: u64,
) -> Option<Fraction> {
    let weights = chain
        .weights()
        .words()
        .filter(|_| chain.edges() < 1 << 14 && turns < 64)?;
    let states = chain.states();
    let totals = chain.rows(states).map(|(total, _)| weights[total]);
    let denominator = totals.fold(1, u64::max);
    let whole = denominator.checked_pow(turns as u32)?;
    let mut layer = LayerBuilder::new(states, chain.edges().div_ceil(states).max(1), states, None);

    for state in 0..states {
        let total = weights[chain.total_slot(state)];
        if target[state] {
            layer.add_at(state, 0, state, denominator, denominator == 1);
            continue;
        }
        let successors = chain.successors(state);
        let scale = match total {
            _ if total == denominator || total == 0 => 1,
            _ => denominator
                .is_multiple_of(total)
                .then(|| denominator / total)?,
        };
        for (place, (&to, &weight)) in successors
            .iter()
            .zip(&weights[chain.slots(state)])
            .enumerate()
        {
            layer.add_at(
                state,
                place,
                to as usize,
                weight * scale,
                weight * scale == 1,
            );
        }
    }
    let count = word_count(&layer.finish(), start, |state| target[state], turns);
    Some(Fraction::new(count, whole))
}

/// The chance of being on `goal` after `turns` from state 0, if the counts fit a word. A coin
/// chooses between each state's two `successors`.
pub(crate) fn after_flips(successors: &[[u32; 2]], goal: usize, turns: u32) -> Option<Fraction> {
    let whole = 1u64.checked_shl(turns)?;
    let layer = Layer::even(2, successors.as_flattened().to_vec());
    let count = word_count(&layer, 0, |state| state == goal, turns.into());
    Some(Fraction::new(count, whole))
}

/// The weight of the paths of `turns` steps from `start` to a target.
#[inline(always)]
fn word_count(
    layer: &Layer<u64>,
    start: usize,
    is_target: impl Fn(usize) -> bool,
    turns: u64,
) -> u64 {
    let states = layer.rows();
    let mut cells = vec![0; 2 * (states + 1)];
    let (mut now, mut next) = cells.split_at_mut(states + 1);
    for (state, count) in now[..states].iter_mut().enumerate() {
        *count = is_target(state).into();
    }
    for _ in 0..turns {
        layer.apply(0..states, now, next);
        swap(&mut now, &mut next);
    }
    now[start]
}

/// Which way counts move, and what the goal does with them.
#[derive(Clone, Copy, PartialEq)]
enum Run {
    /// From the start: paths to each state. The goal keeps what arrives.
    Forward,
    /// From the goal: paths from each state that arrive by now.
    Backward,
    /// From the goal: paths from each state that arrive just now.
    Arrivals,
}

/// Exact stepping on the live states of a live chain and its goal.
pub(crate) struct Counter<'a> {
    live_chain: &'a LiveChain,
    /// The least common denominator of the rows, unless it is far longer than any of theirs.
    /// Each state then keeps a fraction of its own.
    denominator: Option<UBig>,
    /// Present if the weights are small enough for the kernel.
    radix: Option<Radix>,
    /// How many bits the counts gain in a turn.
    bits: f64,
}

impl<'a> Counter<'a> {
    pub fn new(live_chain: &'a LiveChain) -> Self {
        let totals = || (0..live_chain.len()).map(|state| live_chain.chain.total(state));
        let longest = totals().map(|total| total.bit_len()).max().unwrap_or(1);
        let denominator = totals().try_fold(UBig::ONE, |common, total| {
            Some(lcm(common, &total)).filter(|common| common.bit_len() <= 64 * longest.max(4))
        });
        let bits = denominator
            .as_ref()
            .map_or(4.0 * longest as f64, |d| d.log2_est().into());
        let mut counter = Self {
            live_chain,
            denominator,
            radix: None,
            bits,
        };
        if let Some(word) = counter
            .denominator
            .as_ref()
            .and_then(|d| u32::try_from(d).ok())
        {
            let mut inflow = vec![0u64; counter.cells()];
            counter.for_each_term(Run::Forward, |to, _, weight| inflow[to] += as_word(weight));
            counter.radix = Radix::new(word.into(), inflow.into_iter().max().unwrap_or(0));
        }
        counter
    }

    /// The denominator that counts are over, once for each turn.
    pub fn denominator(&self) -> Option<&UBig> {
        self.denominator.as_ref()
    }

    fn cells(&self) -> usize {
        self.live_chain.len() + 1
    }

    /// The work of one run of `turns` steps.
    fn stepping_work(&self, turns: f64) -> f64 {
        let terms = (self.live_chain.chain.edges() + 8) as f64 * turns;
        let bits = self.bits * turns / 2.0;
        match (self.radix, &self.denominator) {
            (Some(radix), _) => radix.work(terms, bits),
            (None, Some(_)) => terms * cost::step::integer_term(bits, self.bits),
            (None, None) => terms * cost::step::fraction_term(bits),
        }
    }

    /// The work of finding a recurrence for the counts.
    pub fn recurrence_work(&self) -> f64 {
        let order = self.cells() as f64;
        match self.denominator {
            Some(_) => {
                self.stepping_work(2.0 * order) + cost::step::finding_recurrence(order, self.bits)
            }
            None => f64::INFINITY,
        }
    }

    fn jumping_work(&self, turns: f64) -> f64 {
        self.recurrence_work() + cost::step::jumping(self.cells() as f64, self.bits, turns)
    }

    /// The work of [`Self::within`], and of printing its answer.
    pub fn within_work(&self, turns: u64) -> f64 {
        let turns = turns as f64;
        self.jumping_work(turns)
            .min(2.0 * self.stepping_work(turns / 2.0))
            + cost::printing(self.bits * turns)
    }

    /// The work of [`Self::distribution`], and of printing its answer.
    pub fn distribution_work(&self, turns: u64) -> f64 {
        let turns = turns as f64;
        self.stepping_work(turns) + turns * cost::printing(self.bits * turns * 0.6)
    }

    /// The chance of going from the live state `start` to the goal in at most `turns`.
    pub fn within(&self, start: usize, turns: u64, options: &Options) -> Result<Fraction> {
        options.afford(
            self.within_work(turns),
            self.cells() as f64 * self.bits * turns as f64 / 4.0,
        )?;
        let turns = usize::try_from(turns)
            .map_err(|_| Error::limit("so many turns cannot be counted on this machine"))?;
        let goal = self.live_chain.goal();
        let Some(denominator) = &self.denominator else {
            return Ok(self
                .fractions(Run::Backward, start, turns, options)?
                .swap_remove(turns));
        };
        let halves_work = 2.0 * self.stepping_work(turns as f64 / 2.0);
        let (count, whole) = if options.takes(
            Method::Recurrence,
            self.jumping_work(turns as f64) < halves_work,
        ) {
            let mut terms = self.arrivals(start, 2 * self.cells(), options)?;
            (1..terms.len())
                .for_each(|turn| terms[turn] = &terms[turn - 1] * denominator + &terms[turn]);
            let count = Recurrence::find(&[&terms], options)?.term(&terms, turns, options)?;
            (count, denominator.pow(turns))
        } else {
            // Counts lengthen with every turn, so two halves that meet cost half of one whole run.
            let (ahead, behind) = parallel::join(
                halves_work,
                || self.run(Run::Forward, start, turns / 2, None, options),
                || self.run(Run::Backward, goal, turns - turns / 2, None, options),
            );
            let ahead = ahead?;
            let behind = behind?;
            let work = self.cells() as f64 * cost::step::product(self.bits * turns as f64 / 2.0);
            let parts = parallel::map(
                work,
                ahead.chunks(64).zip(behind.chunks(64)),
                |(ahead, behind)| ahead.iter().zip(behind).map(|(a, b)| a * b).sum::<UBig>(),
            );
            (parts.into_iter().sum(), denominator.pow(turns))
        };
        Ok(Fraction::over_power(count, whole, denominator))
    }

    /// The chances of going from the live state `start` to the goal in just 0, 1, ... `turns`.
    pub fn distribution(
        &self,
        start: usize,
        turns: u64,
        options: &Options,
    ) -> Result<Vec<Fraction>> {
        let bytes = (self.cells() as f64 + 4.0 * turns as f64) * self.bits * turns as f64 / 6.0;
        options.afford(self.distribution_work(turns), bytes)?;
        let Some(denominator) = &self.denominator else {
            return self.fractions(Run::Arrivals, start, turns as usize, options);
        };
        let powers = std::iter::successors(Some(UBig::ONE), |power| Some(power * denominator));
        let counts = self
            .arrivals(start, turns as usize, options)?
            .into_iter()
            .zip(powers);
        let work = turns as f64 * cost::step::reducing(self.bits * turns as f64 / 2.0);
        Ok(parallel::map(work, counts, |(count, whole)| {
            Fraction::over_power(count, whole, denominator)
        }))
    }

    /// The counts behind [`Self::distribution`]. There must be a [`Self::denominator`].
    pub fn arrivals(&self, start: usize, turns: usize, options: &Options) -> Result<Vec<UBig>> {
        self.run(
            Run::Arrivals,
            self.live_chain.goal(),
            turns,
            Some(start),
            options,
        )
    }

    /// Calls `visit(output, input, weight)` for each term of a step, over the common denominator.
    fn for_each_term(&self, run: Run, mut visit: impl FnMut(usize, usize, UBig)) {
        let chain = &self.live_chain.chain;
        let goal = self.live_chain.goal();
        let denominator = self
            .denominator
            .as_ref()
            .expect("counts have a denominator");
        for from in 0..goal {
            let scale = denominator / chain.total(from);
            for (to, weight) in chain.row(from).filter(|&(to, _)| to <= goal) {
                let (output, input) = if run == Run::Forward {
                    (to, from)
                } else {
                    (from, to)
                };
                visit(output, input, weight * &scale);
            }
        }
        if run != Run::Arrivals {
            visit(goal, goal, denominator.clone());
        }
    }

    fn layer<W: Clone>(&self, run: Run, convert: impl Fn(UBig) -> W) -> Layer<W> {
        let cells = self.cells();
        let mut terms = 0;
        let mut ones = 0;
        self.for_each_term(run, |_, _, weight| {
            (terms, ones) = (terms + 1, ones + usize::from(weight.is_one()))
        });
        let is_even = 2 * ones > terms;
        let width = ((if is_even { ones } else { terms } + cells / 2) / cells).max(1);
        let mut layer =
            LayerBuilder::new(cells, width, cells, (!is_even).then(|| convert(UBig::ZERO)));
        self.for_each_term(run, |to, from, weight| {
            let is_one = weight.is_one();
            layer.add(to, from, convert(weight), is_one);
        });
        layer.indexed()
    }

    /// Steps from a count of 1 on `first`. Returns the count on `probe` after 0, 1, ... `turns`
    /// steps, or without a probe every state's last count.
    fn run(
        &self,
        run: Run,
        first: usize,
        turns: usize,
        probe: Option<usize>,
        options: &Options,
    ) -> Result<Vec<UBig>> {
        options.log(Method::Counting);
        let Some(radix) = self.radix else {
            let work = |count: &UBig| cost::step::integer_term(count.bit_len() as f64, 0.0);
            return plainly(
                &self.layer(run, |weight| weight),
                first,
                turns,
                probe,
                work,
                options,
            );
        };
        let layer = self.layer(run, as_word);
        let cells = self.cells();
        let mut growth = Growth::new(radix, cells);
        let block = vec![
            &layer;
            (0..LONGEST_BLOCK.min(turns))
                .take_while(|_| growth.admits(&layer))
                .count()
        ];
        let mut planes = Planes::new(radix, cells, first);
        let mut meter = Meter::new(options, TASK);
        let mut trace = vec![UBig::from(probe == Some(first))];
        let mut done = 0;
        while done < turns {
            let block = &block[..block.len().min(turns - done)];
            trace.extend(planes.advance(block, probe));
            done += block.len();
            meter.spend(planes.work(block), (done as f64 / turns as f64).powi(2))?;
        }
        Ok(if probe.is_some() {
            trace
        } else {
            (0..cells).map(|cell| planes.count(cell)).collect()
        })
    }

    /// The chance on `start` after 0, 1, ... `turns` steps back from the goal.
    fn fractions(
        &self,
        run: Run,
        start: usize,
        turns: usize,
        options: &Options,
    ) -> Result<Vec<Fraction>> {
        let chain = &self.live_chain.chain;
        let goal = self.live_chain.goal();
        let mut layer = LayerBuilder::new(self.cells(), 1, self.cells(), Some(Fraction::ZERO));
        for from in 0..goal {
            let chances = chain
                .chances(from)
                .into_iter()
                .filter(|&(to, _)| to <= goal);
            chances.for_each(|(to, chance)| layer.add(from, to, chance, false));
        }
        if run != Run::Arrivals {
            layer.add(goal, goal, Fraction::ONE, true);
        }
        let work =
            |chance: &Fraction| cost::step::fraction_term(chance.denominator().bit_len() as f64);
        options.log(Method::Counting);
        plainly(&layer.indexed(), goal, turns, Some(start), work, options)
    }
}

fn as_word(weight: UBig) -> u64 {
    weight
        .try_into()
        .expect("a weight is at most its denominator")
}

/// [`Counter::run`] on ordinary numbers, each of which takes `work` per term.
fn plainly<C: Cell<C> + From<u8>>(
    layer: &Layer<C>,
    first: usize,
    turns: usize,
    probe: Option<usize>,
    work: impl Fn(&C) -> f64,
    options: &Options,
) -> Result<Vec<C>> {
    let mut next = vec![C::from(0); layer.rows() + 1];
    let mut now = next.clone();
    let mut live = first..first + 1;
    let mut meter = Meter::new(options, TASK);
    now[first] = C::from(1);
    let mut trace = Vec::from_iter(probe.map(|cell| now[cell].clone()));
    for turn in 0..turns {
        live = layer.rows_fed_by(live);
        layer.apply(live.clone(), &now, &mut next);
        swap(&mut now, &mut next);
        trace.extend(probe.map(|cell| now[cell].clone()));
        let terms_per_row = layer.terms() as f64 / layer.rows() as f64;
        meter.spend(
            now[live.clone()].iter().map(&work).sum::<f64>() * terms_per_row,
            turn as f64 / turns as f64,
        )?;
    }
    Ok(if probe.is_some() { trace } else { now })
}
