//! Exact outcomes: of games that must end in time, and of two players.

use dashu_int::ops::BitTest;
use dashu_int::{IBig, UBig};

use super::{Contest, Seats, others};
use crate::solve::step::counts::Counter;
use crate::solve::step::recurrence::Recurrence;
use crate::{Fraction, Number, Options, Precision, Result, cost};

impl Contest {
    /// The work of [`Self::exact_rounds`].
    pub(super) fn summing_work(&self, counter: &Counter, last: u64) -> f64 {
        counter.distribution_work(last) * cost::step::combining(self.of_seat.len())
    }

    /// Each seat's chance of winning by round `last`, and the chance that the game ends in round 0,
    /// 1, ... `last`.
    pub(super) fn exact_rounds(
        &self,
        counter: &Counter,
        last: u64,
        options: &Options,
    ) -> Result<[Vec<Fraction>; 2]> {
        options.afford(self.summing_work(counter, last), 0.0)?;
        let chances = self.each(|entrant| counter.distribution(entrant.start, last, options))?;
        let mut wins = vec![Fraction::ZERO; self.of_seat.len()];
        let mut playing = vec![Fraction::ONE; self.of_seat.len()];
        let mut ends = vec![Fraction::ZERO; last as usize + 1];
        for (round, end) in ends.iter_mut().enumerate().skip(1) {
            options.report("summing", round as f64 / last as f64)?;
            let before = playing.clone();
            let arrived =
                Vec::from_iter(self.of_seat.iter().map(|&entrant| &chances[entrant][round]));
            playing
                .iter_mut()
                .zip(&arrived)
                .for_each(|(playing, &arrived)| *playing = &*playing - arrived);
            for (seat, others) in others(&playing, &before, Fraction::ONE, |a, b| a * b)
                .into_iter()
                .enumerate()
            {
                let win = &others * arrived[seat];
                wins[seat] = &wins[seat] + &win;
                *end = &*end + &win;
            }
        }
        Ok([wins, ends])
    }

    /// Exactly, when nobody wins after round `last`.
    pub(super) fn by_distributions(
        &self,
        counter: &Counter,
        last: u64,
        options: &Options,
    ) -> Result<Seats> {
        let [wins, ends] = self.exact_rounds(counter, last, options)?;
        let reach: Fraction = wins.iter().sum();
        Ok(Seats {
            wins: wins.into_iter().map(Number::Exact).collect(),
            draw: (&Fraction::ONE - &reach).into(),
            rounds: Some((&moment(&ends, 1) / &reach).into()),
        })
    }

    /// Exactly, for two, unless that is too slow to choose unasked.
    ///
    /// Let a(t) be a player's chance of finishing after turn t, and n that of never finishing. The
    /// first seat wins with Σ f₁(t + 1) (a₂(t) + n₂), and the game ends after round t with
    /// a₁a₂ + a₁n₂ + n₁a₂. Both sums of products come from the recurrence of f.
    pub(super) fn by_recurrence(
        &self,
        counter: &Counter,
        options: &Options,
    ) -> Result<Option<Seats>> {
        let length = 2 * self.live_chain.len() + 4;
        let of_seat = &self.of_seat;
        let Some(base) = counter.denominator() else {
            return Ok(None);
        };
        options.afford(counter.recurrence_work(), 0.0)?;
        let counts = self.each(|entrant| counter.arrivals(entrant.start, length, options))?;
        let recurrence = Recurrence::find(
            &Vec::from_iter(counts.iter().map(|counts| &counts[1..])),
            options,
        )?;
        if !options.prefers_exact(recurrence.summing_work(base)) {
            return Ok(None);
        }
        options.afford(recurrence.summing_work(base), 0.0)?;
        let exact = |number: Number| number.exact().cloned().expect("an exact and finite answer");
        let alone = self.each(|entrant| {
            let alone = entrant.alone.under(&options.with(Precision::Exact));
            let reach = exact(alone.reach()?);
            Ok((
                &alone.mean_if_reached()?.map_or(Fraction::ZERO, exact) * &reach,
                reach,
            ))
        })?;
        // a(t), as whole numbers over base^t and the denominator of the reach.
        let later = |(counts, (_, reach)): (&Vec<UBig>, &(Fraction, Fraction))| {
            let step = |later: &mut IBig, count: &UBig| {
                Some(std::mem::replace(
                    later,
                    &*later * base - count * reach.denominator(),
                ))
            };
            counts[1..]
                .iter()
                .scan(reach.numerator().clone(), step)
                .collect()
        };
        let mut sequences: Vec<Vec<IBig>> = counts.iter().zip(&alone).map(later).collect();
        sequences.push(
            counts[0][1..]
                .iter()
                .map(|count| count.clone().into())
                .collect(),
        );
        let (length_1, reach_1) = &alone[0];
        let (length_2, reach_2) = &alone[of_seat[1]];
        let scales = [base, reach_1.denominator()].map(|scale| scale * reach_2.denominator());
        // The first sum is at most 1, and the second at most Σ a₁.
        let size_bits =
            (&scales[0] + &scales[1] * length_1.numerator() / length_1.denominator()).bit_len() + 1;
        let pairs = [(counts.len(), of_seat[1]), (0, of_seat[1])];
        let sums = recurrence.product_sums(&sequences, &pairs, (base, size_bits), options)?;
        let [ahead, both] = [0, 1].map(|pair| &sums[pair] / &scales[pair].clone().into());

        let [never_1, never_2] = [reach_1, reach_2].map(|reach| &Fraction::ONE - reach);
        let first = &ahead + &(reach_1 * &never_2);
        let draw = &never_1 * &never_2;
        let ends = &Fraction::ONE - &draw;
        let rounds = &[both, length_1 * &never_2, length_2 * &never_1]
            .iter()
            .sum::<Fraction>()
            / &ends;
        let wins = vec![first.clone().into(), (&ends - &first).into()];
        Ok(Some(Seats {
            wins,
            draw: draw.into(),
            rounds: Some(rounds.into()),
        }))
    }
}

/// The sum of each round to a `power`, times its chance.
pub(super) fn moment(chances: &[Fraction], power: usize) -> Fraction {
    let term = |(round, chance): (usize, &Fraction)| chance * &UBig::from(round).pow(power).into();
    chances
        .iter()
        .enumerate()
        .map(term)
        .fold(Fraction::ZERO, |sum, term| &sum + &term)
}
