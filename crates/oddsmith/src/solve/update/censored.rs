//! A rough inverse of I − P, for a chain whose cycles all pass through a few *hubs*.
//!
//! The other states are solved by one sweep, once the hubs' values are known. Those come from the
//! dense inverse of the chain that is censored to the hubs, its Schur complement. Nothing here is
//! trusted.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::{Level, dispatch};
use ndarray::{Array2, ArrayViewMut2, s};

use crate::chain::graph::walk_components;
use crate::chain::{Chain, LiveChain};
use crate::{Options, Result, cost};

/// Right-hand sides that share a sweep.
pub(super) const LANES: usize = 16;
pub(super) type Lanes = [f64; LANES];
/// An entry of a right-hand side: its place, its lane and its value.
pub(super) type Source = (usize, usize, f64);

/// The live states in an order in which only transitions from and to hubs lead to later places.
pub(crate) struct Cut {
    pub(super) chain: Chain,
    /// The place of each state of the live chain. Its two ends stay last.
    pub(super) places: Vec<u32>,
    /// The last places of the live states.
    pub(super) hubs: Range<usize>,
}

impl Cut {
    /// Takes the live states `hubs`, and more wherever a search still closes a cycle.
    pub fn new(live_chain: &LiveChain, hubs: impl Iterator<Item = usize>) -> Self {
        let chain = &live_chain.chain;
        let size = live_chain.len();
        let mut is_hub = vec![false; chain.states()];
        hubs.for_each(|hub| is_hub[hub] = true);
        let mut order = Vec::with_capacity(size);
        let next = |state| chain.successors_before(&is_hub, state);
        walk_components(size, 0..size, next, usize::MAX, |members| {
            order.extend_from_slice(members);
            Some(())
        });
        let mut is_known = vec![false; chain.states()];
        is_known[size..].fill(true);
        for state in order.iter().map(|&state| state as usize) {
            is_known[state] = true;
            for &to in chain.successors_before(&is_hub, state) {
                is_hub[to as usize] |= !is_known[to as usize];
            }
        }
        order.sort_by_key(|&state| is_hub[state as usize]);
        let mut places = Vec::from_iter(0..chain.states() as u32);
        for (&state, place) in order.iter().zip(0..) {
            places[state as usize] = place;
        }
        Self {
            chain: chain.renumbered(&order, &places, 2),
            places,
            hubs: order.partition_point(|&state| !is_hub[state as usize])..size,
        }
    }

    /// The work of making the inverse, and of so many solves with it.
    pub fn work(&self, solves: usize) -> f64 {
        cost::update::censored(self.hubs.end, self.chain.edges(), self.hubs.len(), solves)
    }

    /// The memory that the inverse and a solve take.
    pub fn bytes(&self) -> f64 {
        cost::update::censored_bytes(self.hubs.end, self.hubs.len())
    }

    /// A zero for each place.
    pub(super) fn zeros(&self) -> Vec<Lanes> {
        vec![[0.0; LANES]; self.chain.states()]
    }

    /// Where a place leads to, with each chance within three roundings unless it underflows.
    #[inline(always)]
    pub(super) fn row(&self, chances: &[f64], from: usize) -> impl Iterator<Item = (usize, f64)> {
        let targets = self.chain.successors(from).iter().map(|&to| to as usize);
        targets.zip(chances[self.chain.slots(from)].iter().copied())
    }
}

pub(super) struct Censored<'a> {
    cut: &'a Cut,
    /// One over each state's chance of moving on, which makes up for its loop. A hub's loop is in
    /// the inverse instead.
    scales: Vec<f64>,
    inverse: Array2<f64>,
}

impl<'a> Censored<'a> {
    pub fn new(cut: &'a Cut, options: &Options) -> Result<Self> {
        let chances = cut.chain.rough_chances();
        let scale = |from| {
            let moves = cut.row(chances, from).filter(|&(to, _)| to != from);
            moves.map(|(_, chance)| chance).sum::<f64>().recip()
        };
        let mut censored = Self {
            cut,
            scales: (0..cut.hubs.start).map(scale).collect(),
            inverse: Array2::eye(cut.hubs.len()),
        };
        let mut x = cut.zeros();
        for first in (0..cut.hubs.len()).step_by(LANES) {
            options.report("censoring", first as f64 / cut.hubs.len() as f64)?;
            for (hub, x) in x[cut.hubs.clone()].iter_mut().enumerate() {
                *x = from_fn(|lane| f64::from(hub == first + lane));
            }
            let columns = censored.sweep(&[], &mut x);
            for (mut row, chances) in censored.inverse.rows_mut().into_iter().zip(columns) {
                let entries = row.iter_mut().skip(first).zip(chances);
                entries.for_each(|(entry, chance)| *entry -= chance);
            }
        }
        invert(censored.inverse.view_mut(), options)?;
        Ok(censored)
    }

    /// Sets `x` to the solutions of (I − P) x = b, for `sources` of b that ascend.
    pub fn solve(&self, sources: &[Source], x: &mut [Lanes]) {
        let hubs = self.cut.hubs.clone();
        x[hubs.clone()].fill([0.0; LANES]);
        let mut right = Vec::from_iter(self.sweep(sources, x).into_iter().enumerate());
        right.retain(|(_, lanes)| *lanes != [0.0; LANES]);
        dispatch!(Level::new(), _ => self.solve_hubs(&right, &mut x[hubs]));
        self.sweep(sources, x);
    }

    #[inline(always)]
    fn solve_hubs(&self, right: &[(usize, Lanes)], x: &mut [Lanes]) {
        for (x, row) in x.iter_mut().zip(self.inverse.rows()) {
            *x = combination(right.iter().map(|(hub, lanes)| (row[*hub], lanes)));
        }
    }

    /// Solves the other states for the hubs' values in `x`, and gives b + P x on the hubs.
    fn sweep(&self, sources: &[Source], x: &mut [Lanes]) -> Vec<Lanes> {
        dispatch!(Level::new(), _ => self.inlined_sweep(sources, x))
    }

    #[inline(always)]
    fn inlined_sweep(&self, mut sources: &[Source], x: &mut [Lanes]) -> Vec<Lanes> {
        let chances = self.cut.chain.rough_chances();
        let mut on_hubs = vec![[0.0; LANES]; self.cut.hubs.len()];
        for from in 0..self.cut.hubs.end {
            let scale = self.scales.get(from);
            let row = self.cut.row(chances, from);
            let row = row.filter(|&(to, _)| to != from || scale.is_none());
            let sum = combination(row.map(|(to, chance)| (chance, &x[to])));
            let (scale, result) = match scale {
                Some(&scale) => (scale, &mut x[from]),
                None => (1.0, &mut on_hubs[from - self.cut.hubs.start]),
            };
            *result = from_fn(|lane| scale * sum[lane]);
            while let [(place, lane, value), rest @ ..] = sources
                && *place == from
            {
                result[*lane] += scale * value;
                sources = rest;
            }
        }
        on_hubs
    }
}

#[inline(always)]
fn combination<'a>(terms: impl Iterator<Item = (f64, &'a Lanes)>) -> Lanes {
    let mut sum = [0.0; LANES];
    for (factor, term) in terms {
        sum = from_fn(|lane| sum[lane] + factor * term[lane]);
    }
    sum
}

/// Inverts by halves, in place. A matrix of the form I − P needs no pivoting.
fn invert(mut matrix: ArrayViewMut2<f64>, options: &Options) -> Result<()> {
    let half = matrix.nrows() / 2;
    if half == 0 {
        matrix.mapv_inplace(f64::recip);
        return Ok(());
    }
    options.report("inverting", 0.0)?;
    let (mut a, mut b, mut c, mut d) = matrix.multi_slice_mut((
        s![..half, ..half],
        s![..half, half..],
        s![half.., ..half],
        s![half.., half..],
    ));
    invert(a.view_mut(), options)?;
    let ahead = -a.dot(&b);
    let behind = -c.dot(&a);
    d += &c.dot(&ahead);
    invert(d.view_mut(), options)?;
    b.assign(&ahead.dot(&d));
    c.assign(&d.dot(&behind));
    a += &b.dot(&behind);
    Ok(())
}
