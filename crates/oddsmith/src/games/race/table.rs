//! Several players on one board, as one game.

use super::moments::{Moment, Moments, Phase, Status};
use super::rules::{Meeting, Rules};
use super::turns::{Stride, Strides, endless_turn};
use crate::chain::graph::search;
use crate::chain::{Mapped, Turns, explore_from};
use crate::formats::{Model, Names};
use crate::odds::{Strided, folded};
use crate::{Error, Explored, Game, Number, Options, Outcomes, Result, Seats, explore_within, limits};

/// Settles what the last move of `players[mover]`, from `before`, means for all of them.
pub(super) fn meet(moments: &Moments, players: &mut [Moment], mover: usize, before: Moment) {
    let (Rules { meeting, start, .. }, arrival) = (moments.rules, players[mover]);
    let relieves = arrival.status == Status::Held && before.status != Status::Held;
    if (arrival.square == before.square && !relieves) || moments.is_finish(arrival.square) {
        return;
    }
    for other in (0..players.len()).filter(|&other| other != mover) {
        match meeting {
            _ if players[other].square != arrival.square => {}
            _ if relieves && players[other].status == Status::Held => players[other] = players[other].freed(),
            _ if relieves => {}
            Meeting::Share => {}
            Meeting::Cancel => {
                players[mover] =
                    if before.phase == Phase::Rest { before } else { Moment::resting(before.square, Status::Free) };
            }
            _ if arrival.square == *start => {}
            Meeting::Swap => players[other] = Moment::resting(before.square, Status::Free),
            Meeting::SendHome => players[other] = moments.standing_on(*start),
        }
    }
}

/// The most players on a joint chain. More are past the limit on states on any real board.
const MOST: usize = 7;

/// Who is to move, and each player's state in the chain of one player's moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Position {
    Playing(u16, [u16; MOST]),
    Won(u16),
}

struct Table<'a> {
    moments: Moments<'a>,
    moves: Explored<Moment>,
    starts: Vec<Moment>,
}

impl Table<'_> {
    /// The player whose move it is.
    fn mover(&self, position: &Position) -> Option<Moment> {
        let Position::Playing(seat, states) = position else { return None };
        Some(*self.moves.state(states[usize::from(*seat)].into()))
    }

    fn number(&self, moment: &Moment) -> u16 {
        self.moves.number(moment).expect("moves were explored from wherever a meeting leads") as u16
    }
}

impl Game for Table<'_> {
    type State = Position;

    fn start(&self) -> Position {
        Position::Playing(0, std::array::from_fn(|seat| self.starts.get(seat).map_or(0, |start| self.number(start))))
    }

    fn step(&self, position: &Position, next: &mut impl Outcomes<Position>) {
        let (&Position::Playing(seat, states), count) = (position, self.starts.len()) else { return };
        let (mover, before) = (seat as usize, states.map(|state| *self.moves.state(state.into())));
        for (to, weight) in self.moves.chain().row(states[mover].into()) {
            let (mut players, mut states) = (before, states);
            (players[mover], states[mover]) = (*self.moves.state(to), to as u16);
            if (0..count).any(|other| other != mover && players[other].square == players[mover].square) {
                meet(&self.moments, &mut players[..count], mover, before[mover]);
                (0..count).for_each(|seat| states[seat] = self.number(&players[seat]));
            }
            let position = match players[mover] {
                Moment { square, .. } if self.moments.is_finish(square) => Position::Won(seat),
                Moment { phase: Phase::Rest, .. } => Position::Playing((seat + 1) % count as u16, states),
                _ => Position::Playing(seat, states),
            };
            next.add_big(position, &weight);
        }
    }
}

impl Turns for Table<'_> {
    fn ends_turn(&self, position: &Position) -> bool {
        self.mover(position).is_none_or(|moment| moment.phase == Phase::Rest)
    }

    fn endless(&self, trap: Vec<Position>) -> Error {
        endless_turn(trap.iter().filter_map(|position| self.mover(position)))
    }
}

/// A game of turns in which the seats after the winner's pass, so that it ends with a whole round.
struct WholeRounds<G> {
    turns: G,
    players: u16,
}

impl<G: Game<State = Position>> Game for WholeRounds<G> {
    /// With the turns that were passed.
    type State = (Position, u16);

    fn start(&self) -> Self::State {
        (self.turns.start(), 0)
    }

    fn step(&self, &(position, passed): &Self::State, next: &mut impl Outcomes<Self::State>) {
        match position {
            Position::Won(seat) if seat + passed + 1 < self.players => next.add((position, passed + 1), 1),
            _ => self.turns.step(&position, &mut Mapped(next, |position| (position, 0))),
        }
    }
}

/// The rounds of players who meet.
#[derive(Debug)]
pub(super) struct JointRounds {
    pub length: Strided,
    positions: Explored<(Position, u16)>,
    moves: Explored<Moment>,
}

impl JointRounds {
    pub fn new(rules: &Rules, starts: &[u32], options: &Options) -> Result<Self> {
        let game = WholeRounds { turns: folded(seat(rules, starts, options)?, options), players: starts.len() as u16 };
        let positions = explore_within(&game, u64::MAX, options)?;
        let length = Strided { odds: positions.odds(), stride: starts.len() as u64 };
        Ok(Self { length, positions, moves: game.turns.game.moves })
    }

    /// The winner's squares on a route of states, before the finish.
    pub fn squares(&self, route: &[usize]) -> Vec<usize> {
        let positions = || route.iter().map(|&state| self.positions.state(state).0);
        let Some(Position::Won(winner)) = positions().next_back() else { return Vec::new() };
        let square = |position| match position {
            Position::Playing(_, states) => Some(self.moves.state(states[usize::from(winner)].into()).square()),
            Position::Won(_) => None,
        };
        positions().filter_map(square).collect()
    }
}

/// The chain of one player's moves, from wherever a meeting may leave one.
fn moves(moments: Moments, starts: &[Moment], options: &Options) -> Result<Explored<Moment>> {
    let mut seeds = [starts, &[moments.start()]].concat();
    loop {
        let moves = explore_from(
            &folded(Strides { moments, stride: Stride::Move }, options),
            seeds.clone(),
            u64::MAX,
            options,
        )?;
        let known = seeds.len();
        let freed = moves.states().flat_map(|&moment| {
            let relieved = (moment.status == Status::Held).then(|| moment.freed());
            relieved.into_iter().chain([Moment::resting(moment.square, Status::Free)])
        });
        seeds.extend(freed.filter(|moment| moves.number(moment).is_none()));
        if seeds.len() == known {
            // Whole turns are not needed here, but finding them refuses one that never ends.
            let rolling =
                moves.states().any(|moment| moment.phase == Phase::Roll) && moments.rules.again.limit.is_none();
            if rolling {
                explore_from(&folded(Strides { moments, stride: Stride::Turn }, options), seeds, u64::MAX, options)?;
            }
            return Ok(moves);
        }
    }
}

/// The game of players who start on the squares `starts`. A step is one player's roll or missed turn.
fn seat<'a>(rules: &'a Rules, starts: &[u32], options: &Options) -> Result<Table<'a>> {
    let (moments, count) = (Moments::new(rules), starts.len());
    let starts: Vec<Moment> = starts.iter().map(|&square| moments.standing_on(square)).collect();
    let too_many = |states: f64| {
        let limit = limits::STATES;
        Error::limit(format!(
            "{count} players together have about {states:.1e} positions, past the limit of {limit} states"
        ))
        .help("players who affect each other must be solved together; ask about fewer, or use `simulate`")
    };
    if rules.squares.len() > u16::MAX.into() {
        return Err(too_many((rules.squares.len() as f64).powi(count as i32)));
    }
    let moves = moves(moments, &starts, options)?;
    let first = starts.iter().filter_map(|start| moves.number(start));
    let reached = search(moves.chain().states(), first, |state| moves.chain().successors(state)).order;
    let at_rest = reached.iter().filter(|&&state| moves.state(state as usize).phase == Phase::Rest).count();
    let states = (count * reached.len()) as f64 * (at_rest as f64 - 1.0).powi(count as i32 - 1);
    if states > limits::STATES as f64 || count > MOST || moves.chain().states() > u16::MAX.into() {
        return Err(too_many(states.max(limits::STATES as f64)));
    }
    Ok(Table { moments, moves, starts })
}

fn explore<'a>(rules: &'a Rules, starts: &[u32], options: &Options) -> Result<(Table<'a>, Explored<Position>)> {
    let table = seat(rules, starts, options)?;
    explore_within(&table, u64::MAX, options).map(|explored| (table, explored))
}

/// The joint chain with its states named, for export.
pub(super) fn model(rules: &Rules, starts: &[u32], options: &Options) -> Result<Model> {
    let (table, explored) = explore(rules, starts, options)?;
    let name = |position: &Position| match position {
        Position::Won(seat) => format!("player {} won", seat + 1),
        Position::Playing(seat, states) => {
            let places =
                states[..starts.len()].iter().map(|&state| rules.moment_words(table.moves.state(state.into())));
            format!("player {} moves: {}", seat + 1, Vec::from_iter(places).join(" / "))
        }
    };
    let won = explored.states().enumerate().filter(|(_, position)| matches!(position, Position::Won(_)));
    let labels = vec![("init".into(), vec![0]), ("finish".into(), won.map(|(state, _)| state).collect())];
    Ok(Model { labels, ..Model::new(explored.chain().clone(), Names::Listed(explored.states().map(name).collect())) })
}

/// The outcome of a race, by the joint chain.
pub(super) fn seats(rules: &Rules, starts: &[u32], options: &Options) -> Result<Seats> {
    let (table, explored) = explore(rules, starts, options)?;
    let (odds, mut wins) = (explored.odds().options(options), vec![Number::ZERO; starts.len()]);
    for (state, chance) in odds.endings()? {
        if let Position::Won(seat) = explored.state(state) {
            wins[usize::from(*seat)] = chance;
        }
    }
    let begins_round = |state| matches!(explored.state(state), Position::Playing(0, states) if table.moves.state(states[0].into()).phase == Phase::Rest);
    Ok(Seats { wins, draw: odds.miss()?, rounds: odds.turns_if_reached(begins_round)? })
}
