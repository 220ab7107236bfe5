//! Proven bounds on where a live chain stands, turn by turn.

use std::mem::replace;

use super::effort::Effort;
use super::error_bound::DEEP_FLOOR;
use super::mass::Mass;
use super::powers::MatrixPowers;
use super::propagation::{Propagation, Settled, TURNS_PER_TRIM};
use crate::chain::LiveChain;
use crate::number::{Float128, Interval};
use crate::options::Meter;
use crate::{Error, Method, Options, Result, cost, limits};

enum Engine {
    Doubles(Propagation<f64>),
    Quads(Propagation<Float128>),
    MatrixPowers(MatrixPowers),
}

/// Runs the same code on a propagation of either float.
macro_rules! either {
    ($engine:expr, $propagation:ident => $flowing:expr, $powers:pat => $leaping:expr) => {
        match $engine {
            Engine::Doubles($propagation) => $flowing,
            Engine::Quads($propagation) => $flowing,
            Engine::MatrixPowers($powers) => $leaping,
        }
    };
}

pub(crate) struct Timeline<'a> {
    live_chain: &'a LiveChain,
    engine: Engine,
    /// The doubles that the engine took over from, when they settled.
    settled: Option<Propagation<f64>>,
    turn: u64,
    /// The turn on which to look again whether the propagation has settled.
    next_look: u64,
    meter: Meter<'a>,
    /// The last turn that will be asked about, if that is known.
    last: Option<u64>,
    /// The share of the job that is done, for the watcher.
    done: f64,
}

impl<'a> Timeline<'a> {
    /// The most live states whose dense matrix is squared.
    const DENSE_STATES: usize = 600;

    /// Turn 0, on the live state `start`.
    pub fn new(
        live_chain: &'a LiveChain,
        start: usize,
        effort: Effort,
        options: &'a Options,
    ) -> Self {
        options.log(Method::Stepping);
        let engine = match effort {
            Effort::Quick => Engine::Doubles(Propagation::new(live_chain, start, -100)),
            Effort::Deep => Engine::Doubles(Propagation::new(live_chain, start, DEEP_FLOOR)),
            Effort::Precise => Engine::Quads(Propagation::new(live_chain, start, -160)),
            Effort::Utmost => Engine::Quads(Propagation::new(live_chain, start, 4 * DEEP_FLOOR)),
        };
        Self {
            live_chain,
            engine,
            settled: None,
            turn: 0,
            next_look: TURNS_PER_TRIM,
            meter: Meter::new(options, "stepping"),
            last: None,
            done: 0.0,
        }
    }

    /// Tells it the last turn that will be asked about.
    pub fn until(self, last: u64) -> Self {
        Self {
            last: Some(last),
            ..self
        }
    }

    pub fn turn(&self) -> u64 {
        self.turn
    }

    /// Whether it has left stepping for powers of a matrix.
    pub fn has_settled(&self) -> bool {
        matches!(self.engine, Engine::MatrixPowers(_))
    }

    /// Where it stood, if it has settled in doubles.
    pub fn settled(&self) -> Option<Settled> {
        self.settled.as_ref().map(Propagation::standing)
    }

    /// Whether any chance that has not shown by now is being dropped.
    pub fn is_late(&self) -> bool {
        self.has_settled() || self.turn > 1000 * self.live_chain.len() as u64
    }

    /// Whether all that was alive has ended or been dropped, so that going on tells no more.
    pub fn is_spent(&self) -> bool {
        either!(&self.engine, propagation => propagation.is_spent(), powers => {
            powers.snapshot.value(Mass::Alive).is_zero()
        })
    }

    pub fn bounds(&self, part: Mass) -> Interval {
        either!(&self.engine, propagation => {
            propagation.error_bound().bounds(propagation.value(part))
        }, powers => powers.snapshot.bounds(part))
    }

    /// Once it has settled: a number of turns, and the factor by which so many shrink every live
    /// chance.
    pub fn decay(&self) -> Option<(usize, Interval)> {
        either!(&self.engine, _propagation => None, powers => powers.decay)
    }

    /// A bound on the chance of all the paths that are no longer followed.
    pub fn dropped(&self) -> Float128 {
        let error = either!(&self.engine, propagation => propagation.error_bound(), powers => {
            powers.snapshot.error_bound
        });
        error.bounds(Float128::ZERO).high
    }

    /// A bound on the chance of arriving on any one later turn, or `None` if the errors of a
    /// settled propagation outgrow its decay, so that going on would not lower the bound.
    ///
    /// `weights`, if given, are at least the chance of ever arriving over each state's expected
    /// visits u. A step shrinks u in every state, so chances below c · u stay so, and what arrives
    /// from them on one turn is at most c times what arrives from u, which is that whole chance.
    pub fn later_arrivals(&self, weights: Option<&[Float128]>) -> Option<Float128> {
        either!(&self.engine, propagation => {
            let alive = propagation.value(Mass::Alive);
            let most = weights.map_or(alive, |weights| propagation.peak(weights).min(alive));
            Some(propagation.error_bound().bounds(most).high)
        }, powers => powers.later_arrivals())
    }

    /// The work so far.
    pub fn spent(&self) -> f64 {
        self.meter.spent
    }

    /// The work that a solve may take, if it could spare the rest of the stepping.
    pub fn side_allowance(&self) -> f64 {
        cost::step::side_solve(self.meter.spent)
    }

    /// Moves on one turn.
    pub fn step(&mut self) -> Result<()> {
        self.turn += 1;
        let mut period = None;
        if self.turn == self.next_look && !self.has_settled() {
            // Finding the period costs some tens of steps, and a look costs a few periods.
            let turns = match self.turn {
                ..256 => 1,
                // Rounding can keep a nearly periodic chain swinging from one turn to the next.
                4096.. if self.live_chain.period() % 2 == 1 => 2 * self.live_chain.period(),
                _ => self.live_chain.period(),
            };
            period = Some(turns);
            self.next_look = self.turn + (TURNS_PER_TRIM * turns as u64).max(self.turn / 16);
        }
        let (work, settled) = either!(&mut self.engine, propagation => {
            // A chain cannot settle while it loses its rare states, and by now they are not just
            // late.
            if period.is_some() && self.turn > 64 * self.live_chain.len() as u64 {
                propagation.keep_all_that_matters();
            }
            propagation.step();
            propagation.trim(period.is_some() || self.turn.is_multiple_of(TURNS_PER_TRIM));
            (propagation.work(), period.and_then(|period| propagation.settled(period)))
        }, powers => {
            powers.snapshot = powers.ahead(0);
            (cost::step::POWER_STEP, None)
        });
        if let Some(powers) = settled {
            self.meter.options.log(Method::Settling);
            if let Engine::Doubles(doubles) =
                replace(&mut self.engine, Engine::MatrixPowers(powers))
            {
                self.settled = Some(doubles);
            }
        }
        self.meter.spend(
            work,
            self.last
                .map_or(self.done, |last| self.turn as f64 / last as f64),
        )
    }

    /// Takes a step, or turns to squaring if that beats stepping for `turns` more. Stepping gets
    /// a part of that work first, as it may settle.
    fn step_toward(&mut self, turns: f64) -> Result<()> {
        let squaring = cost::step::squaring(self.live_chain.len()) * (1.0 + turns.log2());
        let stepping = either!(&self.engine, propagation => propagation.work() * turns, _ => 0.0);
        let seems_quicker = self.meter.spent > squaring / 8.0 && stepping > squaring;
        if self.live_chain.len() > Self::DENSE_STATES
            || !self.meter.options.takes(Method::Squaring, seems_quicker)
        {
            return self.step();
        }
        let powers = either!(&self.engine, propagation => {
            propagation.as_powers(self.live_chain)
        }, _ => return Ok(()));
        self.engine = Engine::MatrixPowers(powers);
        self.meter.options.log(Method::Squaring);
        Ok(())
    }

    /// Leaps `2^power` turns if `wanted` accepts the chance of having finished by then.
    fn leap(&mut self, power: usize, wanted: impl Fn(Interval) -> bool) -> Result<bool> {
        let Engine::MatrixPowers(powers) = &mut self.engine else {
            unreachable!("only leaps leap")
        };
        self.meter.spend(powers.work(power), self.done)?;
        let snapshot = powers.ahead(power);
        let is_wanted = wanted(snapshot.bounds(Mass::Finished));
        if is_wanted {
            powers.snapshot = snapshot;
            self.turn += 1 << power;
        }
        Ok(is_wanted)
    }

    /// The chance of having finished by `turn`, which is not in the past.
    pub fn finished_by(&mut self, turn: u64) -> Result<Interval> {
        while self.turn < turn {
            if self.turn.is_multiple_of(TURNS_PER_TRIM) {
                let finished = self.bounds(Mass::Finished);
                let alive = self.bounds(Mass::Alive);
                // No later turn can add more than is still alive.
                if self.is_spent() || alive.high <= finished.high.minus(finished.low) {
                    return Ok(finished.or_more(alive.high));
                }
            }
            match self.engine {
                Engine::MatrixPowers(_) => {
                    _ = self.leap((turn - self.turn).trailing_zeros() as usize, |_| true)?
                }
                _ => self.step_toward((self.last.unwrap_or(turn) - self.turn) as f64)?,
            }
        }
        Ok(self.bounds(Mass::Finished))
    }

    /// The part of [`Self::rise_to`] that goes by single steps, up to turn `stop`. Tells whether it
    /// must go on stepping from there.
    pub fn step_up_to(&mut self, level: Float128, stop: u64) -> Result<bool> {
        while !self.has_settled() {
            let finished = self.bounds(Mass::Finished);
            if finished.high >= level || self.is_spent() {
                break;
            } else if self.turn >= stop {
                return Ok(true);
            }
            self.done = finished.low.to_f64() / level.to_f64();
            self.step_toward(16.0 * (self.turn + 1) as f64)?;
        }
        Ok(false)
    }

    /// Moves to a turn by which the chance of having finished may be `level`, though it surely was
    /// not a turn before. Stops short if nothing is alive any more.
    pub fn rise_to(&mut self, level: Float128) -> Result<()> {
        let is_short = |finished: Interval| finished.high < level;
        self.step_up_to(level, u64::MAX)?;
        if !self.has_settled() || !is_short(self.bounds(Mass::Finished)) {
            return Ok(());
        }
        let mut power = 0;
        while self.leap(power, is_short)? {
            if self.is_spent() {
                return Ok(());
            }
            if self.turn > limits::TURNS {
                return Err(Error::limit(format!(
                    "the answer is past the limit of {} turns",
                    limits::TURNS
                )));
            }
            power += 1;
        }
        (0..power)
            .rev()
            .try_for_each(|power| self.leap(power, is_short).map(drop))?;
        self.step()
    }
}
