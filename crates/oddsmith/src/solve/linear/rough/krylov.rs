//! BiCGSTAB, preconditioned by symmetric Gauss–Seidel.

use super::moves::Split;
use super::vectors::{add, dot};
use crate::Result;
use crate::options::Meter;

/// The preconditioned matrix times `x`, for the price of one plain product (Eisenstat):
/// with t = (I − U)⁻¹ x, it is t + (I − L)⁻¹ (x − t).
fn apply(split: &Split, x: &[f64], result: &mut [f64], scratch: &mut [f64]) {
    scratch.copy_from_slice(x);
    split.sweep_down(scratch);
    result
        .iter_mut()
        .zip(x.iter().zip(&*scratch))
        .for_each(|(result, (x, t))| *result = x - t);
    split.sweep_up(result);
    add(result, 1.0, scratch);
}

/// See [`Rough::solve`](super::Rough::solve). Gives `None` once `gives_up` says so, which is told
/// the rounds so far and the digits that they have gained.
pub(super) fn solve(
    split: &Split,
    right: &[f64],
    tolerance: f64,
    gives_up: impl Fn(f64, f64) -> bool,
    meter: &mut Meter,
) -> Result<Option<Vec<f64>>> {
    let size = right.len();
    let mut residual = right.to_vec();
    let goal = tolerance * tolerance * dot(right, right);
    split.sweep_up(&mut residual);
    let mut rng = fastrand::Rng::with_seed(0);
    let shadow: Vec<f64> = (0..size).map(|_| rng.f64()).collect();
    let [mut x, mut best, mut image, mut second, mut scratch] = [(); 5].map(|()| vec![0.0; size]);
    let mut direction = residual.clone();
    let mut alignment = dot(&shadow, &residual);
    let first = dot(&residual, &residual);
    let mut least = first;
    let mut rounds = 0;
    let mut last_gain = 0;
    while least > goal && rounds < last_gain + 50 + 2 * size.isqrt() && alignment.is_normal() {
        if gives_up(rounds as f64, (first / least).log10() / 2.0) {
            return Ok(None);
        }
        apply(split, &direction, &mut image, &mut scratch);
        let step = alignment / dot(&shadow, &image);
        add(&mut x, step, &direction);
        add(&mut residual, -step, &image);
        apply(split, &residual, &mut second, &mut scratch);
        let damping = dot(&second, &residual) / dot(&second, &second).max(f64::MIN_POSITIVE);
        add(&mut x, damping, &residual);
        add(&mut residual, -damping, &second);
        let norm = dot(&residual, &residual);
        let next_alignment = dot(&shadow, &residual);
        let carried = next_alignment / alignment * step / damping;
        for (direction, (residual, image)) in direction.iter_mut().zip(residual.iter().zip(&image))
        {
            *direction = residual + carried * (*direction - damping * image);
        }
        alignment = next_alignment;
        rounds += 1;
        if norm < least / 2.0 || norm <= goal {
            least = norm;
            last_gain = rounds;
            best.copy_from_slice(&x);
        }
        meter.spend(
            split.round_work(),
            (least / first).ln() / (goal / first).ln(),
        )?;
    }
    split.sweep_down(&mut best);
    Ok(Some(best))
}
