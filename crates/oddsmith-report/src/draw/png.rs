//! An SVG picture as pixels, the same on every machine.

use oddsmith::{Error, Result};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, Font, FontData, FontKey, FontResolver};

/// Pixels for each unit of the picture: enough to print it.
const SCALE: f32 = 2.0;

/// DejaVu Sans, whatever is asked for.
struct BuiltIn;

impl FontResolver for BuiltIn {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        Some(FontKey((font.weight() > 500).into()))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn load(&self, FontKey(boldness): FontKey) -> Option<FontData> {
        Some(FontData::new(
            if boldness == 0 {
                dejavu::sans::regular()
            } else {
                dejavu::sans::bold()
            },
            0,
        ))
    }
}

pub fn rasterise(svg: &str) -> Result<Vec<u8>> {
    let failed = |cause: &dyn std::fmt::Display| {
        Error::limit(format!("cannot make a PNG of the picture: {cause}"))
    };
    let resolvers = usvg::Resolvers {
        font: &BuiltIn,
        ..Default::default()
    };
    let tree = usvg::Tree::from_str(svg, &usvg::Options::default(), &resolvers)
        .map_err(|error| failed(&error))?;
    let [width, height] =
        [tree.size().width(), tree.size().height()].map(|side| (side * SCALE).ceil() as u32);
    let mut pixels = Pixmap::new(width, height).ok_or_else(|| failed(&"it is too large"))?;
    resvg::render(
        &tree,
        Transform::from_scale(SCALE, SCALE),
        &mut pixels.as_mut(),
    );
    pixels.encode_png().map_err(|error| failed(&error))
}
