//! Rough solutions in doubles: BiCGSTAB, preconditioned by symmetric Gauss–Seidel.
//! Nothing here is trusted; [`refine`](super::refine) checks every result exactly.

use dashu_int::UBig;

use super::{Side, System};
use crate::Result;
use crate::chain::graph::Groups;
use crate::number::Real;
use crate::options::Meter;

/// `I − L − U`: the chances of moving to another state, on one side, in an order that makes U light.
#[derive(Debug)]
pub(super) struct Krylov {
    /// The state at each place.
    order: Vec<u32>,
    lower: Groups<(u32, f64)>,
    upper: Groups<(u32, f64)>,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let pairs = a_chunks.iter().zip(b_chunks);
    let lanes = pairs.fold([0.0; 8], |sums, (a, b)| std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]));
    lanes.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// `target += factor · source`.
fn add(target: &mut [f64], factor: f64, source: &[f64]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target += factor * source);
}

/// Solves `(I − terms) x = b` in place, visiting places in an order that has each one's terms ready.
fn sweep(terms: &Groups<(u32, f64)>, places: impl Iterator<Item = usize>, x: &mut [f64]) {
    for place in places {
        x[place] = terms.get(place).iter().fold(x[place], |sum, &(other, chance)| sum + chance * x[other as usize]);
    }
}

impl Krylov {
    /// `leaving` is each state's weight to other states.
    pub fn new(system: &System, side: Side, leaving: &[UBig]) -> Self {
        let order = system.components.finishing_order.clone();
        let mut place_of = vec![0; system.size];
        order.iter().enumerate().for_each(|(place, &state)| place_of[state as usize] = place);
        let (mut lower, mut upper) = (Groups::empty(), Groups::empty());
        for (place, from) in order.iter().map(|&state| state as usize).enumerate() {
            for (to, weight) in system.chain.row(from).filter(|&(to, _)| to < system.size && to != from) {
                let terms = if place_of[to] < place { &mut lower } else { &mut upper };
                terms.members.push((place_of[to] as u32, f64::ratio(&weight, &leaving[from])));
            }
            lower.push([]);
            upper.push([]);
        }
        if side == Side::Behind {
            [lower, upper] = [upper, lower].map(|rows| {
                Groups::sort(system.size, || {
                    rows.iter()
                        .zip(0..)
                        .flat_map(|(row, from)| row.iter().map(move |&(to, c)| (to as usize, (from, c))))
                })
            });
        }
        Self { order, lower, upper }
    }

    /// The preconditioned matrix times `x`, for the price of one plain product (Eisenstat):
    /// with t = (I − U)⁻¹ x, it is t + (I − L)⁻¹ (x − t).
    fn apply(&self, x: &[f64], result: &mut [f64], scratch: &mut [f64]) {
        scratch.copy_from_slice(x);
        sweep(&self.upper, (0..x.len()).rev(), scratch);
        result.iter_mut().zip(x.iter().zip(&*scratch)).for_each(|(result, (x, t))| *result = x - t);
        sweep(&self.lower, 0..x.len(), result);
        add(result, 1.0, scratch);
    }

    /// A solution whose residual is about `tolerance` times `right`, or the best found before
    /// progress stalled.
    pub fn solve(&self, right: &[f64], tolerance: f64, meter: &mut Meter) -> Result<Vec<f64>> {
        let size = right.len();
        let mut residual: Vec<f64> = self.order.iter().map(|&state| right[state as usize]).collect();
        let goal = tolerance * tolerance * dot(&residual, &residual);
        sweep(&self.lower, 0..size, &mut residual);
        let mut rng = fastrand::Rng::with_seed(0);
        let shadow: Vec<f64> = (0..size).map(|_| rng.f64()).collect();
        let [mut x, mut best, mut image, mut second, mut scratch] = [(); 5].map(|()| vec![0.0; size]);
        let (mut direction, mut alignment) = (residual.clone(), dot(&shadow, &residual));
        let first = dot(&residual, &residual);
        let (mut least, mut waited, patience) = (first, 0, 50 + 2 * size.isqrt());
        let work = 2.0 * (self.lower.members.len() + self.upper.members.len() + 10 * size) as f64;
        while least > goal && waited < patience && alignment.is_normal() {
            self.apply(&direction, &mut image, &mut scratch);
            let step = alignment / dot(&shadow, &image);
            add(&mut x, step, &direction);
            add(&mut residual, -step, &image);
            self.apply(&residual, &mut second, &mut scratch);
            let damping = dot(&second, &residual) / dot(&second, &second).max(f64::MIN_POSITIVE);
            add(&mut x, damping, &residual);
            add(&mut residual, -damping, &second);
            let (norm, next_alignment) = (dot(&residual, &residual), dot(&shadow, &residual));
            let carried = next_alignment / alignment * step / damping;
            for (direction, (residual, image)) in direction.iter_mut().zip(residual.iter().zip(&image)) {
                *direction = residual + carried * (*direction - damping * image);
            }
            (alignment, waited) = (next_alignment, waited + 1);
            if norm < least / 2.0 || norm <= goal {
                (least, waited) = (norm, 0);
                best.copy_from_slice(&x);
            }
            meter.spend(work, (least / first).ln() / (goal / first).ln())?;
        }
        sweep(&self.upper, (0..size).rev(), &mut best);
        self.order.iter().zip(best).for_each(|(&state, value)| x[state as usize] = value);
        Ok(x)
    }
}
