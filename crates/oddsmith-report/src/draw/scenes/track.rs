//! A race board as a winding track or a ring, shaded by a figure for each square.

use std::collections::BTreeMap;
use std::ops::Range;

use oddsmith::Number;
use oddsmith::games::race::{Race, Special};

use super::{peak, sizes};
use crate::draw::kit::{
    Canvas, Curve, Picture, Point, Shades, best, clearance, clip, percent, precise, round_up, short, text_width, wrap,
};

/// Past this many squares, a tile stands for several.
const MOST_TILES: usize = 420;
/// More arrows than this would hide the board.
const MOST_ARROWS: usize = 48;
const LONGEST_RING: usize = 52;

/// A figure for each square.
#[derive(Clone, Copy)]
pub struct Heat<'a> {
    pub label: &'a str,
    pub numbers: &'a [Number],
    pub is_share: bool,
}

/// A board, laid out.
pub struct Track<'a> {
    race: &'a Race,
    start: usize,
    specials: BTreeMap<usize, Special>,
    /// All figures that a square tells when it is pointed at.
    heats: Vec<Heat<'a>>,
    squares_per_tile: usize,
    centres: Vec<Point>,
    /// From one centre to the next.
    pitch: f64,
    size: Point,
}

/// Columns, and rows from the bottom, of a track that turns back at each edge.
fn winding(tiles: usize) -> Vec<(usize, usize)> {
    let columns = match tiles {
        ..=36 => 6,
        37..=64 => 8,
        65..=170 => 10,
        _ => 20,
    };
    // Where the rest fill their rows, the start is off the board, as on a printed one.
    let skipped = if tiles % columns == 1 && tiles > columns { columns - 1 } else { 0 };
    let place = |index: usize| {
        let (row, along) = (index / columns, index % columns);
        (if (row % 2 == 1) == (skipped > 0) { along } else { columns - 1 - along }, row)
    };
    (skipped..skipped + tiles).map(place).collect()
}

/// The same for the rim of a rectangle, clockwise from the bottom right.
fn ring(tiles: usize) -> Vec<(usize, usize)> {
    let half = tiles.div_ceil(2).max(2);
    let (wide, high) = (half - half / 2, half / 2);
    let bottom_and_left = (0..wide).map(|step| (wide - step, 0)).chain((0..high).map(|step| (0, step)));
    let top_and_right = (0..wide).map(|step| (step, high)).chain((0..high).map(|step| (wide, high - step)));
    bottom_and_left.chain(top_and_right).take(tiles).collect()
}

impl<'a> Track<'a> {
    pub fn new(race: &'a Race, start: usize, heats: Vec<Heat<'a>>) -> Self {
        let squares = race.track().squares();
        let squares_per_tile = if squares > MOST_TILES { round_up(squares as f64 / 165.0) as usize } else { 1 };
        let tiles = squares.div_ceil(squares_per_tile);
        let places =
            if race.track().finish().is_none() && squares <= LONGEST_RING { ring(tiles) } else { winding(tiles) };
        let (columns, rows) =
            places.iter().fold((1, 1), |most, place| (most.0.max(place.0 + 1), most.1.max(place.1 + 1)));
        let pitch = if columns > 14 { 40.0 } else { 72.0 };
        let size = Point::new((columns as f64 * pitch).max(432.0), rows as f64 * pitch);
        let origin = Point::new((size.x - (columns - 1) as f64 * pitch) / 2.0, size.y - pitch / 2.0);
        let centres =
            places.iter().map(|&(column, row)| origin + Point::new(column as f64, -(row as f64)) * pitch).collect();
        let specials = race.specials().into_iter().map(|special| (special.square, special)).collect();
        Self { race, start, specials, heats, squares_per_tile, centres, pitch, size }
    }

    fn squares(&self, tile: usize) -> Range<usize> {
        tile * self.squares_per_tile..((tile + 1) * self.squares_per_tile).min(self.race.track().squares())
    }

    /// The squares that arrows lead from and to.
    fn jumps(&self) -> Vec<(usize, usize)> {
        let jumps =
            Vec::from_iter(self.specials.values().filter_map(|special| Some((special.square, special.leads_to?))));
        if jumps.len() > MOST_ARROWS || self.squares_per_tile > 1 { Vec::new() } else { jumps }
    }

    pub fn picture(&self, heat: Option<Heat>) -> Picture {
        let values = sizes(heat.map_or(&[], |heat| heat.numbers));
        let of_tile =
            |tile: usize| values.get(self.squares(tile).start..self.squares(tile).end.min(values.len())).unwrap_or(&[]);
        let means = Vec::from_iter(
            (0..self.centres.len()).map(of_tile).map(|all| all.iter().sum::<f64>() / all.len().max(1) as f64),
        );
        let (shades, jumps, mut canvas) = (Shades::of(means.iter().copied()), self.jumps(), Canvas::default());

        let is_closed = self.race.track().finish().is_none() && self.race.track().squares() <= LONGEST_RING;
        canvas.line(
            "track",
            self.pitch / 5.0,
            self.centres.iter().chain(self.centres.first().filter(|_| is_closed)).copied(),
        );
        let side = Point::new(0.92, 0.92) * self.pitch;
        for (tile, &centre) in self.centres.iter().enumerate() {
            let tip = self.tip(self.squares(tile), self.squares(tile).start + peak(of_tile(tile)));
            canvas.spot(&tip, |canvas| canvas.rectangle(shades.class(means[tile]), centre - side * 0.5, side, 6.0));
            if self.squares_per_tile == 1 && self.specials.contains_key(&tile) {
                canvas.rectangle("outline", centre - side * 0.5, side, 6.0);
            }
        }
        jumps.iter().for_each(|&jump| self.arrow(&mut canvas, jump, &jumps));
        for (tile, &mean) in means.iter().enumerate() {
            self.letter(&mut canvas, tile, shades.class(mean), heat, !jumps.is_empty());
        }

        let corner = Point::new(0.04 * self.pitch, self.size.y + 10.0);
        if let Some(heat) = heat {
            shades.legend(&mut canvas, corner, (self.size.x - 200.0).min(380.0), if heat.is_share { "%" } else { "" });
        }
        for (name, left, is_ahead) in [("ahead", 165.0, true), ("back", 75.0, false)] {
            if jumps.iter().any(|&(from, to)| (to > from) == is_ahead) {
                let tail = Point::new(self.size.x - left, corner.y + 6.0);
                canvas.rectangle("none", tail.shifted(-8.0, -9.0), Point::new(76.0, 18.0), 6.0);
                canvas.arrow(name, 3.0, Curve::arc(tail, tail.shifted(62.0, 0.0), 0.0, [0.0; 2]));
                canvas.text("soft middle", 12.0, tail.shifted(30.0, 18.0), name);
            }
        }
        Picture {
            title: heat.map_or("The board", |heat| heat.label).into(),
            caption: self.caption(heat.is_some(), is_closed),
            summary: self.summary(heat, peak(&values)),
            size: self.size.shifted(0.0, 44.0),
            canvas,
        }
    }

    /// What the file calls a square, or else its part in the game.
    fn name(&self, square: usize) -> Option<&str> {
        let end = (self.race.track().finish() == Some(square)).then_some("finish");
        self.race.square_name(square).or(end).or((square == self.start).then_some("start"))
    }

    /// Draws a jump, bent so as to cross as little lettering as it can.
    fn arrow(&self, canvas: &mut Canvas, (from, to): (usize, usize), jumps: &[(usize, usize)]) {
        let has_words = |square: usize| {
            self.name(square).is_some() || self.specials.get(&square).is_some_and(|special| special.leads_to.is_none())
        };
        let within = |square: usize, x: f64, y: f64| self.centres[square] + Point::new(x, y) * self.pitch;
        // On a square with words, an arrow ends in the free corner that is nearer its other end.
        let [tail, tip] = [(from, to), (to, from)].map(|(end, other)| match has_words(end) {
            true if self.centres[other].y > self.centres[end].y => within(end, -0.22, 0.27),
            true => within(end, 0.22, -0.27),
            false => self.centres[end],
        });
        let mut obstacles = Vec::from_iter((0..self.centres.len()).flat_map(|square| {
            let words = [-0.2, 0.0, 0.2].into_iter().filter(move |_| has_words(square)).map(|x| (x, 0.0));
            [(-0.3, -0.3), (0.16, 0.33), (0.32, 0.33)].into_iter().chain(words).map(move |(x, y)| within(square, x, y))
        }));
        let ends = jumps.iter().flat_map(|&(from, to)| [from, to]).filter(|&end| end != from && end != to);
        // Hiding another arrow's end is worse than crossing a word.
        obstacles.extend(ends.flat_map(|end| [self.centres[end]; 3]));
        let reach = ((tip - tail).length() * 0.04).min(9.0);
        let arcs = [1.0, -1.0, 0.0, 2.0, -2.0, 3.0, -3.0, 4.0, -4.0]
            .map(|bend| Curve::arc(tail, tip, bend * reach, [0.0, 3.0]));
        let curve = best(arcs, |arc| {
            let points = Vec::from_iter(arc.samples());
            let is_inside = points
                .iter()
                .all(|point| (0.0..self.size.x).contains(&point.x) && (0.0..self.size.y).contains(&point.y));
            if is_inside {
                obstacles.iter().map(|&obstacle| clearance(obstacle, points.iter().copied(), 11.0)).sum()
            } else {
                0.0
            }
        });
        let (class, width) = (if to > from { "ahead" } else { "back" }, self.pitch / 24.0);
        canvas.arrow("casing", width + 2.5, curve);
        canvas.arrow(class, width, curve);
        canvas.circle(class, tail, 1.4 * width);
    }

    /// Writes a tile's number, and as room allows its figure, its name and what it does.
    fn letter(&self, canvas: &mut Canvas, tile: usize, shade: &str, heat: Option<Heat>, has_arrows: bool) {
        let (square, centre, inset) = (self.squares(tile).start, self.centres[tile], 0.46 * self.pitch - 4.0);
        let mut write = |class: &str, size: f64, x: f64, y: f64, text: &str| {
            canvas.text(&format!("inlaid {shade} {class}"), size, centre.shifted(x, y), text);
        };
        if self.squares_per_tile > 1 {
            return write("middle", 13.0, 0.0, 0.0, &square.to_string());
        }
        if self.pitch < 50.0 {
            return write("", 11.0, -inset + 0.5, -inset + 5.0, &square.to_string());
        }
        write("bold", 14.0, -inset, -inset + 7.0, &square.to_string());
        let figure = heat.and_then(|heat| {
            let number = heat.numbers.get(square)?;
            Some(if heat.is_share {
                percent(number, 3)
            } else {
                short(number, if number.to_f64() < 1.0 { 2 } else { 3 })
            })
        });
        let figure = figure.unwrap_or_default();
        let size = (2.0 * inset / text_width(&figure, 1.1)).min(11.0);
        write("end", size, inset, inset - 5.0, &figure);

        let special = self.specials.get(&square).filter(|special| !has_arrows || special.leads_to.is_none());
        let phrases =
            Vec::from_iter(self.name(square).into_iter().chain(special.map(|special| special.action.as_str())));
        let room = 2.0 * inset + 2.0;
        // Small letters are better than a broken word or a cut phrase.
        let is_long = |phrase: &&str| {
            wrap(phrase, 11.0, room, 3).len() * phrases.len() > 2
                || phrase.split(' ').any(|word| text_width(word, 11.0) > room)
        };
        let (size, most) = if phrases.iter().any(is_long) { (8.5, 3) } else { (11.0, 2) };
        let lines = Vec::from_iter(phrases.iter().flat_map(|phrase| wrap(phrase, size, room, most / phrases.len())));
        for (row, line) in lines.iter().enumerate() {
            write("middle", size, 0.0, (row as f64 - (lines.len() - 1) as f64 / 2.0) * 1.12 * size + 1.5, line);
        }
    }

    /// What a tile tells. Of several squares, it speaks of the `chosen` one.
    fn tip(&self, squares: Range<usize>, chosen: usize) -> String {
        let name = self.race.square_name(chosen).map(|name| format!(" ({})", clip(name, 80))).unwrap_or_default();
        let mut lines = vec![match squares.len() {
            1 => format!("Square {chosen}{name}"),
            _ => format!("Squares {}–{}\nHighest on square {chosen}{name}", squares.start, squares.end - 1),
        }];
        lines.extend(self.specials.get(&chosen).map(|special| format!("Action: {}", clip(&special.action, 120))));
        let figure = |heat: &Heat| Some(format!("{}: {}", heat.label, precise(heat.numbers.get(chosen)?, 6)));
        lines.extend(self.heats.iter().filter_map(figure));
        lines.join("\n")
    }

    fn caption(&self, is_shaded: bool, is_closed: bool) -> String {
        let (size, has_jumps) =
            (self.squares_per_tile, self.specials.values().any(|special| special.leads_to.is_some()));
        let sentences = [
            (size > 1, format!("Each tile is {size} squares from its number on, shaded by their average.")),
            (size == 1 && is_shaded, "The darker a square, the higher its figure; grey is zero.".into()),
            (size == 1 && !self.specials.is_empty(), "Outlined squares have an action.".into()),
            (has_jumps && self.jumps().is_empty(), "The jumps are too many or too fine to draw.".into()),
            (self.race.track().finish().is_none() && !is_closed, "The last square leads on to the first.".into()),
        ];
        Vec::from_iter(sentences.into_iter().filter(|sentence| sentence.0).map(|sentence| sentence.1)).join(" ")
    }

    fn summary(&self, heat: Option<Heat>, highest: usize) -> String {
        let highest = heat
            .and_then(|heat| heat.numbers.get(highest))
            .map(|number| format!(" The highest figure is {}, on square {highest}.", short(number, 3)));
        let (squares, specials) = (self.race.track().squares(), self.specials.len());
        format!("A board of {squares} squares, {specials} of them with an action.{}", highest.unwrap_or_default())
    }
}
