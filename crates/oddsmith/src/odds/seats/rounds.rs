//! Bounds on the outcome, round by round, until what is still undecided no longer matters.

use super::{Field, Seats, others};
use crate::number::{Span, Wide};
use crate::options::Meter;
use crate::solve::step::timeline::{Effort, Part, Timeline};
use crate::{Number, Result};

/// Sums over some rounds.
#[derive(Clone)]
struct Tally {
    wins: Vec<Span>,
    /// Each round's number times its chance of being the last.
    rounds: Span,
    count: usize,
}

fn whole(number: u64) -> Span {
    Span::point(Wide::scaled(&number.into(), 0))
}

impl Tally {
    fn add(&mut self, won: &[Span], round: Span) {
        self.wins.iter_mut().zip(won).for_each(|(sum, &won)| *sum = *sum + won);
        self.rounds = self.rounds + won.iter().copied().sum::<Span>() * round;
        self.count += 1;
    }

    /// Adds `block` again and again, shrunk by ρ each time. `series` is Σρᵏ = s, and Σkρᵏ = s(1 + s).
    fn add_repeats(&mut self, block: &Self, series: Span) {
        self.wins.iter_mut().zip(&block.wins).for_each(|(sum, &won)| *sum = *sum + won * series);
        let delay = block.wins.iter().copied().sum::<Span>() * whole(block.count as u64) * (Span::ONE + series);
        self.rounds = self.rounds + (block.rounds + delay) * series;
    }
}

/// Once all `players` have settled: a number of rounds, and the factor by which so many shrink
/// the chance that all are alive.
fn decay<'a>(players: impl Iterator<Item = &'a Timeline<'a>>) -> Option<(usize, Span)> {
    let each: Vec<(usize, Span)> = players.map(Timeline::decay).collect::<Option<_>>()?;
    // Each has settled with period 1, the passage's own, or twice that.
    let period = each.iter().map(|&(period, _)| period).max()?;
    let factors = each.into_iter().flat_map(|(own, factor)| std::iter::repeat_n(factor, period / own));
    Some((period, factors.fold(Span::ONE, |all, factor| all * factor)))
}

impl Field<'_> {
    pub(super) fn by_stepping(&self, effort: Effort) -> Result<Seats> {
        let (passage, options) = (&self.way.passage, &self.odds.options);
        let (mut lines, of_seat) = self.for_each_start(|start| Ok(Timeline::new(passage, start, effort, options)))?;
        let mut tally = Tally { wins: vec![Span::ZERO; of_seat.len()], rounds: Span::ZERO, count: 0 };
        let (mut block, mut playing) = (tally.clone(), vec![Span::ONE; of_seat.len()]);
        let (stay, leaks) = (Span::point(self.way.longest_stay(options)?), passage.leaks());
        let is_small =
            |rest: Span, sum: Span| rest.high <= sum.high.minus(sum.low).max(sum.low * Wide::power_of_two(-44));
        let mut meter = Meter::new(options, "playing rounds");
        let (rest, rest_of_rounds) = loop {
            let decay = decay(of_seat.iter().map(|&line| &lines[line]));
            lines.iter_mut().try_for_each(Timeline::step)?;
            let parts = |line: &Timeline| [Part::Arrived, Part::Alive, Part::Lost].map(|part| line.bounds(part));
            let parts: Vec<[Span; 3]> = lines.iter().map(parts).collect();
            let now = of_seat.iter().map(|&line| parts[line][1] + parts[line][2]).collect();
            let before = std::mem::replace(&mut playing, now);
            let others = others(&playing, &before, Span::ONE, |&a, &b| a * b);
            // A seat can win only if no other has finished.
            let [won, rest] = [0, 1].map(|part| {
                Vec::from_iter(of_seat.iter().zip(&others).map(|(&line, &others)| parts[line][part] * others))
            });
            let round = whole(lines[0].turn());
            tally.add(&won, round);

            let (rest_of_rounds, mut is_stalled) = (rest.iter().copied().sum::<Span>() * (round + stay), false);
            if let Some((period, factor)) = decay {
                block.add(&won, round);
                match factor.geometric_sum() {
                    // Rounding hides the decay, so this takes more effort.
                    None => is_stalled = true,
                    // Every round must be played, so a very slow game is refused now.
                    Some(series) if leaks => {
                        options.afford(300.0 * period as f64 * (rest[0].low * series.low).to_f64(), 0.0)?;
                    }
                    // Only what was dropped is missing from the repeats.
                    Some(series) if block.count == period => {
                        tally.add_repeats(&block, series);
                        let dropped: Span = of_seat.iter().map(|&line| Span::point(lines[line].dropped())).sum();
                        break (vec![dropped; rest.len()], dropped * (round + stay));
                    }
                    Some(_) => {}
                }
            }
            meter.spend(300.0 * rest.len() as f64, rest[0].high.to_f64().log2() / -44.0)?;
            let is_decided = is_small(rest_of_rounds, tally.rounds)
                && rest.iter().zip(&tally.wins).all(|(&rest, &won)| is_small(rest, won));
            if is_decided || is_stalled || lines.iter().all(Timeline::is_spent) {
                break (rest, rest_of_rounds);
            }
        };
        let wins: Vec<Span> = tally.wins.iter().zip(rest).map(|(win, rest)| win.or_more(rest.high)).collect();
        let (never, _) = self.for_each_start(|start| self.way.chance_of(start, passage.lost(), options))?;
        let draw = of_seat.iter().fold(Number::ONE, |draw, &start| &draw * &never[start]);
        let ends = wins.iter().copied().sum::<Span>().and(draw.span().complement()).chance();
        let rounds = Some(&tally.rounds.or_more(rest_of_rounds.high).into() / &ends);
        Ok(Seats { wins: wins.into_iter().map(Span::chance).collect(), draw, rounds })
    }
}
