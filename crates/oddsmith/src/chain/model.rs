//! A chain with all that its file says about it.

use std::borrow::Cow;

use crate::{Chain, Fraction};

/// What the states are called.
#[derive(Clone, Debug)]
pub enum Names {
    /// By number, counting from this one.
    Numbered(usize),
    /// One name for each state.
    Listed(Vec<String>),
}

impl Names {
    pub(crate) fn get(&self, state: usize) -> Cow<'_, str> {
        match self {
            Self::Numbered(first) => (first + state).to_string().into(),
            Self::Listed(names) => names[state].as_str().into(),
        }
    }
}

/// A chain with names, labels and rewards.
#[derive(Clone, Debug)]
pub struct Model {
    /// The transitions.
    pub chain: Chain,
    /// What the states are called.
    pub names: Names,
    /// Whether a state also answers to its number, as in files that number states and name them
    /// apart.
    pub answers_to_numbers: bool,
    /// Named sets of states, each in ascending order. `init` marks the starts.
    pub labels: Vec<(String, Vec<usize>)>,
    /// Named rewards: what a turn begun on each state earns on average.
    pub rewards: Vec<(String, Vec<Fraction>)>,
    /// The states that had no row in their file, and so absorb, in ascending order.
    pub rowless: Vec<usize>,
    /// What a reader should be told, such as that rounded rows were rescaled.
    pub notes: Vec<String>,
}

impl Model {
    /// A model with no labels, rewards or notes.
    pub fn new(chain: Chain, names: Names) -> Self {
        Self {
            chain,
            names,
            answers_to_numbers: false,
            labels: Vec::new(),
            rewards: Vec::new(),
            rowless: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// The name of a state.
    pub fn name(&self, state: usize) -> Cow<'_, str> {
        self.names.get(state)
    }

    /// The states labelled `init`, or else the first.
    pub fn starts(&self) -> Vec<usize> {
        self.marked_starts()
            .map_or_else(|| vec![0], <[usize]>::to_vec)
    }

    /// The states labelled `init`, if there are any.
    pub fn marked_starts(&self) -> Option<&[usize]> {
        self.labels
            .iter()
            .find(|(label, states)| label == "init" && !states.is_empty())
            .map(|(_, states)| &states[..])
    }

    /// A state's next states and their chances, with an empty row as the loop that it means.
    pub(crate) fn row(&self, state: usize) -> Vec<(usize, Fraction)> {
        if self.chain.absorbs(state) {
            vec![(state, Fraction::ONE)]
        } else {
            self.chain.chances(state)
        }
    }

    /// Gives names to states that their file numbers.
    pub(crate) fn name_numbered_states(&mut self, names: Vec<String>) {
        self.names = Names::Listed(names);
        self.answers_to_numbers = true;
    }
}
