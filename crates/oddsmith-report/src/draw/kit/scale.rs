//! From values to places and to shades, with round numbers to read them by.

use super::{Canvas, Point};

/// The least of 1, 2 and 5 times a power of ten that is at least `value`.
pub fn round_up(value: f64) -> f64 {
    let power = 10f64.powf(value.log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|factor| factor * power)
        .find(|&round| round >= value)
        .unwrap_or(10.0 * power)
}

/// A range of values, and the step between its ticks.
#[derive(Clone, Copy)]
pub struct Axis {
    low: f64,
    high: f64,
    step: f64,
}

impl Axis {
    /// The least range that holds the finite `values`, in at most `steps` steps.
    pub fn over(values: impl IntoIterator<Item = f64>, steps: f64) -> Self {
        let finite = values.into_iter().filter(|value| value.abs() < 1e300);
        let ends = finite
            .map(|value| (value, value))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = ends.unwrap_or_default();
        let is_flat = high - low <= (1e-9 * high.abs()).max(1e-300);
        let high = if is_flat {
            low + low.abs().max(1.0)
        } else {
            high
        };
        Self {
            low,
            high,
            step: round_up((high - low) / steps),
        }
    }

    /// The same, with ticks only on whole numbers.
    pub fn whole(self) -> Self {
        Self {
            step: self.step.max(1.0),
            ..self
        }
    }

    /// The same, widened to end on ticks.
    pub fn padded(self) -> Self {
        let Self { low, high, step } = self;
        Self {
            low: (low / step + 1e-6).floor() * step,
            high: (high / step - 1e-6).ceil() * step,
            step,
        }
    }

    /// How far along it `value` is, from 0 to 1.
    pub fn share(self, value: f64) -> f64 {
        ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    pub fn ticks(self) -> impl Iterator<Item = f64> {
        let [first, last] = [
            (self.low / self.step - 1e-6).ceil(),
            (self.high / self.step + 1e-6).floor(),
        ];
        (first as i64..=last as i64).map(move |tick| tick as f64 * self.step)
    }

    /// The words for a tick. With the `unit` `%`, it counts hundredths.
    pub fn label(self, tick: f64, unit: &str) -> String {
        let [tick, step] =
            [tick, self.step].map(|value| if unit == "%" { 100.0 * value } else { value });
        let last_place = (step.log10() + 1e-6).floor();
        let text = if tick == 0.0 {
            "0".into()
        } else if (-5.0..6.0).contains(&last_place) {
            format!("{tick:.*}", -last_place as usize)
        } else {
            format!(
                "{tick:.*e}",
                (tick.abs().log10() + 1e-6 - last_place) as usize
            )
        };
        text.replace('-', "−") + unit
    }
}

/// The classes of a heat map. A few extreme values would wash out the rest, so the ends are open.
pub struct Shades {
    axis: Axis,
    thresholds: Vec<f64>,
}

impl Shades {
    const CLASSES: [&str; 7] = [
        "shade0", "shade1", "shade2", "shade3", "shade4", "shade5", "shade6",
    ];

    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let mut values = Vec::from_iter(
            values
                .into_iter()
                .filter(|value| *value > 0.0 && value.is_finite()),
        );
        values.sort_by(f64::total_cmp);
        let outliers = values.len() / 25;
        let usual = &values[outliers..values.len() - outliers];
        let axis = Axis::over(usual.iter().copied(), 16.0);
        let spacing = axis.step * axis.ticks().count().div_ceil(Self::CLASSES.len() - 1) as f64;
        let thresholds = Axis {
            step: spacing,
            ..axis
        }
        .ticks()
        .filter(|&tick| tick > 0.0)
        .take(Self::CLASSES.len() - 1);
        Self {
            axis,
            thresholds: thresholds.collect(),
        }
    }

    /// The class of `value`. Zero has one of its own.
    pub fn class(&self, value: f64) -> &'static str {
        if value > 0.0 {
            self.nth(
                self.thresholds
                    .partition_point(|&threshold| threshold <= value),
            )
        } else {
            "none"
        }
    }

    fn nth(&self, rank: usize) -> &'static str {
        Self::CLASSES[rank * (Self::CLASSES.len() - 1) / self.thresholds.len().max(1)]
    }

    /// A row of swatches, 30 high, with the thresholds between them.
    pub fn legend(&self, canvas: &mut Canvas, corner: Point, width: f64, unit: &str) {
        let swatch = Point::new(width / (self.thresholds.len() + 1) as f64, 11.0);
        for rank in 0..=self.thresholds.len() {
            canvas.rectangle(
                self.nth(rank),
                corner.shifted(rank as f64 * swatch.x, 0.0),
                swatch,
                0.0,
            );
        }
        let labels = Vec::from_iter(
            self.thresholds
                .iter()
                .map(|&threshold| self.axis.label(threshold, unit)),
        );
        let widest = labels
            .iter()
            .map(|label| super::text_width(label, 1.2))
            .fold(0.0, f64::max);
        for (rank, label) in labels.iter().enumerate() {
            let at = corner.shifted((rank + 1) as f64 * swatch.x, 22.0);
            canvas.text("soft middle", (swatch.x / widest).min(12.0), at, label);
        }
    }
}
