//! Reads a race file into its rules, and checks them.

mod names;
mod squares;
mod throws;

use super::language::{Vocabulary, key};
use super::rules::{Action, Again, Deck, Meeting, Overshoot, Pattern, Rules, Script, Track};
use crate::games::document::{self, Location, Node, entries};
use crate::games::pegs;
use crate::{Error, Hint, Result, limits};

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
    let is_pegs = || {
        Err(Error::input("this is a peg board, not a race")
            .hint("ask about it with", Hint::Command("pegs")))
    };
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
    reader
        .words
        .squares
        .entry("start".into())
        .or_insert(("start".into(), start));
    reader.name_actions(decks, actions)?;

    let roll = roll.ok_or_else(|| {
        let error =
            Error::input("the race has no `roll`").help("write a line such as roll = \"d6\"");
        dice.into_iter()
            .fold(error, |error, node| node.place.mark(error))
    })?;
    let (dice, roll) = reader.dice(roll, dice)?;
    let decks = entries(decks)?.iter().map(|entry| {
        Ok(Deck {
            name: entry.name(),
            cards: reader.choices(&entry.node)?,
        })
    });
    let decks = decks.collect::<Result<_>>()?;
    let (squares, scripts) = reader.squares(squares)?;
    let again = again.map_or_else(|| Ok(Again::default()), |node| reader.again(node))?;
    let enter = enter.map_or(Ok(Pattern::new()), |node| reader.pattern(node))?;
    let first = reader.first(first)?;

    let throws = reader.throws(&dice, &roll)?;
    reader.check_states(&squares, &scripts)?;
    let meetings = [
        ("share", Meeting::Share),
        ("cancel", Meeting::Cancel),
        ("swap", Meeting::Swap),
        ("send home", Meeting::SendHome),
    ];
    let mut rules = Rules {
        name: name
            .map(|node| node.text().map(str::to_owned))
            .transpose()?,
        track: reader.words.track,
        chain: chain.map_or(Ok(false), |node| {
            node.choice("`chain`", &[("true", true), ("false", false)])
        })?,
        meeting: meet.map_or(Ok(Meeting::Share), |node| node.choice("`meet`", &meetings))?,
        names: entries(names)?
            .iter()
            .map(|entry| (reader.words.squares[&key(&entry.key)].1, entry.name()))
            .collect(),
        waits: reader.words.waits.into_iter().collect(),
        actions: reader.words.actions.into_values().collect(),
        start,
        roll,
        throws,
        distinct_throws: Vec::new(),
        again,
        enter,
        first,
        squares,
        scripts,
        decks,
    };
    rules.distinct_throws = rules.merged_throws();
    limits::check(
        rules.squares.len() as u64 * rules.distinct_throws.len() as u64,
        limits::FILE_EDGES,
        "squares times throws",
    )?;
    Ok(rules)
}

fn track(finish: Option<&Node>, ring: Option<&Node>, overshoot: Option<&Node>) -> Result<Track> {
    let overshoots = [
        ("stay", Overshoot::Stay),
        ("finish", Overshoot::Finish),
        ("bounce", Overshoot::Bounce),
    ];
    match (finish, ring, finish.or(overshoot)) {
        (_, Some(_), Some(node)) => Err(node.place.error("a ring has no finish")),
        (_, Some(ring), None) => Ok(Track::Ring(ring.whole("`ring`", 1..=limits::SQUARES)?)),
        (Some(finish), None, _) => Ok(Track::Line {
            finish: finish.whole("`finish`", 1..=limits::SQUARES)?,
            overshoot: overshoot.map_or(Ok(Overshoot::Stay), |node| {
                node.choice("`overshoot`", &overshoots)
            })?,
        }),
        (None, None, _) => Err(Error::input("the race has no `finish`")
            .help("add a line such as finish = 30, or ring = 40")),
    }
}

struct Reader<'a> {
    words: Vocabulary,
    /// Every kind of throw that a rule names, to be checked once the throws are known.
    patterns: Vec<(Pattern, Location<'a>)>,
    /// Bytes of the weights and scripts, either of which may be far longer than its text.
    spent: u64,
}

impl<'a> Reader<'a> {
    fn new(track: Track) -> Self {
        Self {
            words: Vocabulary {
                track,
                squares: Default::default(),
                decks: Default::default(),
                actions: Default::default(),
                waits: Default::default(),
            },
            patterns: Vec::new(),
            spent: 0,
        }
    }

    fn script(&mut self, text: &str, place: Location<'a>) -> Result<Script> {
        let known = self.words.waits.len();
        let script = self.words.script(text).map_err(|error| place.mark(error))?;
        self.patterns.extend(
            self.words
                .waits
                .iter()
                .skip(known)
                .map(|wait| (wait.pattern.clone(), place)),
        );
        let listed = |action: &Action| {
            if let Action::Next(squares) = action {
                size_of_val(&squares[..])
            } else {
                0
            }
        };
        self.spent += (size_of_val(&script[..]) + script.iter().map(listed).sum::<usize>()) as u64;
        limits::check(self.spent, limits::WEIGHT_BYTES, "bytes of rules")
            .map_err(|error| place.mark(error))?;
        Ok(script)
    }
}
