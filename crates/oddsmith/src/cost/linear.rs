//! The work of linear systems.

use super::FLOAT128_TERM;

/// A product and a sum modulo a prime.
pub const MODULAR_TERM: f64 = 0.8;
/// Choosing and removing a pivot, apart from its arithmetic.
const PIVOT: f64 = 300.0;

/// The products that substitution may spend on eliminating one component, and on each of its
/// transitions. Past those, sweeps are quicker.
pub const BLOCK_FILL: f64 = 2e4;
/// See [`BLOCK_FILL`].
pub const BLOCK_FILL_PER_TERM: f64 = 24.0;
/// The most sweeps that substitution spends on a component. Past those, it mixes so slowly that
/// a better order or a Krylov method is quicker.
pub const SERIES_SWEEPS: u32 = 100;

/// One pivot of an elimination, whose `operations` are in a field where a term takes `term`.
pub fn pivot(operations: u64, term: f64) -> f64 {
    PIVOT + operations as f64 * (1.0 + term / 2.0)
}

/// One solve with sparse factors.
pub fn substitution(terms: usize, pivots: usize, term: f64) -> f64 {
    (terms as f64 + 12.0 * pivots as f64) * term
}

/// The sum over states of their reach back times their reach on, below which elimination is likely
/// to be cheap.
pub fn narrow(states: usize, transitions: usize) -> f64 {
    2e4 + 20.0 * (transitions as f64).min(25.0 * states as f64)
}

/// Well above what it takes to eliminate a system that is truly narrow.
pub fn narrow_elimination(states: usize, transitions: usize) -> f64 {
    let operations = narrow(states, transitions) + transitions as f64;
    4.0 * (states as f64 * PIVOT + pivot(operations as u64, FLOAT128_TERM))
}

/// One pivot's share of the inverse's diagonal.
pub fn inverse_pivot(row: usize, column: usize) -> f64 {
    2.0 * FLOAT128_TERM * (row as f64 + 4.0) * (column as f64 + 4.0)
}

/// The lifts for a denominator of so many words: twice its length to find it, and once to use it.
pub fn lifts(words: f64) -> f64 {
    3.0 * words + 3.0
}

/// The exact residual of one lift.
pub fn residual(states: usize, transitions: usize, fits_words: bool) -> f64 {
    (transitions as f64 + 4.0 * states as f64) * if fits_words { 1.2 } else { 30.0 }
}

/// One whole lift over its residual, before the factors are known. Unless a system is narrow, they
/// are several times its size.
pub fn fill(is_narrow: bool) -> f64 {
    if is_narrow { 2.0 } else { 10.0 }
}

/// One look for a denominator among so many words.
pub fn reconstruction(words: usize) -> f64 {
    3.0 * (words as f64).powi(2)
}

/// Turning the digits of some solves into fractions.
pub fn reading(words: f64, entries: usize, solves: usize) -> f64 {
    words * words * (5.0 * entries as f64 + 100.0 * solves as f64)
}

/// One gcd or product of entries with this many bits.
pub fn entry(bits: usize) -> f64 {
    200.0 + (bits as f64 / 32.0).powi(2)
}

/// One round of BiCGSTAB: four sweeps, and the sums around them.
pub fn krylov_round(states: usize, terms: usize) -> f64 {
    2.0 * (terms as f64 + 10.0 * states as f64)
}

/// Whether BiCGSTAB has gained too few `digits` in its `rounds`. The first often gain nothing.
pub fn is_krylov_slow(rounds: f64, digits: f64) -> bool {
    digits < 0.15 * (rounds - 16.0)
}

/// All that a question will take, over what was spent by the time that BiCGSTAB looked slow.
pub const KRYLOV_TO_COME: f64 = 8.0;

/// The bytes of planning an elimination: the moves by row and by column, and their ordering.
pub fn planning_bytes(states: usize, transitions: usize) -> f64 {
    100.0 * states as f64 + 40.0 * transitions as f64
}

/// A multifrontal elimination whose L has so many terms.
pub fn multifrontal(states: usize, terms: f64, multiplications: f64) -> f64 {
    600.0 * states as f64 + 20.0 * terms + 0.1 * multiplications
}

/// One of its fronts.
pub fn front(width: usize, pivots: usize) -> f64 {
    (width as f64).powi(2) * (3.0 + 0.1 * pivots as f64)
}

/// One solve with its factors.
pub fn frontal_substitution(terms: usize, pivots: usize) -> f64 {
    terms as f64 + 30.0 * pivots as f64
}
