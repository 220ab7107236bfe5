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
        let mut row = Vec::new();
        for place in 0..moves.len() {
            row.extend(moves.from(place).map(|(to, _)| to as u32));
            row.push(place as u32);
            // Repeats can fail a debug assertion in `amd`.
            row.sort_unstable();
            row.dedup();
            pattern.push(row.drain(..));
        }
        let (order, rank, info) = amd::order(
            moves.len() as u32,
            &pattern.offsets,
            &pattern.members,
            &Default::default(),
        )
        .expect("the pattern is well formed");
        // On 32 bits `amd`'s count can wrap, by way of products up to four times this bound on it.
        let most = info.lnz as f64 * info.d_max as f64;
        let multiplications = if 4.0 * most < isize::MAX as f64 {
            info.n_mult_subs_lu as f64
        } else {
            most / 2.0
        };
        let work = cost::linear::multifrontal(moves.len(), info.lnz as f64, multiplications);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_past_32_bits_is_counted() {
        let size = 12_000;
        let mut rng = fastrand::Rng::with_seed(0);
        let mut moves = Moves::default();
        for from in 0..size {
            let far = |_| (Some((from + rng.u32(1..size)) % size), 0.2);
            moves.push((0..4).map(far).chain([(None, 0.2)]));
        }
        let plan = Plan::new(&moves);
        let mut multiplications = 0.0;
        for (pivots, members) in plan.fronts(&moves).iter() {
            for pivot in 1..=pivots {
                multiplications += ((members.len() - pivot) as f64).powi(2);
            }
        }
        let least = cost::linear::multifrontal(0, 0.0, multiplications);
        assert!(multiplications > 4.0 * f64::from(u32::MAX));
        assert!((0.5..2.0).contains(&(plan.work / least)), "{}", plan.work);
    }
}
