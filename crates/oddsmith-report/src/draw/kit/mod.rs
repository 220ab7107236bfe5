//! What pictures are made of. Nothing here knows of games.

mod bars;
mod canvas;
mod chart;
mod clutter;
mod diagram;
mod geometry;
mod scale;
mod words;

pub use self::bars::{Bar, bars};
pub use self::canvas::Canvas;
pub use self::chart::{Chart, Line, overlay};
pub use self::clutter::Clutter;
pub use self::diagram::{Edge, Node, diagram};
pub use self::geometry::{Curve, Point};
use self::geometry::{best, clearance};
pub use self::scale::{Axis, Shades, round_up};
pub use self::words::{clip, percent, precise, short, text_width, wrap};

/// The colours and strokes of every class that pictures use.
pub const STYLE: &str = include_str!("picture.css");

/// A drawing, and the words that go with it.
pub struct Picture {
    pub title: String,
    /// How to read it.
    pub caption: String,
    /// What it shows, for those who cannot see it.
    pub summary: String,
    pub size: Point,
    pub canvas: Canvas,
}

impl Picture {
    /// The same with a caption.
    pub fn captioned(self, caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), ..self }
    }
}
