//! Every question, by every method, against the dense oracle and against closed forms.

use oddsmith::Method::*;
use oddsmith::{ChainBuilder, ErrorKind, Fraction, Number, Precision, UBig};

use crate::oracle::{self, Dense, Vector};
use crate::{
    PRECISIONS, assert_chances, assert_holds, chain, exactly, for_seeds, number, streak, ways,
};

fn random_question(rng: &mut fastrand::Rng) -> (Dense, usize, Vec<usize>) {
    let dense = match rng.u8(..5) {
        0 => oracle::random_with_rare_steps(rng, 4),
        1 => oracle::random_reversible(rng, 9),
        _ => oracle::random(rng, 9),
    };
    let target = (0..dense.size())
        .filter(|&state| state + 1 == dense.size() || rng.u8(..8) == 0)
        .collect();
    (
        dense.clone(),
        if rng.bool() {
            0
        } else {
            rng.usize(..dense.size())
        },
        target,
    )
}

#[test]
fn unbounded_questions_match_the_oracle() {
    for_seeds(250, |rng| {
        let (dense, start, target) = random_question(rng);
        let chain = dense.chain();
        let stopped = dense.stopped(&target);
        let states = 0..dense.size();
        let rewards: Vector = states
            .clone()
            .map(|_| Fraction::new(rng.i8(-9..9), rng.u8(1..5)))
            .collect();
        let reach = dense.reach(&target);
        let mean = dense.until(&target, |_| Fraction::ONE);
        let squares = dense.until(&target, |state| {
            &(&mean[state] + &mean[state]) - &Fraction::ONE
        });
        let if_sure =
            |state: usize, value: Fraction| (reach[state] == Fraction::ONE).then_some(value);
        let earned = dense.until(&target, |state| rewards[state].clone());
        let group = Vec::from_iter(states.clone().filter(|_| rng.u8(..3) == 0));
        let at_stake = dense.until(&target, |state| rewards[state].abs());
        for options in ways(&[
            &[Elimination],
            &[Refinement],
            &[Refinement, Multifrontal],
            &[Refinement, Regeneration],
            &[Update],
        ]) {
            let precision = options.precision;
            let odds = chain
                .odds()
                .start(start)
                .target(target.clone())
                .options(options);
            let holds = |got: &Number, truth: Option<Fraction>| {
                assert_holds(got, truth.as_ref(), precision)
            };
            holds(&odds.reach().unwrap(), Some(reach[start].clone()));
            holds(&odds.miss().unwrap(), Some(&Fraction::ONE - &reach[start]));
            holds(&odds.mean().unwrap(), if_sure(start, mean[start].clone()));
            holds(
                &odds.variance().unwrap(),
                if_sure(start, &squares[start] - &(&mean[start] * &mean[start])),
            );
            let balances = |got: &Number, state: usize| {
                let floor = &at_stake[state] * &number("1e-24");
                let is_near = |(low, high): (&Fraction, &Fraction)| {
                    (low..=high).contains(&&earned[state]) && high - low <= floor
                };
                if precision == Precision::Exact || !got.bounds().is_some_and(is_near) {
                    holds(got, if_sure(state, earned[state].clone()));
                }
            };
            balances(&odds.reward(&rewards).unwrap(), start);
            let sizes = Vec::from_iter(rewards.iter().map(Fraction::abs));
            holds(
                &odds.reward(&sizes).unwrap(),
                if_sure(start, at_stake[start].clone()),
            );
            let starts = Vec::from_iter(states.clone().rev().filter(|&state| state != 1));
            let reaches = odds.reach_from(&starts).unwrap();
            let means = odds.mean_from(&starts).unwrap();
            let totals = odds.reward_from(&starts, &rewards).unwrap();
            for (place, &state) in starts.iter().enumerate() {
                assert_chances(&reaches[place..=place], &reach[state..=state], precision);
                holds(&means[place], if_sure(state, mean[state].clone()));
                balances(&totals[place], state);
            }
            match odds.mean_if_reached().unwrap() {
                Some(got) => holds(
                    &got,
                    Some(
                        &dense.until(&target, |state| reach[state].clone())[start] / &reach[start],
                    ),
                ),
                None => assert!(reach[start].is_zero()),
            }
            assert_chances(&odds.long_run().unwrap(), &dense.long_run(start), precision);
            odds.endings()
                .unwrap()
                .iter()
                .for_each(|(end, got)| holds(got, Some(stopped.reach(&[*end]).swap_remove(start))));
            let groups: Vec<Vec<usize>> = states
                .clone()
                .map(|state| vec![state; 1 + usize::from(state == 2)])
                .collect();
            let visits = odds.visits().unwrap();
            let left = odds.turns_left().unwrap();
            let hits = odds.hits(&groups).unwrap();
            let hit = odds.hits(std::slice::from_ref(&group)).unwrap();
            holds(&hit[0], Some(stopped.reach(&group).swap_remove(start)));
            for state in states.clone() {
                let spent = stopped.total(
                    |other| !stopped.is_recurrent(other),
                    |other| u8::from(other == state).into(),
                );
                let is_trap = stopped.is_recurrent(state)
                    && !target.contains(&state)
                    && stopped.leads()[start][state];
                assert_eq!(is_trap, odds.traps().unwrap().concat().contains(&state));
                holds(&visits[state], (!is_trap).then(|| spent[start].clone()));
                holds(&left[state], if_sure(state, mean[state].clone()));
                holds(
                    &hits[state],
                    Some(stopped.reach(&[state]).swap_remove(start)),
                );
            }
        }
    });
}

#[test]
fn timed_questions_match_the_oracle() {
    for_seeds(120, |rng| {
        let (dense, start, target) = random_question(rng);
        let has_rare_steps = dense
            .0
            .iter()
            .flatten()
            .any(|chance| !chance.is_zero() && chance.to_f64() < 1e-90);
        let chain = dense.chain();
        let turns = rng.usize(..if has_rare_steps { 8 } else { 70 });
        let within = dense.within(start, &target, turns);
        let exact: Vector = (0..=turns)
            .map(|t| {
                if t == 0 {
                    within[0].clone()
                } else {
                    &within[t] - &within[t - 1]
                }
            })
            .collect();
        for options in ways(&[
            &[Recurrence],
            &[Bidirectional],
            &[Squaring],
            &[TailBound],
            &[Chebyshev],
        ]) {
            let precision = options.precision;
            let odds = chain
                .odds()
                .start(start)
                .target(target.clone())
                .options(options);
            assert_holds(
                &odds.within(turns as u64).unwrap(),
                within.last(),
                precision,
            );
            assert_chances(&odds.distribution(turns as u64).unwrap(), &exact, precision);
            // A level that is met exactly is the hardest to decide.
            for level in [within[turns / 2].clone(), &within[turns] * &number("0.9")] {
                assert_eq!(
                    odds.quantile(&level).unwrap(),
                    within.iter().position(|p| *p >= level).map(|t| t as u64)
                );
            }
            if let Some(first) = exact.iter().position(|chance| !chance.is_zero()) {
                let shortest = odds.shortest().unwrap().unwrap();
                assert_eq!((shortest.turns(), shortest.route[0]), (first as u64, start));
                assert!(
                    shortest
                        .route
                        .windows(2)
                        .all(|step| !dense.0[step[0]][step[1]].is_zero())
                );
                assert_holds(&shortest.chance, Some(&exact[first]), precision);
            }
            let best = exact.iter().max().unwrap();
            let rest = &dense.reach(&target)[start] - &within[turns];
            if *best > rest && *best > number("1e-1200") {
                assert_eq!(
                    odds.mode().unwrap(),
                    exact
                        .iter()
                        .position(|chance| chance == best)
                        .map(|t| t as u64)
                );
            }
        }
    });
}

#[test]
fn classes_and_periods_match_their_definitions() {
    for_seeds(200, |rng| {
        let dense = oracle::random(rng, 7);
        let leads = dense.leads();
        let states = 0..dense.size();
        for class in dense.chain().classes() {
            let home = class.states[0];
            assert_eq!(
                class.states,
                Vec::from_iter(states.clone().filter(|&s| leads[home][s] && leads[s][home]))
            );
            assert_eq!(class.closed, dense.is_recurrent(home));
            let step = |now: &Vec<bool>| {
                Some(
                    states
                        .clone()
                        .map(|to| states.clone().any(|s| now[s] && !dense.0[s][to].is_zero()))
                        .collect(),
                )
            };
            let walks = std::iter::successors(
                Some(states.clone().map(|state| state == home).collect()),
                step,
            );
            let returns: Vec<usize> = walks
                .take(30)
                .enumerate()
                .skip(1)
                .filter(|(_, at)| at[home])
                .map(|(t, _)| t)
                .collect();
            let period = (1..8)
                .rev()
                .find(|period| returns.iter().all(|turn| turn % period == 0));
            assert_eq!(
                class.period,
                period.filter(|_| !returns.is_empty()).unwrap_or(0)
            );
        }
        assert_eq!(
            dense.chain().unreachable_from(&[0]),
            Vec::from_iter(states.filter(|&state| !leads[0][state]))
        );
    });
}

#[test]
fn ill_conditioned_chains_get_true_bounds() {
    // Haddad and Monmege: from the middle, either end is reached by 60 steps in a row, or it
    // restarts.
    let arm = |state: usize, onward: usize| {
        if state == 0 || state == 120 {
            vec![]
        } else {
            vec![(onward, 1), (60, 1)]
        }
    };
    let haddad = chain((0..=120).map(|s| {
        if s == 60 {
            vec![(59, 1), (61, 1)]
        } else {
            arm(s, if s < 60 { s.max(1) - 1 } else { s + 1 })
        }
    }));
    for precision in PRECISIONS {
        let holds = |got: oddsmith::Result<Number>, truth: Fraction| {
            assert_holds(&got.unwrap(), Some(&truth), precision)
        };
        holds(
            streak(20, 2).odds().options(precision).mean(),
            2_097_150.into(),
        );
        holds(
            streak(22, 6).odds().options(precision).mean(),
            ((6u64.pow(23) - 6) / 5).into(),
        );
        holds(
            streak(3000, 2).odds().options(precision).mean(),
            ((UBig::ONE << 3001) - 2u8).into(),
        );
        holds(
            streak(1200, 2).odds().options(precision).within(1200),
            Fraction::new(1, UBig::ONE << 1200),
        );
        holds(
            haddad
                .odds()
                .start(60)
                .target([0])
                .options(precision)
                .reach(),
            number("1/2"),
        );
    }
}

#[test]
fn far_quantiles_are_exact() {
    // The least T with (1 - p)^T <= 1/2 is the ceiling of ln 2 / -ln(1 - p) = 6931471805599.106...
    let rare = chain([vec![(0, 10u64.pow(13) - 1), (1, 1)], vec![]]);
    assert_eq!(
        rare.odds().quantile(&number("1/2")).unwrap(),
        Some(6_931_471_805_600)
    );
    // The same wait at half the pace has period 2.
    let paced = chain([vec![(1, 1)], vec![(0, 10u64.pow(13) - 1), (2, 1)], vec![]]);
    assert_eq!(
        paced.odds().quantile(&number("1/2")).unwrap(),
        Some(2 * 6_931_471_805_600)
    );
    assert_eq!(paced.odds().quantile(&Fraction::ONE).unwrap(), None);
    // 1 - (1 - 1e-13)^(1e13) is 1 - 1/e to 13 places.
    assert_eq!(
        paced
            .odds()
            .within(2 * 10u64.pow(13))
            .unwrap()
            .to_decimal(10),
        "0.6321205588"
    );
}

#[test]
fn a_prime_that_divides_a_pivot_is_passed_over() {
    let [first, second] = [93, 107].map(|gap| (1 << 60) - gap);
    let awkward = chain([vec![(0, 1), (1, first)], vec![(1, 3), (2, second)], vec![]]);
    let mean = &Fraction::new(first + 1, first) + &Fraction::new(second + 3, second);
    assert_eq!(
        awkward.odds().options(exactly()).mean().unwrap(),
        mean.into()
    );
}

#[test]
fn a_path_of_a_million_states_needs_no_stack() {
    let path = chain(
        (1..1_000_000)
            .map(|next| vec![(next, 1)])
            .chain([vec![(0, 1)]]),
    );
    assert_eq!(
        path.classes()
            .iter()
            .map(|class| class.period)
            .collect::<Vec<_>>(),
        [1_000_000]
    );
    assert_eq!(
        path.odds()
            .target([999_999])
            .mean()
            .unwrap()
            .to_decimal(9)
            .trim_end_matches(['0', '.']),
        "999999"
    );
}

#[test]
fn many_denominators_are_not_multiplied_together() {
    // Going on from n has the chance (n + 1)/(n + 2), so lasting t turns has 1/(t + 1).
    let fading = chain(
        (0..3000)
            .map(|n| vec![(n + 1, n as u64 + 1), (3000, 1)])
            .chain([vec![]]),
    );
    assert_eq!(
        fading
            .odds()
            .options(exactly().work_limit(5e9))
            .within(500)
            .unwrap(),
        number("500/501").into()
    );
}

#[test]
fn a_watcher_can_cancel() {
    let long = streak(3000, 2);
    let options = exactly().watched(|_, _| false);
    assert_eq!(
        long.odds()
            .options(&options)
            .within(20_000)
            .unwrap_err()
            .kind(),
        ErrorKind::Cancelled
    );
    assert_eq!(
        long.odds().options(&options).mean().unwrap_err().kind(),
        ErrorKind::Cancelled
    );
}

#[test]
fn a_mode_is_found_among_chances_too_small_for_the_first_try() {
    // A first streak ends on its own last turn more often than on any later one.
    assert_eq!(streak(40, 6).odds().mode().unwrap(), Some(40));
}

#[test]
fn weights_that_underflow_a_double_stay_inside_the_bounds() {
    let mut builder = ChainBuilder::new(0);
    let tiny = number("2e-324");
    builder.weight(0, 1);
    (1..=200).for_each(|state| builder.share(state, tiny.clone()));
    for _ in 0..=200 {
        builder.end_row().unwrap();
        builder.weight(201, 1);
    }
    builder.end_row().unwrap();
    // About 1e15 turns, each with 200 such chances.
    let chance = builder
        .finish()
        .unwrap()
        .odds()
        .within(10u64.pow(15))
        .unwrap();
    assert!(
        chance
            .bounds()
            .is_some_and(|(low, high)| *low < number("4e-307") && *high > number("3.99e-307"))
    );
}

#[test]
fn a_chance_that_rounds_up_to_a_subnormal_stays_above_its_lower_bound() {
    for rare in ["3e-324", "7.6e-324", "1.3e-320", "1e-400"].map(number) {
        let dense = Dense(vec![
            vec![Fraction::ZERO, rare.clone(), &Fraction::ONE - &rare],
            oracle::unit(3, 1),
            oracle::unit(3, 2),
        ]);
        for options in ways(&[&[Bidirectional], &[Squaring]]) {
            let odds = dense.chain().odds().target([1]).options(&options);
            assert_holds(&odds.within(1).unwrap(), Some(&rare), options.precision);
            assert_eq!(odds.mode().unwrap(), Some(1));
        }
    }
}
