//! Two axes, and what is plotted between them.

use super::{Axis, Canvas, Picture, Point, clip, text_width};

/// Narrow enough for the lettering to stay legible on a phone.
pub(super) const WIDTH: f64 = 450.0;
const TOP: f64 = 34.0;
const BOTTOM: f64 = 240.0;
const RIGHT: f64 = WIDTH - 18.0;
const SIZE: f64 = 13.0;

pub struct Chart {
    pub canvas: Canvas,
    across: Axis,
    up: Axis,
    left: f64,
    height: f64,
}

impl Chart {
    /// A grid for values `up` in a `unit`, over a bare axis of what is called `name`.
    pub fn unticked(across: Axis, name: &str, up: Axis, unit: &str) -> Self {
        let up = up.padded();
        let left = up
            .ticks()
            .map(|tick| text_width(&up.label(tick, unit), SIZE))
            .fold(0.0, f64::max)
            * 1.2
            + 12.0;
        let mut chart = Self {
            canvas: Canvas::default(),
            across,
            up,
            left,
            height: BOTTOM + 46.0,
        };
        for tick in up.ticks() {
            let y = chart.at(0.0, tick).y;
            chart
                .canvas
                .line("grid", 1.0, [Point::new(left, y), Point::new(RIGHT, y)]);
            chart.canvas.text(
                "soft end",
                SIZE,
                Point::new(left - 7.0, y),
                &up.label(tick, unit),
            );
        }
        chart.canvas.line(
            "axis",
            1.0,
            [Point::new(left, BOTTOM), Point::new(RIGHT, BOTTOM)],
        );
        chart.canvas.text(
            "soft middle",
            SIZE,
            Point::new(left.midpoint(RIGHT), BOTTOM + 35.0),
            &clip(name, 48),
        );
        chart
    }

    /// The same, with numbers along the axis.
    pub fn new(across: Axis, name: &str, up: Axis, unit: &str) -> Self {
        let mut chart = Self::unticked(across, name, up, unit);
        chart.tick(Vec::from_iter(
            across.ticks().map(|tick| (tick, across.label(tick, ""))),
        ));
        chart
    }

    /// Writes as many of the labels along the axis as fit.
    pub fn tick(&mut self, labels: Vec<(f64, String)>) {
        let widest = labels
            .iter()
            .map(|(_, label)| text_width(label, SIZE) * 1.1 + 8.0)
            .fold(0.0, f64::max);
        let stride = (widest * labels.len() as f64 / (RIGHT - self.left)) as usize + 1;
        for (value, label) in labels.iter().step_by(stride) {
            let foot = Point::new(self.at(*value, 0.0).x, BOTTOM);
            let x = foot.x.min(WIDTH - text_width(label, SIZE) * 0.56);
            self.canvas
                .line("axis", 1.0, [foot, foot.shifted(0.0, 4.0)]);
            self.canvas
                .text("soft middle", SIZE, Point::new(x, BOTTOM + 15.0), label);
        }
    }

    pub fn at(&self, across: f64, up: f64) -> Point {
        let x = self.left + self.across.share(across) * (RIGHT - self.left);
        Point::new(x, BOTTOM - self.up.share(up) * (BOTTOM - TOP))
    }

    /// A strip of the chart's height that shows `tip`, with a column in it if a `height` is given.
    pub fn column(&mut self, [from, to]: [f64; 2], height: Option<f64>, tip: &str) {
        let top = self.at(from, height.unwrap_or(0.0));
        let foot = self.at(to, 0.0);
        let width = foot.x - top.x;
        // Gaps of less than a pixel would shimmer.
        let gap = if width < 3.5 { -0.2 } else { 0.08 * width };
        self.canvas.spot(tip, |canvas| {
            canvas.rectangle(
                "sensor",
                Point::new(top.x, TOP),
                Point::new(width, BOTTOM - TOP),
                0.0,
            );
            if height.is_some() {
                canvas.rectangle(
                    "bar ink0",
                    top.shifted(gap, 0.0),
                    Point::new(width - 2.0 * gap, foot.y - top.y),
                    0.0,
                );
            }
        });
    }

    /// Strokes through `points`, in the colour and dashes of the `ink`th line.
    pub fn line(&mut self, ink: usize, points: &[(f64, f64)]) {
        let points = Vec::from_iter(points.iter().map(|&(across, up)| self.at(across, up)));
        self.canvas.line(&format!("line ink{ink}"), 2.2, points);
    }

    /// Upright lines at ascending values, with two lines of words above each where those fit.
    pub fn mark(&mut self, marks: &[(f64, [String; 2])]) {
        let mut free = 0.0;
        for (value, words) in marks {
            let half = words
                .iter()
                .map(|line| text_width(line, 12.0))
                .fold(0.0, f64::max)
                * 0.56;
            let foot = Point::new(self.at(*value, 0.0).x, BOTTOM);
            let x = foot.x.max(free + half).min(WIDTH - half);
            if x - half >= free - 0.1 {
                self.canvas.line(
                    "mark",
                    1.0,
                    [
                        foot,
                        Point::new(foot.x, TOP + 4.0),
                        Point::new(x, TOP - 4.0),
                    ],
                );
                self.canvas
                    .text("soft middle", 12.0, Point::new(x, 7.0), &words[0]);
                self.canvas
                    .text("bold middle", 12.0, Point::new(x, 21.0), &words[1]);
                free = x + half + 6.0;
            }
        }
    }

    /// Names each line, in rows below the axis.
    fn legend<'a>(&mut self, names: impl Iterator<Item = &'a str>) {
        let mut x = WIDTH;
        for (ink, name) in names.map(|name| clip(name, 44)).enumerate() {
            let width = 56.0 + text_width(&name, SIZE);
            if x + width > WIDTH {
                x = self.left;
                self.height += 20.0;
            }
            let at = Point::new(x, self.height - 10.0);
            self.canvas
                .line(&format!("line ink{ink}"), 2.2, [at, at.shifted(32.0, 0.0)]);
            self.canvas.text("", SIZE, at.shifted(39.0, 0.0), &name);
            x += width;
        }
    }

    pub fn finish(self, title: impl Into<String>, summary: String) -> Picture {
        let size = Point::new(WIDTH, self.height);
        Picture {
            title: title.into(),
            caption: String::new(),
            summary,
            size,
            canvas: self.canvas,
        }
    }
}

/// Chances by whole numbers, to be drawn among others.
pub struct Line {
    pub name: String,
    pub points: Vec<(f64, f64)>,
    /// What the line shows, in a few words.
    pub gist: String,
}

/// Several lines on one chart, over an axis of what is called `name`.
pub fn overlay(title: &str, name: &str, lines: &[Line]) -> Picture {
    let points = || lines.iter().flat_map(|line| &line.points);
    let across = Axis::over(points().map(|point| point.0), 7.0).whole();
    let mut chart = Chart::new(
        across,
        name,
        Axis::over(points().map(|point| point.1).chain([0.0]), 5.0),
        "%",
    );
    lines
        .iter()
        .enumerate()
        .for_each(|(ink, line)| chart.line(ink, &line.points));
    chart.legend(lines.iter().map(|line| line.name.as_str()));
    let gists = Vec::from_iter(
        lines
            .iter()
            .map(|line| format!("{}: {}.", clip(&line.name, 80), line.gist)),
    );
    chart.finish(title, gists.join(" "))
}
