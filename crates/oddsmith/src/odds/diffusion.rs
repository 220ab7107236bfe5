//! When a reversible chain leaves stepping for its [expansion](Reversible).

use std::cell::OnceCell;

use super::Odds;
use crate::chain::LiveChain;
use crate::solve::step::chebyshev::Reversible;
use crate::solve::step::timeline::Timeline;
use crate::{Method, Precision, Result, cost, unless_too_large};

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
