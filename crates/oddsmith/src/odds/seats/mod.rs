//! Players who take turns on one chain without affecting each other. Only each one's own chances
//! of finishing are needed, never the chain of all their positions.

mod exact;
mod rounds;

use super::{Odds, Way};
use crate::number::Wide;
use crate::solve::step::counts::Counter;
use crate::solve::step::timeline::Effort;
use crate::{Error, Number, Precision, Result, limits};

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

/// The players who can finish.
struct Field<'a> {
    odds: &'a Odds<'a>,
    way: Way,
    /// Their live starts, in the order of play.
    starts: Vec<usize>,
}

impl Odds<'_> {
    /// The outcome when players start on the states `starts` and move in that order.
    ///
    /// Exact answers exist for two players, and for any number if the game cannot go on without end.
    pub fn seats(&self, starts: &[usize]) -> Result<Seats> {
        self.look_ahead(u64::MAX)?;
        limits::check(starts.len() as u64, limits::PLAYERS, "players")?;
        if starts.iter().any(|&start| self.target[start]) {
            return Err(Error::input("a player starts on the finish, so the game is over"));
        }
        let way = Way::new(self.chain, starts, &self.target);
        let live: Vec<_> = starts.iter().map(|&start| way.passage.live(start)).collect();
        let field = Field { odds: self, way, starts: live.iter().flatten().copied().collect() };
        let Seats { wins, draw, rounds } = field.seats()?;
        let mut wins = wins.into_iter();
        let wins = live.iter().map(|start| start.and_then(|_| wins.next()).unwrap_or(Number::ZERO)).collect();
        Ok(Seats { wins, draw, rounds })
    }
}

impl Field<'_> {
    fn seats(&self) -> Result<Seats> {
        let (options, counter) = (&self.odds.options, Counter::new(&self.way.passage));
        let summing_work =
            |starts: &[usize], last| counter.distribution_work(last) * 5.0 * (starts.len() as f64).powi(3);
        match (&self.starts[..], self.way.passage.longest_path()) {
            ([], _) => return Ok(Seats { wins: Vec::new(), draw: Number::ONE, rounds: None }),
            (&[start], _) => {
                let alone = self.alone(start);
                return Ok(Seats { wins: vec![alone.reach()?], draw: alone.miss()?, rounds: alone.mean_if_reached()? });
            }
            (starts, Some(last)) if options.prefers_exact(summing_work(starts, last)) => {
                options.afford(summing_work(starts, last), 0.0)?;
                return self.by_distributions(&counter, last);
            }
            ([_, _], None) if options.prefers_exact(counter.recurrence_work()) => {
                if let Some(seats) = self.by_recurrence(&counter)? {
                    return Ok(seats);
                }
            }
            _ => {}
        }
        if options.precision == Precision::Exact {
            return Err(Error::limit(
                "exact wins are known for two players, or for games that cannot go on without end",
            )
            .help("leave out --exact to get proven bounds"));
        }
        let mut effort = Some(Effort::Quick);
        while let Some(now) = effort {
            let seats = self.by_stepping(now)?;
            if seats.wins.iter().chain([&seats.draw]).chain(&seats.rounds).all(|number| number.missing_bits() == 0) {
                return Ok(seats);
            }
            effort = now.next(seats.wins.iter().map(|win| win.span().low).fold(Wide::ONE, Wide::min));
        }
        Err(Error::limit("the chances of finishing are too small to bound the length of the game"))
    }

    fn alone(&self, start: usize) -> Odds<'_> {
        let odds = Odds::new(self.odds.chain, None, |state| self.odds.target[state]);
        odds.start(self.way.passage.states[start] as usize).options(&self.odds.options)
    }

    /// `make` of each player's start, worked out once for players who share one.
    fn for_each_start<T>(&self, make: impl FnMut(usize) -> Result<T>) -> Result<(Vec<T>, Vec<usize>)> {
        let mut distinct = indexmap::IndexSet::<usize>::new();
        let of_seat = self.starts.iter().map(|&start| distinct.insert_full(start).0).collect();
        Ok((distinct.into_iter().map(make).collect::<Result<_>>()?, of_seat))
    }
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
