//! Bounds on the outcome, round by round, until what is still undecided no longer matters.

use super::lockstep::{Lockstep, Round};
use super::{Contest, Seats};
use crate::number::{Float128, Interval};
use crate::solve::step::effort::Effort;
use crate::solve::step::timeline::Timeline;
use crate::{Error, Length, Number, Options, Result, cost};

/// Sums over some rounds.
#[derive(Clone)]
struct Tally {
    wins: Vec<Interval>,
    /// Each round's number, and its square, times its chance of being the last.
    moments: [Interval; 2],
    count: usize,
}

fn whole(number: u64) -> Interval {
    Interval::point(Float128::scaled(&number.into(), 0))
}

impl Tally {
    fn add(&mut self, won: &[Interval], round: Interval) {
        self.wins
            .iter_mut()
            .zip(won)
            .for_each(|(sum, &won)| *sum = *sum + won);
        let weighted = won.iter().copied().sum::<Interval>() * round;
        self.moments = [
            self.moments[0] + weighted,
            self.moments[1] + weighted * round,
        ];
        self.count += 1;
    }

    /// Adds `block` again and again, each time p rounds later and shrunk by ρ. With `series` s =
    /// Σρᵏ, Σkρᵏ = s(1 + s) and Σk²ρᵏ = s(1 + s)(1 + 2s).
    fn add_repeats(&mut self, block: &Self, series: Interval) {
        self.wins
            .iter_mut()
            .zip(&block.wins)
            .for_each(|(sum, &won)| *sum = *sum + won * series);
        let period = whole(block.count as u64);
        let ends: Interval = block.wins.iter().copied().sum();
        let [first, second] = block.moments;
        let delay = period * (Interval::ONE + series);
        let delayed_squares =
            delay * (first + first + ends * period * (Interval::ONE + series + series));
        self.moments = [
            self.moments[0] + (first + ends * delay) * series,
            self.moments[1] + (second + delayed_squares) * series,
        ];
    }
}

/// Bounds on the moments of games that end after `round` with this chance. The turns that are left
/// have a mean of at most `stay` from any state, so their square has one of at most 2·stay².
fn later_moments(chance: Interval, round: Interval, stay: Interval) -> [Interval; 2] {
    let end = round + stay;
    [chance * end, chance * (end * end + stay * stay)]
}

impl Contest {
    pub(super) fn by_stepping(&self, options: &Options) -> Result<Seats> {
        let draw = self.miss(options)?;
        self.until_tight(options, 1, |Tally { wins, moments, .. }| {
            let ends = wins
                .iter()
                .copied()
                .sum::<Interval>()
                .and(draw.interval().complement())
                .chance();
            let rounds = &moments[0].into() / &ends;
            let wins = Vec::from_iter(wins.iter().map(|win| win.chance()));
            let is_tight = wins
                .iter()
                .chain([&draw, &rounds])
                .all(|number| number.missing_bits() == 0);
            is_tight.then(|| Seats {
                wins,
                draw: draw.clone(),
                rounds: Some(rounds),
            })
        })
    }

    /// For a game that surely ends.
    pub(super) fn variance_by_stepping(&self, options: &Options) -> Result<Option<Number>> {
        let variance = |tally: &Tally| {
            let [mean, square] = tally.moments.map(Number::from);
            Some((&square - &(&mean * &mean)).at_least_zero()).filter(Number::is_tight)
        };
        crate::unless_too_large(self.until_tight(options, 2, variance))
    }

    /// Tries ever harder until the tally, with so many of its `moments`, gives an `answer`.
    fn until_tight<T>(
        &self,
        options: &Options,
        moments: usize,
        answer: impl Fn(&Tally) -> Option<T>,
    ) -> Result<T> {
        let mut effort = Some(Effort::Quick);
        while let Some(now) = effort {
            let tally = self.tally(now, moments, options)?;
            if let Some(answer) = answer(&tally) {
                return Ok(answer);
            }
            let possible = tally.wins.iter().filter(|win| !win.high.is_zero());
            effort = now.next(
                possible
                    .map(|win| win.low)
                    .fold(Float128::ONE, Float128::min),
            );
        }
        Err(Error::no_convergence(
            "the chances of finishing are too small to bound the length of the game",
        ))
    }

    fn tally(&self, effort: Effort, moments: usize, options: &Options) -> Result<Tally> {
        let mut players = Lockstep::new(self, effort, options);
        let mut tally = Tally {
            wins: vec![Interval::ZERO; self.of_seat.len()],
            moments: [Interval::ZERO; 2],
            count: 0,
        };
        let mut block = tally.clone();
        let stays = self.each(|entrant| entrant.alone.passage()?.longest_stay(options))?;
        let stay = Interval::point(stays.into_iter().max().unwrap_or(Float128::ZERO));
        let leaks = self.live_chain.leaks();
        // A variance is a difference, which may cancel most digits of its terms.
        let share = Float128::power_of_two(if moments == 2 && effort != Effort::Quick {
            -90
        } else {
            -44
        });
        let is_small = |(rest, sum): (&Interval, &Interval)| {
            rest.high <= sum.high.minus(sum.low).max(sum.low * share)
        };
        let (undecided, later) = loop {
            let decay = players.decay();
            let Round { won, undecided } = players.play()?;
            let round = whole(players.round());
            tally.add(&won, round);
            let later = later_moments(undecided.iter().copied().sum(), round, stay);
            if let Some((period, factor)) = decay {
                block.add(&won, round);
                match factor.geometric_sum() {
                    // Rounding hides the decay, so this takes more effort.
                    None => break (undecided, later),
                    // Every round must be played, so a very slow game is refused now.
                    Some(series) if leaks => {
                        options.afford(
                            cost::step::SEAT_ROUND
                                * period as f64
                                * (undecided[0].low * series.low).to_f64(),
                            0.0,
                        )?;
                    }
                    // Only what was dropped is missing from the repeats.
                    Some(series) if block.count == period => {
                        tally.add_repeats(&block, series);
                        let dropped: Interval = players
                            .seats()
                            .map(|seat| Interval::point(seat.dropped()))
                            .sum();
                        break (
                            vec![dropped; undecided.len()],
                            later_moments(dropped, round, stay),
                        );
                    }
                    Some(_) => {}
                }
            }
            let is_decided = later.iter().zip(&tally.moments).take(moments).all(is_small)
                && undecided.iter().zip(&tally.wins).all(is_small);
            if is_decided || players.seats().all(Timeline::is_spent) {
                break (undecided, later);
            }
        };
        let sums = tally.wins.iter_mut().chain(&mut tally.moments);
        sums.zip(undecided.into_iter().chain(later))
            .for_each(|(sum, rest)| *sum = sum.or_more(rest.high));
        Ok(tally)
    }
}
