//! Several players on one board, as one game.

use super::rules::{Meeting, Rules};
use super::solo::{Moment, Phase, SoloGame, Status};
use super::turns::endless_turn;
use crate::chain::{Mapped, Turns};
use crate::{Error, Explored, Game, Outcomes};

/// Settles what the last move of `players[mover]`, from `before`, means for all of them.
pub(crate) fn meet(solo: &SoloGame, players: &mut [Moment], mover: usize, before: Moment) {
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
                    Moment::resting(before.square, Status::Free)
                };
            }
            _ if arrival.square == *start => {}
            Meeting::Swap => players[other] = Moment::resting(before.square, Status::Free),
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
    pub solo: SoloGame<'a>,
    pub moves: &'a Explored<Moment>,
    pub starts: &'a [Moment],
}

impl JointGame<'_> {
    /// The player whose move it is.
    pub fn mover(&self, position: &Position) -> Option<Moment> {
        let Position::Playing(seat, states) = position else {
            return None;
        };
        Some(*self.moves.state(states[usize::from(*seat)].into()))
    }

    fn number(&self, moment: &Moment) -> u16 {
        self.moves
            .number(moment)
            .expect("moves were explored from wherever a meeting leads") as u16
    }
}

impl Game for JointGame<'_> {
    type State = Position;

    fn start(&self) -> Position {
        Position::Playing(
            0,
            std::array::from_fn(|seat| self.starts.get(seat).map_or(0, |start| self.number(start))),
        )
    }

    fn step(&self, position: &Position, next: &mut impl Outcomes<Position>) {
        let (&Position::Playing(seat, states), count) = (position, self.starts.len()) else {
            return;
        };
        let mover = seat as usize;
        let before = states.map(|state| *self.moves.state(state.into()));
        for (to, weight) in self.moves.chain().row(states[mover].into()) {
            let mut players = before;
            let mut states = states;
            players[mover] = *self.moves.state(to);
            states[mover] = to as u16;
            if (0..count)
                .any(|other| other != mover && players[other].square == players[mover].square)
            {
                meet(&self.solo, &mut players[..count], mover, before[mover]);
                (0..count).for_each(|seat| states[seat] = self.number(&players[seat]));
            }
            let position = match players[mover] {
                Moment { square, .. } if self.solo.is_finish(square) => Position::Won(seat),
                Moment {
                    phase: Phase::Rest, ..
                } => Position::Playing((seat + 1) % count as u16, states),
                _ => Position::Playing(seat, states),
            };
            next.add_big(position, &weight);
        }
    }
}

impl Turns for JointGame<'_> {
    fn ends_turn(&self, position: &Position) -> bool {
        self.mover(position)
            .is_none_or(|moment| moment.phase == Phase::Rest)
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
}
