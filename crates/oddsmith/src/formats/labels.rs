//! Labels (`.lab`) and the names of states (`.sta`).

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::text::{Text, intact, quoted_word, word};
use crate::{Result, excerpt};

/// The header of a `.sta` file whose states have one name each, and not values of variables.
pub const NAMES_HEADER: &str = "(name)";
/// PRISM's variables cannot hold words, so a `.sta` file has those in comments: `# 0 is called
/// start`.
pub const NAME_MARK: &str = " is called ";

/// Labels in the order that they are declared, with their states.
#[derive(Default)]
pub struct Labels<'a>(IndexMap<&'a str, Vec<usize>, RandomState>);

impl<'a> Labels<'a> {
    pub fn states(&mut self, label: &'a str) -> Result<&mut Vec<usize>> {
        Ok(self.0.entry(intact(label)?).or_default())
    }

    pub fn finish(self) -> Vec<(String, Vec<usize>)> {
        let tidy = |(label, mut states): (&str, Vec<usize>)| {
            states.sort_unstable();
            states.dedup();
            (label.into(), states)
        };
        self.0.into_iter().map(tidy).collect()
    }
}

pub fn read_labels(text: Text, states: usize) -> Result<Vec<(String, Vec<usize>)>> {
    let mut lines = text
        .lines()
        .skip_while(|line| line.starts_with('#') && *line != "#DECLARATION");
    // What a state's line calls each label: Storm uses its name, and PRISM a number.
    let mut declared = Vec::new();
    match lines.next() {
        Some(opening @ "#DECLARATION") => loop {
            match lines.next().ok_or_else(|| {
                text.error(opening, "`#END` is missing")
                    .help("is the file cut off?")
            })? {
                "#END" => break,
                line => declared.extend(line.split_ascii_whitespace().map(|label| (label, label))),
            }
        },
        line => {
            let mut rest = line.unwrap_or("");
            while !rest.is_empty() {
                let (key, tail) = rest
                    .split_once('=')
                    .ok_or_else(|| text.expected("a label like 0=\"init\"", rest))?;
                rest = tail;
                declared.push((key, quoted_word(&mut rest)));
            }
        }
    }
    let mut labels = Labels::default();
    declared
        .iter()
        .try_for_each(|&(_, label)| text.at(label, labels.states(label).map(drop)))?;
    let by_key: HashMap<_, _> = declared.iter().copied().collect();
    for mut rest in lines.filter(|line| !line.starts_with('#')) {
        let state = text.state(word(&mut rest).trim_end_matches(':'), states)?;
        for key in rest.split_ascii_whitespace() {
            let label = by_key.get(key).ok_or_else(|| {
                let error =
                    text.error(key, format!("the label `{}` is not declared", excerpt(key)));
                error.suggest(key, declared.iter().map(|(key, _)| key))
            })?;
            labels.states(label)?.push(state);
        }
    }
    Ok(labels.finish())
}

pub fn read_names(text: Text, states: usize) -> Result<Vec<String>> {
    let mut lines = text.lines_without('#');
    let is_plain = lines.next() == Some(NAMES_HEADER);
    let mut comments = text
        .heading()
        .filter_map(|comment| comment.split_once(NAME_MARK))
        .peekable();
    let mut names = Vec::new();
    for line in lines {
        let (number, name) = line
            .split_once(':')
            .ok_or_else(|| text.expected("a state like 0:(1,2)", line))?;
        if text.state(number, states)? != names.len() {
            return Err(text.expected(&format!("state {}", names.len()), number));
        }
        let inside = name
            .trim()
            .strip_prefix('(')
            .and_then(|open| open.strip_suffix(')'));
        let inside = inside.ok_or_else(|| text.expected("a name in parentheses", name))?;
        let value = if is_plain { inside } else { name.trim() };
        let name = comments
            .next_if(|comment| comment.0 == number)
            .map_or(value, |comment| comment.1);
        names.push(text.at(name, intact(name))?.to_owned());
    }
    if names.len() < states {
        return Err(text.expected(
            &format!("the name of state {}", names.len()),
            &text.0[text.0.len()..],
        ));
    }
    Ok(names)
}
