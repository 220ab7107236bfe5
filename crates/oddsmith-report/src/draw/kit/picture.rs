//! A finished drawing.

use super::{Canvas, Point};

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
        Self {
            caption: caption.into(),
            ..self
        }
    }
}
