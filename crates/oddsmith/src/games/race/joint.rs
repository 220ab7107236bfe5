//! Several players on one board, as one game.

use std::array::from_fn;

use super::rules::{Meeting, Rules};
use super::solo::{Pawn, Phase, SoloGame, Status};
use super::turns::endless_turn;
use crate::chain::{Mapped, Turns};
use crate::{Error, Explored, Game, Outcomes};

/// Settles what the last move of `players[mover]`, from `before`, means for all of them.
pub(crate) fn meet(solo: &SoloGame, players: &mut [Pawn], mover: usize, before: Pawn) {
    let Rules { meeting, start, .. } = solo.rules;
    let arrival = players[mover];
    let relieves = arrival.status == Status::Held && before.status != Status::Held;
    if (arrival.square == before.square && !relieves) || solo.is_finish(arrival.square) {
        return;
    }
    for other in (0..players.len()).filter(|&other| other != mover) {
        match meeting {
            _ if players[other].square != arrival.square => {}
            _ if relieves && players[other].status == Status::Held => {
                players[other] = players[other].freed()
            }
            _ if relieves => {}
            Meeting::Share => {}
            Meeting::Cancel => {
                players[mover] = if before.phase == Phase::Rest {
                    before
                } else {
                    Pawn::resting(before.square, Status::Free)
                };
            }
            _ if arrival.square == *start => {}
            Meeting::Swap => players[other] = Pawn::resting(before.square, Status::Free),
            Meeting::SendHome => players[other] = solo.standing_on(*start),
        }
    }
}

/// The most players on a joint chain. More are past the limit on states on any real board.
pub(crate) const MOST: usize = 7;

/// Who is to move, and each player's state in the chain of one player's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Position {
    Playing(u16, [u16; MOST]),
    Won(u16),
}

pub(crate) struct JointGame<'a> {
    solo: SoloGame<'a>,
    moves: &'a Explored<Pawn>,
    starts: &'a [Pawn],
    keys: usize,
    /// A key has the seat and the states as digits. For each seat to move, its own part of the key,
    /// and the place value of each player's state.
    digits: [(u32, [u32; MOST]); MOST],
}

impl<'a> JointGame<'a> {
    /// For a game in which about so many `positions` can be reached.
    pub fn new(
        solo: SoloGame<'a>,
        moves: &'a Explored<Pawn>,
        starts: &'a [Pawn],
        positions: usize,
    ) -> Self {
        let count = starts.len();
        let base = moves.states().len() as u32;
        let power = |exponent: usize| base.saturating_pow(exponent as u32);
        // Whoever moved last is the lowest digit, so that the outcomes of a move lie side by side.
        let place = |seat: usize, player: usize| match player < count {
            true => power((seat + 2 * count - 1 - player) % count),
            false => 0,
        };
        let digits = |seat| {
            (
                power(count).wrapping_mul(seat as u32),
                from_fn(|player| place(seat, player)),
            )
        };
        let keys = power(count).saturating_mul(count as u32) as usize;
        Self {
            solo,
            moves,
            starts,
            // Every position has a key, unless most would never be used.
            keys: if keys / 8 <= positions { keys } else { 0 },
            digits: from_fn(digits),
        }
    }

    /// The player whose move it is.
    pub fn mover(&self, position: &Position) -> Option<Pawn> {
        let Position::Playing(seat, states) = position else {
            return None;
        };
        Some(self.pawn(states[usize::from(*seat)]))
    }

    #[inline]
    fn pawn(&self, state: u16) -> Pawn {
        *self.moves.state(state.into())
    }

    /// The `states` once `mover`, who came from the state `before`, has met the others.
    fn after_meeting(&self, mut states: [u16; MOST], mover: usize, before: u16) -> [u16; MOST] {
        let mut players = states.map(|state| self.pawn(state));
        let players = &mut players[..self.starts.len()];
        meet(&self.solo, players, mover, self.pawn(before));
        for (state, player) in states.iter_mut().zip(players) {
            if *player != self.pawn(*state) {
                *state = self.number(player);
            }
        }
        states
    }

    fn number(&self, pawn: &Pawn) -> u16 {
        self.moves
            .number(pawn)
            .expect("moves were explored from wherever a meeting leads") as u16
    }
}

impl Game for JointGame<'_> {
    type State = Position;

    fn start(&self) -> Position {
        Position::Playing(
            0,
            from_fn(|seat| self.starts.get(seat).map_or(0, |start| self.number(start))),
        )
    }

    fn step(&self, position: &Position, next: &mut impl Outcomes<Position>) {
        let (&Position::Playing(seat, states), count) = (position, self.starts.len()) else {
            return;
        };
        let mover = seat as usize;
        let others: [u32; MOST] = from_fn(|seat| match seat < count && seat != mover {
            true => self.pawn(states[seat]).square,
            false => u32::MAX,
        });
        let following = (seat + 1) % count as u16;
        for (to, weight) in self.moves.chain().row(states[mover].into()) {
            // Writing one entry in place would stall every later read of the whole.
            let mut after = from_fn(|seat| {
                if seat == mover {
                    to as u16
                } else {
                    states[seat]
                }
            });
            let mut pawn = self.moves.state(to);
            if others
                .iter()
                .fold(false, |any, &square| any | (square == pawn.square))
            {
                after = self.after_meeting(after, mover, states[mover]);
                pawn = self.moves.state(after[mover].into());
            }
            let position = match *pawn {
                Pawn { square, .. } if self.solo.is_finish(square) => Position::Won(seat),
                Pawn {
                    phase: Phase::Rest, ..
                } => Position::Playing(following, after),
                _ => Position::Playing(seat, after),
            };
            next.add_big(position, &weight);
        }
    }

    fn keys(&self) -> usize {
        self.keys
    }

    #[inline]
    fn key(&self, position: &Position) -> Option<usize> {
        let Position::Playing(seat, states) = position else {
            return None;
        };
        let (first, places) = &self.digits[usize::from(*seat)];
        let digit = |(&state, place): (&u16, &u32)| place.wrapping_mul(state.into());
        let digits = states.iter().zip(places).map(digit);
        Some(digits.fold(*first, u32::wrapping_add) as usize)
    }
}

impl Turns for JointGame<'_> {
    fn ends_turn(&self, position: &Position) -> bool {
        self.mover(position)
            .is_none_or(|pawn| pawn.phase == Phase::Rest)
    }

    fn endless(&self, trap: Vec<Position>) -> Error {
        endless_turn(trap.iter().filter_map(|position| self.mover(position)))
    }
}

/// A game of turns in which the seats after the winner's pass, so that it ends with a whole round.
pub(crate) struct WholeRounds<G> {
    pub turns: G,
    pub players: u16,
}

impl<G: Game<State = Position>> Game for WholeRounds<G> {
    /// With the turns that were passed.
    type State = (Position, u16);

    fn start(&self) -> Self::State {
        (self.turns.start(), 0)
    }

    fn step(&self, &(position, passed): &Self::State, next: &mut impl Outcomes<Self::State>) {
        match position {
            Position::Won(seat) if seat + passed + 1 < self.players => {
                next.add((position, passed + 1), 1)
            }
            _ => self
                .turns
                .step(&position, &mut Mapped(next, |position| (position, 0))),
        }
    }

    fn keys(&self) -> usize {
        self.turns.keys()
    }

    #[inline]
    fn key(&self, (position, _): &Self::State) -> Option<usize> {
        self.turns.key(position)
    }
}
