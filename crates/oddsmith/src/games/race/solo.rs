//! The rules in motion: how one point of a turn leads to the next.

use dashu_int::UBig;

use super::rules::{Action, Overshoot, Rules, Throw, Track};
use crate::{Game, Outcomes};

/// What a player's next turn depends on, besides the square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Status {
    Free,

    /// With this many turns to miss.
    Missing(u16),
    Waiting {
        rule: u16,
        failed: u16,
    },
    Held,
}

/// What is about to happen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Phase {
    /// A new turn.
    Rest,
    /// Another roll in this turn.
    Roll,
    /// The square that was landed on acts.
    Act,
    /// A card is drawn from this deck.
    Draw(u16),
    /// The square that was landed on does not act.
    Stop,
}

/// A player at some point of a turn. Whatever no rule can ask about is zero, so that states which
/// play alike are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pawn {
    pub(crate) square: u32,
    pub(crate) phase: Phase,
    pub(crate) status: Status,
    /// Whether the player is yet to leave the start of a ring. On a line, being on the start is
    /// enough.
    pub(crate) is_fresh: bool,
    /// Whether another roll is due.
    again: bool,
    rolls: u16,
    /// Where the turn began.
    origin: u32,
    /// The last move, negative if it ended going backward.
    steps: i32,
}

impl Pawn {
    pub(crate) const fn resting(square: u32, status: Status) -> Self {
        Self {
            square,
            phase: Phase::Rest,
            status,
            is_fresh: false,
            again: false,
            rolls: 0,
            origin: 0,
            steps: 0,
        }
    }

    /// The square that the player is on.
    pub fn square(&self) -> usize {
        self.square as usize
    }

    /// Whether the player is kept on the square: missing a turn, waiting for a roll, or held.
    pub fn is_kept(&self) -> bool {
        self.status != Status::Free
    }

    pub(crate) fn freed(self) -> Self {
        Self {
            status: Status::Free,
            ..self
        }
    }

    pub(crate) fn is_landing(&self) -> bool {
        matches!(self.phase, Phase::Act | Phase::Stop)
    }

    pub(crate) fn origin(&self) -> u32 {
        self.origin
    }

    pub(crate) fn rolls(&self) -> u16 {
        self.rolls
    }
}

/// A game whose steps are single rolls, cards and actions.
#[derive(Clone, Copy)]
pub(crate) struct SoloGame<'a> {
    pub rules: &'a Rules,
    tracks_origin: bool,
    tracks_steps: bool,
}

impl<'a> SoloGame<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        Self {
            rules,
            tracks_origin: rules.uses(&Action::Undo),
            tracks_steps: rules.uses(&Action::Repeat),
        }
    }

    /// A player about to begin a turn on `square`.
    pub fn standing_on(&self, square: u32) -> Pawn {
        let rules = self.rules;
        let has_first_throw = !rules.enter.is_empty() || !rules.first.is_empty();
        let is_fresh =
            has_first_throw && square == rules.start && matches!(rules.track, Track::Ring(_));
        Pawn {
            is_fresh,
            ..Pawn::resting(square, Status::Free)
        }
    }

    #[inline]
    pub fn is_finish(&self, square: u32) -> bool {
        self.rules.track.finish() == Some(square as usize)
    }

    /// Calls `visit` with each state that may follow `now`, and its weight.
    #[inline]
    pub fn branch(&self, now: Pawn, mut visit: impl FnMut(Pawn, &'a UBig)) {
        static ONE: UBig = UBig::ONE;
        match (now.phase, now.status) {
            (Phase::Rest, _) if self.is_finish(now.square) => {}
            (Phase::Draw(deck), _) => {
                for (script, weight) in &self.rules.decks[deck as usize].cards {
                    visit(self.obey(now, script), weight);
                }
            }
            _ => match self.forced(now) {
                Some(next) => visit(next, &ONE),
                None => self
                    .rules
                    .distinct_throws
                    .iter()
                    .for_each(|t| visit(self.throw(now, t), &t.weight)),
            },
        }
    }

    /// The state after `now`, if it takes no roll and no card.
    #[inline]
    pub fn forced(&self, now: Pawn) -> Option<Pawn> {
        match (now.phase, now.status) {
            (Phase::Act, _) => Some(self.obey(now, self.rules.script(now.square))),
            (Phase::Stop, _) => Some(self.after_move(now)),
            (Phase::Rest, Status::Missing(1)) => Some(Pawn {
                status: Status::Free,
                ..now
            }),
            (Phase::Rest, Status::Missing(turns)) => Some(Pawn {
                status: Status::Missing(turns - 1),
                ..now
            }),
            (Phase::Rest, Status::Held) => Some(now),
            _ => None,
        }
    }

    #[inline]
    pub fn throw(&self, now: Pawn, throw: &Throw) -> Pawn {
        let rules = self.rules;
        let mut mover = Pawn {
            status: Status::Free,
            again: throw.is(&rules.again.on),
            ..now
        };
        if self.tracks_origin && now.phase == Phase::Rest {
            mover.origin = now.square;
        }
        if let Status::Waiting { rule, failed } = now.status
            && let wait = &rules.waits[rule as usize]
            && wait.tries != Some(0)
        {
            if !throw.is(&wait.pattern) && wait.tries != Some(failed + 1) {
                return Pawn {
                    status: Status::Waiting {
                        rule,
                        failed: wait.tries.map_or(0, |_| failed + 1),
                    },
                    ..now
                };
            }
            mover.again = false;
        }
        let is_first =
            now.is_fresh || (now.square == rules.start && rules.track.finish().is_some());
        if is_first && !rules.enter.is_empty() && !throw.is(&rules.enter) {
            return self.standing_on(now.square);
        }
        mover.rolls += u16::from(rules.again.limit.is_some());
        if let Some(penalty) = &rules.again.penalty
            && mover.again
            && rules.again.limit == Some(mover.rolls)
        {
            return self.obey(mover, penalty);
        }
        let first = rules
            .first
            .iter()
            .find(|(pattern, _)| is_first && throw.is(pattern));
        if self.tracks_steps {
            mover.steps = throw.total.unwrap_or(0);
        }
        self.perform(
            mover,
            first.map_or(&throw.script, |(_, script)| script),
            true,
        )
    }

    /// Carries out the script of a square, a card or a penalty.
    #[inline]
    pub fn obey(&self, mover: Pawn, script: &[Action]) -> Pawn {
        self.perform(mover, script, self.rules.chain)
    }

    /// Carries out a script. The square that it leads to acts if `acts`, or if the script says so.
    #[inline]
    fn perform(&self, mut mover: Pawn, script: &[Action], mut acts: bool) -> Pawn {
        let mut has_moved = false;
        for action in script {
            let mut end_turn = |status| (mover.status, mover.again, acts) = (status, false, false);
            match *action {
                Action::Again => mover.again = true,
                Action::Act => acts = true,
                Action::Draw(deck) => {
                    return Pawn {
                        phase: Phase::Draw(deck),
                        ..mover
                    };
                }
                Action::Miss(turns) => end_turn(Status::Missing(turns)),
                Action::Wait(rule) => end_turn(Status::Waiting { rule, failed: 0 }),
                Action::Hold => end_turn(Status::Held),
                Action::EndTurn => end_turn(Status::Free),
                Action::Undo => {
                    return Pawn {
                        is_fresh: mover.is_fresh,
                        ..Pawn::resting(mover.origin, Status::Free)
                    };
                }
                Action::To(square) => {
                    has_moved |= std::mem::replace(&mut mover.square, square) != square
                }
                Action::Step(steps) => has_moved |= self.advance(&mut mover, steps),
                Action::Repeat => {
                    let steps = mover.steps;
                    has_moved = self.advance(&mut mover, steps) || has_moved;
                    acts = true;
                }
                Action::Next(ref squares) => {
                    let around = squares
                        .first()
                        .filter(|_| matches!(self.rules.track, Track::Ring(_)));
                    if let Some(&next) = squares
                        .iter()
                        .find(|&&square| square > mover.square)
                        .or(around)
                    {
                        has_moved |= std::mem::replace(&mut mover.square, next) != next;
                    }
                }
            }
            mover.is_fresh &= !has_moved;
            if self.is_finish(mover.square) {
                return Pawn {
                    phase: Phase::Stop,
                    ..Pawn::resting(mover.square, Status::Free)
                };
            }
        }
        match has_moved {
            false => self.after_move(mover),
            true if acts && self.rules.squares[mover.square as usize] != 0 => Pawn {
                phase: Phase::Act,
                ..mover
            },
            true => Pawn {
                phase: Phase::Stop,
                steps: 0,
                ..mover
            },
        }
    }

    /// Moves by `steps`, and tells whether that was a move at all.
    #[inline]
    fn advance(&self, mover: &mut Pawn, steps: i32) -> bool {
        let reached = i64::from(mover.square) + i64::from(steps);
        let (square, direction) = match self.rules.track {
            Track::Ring(squares) => (reached.rem_euclid(squares.into()), 1),
            Track::Line { finish, overshoot } => match (reached - i64::from(finish), overshoot) {
                (..=0, _) => (reached, 1),
                (_, Overshoot::Stay) => return false,
                (_, Overshoot::Finish) => (finish.into(), 1),
                (excess, Overshoot::Bounce) => (i64::from(finish) - excess, -1),
            },
        };
        let is_blocked = reached < 0 && mover.square == 0 && self.rules.track.finish().is_some();
        mover.square = square.max(0) as u32;
        mover.steps = if self.tracks_steps {
            steps * direction
        } else {
            0
        };
        steps != 0 && !is_blocked
    }

    /// Another roll, or the end of the turn.
    #[inline]
    fn after_move(&self, mover: Pawn) -> Pawn {
        if mover.again && self.rules.again.limit != Some(mover.rolls) {
            return Pawn {
                phase: Phase::Roll,
                again: false,
                steps: 0,
                ..mover
            };
        }
        Pawn {
            is_fresh: mover.is_fresh,
            ..Pawn::resting(mover.square, mover.status)
        }
    }
}

impl Game for SoloGame<'_> {
    type State = Pawn;

    fn start(&self) -> Pawn {
        self.standing_on(self.rules.start)
    }

    fn step(&self, &now: &Pawn, next: &mut impl Outcomes<Pawn>) {
        self.branch(now, |pawn, weight| next.add_big(pawn, weight));
    }
}
