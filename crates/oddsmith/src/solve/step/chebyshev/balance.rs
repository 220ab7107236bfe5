//! Whether the live states are reversible, by an exact check of detailed balance.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, UnsignedAbs};

use crate::Fraction;
use crate::chain::LiveChain;

/// Longer fractions would make the check slow.
const MOST_BITS: usize = 4096;

/// The π with πᵢ Pᵢⱼ = πⱼ Pⱼᵢ on the live states and 1 on `start`, which leads to them all.
pub(super) fn reversing_measure(live_chain: &LiveChain, start: usize) -> Option<Vec<Fraction>> {
    let chain = &live_chain.chain;
    let rows = Vec::from_iter((0..live_chain.len()).map(|from| merged_row(live_chain, from)));
    // Each state's π over its total, as a numerator and a denominator.
    let mut shares = vec![None; live_chain.len()];
    shares[start] = Some((UBig::ONE, chain.total(start)));
    let mut open = vec![start];
    while let Some(from) = open.pop() {
        let (above, below) = shares[from].clone()?;
        for (to, weight) in &rows[from] {
            let row = &rows[*to];
            let back = &row[row.binary_search_by_key(&from, |edge| edge.0).ok()?].1;
            let (above, below) = (&above * weight, &below * back);
            match &shares[*to] {
                Some(known) if &known.0 * &below == &known.1 * &above => {}
                None if above.bit_len().max(below.bit_len()) <= MOST_BITS => {
                    let share = Fraction::new(above, below);
                    let above = share.numerator().unsigned_abs();
                    shares[*to] = Some((above, share.denominator().clone()));
                    open.push(*to);
                }
                _ => return None,
            }
        }
    }
    let measure = |(state, share): (usize, Option<(UBig, UBig)>)| {
        share.map(|(above, below)| Fraction::new(above * chain.total(state), below))
    };
    shares.into_iter().enumerate().map(measure).collect()
}

/// A state's weights to live states, in order and once each.
fn merged_row(live_chain: &LiveChain, from: usize) -> Vec<(usize, UBig)> {
    let mut row = Vec::from_iter(live_chain.chain.row(from));
    row.retain(|edge| edge.0 < live_chain.len());
    row.sort_by_key(|edge| edge.0);
    row.dedup_by(|later, first| {
        let is_same = later.0 == first.0;
        if is_same {
            first.1 += &later.1;
        }
        is_same
    });
    row
}
