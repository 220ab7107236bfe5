//! Storm's DRN: sections that start with `@`, then each state with its one action.

use foldhash::HashMap;

use super::earnings::{UNNAMED, check_size};
use super::edges::Edges;
use super::explicit::check_kind;
use super::labels::Labels;
use super::reading::Reading;
use super::text::{Text, intact, quoted_word, word};
use crate::chain::Model;
use crate::{Error, Fraction, Result, excerpt};

pub fn is_like(text: Text) -> bool {
    text.lines()
        .find(|line| !line.starts_with("//"))
        .is_some_and(|line| line.starts_with("@type"))
}

pub fn read(text: Text, reading: &Reading) -> Result<Model> {
    let mut lines = text.lines();
    let header = Header::read(text, &mut lines)?;
    let count = header
        .count
        .ok_or_else(|| Error::input("`@nr_states` is missing"))?;
    let states = text.count(count, "states", text.most_states())?;
    let rewards = header
        .rewards
        .iter()
        .map(|&name| (name.into(), Vec::new()))
        .collect();
    let mut body = Body {
        text,
        header,
        states,
        rewards,
        labels: Labels::default(),
        names: Vec::new(),
        spent: 0,
    };
    let mut edges = Edges::numbered(0, states);
    let mut opened = 0usize;
    let mut actions = 0;
    let mut has_row = true;
    for line in lines {
        let mut rest = line;
        match (line.as_bytes()[0], opened.checked_sub(1)) {
            (b'0'..=b'9', Some(state)) => {
                let colon = line.bytes().position(|byte| byte == b':');
                let colon = colon.ok_or_else(|| text.expected("`target : probability`", line))?;
                let to = line[..colon].trim_ascii_end();
                let chance = line[colon + 1..].trim_ascii_start();
                let to = text.state(to, states)?;
                let value = text.value(body.header.resolve(chance))?;
                text.at(chance, edges.push(state, to, value, text.place(line)))?;
                has_row = true;
            }
            (b'/', _) if line.starts_with("//") => body.comment(line, opened)?,
            (_, state) => match (word(&mut rest), state) {
                ("state", _) => {
                    body.state(rest, opened)?;
                    opened += 1;
                    actions = 0;
                    has_row = false;
                }
                ("action", Some(state)) if actions == 0 => {
                    word(&mut rest);
                    body.add_rewards(&mut rest, state)?;
                    text.end(rest)?;
                    actions += 1;
                }
                ("action", Some(_)) => {
                    return Err(
                        text.unsupported(line, "a second action makes this an MDP, not a DTMC")
                    );
                }
                _ => return Err(text.expected("a state, an action or a transition", line)),
            },
        }
    }
    text.confirm(count, "states", opened)?;
    if !has_row {
        return Err(text.expected("the last state's row", &text.0[text.0.len()..]));
    }
    let mut model = edges.finish_at(reading, |error, place| text.locate(error, place))?;
    body.rewards
        .iter_mut()
        .for_each(|(_, reward)| reward.resize(states, Fraction::ZERO));
    model.labels = body.labels.finish();
    model.rewards = body.rewards;
    if body.names.len() == states {
        model.name_numbered_states(body.names);
    }
    Ok(model)
}

#[derive(Default)]
struct Header<'a> {
    /// The number of states, as written.
    count: Option<&'a str>,
    rewards: Vec<&'a str>,
    /// The same, untrimmed. Storm ends each name with a space, so an unnamed reward is a space
    /// alone.
    reward_line: &'a str,
    placeholders: HashMap<&'a str, &'a str>,
}

impl<'a> Header<'a> {
    /// Reads up to and including `@model`.
    fn read(text: Text<'a>, lines: &mut impl Iterator<Item = &'a str>) -> Result<Self> {
        let mut header = Self::default();
        let mut section = "";
        for mut line in lines.filter(|line| !line.starts_with("//")) {
            if line.starts_with('@') {
                (section, line) = line.split_once([':', ' ']).unwrap_or((line, ""));
                line = line.trim_start_matches([':', ' ', '\t']);
            }
            match section {
                "@model" => return Ok(header),
                _ if line.is_empty() => {}
                "@type" => text.at(line, check_kind(line))?,
                "@value_type" if line.contains("interval") => text.at(line, check_kind("IDTMC"))?,
                "@value_type" | "@nr_choices" => {}
                "@parameters" => {
                    let error = text.unsupported(
                        line,
                        format!("the model is parametric, in `{}`", excerpt(line)),
                    );
                    return Err(error.help("give the parameters values, and export it again"));
                }
                "@reward_models" => {
                    header.rewards.extend(line.split_ascii_whitespace());
                    let start = text.0[..text.place(line) as usize]
                        .trim_end_matches(' ')
                        .len();
                    header.reward_line = text.0[start..].lines().next().unwrap_or(line);
                }
                "@nr_states" => header.count = Some(line),
                "@placeholders" => {
                    let (name, value) = line
                        .split_once(':')
                        .ok_or_else(|| text.expected("`$name : value`", line))?;
                    header.placeholders.insert(name.trim(), value.trim());
                }
                _ => {
                    return Err(
                        text.expected("a section of a DRN file, such as `@type: DTMC`", line)
                    );
                }
            }
        }
        Err(text.expected("`@model`", &text.0[text.0.len()..]))
    }

    /// The rewards' names with one for each that has none, if there are then `count` of them.
    fn with_unnamed(&self, count: usize) -> Option<Vec<String>> {
        let names = if self.rewards.is_empty() {
            vec![""; count]
        } else {
            self.reward_line.split(' ').collect()
        };
        let names = names
            .get(..count)
            .filter(|_| names[count..].iter().all(|name| name.is_empty()))?;
        let is_alone = count == self.rewards.len() + 1 && !self.rewards.contains(&UNNAMED);
        let name = |(index, &name): (usize, &&str)| match name {
            "" if is_alone => UNNAMED.into(),
            "" => format!("{UNNAMED}{}", index + 1),
            _ => name.into(),
        };
        Some(names.iter().enumerate().map(name).collect())
    }

    /// The number that a placeholder stands for, or else `value` itself.
    #[inline]
    fn resolve(&self, value: &'a str) -> &'a str {
        if value.starts_with('$') {
            self.placeholders.get(value).copied().unwrap_or(value)
        } else {
            value
        }
    }
}

/// What the states carry besides their transitions.
struct Body<'a> {
    text: Text<'a>,
    header: Header<'a>,
    states: usize,
    rewards: Vec<(String, Vec<Fraction>)>,
    labels: Labels<'a>,
    names: Vec<String>,
    /// Bytes of the rewards.
    spent: u64,
}

impl<'a> Body<'a> {
    /// Reads what follows the word `state`.
    fn state(&mut self, mut rest: &'a str, state: usize) -> Result<()> {
        let text = self.text;
        let number = word(&mut rest);
        if text.state(number, self.states)? != state {
            return Err(text.expected(&format!("state {state}"), number));
        }
        self.add_rewards(&mut rest, state)?;
        while !rest.is_empty() {
            let label = quoted_word(&mut rest);
            text.at(label, self.labels.states(label))?.push(state);
        }
        Ok(())
    }

    /// Storm writes a state's name in a comment below it: `//[name]`.
    fn comment(&mut self, line: &str, opened: usize) -> Result<()> {
        let name = line[2..]
            .trim_ascii_start()
            .strip_prefix('[')
            .and_then(|open| open.strip_suffix(']'));
        if let Some(name) = name.filter(|_| self.names.len() + 1 == opened) {
            self.names
                .push(self.text.at(name, intact(name))?.replace('\t', " "));
        }
        Ok(())
    }

    /// Takes any `[reward, reward]` off `rest`.
    fn add_rewards(&mut self, rest: &mut &'a str, state: usize) -> Result<()> {
        let (text, Some(open)) = (self.text, rest.strip_prefix('[')) else {
            return Ok(());
        };
        let (list, tail) = open
            .split_once(']')
            .ok_or_else(|| text.expected("`]`", &open[open.len()..]))?;
        *rest = tail.trim_ascii_start();
        let given = list.split(',').count();
        if given > self.rewards.len()
            && self.rewards.iter().all(|(_, reward)| reward.is_empty())
            && let Some(names) = self.header.with_unnamed(given)
        {
            self.rewards = names.into_iter().map(|name| (name, Vec::new())).collect();
        }
        let declared = self.rewards.len();
        if given != declared {
            return Err(text.error(
                list,
                format!("`@reward_models` names {declared}, but here are {given} rewards"),
            ));
        }
        text.at(list, check_size(declared, self.states))?;
        for (value, (_, reward)) in list.split(',').zip(&mut self.rewards) {
            let value = text.fraction(self.header.resolve(value.trim_ascii()))?;
            text.at(list, value.charge(1, &mut self.spent))?;
            reward.resize(state + 1, Fraction::ZERO);
            reward[state] = &reward[state] + &value;
        }
        Ok(())
    }
}
