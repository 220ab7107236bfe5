//! Builds a chain row by row.

use dashu_int::UBig;
use dashu_int::ops::{BitTest, Gcd};

use super::{Chain, Matrix, Naturals};
use crate::{Error, Fraction, Result, limits, memory};

/// Rows and transitions between two looks at the room that is left for them.
const STRETCH: usize = 1 << 12;

/// Builds a [`Chain`], one state's row after another, from state 0 on.
///
/// Weights are relative: each counts as its share of the row's sum, and a zero is no transition.
///
/// ```
/// let mut builder = oddsmith::ChainBuilder::new(2);
/// builder.weight(0, 5);
/// builder.weight(1, 1);
/// builder.end_row()?;
/// builder.end_row()?; // An empty row absorbs.
/// assert_eq!(builder.finish()?.odds().mean()?.to_string(), "6");
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Debug)]
pub struct ChainBuilder {
    pub(super) chain: Matrix,
    /// The sum of the open row's weights. From [`Naturals::LARGE`] on, the row needs big numbers.
    total: u64,
    /// The open row's weights that are no small whole numbers, by transition.
    shares: Vec<(usize, Fraction)>,
    /// The size of the rows that needed big numbers.
    large_bytes: u64,
    /// The rows and transitions together at which to look at the room again.
    next_look: usize,
}

impl ChainBuilder {
    /// A builder with room for about `states` rows.
    pub fn new(states: usize) -> Self {
        let chain = Matrix::with_capacity(states.min(limits::STATES as usize));
        Self {
            chain,
            total: 0,
            shares: Vec::new(),
            large_bytes: 0,
            next_look: STRETCH,
        }
    }

    /// The same, unless that room is past the budget of memory.
    #[inline]
    pub(crate) fn within_budget(states: usize) -> Result<Self> {
        /// An offset, a total and two transitions.
        const ROW_BYTES: u64 = 4 + 8 + 2 * (4 + 8);
        memory::afford(states as u64 * ROW_BYTES).map(|()| Self::new(states))
    }

    /// Adds a transition to the open row.
    #[inline(always)]
    pub fn weight(&mut self, to: usize, weight: u64) {
        if weight != 0 {
            self.chain.targets.push(to.try_into().unwrap_or(u32::MAX));
            self.chain.weights.words.push(weight);
            self.total = self.total.saturating_add(weight);
        }
    }

    /// Adds a transition of any size to the open row.
    #[inline]
    pub fn big_weight(&mut self, to: usize, weight: UBig) {
        match u64::try_from(&weight) {
            Ok(word) => self.weight(to, word),
            Err(_) => self.share(to, weight.into()),
        }
    }

    /// Adds a transition with a fractional weight to the open row.
    pub fn share(&mut self, to: usize, weight: Fraction) {
        if !weight.is_zero() {
            self.shares.push((self.chain.edges(), weight));
            self.weight(to, Naturals::LARGE);
        }
    }

    /// Closes the open row and opens the next.
    #[inline(always)]
    pub fn end_row(&mut self) -> Result<()> {
        let first = self.chain.offsets[self.chain.states()] as usize;
        let total = std::mem::take(&mut self.total);
        match &mut self.chain.weights.words[first..] {
            _ if total >= Naturals::LARGE => self.end_large_row(first)?,
            [] | [1, ..] => self.chain.totals.words.push(total),
            words => self.chain.totals.words.push(total / divide_by_gcd(words)),
        }
        let chain = &mut self.chain;
        chain.offsets.push(chain.targets.len() as u32);
        if chain.states() as u64 > limits::STATES || chain.edges() as u64 > limits::EDGES {
            return Err(too_large());
        }
        if chain.states() + chain.edges() >= self.next_look {
            self.keep_room()?;
        }
        Ok(())
    }

    #[cold]
    fn keep_room(&mut self) -> Result<()> {
        let chain = &mut self.chain;
        self.next_look = chain.states() + chain.edges() + STRETCH;
        memory::keep_room(&mut chain.offsets)?;
        memory::keep_room(&mut chain.targets)?;
        chain.weights.keep_room()?;
        chain.totals.keep_room()
    }

    fn end_large_row(&mut self, first: usize) -> Result<()> {
        let mut row: Vec<Fraction> = self
            .chain
            .weights
            .words
            .drain(first..)
            .map(Fraction::from)
            .collect();
        self.shares
            .drain(..)
            .for_each(|(edge, weight)| row[edge - first] = weight);
        if let Some(weight) = row.iter().find(|weight| weight.is_negative()) {
            return Err(Error::input(format!(
                "a transition has the negative weight {weight}"
            )));
        }
        let too_long = |error: Error| {
            error.help("use fewer different denominators in a row, or give extra rolls a `limit`")
        };
        let (weights, _) = Fraction::weights(&row, &mut { self.large_bytes }).map_err(too_long)?;
        let common = weights.iter().fold(UBig::ZERO, |common, weight| {
            if common.is_one() {
                common
            } else {
                weight.gcd(&common)
            }
        });
        let mut total = UBig::ZERO;
        let bytes_before = self.large_bytes;
        for weight in weights.into_iter().map(|weight| {
            if common.is_one() {
                weight
            } else {
                weight / &common
            }
        }) {
            total += &weight;
            self.large_bytes += weight.bit_len() as u64 / 8;
            self.chain.weights.push(weight);
        }
        limits::check(
            self.large_bytes,
            limits::WEIGHT_BYTES,
            "bytes of exact chances",
        )
        .map_err(too_long)?;
        if self.large_bytes / memory::NOTICEABLE != bytes_before / memory::NOTICEABLE {
            memory::check()?;
        }
        self.chain.totals.push(total);
        Ok(())
    }

    /// The chain of the closed rows. Every transition must lead to one of them.
    pub fn finish(mut self) -> Result<Chain> {
        let states = self.chain.states();
        let closed = self.chain.offsets[self.chain.states()];
        self.chain.targets.truncate(closed as usize);
        if self.next_look > STRETCH {
            // Room that was never used would count against a limit on address space.
            self.chain.targets.shrink_to_fit();
            self.chain.weights.words.shrink_to_fit();
        }
        match self.chain.targets.iter().copied().reduce(u32::max) {
            None if states == 0 => Err(Error::input("the chain has no states")),
            Some(last) if last as usize >= states => Err(Error::input(format!(
                "a transition leads to state {last}, but the last is {}",
                states - 1
            ))),
            _ => Ok(Chain(self.chain.into())),
        }
    }
}

/// Divides some positive numbers by their gcd, and returns it.
fn divide_by_gcd(words: &mut [u64]) -> u64 {
    let common = words.iter().fold(
        0,
        |common, &word| if common == 1 { 1 } else { word.gcd(common) },
    );
    words
        .iter_mut()
        .filter(|_| common != 1)
        .for_each(|word| *word /= common);
    common
}

#[cold]
fn too_large() -> Error {
    Error::limit(format!(
        "the chain is past the limit of {} states or {} transitions",
        limits::STATES,
        limits::EDGES
    ))
}
