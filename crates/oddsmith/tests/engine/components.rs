//! Components that fill in too much to be eliminated, but mix quickly.

use oddsmith::{Fraction, Method, MethodLog, Options, Precision};

use crate::{assert_holds, chain, for_seeds};

/// A row of components, each of whose states leads to random others of its own. All the states of
/// one have the same chance of going on to the next, so the turns on it are geometric whatever its
/// tangle.
#[test]
fn a_row_of_tangles_has_a_sum_of_geometric_means() {
    for_seeds(10, |rng| {
        let width = rng.usize(300..600);
        let odds_against = [(); 3].map(|()| 10u64.pow(rng.u32(0..15)));
        let size = width * odds_against.len();
        let row = |state: usize| {
            let first = state / width * width;
            let inner = [first + (state + 1) % width].into_iter();
            let inner = inner.chain([(); 4].map(|()| first + rng.usize(..width)));
            let staying = inner.map(|to| (to, odds_against[state / width]));
            Vec::from_iter(staying.chain([(size.min(first + width + state % 7), 5)]))
        };
        let log = MethodLog::default();
        let options = Options::from(Precision::Approximate).logging(&log);
        let tangles = chain((0..size).map(row).chain([vec![]]));
        let mean = Fraction::from(odds_against.iter().map(|odds| odds + 1).sum::<u64>());
        let got = tangles.odds().options(options).mean().unwrap();
        assert_holds(&got, Some(&mean), Precision::Approximate);
        assert_eq!(log.methods(), [Method::Substitution]);
    });
}

/// Flips of a coin, with the last ten as the state, until all are heads. A run of k heads takes
/// 2^(k + 1) − 2 flips on average.
#[test]
fn a_shift_register_agrees_with_its_run_of_heads() {
    const LENGTH: u32 = 10;
    let all_heads = (1 << LENGTH) - 1;
    let row = |last: usize| Vec::from([0, 1].map(|flip| ((2 * last + flip) & all_heads, 1)));
    let register = chain((0..all_heads).map(row).chain([vec![]]));
    let flips = |run: u32| (2u64 << run) - 2;
    for start in [0, 1, 0b10111, all_heads / 2] {
        let log = MethodLog::default();
        let options = Options::from(Precision::Approximate).logging(&log);
        let got = register.odds().start(start).options(options).mean();
        let mean = Fraction::from(flips(LENGTH) - flips(start.trailing_ones()));
        assert_holds(&got.unwrap(), Some(&mean), Precision::Approximate);
        assert_eq!(log.methods(), [Method::Substitution]);
    }
}

/// The totals are chosen first, and each state's reward is what its own exceeds the next by.
#[test]
fn a_tangle_gives_back_the_totals_that_made_its_rewards() {
    for_seeds(20, |rng| {
        let size = rng.usize(300..900);
        let heaviest = 10u64.pow(rng.u32(1..10));
        let row = |state: usize| {
            let [a, b, c] = [(); 3].map(|()| rng.usize(..size));
            let next = [(state + 1) % size, a, b, c];
            let staying = next.map(|to| (to, rng.u64(heaviest / 5..heaviest)));
            Vec::from_iter(staying.into_iter().chain([(size, rng.u64(1..9))]))
        };
        let tangle = chain((0..size).map(row).chain([vec![]]));
        // They differ too little for a reward to be negative.
        let total = |_| Fraction::from(400 * heaviest + rng.u64(..90));
        let totals = Vec::from_iter((0..size).map(total).chain([Fraction::ZERO]));
        let reward = |state: usize| {
            let chances = tangle.chances(state);
            let next = Vec::from_iter(chances.iter().map(|(to, chance)| chance * &totals[*to]));
            &totals[state] - &next.iter().sum()
        };
        let rewards = Vec::from_iter((0..=size).map(reward));
        let start = rng.usize(..size);
        let log = MethodLog::default();
        let options = Options::from(Precision::Approximate).logging(&log);
        let got = tangle.odds().start(start).options(options).reward(&rewards);
        assert_holds(&got.unwrap(), Some(&totals[start]), Precision::Approximate);
        assert_eq!(log.methods(), [Method::Substitution]);
    });
}
