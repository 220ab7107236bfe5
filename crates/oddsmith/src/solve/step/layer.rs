//! One step as a sparse matrix, laid out so that applying it takes no unpredictable branch.

use std::ops::{Add, Mul, Range};

use dashu_int::UBig;

use crate::Fraction;
use crate::number::Wide;

/// What a state holds while stepping, for weights of type `W`.
pub(super) trait Cell<W>: Clone {
    fn plus(self, other: &Self) -> Self;
    fn times(&self, weight: &W) -> Self;
}

macro_rules! cells {
    ($($copy:ty),*; $($big:ty),*) => {
        $(impl Cell<$copy> for $copy {
            #[inline(always)]
            fn plus(self, other: &Self) -> Self { self.add(*other) }
            #[inline(always)]
            fn times(&self, weight: &Self) -> Self { (*self).mul(*weight) }
        })*
        $(impl Cell<$big> for $big {
            fn plus(self, other: &Self) -> Self { &self + other }
            fn times(&self, weight: &Self) -> Self { self * weight }
        })*
    };
}
cells!(u64, f64, Wide; UBig, Fraction);

/// `output[to] = Σ weight · input[from]`, in the hybrid format: every row has `width` slots, and
/// terms that find no slot are listed apart. Unused slots read a blank cell that is always zero.
pub(super) struct Layer<W> {
    rows: usize,
    width: usize,
    sources: Vec<u32>,
    /// By slot. In an *even* layer this is empty, and only terms of weight 1 take slots.
    weights: Vec<W>,
    extras: Vec<(u32, u32, W)>,
    /// For each cell, the lowest row that it or a later cell feeds, and the end of the rows that it
    /// or an earlier cell feeds. Empty if the layer is only ever applied whole.
    spread: Vec<(u32, u32)>,
}

/// Fills a [`Layer`] with terms in any order.
pub(super) struct LayerBuilder<W> {
    layer: Layer<W>,
    filled: Vec<u32>,
}

impl<W: Clone> LayerBuilder<W> {
    /// `filler` is any weight, for the unused slots; without one the layer is even.
    pub fn new(rows: usize, width: usize, blank: usize, filler: Option<W>) -> Self {
        let weights = filler.map_or_else(Vec::new, |filler| vec![filler; rows * width]);
        let (sources, extras) = (vec![blank as u32; rows * width], Vec::with_capacity(rows / 4));
        Self { layer: Layer { rows, width, sources, weights, extras, spread: Vec::new() }, filled: vec![0; rows] }
    }

    #[inline(always)]
    pub fn add(&mut self, to: usize, from: usize, weight: W, is_one: bool) {
        let (layer, filled) = (&mut self.layer, &mut self.filled[to]);
        if *filled as usize == layer.width || (!is_one && layer.weights.is_empty()) {
            return layer.extras.push((to as u32, from as u32, weight));
        }
        let slot = to * layer.width + *filled as usize;
        *filled += 1;
        layer.sources[slot] = from as u32;
        if let Some(stored) = layer.weights.get_mut(slot) {
            *stored = weight;
        }
    }

    /// A layer that is always applied to all rows.
    pub fn whole(self) -> Layer<W> {
        self.layer
    }

    /// A square layer that skips the rows which only zeros feed.
    pub fn windowed(self) -> Layer<W> {
        let mut layer = self.layer;
        layer.extras.sort_by_key(|&(to, ..)| to);
        let mut spread = vec![(layer.rows as u32, 0); layer.rows];
        let slots = layer.sources.iter().enumerate().map(|(slot, &from)| ((slot / layer.width) as u32, from));
        for (to, from) in slots.chain(layer.extras.iter().map(|&(to, from, _)| (to, from))) {
            if let Some((low, end)) = spread.get_mut(from as usize) {
                (*low, *end) = (to.min(*low), (to + 1).max(*end));
            }
        }
        for cell in 1..layer.rows {
            let back = layer.rows - cell;
            spread[cell].1 = spread[cell].1.max(spread[cell - 1].1);
            spread[back - 1].0 = spread[back - 1].0.min(spread[back].0);
        }
        Layer { spread, ..layer }
    }
}

/// The shortest range that holds both.
pub(super) fn hull(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    match (a.is_empty(), b.is_empty()) {
        (true, _) => b,
        (_, true) => a,
        _ => a.start.min(b.start)..a.end.max(b.end),
    }
}

/// `live` without the cells at either end that `is_idle` accepts.
pub(super) fn trimmed(mut live: Range<usize>, mut is_idle: impl FnMut(usize) -> bool) -> Range<usize> {
    while !live.is_empty() && is_idle(live.start) {
        live.start += 1;
    }
    while !live.is_empty() && is_idle(live.end - 1) {
        live.end -= 1;
    }
    live
}

impl<W> Layer<W> {
    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn terms(&self) -> usize {
        self.sources.len() + self.extras.len()
    }

    /// The rows to compute when the input is zero outside `live`. In a windowed layer they include
    /// `live`, so that two buffers used in turn never show a stale value.
    #[inline]
    pub fn rows_fed_by(&self, live: Range<usize>) -> Range<usize> {
        match &self.spread[..] {
            [] => 0..self.rows,
            _ if live.is_empty() => 0..0,
            spread => hull(spread[live.start].0 as usize..spread[live.end - 1].1 as usize, live),
        }
    }

    /// Computes `output[rows]`, for rows from [`Self::rows_fed_by`].
    #[inline(always)]
    pub fn apply<C: Cell<W>>(&self, rows: Range<usize>, input: &[C], output: &mut [C]) {
        // A coin and a die get their own unrolled copies.
        match self.width {
            2 => self.gather(2, rows.clone(), input, output),
            6 => self.gather(6, rows.clone(), input, output),
            width => self.gather(width, rows.clone(), input, output),
        }
        let extras = if rows.len() == self.rows {
            &self.extras[..]
        } else {
            let [start, end] = [rows.start, rows.end].map(|row| self.extras.partition_point(|e| (e.0 as usize) < row));
            &self.extras[start..end]
        };
        for (to, from, weight) in extras {
            output[*to as usize] = input[*from as usize].times(weight).plus(&output[*to as usize]);
        }
    }

    #[inline(always)]
    fn gather<C: Cell<W>>(&self, width: usize, rows: Range<usize>, input: &[C], output: &mut [C]) {
        let slots = rows.start * width..rows.end * width;
        let rows = output[rows].iter_mut().zip(self.sources[slots.clone()].chunks_exact(width));
        if self.weights.is_empty() {
            for (cell, sources) in rows {
                let mut sum = input[sources[0] as usize].clone();
                for &from in &sources[1..] {
                    sum = sum.plus(&input[from as usize]);
                }
                *cell = sum;
            }
        } else {
            for ((cell, sources), weights) in rows.zip(self.weights[slots].chunks_exact(width)) {
                let mut sum = input[sources[0] as usize].times(&weights[0]);
                for (&from, weight) in sources[1..].iter().zip(&weights[1..]) {
                    sum = sum.plus(&input[from as usize].times(weight));
                }
                *cell = sum;
            }
        }
    }
}
