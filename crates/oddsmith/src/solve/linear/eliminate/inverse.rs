//! The diagonal of the inverse, from the factors.

use super::{Factors, WideFloats};
use crate::number::{Real, Wide};
use crate::options::Meter;
use crate::solve::linear::Term;
use crate::{Options, Result, parallel};

impl Factors<WideFloats> {
    /// The diagonal of the inverse Z, by state, for about the work of factoring (Takahashi).
    ///
    /// Going back through the pivots, Z = P⁻¹ + U Z on and above the diagonal and Z = Z L below it.
    /// These only ever call for Z[to, from] where the factors hold a term from → to.
    pub fn inverse_diagonal(&self, options: &Options) -> Result<Vec<Wide>> {
        let (factors, pivots) =
            ([&self.ahead[2], &self.behind.get_or_init(|| self.transposed())[2]], &self.pivots.members);
        // By state: the entries of Z that face the terms of its row of U, and of its column of L.
        let mut facing = [(); 2].map(|()| vec![Vec::<Term<Wide>>::new(); pivots.len()]);
        let (mut diagonal, mut meter) = (vec![Wide::ZERO; pivots.len()], Meter::new(options, "inverting"));
        let mut slots = [(); 2].map(|()| vec![usize::MAX; pivots.len()]);
        for (place, &Term { state: pivot, value }) in pivots.iter().enumerate().rev() {
            let lines = factors.map(|terms| terms.get(place));
            for (line, slots) in lines.iter().zip(&mut slots) {
                line.iter().enumerate().for_each(|(slot, term)| slots[term.state as usize] = slot);
            }
            // Each pair of a term of the row and one of the column is found from its earlier state.
            let pairs = |own: usize| {
                let (mut sums, other) = (lines.map(|line| vec![Wide::ZERO; line.len()]), 1 - own);
                for (slot, &Term { state, value }) in lines[own].iter().enumerate() {
                    let itself = (own == 0).then_some(Term { state, value: diagonal[state as usize] });
                    for known in facing[other][state as usize].iter().chain(&itself) {
                        let partner = slots[other][known.state as usize];
                        let Some(term) = lines[other].get(partner) else { continue };
                        sums[own][slot] = sums[own][slot] + known.value * term.value;
                        sums[other][partner] = sums[other][partner] + known.value * value;
                    }
                }
                sums
            };
            let work = 2.0 * Wide::WORK * ((lines[0].len() + 4) * (lines[1].len() + 4)) as f64;
            let (first, second) = parallel::join(work, || pairs(0), || pairs(1));
            for side in 0..2 {
                let sums = lines[side].iter().zip(first[side].iter().zip(&second[side]));
                facing[side][pivot as usize] = sums.map(|(&term, (&a, &b))| Term { value: a + b, ..term }).collect();
                lines[side].iter().for_each(|term| slots[side][term.state as usize] = usize::MAX);
            }
            let returns = lines[0].iter().zip(&facing[0][pivot as usize]);
            diagonal[pivot as usize] = returns.fold(value, |sum, (term, back)| sum + term.value * back.value);
            meter.spend(work, 0.0)?;
        }
        Ok(diagonal)
    }
}
