//! Questions about a chain from a file.

use oddsmith::formats::Model;
use oddsmith::{Error, Fraction, Number, Odds, Options, Result};

use super::questions::{Questions, Subject};
use super::summary::Summary;
use crate::{Entry, Report, Series, Value};

/// A chain, and the states and rewards that questions are about.
#[derive(Clone, Copy, Debug)]
pub struct Query<'a> {
    /// The chain.
    pub model: &'a Model,
    /// Where it starts. Each is answered for.
    pub starts: &'a [usize],
    /// The target; the absorbing states if `None`.
    pub target: Option<&'a [usize]>,
    /// Whether the start is just the first state, which neither the file nor the user chose.
    pub is_start_assumed: bool,
    /// The rewards whose expected total is asked for.
    pub rewards: Option<&'a [Fraction]>,
}

impl Query<'_> {
    /// Questions about going from `start` to the target.
    pub fn odds(&self, start: usize, options: &Options) -> Odds {
        let odds = self.model.chain.odds().start(start).options(options);
        self.target.into_iter().fold(odds, |odds, target| odds.target(target.iter().copied()))
    }

    fn names(&self, states: impl IntoIterator<Item = usize>) -> Value {
        Value::List(states.into_iter().map(|state| self.name(state)).collect(), ", ")
    }

    /// Names in a sentence.
    fn some_names(&self, states: &[usize]) -> String {
        Vec::from_iter(states.iter().map(|&state| self.model.name(state))).join(", ")
    }
}

impl Subject for Query<'_> {
    fn unit(&self) -> &'static str {
        "step"
    }

    fn finishing(&self) -> &'static str {
        "arriving"
    }

    fn name(&self, state: usize) -> String {
        self.model.name(state).into()
    }

    fn series(&self, by_state: Vec<Number>, without_target: Option<&Odds>) -> Series {
        let kept = by_state
            .into_iter()
            .enumerate()
            .filter(|&(state, _)| !without_target.is_some_and(|odds| odds.is_target(state)));
        Series::keyed("state", kept.map(|(state, number)| (self.name(state), number)))
    }

    fn turns_left(&self, odds: &Odds, _: &Options) -> Result<Series> {
        Ok(self.series(odds.turns_left()?, None))
    }
}

/// Answers `questions`, or without any sums the chain up.
pub fn chain(query: Query, name: &str, questions: &Questions, options: &Options) -> Result<Report> {
    let (Query { model, starts, .. }, chain) = (query, &query.model.chain);
    let absorbing = || (0..chain.states()).filter(|&state| chain.absorbs(state)).collect();
    let target: Vec<usize> = query.target.map_or_else(absorbing, <[usize]>::to_vec);
    let mut report = Report { title: name.into(), notes: model.notes.clone(), ..Report::default() };
    report.rules.push(format!(
        "{} states and {} transitions. Start: {}.",
        chain.states(),
        chain.edges(),
        query.some_names(starts)
    ));
    let kind = if query.target.is_some() { "" } else { ", where the chain is absorbed" };
    report.rules.extend((!target.is_empty()).then(|| format!("Target: {}{kind}.", query.some_names(&target))));

    let rowless = &model.rowless;
    report
        .rules
        .extend((!rowless.is_empty()).then(|| format!("No row, so never left: {}.", query.some_names(rowless))));
    report.rules.extend(model.notes.iter().map(|note| format!("As read: {note}.")));

    let is_summary = *questions == Questions::default() && query.rewards.is_none();
    let needs_target = query.rewards.is_some() || questions.need_target();
    if query.target.is_some() && !needs_target && !is_summary {
        report.notes.push("the long-run shares do not depend on the target".into());
    }
    if target.is_empty() && needs_target {
        let cause = if query.target.is_some() { "the target holds no state" } else { "no state absorbs" };
        report.notes.push(format!("{cause}, so there is nothing to reach; name a target with --target"));
    }
    if is_summary {
        structure(query, &mut report);
    }
    if query.is_start_assumed && target.contains(&starts[0]) && target.len() < chain.states() {
        let cause = format!(
            "the chain starts on its first state, `{}`, which is already the target",
            oddsmith::excerpt(&model.name(starts[0]))
        );
        if is_summary {
            let mut summary = Summary::new(&mut report, options);
            summary.part("--turns-left", |report, options| {
                Questions { turns_left: true, ..Questions::default() }.answer(
                    &query,
                    &mut query.odds(starts[0], options),
                    options,
                    report,
                )
            })?;
            summary.shorten("turns_left", "Farthest states", 20);
            summary.finish();
            report.notes.push(format!("{cause}; for more, choose a start with --start"));
            return Ok(report);
        }
        if questions.are_of_length() || questions.visits || query.rewards.is_some() {
            return Err(Error::input(cause)
                .help("choose a start with --start, or get the mean from every state with --turns-left"));
        }
    }
    let answer = |start: usize, report: &mut Report, options: &Options| -> Result<()> {
        let mut odds = query.odds(start, options);
        if is_summary {
            return summarise(query, &mut odds, target.len(), Summary::new(report, options));
        }
        questions.answer(&query, &mut odds, options, report)?;
        query
            .rewards
            .into_iter()
            .try_for_each(|rewards| odds.reward(rewards).map(|total| report.add("reward", "Expected reward", total)))
    };
    if let &[start] = starts {
        return answer(start, &mut report, options).map(|()| report);
    }
    if starts.len() as f64 * chain.edges() as f64 > 1e9 {
        let error =
            Error::limit(format!("{} start states are too many to answer for in a chain this large", starts.len()));
        return Err(
            error.help("choose one with --start, or get the mean from every state with --start and --turns-left")
        );
    }
    let record = |&start: &usize| {
        options.report("answering for each start", 0.0)?;
        let mut part = Report { entries: vec![Entry::new("start", "Start", query.name(start))], ..Report::default() };
        match is_summary && !target.is_empty() {
            true => Questions { reach: true, mean: true, ..Questions::default() }.answer(
                &query,
                &mut query.odds(start, options),
                options,
                &mut part,
            )?,
            false => answer(start, &mut part, &options.split(starts.len().min(8)))?,
        }
        Ok(part.entries)
    };
    report.add("starts", "From each start state", starts.iter().map(record).collect::<Result<Vec<_>>>()?);
    Ok(report)
}

/// What the graph alone tells.
fn structure(query: Query, report: &mut Report) {
    const SHOWN: usize = 12;
    let chain = &query.model.chain;
    let mut classes = chain.classes();
    let closed = classes.iter().filter(|class| class.closed).count();
    report.add("class_count", "Communicating classes", classes.len());
    report.add("closed_class_count", "  of which closed", closed);
    report.add("unreachable", "Unreachable states", query.names(chain.unreachable_from(query.starts)));
    let label = if classes.len() > SHOWN {
        format!("The {SHOWN} largest classes, closed ones first")
    } else {
        "Classes".into()
    };
    classes.sort_by_key(|class| (!class.closed, std::cmp::Reverse(class.states.len())));
    let record = |class: oddsmith::Class| {
        let kind = if !class.closed {
            "transient"
        } else if class.states.len() == 1 {
            "absorbing"
        } else {
            "closed"
        };
        vec![
            Entry::new("states", "States", query.names(class.states.iter().copied())),
            Entry::new("size", "Size", class.states.len()),
            Entry::new("kind", "Kind", kind.to_owned()),
            Entry::new("period", "Period", (class.period > 0).then_some(class.period as u64)),
        ]
    };
    report.add("classes", label, Value::LongRecords(classes.into_iter().map(record).collect(), SHOWN));
}

fn summarise(query: Query, odds: &mut Odds, targets: usize, mut summary: Summary) -> Result<()> {
    if targets > 0 && (query.target.is_some() || odds.is_possible()?) {
        summary.length(&query, odds)?;
        for (name, rewards) in query.model.rewards.iter().take(1) {
            summary.part("--reward", |report, options| {
                odds.set_options(options);
                odds.reward(rewards).map(|total| report.add("reward", format!("Expected reward ({name})"), total))
            })?;
        }
        if targets > 1 {
            summary.part("--target NAME --reach", |report, options| {
                odds.set_options(options);
                let endings = odds.endings()?.into_iter().map(|(state, chance)| (query.name(state), chance));
                report.add("endings", "Chance of arriving there first", Series::keyed("state", endings));
                Ok(())
            })?;
            summary.shorten("endings", "Likeliest ends", 12);
        }
    } else {
        Questions { long_run: true, ..Questions::default() }.answer(&query, odds, &summary.options, summary.report)?;
        summary.shorten("long_run", "Busiest states", 20);
    }
    summary.finish();
    Ok(())
}
