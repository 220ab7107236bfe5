//! Questions about a race.

use oddsmith::games::race::{Course, Per, Race, Rounds};
use oddsmith::{Error, Length, Number, Odds, Options, Precision, Result, Seats};

use super::Setup;
use super::questions::{Questions, Subject};
use super::summary::{BRIEF, Summary};
use crate::{Entry, Report, Series};

/// All that can be asked of a race.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "clap", derive(clap::Args))]
pub struct RaceQuestions {
    #[cfg_attr(feature = "clap", command(flatten))]
    #[expect(missing_docs, reason = "clap would show it as help")]
    pub common: Questions,
    /// The chance of ever landing on each square, and the expected landings
    #[cfg_attr(feature = "clap", arg(long))]
    pub landings: bool,
    /// Each seat's chance of winning, and the length in rounds (2 players unless told)
    #[cfg_attr(feature = "clap", arg(long))]
    pub wins: bool,
    #[cfg_attr(feature = "clap", command(flatten))]
    #[expect(missing_docs, reason = "clap would show it as help")]
    pub setup: Setup,
}

impl RaceQuestions {
    /// Whether nothing is asked.
    pub fn is_empty(&self) -> bool {
        self.common == Questions::default() && !self.landings && !self.wins
    }
}

struct Racer<'a> {
    race: &'a Race,
    course: &'a Course,
    setup: &'a Setup,
    rounds: Option<Rounds>,
}

fn by_square(numbers: Vec<Number>) -> Series {
    Series { is_keyed: true, ..Series::counted("square", 0, numbers) }
}

impl Subject for Racer<'_> {
    fn unit(&self) -> &'static str {
        self.setup.unit()
    }

    fn rounds(&self) -> Option<&dyn Length> {
        self.rounds.as_ref().map(Rounds::length)
    }

    fn route(&self, states: &[usize]) -> Vec<String> {
        let alone = || states.iter().map(|&state| self.course.square(state)).collect();
        self.rounds.as_ref().map_or_else(alone, |rounds| rounds.squares(states)).iter().map(usize::to_string).collect()
    }

    fn finishing(&self) -> &'static str {
        "finishing"
    }

    fn name(&self, state: usize) -> String {
        self.course.square(state).to_string()
    }

    fn series(&self, by_state: Vec<Number>, without_target: Option<&Odds>) -> Series {
        let mut numbers = self.course.by_square(&by_state);
        numbers.truncate(without_target.and(self.race.track().finish()).unwrap_or(numbers.len()));
        by_square(numbers)
    }

    fn turns_left(&self, _: &Odds, options: &Options) -> Result<Series> {
        self.race.turns_left(self.setup.per, options).map(by_square)
    }

    fn add_long_run(&self, by_state: Vec<Number>, report: &mut Report) {
        let kept =
            self.course.kept_by_square(&by_state).into_iter().enumerate().filter(|(_, share)| *share != Number::ZERO);
        let kept = Series::keyed("square", kept.map(|(square, share)| (square.to_string(), share)));
        report.add("long_run", format!("Long-run share of {}s ending there", self.unit()), self.series(by_state, None));
        if !kept.numbers.is_empty() {
            report.add("long_run_kept", "Of which kept there: missing a turn, waiting or held", kept);
        }
    }
}

/// Answers `questions`, or without any sums the race up. Its title is `name` unless it has its own.
pub fn race(race: &Race, name: &str, questions: &RaceQuestions, options: &Options) -> Result<Report> {
    let RaceQuestions { common, landings, wins, setup } = questions;
    let starts = setup.starts(race, if *wins { 2 } else { 1 })?;
    let mut report = Report { title: race.name().unwrap_or(name).into(), rules: race.describe(), ..Report::default() };
    report.rules.push(terms(race, &starts, questions));
    if *wins || common.need_target() {
        race.require_finish()?;
    }
    if questions.is_empty() || *common != Questions::default() {
        let course = race.course(&starts[..1], setup.per, options)?;
        let is_in_rounds =
            setup.has_several() && race.track().finish().is_some() && (questions.is_empty() || common.are_of_length());
        if is_in_rounds && setup.per == Per::Roll && !questions.is_empty() {
            return Err(Error::input("a game of several players is counted in rounds, not in rolls"));
        }
        let rounds = is_in_rounds.then(|| race.rounds(&starts, options)).transpose()?;
        let (racer, mut odds) = (Racer { race, course: &course, setup, rounds }, course.odds());
        match questions.is_empty() {
            true => summarise(&racer, &mut odds, &starts, Summary::new(&mut report, options))?,
            false => common.answer(&racer, &mut odds, options, &mut report)?,
        }
    }
    if *landings {
        let landings = race.landings(starts[0], options)?;
        let label = if race.track().finish().is_some() { "Expected landings" } else { "Long-run share of landings" };
        report.add("ever_landing", "Chance of ever landing there", by_square(landings.ever()?));
        report.add("landings", label, by_square(landings.expected()?));
    }
    if *wins {
        report.entries.extend(seat_entries(race.seats(&starts, options)?, true));
    }
    report.entries.iter_mut().for_each(|entry| name_squares(race, entry));
    Ok(report)
}

fn name_squares(race: &Race, entry: &mut Entry) {
    if let crate::Value::Series(series @ Series { index: "square", .. }) = &mut entry.value {
        let name = |square: &String| race.square_name(square.parse().ok()?).map(str::to_owned);
        series.remarks =
            series.names.iter().enumerate().filter_map(|(place, square)| Some((place, name(square)?))).collect();
    }
}

/// The unit and the players that the answers assume.
fn terms(race: &Race, starts: &[usize], questions: &RaceQuestions) -> String {
    let mut terms = String::from(match questions.setup.per {
        Per::Turn => "Counted in turns, missed ones included",
        Per::Roll if questions.wins => "Counted in rolls, but for the rounds",
        Per::Roll => "Counted in rolls",
    });
    if starts.iter().any(|&start| start != race.start()) {
        terms += &format!(", starting on {}", Vec::from_iter(starts.iter().map(usize::to_string)).join(", "));
    }
    let is_alone = questions.is_empty() || questions.common != Questions::default() || questions.landings;
    if questions.setup.has_several() && race.track().finish().is_some() {
        let players = starts.len();
        return terms
            + &format!(
                ". Lengths are the rounds until the first of {players} players finishes; figures by square are for the first player alone."
            );
    }
    terms
        + match is_alone && (starts.len() > 1 || race.players_meet()) {
            true if questions.wins || questions.is_empty() => ". All but the wins are for the first player alone.",
            true => ". The answers are for one player alone.",
            false => ".",
        }
}

fn seat_entries(Seats { wins, draw, rounds }: Seats, always_draw: bool) -> Vec<Entry> {
    let mut entries = vec![Entry::new("wins", "Chance of winning, by seat", Series::counted("seat", 1, wins))];
    let label = if draw == Number::ZERO { "Mean rounds" } else { "Mean rounds, if won" };
    if always_draw || draw != Number::ZERO {
        entries.push(Entry::new("draw", "Nobody finishes", draw));
    }
    entries.push(Entry::new("rounds", label, rounds));
    entries
}

fn summarise(racer: &Racer, odds: &mut Odds, starts: &[usize], mut summary: Summary) -> Result<()> {
    let (race, none) = (racer.race, Questions::default);
    if race.track().finish().is_none() {
        Questions { long_run: true, ..none() }.answer(racer, odds, &summary.options, summary.report)?;
        summary.shorten("long_run", "Busiest squares", 12);
        summary.finish();
        return Ok(());
    }
    let is_quick = summary.length(racer, odds)?;
    let is_seated = starts.len() > 1 || racer.setup.players.is_some();
    let tables =
        if is_seated { vec![starts.to_vec()] } else { (2..=4).map(|players| vec![starts[0]; players]).collect() };
    if is_quick && race.track().finish() != Some(starts[0]) {
        let mut records = Vec::new();
        for starts in &tables {
            let is_added = summary.part(&format!("--wins --players {}", starts.len()), |_, options| {
                // Fractions for seats run to thousands of digits, so they wait to be asked for.
                let is_exact = options.precision == Precision::Exact && starts.len() == 2 && !race.players_meet();
                let options =
                    if is_exact { options.clone() } else { options.with(Precision::Approximate).budget(BRIEF / 4.0) };
                let mut record = vec![Entry::new("players", "Players", starts.len())];
                record.extend(seat_entries(race.seats(starts, &options)?, false));
                record[1..].rotate_left(1);
                records.push(record);
                Ok(())
            });
            if !is_added? {
                break;
            }
        }
        if !records.is_empty() {
            summary.report.add("seats", "Does going first help?", records);
        }
    }
    summary.part("--visits", |report, options| {
        Questions { visits: true, ..none() }.answer(racer, odds, options, report)
    })?;
    summary.shorten("visits", "Busiest squares", 4);
    summary.finish();
    Ok(())
}
