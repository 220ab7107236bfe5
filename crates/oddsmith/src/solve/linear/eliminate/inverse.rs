//! The diagonal of the inverse, from the factors.

use super::{Factors, Floats128};
use crate::number::Float128;
use crate::options::Meter;
use crate::solve::linear::equations::Term;
use crate::{Options, Result, cost, parallel};

impl Factors<Floats128> {
    /// The diagonal of the inverse Z, by state, for about the work of factoring (Takahashi).
    ///
    /// Going back through the pivots, Z = P⁻¹ + U Z on and above the diagonal and Z = Z L below it.
    /// These only ever call for Z[to, from] where the factors hold a term from → to.
    pub fn inverse_diagonal(&self, options: &Options) -> Result<Vec<Float128>> {
        let factors = [
            &self.ahead[2],
            &self.behind.get_or_init(|| self.transposed())[2],
        ];
        let pivots = &self.pivots.members;
        // By state: the entries of Z that face the terms of its row of U, and of its column of L.
        let mut facing = [(); 2].map(|()| vec![Vec::<Term<Float128>>::new(); pivots.len()]);
        let mut diagonal = vec![Float128::ZERO; pivots.len()];
        let mut meter = Meter::new(options, "inverting");
        let mut slots = [(); 2].map(|()| vec![usize::MAX; pivots.len()]);
        for (
            place,
            &Term {
                state: pivot,
                value,
            },
        ) in pivots.iter().enumerate().rev()
        {
            let lines = factors.map(|terms| terms.get(place));
            for (line, slots) in lines.iter().zip(&mut slots) {
                line.iter()
                    .enumerate()
                    .for_each(|(slot, term)| slots[term.state as usize] = slot);
            }
            // Each pair of a term of the row and one of the column is found from its earlier state.
            let pairs = |own: usize| {
                let mut sums = lines.map(|line| vec![Float128::ZERO; line.len()]);
                let other = 1 - own;
                for (slot, &Term { state, value }) in lines[own].iter().enumerate() {
                    let itself = (own == 0).then_some(Term {
                        state,
                        value: diagonal[state as usize],
                    });
                    for known in facing[other][state as usize].iter().chain(&itself) {
                        let partner = slots[other][known.state as usize];
                        let Some(term) = lines[other].get(partner) else {
                            continue;
                        };
                        sums[own][slot] = sums[own][slot] + known.value * term.value;
                        sums[other][partner] = sums[other][partner] + known.value * value;
                    }
                }
                sums
            };
            let work = cost::linear::inverse_pivot(lines[0].len(), lines[1].len());
            let (first, second) = parallel::join(work, || pairs(0), || pairs(1));
            for side in 0..2 {
                let sums = lines[side]
                    .iter()
                    .zip(first[side].iter().zip(&second[side]));
                facing[side][pivot as usize] = sums
                    .map(|(&term, (&a, &b))| Term {
                        value: a + b,
                        ..term
                    })
                    .collect();
                lines[side]
                    .iter()
                    .for_each(|term| slots[side][term.state as usize] = usize::MAX);
            }
            let returns = lines[0].iter().zip(&facing[0][pivot as usize]);
            diagonal[pivot as usize] =
                returns.fold(value, |sum, (term, back)| sum + term.value * back.value);
            meter.spend(work, 0.0)?;
        }
        Ok(diagonal)
    }
}
