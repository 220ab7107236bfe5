//! Multifrontal elimination in doubles, where most of the work is products of dense matrices.
//!
//! As in [`eliminate`](crate::solve::linear::eliminate), a pivot is the sum of what leaves its
//! state. Nothing cancels, so even a badly conditioned chain gets good factors.

use std::iter::repeat_n;
use std::mem::take;

use ndarray::linalg::general_mat_mul;
use ndarray::{ArrayViewMut2, s};

use super::moves::Moves;
use super::plan::{Fronts, Plan};
use super::vectors::{add, dot, scattered};
use crate::Result;
use crate::cost;
use crate::options::Meter;
use crate::solve::linear::equations::Side;

/// Pivots whose effect on the rest of a front is applied at once.
const PANEL: usize = 32;

/// The factors (I − L) P (I − U).
#[derive(Debug)]
pub(super) struct Frontal {
    order: Vec<u32>,
    fronts: Fronts,
    /// For each pivot in turn, its column of L or its row of U over the later members of its front.
    lower: Vec<f64>,
    upper: Vec<f64>,
    pivots: Vec<f64>,
}

/// Weights among some pivots, by row. A last column holds what leaves the system.
#[derive(Clone)]
struct Block<'a> {
    members: &'a [u32],
    weights: Vec<f64>,
}

fn position(members: &[u32], member: u32) -> usize {
    members.partition_point(|&other| other < member)
}

impl<'a> Block<'a> {
    fn width(&self) -> usize {
        self.members.len() + 1
    }

    /// The sum of `parts`, whose members are among these.
    fn sum(members: &'a [u32], parts: Vec<Self>) -> Self {
        let mut sum = Self {
            members,
            weights: vec![0.0; members.len() * (members.len() + 1)],
        };
        parts.iter().for_each(|part| sum.absorb(part));
        sum
    }

    fn absorb(&mut self, other: &Self) {
        let width = self.width();
        let columns: Vec<usize> = other
            .members
            .iter()
            .map(|&member| position(self.members, member))
            .chain([width - 1])
            .collect();
        for (&place, weights) in columns
            .iter()
            .zip(other.weights.chunks_exact(other.width()))
        {
            let row = &mut self.weights[place * width..][..width];
            columns
                .iter()
                .zip(weights)
                .for_each(|(&column, weight)| row[column] += weight);
        }
    }

    /// Eliminates the first `count` members. Their rows become those of U, and their pivots go on
    /// the diagonal.
    fn eliminate(&mut self, count: usize) {
        let width = self.width();
        for first in (0..count).step_by(PANEL) {
            let end = count.min(first + PANEL);
            let is_small = (end - first) * (width - end) < 64;
            for place in first..self.members.len() {
                let (done, rest) = self.weights.split_at_mut(place * width);
                let row = &mut rest[..width];
                let reach = if place < end || is_small { width } else { end };
                for pivot in first..place.min(end) {
                    let entering = row[pivot];
                    add(
                        &mut row[pivot + 1..reach],
                        entering,
                        &done[pivot * width..][pivot + 1..reach],
                    );
                }
                if place < end {
                    row[place] = row[place + 1..].iter().sum();
                    let inverse = row[place].recip();
                    row[place + 1..]
                        .iter_mut()
                        .for_each(|weight| *weight *= inverse);
                }
            }
            if !is_small {
                let mut all = ArrayViewMut2::from_shape((width - 1, width), &mut self.weights)
                    .expect("it has that shape");
                let (entering, onward, mut rest) = all.multi_slice_mut((
                    s![end.., first..end],
                    s![first..end, end..],
                    s![end.., end..],
                ));
                general_mat_mul(1.0, &entering, &onward, 1.0, &mut rest);
            }
        }
    }

    /// The block without its first `count` members.
    fn rest(&self, count: usize) -> Self {
        let mut weights = Vec::with_capacity((self.width() - count).pow(2));
        self.weights
            .chunks_exact(self.width())
            .skip(count)
            .for_each(|row| weights.extend_from_slice(&row[count..]));
        Self {
            members: &self.members[count..],
            weights,
        }
    }
}

impl Frontal {
    pub fn new(moves: &Moves, plan: &Plan, meter: &mut Meter) -> Result<Self> {
        let fronts = plan.fronts(moves);
        let size = moves.len();
        let terms = fronts
            .iter()
            .map(|(count, members)| count * (2 * members.len() - count - 1) / 2)
            .sum();
        let [mut lower, mut upper, mut pivots] = [terms, terms, size].map(Vec::with_capacity);
        // What a front leaves behind waits for the front of its first member.
        let front_of = Vec::from_iter(
            fronts
                .iter()
                .zip(0u32..)
                .flat_map(|((count, _), front)| repeat_n(front, count)),
        );
        let mut waiting = vec![(0, Vec::new()); fronts.iter().len()];
        for (index, (count, members)) in fronts.iter().enumerate() {
            let mut front = Block::sum(members, take(&mut waiting[index].1));
            let width = members.len() + 1;
            for (own, &pivot) in members[..count].iter().enumerate() {
                let place = plan.order[pivot as usize] as usize;
                let if_later = |(other, chance): (usize, f64)| {
                    (plan.rank[other] > pivot)
                        .then(|| (position(members, plan.rank[other]), chance))
                };
                let row = moves
                    .from(place)
                    .filter_map(if_later)
                    .chain([(width - 1, moves.leaks[place])]);
                row.for_each(|(to, chance)| front.weights[own * width + to] += chance);
                moves
                    .to(place)
                    .filter_map(if_later)
                    .for_each(|(from, chance)| front.weights[from * width + own] += chance);
            }
            front.eliminate(count);
            for (own, row) in front.weights.chunks_exact(width).take(count).enumerate() {
                let inverse = row[own].recip();
                pivots.push(row[own]);
                upper.extend_from_slice(&row[own + 1..width - 1]);
                lower.extend(
                    (own + 1..width - 1).map(|from| front.weights[from * width + own] * inverse),
                );
            }
            if let Some(parent) = members
                .get(count)
                .map(|&first| front_of[first as usize] as usize)
            {
                let (cells, blocks) = &mut waiting[parent];
                let whole = fronts.members.get(parent);
                *cells += (width - count).pow(2);
                blocks.push(front.rest(count));
                // Many states that lead to the same hubs would each leave a large block.
                if *cells > 2 * (whole.len() + 1).pow(2) {
                    *cells = 0;
                    *blocks = vec![Block::sum(whole, take(blocks))];
                }
            }
            meter.spend(
                cost::linear::front(width, count),
                upper.len() as f64 / terms as f64,
            )?;
        }
        Ok(Self {
            order: plan.order.clone(),
            fronts,
            lower,
            upper,
            pivots,
        })
    }

    /// The work of one [`Self::solve`].
    pub fn work(&self) -> f64 {
        cost::linear::frontal_substitution(self.lower.len(), self.pivots.len())
    }

    pub fn solve(&self, side: Side, right: &[f64]) -> Vec<f64> {
        let (onward, back) = if side == Side::Ahead {
            (&self.lower, &self.upper)
        } else {
            (&self.upper, &self.lower)
        };
        let mut x: Vec<f64> = self
            .order
            .iter()
            .map(|&place| right[place as usize])
            .collect();
        let mut local = Vec::new();
        let mut used = 0;
        for (count, members) in self.fronts.iter() {
            local.clear();
            local.extend(members.iter().map(|&member| x[member as usize]));
            for own in 0..count {
                let (value, later) = local[own..].split_first_mut().expect("a pivot is a member");
                add(later, *value, &onward[used..]);
                used += later.len();
            }
            members
                .iter()
                .zip(&local)
                .for_each(|(&member, &value)| x[member as usize] = value);
        }
        for (count, members) in self.fronts.iter().rev() {
            local.clear();
            local.extend(members.iter().map(|&member| x[member as usize]));
            for (own, pivot) in members[..count]
                .iter()
                .map(|&pivot| pivot as usize)
                .enumerate()
                .rev()
            {
                let (value, later) = local[own..].split_first_mut().expect("a pivot is a member");
                used -= later.len();
                *value = *value / self.pivots[pivot] + dot(later, &back[used..][..later.len()]);
                x[pivot] = *value;
            }
        }
        scattered(&self.order, x)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Options;

    /// A fault here would only be slow elsewhere, as other methods would take over.
    #[test]
    fn solutions_satisfy_their_equations() {
        for seed in 0..40 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let mut moves = Moves::default();
            let size = rng.u32(2..300);
            let hubs = rng.u32(1..50);
            let degree = rng.usize(1..8);
            for from in 0..size {
                let far = |_| {
                    if rng.bool() {
                        rng.u32(..hubs.min(size))
                    } else {
                        rng.u32(..size)
                    }
                };
                let row = (0..degree)
                    .map(far)
                    .map(|to| (Some(to).filter(|&to| to != from), 0.9 / degree as f64));
                moves.push(row.chain([(None, 0.1)]));
            }
            let factors = Frontal::new(
                &moves,
                &Plan::new(&moves),
                &mut Meter::new(&Options::default(), ""),
            )
            .unwrap();
            let right: Vec<f64> = (0..size).map(|_| rng.f64() - 0.5).collect();
            let [ahead, behind] =
                [Side::Ahead, Side::Behind].map(|side| factors.solve(side, &right));
            for (place, right) in right.into_iter().enumerate() {
                let onward: f64 = moves
                    .from(place)
                    .map(|(to, chance)| chance * ahead[to])
                    .sum();
                let inflow: f64 = moves
                    .to(place)
                    .map(|(from, chance)| chance * behind[from])
                    .sum();
                assert!((ahead[place] - onward - right).abs() < 1e-9, "seed {seed}");
                assert!((behind[place] - inflow - right).abs() < 1e-9, "seed {seed}");
            }
        }
    }
}
