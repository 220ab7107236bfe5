//! A peg board with the flow of chance through it, above the histogram of its slots.
//!
//! Sideways positions are counted in slots, so that slot `i` is at `i`.

use std::collections::BTreeMap;
use std::ops::Range;

use oddsmith::games::pegs::Board;
use oddsmith::{Fraction, Number};
use oddsmith_ask::figures::Flow;

use super::series::{peak, sizes};
use crate::draw::kit::{Axis, Canvas, Picture, Point, Shades, clip, percent, precise, text_width};

/// Past this many rows or slots, pegs give way to a heat map.
const MOST_PEGS: usize = 41;
const MARGIN: f64 = 48.0;
const TOP: f64 = 26.0;
const HISTOGRAM: f64 = 130.0;

/// The part of a board that is drawn, and where.
struct View<'a> {
    board: &'a Board,
    slots: Range<usize>,
    /// From one slot to the next, and from one row to the next.
    pitch: Point,
}

pub fn picture(board: &Board, chances: &[Number], flow: Option<&Flow>) -> Picture {
    let heights = sizes(chances);
    let is_small = board.rows().max(board.slot_count()) <= MOST_PEGS;
    let view = if is_small {
        View::whole(board)
    } else {
        View::busy_part(board, &heights)
    };
    let mut canvas = flow
        .map(|flow| {
            if is_small {
                view.pegs(flow)
            } else {
                view.heat(flow)
            }
        })
        .unwrap_or_default();
    view.walls(&mut canvas);
    let height = view.histogram(&mut canvas, chances, is_small);
    let caption = match is_small {
        true => key(board),
        false => format!(
            "All {} rows above slots {} to {} of {}. The darker a \
                 place, the likelier it is within its row.",
            board.rows(),
            view.slots.start,
            view.slots.end - 1,
            board.slot_count()
        ),
    };
    let likeliest = peak(&heights);
    let summary = format!(
        "{} rows above {} slots. The tallest bar is at slot {likeliest}, with {}.",
        board.rows(),
        board.slot_count(),
        percent(&chances[likeliest], 3)
    );
    let size = Point::new(
        (view.pitch.x * view.slots.len() as f64 + 2.0 * MARGIN).round(),
        height.ceil(),
    );
    Picture {
        title: "Where the ball goes".into(),
        caption,
        summary,
        size,
        canvas,
    }
}

/// How to read the pegs and paths.
fn key(board: &Board) -> String {
    let mut key = String::from("The wider a path, the likelier the ball is to take it.");
    if places(board).any(|(row, peg)| board.is_gap(row, peg)) {
        key += " Dotted rings are missing pegs.";
    }
    if let Some(usual) = usual_right(board) {
        let usual = percent(&usual.into(), 3);
        key +=
            &format!(" A blue peg has its own chance of going right; at the others it is {usual}.");
    }
    key
}

/// The row and the number of each peg and gap.
fn places(board: &Board) -> impl Iterator<Item = (usize, usize)> {
    (0..board.rows()).flat_map(|row| (0..board.pegs(row)).map(move |peg| (row, peg)))
}

/// The commonest chance of going right, if the pegs differ.
fn usual_right(board: &Board) -> Option<Fraction> {
    let mut counts = BTreeMap::<Fraction, usize>::new();
    for (row, peg) in places(board).filter(|&(row, peg)| !board.is_gap(row, peg)) {
        *counts.entry(board.right(row, peg)).or_default() += 1;
    }
    counts
        .iter()
        .max_by_key(|(_, count)| **count)
        .filter(|_| counts.len() > 1)
        .map(|(right, _)| right.clone())
}

/// The position of a peg, or of a slot in the row after the last.
fn position(board: &Board, row: usize, peg: usize) -> f64 {
    peg as f64 + (board.slot_count() as f64 - board.pegs(row) as f64) / 2.0
}

fn entry(board: &Board) -> f64 {
    position(board, 0, board.drop_slot().unwrap_or(0))
}

impl<'a> View<'a> {
    fn whole(board: &'a Board) -> Self {
        let across = (700.0 / board.slot_count() as f64)
            .min(60.0)
            .max(340.0 / board.slot_count() as f64);
        let down = (across * 0.7).min(42.0).min(560.0 / board.rows() as f64);
        Self {
            board,
            slots: 0..board.slot_count(),
            pitch: Point::new(across, down),
        }
    }

    /// Down thousands of rows the ball keeps to a sliver of the board, so only that is shown.
    fn busy_part(board: &'a Board, heights: &[f64]) -> Self {
        let floor = heights[peak(heights)] * 1e-4;
        let busy = (0..heights.len()).filter(|&slot| heights[slot] >= floor);
        let (first, last) = busy.fold(
            (entry(board) as usize, entry(board) as usize),
            |ends, slot| (ends.0.min(slot), ends.1.max(slot)),
        );
        let spare = (last - first) / 12 + 2;
        let slots = first.saturating_sub(spare)..(last + spare + 1).min(heights.len());
        Self {
            board,
            pitch: Point::new(640.0 / slots.len() as f64, 400.0 / board.rows() as f64),
            slots,
        }
    }

    fn at(&self, position: f64, row: usize) -> Point {
        Point::new(
            MARGIN + (position + 0.5 - self.slots.start as f64) * self.pitch.x,
            TOP + row as f64 * self.pitch.y,
        )
    }

    /// Each peg, and each path between two as wide as the root of its chance.
    fn pegs(&self, flow: &Flow) -> Canvas {
        let board = self.board;
        let mut canvas = Canvas::default();
        let widest = self.pitch.y.min(self.pitch.x) * 0.55;
        let radius = (self.pitch.y.min(self.pitch.x) / 9.0).max(1.8);
        let top = self.at(entry(board), 0);
        canvas.line("flow", widest.min(20.0), [top.shifted(0.0, -14.0), top]);
        for (row, peg) in places(board) {
            let x = position(board, row, peg);
            let right = board.right(row, peg).to_f64();
            let inside = |x: f64| {
                x.clamp(
                    position(board, row + 1, 0),
                    position(board, row + 1, board.pegs(row + 1) - 1),
                )
            };
            let paths = match [inside(x - 0.5), inside(x + 0.5)] {
                _ if board.is_gap(row, peg) => vec![(self.at(x, board.rows().min(row + 2)), 1.0)],
                [left, right] if left == right => vec![(self.at(left, row + 1), 1.0)],
                [to_left, to_right] => {
                    vec![
                        (self.at(to_left, row + 1), 1.0 - right),
                        (self.at(to_right, row + 1), right),
                    ]
                }
            };
            for (to, chance) in paths
                .into_iter()
                .map(|(to, share)| (to, share * flow.chance(row, peg)))
                .filter(|path| path.1 > 0.0)
            {
                canvas.line(
                    "flow",
                    (widest * chance.sqrt()).max(0.3),
                    [self.at(x, row), to],
                );
            }
        }
        let usual = usual_right(board);
        for (row, peg) in places(board) {
            let at = self.at(position(board, row, peg), row);
            let right = board.right(row, peg);
            if board.is_gap(row, peg) {
                canvas.circle("hollow", at, 1.3 * radius);
            } else if usual.as_ref().is_none_or(|usual| *usual == right) {
                canvas.circle("solid", at, radius);
            } else {
                let right = percent(&right.into(), 3);
                let tip = format!("Row {row}, peg {peg}\nChance of going right: {right}");
                canvas.spot(&tip, |canvas| canvas.circle("ink0", at, 1.3 * radius));
                if self.pitch.x >= 36.0 && self.pitch.y >= 24.0 {
                    canvas.text("middle", 10.0, at.shifted(0.0, -1.3 * radius - 8.0), &right);
                }
            }
        }
        canvas
    }

    /// Evenly spaced rows, each shaded against its own likeliest place.
    fn heat(&self, flow: &Flow) -> Canvas {
        let board = self.board;
        let mut canvas = Canvas::default();
        let stride = flow.stride;
        let shades = Shades::of([0.01, 0.68]);
        let group = self.slots.len().div_ceil(150);
        for row in (0..board.rows()).step_by(stride) {
            let chance = |peg| flow.chance(row, peg);
            let peg_at = |slot: usize| {
                (slot as f64 - position(board, row, 0))
                    .ceil()
                    .clamp(0.0, board.pegs(row) as f64) as usize
            };
            let pegs = peg_at(self.slots.start)..peg_at(self.slots.end);
            let cells = pegs
                .clone()
                .step_by(group)
                .map(|peg| peg..(peg + group).min(pegs.end));
            let cells =
                Vec::from_iter(cells.map(|pegs| (pegs.clone(), pegs.map(chance).sum::<f64>())));
            let most = cells
                .iter()
                .map(|cell| cell.1)
                .fold(f64::MIN_POSITIVE, f64::max);
            let class = |cell: &(Range<usize>, f64)| {
                shades.class(if cell.1 > 2e-3 * most {
                    0.7 * cell.1 / most
                } else {
                    0.0
                })
            };
            for run in cells.chunk_by(|a, b| class(a) == class(b)) {
                let corner = self.at(position(board, row, run[0].0.start) - 0.5, row);
                let end = self.at(
                    position(board, row, run[run.len() - 1].0.end) - 0.5,
                    board.rows().min(row + stride),
                );
                canvas.rectangle(class(&run[0]), corner, end - corner, 0.0);
            }
        }
        let rows = Axis::over([0.0, board.rows() as f64], 6.0).whole();
        for row in rows.ticks() {
            canvas.text(
                "soft end",
                11.0,
                Point::new(MARGIN - 6.0, self.at(0.0, row as usize).y),
                &rows.label(row, ""),
            );
        }
        canvas.text("soft end", 11.0, Point::new(MARGIN - 6.0, 8.0), "row");
        canvas
    }

    /// Those of its walls that are in view.
    fn walls(&self, canvas: &mut Canvas) {
        let board = self.board;
        let last = self.board.slot_count();
        let sides = [
            (self.slots.start == 0, position(board, 0, 0) - 0.5),
            (
                self.slots.end == last,
                position(board, 0, board.pegs(0)) - 0.5,
            ),
        ];
        for (_, x) in sides
            .into_iter()
            .filter(|side| side.0 && board.drop_slot().is_some())
        {
            let top = self.at(x, 0).shifted(0.0, -16.0);
            let x = top.x.clamp(
                10.0,
                self.at(self.slots.end as f64 - 0.5, 0).x + MARGIN - 10.0,
            );
            canvas.line(
                "wall",
                4.0,
                [Point::new(x, top.y), Point::new(x, self.floor())],
            );
        }
    }

    fn floor(&self) -> f64 {
        self.at(0.0, self.board.rows()).y + 32.0 + HISTOGRAM
    }

    /// The slots' bars and the words beneath them. Gives the height of the whole picture.
    fn histogram(&self, canvas: &mut Canvas, chances: &[Number], is_small: bool) -> f64 {
        let floor = self.floor();
        let group = self.slots.len().div_ceil(110);
        let bin = |first: usize| {
            let slots = first..(first + group).min(self.slots.end);
            (
                slots.clone(),
                chances[slots].iter().cloned().sum::<Number>(),
            )
        };
        let bins = Vec::from_iter(self.slots.clone().step_by(group).map(bin));
        let axis = Axis::over(bins.iter().map(|bin| bin.1.to_f64()).chain([0.0]), 3.0);
        let y = |chance: f64| floor - axis.share(chance) * HISTOGRAM;
        let [left, right] =
            [self.slots.start, self.slots.end].map(|slot| self.at(slot as f64 - 0.5, 0).x);
        let is_roomy = is_small && self.pitch.x >= 36.0;
        for tick in axis.ticks().filter(|_| !is_roomy) {
            canvas.line(
                "grid",
                1.0,
                [Point::new(left, y(tick)), Point::new(right, y(tick))],
            );
            canvas.text(
                "soft end",
                11.0,
                Point::new(left - 6.0, y(tick)),
                &axis.label(tick, "%"),
            );
        }
        let prize = |slot: usize| {
            Some(clip(&self.board.prizes()?.get(slot)?.to_written(), 24).replace('-', "−"))
        };
        let fitted = |text: &str| (self.pitch.x / text_width(text, 1.22)).min(13.0);
        for (slots, chance) in &bins {
            let x = self.at(slots.start as f64 - 0.5, 0).x;
            let width = slots.len() as f64 * self.pitch.x;
            let top = y(chance.to_f64());
            let tip = match (slots.len(), prize(slots.start)) {
                (1, Some(prize)) => format!("Slot {}\nPrize: {prize}", slots.start),
                (1, None) => format!("Slot {}", slots.start),
                _ => format!("Slots {}–{}", slots.start, slots.end - 1),
            };
            canvas.spot(
                &format!("{tip}\nChance: {}", precise(chance, 6)),
                |canvas| {
                    canvas.rectangle(
                        "sensor",
                        Point::new(x, floor - HISTOGRAM),
                        Point::new(width, HISTOGRAM),
                        0.0,
                    );
                    canvas.rectangle(
                        "bar ink0",
                        Point::new(x + 0.1 * width, top),
                        Point::new(0.8 * width, floor - top),
                        0.0,
                    );
                },
            );
            if is_roomy {
                let label = percent(chance, if chance.to_f64() < 0.01 { 2 } else { 3 });
                canvas.text(
                    "middle",
                    fitted(&label),
                    Point::new(x + width / 2.0, top - 9.0),
                    &label,
                );
            }
        }
        canvas.line(
            "axis",
            1.0,
            [Point::new(left, floor), Point::new(right, floor)],
        );

        let numbers = Axis::over(
            [self.slots.start as f64, self.slots.end as f64 - 0.9],
            if is_roomy { 41.0 } else { 10.0 },
        )
        .whole();
        canvas.text(
            "soft end",
            11.0,
            Point::new(left - 10.0, floor + 14.0),
            "slot",
        );
        for slot in numbers.ticks().filter(|&slot| slot < self.slots.end as f64) {
            canvas.text(
                "soft middle",
                12.0,
                Point::new(self.at(slot, 0).x, floor + 14.0),
                &numbers.label(slot, ""),
            );
        }
        if !is_small || self.board.prizes().is_none() {
            return floor + 28.0;
        }
        canvas.text(
            "soft end",
            11.0,
            Point::new(left - 10.0, floor + 33.0),
            "prize",
        );
        for (slot, prize) in self
            .slots
            .clone()
            .filter_map(|slot| Some((slot, prize(slot)?)))
        {
            canvas.text(
                "bold middle",
                fitted(&prize).min(12.0) * 0.94,
                Point::new(self.at(slot as f64, 0).x, floor + 33.0),
                &prize,
            );
        }
        floor + 46.0
    }
}
