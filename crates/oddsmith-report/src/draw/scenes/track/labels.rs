//! The lettering on a board's tiles.

use super::{Heat, TrackView};
use crate::draw::kit::{Canvas, Point, percent, short, text_width, wrap};

/// A line of lettering on a tile.
pub struct Label {
    pub tile: usize,
    class: &'static str,
    size: f64,
    at: Point,
    text: String,
}

impl Label {
    /// The centre and the size of the rectangle that it covers.
    pub fn extent(&self) -> (Point, Point) {
        let width =
            text_width(&self.text, self.size) * if self.class == "bold" { 1.2 } else { 1.0 };
        let shift = match self.class {
            "middle" => 0.0,
            "end" => -width / 2.0,
            _ => width / 2.0,
        };
        (
            self.at.shifted(shift, 0.0),
            Point::new(width, 0.85 * self.size),
        )
    }

    /// Writes it on a tile of this `shade`, across which arrows run through the points `inked`.
    pub fn draw(&self, canvas: &mut Canvas, shade: &str, inked: &[Point]) {
        let (centre, size) = self.extent();
        // A shaft that found no way round passes behind, and does not show between the letters.
        if inked.iter().any(|at| {
            (at.x - centre.x).abs() < size.x / 2.0 + 2.0 && (at.y - centre.y).abs() < size.y
        }) {
            canvas.rectangle(&format!("plate {shade}"), centre - size * 0.5, size, 0.0);
        }
        canvas.text(
            &format!("inlaid {shade} {}", self.class),
            self.size,
            self.at,
            &self.text,
        );
    }
}

impl TrackView<'_> {
    /// What the file calls a square, or else its part in the game.
    fn name(&self, square: usize) -> Option<&str> {
        let end = (self.race.track().finish() == Some(square)).then_some("finish");
        self.race
            .square_name(square)
            .or(end)
            .or((square == self.start).then_some("start"))
    }

    /// A tile's number, and as room allows its figure, its name and what it does.
    pub(super) fn labels(&self, tile: usize, heat: Option<Heat>, has_arrows: bool) -> Vec<Label> {
        let square = self.squares(tile).start;
        let centre = self.centres[tile];
        let inset = 0.46 * self.pitch - 4.0;
        let label = |class, size, x, y, text| Label {
            tile,
            class,
            size,
            at: centre.shifted(x, y),
            text,
        };
        if self.squares_per_tile > 1 {
            return vec![label("middle", 13.0, 0.0, 0.0, square.to_string())];
        }
        if self.pitch < 50.0 {
            return vec![label(
                "",
                11.0,
                -inset + 0.5,
                -inset + 5.0,
                square.to_string(),
            )];
        }
        let mut labels = vec![label(
            "bold",
            14.0,
            -inset,
            -inset + 7.0,
            square.to_string(),
        )];
        let figure = heat.and_then(|heat| {
            let number = heat.numbers.get(square)?;
            Some(if heat.is_share {
                percent(number, 3)
            } else {
                short(number, if number.to_f64() < 1.0 { 2 } else { 3 })
            })
        });
        labels.extend(figure.map(|figure| {
            label(
                "end",
                (2.0 * inset / text_width(&figure, 1.1)).min(11.0),
                inset,
                inset - 5.0,
                figure,
            )
        }));

        let special = self
            .specials
            .get(&square)
            .filter(|special| !has_arrows || special.leads_to.is_none());
        let phrases = Vec::from_iter(
            self.name(square)
                .into_iter()
                .chain(special.map(|special| special.action.as_str())),
        );
        let room = 2.0 * inset + 2.0;
        // Small letters are better than a broken word or a cut phrase.
        let is_long = |phrase: &&str| {
            wrap(phrase, 11.0, room, 3).len() * phrases.len() > 2
                || phrase.split(' ').any(|word| text_width(word, 11.0) > room)
        };
        let (size, most) = if phrases.iter().any(is_long) {
            (8.5, 3)
        } else {
            (11.0, 2)
        };
        let lines = Vec::from_iter(
            phrases
                .iter()
                .flat_map(|phrase| wrap(phrase, size, room, most / phrases.len())),
        );
        let middle = (lines.len() as f64 - 1.0) / 2.0;
        let line = |(row, line)| {
            label(
                "middle",
                size,
                0.0,
                (row as f64 - middle) * 1.12 * size + 1.5,
                line,
            )
        };
        labels.extend(lines.into_iter().enumerate().map(line));
        labels
    }
}
