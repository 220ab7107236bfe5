//! Several players, against the chain of all their positions.

use oddsmith::{Fraction, Length, Number, Options, Precision};

use crate::oracle::{self, Dense, Vector, unit};
use crate::{PRECISIONS, assert_chances, assert_holds, chain, for_seeds, number};

/// States are `seat + players · (positions in base size)`, and then one for each winner.
fn together(alone: &Dense, players: usize) -> Dense {
    let size = alone.size();
    let playing = players * alone.size().pow(players as u32);
    let row = |state: usize| {
        if state >= playing {
            return unit(playing + players, state);
        }
        let seat = state % players;
        let positions = state / players;
        let mut row = vec![Fraction::ZERO; playing + players];
        let place = size.pow(seat as u32);
        let from = positions / place % size;
        for (to, chance) in alone.0[from].iter().enumerate() {
            let moved = (seat + 1) % players + players * (positions - from * place + to * place);
            row[if to + 1 == size {
                playing + seat
            } else {
                moved
            }] = chance.clone();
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
        let is_slow = alone
            .0
            .iter()
            .flatten()
            .any(|chance| !chance.is_zero() && chance.to_f64() < 1e-2);
        if alone.size() == 1 || (is_slow && players == 3) {
            return;
        }
        let starts: Vec<usize> = (0..players)
            .map(|_| rng.usize(..alone.size() - 1))
            .collect();
        let joint = together(&alone, players);
        let chain = alone.chain();
        let start = players
            * starts
                .iter()
                .rev()
                .fold(0, |positions, start| positions * alone.size() + start);
        let winners = Vec::from_iter(joint.size() - players..joint.size());
        let ends = joint.reach(&winners);
        let rounds = joint.until(&winners, |state| {
            if state % players == 0 {
                ends[state].clone()
            } else {
                Fraction::ZERO
            }
        });
        for precision in PRECISIONS {
            if (precision == Precision::Exact && players == 3)
                || (precision == Precision::Approximate && is_slow)
            {
                continue;
            }
            let seats = chain
                .odds()
                .target([alone.size() - 1])
                .options(precision)
                .seats(&starts)
                .unwrap();
            seats.wins.iter().zip(&winners).for_each(|(got, &won)| {
                assert_holds(got, Some(&joint.reach(&[won])[start]), precision)
            });
            assert_holds(
                &seats.draw,
                Some(&(&Fraction::ONE - &ends[start])),
                precision,
            );
            assert_eq!(seats.rounds.is_some(), !ends[start].is_zero());
            seats.rounds.iter().for_each(|got| {
                assert_holds(got, Some(&(&rounds[start] / &ends[start])), precision)
            });
        }
    });
}

#[test]
fn very_slow_games_need_no_playing_out() {
    // A corridor outlasts the first looks for settling. Then a turn in every `period` wins with
    // chance p.
    for (period, has_early_cycle) in [(1, false), (1, true), (3, false)] {
        let mut builder = oddsmith::ChainBuilder::new(0);
        let rare = 10u64.pow(11);
        let corridor = 300;
        for state in 0..corridor + period {
            let is_last = state + 1 == corridor + period;
            builder.weight(state + 1, 1);
            builder.weight(corridor, if is_last { rare - 1 } else { 0 });
            builder.weight(0, u64::from(has_early_cycle && state == 1));
            builder.end_row().unwrap();
        }
        builder.end_row().unwrap();
        let chain = builder.finish().unwrap();
        let seats = chain
            .odds()
            .options(oddsmith::Options::default().work_limit(1e9))
            .seats(&[0; 3])
            .unwrap();
        // With p = 1e-11, the seats are alike to ten digits, and the rounds are period / 3p to
        // seven.
        assert!(
            seats
                .wins
                .iter()
                .all(|win| win.to_decimal(8) == "0.33333333")
        );
        assert!((seats.rounds.unwrap().to_f64() * 3e-11 / period as f64 - 1.0).abs() < 1e-7);
    }
}

/// Holds the rounds of a game against a chain on which each takes a step for each of `players`.
fn assert_rounds(
    length: &dyn Length,
    joint: &Dense,
    start: usize,
    ends: &[usize],
    players: usize,
    options: &Options,
) {
    let precision = options.precision;
    let within: Vector = joint
        .within(start, ends, 12 * players)
        .into_iter()
        .step_by(players)
        .collect();
    let chances: Vector = (0..=12usize)
        .map(|round| &within[round] - &within[round.saturating_sub(1)])
        .collect();
    let reach = joint.reach(ends).swap_remove(start);
    assert_chances(
        &[length.reach(options).unwrap()],
        std::slice::from_ref(&reach),
        precision,
    );
    assert_chances(
        &[length.within(5, options).unwrap()],
        &within[5..6],
        precision,
    );
    assert_chances(
        &length.distribution(12, options).unwrap(),
        &chances,
        precision,
    );
    for level in [within[3].clone(), &within[12] * &number("0.9")] {
        let quantile = within
            .iter()
            .position(|chance| *chance >= level)
            .map(|round| round as u64);
        assert_eq!(length.quantiles(&[level], options).unwrap(), [quantile]);
    }
    if let Some(first) = chances.iter().position(|chance| !chance.is_zero()) {
        let shortest = length.shortest(options).unwrap().unwrap();
        assert_eq!(shortest.turns(), first as u64);
        assert_holds(&shortest.chance, Some(&chances[first]), precision);
    }
    let best = chances.iter().max().unwrap();
    if *best > &reach - &within[12] {
        let mode = chances
            .iter()
            .position(|chance| chance == best)
            .map(|round| round as u64);
        assert_eq!(length.mode(options).unwrap(), mode);
    }
    if precision == Precision::Approximate {
        // A round is counted as its first seat moves, and R² is the sum of twice the rounds left,
        // less 1.
        let each_round = |gain: &dyn Fn(usize) -> Fraction| {
            joint.until(ends, |state| {
                if state % players == 0 {
                    gain(state)
                } else {
                    Fraction::ZERO
                }
            })
        };
        let mean = each_round(&|_| Fraction::ONE);
        let square =
            each_round(&|state| &(&mean[state] + &mean[state]) - &Fraction::ONE).swap_remove(start);
        let variance = &square - &(&mean[start] * &mean[start]);
        let is_sure = reach == Fraction::ONE;
        assert_holds(
            &length.mean(options).unwrap(),
            is_sure.then_some(&mean[start]),
            precision,
        );
        assert_holds(
            &length.variance(options).unwrap(),
            is_sure.then_some(&variance),
            precision,
        );
    }
}

#[test]
fn rounds_match_the_joint_chain() {
    for_seeds(150, |rng| {
        let players = rng.usize(2..=3);
        let alone = oracle::random(rng, if players == 2 { 4 } else { 3 });
        if alone.size() == 1
            || alone
                .0
                .iter()
                .flatten()
                .any(|chance| !chance.is_zero() && chance.to_f64() < 1e-2)
        {
            return;
        }
        let starts: Vec<usize> = (0..players)
            .map(|_| rng.usize(..alone.size() - 1))
            .collect();
        let joint = together(&alone, players);
        let start = players
            * starts
                .iter()
                .rev()
                .fold(0, |positions, start| positions * alone.size() + start);
        let contest = alone
            .chain()
            .odds()
            .target([alone.size() - 1])
            .contest(&starts)
            .unwrap();
        for precision in PRECISIONS {
            let ends = Vec::from_iter(joint.size() - players..joint.size());
            assert_rounds(&contest, &joint, start, &ends, players, &precision.into());
        }
    });
}

#[test]
fn the_first_of_four_slow_players_waits_geometrically() {
    // Somebody finishes in a round with q = 1 - (1 - p)^4, so the variance is (1 - q)/q².
    let rare = 10u64.pow(9);
    let contest = chain([vec![(0, rare - 1), (1, 1)], vec![]])
        .odds()
        .contest(&[0; 4])
        .unwrap();
    let none = Fraction::new(
        oddsmith::UBig::from(rare - 1).pow(4),
        oddsmith::UBig::from(rare).pow(4),
    );
    let some = &Fraction::ONE - &none;
    let options = Options::default().work_limit(1e9);
    assert_holds(
        &contest.variance(&options).unwrap(),
        Some(&(&none / &(&some * &some))),
        Precision::Auto,
    );
    // The ceiling of ln 2 / (-4 ln(1 - p)) = 173286795.05...
    assert_eq!(
        contest.quantiles(&[number("1/2")], &options).unwrap(),
        [Some(173_286_796)]
    );
    assert_eq!(contest.mode(&options).unwrap(), Some(1));
}

#[test]
fn a_seat_that_always_comes_too_late_has_no_chance() {
    // From state 0 a player finishes on turn 1 or 2, and from state 3 not before turn 2.
    let board = chain([
        vec![(1, 1), (2, 1)],
        vec![(2, 1)],
        vec![],
        vec![(1, 1), (3, 1)],
    ]);
    assert_eq!(
        board
            .odds()
            .options(Precision::Approximate)
            .seats(&[0, 3])
            .unwrap()
            .wins[1],
        Number::ZERO
    );
}

#[test]
fn three_seats_of_a_small_slow_race_are_solved_together() {
    let race = oddsmith::games::race::Race::parse("finish = 3\nroll = { 1 = 1, 0 = 100000000 }");
    let options = oddsmith::Options::default().work_limit(1e9);
    let players = race.unwrap().players(&[0; 3]).unwrap();
    let seats = players.seats(&options).unwrap();
    // In the limit, each finishes after three exponential waits. The mean of the first of three is
    // the integral of (1 + t + t²/2)³ e^(-3t), or 409/243.
    let mean = players.rounds(&options).unwrap().mean(&options).unwrap();
    assert!((mean.to_f64() / 1e8 - 409.0 / 243.0).abs() < 1e-6);
    // Two finish in one round about once in 1e8 games, so the seats are alike to seven digits.
    for win in seats.wins {
        assert_eq!(win.to_decimal(7), "0.3333333");
    }
}
