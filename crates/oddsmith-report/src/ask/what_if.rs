//! What a change to a game would do.

use oddsmith::games::AnyGame;
use oddsmith::games::race::Race;
use oddsmith::{Fraction, Number, Options, Result, limits, parallel};

use super::{Inquiry, Questions, Setup};
use crate::{Entry, Report, Value};

/// The places of the numbers that may be the least, and of those that may be the greatest.
pub(super) fn extremes(numbers: &[Number]) -> [Vec<usize>; 2] {
    // `None` is infinite, and sorts last this way.
    fn ends(number: &Number) -> [(bool, Option<&Fraction>); 2] {
        let (low, high) = number.bounds().unzip();
        [(low.is_none(), low), (high.is_none(), high)]
    }
    let (least, greatest) = (numbers.iter().map(|n| ends(n)[1]).min(), numbers.iter().map(|n| ends(n)[0]).max());
    let places = |keep: &dyn Fn(&Number) -> bool| (0..numbers.len()).filter(|&place| keep(&numbers[place])).collect();
    [places(&|number| Some(ends(number)[0]) <= least), places(&|number| Some(ends(number)[1]) >= greatest)]
}

/// `after - before`, if both are finite.
fn change(before: &Value, after: &Value) -> Value {
    let difference = before.number().zip(after.number()).map(|(before, after)| &after - &before);
    difference.filter(|difference| *difference != Number::Infinite).into()
}

/// Two reports on versions of a game, side by side with their differences.
pub fn compare(a: &Report, b: &Report) -> Report {
    let row = |label: String, a: Option<Value>, b: Option<Value>| {
        let [a, b] = [a, b].map(|value| value.unwrap_or(Value::Count(None)));
        let change = Entry::new("difference", "B − A", change(&a, &b));
        vec![Entry::new("figure", "", label), Entry::new("a", "A", a), Entry::new("b", "B", b), change]
    };
    let (figures_a, figures_b) = (figures(&a.entries, ""), figures(&b.entries, ""));
    let mut rows: indexmap::IndexMap<String, [Option<Value>; 2]> = indexmap::IndexMap::new();
    for (side, figures) in [figures_a, figures_b].into_iter().enumerate() {
        figures.into_iter().for_each(|(label, value)| rows.entry(label).or_default()[side] = Some(value));
    }
    let mut report = Report { title: format!("A: {}, against B: {}", a.title, b.title), ..Report::default() };
    report
        .rules
        .extend(a.rules.iter().map(|rule| format!("{}{rule}", if b.rules.contains(rule) { "" } else { "A: " })));
    report.rules.extend(b.rules.iter().filter(|rule| !a.rules.contains(rule)).map(|rule| format!("B: {rule}")));
    report.notes = [&a.notes[..], &b.notes[..]].concat();
    report.add("comparison", "Side by side", Vec::from_iter(rows.into_iter().map(|(label, [a, b])| row(label, a, b))));
    report
}

/// Every figure of `entries` that people see in full, each with a label of its own.
fn figures(entries: &[Entry], context: &str) -> Vec<(String, Value)> {
    let each = |Entry { label, value, .. }: &Entry| match value {
        Value::Number(_) | Value::Count(_) => vec![(format!("{context}{label}"), value.clone())],
        Value::Series(series) if series.look == crate::Look::Full => (series.names.iter().zip(&series.numbers))
            .map(|(name, number)| (format!("{context}{label}: {name}"), number.clone().into()))
            .collect(),
        Value::Records(records) => (records.iter().take(1).filter_map(|record| record.split_first()))
            .flat_map(|(first, rest)| {
                figures(rest, &format!("{} {}: ", first.label, first.value.number().unwrap_or(Number::ZERO)))
            })
            .collect(),
        _ => Vec::new(),
    };
    entries.iter().flat_map(each).collect()
}

/// Ranks each square's action, or each peg, by how much the mean changes without it.
pub fn worth(game: &AnyGame, name: &str, inquiry: &Inquiry, options: &Options) -> Result<Report> {
    inquiry.check(game)?;
    let (mut report, mut records) = match game {
        AnyGame::Race(race) => square_worths(race, name, &inquiry.race.setup, options)?,
        AnyGame::Pegs(board) => {
            let board = inquiry.pegs.dropped(board)?;
            let record = |worth: oddsmith::games::pegs::PegWorth| {
                vec![
                    Entry::new("peg", "Row, peg", format!("{},{}", worth.row, worth.peg)),
                    Entry::new("change", "Change", worth.change),
                ]
            };
            let records = board.peg_worths(options)?.into_iter().map(record).collect();
            let mut report = super::pegs(&board, name, &Default::default(), options)?;
            report.entries.retain(|entry| entry.key == "prize_mean");
            (report, records)
        }
    };
    let size = |record: &Vec<Entry>| {
        let change = record.iter().find(|entry| entry.key == "change").and_then(|entry| entry.value.number());
        std::cmp::Reverse(change.map_or(f64::INFINITY, |change| change.to_f64().abs()).to_bits())
    };
    records.sort_by_cached_key(size);
    report.notes.extend(records.is_empty().then(|| "there is nothing to take away".into()));
    report.add("worth", "The change in the mean without each, largest first", records);
    Ok(report)
}

fn square_worths(race: &Race, name: &str, setup: &Setup, options: &Options) -> Result<(Report, Vec<Vec<Entry>>)> {
    setup.alone(race)?;
    let specials = race.specials();
    limits::check(specials.len() as u64, limits::RANKED, "squares to rank")?;
    let common = Questions { mean: true, ..Questions::default() };
    let (questions, options) =
        (super::RaceQuestions { common, setup: setup.clone(), ..Default::default() }, options.split(specials.len()));
    let mean =
        |report: &Report| report.get("mean_if_reached").or(report.get("mean")).cloned().unwrap_or(Value::Count(None));
    let mut report = super::race(race, name, &questions, &options)?;
    let before = mean(&report);
    let work = 2e3 * (specials.len() * race.track().squares()) as f64;
    // A watcher that cancels here does so again in the next task, which passes the refusal on.
    let attend = || _ = options.report("ranking", 0.0);
    let records = parallel::map_attended(work, specials, attend, |special| {
        options.report("ranking", 0.0)?;
        let without = super::race(&race.without(special.square), name, &questions, &options)?;
        let (after, may_stick) =
            (mean(&without), without.get("mean_if_reached").map(|_| "may never finish".to_owned()));
        let mut record =
            vec![Entry::new("square", "Square", special.square), Entry::new("action", "Action", special.action)];
        record.extend([
            Entry::new("change", "Change", change(&before, &after)),
            Entry::new("mean_without", "Mean without it", after),
        ]);
        record.extend(may_stick.map(|remark| Entry::new("remark", "", remark)));
        Ok(record)
    });
    let records: Vec<Vec<Entry>> = records.into_iter().collect::<Result<_>>()?;
    if records.iter().flatten().any(|entry| entry.key == "remark") {
        report.rules.push("Where a game may never finish, its mean is that of the games that do.".into());
    }
    Ok((report, records))
}
