//! The layer of a chain's chances. With fair dice nearly all are equal, and need not be stored.

use super::layer::LayerBuilder;
use crate::chain::LiveChain;

/// A layer of so many `rows` and that `blank` cell, whose `terms` are the output, the input and the
/// weight. `row` gives those of one live state, in either direction.
pub(super) fn layer_of<W: Copy + PartialEq, Row: Iterator<Item = (usize, usize, W)>>(
    live_chain: &LiveChain,
    (rows, blank): (usize, usize),
    zero: W,
    row: impl Fn(usize) -> Row,
    terms: impl Iterator<Item = (usize, usize, W)>,
) -> LayerBuilder<W> {
    let width = ((live_chain.chain.edges() + rows / 2) / rows).max(1);
    let sampled = (0..live_chain.len()).step_by(live_chain.len() / 64 + 1);
    let sample = Vec::from_iter(sampled.flat_map(row).map(|term| term.2));
    let is_usual =
        |usual: &W| 8 * sample.iter().filter(|&chance| chance != usual).count() < sample.len();
    let usual = Some(sample[sample.len() / 2]).filter(|usual| width < 16 && is_usual(usual));
    let mut layer =
        LayerBuilder::new(rows, width, blank, usual.is_none().then_some(zero)).scaled(usual);
    for (output, input, chance) in terms {
        layer.add(output, input, chance, Some(chance) == usual);
    }
    layer
}
