//! Games that are endless, or whose keys collide.

use oddsmith::{ErrorKind, Fraction, Game, Limits, Options, Outcomes, explore, explore_within};

use crate::oracle::dot;
use crate::{exactly, number, streak};

struct Walk;

impl Game for Walk {
    type State = i64;

    fn start(&self) -> i64 {
        1
    }

    fn step(&self, &at: &i64, next: &mut impl Outcomes<i64>) {
        [at - 1, at + 1]
            .into_iter()
            .filter(|_| at > 0)
            .for_each(|to| next.add(to, 1));
    }
}

#[test]
fn an_endless_game_is_answered_up_to_its_horizon() {
    let walk = explore_within(&Walk, 7, &Options::default()).unwrap();
    // First returns come with the Catalan numbers.
    let returns = [1, 1, 2, 5].map(Fraction::from);
    assert_eq!(
        walk.odds().within(7).unwrap(),
        dot(&returns, &["1/2", "1/8", "1/32", "1/128"].map(number)).into()
    );
    assert!(walk.odds().within(8).is_err() && walk.odds().mean().is_err());
    assert_eq!(explore(&Walk).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn states_beyond_a_horizon_are_not_taken_for_ends() {
    let walk = explore_within(&Walk, 3, &Options::default()).unwrap();
    let odds = walk.chain().odds();
    assert_eq!(odds.within(3).unwrap(), number("5/8").into());
    assert!(odds.within(4).is_err() && odds.reach().is_err() && odds.mean().is_err());
}

/// Three heads in a row, with keys that collide.
struct Careless;

impl Game for Careless {
    type State = u8;

    fn start(&self) -> u8 {
        0
    }

    fn step(&self, &heads: &u8, next: &mut impl Outcomes<u8>) {
        [heads + 1, 0]
            .into_iter()
            .filter(|_| heads < 3)
            .for_each(|to| next.add(to, 1));
    }

    fn keys(&self) -> usize {
        2
    }

    fn key(&self, &heads: &u8) -> Option<usize> {
        Some(usize::from(heads % 2))
    }
}

#[test]
fn states_that_share_a_key_stay_apart() {
    assert_eq!(
        explore(&Careless).unwrap().odds().mean().unwrap(),
        number("14").into()
    );
}

#[test]
fn options_carry_the_limits() {
    let limited = |limits: Limits| exactly().limited(limits);
    let refusal = explore_within(
        &Walk,
        100,
        &limited(Limits {
            states: 50,
            ..Limits::default()
        }),
    )
    .unwrap_err();
    assert!(refusal.kind() == ErrorKind::Limit && refusal.message().ends_with("limit of 50"));
    let odds = streak(3000, 2).odds().options(limited(Limits {
        memory: 1e3,
        ..Limits::default()
    }));
    assert!(odds.visits().unwrap_err().message().contains("memory"));
}
