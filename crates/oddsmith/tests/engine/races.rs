//! The rule language: random boards against an oracle, and each rule against a sum done on paper.

use oddsmith::games::race::{Per, Race};
use oddsmith::{Fraction, Method, MethodLog, Number, Odds, Options, Precision};

use crate::oracle::{Dense, unit};
use crate::{assert_all_hold, assert_holds, exactly, for_seeds, number};

fn ask<T>(text: &str, per: Per, question: impl Fn(&Odds) -> oddsmith::Result<T>) -> T {
    let race = Race::parse(&text.replace("; ", "\n")).unwrap_or_else(|error| panic!("{error}"));
    question(
        &race
            .course(&[race.start()], per, &exactly())
            .unwrap()
            .odds(),
    )
    .unwrap()
}

#[test]
fn plain_boards_match_the_oracle() {
    for_seeds(150, |rng| {
        let finish = rng.usize(2..10);
        let dice = rng.u32(1..=2);
        let sides = rng.usize(1..5);
        let overshoot = ["stay", "finish", "bounce"][rng.usize(..3)];
        // Each square leads somewhere, and may cost a turn.
        let act = |square| match rng.u8(..6) {
            0 => (square, true),
            1 => (rng.usize(..=finish), false),
            _ => (square, false),
        };
        let actions: Vec<(usize, bool)> = (0..finish).map(act).chain([(finish, false)]).collect();
        let mut text = format!(
            "finish = {finish}; roll = '{dice}d{sides}'; overshoot = '{overshoot}'; [squares]"
        );
        for (square, &(to, misses)) in actions.iter().enumerate().take(finish) {
            let jump = if square % 2 == 0 {
                format!("to {to}")
            } else {
                format!("{:+}", to as i32 - square as i32)
            };
            text += &format!("; {square} = '{}'", if misses { "miss" } else { &jump });
        }
        // State `finish + 1 + square` is missing a turn on that square.
        let size = 2 * finish + 2;
        let throws = sides.pow(dice);
        let row = |state: usize| {
            if state >= finish {
                return unit(
                    size,
                    if state == finish {
                        finish
                    } else {
                        state - finish - 1
                    },
                );
            }
            let mut row = vec![Fraction::ZERO; size];
            for throw in 0..throws {
                let reached = state
                    + (0..dice)
                        .map(|die| throw / sides.pow(die) % sides + 1)
                        .sum::<usize>();
                let landing = match overshoot {
                    _ if reached <= finish => Some(reached),
                    "finish" => Some(finish),
                    "bounce" => Some((2 * finish).saturating_sub(reached)),
                    _ => None,
                };
                let to = landing.map_or(state, |square| {
                    actions[square].0 + usize::from(actions[square].1) * (finish + 1)
                });
                row[to] = &row[to] + &Fraction::new(1, throws);
            }
            row
        };
        let dense = Dense((0..size).map(row).collect());
        let mean = (dense.reach(&[finish])[0] == Fraction::ONE)
            .then(|| dense.until(&[finish], |_| Fraction::ONE).remove(0));
        assert_holds(
            &ask(&text, Per::Turn, |odds| odds.mean()),
            mean.as_ref(),
            Precision::Exact,
        );
        assert_holds(
            &ask(&text, Per::Turn, |odds| odds.within(80)),
            dense.within(0, &[finish], 80).last(),
            Precision::Exact,
        );
    });
}

#[test]
fn dice_wider_than_the_board_match_the_oracle() {
    for_seeds(200, |rng| {
        let last = rng.i32(2..6);
        let sides = rng.i32(10..40);
        let bonus = -rng.i32(0..sides - 1);
        let faces = 1 + bonus..=sides + bonus;
        let track = ["stay", "finish", "bounce", "ring"][rng.usize(..4)];
        let [enter, first, wait] = [(); 3].map(|()| rng.i32(1..=*faces.end()));
        let [inn, goose] = [1, last - 1];
        let text = format!(
            "{}; roll = 'd{sides}{bonus:+}'; enter = '{enter} or {first}'; [first]; \
             {first} = 'to {inn}'; [squares]; {inn} = 'wait for {wait}'; {}",
            match track {
                "ring" => format!("ring = {}", last + 1),
                _ => format!("finish = {last}; overshoot = '{track}'"),
            },
            if goose > inn {
                format!("{goose} = 'to 0'")
            } else {
                String::new()
            },
        );
        // After the squares come waiting at the inn, and not having left the start of a ring.
        let waiting = last + 1;
        let fresh = if track == "ring" { last + 2 } else { 0 };
        let after = |state: i32, face: i32| {
            let square = [(waiting, inn), (fresh, 0)]
                .into_iter()
                .find_map(|(special, square)| (state == special).then_some(square))
                .unwrap_or(state);
            let reached = square + face;
            let landing = match track {
                _ if state == fresh && face == first => inn,
                _ if state == fresh && face != enter => return state,
                _ if state == waiting && face != wait => return state,
                _ if face == 0 => return square,
                "ring" => reached.rem_euclid(last + 1),
                _ if state == last => last,
                _ if reached <= last => reached.max(0),
                "finish" => last,
                "bounce" => (2 * last - reached).max(0),
                _ => return square,
            };
            match landing {
                _ if landing == inn => waiting,
                _ if landing == goose => 0,
                _ => landing,
            }
        };
        let size = last as usize + 3;
        let row = |state: usize| {
            let mut row = vec![Fraction::ZERO; size];
            for to in faces.clone().map(|face| after(state as i32, face) as usize) {
                row[to] = &row[to] + &Fraction::new(1, sides as usize);
            }
            row
        };
        let dense = Dense((0..size).map(row).collect());
        let race = Race::parse(&text.replace("; ", "\n")).unwrap();
        let course = race.course(&[0], Per::Turn, &exactly()).unwrap();
        let states = course.model().chain.states();
        let on_last = (0..states).filter(|&state| course.square(state) == last as usize);
        assert_holds(
            &course.odds().target(on_last).within(8).unwrap(),
            dense.within(fresh as usize, &[last as usize], 8).last(),
            Precision::Exact,
        );
    });
}

#[test]
fn faces_that_overshoot_are_one_move_but_are_told_as_they_fell() {
    let race = Race::parse("finish = 3\nroll = 'd100000'\novershoot = 'finish'").unwrap();
    let course = race.course(&[0], Per::Turn, &exactly()).unwrap();
    assert_eq!(course.model().chain.successors(0).len(), 4);
    let story = |seed| race.play(&[0], 9, seed, &exactly()).unwrap();
    assert_ne!(story(1), story(2));
}

#[test]
fn each_rule_gives_the_mean_that_it_should() {
    for (text, mean) in [
        // Three squares by ones take three turns, and each rule changes that in its own way.
        (
            "finish = 3; roll = 'd1'; [squares]; 1 = ' MISS  2 turns'",
            "5",
        ),
        ("finish = 3; roll = 'd1'; [squares]; 1 = 'Roll Again!'", "2"),
        (
            "finish = 3; roll = 'd1'; [squares]; 1 = 'move forward one space and miss your next turn.'",
            "3",
        ),
        (
            "finish = 3; roll = 'd1'; [squares]; 1 = 'to2'; 2 = 'miss'",
            "2",
        ),
        (
            "finish = 3; roll = 'd1'; chain = true; [squares]; 1 = '+ 1'; 2 = 'miss'",
            "3",
        ),
        (
            "finish = 3; roll = 'd1'; [squares]; 1 = 'forward 1, act'; 2 = 'miss'",
            "3",
        ),
        ("finish = 3; roll = 'd1'; [squares]; '1..2' = 'repeat'", "1"),
        (
            "finish = 9; roll = 'd1'; [names]; 'Far Inn' = 8; [squares]; 1 = 'next 0 or far inn'",
            "2",
        ),
        ("finish = 3; roll = 'd1'; [again]; on = 1; limit = 2", "2"),
        (
            "finish = 3; roll = 'd1'; again = 1; [squares]; 1 = 'end turn'",
            "2",
        ),
        (
            "finish = 3; roll = 'd1'; [squares]; 1 = 'draw luck'; [decks.luck]; 'to finish' = 1; miss = 3",
            "13/4",
        ),
        // Half the turns move: two turns for each square.
        ("finish = 3; roll = 'd2-1'", "6"),
        ("finish = 1; roll = { 1 = 1, nothing = 4 }", "5"),
        ("finish = 2; roll = [0, 1]; dice = 2", "8/3"),
        ("finish = 2; roll = [1, -1]", "6"),
        ("finish = 2; roll = [1, 'back to the start']", "6"),
        ("finish = 6; roll = 'd6'; enter = 6", "6"),
        (
            "finish = 50; roll = '2d6'; enter = '4+5 or double'; [first]; '5+4, double' = 'to 50'",
            "36/8",
        ),
        // One turn to get there, and then the wait.
        (
            "finish = 2; roll = 'd4'; overshoot = 'finish'; [first]; '1,2,3,4' = 'to 1'; [squares]; 1 = 'wait for a 4'",
            "5",
        ),
        (
            "finish = 2; roll = 'd2'; overshoot = 'finish'; [first]; 2 = '+1'; [squares]; 1 = 'wait for 2 up to 3 tries'",
            "11/4",
        ),
        // Only one of the faces that overshoot rolls again, so a turn wins with 1/99.
        ("finish = 1; roll = 'd100'; again = 77", "99"),
        // A 2 rolls again without end, so every turn comes to a 1.
        ("finish = 1; roll = 'd2'; again = 2", "1"),
        // Two 1s finish, but the second is undone; a 1 and a 2 overshoot, to be finished by a 1 at
        // last.
        (
            "finish = 2; roll = 'd2'; [again]; on = 1; limit = 2; penalty = 'undo'",
            "2",
        ),
    ] {
        assert_eq!(
            ask(text, Per::Turn, |odds| odds.mean()).exact(),
            Some(&number(mean)),
            "{text}"
        );
    }
    assert_eq!(
        ask("finish = 1; roll = 'd2'; again = 2", Per::Roll, |odds| odds
            .mean())
        .to_string(),
        "2"
    );
    assert_eq!(
        ask(
            "finish = 3; roll = 'd1'; [squares]; 1 = 'miss'",
            Per::Roll,
            |odds| odds.mean()
        )
        .to_string(),
        "3"
    );
}

#[test]
fn landings_count_both_ends_of_a_jump() {
    let race =
        Race::parse("finish = 4\nroll = 'd2'\novershoot = 'finish'\n[squares]\n1 = 'to 3'\n")
            .unwrap();
    let landings = race.landings(0, &exactly()).unwrap();
    for got in [landings.ever(), landings.expected()] {
        assert_all_hold(
            &got.unwrap(),
            &["0", "1/2", "1/2", "3/4", "1"].map(number),
            Precision::Exact,
        );
    }
    assert_all_hold(
        &race.turns_left(Per::Turn, &exactly()).unwrap(),
        &["9/4", "9/4", "3/2", "1", "0"].map(number),
        Precision::Exact,
    );
}

/// A short race with every kind of square, and extra rolls of any kind.
fn random_race(rng: &mut fastrand::Rng) -> Race {
    let finish = rng.usize(4..14);
    let mut pick = |choices: &[&'static str]| choices[rng.usize(..choices.len())];
    let mut text = format!(
        "finish = {finish}; roll = '{}'; overshoot = '{}'; chain = {}; {}; \
         [decks]; luck = [-2, 1, 'miss']; [squares]",
        pick(&["d2", "d4", "2d2-1"]),
        pick(&["stay", "finish", "bounce"]),
        pick(&["true", "false"]),
        pick(&[
            "",
            "again = 2",
            "[again]; on = 1; limit = 3; penalty = 'undo'"
        ]),
    );
    let actions = [
        "to 0",
        "-1",
        "+2",
        "miss 2",
        "roll again",
        "repeat",
        "draw luck",
        "wait for 1",
    ];
    for square in 1..finish - 1 {
        if rng.u8(..3) == 0 {
            text += &format!("; {square} = '{}'", actions[rng.usize(..actions.len())]);
        }
    }
    Race::parse(&text.replace("; ", "\n")).unwrap_or_else(|error| panic!("{error}"))
}

/// The oracle's mean on the chain of whole turns or rolls, unless the race may not finish.
fn oracle_mean(race: &Race, per: Per) -> Option<Fraction> {
    let model = race.course(&[0], per, &exactly()).ok()?.model();
    let dense = Dense::of(&model.chain);
    let finish = &model.labels[1].1;
    (dense.reach(finish)[0] == Fraction::ONE)
        .then(|| dense.until(finish, |_| Fraction::ONE).remove(0))
}

#[test]
fn the_mean_by_rolls_is_that_of_whole_turns() {
    for_seeds(100, |rng| {
        let race = random_race(rng);
        if let Some(mean) = race.mean_by_rolls(0, Per::Turn, &exactly()).unwrap() {
            assert_eq!(Some(mean), oracle_mean(&race, Per::Turn).map(Number::Exact));
        }
    });
    let mean = |text: &str| {
        let race = Race::parse(text).unwrap();
        race.mean_by_rolls(0, Per::Turn, &exactly()).unwrap()
    };
    // A 2 rolls again without end, so every turn comes to a 1, if the die has one.
    assert_eq!(
        mean("finish = 1\nroll = 'd2'\nagain = 2"),
        Some(Number::ONE)
    );
    assert_eq!(mean("finish = 1\nroll = [2]\nagain = 2"), None);
}

#[test]
fn updates_give_the_mean_without_each_square() {
    let options = Options::from(Precision::Approximate).insisting(Method::Update, true);
    for_seeds(80, |rng| {
        let race = random_race(rng);
        let per = [Per::Turn, Per::Roll][rng.usize(..2)];
        let squares = Vec::from_iter(race.specials().iter().map(|special| special.square));
        let changes = race.changes_without(&squares, 0, per, &options).unwrap();
        let mean = oracle_mean(&race, per);
        for (&square, change) in squares.iter().zip(changes) {
            let Some(change) = change else { continue };
            let without = oracle_mean(&race.without(square), per).expect("it finishes");
            let got = &Number::Exact(mean.clone().expect("it finishes")) + &change;
            assert_holds(&got, Some(&without), Precision::Approximate);
        }
    });
    // Without the first jump, every game comes to the second, which leads back to the first.
    let text = "finish = 4\nroll = [1]\n[squares]\n1 = 'to 3'\n2 = 'to 0'";
    let race = Race::parse(text).unwrap();
    let changes = race
        .changes_without(&[1, 2], 0, Per::Turn, &options)
        .unwrap();
    assert!(matches!(changes[..], [None, Some(_)]));
}

/// Lifting, for each square anew, is the reference.
#[test]
fn updates_give_the_chance_of_landing_on_each_square() {
    let log = MethodLog::default();
    let options = Options::from(Precision::Approximate).insisting(Method::Update, true);
    for_seeds(40, |rng| {
        let race = random_race(rng);
        let [exact, rough] = [exactly(), options.logging(&log)]
            .map(|options| race.landings(0, &options).unwrap().ever().unwrap());
        for (rough, exact) in rough.iter().zip(&exact) {
            assert_holds(rough, exact.exact(), Precision::Approximate);
        }
    });
    assert!(log.methods().contains(&Method::Update));
}

#[test]
fn players_who_meet_follow_the_rule() {
    // Both move by ones, the first from 1 onto the second, who is one step from the finish.
    for (meet, starts, wins, rounds) in [
        ("share", [1, 2], ["0", "1"], "1"),
        ("cancel", [1, 2], ["0", "1"], "1"),
        ("cancel", [1, 1], ["1", "0"], "2"),
        // They swap back and forth for ever.
        ("swap", [1, 2], ["0", "0"], ""),
        ("send home", [1, 2], ["1", "0"], "2"),
    ] {
        let race = Race::parse(&format!("finish = 3\nroll = 'd1'\nmeet = '{meet}'")).unwrap();
        let seats = race.seats(&starts, &exactly()).unwrap();
        assert_all_hold(&seats.wins, &wins.map(number), Precision::Exact);
        assert_eq!(
            seats.rounds,
            rounds.parse::<Fraction>().ok().map(Number::Exact)
        );
    }
}

#[test]
fn three_exact_seats_agree_with_their_bounds() {
    for overshoot in ["stay", "finish"] {
        let race = Race::parse(&format!(
            "finish = 5\nroll = 'd3'\novershoot = '{overshoot}'"
        ))
        .unwrap();
        let [exact, rough] =
            crate::PRECISIONS.map(|precision| race.seats(&[0, 1, 0], &precision.into()).unwrap());
        for (rough, exact) in rough
            .wins
            .iter()
            .chain(&rough.rounds)
            .zip(exact.wins.iter().chain(&exact.rounds))
        {
            assert_holds(rough, Some(exact.exact().unwrap()), Precision::Approximate);
        }
    }
}

#[test]
fn played_games_agree_with_computed_ones() {
    let text = "finish = 14\nroll = 'd4'\nmeet = 'send home'\nagain = 4\n[squares]\n5 = 'miss'\n9 = 'draw d'\n[decks]\nd = [-3, 2]";
    let race = Race::parse(text).unwrap();
    let played = race
        .simulate(&[0, 0], (20_000, 1000), 1, &exactly())
        .unwrap();
    let computed = race.seats(&[0, 0], &Default::default()).unwrap();
    for (played, computed) in [
        (played.wins[0], &computed.wins[0]),
        (played.rounds, &computed.rounds.clone().unwrap()),
    ] {
        assert!(
            (played.mean() - computed.to_f64()).abs() < 2.0 * played.margin()
                && played.margin() < computed.to_f64() / 50.0
        );
    }
}

#[test]
fn a_first_throw_waits_until_the_start_of_a_ring_is_left() {
    let race = Race::parse("ring = 4\nroll = [0, 2, 'miss']\n[first]\n2 = 'to 1'").unwrap();
    let course = race.course(&[0], Per::Turn, &exactly()).unwrap();
    let shares = course.by_square(&course.odds().long_run().unwrap());
    assert_all_hold(
        &shares,
        &["0", "1/2", "0", "1/2"].map(number),
        Precision::Exact,
    );
}

#[test]
fn seats_of_a_very_long_game_are_summed_in_closed_form() {
    // With q the chance of failing a turn, the first of three wins with 1/(1 + q + q²).
    let race = Race::parse("finish = 1\nroll = { 0 = 999999999, 1 = 1 }").unwrap();
    let q = number("0.999999999");
    let seats = race.seats(&[0; 3], &Precision::Approximate.into()).unwrap();
    let first = &Fraction::ONE / &[Fraction::ONE, q.clone(), &q * &q].iter().sum();
    assert_holds(&seats.wins[0], Some(&first), Precision::Approximate);
    assert_holds(
        &seats.rounds.unwrap(),
        Some(&(&first * &number("1e9"))),
        Precision::Approximate,
    );
}

#[test]
fn players_who_meet_mind_only_the_loops_that_they_can_reach() {
    let seats = |rules: &str| {
        Race::parse(&format!("roll = [2]\nmeet = 'cancel'\n{rules}"))
            .unwrap()
            .seats(&[0, 0], &exactly())
    };
    assert!(
        seats("finish = 5\nagain = 2")
            .unwrap_err()
            .message()
            .contains("for ever")
    );
    assert_eq!(
        seats("finish = 8\nchain = true\n[squares]\n1 = 'to 3'\n3 = 'to 1'")
            .unwrap()
            .wins[0],
        Number::ONE
    );
}

#[test]
fn players_who_meet_are_counted_in_rounds() {
    // Each roll wins with 1/2, and else earns another with 1/4 or ends the turn. So a turn wins
    // with 2/3, and a round of three with 26/27. Nobody leaves the start, where a swap does
    // nothing.
    let text = "finish = 1\nmeet = 'swap'\nroll = { '+1' = 2, 'roll again' = 1, nothing = 1 }";
    let players = Race::parse(text).unwrap().players(&[0; 3]).unwrap();
    let length = players.rounds(&exactly()).unwrap();
    assert_eq!(length.mean(&exactly()).unwrap().to_string(), "27/26");
    assert_eq!(length.variance(&exactly()).unwrap().to_string(), "27/676");
    assert_eq!(length.within(2, &exactly()).unwrap().to_string(), "728/729");
    assert_eq!(
        length.distribution(2, &exactly()).unwrap()[2].to_string(),
        "26/729"
    );
    assert_eq!(
        length
            .quantiles(&[number("26/27"), number("0.99")], &exactly())
            .unwrap(),
        [Some(1), Some(2)]
    );
    assert_eq!(length.mode(&exactly()).unwrap(), Some(1));
    assert_eq!(
        players
            .squares(
                &length.shortest(&exactly()).unwrap().unwrap().route,
                &exactly()
            )
            .unwrap(),
        [0, 1]
    );
}

#[test]
fn settings_reach_into_lists_and_ranges_of_squares() {
    let text =
        "finish = 6\nroll = [1]\n[names]\nbog = 4\n[squares]\n'1, 2' = 'miss'\n'4..5' = 'miss 2'";
    let mean = |settings: &[&str]| {
        let race = Race::parse_with(
            text,
            &Vec::from_iter(settings.iter().map(|&setting| setting.into())),
        )?;
        race.course(&[0], Per::Turn, &exactly())?
            .odds()
            .mean()
            .map(|mean| mean.to_string())
    };
    assert_eq!(mean(&[]).unwrap(), "12");
    assert_eq!(mean(&["squares.2..4=miss 10"]).unwrap(), "39");
    assert_eq!(mean(&["squares.1="]).unwrap(), "11");
    assert_eq!(mean(&["squares.bog="]).unwrap(), "10");
    assert_eq!(mean(&["squares.2..4="]).unwrap(), "9");
    assert_eq!(mean(&["squares.1=miss 5", "squares.1="]).unwrap(), "11");
    assert_eq!(mean(&["finish=4", "squares.4..5="]).unwrap(), "6");
    assert!(
        mean(&["squares.3="])
            .unwrap_err()
            .message()
            .contains("no action on `3`")
    );
}
