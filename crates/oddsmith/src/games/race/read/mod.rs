//! Reads a race file into its rules, and checks them.

use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;
use indexmap::{IndexMap, IndexSet};

use super::dice::Dice;
use super::language::{Vocabulary, key, pattern};
use super::rules::{Action, Again, Deck, Meeting, Overshoot, Pattern, Rules, Script, Track};
use crate::games::document::{self, Entry, Node, Place, Value, entries};
use crate::games::pegs;
use crate::{Error, Fraction, Number, Result, excerpt, limits};

const KEYS: [&str; 16] = [
    "name",
    "finish",
    "ring",
    "start",
    "roll",
    "dice",
    "overshoot",
    "chain",
    "enter",
    "meet",
    "again",
    "first",
    "names",
    "actions",
    "decks",
    "squares",
];

pub(super) fn read(text: &str, settings: &[String]) -> Result<Rules> {
    let is_pegs = || Err(Error::input("this is a peg board, not a race").help("ask about it with `pegs`"));
    if pegs::starts_with_mark(text) {
        return is_pegs();
    }
    let file = document::parse(text, settings)?;
    if pegs::is_board(&file) && !file.has_any(&["finish", "ring"]) {
        return is_pegs();
    }
    let [
        name,
        finish,
        ring,
        start,
        roll,
        dice,
        overshoot,
        chain,
        enter,
        meet,
        again,
        first,
        names,
        actions,
        decks,
        squares,
    ] = file.fields(KEYS)?;
    let mut reader = Reader::new(track(finish, ring, overshoot)?);
    reader.name_squares(names)?;
    let start = start.map_or(Ok(0), |node| node.read(|text| reader.words.square(text)))?;
    reader.words.squares.entry("start".into()).or_insert(("start".into(), start));
    reader.name_actions(decks, actions)?;

    let roll = roll.ok_or_else(|| {
        let error = Error::input("the race has no `roll`").help("write a line such as roll = \"d6\"");
        dice.into_iter().fold(error, |error, node| node.place.mark(error))
    })?;
    let (dice, roll) = reader.dice(roll, dice)?;
    let decks =
        entries(decks)?.iter().map(|entry| Ok(Deck { name: entry.name(), cards: reader.choices(&entry.node)? }));
    let decks = decks.collect::<Result<_>>()?;
    let (squares, scripts) = reader.squares(squares)?;
    let again = again.map_or_else(|| Ok(Again::default()), |node| reader.again(node))?;
    let enter = enter.map_or(Ok(Pattern::new()), |node| reader.pattern(node))?;
    let first = reader.first(first)?;

    let throws = dice.throws(reader.patterns.iter().flat_map(|(pattern, _)| pattern))?;
    for (pattern, place) in &reader.patterns {
        if let Some(wanted) = pattern.chunks(1).find(|wanted| !throws.iter().any(|throw| throw.is(wanted))) {
            return Err(place.error(format!("the roll, {roll}, never shows {}", super::describe::pattern(wanted))));
        }
    }
    limits::check((squares.len() * throws.len()) as u64, limits::EDGES, "squares times throws")?;
    let stays = |action: &Action| match action {
        Action::Miss(turns) => u64::from(*turns),
        Action::Wait(rule) => reader.words.waits[usize::from(*rule)].tries.map_or(1, u64::from),
        _ => 0,
    };
    let states = squares.iter().map(|&script| 1 + scripts[script as usize].last().map_or(0, stays)).sum();
    limits::check(states, limits::STATES, "ways to be on the squares, with their missed turns and tries,")?;
    let meetings = [
        ("share", Meeting::Share),
        ("cancel", Meeting::Cancel),
        ("swap", Meeting::Swap),
        ("send home", Meeting::SendHome),
    ];
    Ok(Rules {
        name: name.map(|node| node.text().map(str::to_owned)).transpose()?,
        track: reader.words.track,
        chain: chain.map_or(Ok(false), |node| node.choice("`chain`", &[("true", true), ("false", false)]))?,
        meeting: meet.map_or(Ok(Meeting::Share), |node| node.choice("`meet`", &meetings))?,
        names: entries(names)?.iter().map(|entry| (reader.words.squares[&key(&entry.key)].1, entry.name())).collect(),
        waits: reader.words.waits.into_iter().collect(),
        actions: reader.words.actions.into_values().collect(),
        start,
        roll,
        throws,
        again,
        enter,
        first,
        squares,
        scripts,
        decks,
    })
}

impl Entry<'_> {
    fn name(&self) -> String {
        self.key.trim().to_owned()
    }
}

fn track(finish: Option<&Node>, ring: Option<&Node>, overshoot: Option<&Node>) -> Result<Track> {
    let overshoots = [("stay", Overshoot::Stay), ("finish", Overshoot::Finish), ("bounce", Overshoot::Bounce)];
    match (finish, ring, finish.or(overshoot)) {
        (_, Some(_), Some(node)) => Err(node.place.error("a ring has no finish")),
        (_, Some(ring), None) => Ok(Track::Ring(ring.whole("`ring`", 1..=limits::SQUARES)?)),
        (Some(finish), None, _) => Ok(Track::Line {
            finish: finish.whole("`finish`", 1..=limits::SQUARES)?,
            overshoot: overshoot.map_or(Ok(Overshoot::Stay), |node| node.choice("`overshoot`", &overshoots))?,
        }),
        (None, None, _) => {
            Err(Error::input("the race has no `finish`").help("add a line such as finish = 30, or ring = 40"))
        }
    }
}

struct Reader<'a> {
    words: Vocabulary,
    /// Every kind of throw that a rule names, to be checked once the throws are known.
    patterns: Vec<(Pattern, Place<'a>)>,
}

impl<'a> Reader<'a> {
    fn new(track: Track) -> Self {
        let (squares, decks, actions, waits) = Default::default();
        Self { words: Vocabulary { track, squares, decks, actions, waits }, patterns: Vec::new() }
    }

    /// The key of a new name.
    fn new_name<V>(entry: &Entry, taken: &IndexMap<String, V>) -> Result<String> {
        let name = key(&entry.key);
        if taken.contains_key(&name) {
            return Err(entry.place.error(format!("the name `{}` is given twice", excerpt(&entry.key))));
        }
        if !name.contains(char::is_alphabetic) || name.contains([',', ';']) {
            return Err(entry
                .place
                .error("a name needs a letter, and cannot have a comma")
                .help("write the name first: jail = 10"));
        }
        limits::check(taken.len() as u64, limits::COUNTER, "names").map_err(|error| entry.place.mark(error))?;
        Ok(name)
    }

    fn name_squares(&mut self, table: Option<&Node>) -> Result<()> {
        for entry in entries(table)? {
            let name = Self::new_name(entry, &self.words.squares)?;
            let square = entry.node.read(|text| self.words.square(text))?;
            self.words.squares.insert(name, (entry.name(), square));
        }
        if let Some(finish) = self.words.track.finish() {
            for name in ["finish", "end"] {
                self.words.squares.entry(name.into()).or_insert((name.into(), finish as u32));
            }
        }
        Ok(())
    }

    fn name_actions(&mut self, decks: Option<&Node>, actions: Option<&Node<'a>>) -> Result<()> {
        for entry in entries(decks)? {
            self.words.decks.insert(Self::new_name(entry, &self.words.decks)?, entry.name());
        }
        for entry in entries(actions)? {
            let name = Self::new_name(entry, &self.words.actions)?;
            if self.words.script(&entry.key).is_ok() {
                return Err(entry
                    .place
                    .error(format!("`{}` is an action already", excerpt(&entry.key)))
                    .help("choose another name"));
            }
            let script = self.script(entry.node.text()?, entry.node.place)?;
            self.words.actions.insert(name, (entry.name(), script));
        }
        Ok(())
    }

    fn script(&mut self, text: &str, place: Place<'a>) -> Result<Script> {
        let known = self.words.waits.len();
        let script = self.words.script(text).map_err(|error| place.mark(error))?;
        self.patterns.extend(self.words.waits.iter().skip(known).map(|wait| (wait.pattern.clone(), place)));
        Ok(script)
    }

    fn pattern_in(&mut self, text: &str, place: Place<'a>) -> Result<Pattern> {
        let pattern = pattern(text).map_err(|error| place.mark(error))?;
        self.patterns.push((pattern.clone(), place));
        limits::check(self.patterns.len() as u64, limits::COUNTER, "rules about throws")?;
        Ok(pattern)
    }

    fn pattern(&mut self, node: &Node<'a>) -> Result<Pattern> {
        match &node.value {
            Value::List(items) => Ok(items.iter().map(|item| self.pattern(item)).collect::<Result<Vec<_>>>()?.concat()),
            _ => self.pattern_in(node.text()?, node.place),
        }
    }

    /// Faces or cards: a list of equally likely ones, or a table of weights. A bare number is a step.
    fn choices(&mut self, node: &Node<'a>) -> Result<Vec<(Script, UBig)>> {
        let mut choice = |text: &str, place, weight: Option<&Node>| {
            let is_bare = text.bytes().all(|byte| byte.is_ascii_digit());
            let script = self.script(&if is_bare { format!("+{text}") } else { text.to_owned() }, place)?;
            match weight.map(|node| (node, node.fraction())) {
                Some((node, Ok(weight))) if weight.is_negative() => {
                    Err(node.place.error("a weight cannot be negative"))
                }
                weight => Ok((script, weight.map_or(Ok(Fraction::ONE), |weight| weight.1)?)),
            }
        };
        let (scripts, weights): (Vec<_>, Vec<_>) = match &node.value {
            Value::Table(entries) => {
                entries.iter().map(|e| choice(e.key.trim(), e.place, Some(&e.node))).collect::<Result<_>>()
            }
            _ => node.list()?.iter().map(|item| choice(item.text()?, item.place, None)).collect(),
        }?;
        let is_percent = |entry: &Entry| entry.node.text().is_ok_and(|text| text.ends_with('%'));
        let total: Fraction = weights.iter().sum();
        if node.entries().is_ok_and(|entries| entries.iter().any(is_percent)) && (total.to_f64() - 1.0).abs() > 1e-3 {
            let percent = Number::Exact(&total * &100.into()).to_decimal(6);
            return Err(node
                .place
                .error(format!("the percentages sum to {percent}%"))
                .help("give the rest to `nothing`, or use counts"));
        }
        if total.is_zero() {
            return Err(node.place.error("there is nothing to choose from here"));
        }
        let weights = Fraction::over_common_denominator(&weights).0.into_iter().map(UnsignedAbs::unsigned_abs);
        Ok(scripts.into_iter().zip(weights).filter(|(_, weight)| !weight.is_zero()).collect())
    }

    /// The dice, and what to call them.
    fn dice(&mut self, roll: &Node<'a>, count: Option<&Node>) -> Result<(Dice, String)> {
        if let Value::Text(text) = &roll.value {
            return match count {
                Some(count) => Err(count
                    .place
                    .error("`dice` goes with a list of faces")
                    .help("for plain dice write roll = \"2d6\"")),
                None => Ok((roll.read(Dice::parse)?, text.to_lowercase().replace(' ', ""))),
            };
        }
        let count = count.map_or(Ok(1), |node| node.whole("`dice`", 1..=limits::DICE))?;
        let sides = self.choices(roll)?;
        let name = if count == 1 { "a spinner".to_owned() } else { format!("{count} custom dice") };
        Ok((Dice::custom(count, sides).map_err(|error| roll.place.mark(error))?, name))
    }

    fn again(&mut self, node: &Node<'a>) -> Result<Again> {
        if !matches!(node.value, Value::Table(_)) {
            return Ok(Again { on: self.pattern(node)?, ..Again::default() });
        }
        let [on, limit, penalty] = node.fields(["on", "limit", "penalty"])?;
        if let Some(penalty) = penalty.filter(|_| on.is_none() || limit.is_none()) {
            return Err(penalty.place.error("a penalty needs `on` and `limit`"));
        }
        Ok(Again {
            on: on.map_or(Ok(Pattern::new()), |node| self.pattern(node))?,
            limit: limit.map(|node| node.whole("`limit`", 1..=limits::COUNTER)).transpose()?.map(|limit| limit as u16),
            penalty: penalty.map(|node| self.script(node.text()?, node.place)).transpose()?,
        })
    }

    fn first(&mut self, table: Option<&Node<'a>>) -> Result<Vec<(Pattern, Script)>> {
        let rule = |Entry { key, place, node }: &Entry<'a>| {
            Ok((self.pattern_in(key, *place)?, self.script(node.text()?, node.place)?))
        };
        entries(table)?.iter().map(rule).collect()
    }

    /// Each square's number among the scripts, and those.
    fn squares(&mut self, table: Option<&Node<'a>>) -> Result<(Vec<u32>, Vec<Script>)> {
        let (track, mut scripts) = (self.words.track, IndexSet::from([Script::new()]));
        let (mut squares, mut is_given) = (vec![0; track.squares()], vec![false; track.squares()]);
        for Entry { key, place, node } in entries(table)? {
            let listed = self.words.squares(key).map_err(|error| {
                match KEYS.iter().any(|known| key.eq_ignore_ascii_case(known)) {
                    true => place.mark(error.help(format!("move `{key}` above the first [heading]"))),
                    false => place.mark(error),
                }
            })?;
            let (number, _) = scripts.insert_full(self.script(node.text()?, node.place)?);
            for square in listed {
                if std::mem::replace(&mut is_given[square as usize], true) && !place.is_setting {
                    return Err(place
                        .error(format!("square {square} is given twice"))
                        .help("join its actions with a comma"));
                }
                if track.finish() == Some(square as usize) && number != 0 {
                    return Err(place.error(format!("square {square} is the finish, so it cannot act")));
                }
                stays_on_board(track, square, &scripts[number]).map_err(|error| node.place.mark(error))?;
                squares[square as usize] = number as u32;
            }
        }
        Ok((squares, scripts.into_iter().collect()))
    }
}

fn stays_on_board(track: Track, square: u32, script: &[Action]) -> Result<()> {
    let (Some(finish), mut at) = (track.finish(), i64::from(square)) else { return Ok(()) };
    for action in script {
        at = match action {
            Action::To(to) => (*to).into(),
            Action::Step(steps) => at + i64::from(*steps),
            Action::Next(squares) => squares
                .iter()
                .map(|&to| i64::from(to))
                .find(|&to| to > at)
                .ok_or_else(|| Error::input(format!("none of these squares comes after square {at}")))?,
            _ => at,
        };
        if let (Action::Step(steps), false) = (action, (0..=finish as i64).contains(&at)) {
            let error = Error::input(format!("the move {steps:+} on square {square} leads to {at}, off the board"));
            return Err(error.help(format!("the squares are 0 to {finish}")));
        }
    }
    Ok(())
}
