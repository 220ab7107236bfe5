//! Reads the words of the rules: actions, squares and kinds of throw.

use indexmap::{IndexMap, IndexSet};

use super::rules::{Action, Pattern, Script, Track, Wait, Wanted};
use crate::games::document::whole;
use crate::{Error, Result, excerpt, limits};

/// Lower-case words, numbers and signs, whatever the spacing between them.
fn words(text: &str) -> Vec<String> {
    let kind = |c: char| {
        if c.is_ascii_digit() {
            1
        } else {
            2 * u8::from(c.is_alphanumeric() || c == '\'')
        }
    };
    let characters: Vec<char> = text
        .to_lowercase()
        .replace(['−', '–'], "-")
        .chars()
        .collect();
    let runs = characters.chunk_by(|&a, &b| kind(a) != 0 && kind(a) == kind(b));
    runs.filter(|run| !run[0].is_whitespace())
        .map(String::from_iter)
        .collect()
}

/// A name as it is looked up: without its case, spaces, hyphens and underscores.
pub(super) fn key(name: &str) -> String {
    name.chars()
        .filter(|c| !c.is_whitespace() && !matches!(c, '-' | '_'))
        .flat_map(char::to_lowercase)
        .collect()
}

/// `words` without any of `fillers` at their start.
fn skip<'a, 'w>(mut words: &'a [&'w str], fillers: &[&str]) -> &'a [&'w str] {
    while let [first, rest @ ..] = words
        && fillers.contains(first)
    {
        words = rest;
    }
    words
}

/// A small number that is written as a word, in digits.
fn digits(word: &str) -> &str {
    let numbers = [
        ("one", "1"),
        ("two", "2"),
        ("three", "3"),
        ("four", "4"),
        ("five", "5"),
        ("six", "6"),
    ];
    numbers
        .iter()
        .find(|number| number.0 == word)
        .map_or(word, |number| number.1)
}

/// The names that a file defines, each under its [`key`] and with its spelling.
pub(super) struct Vocabulary {
    pub track: Track,
    pub squares: IndexMap<String, (String, u32)>,
    pub decks: IndexMap<String, String>,
    pub actions: IndexMap<String, (String, Script)>,
    pub waits: IndexSet<Wait>,
}

const FORMS: [(&str, &str); 14] = [
    ("to", "to 22"),
    ("forward", "forward 4"),
    ("back", "back 5"),
    ("next", "next 5 or 15"),
    ("miss", "miss 2"),
    ("roll", "roll again"),
    ("wait", "wait for 6 up to 3 tries"),
    ("draw", "draw DECK"),
    ("end", "end turn"),
    ("hold", "hold"),
    ("repeat", "repeat"),
    ("act", "act"),
    ("undo", "undo"),
    ("nothing", "nothing"),
];

impl Vocabulary {
    /// A square by its number or its name.
    pub fn square(&self, text: &str) -> Result<u32> {
        let text = text.trim();
        let last = self.track.squares() - 1;
        if text
            .trim_start_matches(['-', ' '])
            .bytes()
            .all(|byte| byte.is_ascii_digit())
        {
            return text
                .parse()
                .ok()
                .filter(|&square| square as usize <= last)
                .ok_or_else(|| {
                    Error::input(format!("square {} is off the board", excerpt(text)))
                        .help(format!("the squares are 0 to {last}"))
                });
        }
        self.squares
            .get(&key(text))
            .map(|named| named.1)
            .ok_or_else(|| {
                Error::input(format!("no square is called `{}`", excerpt(text)))
                    .suggest(text, self.squares.values().map(|s| &s.0))
            })
    }

    fn square_in(&self, words: &[&str]) -> Result<u32> {
        self.square(&words.join(" "))
            .or_else(|_| self.square(&skip(words, &["the", "square"]).join(" ")))
    }

    /// Squares as in `5`, `jail`, `5, 9, 14` or `10..15`.
    pub fn squares(&self, text: &str) -> Result<Vec<u32>> {
        let mut squares = Vec::new();
        for part in text.split(',') {
            match part.split_once("..").or_else(|| {
                part.split_once('-')
                    .filter(|ends| ends.0.trim().parse::<u32>().is_ok())
            }) {
                Some((first, last)) if self.square(first)? > self.square(last)? => {
                    return Err(Error::input(format!(
                        "the range `{}` runs backward",
                        excerpt(part.trim())
                    )));
                }
                Some((first, last)) => squares.extend(self.square(first)?..=self.square(last)?),
                None => squares.push(self.square(part)?),
            }
            limits::check(squares.len() as u64, limits::SQUARES, "squares in a list")?;
        }
        Ok(squares)
    }

    /// Squares with `or` or only spaces between them.
    fn squares_in(&self, words: &[&str]) -> Result<Vec<u32>> {
        let each = |part: &[&str]| match self.square_in(part) {
            Err(_) if part.len() > 1 && part.iter().all(|word| self.square(word).is_ok()) => {
                part.iter().map(|word| self.square(word)).collect()
            }
            square => square.map(|square| vec![square]),
        };
        let parts = words
            .split(|&word| word == "or")
            .filter(|part| !part.is_empty());
        Ok(parts.map(each).collect::<Result<Vec<Vec<u32>>>>()?.concat())
    }

    /// Actions with commas or `then` between them.
    pub fn script(&mut self, text: &str) -> Result<Script> {
        limits::check(text.len() as u64, limits::DIGITS, "characters in an action")?;
        if let Some((_, script)) = self.actions.get(&key(text)) {
            return Ok(script.clone());
        }
        let words = words(text.trim_end_matches(['.', '!']));
        let mut script = Script::new();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        for clause in words
            .split(|word| matches!(*word, "," | ";" | "then" | "and"))
            .filter(|clause| !clause.is_empty())
        {
            if let Some(Action::Next(squares)) = script.last_mut()
                && let Ok(more) = self.squares_in(clause)
            {
                squares.extend(more);
                squares.sort_unstable();
            } else if let Some((_, named)) = self.actions.get(&key(&clause.concat())) {
                script.extend(named.iter().cloned());
            } else {
                script.extend(self.action(clause)?);
            }
            limits::check(script.len() as u64, 100, "actions in a row")?;
        }
        if script.iter().rev().skip(1).any(Action::comes_last) {
            return Err(
                Error::input("an action follows one that hands the move on or ends it")
                    .help("only `to`, `next`, a step and `roll again` can be followed by more"),
            );
        }
        Ok(script)
    }

    fn action(&mut self, clause: &[&str]) -> Result<Option<Action>> {
        let words = skip(
            clause,
            &[
                "go", "move", "jump", "climb", "slide", "ladder", "snake", "chute", "up", "down",
            ],
        );
        // Each verb takes only its own unit, so that "lose 3 spaces" cannot mean three turns.
        let without = |units: &[&str]| {
            words
                .split_last()
                .filter(|(last, _)| units.contains(last))
                .map_or(words, |(_, rest)| rest)
        };
        let moving = without(&["square", "squares", "space", "spaces", "step", "steps"]);
        let timed = without(&["turn", "turns"]);
        let steps = |count: &str| {
            whole(digits(count), "a step", 0..=limits::SQUARES).map(|count| count as i32)
        };
        Ok(Some(match (words, moving, timed) {
            (
                ["to", "the", "next", rest @ ..] | ["to", "next", rest @ ..] | ["next", rest @ ..],
                ..,
            ) if !rest.is_empty() => {
                let mut squares = self.squares_in(skip(rest, &["of"]))?;
                squares.sort_unstable();
                Action::Next(squares)
            }
            (
                ["to" | "goto", rest @ ..]
                | ["back" | "forward" | "advance" | "return", "to", rest @ ..],
                ..,
            ) if !rest.is_empty() => Action::To(self.square_in(rest)?),
            // Without its unit, it may be the game, squares or points that are lost.
            (["lose", ..], ..) if timed.len() == words.len() => {
                return Err(self.unknown_action(clause));
            }
            (["start", "over" | "again"], ..) => Action::To(self.square("start")?),
            (["win"], ..) => Action::To(self.square("finish")?),
            (_, ["+" | "forward" | "ahead" | "advance", count], _) => Action::Step(steps(count)?),
            (_, ["-" | "back" | "backward", count], _) => Action::Step(-steps(count)?),
            (
                ..,
                ["miss" | "lose" | "skip"]
                | ["miss" | "lose" | "skip", "a" | "next"]
                | ["miss" | "lose" | "skip", "your" | "the", "next"],
            ) => Action::Miss(1),
            (.., ["miss" | "lose" | "skip", count]) => {
                Action::Miss(whole(digits(count), "the turns missed", 1..=limits::COUNTER)? as u16)
            }
            (
                ["roll" | "spin" | "throw", "again"]
                | ["again" | "rollagain"]
                | ["extra", "roll" | "turn"],
                ..,
            ) => Action::Again,
            (["take", "another", "turn"], ..) => Action::Again,
            (["repeat"] | ["repeat", "move"] | ["repeat", "the", "move"], ..) => Action::Repeat,
            (["act"], ..) => Action::Act,
            (["hold" | "held"], ..) => Action::Hold,
            (.., ["end" | "endturn"] | ["end", "the"]) => Action::EndTurn,
            (.., ["undo"] | ["undo", "the"]) => Action::Undo,
            (["nothing" | "none"], ..) => return Ok(None),
            (
                ["wait", "until", "you", "roll", wanted @ ..]
                | ["wait", "for", wanted @ ..]
                | ["waitfor", wanted @ ..],
                ..,
            ) => self.wait(wanted)?,
            (["draw", deck @ ..], ..) if !deck.is_empty() => {
                let find = |deck: &[&str]| self.decks.get_index_of(&key(&deck.concat()));
                let index = find(deck)
                    .or_else(|| find(skip(deck, &["a", "card", "from", "the"])))
                    .ok_or_else(|| {
                        let name = deck.join(" ");
                        let error = Error::input(format!("no deck is called `{}`", excerpt(&name)));
                        error
                            .help("write `draw NAME`, and list the cards under [decks.NAME]")
                            .suggest(&name, self.decks.values())
                    })?;
                Action::Draw(index as u16)
            }
            _ => return Err(self.unknown_action(clause)),
        }))
    }

    fn unknown_action(&self, clause: &[&str]) -> Error {
        let text = excerpt(&clause.join(" "));
        let error = Error::input(format!("`{text}` is not an action"));
        let verb = skip(clause, &["go", "move"]).first().unwrap_or(&"to");
        match FORMS.iter().find(|form| form.0 == *verb) {
            Some(("wait", _)) => error.help(
                "write it like `wait for 1 or 6`, or `miss 2` to \
                 lose turns",
            ),
            None if *verb == "lose" => error.help(
                "write `lose a turn` or `lose 2 turns`, `back 2` to \
                     lose squares, or `hold` to lose the game",
            ),
            Some((_, form)) => error.help(format!("write it like `{form}`")),
            None if matches!(*verb, "+" | "-") => {
                error.help("write it like `+4` or `-5`; to lose turns, write `miss 2`")
            }
            None if self.square(&text).is_ok() => error.help(format!(
                "write `to {text}` for a jump, `+N` for a step, or \
                     `or` between throws"
            )),
            None => {
                let rest = clause[1..]
                    .iter()
                    .fold(String::new(), |rest, word| rest + " " + word);
                let is_near = |verb: &str| {
                    strsim::osa_distance(verb, &excerpt(clause[0])) <= 1 + verb.len() / 4
                };
                let verbs = FORMS
                    .iter()
                    .filter(|form| is_near(form.0))
                    .map(|form| format!("{}{rest}", form.0));
                let near: Vec<String> = verbs.collect();
                let forms = FORMS.iter().map(|form| form.1.to_owned());
                error.suggest(
                    &text,
                    near.into_iter()
                        .chain(forms)
                        .chain(self.actions.values().map(|named| named.0.clone())),
                )
            }
        }
    }

    fn wait(&mut self, words: &[&str]) -> Result<Action> {
        let (wanted, tries) = match words {
            [
                wanted @ ..,
                "up",
                "to",
                tries,
                "try" | "tries" | "turn" | "turns",
            ]
            | [wanted @ .., "up", "to", tries]
            | [wanted @ .., "upto", tries] => (
                wanted,
                Some(whole(digits(tries), "the tries", 0..=limits::COUNTER)? as u16),
            ),
            _ => (words, None),
        };
        let index = self
            .waits
            .insert_full(Wait {
                pattern: pattern(&wanted.join(" "))?,
                tries,
            })
            .0;
        limits::check(index as u64, limits::COUNTER, "kinds of wait")?;
        Ok(Action::Wait(index as u16))
    }
}

/// Kinds of throw, as in `6`, `1 or 6`, `double` or `4+5`.
pub(super) fn pattern(text: &str) -> Result<Pattern> {
    let words = words(text);
    let words: Vec<&str> = words.iter().map(|word| digits(word)).collect();
    let wanted = |part: &[&str]| {
        let part = skip(part, &["a", "an"]);
        let numbers: Option<Vec<i32>> = part
            .split(|&word| word == "+")
            .map(|n| n.join(" ").replace("- ", "-").parse().ok())
            .collect();
        match (part, numbers) {
            (["double" | "doubles"], _) => Ok(Wanted::Double),
            (_, Some(total)) if total.len() == 1 => Ok(Wanted::Total(total[0])),
            (_, Some(mut faces)) => {
                faces.sort_unstable();
                Ok(Wanted::Faces(faces))
            }
            _ => Err(
                Error::input(format!("`{}` is not a throw", excerpt(&part.join(" ")))).help(
                    "write a total (`6`), `double`, or faces (`4+5`), with `or` between several",
                ),
            ),
        }
    };
    words
        .split(|word| matches!(*word, "or" | ","))
        .map(wanted)
        .collect()
}
