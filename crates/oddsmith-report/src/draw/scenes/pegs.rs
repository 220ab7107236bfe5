//! The pictures of a peg board.

use oddsmith::games::pegs::Board;
use oddsmith::{Number, Result};

use super::{peg_board, series_bars};
use crate::Series;
use crate::draw::gallery::{Extent, Gallery};
use crate::draw::kit::short;

pub fn draw(board: &Board, gallery: &mut Gallery) -> Result<()> {
    let fall = |options: &_| Ok(Series::counted("slot", 0, board.slots(options)?));
    let slots = gallery.series("slots", "Chance of each slot", fall)?;
    let Some(slots) = slots.filter(|slots| slots.numbers.len() == board.slot_count()) else { return Ok(()) };
    peg_board::draw(board, &slots.numbers, gallery)?;
    if gallery.extent == Extent::Main {
        return Ok(());
    }
    if let Some(prizes) = board.prizes() {
        let parts = prizes.iter().zip(&slots.numbers).map(|(prize, chance)| chance * &Number::from(prize.clone()));
        let parts = Series { remarks: slots.remarks.clone(), ..Series::counted("slot", 0, parts.collect()) };
        gallery.pictures.push(series_bars("What each slot adds to the mean prize", &parts, |part| short(part, 3)));
    }
    let drops = gallery.known("drops");
    gallery
        .pictures
        .extend(drops.map(|drops| series_bars("Mean prize from each drop slot", drops, |mean| short(mean, 4))));
    Ok(())
}
