//! Transitions in any order, on their way to a model.

use std::borrow::Cow;

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::numbering::Numbering;
use super::rows::Rows;
use super::text::Place;
use super::value::Value;
use super::{Model, Names, Reading};
use crate::{Error, Fraction, Result, excerpt, limits};

/// Collects transitions in any order, and checks them as the readers of files do.
///
/// ```
/// use oddsmith::Fraction;
/// use oddsmith::formats::{Edges, Reading};
///
/// let mut edges = Edges::new();
/// let (play, end) = (edges.state("play"), edges.state("end"));
/// edges.add(play, play, Fraction::new(5, 6u8));
/// edges.add(play, end, Fraction::new(1, 6u8));
/// assert_eq!(edges.finish(&Reading::default())?.chain.odds().mean()?.to_string(), "6");
/// # Ok::<(), oddsmith::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Edges {
    numbering: Numbering,
    /// The number that the first state goes by, when states have no names.
    first: usize,
    /// At least this many states, whether or not a transition mentions them.
    states: usize,
    rows: Rows,
    /// By name and state: the sum of reward times chance, as the chances were written.
    rewards: Vec<(String, Vec<Fraction>)>,
    reward_bytes: u64,
    /// The first refusal of [`Edges::add`].
    refusal: Option<Error>,
}

impl Edges {
    /// No states and no transitions.
    pub fn new() -> Self {
        Self::default()
    }

    /// The state called `name`, which is new if the name is. States count from 0.
    #[inline]
    pub fn state(&mut self, name: &str) -> usize {
        self.numbering.state(name)
    }

    /// Adds a transition between two results of [`Edges::state`], or between plain numbers if no
    /// state has a name. A chance of zero is no transition.
    pub fn add(&mut self, from: usize, to: usize, chance: Fraction) {
        if self.refusal.is_none() {
            self.refusal = self.push(from, to, Value::Other(chance.into()), 0).err();
        }
    }

    /// The model. A row that sums to within 1e-5 of 1 is rescaled, with a note, and an empty one
    /// absorbs. Other sums, negative chances and repeats are refused, unless `reading` settles them.
    pub fn finish(self, reading: &Reading) -> Result<Model> {
        self.finish_at(reading, |error, _| error)
    }

    /// With `states` states that go by number from `first`.
    pub(super) fn numbered(first: usize, states: usize) -> Self {
        Self { first, states, ..Self::default() }
    }

    /// Like [`Edges::state`] for each name in turn, but faster.
    pub(super) fn states_of<'a>(&mut self, names: impl Iterator<Item = &'a str>) -> Vec<usize> {
        self.numbering.states(names)
    }

    pub(super) fn has_state(&self, name: &str) -> bool {
        self.numbering.names.iter().any(|known| known == name)
    }

    /// Like [`Edges::add`], for a transition at `place` in a file.
    #[inline(always)]
    pub(super) fn push(&mut self, from: usize, to: usize, chance: Value, place: Place) -> Result<()> {
        if from.max(to) >= self.states {
            limits::check((from.max(to) as u64).saturating_add(1), limits::STATES, "states")?;
            self.states = from.max(to) + 1;
        }
        match chance {
            Value::Other(chance) if chance.is_negative() => Err(self.negative(from, to, &chance)),
            _ => self.rows.push(from, to, chance, place),
        }
    }

    fn negative(&self, from: usize, to: usize, chance: &Fraction) -> Error {
        let [source, target] = [from, to].map(|state| match self.numbering.names.get(state) {
            Some(name) => excerpt(name),
            None => (self.first + state).to_string(),
        });
        let chance = super::rows::decimal(chance);
        let error = Error::input(format!("the probability from `{source}` to `{target}` is negative: {chance}"));
        if from == to { error.help("if these are rates, it is a CTMC, and only DTMCs are read") } else { error }
    }

    /// Declares a reward on transitions. They count from 0.
    pub(super) fn declare_reward(&mut self, name: String) {
        self.rewards.push((name, Vec::new()));
    }

    /// Credits `state` with a transition's reward times its chance.
    pub(super) fn earn(&mut self, reward: usize, state: usize, share: &Fraction) -> Result<()> {
        super::rewards::check_size(self.rewards.len(), self.states)?;
        share.charge(1, &mut self.reward_bytes)?;
        let earned = &mut self.rewards[reward].1;
        if state >= earned.len() {
            earned.resize(state + 1, Fraction::ZERO);
        }
        earned[state] = &earned[state] + share;
        Ok(())
    }

    /// Like [`Edges::finish`], with `locate` to turn a transition's place into an error's.
    pub(super) fn finish_at(self, reading: &Reading, locate: impl Fn(Error, Place) -> Error) -> Result<Model> {
        let Self { numbering, first, states, rows, mut rewards, refusal, .. } = self;
        refusal.map_or(Ok(()), Err)?;
        let listed = { numbering }.names;
        let (states, names) = match listed.len() {
            0 => (states, Names::Numbered(first)),
            named if named >= states => (named, Names::Listed(listed)),
            named => return Err(Error::input(format!("state {} is not among the {named} with names", states - 1))),
        };
        super::rewards::check_size(rewards.len(), states)?;
        rewards.iter_mut().for_each(|(_, earned)| earned.resize(states, Fraction::ZERO));
        let rescale = |state: usize, sum: &dyn Fn() -> Fraction| {
            rewards.iter_mut().for_each(|(_, earned)| earned[state] = &earned[state] / &sum());
        };
        let (chain, note) = rows.into_chain(states, &names, reading, locate, rescale)?;
        let mut model = Model { rewards, notes: Vec::from_iter(note), ..Model::new(chain, names) };
        model.notes.extend(look_alikes(&model));
        Ok(model)
    }
}

/// A slip in a name makes a new state, which has no row and so absorbs. This notes the likely ones.
fn look_alikes(model: &Model) -> Option<String> {
    fn folded(name: &str) -> Cow<'_, str> {
        let name = name.strip_suffix(".0").unwrap_or(name).trim_end_matches('.');
        let is_folded = name.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase());
        if is_folded { name.into() } else { name.nfkc().flat_map(char::to_lowercase).collect() }
    }
    let Names::Listed(names) = &model.names else { return None };
    let with_row = |wanted: bool| {
        names.iter().enumerate().filter(move |&(state, _)| model.chain.successors(state).is_empty() != wanted)
    };
    let rowless: HashMap<_, _> = with_row(false).map(|(_, name)| (folded(name), name)).collect();
    // Among few states, a name that is one letter off counts too. Numbered names differ by design.
    let letters = |name: &str| excerpt(name).replace(|c: char| !c.is_alphabetic(), "");
    let is_one_off =
        |slip: &str, name: &str| letters(slip).len() > 3 && strsim::osa_distance(&letters(slip), &letters(name)) == 1;
    let few = Vec::from_iter(with_row(false).filter(|_| names.len() <= 300 && rowless.len() <= 20));
    let one_off = |name: &str| few.iter().map(|&(_, slip)| slip).find(|slip| is_one_off(slip, name));
    let (slip, name) = with_row(true)
        .take_while(|_| !rowless.is_empty())
        .find_map(|(_, name)| Some((rowless.get(&folded(name)).copied().or_else(|| one_off(name))?, name)))?;
    Some(format!("`{}` is another state than `{}`: it has no row, so it absorbs", excerpt(slip), excerpt(name)))
}
