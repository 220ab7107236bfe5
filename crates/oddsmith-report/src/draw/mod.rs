//! Pictures of the answers, and a page that holds them all.
//!
//! A [`Scene`] says what to draw. Figures that its [`Report`] holds are used as they are. The rest
//! are worked out within a small allowance, or left out with a remark.
//!
//! ```
//! use oddsmith::{Options, games::pegs::Board};
//! use oddsmith_report::{Report, draw};
//!
//! let (board, questions) = (Board::parse("rows = 4")?, Default::default());
//! let picture = draw::svg(draw::Scene::Pegs(&board, &questions), &Report::default(), &Options::default())?;
//! assert!(picture.contains("37.5%"));
//! # Ok::<(), oddsmith::Error>(())
//! ```

mod gallery;
mod kit;
mod page;
#[cfg(feature = "png")]
mod png;
mod poster;
mod scenes;

use oddsmith::games::AnyGame;
use oddsmith::games::pegs::Board;
use oddsmith::games::race::Race;
use oddsmith::{Options, Result};

use self::gallery::{Extent, Gallery};
use crate::Report;
use crate::ask::{Inquiry, PegQuestions, Query, Setup, Sweep};

/// What to draw.
#[derive(Clone, Copy, Debug)]
pub enum Scene<'a> {
    /// A race, and who plays it.
    Race(&'a Race, &'a Setup),
    /// A peg board, and where its ball is dropped.
    Pegs(&'a Board, &'a PegQuestions),
    /// A chain. Of several starts, the charts follow the first.
    Chain(Query<'a>),
    /// Versions A and B of a game.
    Compare([&'a AnyGame; 2], &'a Inquiry),
    /// A game as one setting runs over a range.
    Sweep {
        /// The game's file.
        text: &'a str,
        /// What is changed in it throughout.
        settings: &'a [String],
        /// The setting and its values.
        sweep: &'a Sweep,
        /// Where the game begins.
        inquiry: &'a Inquiry,
    },
}

/// The main picture of `scene` as an SVG file. `report` holds answers about the same scene, or is empty.
pub fn svg(scene: Scene, report: &Report, options: &Options) -> Result<String> {
    Gallery::of(scene, report, Extent::Main, options).map(|gallery| well_formed(poster::poster(&gallery)))
}

/// The same picture as a PNG file, lettered in a font that is built in.
#[cfg(feature = "png")]
pub fn png(scene: Scene, report: &Report, options: &Options) -> Result<Vec<u8>> {
    png::rasterise(&svg(scene, report, options)?)
}

/// One page that needs no other file: the rules and answers of `report`, and all pictures of `scene`.
pub fn html(scene: Scene, report: &Report, options: &Options) -> Result<String> {
    Gallery::of(scene, report, Extent::All, options).map(|gallery| well_formed(page::page(&gallery)))
}

/// XML has no way to write these characters, not even escaped, and a user's names may hold them.
fn well_formed(markup: maud::Markup) -> String {
    markup.0.replace(|c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}
