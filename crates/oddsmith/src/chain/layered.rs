//! A chain too large to store, handed over one layer at a time.

use std::ops::Range;

use dashu_int::UBig;

/// A chain whose every step leads from one layer of states to the next. States are numbered within
/// their layer, and stepping is quickest when a transition changes the number little.
pub(crate) trait Layered: Sync {
    /// The most transitions that lead into any one state.
    const FAN_IN: u64;

    /// The start, in layer 0.
    fn first(&self) -> usize;
    /// The number of steps; the layers are `0..=depth()`.
    fn depth(&self) -> usize;
    /// The number of states in a layer.
    fn width(&self, layer: usize) -> usize;
    /// What the weights of each state of a layer sum to.
    fn denominator(&self, layer: usize) -> &UBig;
    /// Whether most weights of a layer are 1.
    fn is_even(&self, layer: usize) -> bool;
    /// The states that a run of `states` leads to, if it is easy to see that they are a run too.
    fn spread(&self, layer: usize, states: Range<usize>) -> Option<Range<usize>>;
    /// Lists the transitions of at least the given `states` of a layer, and returns a range that
    /// holds all that they lead to.
    fn list(&self, layer: usize, states: Range<usize>, into: &mut impl Transitions)
    -> Range<usize>;
}

/// Receives a layer's transitions.
pub(crate) trait Transitions {
    /// The form in which it wants weights. Most states share theirs, so few are converted.
    type Weight;

    fn weight(&self, weight: &UBig) -> Self::Weight;
    /// `side` is 0 or 1, and seldom the same for two transitions into one state.
    fn add(&mut self, from: usize, to: usize, side: usize, weight: &Self::Weight);
}
