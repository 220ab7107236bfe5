//! The rules of a race, as data.

use std::collections::BTreeMap;

use dashu_int::UBig;

/// The shape of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Track {
    /// Squares from 0 to the finish.
    Line {
        /// The last square.
        finish: u32,
        /// What a move past it does.
        overshoot: Overshoot,
    },
    /// This many squares in a ring, without an end.
    Ring(u32),
}

/// What a move past the finish does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overshoot {
    /// Nothing.
    Stay,
    /// It reaches the finish.
    Finish,
    /// The excess is walked back.
    Bounce,
}

impl Track {
    /// The number of squares, the finish included.
    pub fn squares(self) -> usize {
        match self {
            Self::Line { finish, .. } => finish as usize + 1,
            Self::Ring(squares) => squares as usize,
        }
    }

    /// The square that ends the game, if there is one.
    pub fn finish(self) -> Option<usize> {
        if let Self::Line { finish, .. } = self {
            Some(finish as usize)
        } else {
            None
        }
    }
}

/// What happens when a move ends on another player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meeting {
    Share,
    Cancel,
    Swap,
    SendHome,
}

/// One word of the vocabulary that squares, faces, cards and penalties share.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Action {
    To(u32),
    Step(i32),
    /// To the nearest of these squares ahead. They are in ascending order.
    Next(Vec<u32>),
    Again,
    // Each of the rest hands the move on or ends it, so it comes last in its script.
    Repeat,
    Act,
    Draw(u16),
    Miss(u16),
    /// By its number in [`Rules::waits`].
    Wait(u16),
    Hold,
    EndTurn,
    Undo,
}

impl Action {
    pub fn comes_last(&self) -> bool {
        !matches!(
            self,
            Self::To(_) | Self::Step(_) | Self::Next(_) | Self::Again
        )
    }
}

/// Actions that happen one after another.
pub(crate) type Script = Vec<Action>;

/// A kind of throw.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Wanted {
    Total(i32),
    /// All dice alike.
    Double,
    /// These faces, in ascending order, on any dice.
    Faces(Vec<i32>),
}

/// A throw of any of these kinds.
pub(crate) type Pattern = Vec<Wanted>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Wait {
    pub pattern: Pattern,
    /// The last try moves whatever it shows. With 0, the player is free at once.
    pub tries: Option<u16>,
}

/// An outcome of a roll, as finely as the rules tell outcomes apart.
#[derive(Clone, Debug)]
pub(crate) struct Throw {
    pub weight: UBig,
    /// `None` for a face that does more than move.
    pub total: Option<i32>,
    /// In ascending order; empty if no rule asks.
    pub faces: Vec<i32>,
    pub script: Script,
}

impl Throw {
    pub fn is(&self, pattern: &[Wanted]) -> bool {
        pattern.iter().any(|wanted| match wanted {
            Wanted::Total(total) => self.total == Some(*total),
            Wanted::Double => self.faces.len() > 1 && self.faces.first() == self.faces.last(),
            Wanted::Faces(faces) => self.faces == *faces,
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Deck {
    pub name: String,
    pub cards: Vec<(Script, UBig)>,
}

/// Extra rolls within a turn.
#[derive(Clone, Debug, Default)]
pub(crate) struct Again {
    pub on: Pattern,
    /// The most rolls in a turn.
    pub limit: Option<u16>,
    /// What happens in place of the last of them, if it too would earn another.
    pub penalty: Option<Script>,
}

#[derive(Clone, Debug)]
pub(crate) struct Rules {
    pub name: Option<String>,
    pub track: Track,
    pub start: u32,
    /// The roll in words.
    pub roll: String,
    /// The throws as a player sees them.
    pub throws: Vec<Throw>,
    /// The same with those that play alike as one, which is all that a chain needs.
    pub distinct_throws: Vec<Throw>,
    pub again: Again,
    /// The throw needed to leave the start; empty if any will do.
    pub enter: Pattern,
    /// What some throws from the start do in place of their move.
    pub first: Vec<(Pattern, Script)>,
    /// Each square's script, by its number in `scripts`, of which the first is empty.
    pub squares: Vec<u32>,
    pub scripts: Vec<Script>,
    /// Whether the square that an action leads to acts in turn.
    pub chain: bool,
    pub decks: Vec<Deck>,
    pub waits: Vec<Wait>,
    /// The scripts that have names.
    pub actions: Vec<(String, Script)>,
    pub meeting: Meeting,
    pub names: BTreeMap<u32, String>,
}

impl Rules {
    #[inline]
    pub fn script(&self, square: u32) -> &[Action] {
        &self.scripts[self.squares[square as usize] as usize]
    }

    /// Whether any rule has this action.
    pub fn uses(&self, action: &Action) -> bool {
        let cards = self
            .decks
            .iter()
            .flat_map(|deck| deck.cards.iter().map(|card| &card.0));
        let throws = self
            .distinct_throws
            .iter()
            .map(|throw| &throw.script)
            .chain(self.first.iter().map(|first| &first.1));
        self.scripts
            .iter()
            .chain(cards)
            .chain(throws)
            .chain(&self.again.penalty)
            .any(|script| script.contains(action))
    }
}
