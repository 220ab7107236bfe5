//! A map of what a picture holds, by which arrows find their way between it.

use super::{Bezier, Point, best};

/// The side of a cell of the map.
const CELL: f64 = 2.0;
/// What it costs to draw over lettering, an arrow's end or a shaft, in lengths of detour.
const LETTERING: f32 = 8.0;
const END: f32 = 16.0;
const SHAFT: f32 = 0.8;
/// Half the side of the square that is kept clear round an arrow's end.
const HEAD: Point = Point::new(12.0, 12.0);

pub struct Clutter {
    columns: usize,
    costs: Vec<f32>,
}

impl Clutter {
    pub fn new(size: Point) -> Self {
        let [columns, rows] = [size.x, size.y].map(|side| (side / CELL) as usize);
        Self {
            columns,
            costs: vec![0.0; columns * rows],
        }
    }

    fn cell(&self, Point { x, y }: Point) -> Option<usize> {
        let column = (x / CELL) as usize;
        let row = (y / CELL) as usize;
        Some(row * self.columns + column)
            .filter(|&cell| x.min(y) >= 0.0 && column < self.columns && cell < self.costs.len())
    }

    fn cost(&self, point: Point) -> f64 {
        self.cell(point).map_or(1e3, |cell| self.costs[cell].into())
    }

    fn fill(&mut self, centre: Point, half: Point, cost: f32) {
        for point in points_around(centre, half) {
            if let Some(cell) = self.cell(point) {
                self.costs[cell] = self.costs[cell].max(cost);
            }
        }
    }

    /// Takes note of lettering of this `size`, and of the room that a shaft needs beside it.
    pub fn letter(&mut self, centre: Point, size: Point) {
        self.fill(centre, (size * 0.5).shifted(2.5, 2.5), LETTERING);
    }

    /// Takes the first of the emptiest `places` for an end of an arrow.
    pub fn end<const N: usize>(&mut self, places: [Point; N]) -> Point {
        let place = best(places, |place| {
            -points_around(place, HEAD * 0.4)
                .map(|point| self.cost(point))
                .sum::<f64>()
        });
        self.fill(place, HEAD, END);
        place
    }

    /// Takes the curve from `tail` to `tip` that hides least for its length.
    pub fn shaft(&mut self, tail: Point, tip: Point) -> Bezier {
        const SWINGS: usize = 15;
        let chord = tip - tail;
        let length = (tip - tail).length();
        let notch = chord.direction().turned() * (0.07 * length).min(16.0);
        let choices: [Bezier; SWINGS * SWINGS] = std::array::from_fn(|choice| {
            let [first, second] = [choice / SWINGS, choice % SWINGS]
                .map(|swing| notch * (swing as f64 - (SWINGS / 2) as f64));
            Bezier([
                tail,
                tail + chord * (1.0 / 3.0) + first,
                tip - chord * (1.0 / 3.0) + second,
                tip,
            ])
        });
        let steps = (length / 4.0) as u32 + 1;
        let points = |curve: Bezier| {
            (0..=steps).map(move |step| curve.at(f64::from(step) / f64::from(steps)))
        };
        let curve = best(choices, |curve| {
            // Every choice lies on its own two ends.
            let hidden = |at: Point| {
                if (at - tail).length().min((at - tip).length()) < HEAD.length() {
                    0.0
                } else {
                    self.cost(at)
                }
            };
            points(curve)
                .fold((0.0, tail), |(score, from), to| {
                    (score - (to - from).length() * (1.0 + hidden(to)), to)
                })
                .0
        });
        points(curve).for_each(|point| self.fill(point, Point::new(5.0, 5.0), SHAFT));
        curve
    }
}

/// A point in each cell of a rectangle.
fn points_around(centre: Point, half: Point) -> impl Iterator<Item = Point> {
    let along =
        |half: f64| (0..=(2.0 * half / CELL) as u32).map(move |cell| f64::from(cell) * CELL - half);
    along(half.y).flat_map(move |y| along(half.x).map(move |x| centre.shifted(x, y)))
}
