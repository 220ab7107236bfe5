//! Multifrontal elimination in doubles, where most of the work is products of dense matrices.
//!
//! As in [`eliminate`](crate::solve::linear::eliminate), a pivot is the sum of what leaves its
//! state. Nothing cancels, so even a badly conditioned chain gets good factors.

use ndarray::linalg::general_mat_mul;
use ndarray::{ArrayViewMut2, s};

use super::moves::Moves;
use super::plan::{Fronts, Plan};
use super::{add, dot, scattered};
use crate::Result;
use crate::options::Meter;
use crate::solve::linear::Side;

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

impl<'a> Block<'a> {
    fn width(&self) -> usize {
        self.members.len() + 1
    }

    /// Adds a block of some of the members. `position` gives their places here.
    fn absorb(&mut self, other: &Self, position: &[u32]) {
        let (width, places) = (self.width(), other.members.iter().map(|&member| position[member as usize] as usize));
        let columns: Vec<usize> = places.chain([width - 1]).collect();
        for (&place, weights) in columns.iter().zip(other.weights.chunks_exact(other.width())) {
            let row = &mut self.weights[place * width..][..width];
            columns.iter().zip(weights).for_each(|(&column, weight)| row[column] += weight);
        }
    }

    /// Eliminates the first `count` members. Their rows become those of U, and their pivots go on the diagonal.
    fn eliminate(&mut self, count: usize) {
        let width = self.width();
        for first in (0..count).step_by(PANEL) {
            let end = count.min(first + PANEL);
            let is_small = (end - first) * (width - end) < 64;
            for place in first..self.members.len() {
                let (done, rest) = self.weights.split_at_mut(place * width);
                let (row, reach) = (&mut rest[..width], if place < end || is_small { width } else { end });
                for pivot in first..place.min(end) {
                    let entering = row[pivot];
                    add(&mut row[pivot + 1..reach], entering, &done[pivot * width..][pivot + 1..reach]);
                }
                if place < end {
                    row[place] = row[place + 1..].iter().sum();
                    let inverse = row[place].recip();
                    row[place + 1..].iter_mut().for_each(|weight| *weight *= inverse);
                }
            }
            if !is_small {
                let mut all =
                    ArrayViewMut2::from_shape((width - 1, width), &mut self.weights).expect("it has that shape");
                let (entering, onward, mut rest) =
                    all.multi_slice_mut((s![end.., first..end], s![first..end, end..], s![end.., end..]));
                general_mat_mul(1.0, &entering, &onward, 1.0, &mut rest);
            }
        }
    }

    /// The block without its first `count` members.
    fn rest(&self, count: usize) -> Self {
        let mut weights = Vec::with_capacity((self.width() - count).pow(2));
        self.weights.chunks_exact(self.width()).skip(count).for_each(|row| weights.extend_from_slice(&row[count..]));
        Self { members: &self.members[count..], weights }
    }
}

impl Frontal {
    pub fn new(moves: &Moves, plan: &Plan, meter: &mut Meter) -> Result<Self> {
        let (fronts, size) = (plan.fronts(moves), moves.len());
        let terms = fronts.iter().map(|(count, members)| count * (2 * members.len() - count - 1) / 2).sum();
        let [mut lower, mut upper, mut pivots] = [terms, terms, size].map(Vec::with_capacity);
        // What eliminated fronts leave behind waits at its first member.
        let (mut waiting, mut position) = (vec![Vec::new(); size], vec![0; size]);
        let mut front = Block { members: &[], weights: Vec::new() };
        for (count, members) in fronts.iter() {
            let width = members.len() + 1;
            front.members = members;
            front.weights.clear();
            front.weights.resize(members.len() * width, 0.0);
            members.iter().zip(0..).for_each(|(&member, place)| position[member as usize] = place);
            for (own, &pivot) in members[..count].iter().enumerate() {
                let place = plan.order[pivot as usize] as usize;
                let if_later = |(other, chance): (usize, f64)| {
                    (plan.rank[other] > pivot).then(|| (position[plan.rank[other] as usize] as usize, chance))
                };
                let row = moves.from(place).filter_map(if_later).chain([(width - 1, moves.leaks[place])]);
                row.for_each(|(to, chance)| front.weights[own * width + to] += chance);
                moves
                    .to(place)
                    .filter_map(if_later)
                    .for_each(|(from, chance)| front.weights[from * width + own] += chance);
                std::mem::take(&mut waiting[pivot as usize]).iter().for_each(|block| front.absorb(block, &position));
            }
            front.eliminate(count);
            for (own, row) in front.weights.chunks_exact(width).take(count).enumerate() {
                let inverse = row[own].recip();
                pivots.push(row[own]);
                upper.extend_from_slice(&row[own + 1..width - 1]);
                lower.extend((own + 1..width - 1).map(|from| front.weights[from * width + own] * inverse));
            }
            if let Some(&parent) = members.get(count) {
                waiting[parent as usize].push(front.rest(count));
            }
            meter.spend((width * width) as f64 * (3.0 + 0.1 * count as f64), upper.len() as f64 / terms as f64)?;
        }
        Ok(Self { order: plan.order.clone(), fronts, lower, upper, pivots })
    }

    /// The work of one [`Self::solve`].
    pub fn work(&self) -> f64 {
        (self.lower.len() + 30 * self.pivots.len()) as f64
    }

    pub fn solve(&self, side: Side, right: &[f64]) -> Vec<f64> {
        let (onward, back) = if side == Side::Ahead { (&self.lower, &self.upper) } else { (&self.upper, &self.lower) };
        let mut x: Vec<f64> = self.order.iter().map(|&place| right[place as usize]).collect();
        let (mut local, mut used) = (Vec::new(), 0);
        for (count, members) in self.fronts.iter() {
            local.clear();
            local.extend(members.iter().map(|&member| x[member as usize]));
            for own in 0..count {
                let (value, later) = local[own..].split_first_mut().expect("a pivot is a member");
                add(later, *value, &onward[used..]);
                used += later.len();
            }
            members.iter().zip(&local).for_each(|(&member, &value)| x[member as usize] = value);
        }
        for (count, members) in self.fronts.iter().rev() {
            local.clear();
            local.extend(members.iter().map(|&member| x[member as usize]));
            for (own, pivot) in members[..count].iter().map(|&pivot| pivot as usize).enumerate().rev() {
                let (value, later) = local[own..].split_first_mut().expect("a pivot is a member");
                used -= later.len();
                *value = *value / self.pivots[pivot] + dot(later, &back[used..][..later.len()]);
                x[pivot] = *value;
            }
        }
        scattered(&self.order, x)
    }
}
