//! The kernel against plain big integers, after every step, on each instruction set at hand.

use super::super::layer::LayerBuilder;
use super::*;

type Term = (usize, usize, u64);

fn levels() -> Vec<Level> {
    let best = Level::new();
    #[allow(unused_mut)] // Only x86 has more.
    let mut levels = vec![Level::baseline(), best];
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    levels.extend(
        [
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_avx2().map(Level::Avx2),
        ]
        .into_iter()
        .flatten(),
    );
    levels
}

fn layer(cells: usize, terms: &[Term], width: usize, even: bool) -> Layer<u64> {
    let mut builder = LayerBuilder::new(cells, width, cells, (!even).then_some(0));
    terms
        .iter()
        .for_each(|&(to, from, weight)| builder.add(to, from, weight, weight == 1));
    builder.indexed()
}

fn longest_block(radix: Radix, cells: usize, layer: &Layer<u64>) -> usize {
    let mut growth = Growth::new(radix, cells);
    (0..LONGEST_BLOCK)
        .take_while(|_| growth.admits(layer))
        .count()
}

fn agrees_with_big_integers(cells: usize, terms: &[Term], width: usize, even: bool, steps: usize) {
    let inflow = (0..cells)
        .map(|cell| terms.iter().filter(|t| t.0 == cell).map(|t| t.2).sum())
        .max()
        .unwrap();
    let radix = Radix::new(inflow, inflow).unwrap();
    let layer = layer(cells, terms, width, even);
    let longest = longest_block(radix, cells, &layer);
    for (level, length) in levels()
        .into_iter()
        .flat_map(|level| [(level, longest), (level, longest.div_ceil(2))])
    {
        let mut planes = Planes {
            level,
            ..Planes::new(radix, cells, 0)
        };
        let mut plain = vec![UBig::ZERO; cells];
        plain[0] = UBig::ONE;
        for _ in 0..steps.div_ceil(length) {
            let trace = planes.advance(&vec![&layer; length], Some(cells - 1));
            assert_eq!(trace.len(), length);
            for probed in trace {
                let mut next = vec![UBig::ZERO; cells];
                terms
                    .iter()
                    .for_each(|&(to, from, weight)| next[to] += &plain[from] * weight);
                plain = next;
                assert_eq!(probed, plain[cells - 1]);
            }
            assert_eq!(
                (0..cells)
                    .map(|cell| planes.count(cell))
                    .collect::<Vec<_>>(),
                plain
            );
        }
    }
}

#[test]
fn counts_of_all_ones_cross_every_limb_and_plane_boundary() {
    // Cell 1 holds 2^t - 1.
    agrees_with_big_integers(
        2,
        &[(0, 0, 1), (1, 0, 1), (1, 1, 1), (1, 1, 1)],
        2,
        true,
        1300,
    );
}

#[test]
fn the_largest_weights_fit() {
    for bits in 1..=31 {
        let most = (1 << bits) - 1;
        agrees_with_big_integers(
            2,
            &[(0, 0, most), (1, 0, most / 2), (1, 1, most - most / 2)],
            2,
            false,
            90,
        );
    }
    assert!(Radix::new(1 << 31, 1 << 31).is_none());
}

#[test]
fn full_limbs_survive_the_longest_block() {
    for weight in [2, 3, 6, 36, 255, 256, 65_535, (1 << 31) - 1] {
        let radix = Radix::new(weight, weight).unwrap();
        let layer = layer(1, &[(0, 0, weight)], 1, false);
        let length = longest_block(radix, 1, &layer);
        let mut planes = Planes::new(radix, 1, 0);
        planes.planes[0].cells[0] =
            Limbs([(1 << radix.limb_bits) - 1 + (u64::MAX >> radix.limb_bits); LANES]);
        let before = planes.count(0);
        planes.advance(&vec![&layer; length], None);
        assert_eq!(planes.count(0), before * UBig::from(weight).pow(length));
    }
}

#[test]
fn random_layers_agree() {
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..40 {
        let cells = rng.usize(1..40);
        let heaviest = [1, 2, 100, 1 << 20][rng.usize(..4)];
        let near = |rng: &mut fastrand::Rng, from: usize| {
            (from + rng.usize(..5)).saturating_sub(1).min(cells - 1)
        };
        let terms: Vec<Term> = (0..cells * 3)
            .map(|term| (near(&mut rng, term / 3), term / 3, rng.u64(1..=heaviest)))
            .collect();
        agrees_with_big_integers(cells, &terms, rng.usize(1..8), rng.bool(), 300);
    }
}
