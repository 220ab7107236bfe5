//! Builds a chain row by row.

use dashu_int::UBig;
use dashu_int::ops::{Gcd, UnsignedAbs};

use super::{Chain, Naturals};
use crate::{Error, Fraction, Result, limits};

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
    pub(super) chain: Chain,
    words: Vec<u64>,
    /// The open row's weights, in place of `words` once one of them is no word.
    fractions: Vec<Fraction>,
}

impl ChainBuilder {
    /// A builder with room for about `states` rows.
    pub fn new(states: usize) -> Self {
        let states = states.min(limits::STATES as usize);
        let mut offsets = Vec::with_capacity(states + 1);
        offsets.push(0);
        let chain = Chain {
            offsets,
            targets: Vec::with_capacity(2 * states),
            weights: Naturals::Words(Vec::with_capacity(2 * states)),
            totals: Naturals::Words(Vec::with_capacity(states)),
        };
        Self { chain, words: Vec::new(), fractions: Vec::new() }
    }

    /// Adds a transition to the open row.
    #[inline(always)]
    pub fn weight(&mut self, to: usize, weight: u64) {
        if !self.fractions.is_empty() {
            self.share(to, weight.into());
        } else if weight != 0 {
            self.push_target(to);
            self.words.push(weight);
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
            self.push_target(to);
            self.fractions.extend(self.words.drain(..).map(Fraction::from));
            self.fractions.push(weight);
        }
    }

    #[inline]
    fn push_target(&mut self, to: usize) {
        self.chain.targets.push(to.try_into().unwrap_or(u32::MAX));
    }

    /// Closes the open row and opens the next.
    #[inline(always)]
    pub fn end_row(&mut self) -> Result<()> {
        let total = self.words.iter().try_fold(0u64, |sum, &word| sum.checked_add(word));
        match total {
            Some(total) if self.fractions.is_empty() => self.store_words(total),
            _ => self.store_fractions()?,
        }
        self.words.clear();
        let chain = &mut self.chain;
        chain.offsets.push(chain.targets.len() as u32);
        if chain.states() as u64 > limits::STATES || chain.edges() as u64 > limits::EDGES {
            let (states, edges) = (limits::STATES, limits::EDGES);
            return Err(Error::limit(format!("the chain is past the limit of {states} states or {edges} transitions")));
        }
        Ok(())
    }

    #[inline(always)]
    fn store_words(&mut self, mut total: u64) {
        if self.words.first().is_some_and(|&first| first != 1) {
            let common = self.words.iter().fold(total, |common, &word| if common == 1 { 1 } else { common.gcd(word) });
            if common != 1 {
                self.words.iter_mut().for_each(|word| *word /= common);
                total /= common;
            }
        }
        self.words.iter().for_each(|&word| self.chain.weights.push_word(word));
        self.chain.totals.push_word(total);
    }

    fn store_fractions(&mut self) -> Result<()> {
        self.fractions.extend(self.words.drain(..).map(Fraction::from));
        if let Some(weight) = self.fractions.iter().find(|weight| weight.is_negative()) {
            return Err(Error::input(format!("a transition has the negative weight {weight}")));
        }
        let (weights, _) = Fraction::over_common_denominator(&self.fractions);
        let common = weights.iter().fold(UBig::ZERO, |common, weight| weight.gcd(&common));
        let mut total = UBig::ZERO;
        for weight in weights {
            let weight = weight.unsigned_abs() / &common;
            total += &weight;
            self.chain.weights.push(weight);
        }
        self.chain.totals.push(total);
        self.fractions.clear();
        Ok(())
    }

    /// The chain of the closed rows. Every transition must lead to one of them.
    pub fn finish(mut self) -> Result<Chain> {
        let (states, closed) = (self.chain.states(), self.chain.offsets[self.chain.states()]);
        self.chain.targets.truncate(closed as usize);
        match self.chain.targets.iter().copied().reduce(u32::max) {
            None if states == 0 => Err(Error::input("the chain has no states")),
            Some(last) if last as usize >= states => {
                Err(Error::input(format!("a transition leads to state {last}, but the last is {}", states - 1)))
            }
            _ => Ok(self.chain),
        }
    }
}
