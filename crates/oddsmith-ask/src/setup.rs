//! Who plays, from where, and to where.

use std::sync::Arc;

use oddsmith::Fraction;
use oddsmith::games::race::Per;
use serde::{Deserialize, Serialize};

/// The terms of a question. What is left out is as the game has it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setup {
    /// The players of a race.
    pub players: Option<u64>,
    /// A race's square for all players or for each, or the states of a chain that are each answered
    /// for.
    pub start: Option<States>,
    /// The states of a chain that are to be reached.
    pub target: Option<States>,
    /// The unit in which a race is counted.
    pub per: Per,
    /// The slot of a walled peg board above which the ball starts.
    pub drop: Option<usize>,
    /// What a chain's states earn.
    pub rewards: Option<Rewards>,
    /// The expression that plays one game of a script.
    pub call: Option<String>,
    /// The most states of a script.
    pub max_states: Option<u64>,
}

/// Some squares or states.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum States {
    /// Names and labels as they are typed, with commas between.
    Named(String),
    /// By their places in the game's own order.
    Numbered(Vec<usize>),
}

/// What a step from each state earns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Rewards {
    /// Those of the chain's own that have this name.
    Named(String),
    /// One for each state.
    Given(Arc<[Fraction]>),
}
