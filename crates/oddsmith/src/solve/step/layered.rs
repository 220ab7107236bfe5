//! Steps a [`Layered`] game from its start to its last layer, never holding its whole chain.

use std::mem::{replace, swap};
use std::ops::Range;

use dashu_int::UBig;
use dashu_int::ops::EstimatedLog2;

use super::error_bound::{DEEP_FLOOR, ErrorBound, SCALE};
use super::layer::{Layer, LayerBuilder, trimmed};
use super::planes::{Growth, LONGEST_BLOCK, Planes, Radix};
use crate::chain::{Layered, Transitions};
use crate::cost::step::LAYERED_STATE;
use crate::number::{Float128, Real, lcm};
use crate::options::Meter;
use crate::{Fraction, Method, Number, Options, Result, cost, parallel};

const TASK: &str = "stepping";

/// The chance of each state of the last layer.
pub(crate) fn last_layer<G: Layered>(game: &G, options: &Options) -> Result<Vec<Number>> {
    let plan = ExactJob::new(game);
    if !options.prefers_exact(plan.work) {
        let mut chances = approximately(game, options, |_, _| ())?;
        if chances.iter().any(Number::may_be_zero) {
            let is_reached = reachable(game, options)?;
            chances
                .iter_mut()
                .zip(is_reached)
                .filter(|(_, is_reached)| !is_reached)
                .for_each(|(c, _)| *c = Number::ZERO);
        }
        return Ok(chances);
    }
    options.afford(plan.work, plan.cells as f64 * plan.bits * 1.5)?;
    let counts = match plan.radix {
        Some(radix) => by_planes(game, radix, plan.cells, options)?,
        None => by_integers(game, options)?,
    };
    options.log(Method::Counting);
    let denominators = || (0..game.depth()).map(|layer| game.denominator(layer));
    let whole = denominators().product::<UBig>();
    let base = denominators().fold(UBig::ONE, lcm);
    let work = counts.len() as f64 * cost::step::reducing(plan.bits);
    Ok(parallel::map(work, counts, |count| {
        Fraction::over_power(count, whole.clone(), &base).into()
    }))
}

/// The size of the exact job.
struct ExactJob {
    cells: usize,
    bits: f64,
    /// Present if the counts outgrow a word, and the weights are small enough for the kernel.
    radix: Option<Radix>,
    work: f64,
}

impl ExactJob {
    fn new<G: Layered>(game: &G) -> Self {
        let layers = || 0..game.depth();
        let cells = (0..=game.depth())
            .map(|layer| game.width(layer))
            .max()
            .unwrap_or(1);
        let bits: f64 = layers()
            .map(|layer| f64::from(game.denominator(layer).log2_est()))
            .sum();
        let largest = layers()
            .map(|layer| game.denominator(layer))
            .max()
            .and_then(|d| u32::try_from(d).ok());
        let radix = largest
            .filter(|_| bits > 64.0)
            .and_then(|d| Radix::new(d.into(), G::FAN_IN * u64::from(d)));
        let states = layers().map(|layer| game.width(layer) as f64).sum::<f64>();
        let stepping = match radix {
            Some(radix) => radix.work(2.0 * states, 0.6 * bits),
            None => {
                2.0 * states * cost::step::layered_integer_term(bits, bits / game.depth() as f64)
            }
        };
        let work = states * LAYERED_STATE
            + stepping
            + game.width(game.depth()) as f64 * cost::printing(bits);
        Self {
            cells,
            bits,
            radix,
            work,
        }
    }
}

impl Transitions for LayerBuilder<u64> {
    type Weight = u64;

    fn weight(&self, weight: &UBig) -> u64 {
        weight
            .try_into()
            .expect("the kernel takes only small denominators")
    }

    #[inline(always)]
    fn add(&mut self, from: usize, to: usize, side: usize, &weight: &u64) {
        self.add_at(to, side, from, weight, weight == 1);
    }
}

/// Hands counts on to the next layer.
struct CountSink<'a>(&'a [UBig], &'a mut [UBig]);

impl Transitions for CountSink<'_> {
    type Weight = UBig;

    fn weight(&self, weight: &UBig) -> UBig {
        weight.clone()
    }

    fn add(&mut self, from: usize, to: usize, _: usize, weight: &UBig) {
        self.1[to] += &self.0[from] * weight;
    }
}

/// Hands chances on to the next layer.
struct ChanceSink<'a>(&'a [f64], &'a mut [f64], &'a UBig);

impl Transitions for ChanceSink<'_> {
    type Weight = f64;

    fn weight(&self, weight: &UBig) -> f64 {
        f64::ratio(weight, self.2)
    }

    #[inline(always)]
    fn add(&mut self, from: usize, to: usize, _: usize, weight: &f64) {
        self.1[to] += self.0[from] * weight;
    }
}

fn build_layer<G: Layered>(game: &G, layer: usize, rows: usize, blank: usize) -> Layer<u64> {
    let mut builder = LayerBuilder::new(rows, 2, blank, (!game.is_even(layer)).then_some(0));
    game.list(layer, 0..game.width(layer), &mut builder);
    builder.finish()
}

fn by_planes<G: Layered>(
    game: &G,
    radix: Radix,
    cells: usize,
    options: &Options,
) -> Result<Vec<UBig>> {
    // No layer has fewer rows than the last, so none leaves a stale count behind.
    let mut rows = game.width(0);
    let layers = (0..game.depth()).map(|layer| {
        rows = rows.max(game.width(layer + 1));
        build_layer(game, layer, rows, cells)
    });
    let mut layers = layers.peekable();
    let mut next_block = || {
        let mut growth = Growth::new(radix, cells);
        Vec::from_iter(
            std::iter::from_fn(|| layers.next_if(|layer| growth.admits(layer))).take(LONGEST_BLOCK),
        )
    };
    let mut planes = Planes::new(radix, cells, game.first());
    let mut block = next_block();
    let mut done = 0;
    let mut meter = Meter::new(options, TASK);
    while !block.is_empty() {
        let layers: Vec<_> = block.iter().collect();
        let work = planes.work(&layers);
        done += block.len();
        // The next block is built while this one runs.
        block = parallel::join(4.0 * work, &mut next_block, || {
            planes.advance(&layers, None)
        })
        .0;
        meter.spend(work, (done as f64 / game.depth() as f64).powi(3))?;
    }
    Ok(parallel::map(
        cells as f64 * cost::step::reducing(game.depth() as f64),
        0..game.width(game.depth()),
        |cell| planes.count(cell),
    ))
}

fn by_integers<G: Layered>(game: &G, options: &Options) -> Result<Vec<UBig>> {
    let mut now = vec![UBig::ZERO; game.width(0)];
    let mut meter = Meter::new(options, TASK);
    now[game.first()] = UBig::ONE;
    for layer in 0..game.depth() {
        let before = replace(&mut now, vec![UBig::ZERO; game.width(layer + 1)]);
        game.list(layer, 0..before.len(), &mut CountSink(&before, &mut now));
        meter.spend(
            2.0 * before.len() as f64 * cost::step::layered_integer_term(16.0 * layer as f64, 0.0),
            (layer as f64 / game.depth() as f64).powi(3),
        )?;
    }
    Ok(now)
}

/// Steps in doubles, and shows `watch` each layer's number and rough chances on the way.
///
/// Only non-negative terms are added, so each layer adds a few roundings to the relative error:
/// four for a term, and one for each further term of a sum. Chances too small to matter are
/// dropped.
pub(crate) fn approximately<G: Layered>(
    game: &G,
    options: &Options,
    mut watch: impl FnMut(usize, &dyn Fn(usize) -> f64),
) -> Result<Vec<Number>> {
    let [whole, floor, inverse] =
        [SCALE, SCALE + DEEP_FLOOR - 10, -SCALE].map(Float128::power_of_two);
    let cells = (0..=game.depth())
        .map(|layer| game.width(layer))
        .max()
        .unwrap_or(1);
    let mut now = vec![0.0; cells];
    let mut next = vec![0.0; cells];
    let mut meter = Meter::new(options, TASK);
    let first = game.first();
    let mut live = first..first + 1;
    let floor = floor.to_f64();
    let scale = inverse.to_f64();
    now[first] = whole.to_f64();
    for layer in 0..game.depth() {
        watch(layer, &|cell| now[cell] * scale);
        let fed = game.list(
            layer,
            live.clone(),
            &mut ChanceSink(&now, &mut next, game.denominator(layer)),
        );
        meter.spend(
            live.len() as f64 * LAYERED_STATE,
            (layer as f64 / game.depth() as f64).powf(1.5),
        )?;
        now[live.clone()].fill(0.0);
        swap(&mut now, &mut next);
        live = trimmed(fed, |cell| {
            now[cell] < floor && replace(&mut now[cell], 0.0) < floor
        });
    }
    options.log(Method::Stepping);
    watch(game.depth(), &|cell| now[cell] * scale);
    let error = game.depth() as f64 * (3 + G::FAN_IN) as f64 * f64::ROUNDOFF;
    // Each state loses less than the floor, and there are under 2^40 states.
    let error = ErrorBound::new::<f64>(error, Float128::power_of_two(DEEP_FLOOR - 10 + 40));
    Ok(now[..game.width(game.depth())]
        .iter()
        .map(|chance| error.bounds(chance.to_float128() * inverse).chance())
        .collect())
}

/// Hands on whether states can be reached.
struct ReachSink<'a>(&'a [bool], &'a mut [bool]);

impl Transitions for ReachSink<'_> {
    type Weight = bool;

    fn weight(&self, weight: &UBig) -> bool {
        !weight.is_zero()
    }

    #[inline(always)]
    fn add(&mut self, from: usize, to: usize, _: usize, &is_possible: &bool) {
        self.1[to] |= self.0[from] & is_possible;
    }
}

/// Whether each state of the last layer can be reached.
fn reachable<G: Layered>(game: &G, options: &Options) -> Result<Vec<bool>> {
    let flags = |layer: usize, run: &Range<usize>| {
        Vec::from_iter((0..game.width(layer)).map(|cell| run.contains(&cell)))
    };
    let mut meter = Meter::new(options, TASK);
    let mut hull = game.first()..game.first() + 1;
    // Flags are needed only while the states that are reached have holes between them.
    let mut with_holes: Option<Vec<bool>> = None;
    for layer in 0..game.depth() {
        if with_holes.is_none()
            && let Some(run) = game.spread(layer, hull.clone())
        {
            hull = run;
            continue;
        }
        let now = with_holes.unwrap_or_else(|| flags(layer, &hull));
        let mut next = vec![false; game.width(layer + 1)];
        meter.spend(
            hull.len() as f64 * LAYERED_STATE,
            layer as f64 / game.depth() as f64,
        )?;
        let fed = game.list(layer, hull, &mut ReachSink(&now, &mut next));
        hull = trimmed(fed, |cell| !next[cell]);
        with_holes = next[hull.clone()].contains(&false).then_some(next);
    }
    Ok(with_holes.unwrap_or_else(|| flags(game.depth(), &hull)))
}
