//! The exact kernel: big counts held as planes of limbs, with carries delayed.
//!
//! A count is split into limbs that leave the top bits of a word spare, and a plane holds eight
//! limbs of every state. A step is then plain vector adds within a plane. Planes do not meet until
//! the spare bits are used up, so each runs a whole block of steps in one core's cache.

use std::hint::black_box;
use std::mem::{swap, take};
use std::ops::Range;
use std::sync::Mutex;

use dashu_int::UBig;
use fearless_simd::{Level, dispatch};

use super::layer::{Cell, Layer, hull, trimmed};
use crate::cost::step::PLANE_TERM;
use crate::parallel;

const LANES: usize = 8;
/// Rows that go through a block together. Two buffers of them fill most of a first-level cache.
const TILE: usize = if cfg!(test) { 8 } else { 160 };
/// The most steps in a block, for layers under which counts hardly grow.
pub(super) const LONGEST_BLOCK: usize = 64;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Limbs([u64; LANES]);

impl Cell<u64> for Limbs {
    #[inline(always)]
    fn plus(mut self, other: &Self) -> Self {
        for lane in 0..LANES {
            self.0[lane] += other.0[lane];
        }
        self
    }

    #[inline(always)]
    fn times(&self, &weight: &u64) -> Self {
        // `Radix::new` admits no larger weight, and knowing so saves a third of the multiplies.
        let mut product = *self;
        let weight = u64::from(weight as u32);
        for lane in 0..LANES {
            product.0[lane] *= weight;
        }
        product
    }
}

/// How a word is shared between a limb and its spare bits.
#[derive(Clone, Copy, Debug)]
pub(super) struct Radix {
    limb_bits: u32,
}

impl Radix {
    /// For steps that multiply the sum of counts by `denominator`, and whose weights into any one
    /// cell sum to at most `inflow`. `None` if a single step could overflow.
    pub fn new(denominator: u64, inflow: u64) -> Option<Self> {
        let bits = |value: u64| u64::BITS - value.leading_zeros();
        let needed = bits(inflow) + 1;
        let wanted = (3 * bits(denominator) + 2).clamp(16, 24);
        (needed <= 32).then(|| Self {
            limb_bits: 64 - needed.max(wanted),
        })
    }

    /// The work of `terms` terms on counts of `bits` bits.
    pub fn work(self, terms: f64, bits: f64) -> f64 {
        terms * (bits / f64::from(self.limb_bits) / LANES as f64 + 1.0) * PLANE_TERM
    }

    /// The factor by which a limb may grow. After carrying, it is at most its own bits plus a
    /// carry.
    fn headroom(self) -> u64 {
        u64::MAX / ((1 << self.limb_bits) - 1 + (u64::MAX >> self.limb_bits))
    }

    /// `Σ limb · 2^(index · limb_bits)`, for limbs that may use their spare bits.
    fn assemble(self, limbs: impl Iterator<Item = u64>) -> UBig {
        let mut bytes = Vec::with_capacity(8 * limbs.size_hint().0 + 16);
        let mut pending = 0u128;
        let mut position = 0;
        for limb in limbs {
            // The sum so far is below 2^(position + 33), so adding up to 2^(position + 64) fits.
            pending += u128::from(limb) << position;
            position += self.limb_bits;
            if position >= 64 {
                bytes.extend((pending as u64).to_le_bytes());
                pending >>= 64;
                position -= 64;
            }
        }
        bytes.extend(pending.to_le_bytes());
        UBig::from_le_bytes(&bytes)
    }
}

/// Decides where a block must end, by running its layers on limbs that are all 1: no weight is
/// negative, so real limbs grow by at most the factor that these do.
pub(super) struct Growth {
    headroom: u64,
    now: Vec<u64>,
    next: Vec<u64>,
}

impl Growth {
    pub fn new(radix: Radix, cells: usize) -> Self {
        let mut now = vec![1; cells];
        now.push(0);
        Self {
            headroom: radix.headroom(),
            next: now.clone(),
            now,
        }
    }

    /// Whether the block has room for `layer` too. It always has for its first.
    pub fn admits(&mut self, layer: &Layer<u64>) -> bool {
        layer.apply(0..layer.rows(), &self.now, &mut self.next);
        swap(&mut self.now, &mut self.next);
        // A difference that wraps sets the top bit, and an `or` vectorises where a maximum would
        // not.
        self.now[..layer.rows()]
            .iter()
            .fold(0, |any, &grown| any | self.headroom.wrapping_sub(grown))
            >> 63
            == 0
    }
}

struct Plane {
    /// One for each state, and the blank.
    cells: Vec<Limbs>,
    /// The cells outside are zero.
    live: Range<usize>,
    /// What the plane below carried out after the last block.
    owed: Carries,
}

#[derive(Default)]
struct Carries {
    first_cell: usize,
    values: Vec<u64>,
}

impl Plane {
    fn new(cells: usize) -> Self {
        Self {
            cells: vec![Limbs::default(); cells + 1],
            live: 0..0,
            owed: Carries::default(),
        }
    }

    /// Runs a block, and returns the carries out and the cell `probe` after each step.
    /// `scratch` is all zero before and after.
    #[inline(always)]
    fn advance(
        &mut self,
        block: &[&Layer<u64>],
        radix: Radix,
        probe: Option<usize>,
        scratch: &mut Vec<Limbs>,
    ) -> (Carries, Vec<Limbs>) {
        let Carries {
            first_cell,
            mut values,
        } = take(&mut self.owed);
        for (cell, carry) in self.cells[first_cell..].iter_mut().zip(&values) {
            cell.0[0] += carry;
        }
        let live = hull(self.live.clone(), first_cell..first_cell + values.len());
        let (live, trace) = self.run(block, live, probe, scratch);
        scratch[live.clone()].fill(Limbs::default());

        // One move of each limb's excess to the next restores the headroom; nothing need ripple.
        values.resize(live.len(), 0);
        for (cell, carry) in self.cells[live.clone()].iter_mut().zip(&mut values) {
            // Left to itself, the compiler takes a lane from each of eight cells, which is slow.
            let cell = black_box(cell);
            let excess = cell.0.map(|limb| limb >> radix.limb_bits);
            let from_below = |lane: usize| lane.checked_sub(1).map_or(0, |below| excess[below]);
            cell.0 = std::array::from_fn(|lane| {
                (cell.0[lane] & ((1 << radix.limb_bits) - 1)) + from_below(lane)
            });
            *carry = excess[LANES - 1];
        }
        let carried = trimmed(0..values.len(), |index| values[index] == 0);
        values.truncate(carried.end);
        values.drain(..carried.start);
        self.live = trimmed(live.clone(), |cell| {
            self.cells[cell].0.iter().fold(0, |any, limb| any | limb) == 0
        });
        (
            Carries {
                first_cell: live.start + carried.start,
                values,
            },
            trace,
        )
    }

    /// Applies the layers, and returns the cells that are then live and the trace of `probe`.
    ///
    /// A tile of rows goes through all layers while it is in the nearest cache. Each layer lags the
    /// last by the band, so what it reads is ready, and what it overwrites is no longer needed.
    #[inline(always)]
    fn run(
        &mut self,
        block: &[&Layer<u64>],
        mut live: Range<usize>,
        probe: Option<usize>,
        scratch: &mut Vec<Limbs>,
    ) -> (Range<usize>, Vec<Limbs>) {
        let mut left = Vec::with_capacity(block.len());
        for layer in block {
            live = layer.rows_fed_by(live);
            left.push((live.clone(), layer.bookmark(live.start)));
        }
        let mut trace = vec![Limbs::default(); probe.map_or(0, |_| block.len())];
        let band = block.iter().map(|layer| layer.band()).max().unwrap_or(0);
        // Under a wide band little of a small tile is read again, and short runs cost more.
        let tile = TILE.saturating_mul(1 + band / 4).min(self.cells.len());
        let lag = if tile < self.cells.len() { band } else { 0 };
        let mut front = live.start;
        while left.iter().any(|(rows, _)| !rows.is_empty()) {
            front += tile;
            let mut input = &mut self.cells[..];
            let mut output = &mut scratch[..];
            for (step, (layer, (rows, bookmark))) in block.iter().zip(&mut left).enumerate() {
                let now = rows.start..front.saturating_sub(step * lag).clamp(rows.start, rows.end);
                rows.start = now.end;
                layer.apply_on(now.clone(), bookmark, input, &mut output[now.clone()]);
                if let Some(cell) = probe.filter(|cell| now.contains(cell)) {
                    trace[step] = output[cell];
                }
                swap(&mut input, &mut output);
            }
        }
        if block.len() % 2 == 1 {
            swap(&mut self.cells, scratch);
        }
        (live, trace)
    }
}

/// A count for each state.
pub(super) struct Planes {
    radix: Radix,
    level: Level,
    cells: usize,
    planes: Vec<Plane>,
    scratch: Mutex<Vec<Vec<Limbs>>>,
}

impl Planes {
    /// Counts for `cells` states that are 1 at `first` and 0 elsewhere. The blank cell is `cells`.
    pub fn new(radix: Radix, cells: usize, first: usize) -> Self {
        let mut plane = Plane::new(cells);
        plane.cells[first].0[0] = 1;
        plane.live = first..first + 1;
        Self {
            radix,
            level: Level::new(),
            cells,
            planes: vec![plane],
            scratch: Mutex::default(),
        }
    }

    /// The work of running `block` now.
    pub fn work(&self, block: &[&Layer<u64>]) -> f64 {
        let share = self
            .planes
            .iter()
            .map(|plane| plane.live.len() + 1)
            .sum::<usize>() as f64;
        block
            .iter()
            .map(|layer| layer.terms() as f64 / layer.rows() as f64)
            .sum::<f64>()
            * share
            * PLANE_TERM
    }

    /// Applies a block of layers that [`Growth`] admitted. Returns the count of `probe` after each.
    pub fn advance(&mut self, block: &[&Layer<u64>], probe: Option<usize>) -> Vec<UBig> {
        let Self {
            radix,
            level,
            cells,
            ..
        } = *self;
        let pool = || self.scratch.lock().expect("no task panics");
        let results = parallel::map(self.work(block), &mut self.planes, |plane| {
            let mut scratch = pool().pop().unwrap_or_else(|| Plane::new(cells).cells);
            let result = dispatch!(level, _ => plane.advance(block, radix, probe, &mut scratch));
            pool().push(scratch);
            result
        });
        let (carries, traces): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        if carries.last().is_some_and(|top| !top.values.is_empty()) {
            self.planes.push(Plane::new(cells));
        }
        for (plane, owed) in self.planes[1..].iter_mut().zip(carries) {
            plane.owed = owed;
        }
        (0..traces[0].len())
            .map(|step| radix.assemble(traces.iter().flat_map(|trace| trace[step].0)))
            .collect()
    }

    /// The count of a state.
    pub fn count(&self, cell: usize) -> UBig {
        self.radix
            .assemble(self.planes.iter().flat_map(|Plane { cells, owed, .. }| {
                let mut limbs = cells[cell].0;
                limbs[0] += owed
                    .values
                    .get(cell.wrapping_sub(owed.first_cell))
                    .unwrap_or(&0);
                limbs
            }))
    }
}

#[cfg(test)]
mod tests;
