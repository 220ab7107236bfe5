//! Files of rewards, on states or on transitions.

use super::lookup::Directory;
use super::table::Table;
use super::text::{Place, Text, word};
use super::{Model, bytes, stem_and_extension};
use crate::{Error, Fraction, Result, excerpt, limits};

/// What a reward is called when its file gives no name.
pub const UNNAMED: &str = "reward";

/// A reward for a turn begun on `from`, or only for one that leads `to` a state.
pub struct Entry {
    pub from: usize,
    pub to: Option<usize>,
    pub reward: Fraction,
    pub place: Place,
}

impl Model {
    /// Reads what a turn begun on each state earns on average.
    ///
    /// The file is PRISM's `.srew` or `.trew`, Storm's `.state.rew` or `.trans.rew`, or a table of
    /// `state,reward` or `from,to,reward`. A transition's reward counts for its source, times its chance.
    pub fn read_rewards(&self, name: &str, bytes: &[u8]) -> Result<Vec<Fraction>> {
        bytes::with_text(name, bytes, |text| read(self, name, text))
    }
}

/// Every reward takes memory for every state, however little of it a file writes down.
pub fn check_size(rewards: usize, states: usize) -> Result<()> {
    limits::check(rewards as u64 * states as u64, 4 * limits::STATES, "rewards over all states")
}

/// The name in PRISM's comment, `# Reward structure "name"`.
pub fn name(text: Text<'_>) -> &str {
    let quoted = text.heading().find_map(|comment| comment.strip_prefix("Reward structure")?.split('"').nth(1));
    quoted.filter(|name| !name.is_empty()).unwrap_or(UNNAMED)
}

pub fn read(model: &Model, path: &str, text: Text) -> Result<Vec<Fraction>> {
    let is_prism = text.heading().any(|comment| matches!(comment, "State rewards" | "Transition rewards"));
    let entries = match stem_and_extension(path).1.as_str() {
        extension if is_prism || matches!(extension, "srew" | "trew") => prism_entries(text, model.chain.states())?,
        "rew" => entries(text, text.lines_without('#'), model.chain.states())?,
        _ => Table::new(text)?.rewards(&Directory::new(model))?,
    };
    per_turn(model, entries, text)
}

fn prism_entries(text: Text, states: usize) -> Result<Vec<Entry>> {
    let mut lines = text.lines_without('#');
    let mut header = lines.next().ok_or_else(|| Error::input("the file is empty"))?;
    let (size, count) = (word(&mut header), word(&mut header));
    if text.count(size, "states", limits::STATES)? != states {
        return Err(text.error(size, format!("these are rewards for {size} states, but the chain has {states}")));
    }
    text.count(count, "rewards", limits::EDGES)?;
    text.end(header)?;
    let entries = entries(text, lines, states)?;
    text.confirm(count, "rewards", entries.len())?;
    Ok(entries)
}

/// Reads lines that are all `state reward` or all `from to reward`.
fn entries<'a>(text: Text, lines: impl Iterator<Item = &'a str>, states: usize) -> Result<Vec<Entry>> {
    let mut lines = lines.peekable();
    let on_transitions = lines.peek().is_some_and(|line| line.split_ascii_whitespace().nth(2).is_some());
    let mut spent = 0;
    let entry = |mut rest: &str| {
        let place = text.place(rest);
        let from = text.state(word(&mut rest), states)?;
        let to = on_transitions.then(|| text.state(word(&mut rest), states)).transpose()?;
        let reward = text.fraction(word(&mut rest))?;
        reward.charge(1, &mut spent).map_err(|error| text.locate(error, place))?;
        text.end(rest).map(|()| Entry { from, to, reward, place })
    };
    lines.map(entry).collect()
}

fn per_turn(model: &Model, mut entries: Vec<Entry>, text: Text) -> Result<Vec<Fraction>> {
    let refuse = |entry: &Entry, fault: &str| {
        let name = |state| excerpt(&model.name(state));
        let subject = match entry.to {
            Some(to) => format!("from `{}` to `{}`", name(entry.from), name(to)),
            None => format!("of `{}`", name(entry.from)),
        };
        text.locate(Error::input(format!("the reward {subject} {fault}")), entry.place)
    };
    entries.sort_by_key(|entry| (entry.from, entry.to));
    if let Some(pair) = entries.windows(2).find(|pair| (pair[0].from, pair[0].to) == (pair[1].from, pair[1].to)) {
        return Err(refuse(&pair[1], "is repeated"));
    }
    let mut rewards = vec![Fraction::ZERO; model.chain.states()];
    for run in entries.chunk_by(|a, b| a.from == b.from) {
        let (from, mut row) = (run[0].from, None);
        for entry in run.iter().filter(|entry| !entry.reward.is_zero()) {
            let chance = match entry.to {
                None => &Fraction::ONE,
                Some(to) => {
                    let row = row.get_or_insert_with(|| model.row(from));
                    let index = row.binary_search_by_key(&to, |&(to, _)| to);
                    &row[index.map_err(|_| refuse(entry, "is for a transition that the chain does not have"))?].1
                }
            };
            rewards[from] = &rewards[from] + &(chance * &entry.reward);
        }
    }
    Ok(rewards)
}
