//! Exact outcomes: of games that must end in time, and of two players.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use super::{Field, Seats, others};
use crate::solve::step::counts::Counter;
use crate::solve::step::recurrence::Recurrence;
use crate::{Fraction, Number, Precision, Result};

impl Field<'_> {
    /// Exactly, when nobody finishes after turn `last`.
    pub(super) fn by_distributions(&self, counter: &Counter, last: u64) -> Result<Seats> {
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
    pub(super) fn by_recurrence(&self, counter: &Counter) -> Result<Option<Seats>> {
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
}
