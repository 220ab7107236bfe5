//! Several players, against the chain of all their positions.

use oddsmith::{Fraction, Precision};

use crate::oracle::{self, Dense, unit};
use crate::{PRECISIONS, assert_holds, for_seeds};

/// States are `seat + players · (positions in base size)`, and then one for each winner.
fn together(alone: &Dense, players: usize) -> Dense {
    let (size, playing) = (alone.size(), players * alone.size().pow(players as u32));
    let row = |state: usize| {
        if state >= playing {
            return unit(playing + players, state);
        }
        let (seat, positions, mut row) = (state % players, state / players, vec![Fraction::ZERO; playing + players]);
        let place = size.pow(seat as u32);
        let from = positions / place % size;
        for (to, chance) in alone.0[from].iter().enumerate() {
            let moved = (seat + 1) % players + players * (positions - from * place + to * place);
            row[if to + 1 == size { playing + seat } else { moved }] = chance.clone();
        }
        row
    };
    Dense((0..playing + players).map(row).collect())
}

#[test]
fn seats_match_the_joint_chain() {
    for_seeds(80, |rng| {
        let players = rng.usize(2..=3);
        let alone = oracle::random(rng, if players == 2 { 5 } else { 3 });
        let is_slow = alone.0.iter().flatten().any(|chance| !chance.is_zero() && chance.to_f64() < 1e-2);
        if alone.size() == 1 || (is_slow && players == 3) {
            return;
        }
        let starts: Vec<usize> = (0..players).map(|_| rng.usize(..alone.size() - 1)).collect();
        let (joint, chain) = (together(&alone, players), alone.chain());
        let start = players * starts.iter().rev().fold(0, |positions, start| positions * alone.size() + start);
        let winners = Vec::from_iter(joint.size() - players..joint.size());
        let ends = joint.reach(&winners);
        let rounds =
            joint.until(&winners, |state| if state % players == 0 { ends[state].clone() } else { Fraction::ZERO });
        for precision in PRECISIONS {
            if (precision == Precision::Exact && players == 3) || (precision == Precision::Approximate && is_slow) {
                continue;
            }
            let seats = chain.odds().target([alone.size() - 1]).options(precision).seats(&starts).unwrap();
            seats
                .wins
                .iter()
                .zip(&winners)
                .for_each(|(got, &won)| assert_holds(got, Some(&joint.reach(&[won])[start]), precision));
            assert_holds(&seats.draw, Some(&(&Fraction::ONE - &ends[start])), precision);
            assert_eq!(seats.rounds.is_some(), !ends[start].is_zero());
            seats.rounds.iter().for_each(|got| assert_holds(got, Some(&(&rounds[start] / &ends[start])), precision));
        }
    });
}

#[test]
fn very_slow_games_need_no_playing_out() {
    // A corridor outlasts the first looks for settling. Then a turn in every `period` wins with chance p.
    for (period, has_early_cycle) in [(1, false), (1, true), (3, false)] {
        let (mut builder, rare, corridor) = (oddsmith::ChainBuilder::new(0), 10u64.pow(11), 300);
        for state in 0..corridor + period {
            let is_last = state + 1 == corridor + period;
            builder.weight(state + 1, 1);
            builder.weight(corridor, if is_last { rare - 1 } else { 0 });
            builder.weight(0, u64::from(has_early_cycle && state == 1));
            builder.end_row().unwrap();
        }
        builder.end_row().unwrap();
        let chain = builder.finish().unwrap();
        let seats = chain.odds().options(oddsmith::Options::default().work_limit(1e9)).seats(&[0; 3]).unwrap();
        // With p = 1e-11, the seats are alike to ten digits, and the rounds are period / 3p to seven.
        assert!(seats.wins.iter().all(|win| win.to_decimal(8) == "0.33333333"));
        assert!((seats.rounds.unwrap().to_f64() * 3e-11 / period as f64 - 1.0).abs() < 1e-7);
    }
}
