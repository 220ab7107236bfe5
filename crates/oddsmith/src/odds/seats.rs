//! Players who take turns on one chain without affecting each other. Only each one's own chances
//! of finishing are needed, never the chain of all their positions.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use super::{Odds, Way};
use crate::number::{Span, Wide};
use crate::options::Meter;
use crate::solve::step::counts::Counter;
use crate::solve::step::recurrence::Recurrence;
use crate::solve::step::timeline::{Effort, Part, Timeline};
use crate::{Error, Fraction, Number, Precision, Result, limits};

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

    /// Exactly, when nobody finishes after turn `last`.
    fn by_distributions(&self, counter: &Counter, last: u64) -> Result<Seats> {
        let (chances, of_seat) = self.for_each_start(|start| counter.distribution(start, last, &self.odds.options))?;
        let (mut wins, mut rounds) = (vec![Fraction::ZERO; of_seat.len()], Fraction::ZERO);
        let mut playing = vec![Fraction::ONE; of_seat.len()];
        let on_turn = |turn: usize| Vec::from_iter(of_seat.iter().map(|&start| &chances[start][turn]));
        for turn in 1..=last as usize {
            self.odds.options.report("summing", turn as f64 / last as f64)?;
            let (before, arrived) = (playing.clone(), on_turn(turn));
            playing.iter_mut().zip(&arrived).for_each(|(playing, &arrived)| *playing = &*playing - arrived);
            for (seat, others) in others(&playing, &before, Fraction::ONE, |a, b| a * b).into_iter().enumerate() {
                let win = &others * arrived[seat];
                (rounds, wins[seat]) = (&rounds + &(&win * &turn.into()), &wins[seat] + &win);
            }
        }
        let ends: Fraction = wins.iter().sum();
        let wins = wins.into_iter().map(Number::Exact).collect();
        Ok(Seats { wins, draw: (&Fraction::ONE - &ends).into(), rounds: Some((&rounds / &ends).into()) })
    }

    /// Exactly, for two, unless that is too slow to choose unasked.
    ///
    /// Let a(t) be a player's chance of finishing after turn t, and n that of never finishing. The
    /// first seat wins with Σ f₁(t + 1) (a₂(t) + n₂), and the game ends after round t with
    /// a₁a₂ + a₁n₂ + n₁a₂. Both sums of products come from the recurrence of f.
    fn by_recurrence(&self, counter: &Counter) -> Result<Option<Seats>> {
        let (options, length) = (&self.odds.options, 2 * self.way.passage.len() + 4);
        let Some(base) = counter.denominator() else { return Ok(None) };
        options.afford(counter.recurrence_work(), 0.0)?;
        let (counts, of_seat) = self.for_each_start(|start| counter.arrivals(start, length, options))?;
        let recurrence = Recurrence::find(&Vec::from_iter(counts.iter().map(|counts| &counts[1..])), options)?;
        if !options.prefers_exact(recurrence.summing_work(base)) {
            return Ok(None);
        }
        options.afford(recurrence.summing_work(base), 0.0)?;
        let exact = |number: Number| number.exact().cloned().expect("an exact and finite answer");
        let (alone, _) = self.for_each_start(|start| {
            let alone = self.alone(start).options(options.with(Precision::Exact));
            let reach = exact(alone.reach()?);
            Ok((&alone.mean_if_reached()?.map_or(Fraction::ZERO, exact) * &reach, reach))
        })?;
        // a(t), as whole numbers over base^t and the denominator of the reach.
        let later = |(counts, (_, reach)): (&Vec<UBig>, &(Fraction, Fraction))| {
            let step = |later: &mut IBig, count: &UBig| {
                Some(std::mem::replace(later, &*later * base - count * reach.denominator()))
            };
            counts[1..].iter().scan(reach.numerator().clone(), step).collect()
        };
        let mut sequences: Vec<Vec<IBig>> = counts.iter().zip(&alone).map(later).collect();
        sequences.push(counts[0][1..].iter().map(|count| count.clone().into()).collect());
        let ((length_1, reach_1), (length_2, reach_2)) = (&alone[0], &alone[of_seat[1]]);
        let scales = [base, reach_1.denominator()].map(|scale| scale * reach_2.denominator());
        // The first sum is at most 1, and the second at most Σ a₁.
        let size_bits = (&scales[0] + &scales[1] * length_1.numerator() / length_1.denominator()).bit_len() + 1;
        let pairs = [(counts.len(), of_seat[1]), (0, of_seat[1])];
        let sums = recurrence.product_sums(&sequences, &pairs, (base, size_bits), options)?;
        let [ahead, both] = [0, 1].map(|pair| &sums[pair] / &scales[pair].clone().into());

        let [never_1, never_2] = [reach_1, reach_2].map(|reach| &Fraction::ONE - reach);
        let (first, draw) = (&ahead + &(reach_1 * &never_2), &never_1 * &never_2);
        let ends = &Fraction::ONE - &draw;
        let rounds = &[both, length_1 * &never_2, length_2 * &never_1].iter().sum::<Fraction>() / &ends;
        let wins = vec![first.clone().into(), (&ends - &first).into()];
        Ok(Some(Seats { wins, draw: draw.into(), rounds: Some(rounds.into()) }))
    }

    /// With bounds, round by round, until what is still undecided no longer matters.
    fn by_stepping(&self, effort: Effort) -> Result<Seats> {
        let (passage, options) = (&self.way.passage, &self.odds.options);
        let (mut lines, of_seat) = self.for_each_start(|start| Ok(Timeline::new(passage, start, effort, options)))?;
        let (mut wins, mut rounds) = (vec![Span::ZERO; of_seat.len()], Span::ZERO);
        let (mut playing, stay) = (vec![Span::ONE; of_seat.len()], Span::point(self.way.longest_stay(options)?));
        let is_small = |rest: Wide, sum: &Span| rest <= sum.high.minus(sum.low).max(sum.low * Wide::power_of_two(-44));
        let (mut meter, leaks) = (Meter::new(options, "playing rounds"), passage.leaks());
        let (rest, rest_of_rounds) = loop {
            let decay = of_seat.iter().try_fold(Span::ONE, |all, &line| {
                lines[line].decay().filter(|&(period, _)| period == 1).map(|(_, factor)| all * factor)
            });
            lines.iter_mut().try_for_each(Timeline::step)?;
            let parts = |line: &Timeline| [Part::Arrived, Part::Alive, Part::Lost].map(|part| line.bounds(part));
            let parts: Vec<[Span; 3]> = lines.iter().map(parts).collect();
            let turn = Span::point(Wide::scaled(&lines[0].turn().into(), 0));
            let now = of_seat.iter().map(|&line| parts[line][1] + parts[line][2]).collect();
            let before = std::mem::replace(&mut playing, now);
            let others = others(&playing, &before, Span::ONE, |&a, &b| a * b);
            let share = |part: usize| {
                Vec::from_iter(of_seat.iter().zip(&others).map(|(&line, &others)| parts[line][part] * others))
            };
            let won = share(0);
            wins.iter_mut().zip(&won).for_each(|(sum, &won)| *sum = *sum + won);
            let ended: Span = won.iter().copied().sum();
            rounds = rounds + ended * turn;

            // Once every player has settled, and none can be lost, each round is the last times ρ.
            // The rest is then geometric, but for what was dropped: Σρᵏ = s, and Σkρᵏ = s(1 + s).
            if let Some(series) = decay.filter(|_| !leaks).and_then(Span::geometric_sum) {
                wins.iter_mut().zip(won).for_each(|(sum, won)| *sum = *sum + won * series);
                rounds = rounds + ended * series * (turn + Span::ONE + series);
                let dropped: Span = of_seat.iter().map(|&line| Span::point(lines[line].dropped())).sum();
                break (vec![dropped; wins.len()], dropped * (turn + stay));
            }
            // Otherwise every round must be played, which takes more effort or is refused if they barely shrink.
            let pace = lines[0].decay().map(|(period, factor)| (period as f64, factor.complement()));
            let is_stalled = pace.is_some_and(|(_, loss)| loss.low.is_zero());
            if let Some((period, loss)) = pace.filter(|_| lines.len() == 1 && !is_stalled) {
                options.afford(300.0 * period * parts[0][1].low.to_f64() / loss.high.to_f64(), 0.0)?;
            }
            // A seat can still win only if it is alive and no other has finished.
            let rest = share(1);
            let rest_of_rounds = rest.iter().copied().sum::<Span>() * (turn + stay);
            meter.spend(300.0 * wins.len() as f64, rest[0].high.to_f64().log2() / -44.0)?;
            let is_decided =
                is_small(rest_of_rounds.high, &rounds) && rest.iter().zip(&wins).all(|(r, w)| is_small(r.high, w));
            if is_decided || is_stalled || lines.iter().all(Timeline::is_spent) {
                break (rest, rest_of_rounds);
            }
        };
        wins.iter_mut().zip(rest).for_each(|(win, rest)| *win = win.or_more(rest.high));
        let (never, _) = self.for_each_start(|start| self.way.chance_of(start, passage.lost(), options))?;
        let draw = of_seat.iter().fold(Number::ONE, |draw, &start| &draw * &never[start]);
        let ends = wins.iter().copied().sum::<Span>().and(draw.span().complement()).chance();
        let rounds = Some(&rounds.or_more(rest_of_rounds.high).into() / &ends);
        Ok(Seats { wins: wins.into_iter().map(Span::chance).collect(), draw, rounds })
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
