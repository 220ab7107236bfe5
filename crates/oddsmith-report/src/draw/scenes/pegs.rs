//! The pictures of a peg board.

use oddsmith::Number;
use oddsmith_ask::figures::{Extent, PegFigures};
use oddsmith_ask::presentation::Series;

use super::peg_board;
use super::series::series_bars;
use crate::draw::kit::{Picture, short};

pub fn pictures(
    PegFigures {
        board,
        slots,
        flow,
        drops,
    }: &PegFigures,
    extent: Extent,
) -> Vec<Picture> {
    let mut pictures = vec![peg_board::picture(board, &slots.numbers, flow.as_ref())];
    if extent == Extent::Main {
        return pictures;
    }
    if let Some(prizes) = board.prizes() {
        let parts = prizes
            .iter()
            .zip(slots.numbers.iter())
            .map(|(prize, chance)| chance * &Number::from(prize.clone()));
        let parts = Series {
            numbers: Vec::from_iter(parts).into(),
            ..slots.clone()
        };
        pictures.push(series_bars(
            "What each slot adds to the mean prize",
            &parts,
            |part| short(part, 3),
        ));
    }
    pictures.extend(drops.iter().map(|drops| {
        series_bars("Mean prize from each drop slot", drops, |mean| {
            short(mean, 4)
        })
    }));
    pictures
}
