//! Every question, by every method, against the dense oracle and against closed forms.

use oddsmith::Shortcut::{self, *};
use oddsmith::{Chain, ChainBuilder, ErrorKind, Fraction, Game, Number, Options, Outcomes, Precision, UBig};
use oddsmith::{explore, explore_within};

use crate::oracle::{self, Dense, Vector, dot};
use crate::{PRECISIONS, assert_all_hold, assert_holds, exactly, for_seeds, number};

fn chain(rows: impl IntoIterator<Item = Vec<(usize, u64)>>) -> Chain {
    let mut builder = ChainBuilder::new(0);
    for row in rows {
        row.into_iter().for_each(|(to, weight)| builder.weight(to, weight));
        builder.end_row().unwrap();
    }
    builder.finish().unwrap()
}

fn streak(length: usize, sides: u64) -> Chain {
    chain((0..length).map(|run| vec![(run + 1, 1), (0, sides - 1)]).chain([vec![]]))
}

/// Both precisions as the library would go about them, and then with each set of shortcuts forced.
fn ways(shortcuts: &[&[Shortcut]]) -> Vec<Options> {
    let forced = |set: &&[Shortcut]| {
        let precision = if *set == [Recurrence] { Precision::Exact } else { Precision::Approximate };
        set.iter().fold(Options::from(precision), |options, &shortcut| options.insisting(shortcut, true))
    };
    PRECISIONS.map(Options::from).into_iter().chain(shortcuts.iter().map(forced)).collect()
}

/// A fair walk on the states from 0 to `last`, which both absorb.
fn ruin(last: usize) -> Chain {
    chain((0..=last).map(|at| if at % last == 0 { vec![] } else { vec![(at - 1, 1), (at + 1, 1)] }))
}

fn random_question(rng: &mut fastrand::Rng) -> (Dense, usize, Vec<usize>) {
    let dense = oracle::random(rng, 9);
    let target = (0..dense.size()).filter(|&state| state + 1 == dense.size() || rng.u8(..8) == 0).collect();
    (dense.clone(), if rng.bool() { 0 } else { rng.usize(..dense.size()) }, target)
}

#[test]
fn unbounded_questions_match_the_oracle() {
    for_seeds(250, |rng| {
        let (dense, start, target) = random_question(rng);
        let (chain, stopped, states) = (dense.chain(), dense.stopped(&target), 0..dense.size());
        let rewards: Vector = states.clone().map(|_| Fraction::new(rng.i8(-9..9), rng.u8(1..5))).collect();
        let (reach, mean) = (dense.reach(&target), dense.until(&target, |_| Fraction::ONE));
        let squares = dense.until(&target, |state| &(&mean[state] + &mean[state]) - &Fraction::ONE);
        let if_sure = |state: usize, value: Fraction| (reach[state] == Fraction::ONE).then_some(value);
        for options in ways(&[&[Refining], &[Refining, Fronts]]) {
            let (precision, odds) =
                (options.precision, chain.odds().start(start).target(target.clone()).options(options));
            let holds = |got: &Number, truth: Option<Fraction>| assert_holds(got, truth.as_ref(), precision);
            holds(&odds.reach().unwrap(), Some(reach[start].clone()));
            holds(&odds.miss().unwrap(), Some(&Fraction::ONE - &reach[start]));
            holds(&odds.mean().unwrap(), if_sure(start, mean[start].clone()));
            holds(&odds.variance().unwrap(), if_sure(start, &squares[start] - &(&mean[start] * &mean[start])));
            let earned = dense.until(&target, |state| rewards[state].clone()).swap_remove(start);
            holds(&odds.reward(&rewards).unwrap(), if_sure(start, earned));
            match odds.mean_if_reached().unwrap() {
                Some(got) => {
                    holds(&got, Some(&dense.until(&target, |state| reach[state].clone())[start] / &reach[start]))
                }
                None => assert!(reach[start].is_zero()),
            }
            assert_all_hold(&odds.long_run().unwrap(), &dense.long_run(start), precision);
            odds.endings()
                .unwrap()
                .iter()
                .for_each(|(end, got)| holds(got, Some(stopped.reach(&[*end]).swap_remove(start))));
            let groups: Vec<Vec<usize>> =
                states.clone().map(|state| vec![state; 1 + usize::from(state == 2)]).collect();
            let (visits, left, hits) =
                (odds.visits().unwrap(), odds.turns_left().unwrap(), odds.hits(&groups).unwrap());
            for state in states.clone() {
                let spent =
                    stopped.total(|other| !stopped.is_recurrent(other), |other| u8::from(other == state).into());
                let is_trap = stopped.is_recurrent(state) && !target.contains(&state) && stopped.leads()[start][state];
                assert_eq!(is_trap, odds.traps().unwrap().concat().contains(&state));
                holds(&visits[state], (!is_trap).then(|| spent[start].clone()));
                holds(&left[state], if_sure(state, mean[state].clone()));
                holds(&hits[state], Some(stopped.reach(&[state]).swap_remove(start)));
            }
        }
    });
}

#[test]
fn timed_questions_match_the_oracle() {
    for_seeds(120, |rng| {
        let (dense, start, target) = random_question(rng);
        let (chain, turns) = (dense.chain(), rng.usize(..70));
        let within = dense.within(start, &target, turns);
        let exact: Vector =
            (0..=turns).map(|t| if t == 0 { within[0].clone() } else { &within[t] - &within[t - 1] }).collect();
        for options in ways(&[&[Recurrence], &[Halfway], &[Squaring], &[Tail]]) {
            let (precision, odds) =
                (options.precision, chain.odds().start(start).target(target.clone()).options(options));
            assert_holds(&odds.within(turns as u64).unwrap(), within.last(), precision);
            assert_all_hold(&odds.distribution(turns as u64).unwrap(), &exact, precision);
            // A level that is met exactly is the hardest to decide.
            for level in [within[turns / 2].clone(), &within[turns] * &number("0.9")] {
                assert_eq!(odds.quantile(&level).unwrap(), within.iter().position(|p| *p >= level).map(|t| t as u64));
            }
            if let Some(first) = exact.iter().position(|chance| !chance.is_zero()) {
                let shortest = odds.shortest().unwrap().unwrap();
                assert_eq!((shortest.turns(), shortest.route[0]), (first as u64, start));
                assert!(shortest.route.windows(2).all(|step| !dense.0[step[0]][step[1]].is_zero()));
                assert_holds(&shortest.chance, Some(&exact[first]), precision);
            }
            let (best, rest) = (exact.iter().max().unwrap(), &dense.reach(&target)[start] - &within[turns]);
            if *best > rest {
                assert_eq!(odds.mode().unwrap(), exact.iter().position(|chance| chance == best).map(|t| t as u64));
            }
        }
    });
}

#[test]
fn classes_and_periods_match_their_definitions() {
    for_seeds(200, |rng| {
        let dense = oracle::random(rng, 7);
        let (leads, states) = (dense.leads(), 0..dense.size());
        for class in dense.chain().classes() {
            let home = class.states[0];
            assert_eq!(class.states, Vec::from_iter(states.clone().filter(|&s| leads[home][s] && leads[s][home])));
            assert_eq!(class.closed, dense.is_recurrent(home));
            let step = |now: &Vec<bool>| {
                Some(states.clone().map(|to| states.clone().any(|s| now[s] && !dense.0[s][to].is_zero())).collect())
            };
            let walks = std::iter::successors(Some(states.clone().map(|state| state == home).collect()), step);
            let returns: Vec<usize> =
                walks.take(30).enumerate().skip(1).filter(|(_, at)| at[home]).map(|(t, _)| t).collect();
            let period = (1..8).rev().find(|period| returns.iter().all(|turn| turn % period == 0));
            assert_eq!(class.period, period.filter(|_| !returns.is_empty()).unwrap_or(0));
        }
        assert_eq!(dense.chain().unreachable_from(&[0]), Vec::from_iter(states.filter(|&state| !leads[0][state])));
    });
}

/// Far-flung transitions send approximate questions to the iterative solver, and long runs send
/// exact ones to the recurrence. The methods that the oracle checks above are the reference.
#[test]
fn methods_for_large_jobs_agree_with_the_others() {
    for_seeds(3, |rng| {
        let (size, trap) = (400, rng.usize(..2));
        let row =
            |state: usize| vec![(state + 1, 2), (rng.usize(..size + trap), rng.u64(1..4)), (rng.usize(..=size), 1)];
        let large = chain((0..size).map(row).chain([vec![], vec![]]).map(|mut row| {
            row.iter_mut().filter(|edge| edge.0 == size && edge.1 != 2).for_each(|edge| edge.0 += trap);
            row
        }));
        let [exact, rough] = PRECISIONS.map(|precision| {
            let odds = large.odds().target([size]).options(precision);
            let scalars = [odds.reach(), odds.mean(), odds.variance(), odds.within(300)].map(Result::unwrap);
            [&scalars[..], &[odds.mean_if_reached().unwrap().unwrap()], &odds.visits().unwrap()].concat()
        });
        rough.iter().zip(&exact).for_each(|(rough, exact)| assert_holds(rough, exact.exact(), Precision::Approximate));
    });
    for_seeds(20, |rng| {
        let small =
            chain((0..8).map(|s| vec![(s + 1, 1), (rng.usize(..8), 2), (rng.usize(..10), 3)]).chain([vec![], vec![]]));
        let (odds, turns) = (small.odds().target([8]).options(exactly()), rng.u64(3000..3100));
        let stepped: Number = odds.distribution(turns).unwrap().into_iter().sum();
        assert_eq!(odds.within(turns).unwrap(), stepped);
    });
}

/// Walks on a random lattice, with a leak now and then. Lifting is the reference.
#[test]
fn rough_solvers_agree_with_lifting() {
    for_seeds(12, |rng| {
        let (side, heaviest) = (rng.usize(4..16), 10u64.pow(rng.u32(1..7)));
        let size = side * side;
        let row = |state: usize| {
            let near = [state + 1, state + side, state + size - 1, state + size - side].map(|to| to % size);
            let leak = (state == size / 2 || rng.usize(..size) == 0).then(|| size + usize::from(state != size / 2));
            let targets: Vec<usize> =
                near.into_iter().filter(|&to| to == near[0] || rng.u8(..6) > 0).chain(leak).collect();
            targets.into_iter().map(|to| (to, rng.u64(1..heaviest))).collect()
        };
        let lattice = chain((0..size).map(row).chain([vec![], vec![]]));
        let answers = |options: Options| {
            let odds = lattice.odds().target([size]).options(options);
            let scalars = [odds.reach(), odds.miss(), odds.variance()].map(Result::unwrap);
            let hits = odds.hits(&Vec::from_iter((0..size).step_by(17).map(|state| vec![state]))).unwrap();
            [scalars.into(), hits, odds.visits().unwrap(), odds.turns_left().unwrap()].concat()
        };
        let exact = answers(exactly());
        for options in ways(&[&[Refining], &[Refining, Fronts]]).into_iter().skip(1) {
            let rough = answers(options).into_iter();
            rough.zip(&exact).for_each(|(rough, exact)| assert_holds(&rough, exact.exact(), Precision::Approximate));
        }
    });
}

/// Slow chains of any period, long after they have settled. The recurrence is the reference.
#[test]
fn leaps_agree_with_the_recurrence() {
    for_seeds(30, |rng| {
        let (period, width, rare) = (rng.usize(1..6), rng.usize(1..4), rng.u64(2..3000));
        let size = period * width;
        let row = |state: usize| {
            let (next, leak) = ((state / width + 1) % period * width, u64::from(rng.bool()));
            let onward = rng.u64(1..rare);
            vec![(next, onward), (next + rng.usize(..width), rare - onward - leak), (size + rng.usize(..2), leak)]
        };
        let (layers, turns) = (chain((0..size).map(row).chain([vec![], vec![]])), rng.u64(300..20_000));
        let within = |options: Options| layers.odds().target([size]).options(options).within(turns).unwrap();
        let exact = within(exactly());
        let settling = Options::from(Precision::Approximate).insisting(Squaring, false);
        for options in [settling.clone(), settling.insisting(Tail, true)] {
            assert_holds(&within(options), exact.exact(), Precision::Approximate);
        }
        let starts = [0, rng.usize(..size)];
        let [exact, rough] = PRECISIONS.map(|precision| {
            let seats = layers.odds().target([size, size + 1]).options(precision).seats(&starts).unwrap();
            Vec::from_iter(seats.wins.into_iter().chain(seats.rounds))
        });
        rough.iter().zip(&exact).for_each(|(rough, exact)| assert_holds(rough, exact.exact(), Precision::Approximate));
    });
}

/// Large enough for fronts of several panels.
#[test]
fn a_walk_on_a_torus_returns_after_as_many_steps_as_it_has_states() {
    for_seeds(2, |rng| {
        // Each move is a permutation of the states, so all have the same share, whatever the weights (Kac).
        let (side, weights) = (rng.usize(60..80), [(); 4].map(|()| rng.u64(1..9)));
        let row = |state: usize| {
            let moves = [(1, 0), (side - 1, 0), (0, 1), (0, side - 1)].into_iter().zip(weights);
            moves.map(|((x, y), weight)| ((state / side + x) % side * side + (state + y) % side, weight)).collect()
        };
        // The last state is a copy of the first, to start from.
        let (states, torus) = (side * side, chain((0..side * side).chain([0]).map(row)));
        for is_frontal in [true, false] {
            let options = Options::from(Precision::Approximate).insisting(Refining, true).insisting(Fronts, is_frontal);
            // Eliminating in wide floats would take more, so a faulty solver cannot hide behind it.
            let odds =
                torus.odds().start(states).target([0]).options(options.work_limit(if is_frontal { 3e7 } else { 1e9 }));
            assert_holds(&odds.mean().unwrap(), Some(&states.into()), Precision::Approximate);
            assert_all_hold(&odds.visits().unwrap()[1..], &vec![Fraction::ONE; states], Precision::Approximate);
        }
    });
}

#[test]
fn the_mode_of_a_long_walk_needs_no_wait_for_its_end() {
    // The chances come from counting paths in whole numbers. They peak after about a third of the mean.
    let (last, mut paths, mut chances) = (200, vec![UBig::ZERO; 201], Vec::new());
    paths[100] = UBig::ONE;
    for turn in 0..5000 {
        chances.push(Fraction::new(&paths[0] + &paths[last], UBig::ONE << turn));
        let from = |at: usize| if (1..last).contains(&at) { paths[at].clone() } else { UBig::ZERO };
        paths = (0..=last).map(|at| from(at.max(1) - 1) + from(at + 1)).collect();
    }
    let mode = (0..5000).max_by_key(|&turn| &chances[turn as usize]);
    let options = Options::default().work_limit(2e7);
    assert_eq!(ruin(last).odds().start(100).options(options).mode().unwrap(), mode);
}

#[test]
fn an_early_peak_is_not_taken_for_the_mode() {
    // A few games end at once, and the rest walk. By the heat equation, their chance peaks near turn
    // 150² / 3, at 2 · 0.925 / 150², or one in 12,160.
    let walk = |at: usize| if at.is_multiple_of(300) { vec![] } else { vec![(at - 1, 1), (at + 1, 1)] };
    for (rare, is_early) in [(12_000, true), (12_300, false)] {
        let late = chain((0..=300).map(walk).chain([vec![(0, 1), (150, rare)]]));
        let mode = late.odds().start(301).mode().unwrap().unwrap();
        assert!(if is_early { mode == 1 } else { (7400..7600).contains(&mode) }, "{mode}");
    }
}

#[test]
fn a_walk_that_is_long_over_needs_no_stepping() {
    let (walk, options) = (ruin(5000), Options::default().work_limit(1e8));
    let chance = walk.odds().start(1000).target([5000]).options(options).within(10u64.pow(10)).unwrap();
    // What is still alive by then is below 1e-800.
    assert_holds(&chance, Some(&(&number("1/5") - &number("1e-800"))), Precision::Approximate);
}

#[test]
fn slow_periodic_chains_settle() {
    for period in [2, 3, 7] {
        // Each step leads to two states of the next layer, and the last layer leaks 1e-13.
        let (width, rare) = (700 / period, 10u64.pow(13));
        let row = |state: usize| {
            let next = (state / width + 1) % period * width;
            let stays = if next == 0 { rare - 1 } else { rare };
            let onward = [state % width, fastrand::Rng::with_seed(state as u64).usize(..width)]
                .map(|place| (next + place, stays));
            onward.into_iter().chain([(period * width, 2 * (rare - stays))]).collect()
        };
        let layers = chain((0..period * width).map(row).chain([vec![]]));
        let (odds, period) = (layers.odds().options(Options::default().work_limit(2e9)), period as u64);
        // The same figures as in `far_quantiles_are_exact`, once for each round.
        assert_eq!(odds.mode().unwrap(), Some(period));
        assert_eq!(odds.quantile(&number("1/2")).unwrap(), Some(period * 6_931_471_805_600));
        assert_eq!(odds.within(period * rare).unwrap().to_decimal(9), "0.632120559");
    }
}

#[test]
fn ill_conditioned_chains_get_true_bounds() {
    // Haddad and Monmege: from the middle, either end is reached by 60 steps in a row, or it restarts.
    let arm =
        |state: usize, onward: usize| if state == 0 || state == 120 { vec![] } else { vec![(onward, 1), (60, 1)] };
    let haddad = chain(
        (0..=120)
            .map(|s| if s == 60 { vec![(59, 1), (61, 1)] } else { arm(s, if s < 60 { s.max(1) - 1 } else { s + 1 }) }),
    );
    for precision in PRECISIONS {
        let holds =
            |got: oddsmith::Result<Number>, truth: Fraction| assert_holds(&got.unwrap(), Some(&truth), precision);
        holds(streak(20, 2).odds().options(precision).mean(), 2_097_150.into());
        holds(streak(22, 6).odds().options(precision).mean(), ((6u64.pow(23) - 6) / 5).into());
        holds(streak(3000, 2).odds().options(precision).mean(), ((UBig::ONE << 3001) - 2u8).into());
        holds(streak(1200, 2).odds().options(precision).within(1200), Fraction::new(1, UBig::ONE << 1200));
        holds(haddad.odds().start(60).target([0]).options(precision).reach(), number("1/2"));
    }
}

#[test]
fn far_quantiles_are_exact() {
    // The least T with (1 - p)^T <= 1/2 is the ceiling of ln 2 / -ln(1 - p) = 6931471805599.106...
    let rare = chain([vec![(0, 10u64.pow(13) - 1), (1, 1)], vec![]]);
    assert_eq!(rare.odds().quantile(&number("1/2")).unwrap(), Some(6_931_471_805_600));
    // The same wait at half the pace has period 2.
    let paced = chain([vec![(1, 1)], vec![(0, 10u64.pow(13) - 1), (2, 1)], vec![]]);
    assert_eq!(paced.odds().quantile(&number("1/2")).unwrap(), Some(2 * 6_931_471_805_600));
    assert_eq!(paced.odds().quantile(&Fraction::ONE).unwrap(), None);
    // 1 - (1 - 1e-13)^(1e13) is 1 - 1/e to 13 places.
    assert_eq!(paced.odds().within(2 * 10u64.pow(13)).unwrap().to_decimal(10), "0.6321205588");
}

#[test]
fn a_prime_that_divides_a_pivot_is_passed_over() {
    let [first, second] = [93, 107].map(|gap| (1 << 60) - gap);
    let awkward = chain([vec![(0, 1), (1, first)], vec![(1, 3), (2, second)], vec![]]);
    let mean = &Fraction::new(first + 1, first) + &Fraction::new(second + 3, second);
    assert_eq!(awkward.odds().options(exactly()).mean().unwrap(), mean.into());
}

#[test]
fn a_path_of_a_million_states_needs_no_stack() {
    let path = chain((1..1_000_000).map(|next| vec![(next, 1)]).chain([vec![(0, 1)]]));
    assert_eq!(path.classes().iter().map(|class| class.period).collect::<Vec<_>>(), [1_000_000]);
    assert_eq!(path.odds().target([999_999]).mean().unwrap().to_decimal(9).trim_end_matches(['0', '.']), "999999");
}

#[test]
fn many_denominators_are_not_multiplied_together() {
    // Going on from n has the chance (n + 1)/(n + 2), so lasting t turns has 1/(t + 1).
    let fading = chain((0..3000).map(|n| vec![(n + 1, n as u64 + 1), (3000, 1)]).chain([vec![]]));
    assert_eq!(fading.odds().options(exactly().work_limit(5e9)).within(500).unwrap(), number("500/501").into());
}

struct Walk;

impl Game for Walk {
    type State = i64;

    fn start(&self) -> i64 {
        1
    }

    fn step(&self, &at: &i64, next: &mut impl Outcomes<i64>) {
        [at - 1, at + 1].into_iter().filter(|_| at > 0).for_each(|to| next.add(to, 1));
    }
}

#[test]
fn an_endless_game_is_answered_up_to_its_horizon() {
    let walk = explore_within(&Walk, 7, &Options::default()).unwrap();
    // First returns come with the Catalan numbers.
    let returns = [1, 1, 2, 5].map(Fraction::from);
    assert_eq!(walk.odds().within(7).unwrap(), dot(&returns, &["1/2", "1/8", "1/32", "1/128"].map(number)).into());
    assert!(walk.odds().within(8).is_err() && walk.odds().mean().is_err());
    assert_eq!(explore(&Walk).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_watcher_can_cancel() {
    let (long, options) = (streak(3000, 2), exactly().watched(|_, _| false));
    assert_eq!(long.odds().options(&options).within(20_000).unwrap_err().kind(), ErrorKind::Cancelled);
    assert_eq!(long.odds().options(&options).mean().unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn a_mode_is_found_among_chances_too_small_for_the_first_try() {
    // A first streak ends on its own last turn more often than on any later one.
    assert_eq!(streak(40, 6).odds().mode().unwrap(), Some(40));
}

#[test]
fn weights_that_underflow_a_double_stay_inside_the_bounds() {
    let (mut builder, tiny) = (ChainBuilder::new(0), number("2e-324"));
    builder.weight(0, 1);
    (1..=200).for_each(|state| builder.share(state, tiny.clone()));
    for _ in 0..=200 {
        builder.end_row().unwrap();
        builder.weight(201, 1);
    }
    builder.end_row().unwrap();
    // About 1e15 turns, each with 200 such chances.
    let chance = builder.finish().unwrap().odds().within(10u64.pow(15)).unwrap();
    assert!(chance.bounds().is_some_and(|(low, high)| *low < number("4e-307") && *high > number("3.99e-307")));
}
