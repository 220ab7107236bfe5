//! The mode of a reversible chain, from the chances of a few hundred turns.

use super::mode::Rivals;
use crate::number::{Float128, Interval};
use crate::solve::step::chebyshev::{Probe, Reversible, Series};
use crate::{Options, Result};

/// The chance f(n) of arriving on turn n + 1, which is a sum of terms c xⁿ over the spectrum.
///
/// By Cauchy and Schwarz, Σ|c| xᵐ for an even m is at most the *norm* √(Pᵐ(start, start) ·
/// Σ π g · Pᵐ g), where g is each state's chance of arriving at once. That bounds f on all later
/// turns. It also bounds how f bends, so that a few values bound those between them.
struct Arrivals<'a> {
    series: Series<'a>,
    rivals: Rivals,
    /// Some even m in ascending order, each with its norm.
    norms: Vec<(u64, f64)>,
}

/// An n and an upper bound on f(n).
type Point = (u64, Float128);

/// More than the roundings of a few operations on doubles.
const SAFETY: f64 = 1.001;

impl Arrivals<'_> {
    fn point(&mut self, n: u64) -> Result<Point> {
        let best = self.rivals.best();
        let chance = self
            .series
            .bounds(Probe::Start, n, |chance| chance.high < best)?;
        self.rivals.offer(n + 1, chance);
        Ok((n, chance.high))
    }

    /// Whether an n between two others, all of one parity, may be the mode's.
    ///
    /// From n = m + 2j on, a second difference multiplies each term by at most yʲ (1 − y)² for
    /// y = x², which is below 4 / (j + 2)². Over w steps, f then rises above its chord by at most
    /// w² / 8 times that.
    fn is_open(&self, [(low, first), (high, second)]: [Point; 2]) -> bool {
        let earlier = self.norms.iter().take_while(|&&(m, _)| m <= low);
        let bends = earlier.map(|&(m, norm)| 4.0 * norm / (((low - m) / 2 + 2) as f64).powi(2));
        let steps = (high - low) / 2;
        let rise = (steps as f64).powi(2) / 8.0 * bends.fold(f64::MAX, f64::min) * SAFETY;
        steps > 1 && (first.max(second) + Float128::from_f64(rise)).raised() >= self.rivals.best()
    }
}

/// The candidates for the mode by branch and bound, unless its chance is lost in the roundings.
pub(super) fn likeliest_turns(chain: &Reversible, options: &Options) -> Result<Option<Rivals>> {
    let mut returns = chain.returns(options);
    let (series, factor) = chain.arrivals(options);
    let mut arrivals = Arrivals {
        series,
        rivals: Rivals::new(),
        norms: Vec::new(),
    };
    let is_known = |value: Interval| value.high.minus(value.low) < value.low;
    let mut grid = Vec::new();
    let mut m = 0;
    loop {
        grid.push([arrivals.point(m)?, arrivals.point(m + 1)?]);
        let stays = returns.bounds(Probe::Start, m, is_known)?;
        let leaves = arrivals.series.bounds(Probe::Exits, m, is_known)?;
        let norm = (stays.high * leaves.high * factor).to_f64().sqrt() * SAFETY;
        arrivals.norms.push((m, norm));
        if Float128::from_f64(norm) < arrivals.rivals.best() {
            break;
        } else if !is_known(stays) || !is_known(leaves) {
            return Ok(None);
        }
        m += 2 + m / 8 * 2;
    }
    let gaps = |[a, b]: &[[Point; 2]; 2]| [[a[0], b[0]], [a[1], b[1]]];
    let mut open = Vec::from_iter(grid.array_windows().flat_map(gaps));
    while !open.is_empty() {
        if open.len() > Rivals::MOST {
            return Ok(None);
        }
        for [low, high] in std::mem::take(&mut open) {
            if arrivals.is_open([low, high]) {
                let middle = arrivals.point(low.0 + (high.0 - low.0) / 4 * 2)?;
                open.extend([[low, middle], [middle, high]]);
            }
        }
    }
    Ok(arrivals.rivals.completed())
}
