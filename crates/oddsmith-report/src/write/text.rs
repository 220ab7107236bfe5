//! Tables and bar charts for a terminal.

use std::cell::Cell;
use std::io::{Result, Write};

use oddsmith::{Number, printable};
use textwrap::core::display_width;

use super::{render_each, shortened};
use crate::{Entry, Look, Report, Series, Value};

/// Which fractions are shown beside their decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fractions {
    /// Those that fit on a line.
    Short,
    /// All, however long.
    All,
}

const WIDTH: usize = 100;
const BAR: usize = 30;

/// Writes `report` for people. `≈` marks a figure with proven bounds; any other is exact.
pub fn text(report: &Report, fractions: Fractions, out: &mut dyn Write) -> Result<()> {
    let page = Page { fractions, has_bounds: Cell::new(false), hides_fractions: Cell::new(false) };
    writeln!(out, "{}", printable(&report.title))?;
    let wrapping = textwrap::Options::new(WIDTH).initial_indent("  ").subsequent_indent("    ");
    report
        .rules
        .iter()
        .try_for_each(|rule| writeln!(out, "{}", textwrap::fill(&printable(&shortened(rule)), &wrapping)))?;
    page.entries(&report.entries, out)?;
    let legend = [
        page.has_bounds.get().then_some("≈ marks proven bounds, shown to the digits they support."),
        page.hides_fractions.get().then_some("Unmarked figures are exact; --exact shows long fractions."),
    ];
    let legend = Vec::from_iter(legend.into_iter().flatten()).join(" ");
    if legend.is_empty() { Ok(()) } else { writeln!(out, "\n{}", textwrap::fill(&legend, WIDTH + 20)) }
}

struct Page {
    fractions: Fractions,
    has_bounds: Cell<bool>,
    hides_fractions: Cell<bool>,
}

/// A number's decimal, and its fraction if that is wanted and says more.
pub(crate) fn figure(number: &Number, digits: u32, fractions: Option<Fractions>) -> [String; 2] {
    let decimal = number.to_decimal(digits);
    let Some(value) = number.exact() else {
        return [if number.bounds().is_none() { decimal } else { format!("≈{decimal}") }, String::new()];
    };
    let is_wanted = fractions == Some(Fractions::All) || (fractions.is_some() && is_short(number));
    let fraction = is_wanted.then(|| value.to_string()).filter(|fraction| *fraction != decimal);
    [decimal, fraction.unwrap_or_default()]
}

fn is_short(number: &Number) -> bool {
    number
        .exact()
        .is_none_or(|value| i64::try_from(value.numerator()).is_ok() && u64::try_from(value.denominator()).is_ok())
}

impl Page {
    fn take_note(&self, number: &Number) {
        self.has_bounds.update(|has| has || matches!(number, Number::Bounds(..)));
        self.hides_fractions.update(|hides| hides || (self.fractions == Fractions::Short && !is_short(number)));
    }

    fn scalar(&self, value: &Value, digits: u32, fractions: Option<Fractions>) -> String {
        match value {
            Value::Number(number) => {
                self.take_note(number);
                let [decimal, fraction] = figure(number, digits, fractions);
                if fraction.is_empty() { decimal } else { format!("{decimal}  ({fraction})") }
            }
            Value::Series(series) => {
                Vec::from_iter(series.numbers.iter().map(|n| self.scalar(&n.clone().into(), digits, fractions)))
                    .join(" ")
            }
            _ => printable(&value.words().unwrap_or_default()).into(),
        }
    }

    fn entries(&self, entries: &[Entry], out: &mut dyn Write) -> Result<()> {
        for group in entries.chunk_by(|a, b| a.value.is_scalar() && b.value.is_scalar()) {
            writeln!(out)?;
            let Entry { label, value, .. } = &group[0];
            if !value.is_scalar() {
                writeln!(out, "{}", printable(label))?;
            }
            match value {
                Value::Series(series) => self.series(series, out)?,
                Value::Records(records) => self.records(records, out)?,
                Value::LongRecords(records, shown) => self.records(&records[..records.len().min(*shown)], out)?,
                _ => {
                    let row = |entry: &Entry| {
                        vec![printable(&entry.label).into(), self.scalar(&entry.value, 12, Some(self.fractions))]
                    };
                    table("", &Vec::from_iter(group.iter().map(row)), out)?;
                }
            }
        }
        Ok(())
    }

    fn series(&self, series: &Series, out: &mut dyn Write) -> Result<()> {
        let shown = series.shown();
        let picked;
        let numbers = if matches!(series.look, Look::Largest(_)) {
            picked = Vec::from_iter(shown.iter().map(|&place| series.numbers[place].clone()));
            &picked
        } else {
            &series.numbers
        };
        numbers.iter().for_each(|number| self.take_note(number));
        let (digits, fractions) = if series.look == Look::Chart { (3, None) } else { (9, Some(self.fractions)) };
        let figures = render_each(numbers, |number| (number.to_f64(), figure(number, digits, fractions)));
        let peak = figures.iter().map(|figure| figure.0).filter(|size| size.is_finite()).fold(0.0, f64::max);
        let row = |(&place, (size, [decimal, fraction])): (&usize, (f64, [String; 2]))| {
            vec![printable(&series.caption(place)).into(), decimal, bar(size / peak), fraction]
        };
        table("  ", &Vec::from_iter(shown.iter().zip(figures).map(row)), out)
    }

    fn records(&self, records: &[Vec<Entry>], out: &mut dyn Write) -> Result<()> {
        let is_wide = |entry: &Entry| matches!(&entry.value, Value::Series(series) if series.is_keyed || series.numbers.len() > 6);
        if records.iter().flatten().any(|entry| is_wide(entry) || matches!(entry.value, Value::Records(_))) {
            return records.iter().try_for_each(|record| self.entries(record, out));
        }
        let columns = Entry::columns(records);
        let fractions = (self.fractions == Fractions::All).then_some(Fractions::All);
        let row = |record: &Vec<Entry>| {
            let cell = |column: &&Entry| record.iter().find(|entry| entry.key == column.key);
            columns
                .iter()
                .map(|column| cell(column).map_or_else(String::new, |e| self.scalar(&e.value, 7, fractions)))
                .collect()
        };
        let heading = columns.iter().map(|column| printable(&column.label).into()).collect();
        table("  ", &Vec::from_iter([heading].into_iter().chain(records.iter().map(row))), out)
    }
}

/// A bar for a share from 0 to 1, in eighths of a character.
fn bar(share: f64) -> String {
    let eighths = (share.clamp(0.0, 1.0) * (8 * BAR) as f64).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

fn table(indent: &str, rows: &[Vec<String>], out: &mut dyn Write) -> Result<()> {
    let padded = rows.first().map_or(0, |row| row.len().saturating_sub(1));
    let width = |column: usize| rows.iter().map(|row| display_width(&row[column])).max().unwrap_or(0).min(WIDTH);
    let widths: Vec<usize> = (0..padded).map(width).collect();
    rows.iter().try_for_each(|row| {
        let last = row.iter().rposition(|cell| !cell.is_empty()).unwrap_or(0);
        out.write_all(indent.as_bytes())?;
        for (cell, width) in row[..last].iter().zip(&widths) {
            write!(out, "{cell}{:gap$}", "", gap = width.saturating_sub(display_width(cell)) + 2)?;
        }
        writeln!(out, "{}", row.get(last).map_or("", String::as_str))
    })
}
