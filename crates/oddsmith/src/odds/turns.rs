//! The solver that [folding](Folded) a game into turns calls for.

use super::Odds;
use crate::chain::{Folded, Turn, Turns};
use crate::{Chain, Error, Hint, Options, Precision, Result, limits};

/// The game whose steps are the turns of `game`.
pub(crate) fn folded<G: Turns>(game: G, options: &Options) -> Folded<'_, G> {
    Folded {
        game,
        options,
        solve,
    }
}

fn solve(turn: &Chain, options: &Options) -> Result<Turn> {
    let odds = Odds::new(turn, |state| turn.successors(state).is_empty())
        .options(options.with(Precision::Exact));
    if let Some(trap) = odds.traps()?.into_iter().next() {
        return Ok(Turn::Loops(trap));
    }
    // Each ending begins a turn like this one, a third of its size on average.
    let bits = odds.passage()?.system.equations.denominator_bits();
    let endings = odds.target.iter().filter(|&&is_end| is_end).count();
    if bits > 256.0 && (endings as f64).powi(2) * bits / 24.0 > limits::WEIGHT_BYTES as f64 {
        let message = format!(
            "the chances of whole turns would take more than the limit of {} MiB",
            limits::WEIGHT_BYTES >> 20
        );
        return Err(Error::limit(message).hint(
            "give extra rolls a `limit` under [again], or count rolls with",
            Hint::PerRoll,
        ));
    }
    options.report("solving turns", 0.0)?;
    let endings = odds.endings()?.into_iter();
    Ok(Turn::Ends(
        endings
            .filter_map(|(state, chance)| Some((state, chance.exact()?.clone())))
            .collect(),
    ))
}
