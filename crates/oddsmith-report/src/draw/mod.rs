//! Pictures of the answers, and a page that holds them all.
//!
//! ```
//! use oddsmith::Options;
//! use oddsmith_ask::figures::{Extent, Figures};
//! use oddsmith_ask::{Job, Report, Setup, Source, Subject};
//!
//! let board = Subject::game(&Source { name: "four rows".into(), text: "rows = 4".into() }, &[])?;
//! let job = Job::One(&board);
//! let options = Options::default();
//! let figures = Figures::of(job, &Setup::default(), &Report::default(), Extent::Main, &options)?;
//! assert!(oddsmith_report::draw::svg(&figures).contains("37.5%"));
//! # Ok::<(), oddsmith::Error>(())
//! ```

mod kit;
mod page;
#[cfg(feature = "png")]
mod png;
mod poster;
mod scenes;

use oddsmith::Wording;
use oddsmith_ask::Report;
use oddsmith_ask::figures::Figures;

/// The pictures side by side, as an SVG file.
pub fn svg(figures: &Figures) -> String {
    well_formed(poster::poster(
        &figures.title,
        &scenes::pictures(figures),
        apology(figures),
    ))
}

/// The same as a PNG file, lettered in a font that is built in.
#[cfg(feature = "png")]
pub fn png(figures: &Figures) -> oddsmith::Result<Vec<u8>> {
    png::rasterise(&svg(figures))
}

/// One page that needs no other file: the rules, answers and notes of `report`, and the pictures.
pub fn html(report: &Report, figures: &Figures, wording: Wording) -> String {
    well_formed(page::page(
        report,
        figures,
        &scenes::pictures(figures),
        apology(figures),
        wording,
    ))
}

/// A sentence on what is missing, if anything is.
fn apology(Figures { left_out, .. }: &Figures) -> Option<String> {
    (!left_out.is_empty()).then(|| {
        format!(
            "Left out of the pictures as too slow: {}.",
            left_out.join("; ")
        )
    })
}

/// XML has no way to write these characters, not even escaped, and a user's names may hold them.
fn well_formed(markup: maud::Markup) -> String {
    markup.0.replace(
        |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}'),
        " ",
    )
}
