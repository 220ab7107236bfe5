//! The work of low-rank updates.

/// A product and a sum in doubles, when many lanes or a whole block share the loop.
const VECTOR_TERM: f64 = 0.08;

/// Inverting a chain that is censored to its `hubs`, and so many solves with that.
pub fn censored(states: usize, transitions: usize, hubs: usize, solves: usize) -> f64 {
    let sweep = transitions as f64 + 4.0 * states as f64;
    let hubs = hubs as f64;
    let solve = 2.0 * sweep + hubs * hubs / 2.0;
    VECTOR_TERM * (hubs * (sweep + hubs * hubs) + solves as f64 * solve)
}

/// The bytes of that inverse, with the products on the way to it and a few threads' vectors.
pub fn censored_bytes(states: usize, hubs: usize) -> f64 {
    16.0 * (hubs as f64).powi(2) + 500.0 * states as f64
}

/// The solves for one total of a variant that redirects so many states.
pub fn solves(states: usize) -> usize {
    2 + states.min(8)
}
