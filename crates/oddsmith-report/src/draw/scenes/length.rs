//! How long it takes to reach the target: the distribution and the cumulative curve.

use oddsmith::{Fraction, Number, Options, Precision, Result, limits};

use super::{peak, series_bars, sizes};
use crate::draw::gallery::Gallery;
use crate::draw::kit::{Axis, Chart, Line, Picture, percent, precise, round_up};

const MOST_BINS: f64 = 160.0;
const MARKS: [(&str, u8); 3] = [("median", 50), ("90%", 90), ("99%", 99)];

/// The chance of having finished by some turns, which are evenly spaced unless it is [widened](Self::widen).
pub struct Length {
    unit: &'static str,
    /// At least two. Each bin runs from just after one of them up to the next.
    turns: Vec<u64>,
    by_then: Vec<Number>,
    /// Those of [`MARKS`] that are ever reached.
    marks: Vec<(&'static str, u64)>,
    reach: Number,
}

/// Adds both charts of the length that `measure` finds, or failing that the summary's histogram.
pub fn draw(gallery: &mut Gallery, measure: impl FnOnce(&Options) -> Result<Option<Length>>) -> Result<()> {
    let pictures = match gallery.attempt("the curves of the length", measure)? {
        Some(length) => Vec::from_iter(length.iter().flat_map(|length| [length.distribution(), length.cumulative()])),
        None => Vec::from_iter(gallery.known("histogram").map(|bins| {
            series_bars(&format!("Chance of taking so many {}s", bins.index), bins, |chance| percent(chance, 3))
        })),
    };
    gallery.pictures.extend(pictures);
    Ok(())
}

impl Length {
    /// `None` if the target is reached at once or never.
    pub fn of(odds: &dyn oddsmith::Length, unit: &'static str, options: &Options) -> Result<Option<Self>> {
        let options = &options.with(Precision::Approximate);
        let reach = if odds.is_sure()? { Number::ONE } else { odds.reach(options)? };
        // The charts span nearly all of the games that end, however few those are.
        let ending = reach.bounds().map_or(Fraction::ONE, |(low, _)| low.clone());
        let span = [1u16, 993].map(|share| &Fraction::new(share, 1000u16) * &ending);
        let levels = [&span[..], &MARKS.map(|(_, level)| Fraction::new(level, 100u8))].concat();
        let quantiles = odds.quantiles(&levels, options)?;
        let [Some(first), Some(last @ 1..), ref marked @ ..] = quantiles[..] else { return Ok(None) };
        let marks =
            MARKS.iter().zip(marked).filter_map(|(mark, turn)| Some((mark.0, turn.filter(|&turn| turn <= last)?)));
        let first = if first < last / 3 { 0 } else { first.saturating_sub(2) };
        let width = round_up(((last - first) as f64 / MOST_BINS).max(1.0)) as u64;
        let turns = Vec::from_iter((first / width..=last / width + 1).map(|bin| (bin * width).min(limits::TURNS)));
        Ok(Some(Self { unit, by_then: odds.curve(&turns, options)?, turns, marks: marks.collect(), reach }))
    }

    /// Evenly spread turns, from the first of any of `lengths` to the last of any.
    pub fn span<'a>(lengths: impl Iterator<Item = &'a Self> + Clone) -> Vec<u64> {
        let turns = lengths.flat_map(|length| length.turns.iter().copied());
        let Some((first, last)) = turns.clone().min().zip(turns.max()) else { return Vec::new() };
        let width = ((last - first) as f64 / MOST_BINS) as usize + 1;
        (first..last).step_by(width).chain([last]).collect()
    }

    /// Adds those of the turns in `span` that lie outside its own. `odds` are those that it was made of.
    pub fn widen(&mut self, odds: &dyn oddsmith::Length, span: &[u64], options: &Options) -> Result<()> {
        let own = self.turns[0]..=self.turns[self.turns.len() - 1];
        let mut turns = Vec::from_iter(span.iter().copied().filter(|turn| !own.contains(turn)));
        if !turns.is_empty() {
            let mut by_then = odds.curve(&turns, options)?;
            let before = turns.partition_point(|turn| turn < own.start());
            turns.splice(before..before, self.turns.drain(..));
            by_then.splice(before..before, self.by_then.drain(..));
            (self.turns, self.by_then) = (turns, by_then);
        }
        Ok(())
    }

    fn width(&self) -> u64 {
        self.turns[1] - self.turns[0]
    }

    fn chances(&self) -> Vec<Number> {
        self.by_then.windows(2).map(|pair| &pair[1] - &pair[0]).collect()
    }

    /// Where a bin lies along the axis, each turn being centred on its number.
    fn extent(&self, bin: usize) -> [f64; 2] {
        [bin, bin + 1].map(|end| self.turns[end] as f64 + 0.5)
    }

    fn bin_name(&self, bin: usize) -> String {
        match (self.turns[bin] + 1, self.turns[bin + 1]) {
            (1, 1) => format!("1 {}", self.unit),
            (first, last) if first >= last => format!("{last} {}s", self.unit),
            (first, last) => format!("{first}–{last} {}s", self.unit),
        }
    }

    fn chart(&self, heights: &[f64]) -> Chart {
        let across = Axis::over([self.turns[0] as f64, self.extent(self.turns.len() - 2)[1]], 7.0).whole();
        Chart::new(across, &format!("{}s", self.unit), Axis::over(heights.iter().copied().chain([0.0]), 5.0), "%")
    }

    fn finish(&self, mut chart: Chart, title: String, summary: String) -> Picture {
        let marks = self.marks.iter().map(|&(name, turn)| (turn as f64, [name.into(), turn.to_string()]));
        chart.mark(&Vec::from_iter(marks));
        chart.finish(title, summary)
    }

    /// The percentiles in words, and the chance of ever finishing if that is short of 1.
    fn gist(&self) -> String {
        let marks = self.marks.iter().map(|(name, turn)| format!("{name} {turn} {}s", self.unit));
        let reach = (self.reach != Number::ONE).then(|| format!("{} ever finish", percent(&self.reach, 3)));
        Vec::from_iter(marks.chain(reach)).join(", ")
    }

    fn distribution(&self) -> Picture {
        let chances = self.chances();
        let (heights, unit) = (sizes(&chances), self.unit);
        let mut chart = self.chart(&heights);
        for (bin, chance) in chances.iter().enumerate().filter(|(_, chance)| is_positive(chance)) {
            let tip = format!("{}\nChance: {}", self.bin_name(bin), precise(chance, 6));
            chart.column(self.extent(bin), Some(heights[bin]), &tip);
        }
        let summary = format!("The tallest bar is at {}; {}.", self.bin_name(peak(&heights)), self.gist());
        let caption = (self.width() > 1).then(|| format!("Each bar spans {} {unit}s.", self.width()));
        self.finish(chart, format!("Chance of taking so many {unit}s"), summary).captioned(caption.unwrap_or_default())
    }

    fn cumulative(&self) -> Picture {
        let mut chart = self.chart(&[self.reach.to_f64()]);
        for (bin, chance) in self.by_then[1..].iter().enumerate() {
            let tip = format!("By {} {}\nChance: {}", self.unit, self.turns[bin + 1], precise(chance, 6));
            chart.column(self.extent(bin), None, &tip);
        }
        chart.line(0, &self.cumulative_line("").points);
        let caption = (self.reach != Number::ONE).then(|| format!("Only {} ever finish.", percent(&self.reach, 3)));
        self.finish(chart, self.cumulative_title(), format!("A rising curve: {}.", self.gist()))
            .captioned(caption.unwrap_or_default())
    }

    pub fn cumulative_title(&self) -> String {
        format!("Chance of having finished by each {}", self.unit)
    }

    /// The chance of having finished. It rises in stairs where single turns can be told apart.
    pub fn cumulative_line(&self, name: &str) -> Line {
        let mut points = Vec::from_iter(self.turns.iter().map(|&turn| turn as f64).zip(sizes(&self.by_then)));
        if points.len() <= 40 && self.turns.windows(2).all(|pair| pair[1] - pair[0] == 1) {
            points = points.windows(2).flat_map(|pair| [pair[0], (pair[1].0, pair[0].1), pair[1]]).collect();
        }
        Line { name: name.into(), points, gist: self.gist() }
    }

    /// The chance of finishing on a single turn, averaged over each bin.
    pub fn density_line(&self, name: &str) -> Line {
        let point = |(bin, chance): (usize, f64)| {
            let [from, to] = self.extent(bin);
            (from.midpoint(to), chance.max(0.0) / (to - from).max(1.0))
        };
        Line {
            name: name.into(),
            points: sizes(&self.chances()).into_iter().enumerate().map(point).collect(),
            gist: self.gist(),
        }
    }
}

fn is_positive(number: &Number) -> bool {
    number.compare(&Fraction::ZERO).is_some_and(std::cmp::Ordering::is_gt)
}
