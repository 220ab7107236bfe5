//! A ranked or ordered list of figures, each with a bar.

use oddsmith::Number;

use super::chart::WIDTH;
use super::{Axis, Canvas, Picture, Point, clip, precise, text_width};

const ROW: f64 = 22.0;
const SIZE: f64 = 13.0;

pub struct Bar {
    pub name: String,
    pub value: Number,
    /// Whether it has the second colour.
    pub is_marked: bool,
}

impl Bar {
    pub fn new(name: impl Into<String>, value: Number) -> Self {
        Self {
            name: name.into(),
            value,
            is_marked: false,
        }
    }
}

/// Bars from a common zero, with their values as `label` writes them.
pub fn bars(title: impl Into<String>, bars: &[Bar], label: impl Fn(&Number) -> String) -> Picture {
    let words = Vec::from_iter(
        bars.iter()
            .map(|bar| [clip(&bar.name, 28), label(&bar.value)]),
    );
    let [names, labels] = [0, 1].map(|side| {
        words
            .iter()
            .map(|row| text_width(&row[side], SIZE))
            .fold(0.0, f64::max)
    });
    let left = names * 1.08 + 12.0;
    let right = WIDTH - labels * 1.15 - 10.0;
    let axis = Axis::over(bars.iter().map(|bar| bar.value.to_f64()).chain([0.0]), 1.0);
    let x = |value: f64| left + axis.share(value) * (right - left);
    let mut canvas = Canvas::default();
    for (row, (bar, [name, label])) in bars.iter().zip(&words).enumerate() {
        let top = row as f64 * ROW;
        let zero = x(0.0);
        let end = x(bar.value.to_f64());
        canvas.spot(
            &format!("{}\n{}", clip(&bar.name, 200), precise(&bar.value, 9)),
            |canvas| {
                canvas.rectangle("sensor", Point::new(0.0, top), Point::new(WIDTH, ROW), 0.0);
                let class = if bar.is_marked {
                    "bar ink1"
                } else {
                    "bar ink0"
                };
                canvas.rectangle(
                    class,
                    Point::new(zero.min(end), top + 4.0),
                    Point::new((end - zero).abs(), ROW - 8.0),
                    0.0,
                );
            },
        );
        canvas.text("end", SIZE, Point::new(left - 8.0, top + ROW / 2.0), name);
        canvas.text(
            "soft",
            SIZE,
            Point::new(zero.max(end) + 6.0, top + ROW / 2.0),
            label,
        );
    }
    let height = bars.len() as f64 * ROW;
    canvas.line(
        "axis",
        1.0,
        [Point::new(x(0.0), 0.0), Point::new(x(0.0), height)],
    );
    let summary = Vec::from_iter(words.iter().map(|row| row.join(": "))).join("; ") + ".";
    Picture {
        title: title.into(),
        caption: String::new(),
        summary,
        size: Point::new(WIDTH, height + 4.0),
        canvas,
    }
}
