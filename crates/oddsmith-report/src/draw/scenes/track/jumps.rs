//! A board's jumps as arrows.

use super::TrackView;
use super::labels::Label;
use crate::draw::kit::{Bezier, Canvas, Clutter, Point};

/// More arrows than this would hide the board.
const MOST_ARROWS: usize = 48;

impl TrackView<'_> {
    /// The squares that arrows lead from and to.
    pub(super) fn jumps(&self) -> Vec<(usize, usize)> {
        let jumps = Vec::from_iter(
            self.specials
                .values()
                .filter_map(|special| Some((special.square, special.leads_to?))),
        );
        if jumps.len() > MOST_ARROWS || self.squares_per_tile > 1 {
            Vec::new()
        } else {
            jumps
        }
    }

    /// A curve for each jump, as clear as it can be of the lettering and of the others' ends.
    pub(super) fn route(&self, jumps: &[(usize, usize)], labels: &[Label]) -> Vec<Bezier> {
        let mut clutter = Clutter::new(self.size);
        labels
            .iter()
            .map(Label::extent)
            .for_each(|(centre, size)| clutter.letter(centre, size));
        let mut end = |square: usize, other: usize| {
            let centre = self.centres[square];
            let other = self.centres[other];
            // The middle, or else a gap in the lettering above or below it, the nearer side first.
            let side = if other.y > centre.y { -1.0 } else { 1.0 };
            let gaps = [
                (0.0, 0.0),
                (0.1, -0.33),
                (0.3, -0.3),
                (-0.1, 0.33),
                (-0.3, 0.3),
            ];
            clutter.end(gaps.map(|(x, y)| centre + Point::new(x, y) * (side * self.pitch)))
        };
        let ends = Vec::from_iter(
            jumps
                .iter()
                .map(|&(from, to)| (end(from, to), end(to, from))),
        );
        ends.into_iter()
            .map(|(tail, tip)| clutter.shaft(tail, tip))
            .collect()
    }

    /// Draws all shafts before any end, so that none hides one.
    pub(super) fn arrows(&self, canvas: &mut Canvas, jumps: &[(usize, usize)], curves: &[Bezier]) {
        let classes = jumps
            .iter()
            .map(|(from, to)| if to > from { "ahead" } else { "back" });
        let arrows = classes.zip(curves);
        let width = self.pitch / 24.0;
        for (class, &curve) in arrows.clone() {
            canvas.shaft("casing", width + 2.5, curve);
            canvas.shaft(class, width, curve);
        }
        for (class, &curve) in arrows {
            canvas.head("casing", width + 2.5, curve);
            canvas.head(class, width, curve);
            canvas.circle(class, curve.at(0.0), 1.4 * width);
        }
    }
}
