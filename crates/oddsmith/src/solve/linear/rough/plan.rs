//! The symbolic half of a multifrontal elimination: the order of the pivots, and the dense *fronts*
//! in which runs of them are eliminated together.

use super::moves::Moves;
use crate::chain::graph::{FAR, Groups};
use crate::cost;

/// An order of elimination that keeps the factors sparse (approximate minimum degree), and its
/// cost.
#[derive(Debug)]
pub(super) struct Plan {
    /// The place of each pivot.
    pub order: Vec<u32>,
    /// When each place is eliminated. From here on, a pivot is known by this number.
    pub rank: Vec<u32>,
    pub work: f64,
    pub bytes: f64,
}

/// Consecutive pivots, and the later ones that they exchange weight with.
#[derive(Debug, Default)]
pub(super) struct Fronts {
    /// The number of pivots in each front.
    pivots: Vec<u32>,
    /// Each front's pivots and then the later ones, in ascending order.
    pub members: Groups,
}

impl Fronts {
    /// Each front's number of pivots, and its members.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (usize, &[u32])> + ExactSizeIterator {
        self.pivots
            .iter()
            .map(|&count| count as usize)
            .zip(self.members.iter())
    }
}

impl Plan {
    pub fn new(moves: &Moves) -> Self {
        let mut pattern = Groups::default();
        (0..moves.len()).for_each(|place| {
            pattern.push(
                moves
                    .from(place)
                    .map(|(to, _)| to as u32)
                    .chain([place as u32]),
            )
        });
        let (order, rank, info) = amd::order(
            moves.len() as u32,
            &pattern.offsets,
            &pattern.members,
            &Default::default(),
        )
        .expect("the pattern is well formed");
        let work =
            cost::linear::multifrontal(moves.len(), info.lnz as f64, info.n_mult_subs_lu as f64);
        Self {
            order,
            rank,
            work,
            bytes: 20.0 * info.lnz as f64 + 16.0 * (info.d_max as f64).powi(2),
        }
    }

    pub fn fronts(&self, moves: &Moves) -> Fronts {
        let size = self.order.len();
        let mut fronts = Fronts::default();
        let mut open = Vec::<u32>::new();
        let mut first = 0;
        // The first pivot of the last front that each pivot joined, and what closed fronts hand on
        // to it.
        let mut joined = vec![FAR; size];
        let mut inherited = vec![Vec::new(); size];
        let mut needed = Vec::new();
        let mut zeros = 0;
        for pivot in 0..=size as u32 {
            needed.clear();
            if let Some(&place) = self.order.get(pivot as usize) {
                let around = moves.from(place as usize).chain(moves.to(place as usize));
                needed.extend(
                    around
                        .map(|(other, _)| self.rank[other])
                        .filter(|&other| other > pivot),
                );
                needed.append(&mut std::mem::take(&mut inherited[pivot as usize]));
                needed.push(pivot);
            }
            // A pivot shares the open front if it is in it, and adds few zeros to the earlier
            // pivots' rows.
            let pivots = (pivot - first) as usize;
            let is_inside = joined.get(pivot as usize) == Some(&first);
            zeros += pivots
                * needed
                    .iter()
                    .filter(|&&other| joined[other as usize] != first)
                    .count();
            if pivots > 0 && (!is_inside || zeros > 8 + pivots * open.len() / 16) {
                open.sort_unstable();
                let rest = &open[pivots..];
                match rest.first() {
                    Some(&parent) if parent == pivot => needed.extend(rest),
                    Some(&parent) => inherited[parent as usize].extend(rest),
                    None => {}
                }
                fronts.pivots.push(pivots as u32);
                fronts.members.push(open.drain(..));
                first = pivot;
                zeros = 0;
            }
            open.extend(
                needed.iter().filter(|&&other| {
                    std::mem::replace(&mut joined[other as usize], first) != first
                }),
            );
        }
        fronts
    }
}
