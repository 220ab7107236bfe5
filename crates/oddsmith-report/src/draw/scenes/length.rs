//! How long it takes to reach the target: the distribution and the cumulative curve.

use oddsmith::{Fraction, Number};
use oddsmith_ask::figures::{Curve, Lengths};

use super::series::{peak, series_bars, sizes};
use crate::draw::kit::{Axis, Chart, Line, Picture, percent, precise};

/// Both charts of a curve, or failing that the bars of a histogram.
pub fn pictures(lengths: &Lengths) -> Vec<Picture> {
    match lengths {
        Lengths::Curve(curve) => vec![Bins(curve).distribution(), Bins(curve).cumulative()],
        Lengths::Histogram(bins) => {
            vec![series_bars(
                &format!("Chance of taking so many {}s", bins.index),
                bins,
                |chance| percent(chance, 3),
            )]
        }
    }
}

/// A curve as bins, each from just after one of its turns up to the next.
pub struct Bins<'a>(pub &'a Curve);

impl Bins<'_> {
    fn width(&self) -> u64 {
        self.0.turns[1] - self.0.turns[0]
    }

    fn chances(&self) -> Vec<Number> {
        self.0
            .by_then
            .windows(2)
            .map(|pair| &pair[1] - &pair[0])
            .collect()
    }

    /// Where a bin lies along the axis, each turn being centred on its number.
    fn extent(&self, bin: usize) -> [f64; 2] {
        [bin, bin + 1].map(|end| self.0.turns[end] as f64 + 0.5)
    }

    fn bin_name(&self, bin: usize) -> String {
        match (self.0.turns[bin] + 1, self.0.turns[bin + 1]) {
            (1, 1) => format!("1 {}", self.0.unit),
            (first, last) if first >= last => format!("{last} {}s", self.0.unit),
            (first, last) => format!("{first}–{last} {}s", self.0.unit),
        }
    }

    fn chart(&self, heights: &[f64]) -> Chart {
        let across = Axis::over(
            [
                self.0.turns[0] as f64,
                self.extent(self.0.turns.len() - 2)[1],
            ],
            7.0,
        )
        .whole();
        Chart::new(
            across,
            &format!("{}s", self.0.unit),
            Axis::over(heights.iter().copied().chain([0.0]), 5.0),
            "%",
        )
    }

    fn finish(&self, mut chart: Chart, title: String, summary: String) -> Picture {
        let marks = self
            .0
            .marks
            .iter()
            .map(|&(name, turn)| (turn as f64, [name.into(), turn.to_string()]));
        chart.mark(&Vec::from_iter(marks));
        chart.finish(title, summary)
    }

    /// The percentiles in words, and the chance of ever finishing if that is short of 1.
    fn gist(&self) -> String {
        let marks = self
            .0
            .marks
            .iter()
            .map(|(name, turn)| format!("{name} {turn} {}s", self.0.unit));
        let reach = (self.0.reach != Number::ONE)
            .then(|| format!("{} ever finish", percent(&self.0.reach, 3)));
        Vec::from_iter(marks.chain(reach)).join(", ")
    }

    fn distribution(&self) -> Picture {
        let chances = self.chances();
        let heights = sizes(&chances);
        let unit = self.0.unit;
        let mut chart = self.chart(&heights);
        for (bin, chance) in chances
            .iter()
            .enumerate()
            .filter(|(_, chance)| is_positive(chance))
        {
            let tip = format!("{}\nChance: {}", self.bin_name(bin), precise(chance, 6));
            chart.column(self.extent(bin), Some(heights[bin]), &tip);
        }
        let summary = format!(
            "The tallest bar is at {}; {}.",
            self.bin_name(peak(&heights)),
            self.gist()
        );
        let caption =
            (self.width() > 1).then(|| format!("Each bar spans {} {unit}s.", self.width()));
        self.finish(chart, format!("Chance of taking so many {unit}s"), summary)
            .captioned(caption.unwrap_or_default())
    }

    fn cumulative(&self) -> Picture {
        let mut chart = self.chart(&[self.0.reach.to_f64()]);
        for (bin, chance) in self.0.by_then[1..].iter().enumerate() {
            let tip = format!(
                "By {} {}\nChance: {}",
                self.0.unit,
                self.0.turns[bin + 1],
                precise(chance, 6)
            );
            chart.column(self.extent(bin), None, &tip);
        }
        chart.line(0, &self.cumulative_line("").points);
        let caption = (self.0.reach != Number::ONE)
            .then(|| format!("Only {} ever finish.", percent(&self.0.reach, 3)));
        self.finish(
            chart,
            self.cumulative_title(),
            format!("A rising curve: {}.", self.gist()),
        )
        .captioned(caption.unwrap_or_default())
    }

    pub fn cumulative_title(&self) -> String {
        format!("Chance of having finished by each {}", self.0.unit)
    }

    /// The chance of having finished. It rises in stairs where single turns can be told apart.
    pub fn cumulative_line(&self, name: &str) -> Line {
        let mut points = Vec::from_iter(
            self.0
                .turns
                .iter()
                .map(|&turn| turn as f64)
                .zip(sizes(&self.0.by_then)),
        );
        if points.len() <= 40 && self.0.turns.windows(2).all(|pair| pair[1] - pair[0] == 1) {
            points = points
                .windows(2)
                .flat_map(|pair| [pair[0], (pair[1].0, pair[0].1), pair[1]])
                .collect();
        }
        Line {
            name: name.into(),
            points,
            gist: self.gist(),
        }
    }

    /// The chance of finishing on a single turn, averaged over each bin.
    pub fn density_line(&self, name: &str) -> Line {
        let point = |(bin, chance): (usize, f64)| {
            let [from, to] = self.extent(bin);
            (from.midpoint(to), chance.max(0.0) / (to - from).max(1.0))
        };
        Line {
            name: name.into(),
            points: sizes(&self.chances())
                .into_iter()
                .enumerate()
                .map(point)
                .collect(),
            gist: self.gist(),
        }
    }
}

fn is_positive(number: &Number) -> bool {
    number
        .compare(&Fraction::ZERO)
        .is_some_and(std::cmp::Ordering::is_gt)
}
