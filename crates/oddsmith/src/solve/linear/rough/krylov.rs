//! BiCGSTAB, preconditioned by Gauss–Seidel.

use super::sweep::Sweeps;
use super::vectors::{add, dot};
use crate::Result;
use crate::options::Meter;
use crate::solve::linear::equations::Side;

/// The shadow residual repeats after this many random entries, to save its memory.
const SHADOW: usize = 4093;
/// A solve that is over in this many rounds has not wandered, and need not keep its best iterate.
const STEADY_ROUNDS: usize = 40;

/// See [`Rough::solve`](super::Rough::solve). Gives `None` once `gives_up` says so, which is told
/// the rounds so far and the digits that they have gained.
pub(super) fn solve(
    sweeps: &Sweeps,
    side: Side,
    right: Vec<f64>,
    tolerance: f64,
    gives_up: impl Fn(f64, f64) -> bool,
    meter: &mut Meter,
) -> Result<Option<Vec<f64>>> {
    let size = sweeps.size();
    let goal = tolerance * side.norm(&right);
    let [mut residual, mut image, mut second] = [(); 3].map(|()| vec![0.0; sweeps.padded_size()]);
    match side {
        Side::Ahead => sweeps.gather(&mut residual, |state, onward| right[state] + onward),
        Side::Behind => residual[..size].copy_from_slice(&right),
    }
    // These vectors are the peak of a large job's memory, so this one serves twice.
    let mut x = right;
    x.clear();
    x.resize(sweeps.padded_size(), 0.0);
    let mut rng = fastrand::Rng::with_seed(0);
    let shadow: Vec<f64> = (0..SHADOW.min(residual.len())).map(|_| rng.f64()).collect();
    let aligned = |vector: &[f64]| -> f64 {
        let parts = vector.chunks(SHADOW);
        parts.map(|part| dot(part, &shadow[..part.len()])).sum()
    };
    let mut direction = residual.clone();
    let mut alignment = aligned(&residual);
    let mut best = None;
    let first = side.norm(&residual);
    let mut least = first;
    let mut rounds = 0;
    let mut last_gain = 0;
    while least > goal && rounds < last_gain + 50 + 2 * size.isqrt() && alignment.is_normal() {
        if gives_up(rounds as f64, (first / least).log10()) {
            return Ok(None);
        }
        sweeps.apply(side, &direction, &mut image);
        let step = alignment / aligned(&image);
        add(&mut residual, -step, &image);
        sweeps.apply(side, &residual, &mut second);
        let damping = dot(&second, &residual) / dot(&second, &second).max(f64::MIN_POSITIVE);
        if !(step * damping).is_finite() {
            break;
        }
        let changes = direction.iter().zip(&second);
        for ((x, residual), (direction, second)) in x.iter_mut().zip(&mut residual).zip(changes) {
            *x += step * direction + damping * *residual;
            *residual -= damping * second;
        }
        let norm = side.norm(&residual);
        let next_alignment = aligned(&residual);
        let carried = next_alignment / alignment * step / damping;
        for (direction, (residual, image)) in direction.iter_mut().zip(residual.iter().zip(&image))
        {
            *direction = residual + carried * (*direction - damping * image);
        }
        alignment = next_alignment;
        rounds += 1;
        if norm < 0.7 * least || norm <= goal {
            least = norm;
            last_gain = rounds;
            best = (rounds > STEADY_ROUNDS).then(|| x.clone());
        }
        let done = (least / first).ln() / (goal / first).ln();
        meter.spend(sweeps.round_work(), done)?;
    }
    let mut x = best.unwrap_or(x);
    if side == Side::Behind {
        sweeps.scatter(&mut x, |state, passed| image[state] = passed);
        x = image;
    }
    x.truncate(size);
    Ok(Some(x))
}
