//! Players who take turns on one chain without affecting each other. Only each one's own chances
//! of finishing are needed, never the chain of all their positions.

mod exact;
mod length;
mod lockstep;
mod rounds;

use std::sync::Arc;

use indexmap::IndexSet;

use super::Odds;
use crate::chain::LiveChain;
use crate::solve::step::counts::Counter;
use crate::{Error, Hint, Number, Options, Precision, Result, limits};

/// How a game of several players comes out. The first to reach the target wins.
#[derive(Clone, Debug)]
pub struct Seats {
    /// The chance that each seat wins, in the order of play.
    pub wins: Vec<Number>,
    /// The chance that nobody ever does.
    pub draw: Number,
    /// The expected number of rounds begun, given that somebody wins; `None` if nobody can.
    pub rounds: Option<Number>,
}

/// Several players on one chain. Its [`Length`](super::Length) is the rounds until the first
/// finishes.
#[derive(Clone, Debug)]
pub struct Contest {
    live_chain: Arc<LiveChain>,
    /// One for each start from which the target can be reached.
    entrants: Vec<Entrant>,
    /// The entrant of each player who can finish, in the order of play.
    of_seat: Vec<usize>,
    /// Whether each of all the players can finish.
    can_finish: Vec<bool>,
}

/// All the players who share a start.
#[derive(Clone, Debug)]
struct Entrant {
    alone: Odds,
    /// The start among the live states.
    start: usize,
    /// The fewest turns that finish.
    shortest: u64,
    /// A turn by which finishing is sure.
    deadline: Option<u64>,
}

impl Odds {
    /// The outcome when players start on the states `starts` and move in that order.
    ///
    /// Exact answers exist for two players, and for any number if the game cannot go on without
    /// end.
    pub fn seats(&self, starts: &[usize]) -> Result<Seats> {
        self.contest(starts)?.seats(&self.options)
    }

    /// Players who start on the states `starts` and move in that order.
    pub fn contest(&self, starts: &[usize]) -> Result<Contest> {
        self.look_ahead(u64::MAX)?;
        limits::check(starts.len() as u64, limits::PLAYERS, "players")?;
        if starts.iter().any(|&start| self.target[start]) {
            return Err(Error::input(
                "a player starts on the finish, so the game is over",
            ));
        }
        let live_chain = LiveChain::by_distance(&self.chain, starts, &self.target, u64::MAX);
        let mut distinct = IndexSet::<usize>::new();
        let live = starts
            .iter()
            .filter_map(|&start| live_chain.index_of(start));
        let of_seat = live.map(|start| distinct.insert_full(start).0).collect();
        let entrant = |start: usize| {
            let state = live_chain.states[start] as usize;
            Entrant {
                alone: if state == self.start {
                    self.clone()
                } else {
                    self.clone().start(state)
                },
                start,
                shortest: live_chain.shortest_path(start).len() as u64,
                deadline: live_chain.deadline(start),
            }
        };
        let entrants = distinct.into_iter().map(entrant).collect();
        let can_finish = starts
            .iter()
            .map(|&start| live_chain.index_of(start).is_some())
            .collect();
        Ok(Contest {
            live_chain: live_chain.into(),
            entrants,
            of_seat,
            can_finish,
        })
    }
}

impl Contest {
    /// Who wins, and how soon.
    pub fn seats(&self, options: &Options) -> Result<Seats> {
        let Seats { wins, draw, rounds } = self.seats_that_can_finish(options)?;
        let mut wins = wins.into_iter();
        let win = |&can_finish: &bool| {
            if can_finish { wins.next() } else { None }.unwrap_or(Number::ZERO)
        };
        Ok(Seats {
            wins: self.can_finish.iter().map(win).collect(),
            draw,
            rounds,
        })
    }

    fn seats_that_can_finish(&self, options: &Options) -> Result<Seats> {
        let counter = Counter::new(&self.live_chain);
        match (self.of_seat.len(), self.last_round()) {
            (0, _) => {
                return Ok(Seats {
                    wins: Vec::new(),
                    draw: Number::ONE,
                    rounds: None,
                });
            }
            (1, _) => {
                let alone = self.entrants[0].alone.under(options);
                return Ok(Seats {
                    wins: vec![alone.reach()?],
                    draw: alone.miss()?,
                    rounds: alone.mean_if_reached()?,
                });
            }
            (_, Some(last)) if options.prefers_exact(self.summing_work(&counter, last)) => {
                return self.by_distributions(&counter, last, options);
            }
            (2, None) if options.prefers_exact(counter.recurrence_work()) => {
                if let Some(seats) = self.by_recurrence(&counter, options)? {
                    return Ok(seats);
                }
            }
            _ => {}
        }
        if options.precision == Precision::Exact {
            return Err(no_fractions(
                "exact wins are known for two players, or for games that cannot go on without end",
            ));
        }
        self.by_stepping(options)
    }

    /// A round by which somebody is sure to have finished.
    fn deadline(&self) -> Option<u64> {
        self.entrants
            .iter()
            .filter_map(|entrant| entrant.deadline)
            .min()
    }

    /// The last round in which the game can be won, if there is a last.
    fn last_round(&self) -> Option<u64> {
        self.deadline().or_else(|| self.live_chain.longest_path())
    }

    /// `make` of each entrant.
    fn each<T>(&self, make: impl FnMut(&Entrant) -> Result<T>) -> Result<Vec<T>> {
        self.entrants.iter().map(make).collect()
    }

    /// The chance that nobody ever finishes.
    fn draw(&self, options: &Options) -> Result<Number> {
        let never = self.each(|entrant| entrant.alone.under(options).miss())?;
        Ok(self
            .of_seat
            .iter()
            .fold(Number::ONE, |draw, &entrant| &draw * &never[entrant]))
    }
}

fn no_fractions(known: &str) -> Error {
    Error::limit(known).hint("for proven bounds, leave out", Hint::Exact)
}

/// For each seat, the chance that no other has finished when its turn comes. `now` and `before` are
/// each seat's chance of not having finished after this round and after the last.
fn others<T: Clone>(now: &[T], before: &[T], one: T, times: impl Fn(&T, &T) -> T) -> Vec<T> {
    let mut products = vec![one.clone(); now.len()];
    (1..now.len()).for_each(|seat| products[seat] = times(&products[seat - 1], &now[seat - 1]));
    let mut later = one;
    for seat in (1..now.len()).rev() {
        later = times(&later, &before[seat]);
        products[seat - 1] = times(&products[seat - 1], &later);
    }
    products
}
