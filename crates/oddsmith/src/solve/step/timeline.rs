//! Proven bounds on where a passage stands, turn by turn.

use super::error_bound::DEEP_FLOOR;
use super::flow::{Flow, STRIDE};
use super::leaps::Leaps;
use crate::chain::Passage;
use crate::number::{Span, Wide};
use crate::options::Meter;
use crate::{Error, Options, Result, Shortcut, limits};

/// A share of the whole chance at some turn.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    /// Reached the goal on this very turn.
    Arrived,
    /// Reached the goal by now.
    Finished,
    /// Can no longer reach it.
    Lost,
    /// Still on a live state.
    Alive,
}

/// How hard a timeline tries. Questions climb these until the bounds settle them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effort {
    /// Doubles, dropping chances below about 1e-30.
    Quick,
    /// Doubles, dropping only chances that cannot matter.
    Deep,
    /// Wide floats, dropping chances below about 1e-48.
    Wide,
    /// Wide floats, dropping chances below about 1e-1288, so that even tiny ones can be compared.
    Utmost,
}

impl Effort {
    /// The next to try, when bounds on a chance of about this `size` were too wide.
    pub fn next(self, size: Wide) -> Option<Self> {
        match self {
            // Only a small chance can have suffered from what was dropped.
            Self::Quick if size < Wide::power_of_two(-30) => Some(Self::Deep),
            Self::Quick | Self::Deep if size >= Wide::power_of_two(-90) => Some(Self::Wide),
            Self::Utmost => None,
            _ => Some(Self::Utmost),
        }
    }
}

enum Engine {
    Doubles(Flow<f64>),
    Wide(Flow<Wide>),
    Leaps(Leaps),
}

/// Runs the same code on a flow of either float.
macro_rules! either {
    ($engine:expr, $flow:ident => $flowing:expr, $leaps:pat => $leaping:expr) => {
        match $engine {
            Engine::Doubles($flow) => $flowing,
            Engine::Wide($flow) => $flowing,
            Engine::Leaps($leaps) => $leaping,
        }
    };
}

pub(crate) struct Timeline<'a> {
    passage: &'a Passage,
    engine: Engine,
    turn: u64,
    /// The turn on which to look again whether the flow has settled.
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
    pub fn new(passage: &'a Passage, start: usize, effort: Effort, options: &'a Options) -> Self {
        let engine = match effort {
            Effort::Quick => Engine::Doubles(Flow::new(passage, start, -100)),
            Effort::Deep => Engine::Doubles(Flow::new(passage, start, DEEP_FLOOR)),
            Effort::Wide => Engine::Wide(Flow::new(passage, start, -160)),
            Effort::Utmost => Engine::Wide(Flow::new(passage, start, 4 * DEEP_FLOOR)),
        };
        Self {
            passage,
            engine,
            turn: 0,
            next_look: STRIDE,
            meter: Meter::new(options, "stepping"),
            last: None,
            done: 0.0,
        }
    }

    /// Tells it the last turn that will be asked about.
    pub fn until(self, last: u64) -> Self {
        Self { last: Some(last), ..self }
    }

    pub fn turn(&self) -> u64 {
        self.turn
    }

    /// Whether it has left stepping for leaps.
    pub fn has_settled(&self) -> bool {
        matches!(self.engine, Engine::Leaps(_))
    }

    /// Whether any chance that has not shown by now is being dropped.
    pub fn is_late(&self) -> bool {
        self.has_settled() || self.turn > 1000 * self.passage.len() as u64
    }

    /// Whether all that was alive has ended or been dropped, so that going on tells no more.
    pub fn is_spent(&self) -> bool {
        either!(&self.engine, flow => flow.is_spent(), leaps => leaps.position.value(Part::Alive).is_zero())
    }

    pub fn bounds(&self, part: Part) -> Span {
        either!(&self.engine, flow => flow.doubt().bounds(flow.value(part)), leaps => leaps.position.bounds(part))
    }

    /// Once it has settled: a number of turns, and the factor by which so many shrink every live chance.
    pub fn decay(&self) -> Option<(usize, Span)> {
        either!(&self.engine, _flow => None, leaps => leaps.decay)
    }

    /// A bound on the chance of all the paths that are no longer followed.
    pub fn dropped(&self) -> Wide {
        either!(&self.engine, flow => flow.doubt(), leaps => leaps.position.doubt).bounds(Wide::ZERO).high
    }

    /// A bound on the chance of arriving on any one later turn, or `None` if the errors of a
    /// settled flow outgrow its decay, so that going on would not lower the bound.
    ///
    /// `weights`, if given, are at least the chance of ever arriving over each state's expected
    /// visits u. A step shrinks u in every state, so chances below c · u stay so, and what arrives
    /// from them on one turn is at most c times what arrives from u, which is that whole chance.
    pub fn later_arrivals(&self, weights: Option<&[Wide]>) -> Option<Wide> {
        either!(&self.engine, flow => {
            let alive = flow.value(Part::Alive);
            Some(flow.doubt().bounds(weights.map_or(alive, |weights| flow.peak(weights).min(alive))).high)
        }, leaps => leaps.later_arrivals())
    }

    /// The work that a solve may take, if it could spare the rest of the stepping. That may yet
    /// settle at any turn, so this is no more than a few times the work so far.
    pub fn side_allowance(&self) -> f64 {
        1e6 + 2.0 * self.meter.spent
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
                4096.. if self.passage.period() % 2 == 1 => 2 * self.passage.period(),
                _ => self.passage.period(),
            };
            (period, self.next_look) = (Some(turns), self.turn + (STRIDE * turns as u64).max(self.turn / 16));
        }
        let (work, settled) = either!(&mut self.engine, flow => {
            // A chain cannot settle while it loses its rare states, and by now they are not just late.
            if period.is_some() && self.turn > 64 * self.passage.len() as u64 {
                flow.keep_all_that_matters();
            }
            flow.step();
            flow.trim(period.is_some() || self.turn.is_multiple_of(STRIDE));
            (flow.work(), period.and_then(|period| flow.settled(period)))
        }, leaps => {
            leaps.position = leaps.ahead(0);
            (400.0, None)
        });
        if let Some(leaps) = settled {
            self.engine = Engine::Leaps(leaps);
        }
        self.meter.spend(work, self.last.map_or(self.done, |last| self.turn as f64 / last as f64))
    }

    /// Takes a step, or turns to squaring if that beats stepping for `turns` more. Stepping gets
    /// a part of that work first, as it may settle.
    fn step_toward(&mut self, turns: f64) -> Result<()> {
        let squaring = Leaps::squaring_work(self.passage.len()) * (1.0 + turns.log2());
        let stepping = either!(&self.engine, flow => flow.work() * turns, _ => 0.0);
        let seems_quicker = self.meter.spent > squaring / 8.0 && stepping > squaring;
        if self.passage.len() > Self::DENSE_STATES || !self.meter.options.takes(Shortcut::Squaring, seems_quicker) {
            return self.step();
        }
        self.engine = Engine::Leaps(either!(&self.engine, flow => flow.as_leaps(self.passage), _ => return Ok(())));
        Ok(())
    }

    /// Leaps `2^power` turns if `wanted` accepts the chance of having finished by then.
    fn leap(&mut self, power: usize, wanted: impl Fn(Span) -> bool) -> Result<bool> {
        let Engine::Leaps(leaps) = &mut self.engine else { unreachable!("only leaps leap") };
        self.meter.spend(leaps.work(power), self.done)?;
        let position = leaps.ahead(power);
        let is_wanted = wanted(position.bounds(Part::Finished));
        if is_wanted {
            (leaps.position, self.turn) = (position, self.turn + (1 << power));
        }
        Ok(is_wanted)
    }

    /// The chance of having finished by `turn`, which is not in the past.
    pub fn finished_by(&mut self, turn: u64) -> Result<Span> {
        while self.turn < turn {
            if self.turn.is_multiple_of(STRIDE) {
                let (finished, alive) = (self.bounds(Part::Finished), self.bounds(Part::Alive));
                // No later turn can add more than is still alive.
                if self.is_spent() || alive.high <= finished.high.minus(finished.low) {
                    return Ok(finished.or_more(alive.high));
                }
            }
            match self.engine {
                Engine::Leaps(_) => _ = self.leap((turn - self.turn).trailing_zeros() as usize, |_| true)?,
                _ => self.step_toward((self.last.unwrap_or(turn) - self.turn) as f64)?,
            }
        }
        Ok(self.bounds(Part::Finished))
    }

    /// Moves to a turn by which the chance of having finished may be `level`, though it surely was
    /// not a turn before. Stops short if nothing is alive any more.
    pub fn rise_to(&mut self, level: Wide) -> Result<()> {
        let is_short = |finished: Span| finished.high < level;
        while !self.has_settled() {
            let finished = self.bounds(Part::Finished);
            if !is_short(finished) || self.is_spent() {
                return Ok(());
            }
            self.done = finished.low.to_f64() / level.to_f64();
            self.step_toward(16.0 * (self.turn + 1) as f64)?;
        }
        if !is_short(self.bounds(Part::Finished)) {
            return Ok(());
        }
        let mut power = 0;
        while self.leap(power, is_short)? {
            if self.is_spent() {
                return Ok(());
            }
            if self.turn > limits::TURNS {
                return Err(Error::limit(format!("the answer is past the limit of {} turns", limits::TURNS)));
            }
            power += 1;
        }
        (0..power).rev().try_for_each(|power| self.leap(power, is_short).map(drop))?;
        self.step()
    }
}
