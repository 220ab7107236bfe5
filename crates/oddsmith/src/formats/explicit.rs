//! PRISM's and Storm's explicit `.tra` files, and the files that lie beside them.

use super::text::{Text, word};
use super::value::integer;
use super::{Beside, Edges, Model, Reading, bytes, labels, rewards, stem_and_extension};
use crate::{Error, Result, excerpt, limits};

/// The models that these tools write, of which only the first is a Markov chain in discrete time.
const KINDS: [&str; 11] = ["DTMC", "CTMC", "MDP", "POMDP", "IMDP", "IDTMC", "IPOMDP", "MA", "SMG", "CSG", "LTS"];

fn kind(word: &str) -> Option<&'static str> {
    KINDS.into_iter().find(|kind| kind.eq_ignore_ascii_case(word))
}

/// The kind of model in PRISM's comment, `# Transitions (DTMC)`.
fn declared_kind(text: Text<'_>) -> Option<&str> {
    text.heading().find_map(|comment| comment.strip_prefix("Transitions (")?.strip_suffix(')'))
}

pub fn is_like(text: Text) -> bool {
    let mut lines = text.lines_without('#');
    let (mut header, mut row) = (lines.next().unwrap_or(""), lines.next().unwrap_or(""));
    let has_header = kind(header).is_some() || integer(word(&mut header)).and(integer(header)).is_some();
    let has_row = integer(word(&mut row)).is_some() && row.contains([' ', '\t', ':']);
    declared_kind(text).is_some() || has_header && has_row
}

/// Refuses by name any `kind` of model but a DTMC.
pub fn check_kind(kind: &str) -> Result<()> {
    if kind.eq_ignore_ascii_case("DTMC") {
        return Ok(());
    }
    Err(Error::input(format!("the model's type is {}, not DTMC", excerpt(kind).to_uppercase()))
        .help("only discrete-time Markov chains are read: no choices, rates, intervals or parameters"))
}

/// Each kind of file that is read with the `.tra` file `name`, and the paths where it is looked for.
pub fn side_files(name: &str) -> [(&'static str, [String; 2]); 6] {
    let stem = stem_and_extension(name).0;
    ["lab", "sta", "srew", "trew", "state.rew", "trans.rew"]
        .map(|kind| (kind, [format!("{stem}.{kind}"), format!("{stem}.{kind}.gz")]))
}

pub fn read(name: &str, text: Text, reading: &Reading, beside: Beside) -> Result<Model> {
    let mut model = transitions(text, reading)?;
    if name == "-" {
        return Ok(model);
    }
    for (extension, paths) in side_files(name) {
        let found = paths.iter().find_map(|path| Some((path, beside(path).transpose()?)));
        if let Some((path, content)) = found {
            bytes::with_text(path, &content?, |text| attach(&mut model, extension, path, text))?;
        }
    }
    Ok(model)
}

fn attach(model: &mut Model, extension: &str, path: &str, text: Text) -> Result<()> {
    match extension {
        "lab" => model.labels = labels::read_labels(text, model.chain.states())?,
        "sta" => model.name_numbered_states(labels::read_names(text, model.chain.states())?),
        _ => {
            // One reward may have a part on states and a part on transitions.
            let (name, reward) = (rewards::name(text), rewards::read(model, path, text)?);
            match model.rewards.iter_mut().find(|(known, _)| known == name) {
                Some((_, sums)) => sums.iter_mut().zip(&reward).for_each(|(sum, part)| *sum = &*sum + part),
                None => model.rewards.push((name.into(), reward)),
            }
        }
    }
    Ok(())
}

fn transitions(text: Text, reading: &Reading) -> Result<Model> {
    declared_kind(text).map_or(Ok(()), |kind| text.at(kind, check_kind(kind)))?;
    let mut lines = text.lines_without('#');
    let mut header = lines.next().ok_or_else(|| Error::input("the file is empty"))?;
    // Storm's header is the kind of model, and PRISM's is counts.
    let (states, count) = if kind(header).is_some() {
        text.at(header, check_kind(header))?;
        text.check_lines(true)?;
        (None, None)
    } else {
        let (states, count) = (text.count(word(&mut header), "states", limits::STATES)?, word(&mut header));
        text.count(count, "transitions", limits::EDGES)?;
        if !header.is_empty() {
            let error = text.error(header, "a header of more than two numbers is that of an MDP or a POMDP");
            return Err(error.help("a DTMC starts with its counts of states and transitions, or with `dtmc`"));
        }
        (Some(states), Some(count))
    };
    let state = |word| match text.state(word, states.unwrap_or(usize::MAX))? {
        state if (state as u64) < limits::STATES => Ok(state),
        state => {
            text.at(word, Err(Error::limit(format!("state {state} is past the limit of {} states", limits::STATES))))
        }
    };
    let mut edges = Edges::numbered(0, states.unwrap_or(0));
    let (mut found, mut has_actions) = (0, false);
    for line in lines {
        let mut rest = line;
        let from = state(word(&mut rest))?;
        let mut add = |to, chance| {
            found += 1;
            text.at(chance, edges.push(from, state(to)?, text.value(chance)?, text.place(line)))
        };
        let mut next = word(&mut rest);
        if next.bytes().any(|byte| byte == b':') {
            while let Some((chance, to)) = next.split_once(':') {
                add(to, chance)?;
                next = word(&mut rest);
            }
        } else {
            let chance = word(&mut rest);
            if chance.starts_with('[') {
                text.at(chance, check_kind("IDTMC"))?;
            }
            add(next, chance)?;
            next = word(&mut rest);
        }
        if next.starts_with(|c: char| c.is_ascii_digit()) {
            return Err(text.error(next, "a transition with a fourth number is that of an MDP, not a DTMC"));
        }
        has_actions |= !next.is_empty();
    }
    count.map_or(Ok(()), |count| text.confirm(count, "transitions", found))?;
    // Two actions may lead to the same state.
    let reading = Reading { sum_repeats: reading.sum_repeats || has_actions, ..reading.clone() };
    let mut model = edges.finish_at(&reading, |error, place| text.locate(error, place))?;
    let last = model.chain.states() - 1;
    if count.is_none() && model.chain.successors(last).is_empty() {
        model.notes.push(format!("the last state, {last}, has no row, so it absorbs; is the file cut off?"));
    }
    Ok(model)
}
