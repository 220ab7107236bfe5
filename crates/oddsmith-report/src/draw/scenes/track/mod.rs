//! A race board as a winding track or a ring, shaded by a figure for each square.

mod jumps;
mod labels;

use std::collections::BTreeMap;
use std::ops::Range;

use oddsmith::Number;
use oddsmith::games::race::{Race, Special};

use super::series::{peak, sizes};
use crate::draw::kit::{Bezier, Canvas, Picture, Point, Shades, clip, precise, round_up, short};

/// Past this many squares, a tile stands for several.
const MOST_TILES: usize = 420;
const LONGEST_RING: usize = 52;

/// A figure for each square.
#[derive(Clone, Copy)]
pub struct Heat<'a> {
    pub label: &'a str,
    pub numbers: &'a [Number],
    pub is_share: bool,
}

/// A board, laid out.
pub struct TrackView<'a> {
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
    let skipped = if tiles % columns == 1 && tiles > columns {
        columns - 1
    } else {
        0
    };
    let place = |index: usize| {
        let row = index / columns;
        let along = index % columns;
        (
            if (row % 2 == 1) == (skipped > 0) {
                along
            } else {
                columns - 1 - along
            },
            row,
        )
    };
    (skipped..skipped + tiles).map(place).collect()
}

/// The same for the rim of a rectangle, clockwise from the bottom right.
fn ring(tiles: usize) -> Vec<(usize, usize)> {
    let half = tiles.div_ceil(2).max(2);
    let wide = half - half / 2;
    let high = half / 2;
    let bottom_and_left = (0..wide)
        .map(|step| (wide - step, 0))
        .chain((0..high).map(|step| (0, step)));
    let top_and_right = (0..wide)
        .map(|step| (step, high))
        .chain((0..high).map(|step| (wide, high - step)));
    bottom_and_left.chain(top_and_right).take(tiles).collect()
}

impl<'a> TrackView<'a> {
    pub fn new(race: &'a Race, start: usize, heats: Vec<Heat<'a>>) -> Self {
        let squares = race.track().squares();
        let squares_per_tile = if squares > MOST_TILES {
            round_up(squares as f64 / 165.0) as usize
        } else {
            1
        };
        let tiles = squares.div_ceil(squares_per_tile);
        let places = if race.track().finish().is_none() && squares <= LONGEST_RING {
            ring(tiles)
        } else {
            winding(tiles)
        };
        let (columns, rows) = places.iter().fold((1, 1), |most, place| {
            (most.0.max(place.0 + 1), most.1.max(place.1 + 1))
        });
        let pitch = if columns > 14 { 40.0 } else { 72.0 };
        let size = Point::new((columns as f64 * pitch).max(432.0), rows as f64 * pitch);
        let origin = Point::new(
            (size.x - (columns - 1) as f64 * pitch) / 2.0,
            size.y - pitch / 2.0,
        );
        let centres = places
            .iter()
            .map(|&(column, row)| origin + Point::new(column as f64, -(row as f64)) * pitch)
            .collect();
        let specials = race
            .specials()
            .into_iter()
            .map(|special| (special.square, special))
            .collect();
        Self {
            race,
            start,
            specials,
            heats,
            squares_per_tile,
            centres,
            pitch,
            size,
        }
    }

    fn squares(&self, tile: usize) -> Range<usize> {
        tile * self.squares_per_tile
            ..((tile + 1) * self.squares_per_tile).min(self.race.track().squares())
    }

    pub fn picture(&self, heat: Option<Heat>) -> Picture {
        let values = sizes(heat.map_or(&[], |heat| heat.numbers));
        let of_tile = |tile: usize| {
            values
                .get(self.squares(tile).start..self.squares(tile).end.min(values.len()))
                .unwrap_or(&[])
        };
        let means = Vec::from_iter(
            (0..self.centres.len())
                .map(of_tile)
                .map(|all| all.iter().sum::<f64>() / all.len().max(1) as f64),
        );
        let shades = Shades::of(means.iter().copied());
        let jumps = self.jumps();
        let mut canvas = Canvas::default();

        let is_closed =
            self.race.track().finish().is_none() && self.race.track().squares() <= LONGEST_RING;
        canvas.line(
            "track",
            self.pitch / 5.0,
            self.centres
                .iter()
                .chain(self.centres.first().filter(|_| is_closed))
                .copied(),
        );
        let side = Point::new(0.92, 0.92) * self.pitch;
        for (tile, &centre) in self.centres.iter().enumerate() {
            let tip = self.tip(
                self.squares(tile),
                self.squares(tile).start + peak(of_tile(tile)),
            );
            canvas.spot(&tip, |canvas| {
                canvas.rectangle(shades.class(means[tile]), centre - side * 0.5, side, 6.0)
            });
            if self.squares_per_tile == 1 && self.specials.contains_key(&tile) {
                canvas.rectangle("outline", centre - side * 0.5, side, 6.0);
            }
        }
        let labels = Vec::from_iter(
            (0..means.len()).flat_map(|tile| self.labels(tile, heat, !jumps.is_empty())),
        );
        let curves = self.route(&jumps, &labels);
        self.arrows(&mut canvas, &jumps, &curves);
        let inked = Vec::from_iter(curves.iter().flat_map(|curve| curve.samples()));
        labels
            .iter()
            .for_each(|label| label.draw(&mut canvas, shades.class(means[label.tile]), &inked));

        let corner = Point::new(0.04 * self.pitch, self.size.y + 10.0);
        if let Some(heat) = heat {
            shades.legend(
                &mut canvas,
                corner,
                (self.size.x - 200.0).min(380.0),
                if heat.is_share { "%" } else { "" },
            );
        }
        for (name, left, is_ahead) in [("ahead", 165.0, true), ("back", 75.0, false)] {
            if jumps.iter().any(|&(from, to)| (to > from) == is_ahead) {
                let tail = Point::new(self.size.x - left, corner.y + 6.0);
                canvas.rectangle(
                    "none",
                    tail.shifted(-8.0, -9.0),
                    Point::new(76.0, 18.0),
                    6.0,
                );
                canvas.arrow(
                    name,
                    3.0,
                    Bezier::arc(tail, tail.shifted(62.0, 0.0), 0.0, [0.0; 2]),
                );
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

    /// What a tile tells. Of several squares, it speaks of the `chosen` one.
    fn tip(&self, squares: Range<usize>, chosen: usize) -> String {
        let name = self
            .race
            .square_name(chosen)
            .map(|name| format!(" ({})", clip(name, 80)))
            .unwrap_or_default();
        let mut lines = vec![match squares.len() {
            1 => format!("Square {chosen}{name}"),
            _ => format!(
                "Squares {}–{}\nHighest on square {chosen}{name}",
                squares.start,
                squares.end - 1
            ),
        }];
        lines.extend(
            self.specials
                .get(&chosen)
                .map(|special| format!("Action: {}", clip(&special.action, 120))),
        );
        let figure = |heat: &Heat| {
            Some(format!(
                "{}: {}",
                heat.label,
                precise(heat.numbers.get(chosen)?, 6)
            ))
        };
        lines.extend(self.heats.iter().filter_map(figure));
        lines.join("\n")
    }

    fn caption(&self, is_shaded: bool, is_closed: bool) -> String {
        let size = self.squares_per_tile;
        let has_jumps = self
            .specials
            .values()
            .any(|special| special.leads_to.is_some());
        let sentences = [
            (
                size > 1,
                format!("Each tile is {size} squares from its number on, shaded by their average."),
            ),
            (
                size == 1 && is_shaded,
                "The darker a square, the higher its figure; grey is zero.".into(),
            ),
            (
                size == 1 && !self.specials.is_empty(),
                "Outlined squares have an action.".into(),
            ),
            (
                has_jumps && self.jumps().is_empty(),
                "The jumps are too many or too fine to draw.".into(),
            ),
            (
                self.race.track().finish().is_none() && !is_closed,
                "The last square leads on to the first.".into(),
            ),
        ];
        Vec::from_iter(
            sentences
                .into_iter()
                .filter(|sentence| sentence.0)
                .map(|sentence| sentence.1),
        )
        .join(" ")
    }

    fn summary(&self, heat: Option<Heat>, highest: usize) -> String {
        let highest = heat
            .and_then(|heat| heat.numbers.get(highest))
            .map(|number| {
                format!(
                    " The highest figure is {}, on square {highest}.",
                    short(number, 3)
                )
            });
        let squares = self.race.track().squares();
        let specials = self.specials.len();
        format!(
            "A board of {squares} squares, {specials} of them with an action.{}",
            highest.unwrap_or_default()
        )
    }
}
