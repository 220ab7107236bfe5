//! When a reversible chain leaves stepping for [`Reversible`], and how its questions then go.

use std::cell::OnceCell;

use super::Odds;
use super::mode::Rivals;
use crate::chain::LiveChain;
use crate::number::{Float128, Interval};
use crate::solve::step::chebyshev::{Probe, Reversible, Series};
use crate::solve::step::timeline::Timeline;
use crate::{Method, Options, Precision, Result, cost, limits, unless_too_large};

/// Watches a timeline, which may yet end or settle long before an expansion would be done.
pub(super) struct Diffusion<'a> {
    odds: &'a Odds,
    live_chain: &'a LiveChain,
    start: usize,
    /// The last turn that will be asked about, if that is known.
    last: Option<u64>,
    /// The expansion, with the turn that it must get to.
    plan: OnceCell<Option<(Reversible<'a>, f64)>>,
}

impl<'a> Diffusion<'a> {
    pub fn new(odds: &'a Odds, live_chain: &'a LiveChain, start: usize, last: Option<u64>) -> Self {
        Self {
            odds,
            live_chain,
            start,
            last,
            plan: OnceCell::new(),
        }
    }

    /// Steps on until the expansion is [due](Self::due), or until `advance` finds no more need to.
    /// That is told the turn at which to stop.
    pub fn wait(
        &self,
        timeline: &mut Timeline,
        advance: impl Fn(&mut Timeline, u64) -> Result<bool>,
    ) -> Result<Option<&Reversible<'a>>> {
        let mut stop = timeline.turn();
        while advance(timeline, stop)? {
            if let Some(reversible) = self.due(timeline)? {
                return Ok(Some(reversible));
            }
            stop += 32 + stop / 8;
        }
        Ok(None)
    }

    /// The same on the way to `turn`.
    pub fn wait_for(&self, timeline: &mut Timeline, turn: u64) -> Result<Option<&Reversible<'a>>> {
        self.wait(timeline, |timeline, stop| {
            let is_early = stop < turn && !timeline.has_settled();
            if is_early {
                timeline.finished_by(stop)?;
            }
            Ok(is_early && timeline.turn() == stop)
        })
    }

    /// The expansion, once stepping has had its share of the work.
    pub fn due(&self, timeline: &Timeline) -> Result<Option<&Reversible<'a>>> {
        let options = &self.odds.options;
        let is_slow = timeline.spent()
            > cost::step::before_balancing(self.live_chain.chain.edges())
            && !timeline.has_settled();
        if !options.takes(Method::Chebyshev, is_slow) {
            return Ok(None);
        }
        if self.plan.get().is_none() {
            _ = self.plan.set(unless_too_large(self.make_plan())?.flatten());
        }
        let Some(Some((reversible, last))) = self.plan.get() else {
            return Ok(None);
        };
        let work = reversible.work(*last);
        let stepping = timeline.spent() * (last / timeline.turn() as f64 - 1.0);
        let is_quicker = timeline.spent() > work / 8.0 && stepping > work;
        Ok(options
            .takes(Method::Chebyshev, is_quicker)
            .then_some(reversible))
    }

    fn make_plan(&self) -> Result<Option<(Reversible<'a>, f64)>> {
        let edges = self.live_chain.chain.edges();
        let bytes = cost::system_bytes(self.live_chain.len(), edges);
        self.odds.options.afford(0.0, bytes)?;
        let Some(reversible) = Reversible::new(self.live_chain, self.start) else {
            return Ok(None);
        };
        let last = match self.last {
            Some(last) => last as f64,
            // Quantiles and the mode are seldom far past the mean.
            None => {
                let mean = self.odds.with(Precision::Approximate).mean_if_reached()?;
                mean.map_or(0.0, |mean| 2.0 * mean.to_f64())
            }
        };
        Ok(Some((reversible, last)))
    }
}

/// The least turn after `short` by which the chance of having `finished` reaches `level`, unless
/// bounds cannot tell. By `short` it surely does not.
pub(super) fn quantile(
    finished: &mut Series,
    level: Interval,
    mut short: u64,
) -> Result<Option<u64>> {
    let tells = |chance: Interval| chance.high < level.low || chance.low >= level.high;
    let mut enough = None;
    while enough != Some(short + 1) {
        let turn = enough.map_or(short + short / 2 + 1, |enough| short.midpoint(enough));
        let chance = finished.bounds(Probe::Start, turn, tells)?;
        if !tells(chance) || turn > limits::TURNS {
            return Ok(None);
        } else if chance.high < level.low {
            short = turn;
        } else {
            enough = Some(turn);
        }
    }
    Ok(enough)
}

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
