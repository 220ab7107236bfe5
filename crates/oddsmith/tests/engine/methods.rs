//! The methods for large and slow chains, against closed forms and against each other.

use oddsmith::Method::*;
use oddsmith::{Chain, Fraction, Method, MethodLog, Number, Odds, Options, Precision, UBig};

use crate::{PRECISIONS, assert_all_hold, assert_holds, chain, exactly, for_seeds, number, ways};

/// A fair walk on the states from 0 to `last`, which both absorb.
fn ruin(last: usize) -> Chain {
    chain((0..=last).map(|at| {
        if at % last == 0 {
            vec![]
        } else {
            vec![(at - 1, 1), (at + 1, 1)]
        }
    }))
}

/// Far-flung transitions send approximate questions to the iterative solver, and long runs send
/// exact ones to the recurrence. The methods that the oracle checks are the reference.
#[test]
fn methods_for_large_jobs_agree_with_the_others() {
    for_seeds(3, |rng| {
        let size = 400;
        let trap = rng.usize(..2);
        let row = |state: usize| {
            vec![
                (state + 1, 2),
                (rng.usize(..size + trap), rng.u64(1..4)),
                (rng.usize(..=size), 1),
            ]
        };
        let large = chain((0..size).map(row).chain([vec![], vec![]]).map(|mut row| {
            row.iter_mut()
                .filter(|edge| edge.0 == size && edge.1 != 2)
                .for_each(|edge| edge.0 += trap);
            row
        }));
        let [exact, rough] = PRECISIONS.map(|precision| {
            let odds = large.odds().target([size]).options(precision);
            let scalars =
                [odds.reach(), odds.mean(), odds.variance(), odds.within(300)].map(Result::unwrap);
            [
                &scalars[..],
                &[odds.mean_if_reached().unwrap().unwrap()],
                &odds.visits().unwrap(),
            ]
            .concat()
        });
        rough
            .iter()
            .zip(&exact)
            .for_each(|(rough, exact)| assert_holds(rough, exact.exact(), Precision::Approximate));
    });
    for_seeds(20, |rng| {
        let small = chain(
            (0..8)
                .map(|s| vec![(s + 1, 1), (rng.usize(..8), 2), (rng.usize(..10), 3)])
                .chain([vec![], vec![]]),
        );
        let odds = small.odds().target([8]).options(exactly());
        let turns = rng.u64(3000..3100);
        let stepped: Number = odds.distribution(turns).unwrap().into_iter().sum();
        assert_eq!(odds.within(turns).unwrap(), stepped);
    });
}

/// Walks on a random lattice, with a leak now and then. Lifting is the reference.
#[test]
fn rough_solvers_agree_with_lifting() {
    for_seeds(12, |rng| {
        let side = rng.usize(4..16);
        let heaviest = 10u64.pow(rng.u32(1..7));
        let size = side * side;
        let row = |state: usize| {
            let near = [
                state + 1,
                state + side,
                state + size - 1,
                state + size - side,
            ]
            .map(|to| to % size);
            let leak = (state == size / 2 || rng.usize(..size) == 0)
                .then(|| size + usize::from(state != size / 2));
            let targets: Vec<usize> = near
                .into_iter()
                .filter(|&to| to == near[0] || rng.u8(..6) > 0)
                .chain(leak)
                .collect();
            targets
                .into_iter()
                .map(|to| (to, rng.u64(1..heaviest)))
                .collect()
        };
        let lattice = chain((0..size).map(row).chain([vec![], vec![]]));
        let answers = |options: Options| {
            let odds = lattice.odds().target([size]).options(options);
            let scalars = [odds.reach(), odds.miss(), odds.variance()].map(Result::unwrap);
            let hits = odds
                .hits(&Vec::from_iter(
                    (0..size).step_by(17).map(|state| vec![state]),
                ))
                .unwrap();
            [
                scalars.into(),
                hits,
                odds.visits().unwrap(),
                odds.turns_left().unwrap(),
            ]
            .concat()
        };
        let exact = answers(exactly());
        for options in ways(&[
            &[Refinement],
            &[Refinement, Multifrontal],
            &[Refinement, Regeneration],
        ])
        .into_iter()
        .skip(1)
        {
            let rough = answers(options).into_iter();
            rough.zip(&exact).for_each(|(rough, exact)| {
                assert_holds(&rough, exact.exact(), Precision::Approximate)
            });
        }
    });
}

/// A long row of small tangles, in which roundings pile up. Lifting is the reference.
#[test]
fn substitution_agrees_with_lifting() {
    for_seeds(20, |rng| {
        let width = rng.usize(1..100);
        let size = width * (200 / width);
        let heaviest = 10u64.pow(rng.u32(1..18));
        let trap = rng.usize(..2);
        let row = |state: usize| {
            let first = state / width * width;
            let onward = rng.usize(first + width..=size + trap);
            let next = [state + 1, first + rng.usize(..width), first, onward];
            Vec::from_iter(next.map(|to| (to, rng.u64(1..heaviest))))
        };
        let tangles = chain((0..size).map(row).chain([vec![], vec![]]));
        let rewards = Vec::from_iter((0..size + 2).map(|_| Fraction::new(rng.u8(..3), 7u8)));
        let log = MethodLog::default();
        let rough = Options::from(Precision::Approximate).logging(&log);
        let [exact, rough] = [exactly(), rough].map(|options| {
            let odds = tangles.odds().target([size]).options(options);
            [
                odds.reach(),
                odds.miss(),
                odds.mean(),
                odds.reward(&rewards),
            ]
            .map(Result::unwrap)
        });
        for (rough, exact) in rough.iter().zip(&exact) {
            assert_holds(rough, exact.exact(), Precision::Approximate);
        }
        assert_eq!(log.methods(), [Substitution]);
    });
}

/// Slow chains of any period, long after they have settled. The recurrence is the reference.
#[test]
fn leaps_agree_with_the_recurrence() {
    for_seeds(30, |rng| {
        let period = rng.usize(1..6);
        let width = rng.usize(1..4);
        let rare = rng.u64(2..3000);
        let size = period * width;
        let row = |state: usize| {
            let next = (state / width + 1) % period * width;
            let leak = u64::from(rng.bool());
            let onward = rng.u64(1..rare);
            vec![
                (next, onward),
                (next + rng.usize(..width), rare - onward - leak),
                (size + rng.usize(..2), leak),
            ]
        };
        let layers = chain((0..size).map(row).chain([vec![], vec![]]));
        let turns = rng.u64(300..20_000);
        let within = |options: Options| {
            layers
                .odds()
                .target([size])
                .options(options)
                .within(turns)
                .unwrap()
        };
        let exact = within(exactly());
        let settling = Options::from(Precision::Approximate).insisting(Squaring, false);
        for options in [settling.clone(), settling.insisting(TailBound, true)] {
            assert_holds(&within(options), exact.exact(), Precision::Approximate);
        }
        let starts = [0, rng.usize(..size)];
        let [exact, rough] = PRECISIONS.map(|precision| {
            let seats = layers
                .odds()
                .target([size, size + 1])
                .options(precision)
                .seats(&starts)
                .unwrap();
            Vec::from_iter(seats.wins.into_iter().chain(seats.rounds))
        });
        rough
            .iter()
            .zip(&exact)
            .for_each(|(rough, exact)| assert_holds(rough, exact.exact(), Precision::Approximate));
    });
}

/// Chains that mix well and seldom end, with or without a leak. The recurrence is the reference.
#[test]
fn perron_vectors_agree_with_the_recurrence() {
    for_seeds(20, |rng| {
        let size = rng.usize(2..6);
        let leak = rng.u64(..2);
        let row = |state: usize| {
            let usual = [state, (state + 1) % size, rng.usize(..size)];
            let usual = usual.map(|to| (to, rng.u64(1 << 22..1 << 23)));
            let ends = [(size, 1 + state as u64), (size + 1, leak)];
            Vec::from_iter(usual.into_iter().chain(ends))
        };
        let rare = chain((0..size).map(row).chain([vec![], vec![]]));
        let odds = rare.odds().target([size]);
        let turns = rng.u64(1000..2000);
        let exact = odds.under(&exactly()).within(turns).unwrap();
        let options = Options::from(Precision::Approximate)
            .insisting(Squaring, false)
            .insisting(InverseIteration, true);
        let log = MethodLog::default();
        let odds = odds.options(options.logging(&log));
        let got = odds.within(turns).unwrap();
        assert_holds(&got, exact.exact(), Precision::Approximate);
        assert!(log.methods().contains(&InverseIteration));
        // Doubles cannot tell these levels from the chance itself.
        for (offset, late) in [("-1e-18", 0), ("1e-18", 1)] {
            let level = exact.exact().unwrap() + &number(offset);
            assert_eq!(odds.quantile(&level).unwrap(), Some(turns + late));
        }
    });
}

/// Large enough for fronts of several panels.
#[test]
fn a_walk_on_a_torus_returns_after_as_many_steps_as_it_has_states() {
    for_seeds(2, |rng| {
        // Each move is a permutation of the states, so all have the same share, whatever the
        // weights (Kac).
        let side = rng.usize(60..80);
        let weights = [(); 4].map(|()| rng.u64(1..9));
        let row = |state: usize| {
            let moves = [(1, 0), (side - 1, 0), (0, 1), (0, side - 1)]
                .into_iter()
                .zip(weights);
            moves
                .map(|((x, y), weight)| {
                    (
                        (state / side + x) % side * side + (state + y) % side,
                        weight,
                    )
                })
                .collect()
        };
        // The last state is a copy of the first, to start from.
        let states = side * side;
        let torus = chain((0..side * side).chain([0]).map(row));
        for is_frontal in [true, false] {
            let options = Options::from(Precision::Approximate)
                .insisting(Refinement, true)
                .insisting(Multifrontal, is_frontal);
            // Eliminating in wide floats would take more, so a faulty solver cannot hide behind it.
            let odds = torus
                .odds()
                .start(states)
                .target([0])
                .options(options.work_limit(if is_frontal { 3e7 } else { 1e9 }));
            assert_holds(
                &odds.mean().unwrap(),
                Some(&states.into()),
                Precision::Approximate,
            );
            assert_all_hold(
                &odds.visits().unwrap()[1..],
                &vec![Fraction::ONE; states],
                Precision::Approximate,
            );
        }
    });
}

#[test]
fn the_mode_of_a_long_walk_needs_no_wait_for_its_end() {
    // The chances come from counting paths in whole numbers. They peak after about a third of the
    // mean.
    let last = 200;
    let mut paths = vec![UBig::ZERO; 201];
    let mut chances = Vec::new();
    paths[100] = UBig::ONE;
    for turn in 0..5000 {
        chances.push(Fraction::new(&paths[0] + &paths[last], UBig::ONE << turn));
        let from = |at: usize| {
            if (1..last).contains(&at) {
                paths[at].clone()
            } else {
                UBig::ZERO
            }
        };
        paths = (0..=last)
            .map(|at| from(at.max(1) - 1) + from(at + 1))
            .collect();
    }
    let mode = (0..5000).max_by_key(|&turn| &chances[turn as usize]);
    for is_expanded in [false, true] {
        let options = Options::default()
            .work_limit(2e7)
            .insisting(Chebyshev, is_expanded);
        let odds = ruin(last).odds().start(100).options(options);
        assert_eq!(odds.mode().unwrap(), mode);
    }
}

/// Walks on long graphs, which may have a period, a leak and two peaks. Counting is the reference.
#[test]
fn expansions_agree_with_counting() {
    for_seeds(30, |rng| {
        let size = rng.usize(8..30);
        let links = Vec::from_iter((0..=size).map(|_| rng.u64(1..4)));
        let [stay, leak] = [(); 2].map(|()| rng.u64(..2));
        let row = |at: usize| {
            let back = at.checked_sub(1).unwrap_or(size + leak as usize);
            vec![(back, links[at]), (at, stay), (at + 1, links[at + 1])]
        };
        let walk = chain((0..size).map(row).chain([vec![], vec![]]));
        let odds = walk.odds().start(rng.usize(..size)).target([size]);
        let turns = rng.u64(1100..1500);
        let chances = odds.under(&exactly()).distribution(turns).unwrap();
        let chances = Vec::from_iter(chances.iter().map(|chance| chance.exact().unwrap()));
        let within = |turn: u64| -> Fraction { chances[..=turn as usize].iter().copied().sum() };
        let log = MethodLog::default();
        let options = Options::from(Precision::Approximate).insisting(Chebyshev, true);
        let odds = odds.options(options.logging(&log));
        let got = odds.curve(&[turns / 3, turns]).unwrap();
        assert_all_hold(
            &got,
            &[within(turns / 3), within(turns)],
            Precision::Approximate,
        );
        assert_eq!(log.methods(), [Stepping, Chebyshev]);
        let got = odds.within(turns).unwrap();
        assert_holds(&got, Some(&within(turns)), Precision::Approximate);
        let mode = (0..=turns)
            .rev()
            .max_by_key(|&turn| chances[turn as usize])
            .unwrap();
        assert_eq!(odds.mode().unwrap(), Some(mode));
        let turn = (rng.u64(40..200)..).find(|&turn| !chances[turn as usize].is_zero());
        let level = &within(turn.unwrap()) - &number("1e-24");
        assert_eq!(odds.quantile(&level).unwrap(), turn);
    });
}

#[test]
fn a_long_walk_takes_the_root_of_its_turns() {
    // From the middle of 1000 steps, the chance of lasting t turns is a sum over odd k of
    // ±cot(kπ/2000) · cos(kπ/1000)^t / 500.
    let lasts = |turn: u64| {
        let term = |k: i32| {
            let angle = f64::from(k) * std::f64::consts::PI / 1000.0;
            f64::from(2 - k % 4) / (angle / 2.0).tan() * angle.cos().powi(turn as i32) / 500.0
        };
        (1..1000).step_by(2).map(term).sum::<f64>()
    };
    let options = Options::default().work_limit(1e8);
    let odds = ruin(1000).odds().start(500).options(options);
    let turn = odds.quantile(&number("0.9")).unwrap().unwrap();
    assert!(lasts(turn) < 0.1 && lasts(turn - 1) > 0.1);
    assert!((odds.within(400_000).unwrap().to_f64() + lasts(400_000) - 1.0).abs() < 1e-9);
}

#[test]
fn an_early_peak_is_not_taken_for_the_mode() {
    // A few games end at once, and the rest walk. By the heat equation, their chance peaks near
    // turn 150² / 3, at 2 · 0.925 / 150², or one in 12,160.
    let walk = |at: usize| {
        if at.is_multiple_of(300) {
            vec![]
        } else {
            vec![(at - 1, 1), (at + 1, 1)]
        }
    };
    for (rare, is_early) in [(12_000, true), (12_300, false)] {
        let late = chain((0..=300).map(walk).chain([vec![(0, 1), (150, rare)]]));
        let mode = late.odds().start(301).mode().unwrap().unwrap();
        assert!(
            if is_early {
                mode == 1
            } else {
                (7400..7600).contains(&mode)
            },
            "{mode}"
        );
    }
}

#[test]
fn a_walk_that_is_long_over_needs_no_stepping() {
    let walk = ruin(5000);
    let options = Options::default().work_limit(1e8);
    let chance = walk
        .odds()
        .start(1000)
        .target([5000])
        .options(options)
        .within(10u64.pow(10))
        .unwrap();
    // What is still alive by then is below 1e-800.
    assert_holds(
        &chance,
        Some(&(&number("1/5") - &number("1e-800"))),
        Precision::Approximate,
    );
}

#[test]
fn slow_periodic_chains_settle() {
    for period in [2, 3, 7] {
        // Each step leads to two states of the next layer, and the last layer leaks 1e-13.
        let width = 700 / period;
        let rare = 10u64.pow(13);
        let row = |state: usize| {
            let next = (state / width + 1) % period * width;
            let stays = if next == 0 { rare - 1 } else { rare };
            let onward = [
                state % width,
                fastrand::Rng::with_seed(state as u64).usize(..width),
            ]
            .map(|place| (next + place, stays));
            onward
                .into_iter()
                .chain([(period * width, 2 * (rare - stays))])
                .collect()
        };
        let layers = chain((0..period * width).map(row).chain([vec![]]));
        let odds = layers.odds().options(Options::default().work_limit(2e9));
        let period = period as u64;
        // The same figures as in `chains::far_quantiles_are_exact`, once for each round.
        assert_eq!(odds.mode().unwrap(), Some(period));
        assert_eq!(
            odds.quantile(&number("1/2")).unwrap(),
            Some(period * 6_931_471_805_600)
        );
        assert_eq!(
            odds.within(period * rare).unwrap().to_decimal(9),
            "0.632120559"
        );
    }
}

#[test]
fn a_queue_that_rarely_overflows_settles() {
    // Up with 3/7 and down with 4/7. The mean wait is 28 · (4/3)^n, less terms of the size of n,
    // and the chance by a far earlier turn is that turn over the mean.
    let size = 700;
    let queue = chain(
        (0..size)
            .map(|at: usize| vec![(at + 1, 3), (at.max(1) - 1, 4)])
            .chain([vec![]]),
    );
    let odds = queue.odds().options(Options::default().work_limit(4e9));
    let expected = 1e15 / (28.0 * (4.0f64 / 3.0).powi(size as i32));
    assert!((odds.within(10u64.pow(15)).unwrap().to_f64() / expected - 1.0).abs() < 1e-8);
    assert!(
        odds.quantile(&number("0.99"))
            .unwrap_err()
            .to_string()
            .contains("limit of 1000000000000000000 turns")
    );
}

#[test]
fn the_wait_for_all_parts_to_fail_needs_no_elimination() {
    // A state is the set of failed parts. Each fails with weight 1, and is repaired with 5000.
    let parts = 10;
    let row = |failed: usize| {
        let weight = |part: usize| if failed >> part & 1 == 1 { 5000 } else { 1 };
        let changes = (0..parts).map(|part| (failed ^ 1 << part, weight(part)));
        changes.collect()
    };
    let system = chain((0..1 << parts).map(row));
    // Their number is a birth-and-death chain, which climbs one level after another.
    let mut climb = Fraction::ZERO;
    let mut mean = Fraction::ZERO;
    for failed in 0..parts {
        let down = Fraction::new(5000 * failed, parts - failed);
        climb = &Fraction::ONE + &(&down * &(&Fraction::ONE + &climb));
        mean = &mean + &climb;
    }
    assert!(mean.to_f64() > 1e33);
    let log = MethodLog::default();
    let options = Options::from(Precision::Approximate).logging(&log);
    let odds = system.odds().target([(1 << parts) - 1]).options(options);
    let visits: Number = odds.visits().unwrap().into_iter().sum();
    for got in [odds.mean().unwrap(), visits] {
        assert_holds(&got, Some(&mean), Precision::Approximate);
    }
    assert!(log.methods().contains(&Regeneration) && !log.methods().contains(&Elimination));
}

#[test]
fn answers_of_zero_need_no_fractions() {
    let log = MethodLog::default();
    let options = Options::from(Precision::Approximate).logging(&log);
    let stage = |state: usize| Vec::from_iter((2..4).map(|on| (state / 2 * 2 + on, 7 + on as u64)));
    let stages = chain((0..200).map(stage).chain([vec![], vec![]]));
    let variance = stages.odds().options(&options).variance().unwrap();
    assert_eq!(variance, Number::ZERO);

    // From the middle, each side is as likely as the other.
    let rewards = Vec::from_iter((-100..=100).map(Fraction::from));
    let fair = ruin(200).odds().start(100).options(options);
    let total = fair.reward(&rewards).unwrap();
    let (low, high) = total.bounds().unwrap();
    assert!((low..=high).contains(&&Fraction::ZERO) && high - low < number("1e-18"));
    assert!(!log.methods().contains(&Lifting));
}

#[test]
fn a_method_that_is_forced_is_the_one_that_runs() {
    // A slow walk that neither settles nor ends within these turns, until the last horizon.
    let walk = ruin(200);
    let ran = |precision: Precision, forced: &[Method], question: &dyn Fn(Odds) -> Number| {
        let log = MethodLog::default();
        let options = [
            Recurrence,
            Bidirectional,
            Squaring,
            TailBound,
            Chebyshev,
            Substitution,
            Refinement,
            Multifrontal,
            Regeneration,
        ]
        .into_iter()
        .fold(Options::from(precision), |options, method| {
            options.insisting(method, forced.contains(&method))
        });
        question(walk.odds().start(100).options(options.logging(&log)));
        log.methods()
    };
    let within = |turns: u64| move |odds: Odds| odds.within(turns).unwrap();
    let mean = |odds: Odds| odds.mean().unwrap();
    let [exact, rough] = PRECISIONS;
    assert_eq!(ran(exact, &[], &within(500)), [Counting]);
    assert_eq!(
        ran(exact, &[Recurrence], &within(500)),
        [Counting, Recurrence]
    );
    assert_eq!(ran(rough, &[], &within(500)), [Stepping]);
    assert_eq!(ran(rough, &[Bidirectional], &within(500)), [Bidirectional]);
    assert_eq!(ran(rough, &[Squaring], &within(500)), [Stepping, Squaring]);
    assert_eq!(ran(rough, &[], &within(100_000_000)), [Stepping, Settling]);
    assert!(ran(rough, &[TailBound], &within(100_000_000)).contains(&TailBound));
    assert_eq!(
        ran(rough, &[Chebyshev], &within(5000)),
        [Stepping, Chebyshev]
    );
    assert_eq!(ran(exact, &[], &mean), [Lifting]);
    assert_eq!(ran(rough, &[], &mean), [Elimination]);
    assert_eq!(ran(rough, &[Substitution], &mean), [Substitution]);
    assert_eq!(ran(rough, &[Refinement], &mean), [Refinement]);
    assert_eq!(
        ran(rough, &[Refinement, Multifrontal], &mean),
        [Refinement, Multifrontal]
    );
    assert_eq!(
        ran(rough, &[Refinement, Regeneration], &mean),
        [Refinement, Regeneration]
    );
    assert_eq!(ran(rough, &[], &|odds| odds.reach().unwrap()), []);
}
