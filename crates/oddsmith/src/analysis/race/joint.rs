//! The chain of all the players' positions together.

use std::sync::OnceLock;

use crate::chain::explore_from;
use crate::chain::graph::search;
use crate::chain::{Model, Names, Turns};
use crate::games::race::Race;
use crate::games::race::joint::{JointGame, MOST, Position, WholeRounds};
use crate::games::race::solo::{Pawn, Phase, SoloGame, Status};
use crate::games::race::turns::{Pace, Paced};
use crate::lazy::cached;
use crate::odds::{InRounds, folded};
use crate::{Error, Explored, Game, Hint, Number, Odds, Options, Result, Seats, explore_within};

/// Players on one board. Each of their chains is explored when it is first needed.
#[derive(Debug)]
pub(super) struct Joint {
    race: Race,
    starts: Vec<Pawn>,
    /// The chain of one player's moves.
    moves: Explored<Pawn>,
    /// About how many positions can be reached.
    positions: usize,
    /// A step is one player's roll or missed turn.
    by_move: OnceLock<Moves>,
    /// A step is one player's turn, and the game ends with a whole round.
    by_turn: OnceLock<(Explored<(Position, u16)>, InRounds)>,
}

/// The chain of moves, with what is asked of its positions. Those take too much memory to keep.
#[derive(Debug)]
struct Moves {
    odds: Odds,
    /// The state in which each seat has won, if it can.
    winners: Vec<Option<usize>>,
    begins_round: Vec<bool>,
}

impl Joint {
    /// For players who start on the squares `starts`. Too many positions are refused at once.
    pub fn new(race: &Race, starts: &[u32], options: &Options) -> Result<Self> {
        let solo = SoloGame::new(&race.rules);
        let count = starts.len();
        let squares = race.track().squares();
        let starts = Vec::from_iter(starts.iter().map(|&square| solo.standing_on(square)));
        let limit = options.limits().states;
        let too_many = |states: f64| {
            Error::limit(format!(
                "{count} players together have about {states:.1e} \
                 positions, past the limit of {limit} states"
            ))
            .hint(
                "players who affect each other must be solved \
                     together; ask about fewer, or use",
                Hint::Command("simulate"),
            )
        };
        if squares > u16::MAX.into() {
            return Err(too_many((squares as f64).powi(count as i32)));
        }
        let moves = moves(solo, &starts, options)?;
        let first = starts.iter().filter_map(|start| moves.number(start));
        let reached = search(moves.chain().states(), first, |state| {
            moves.chain().successors(state)
        })
        .order;
        let at_rest = reached
            .iter()
            .filter(|&&state| moves.state(state as usize).phase == Phase::Rest)
            .count();
        let states =
            count as f64 * reached.len() as f64 * (at_rest as f64 - 1.0).powi(count as i32 - 1);
        if states > limit as f64 || count > MOST || moves.chain().states() > u16::MAX.into() {
            return Err(too_many(states.max(limit as f64)));
        }
        Ok(Self {
            race: race.clone(),
            starts,
            moves,
            positions: states as usize,
            by_move: OnceLock::new(),
            by_turn: OnceLock::new(),
        })
    }

    fn game(&self) -> JointGame<'_> {
        let solo = SoloGame::new(&self.race.rules);
        JointGame::new(solo, &self.moves, &self.starts, self.positions)
    }

    fn by_move(&self, options: &Options) -> Result<&Moves> {
        cached(&self.by_move, || {
            let game = self.game();
            let positions = explore_within(&game, u64::MAX, options)?;
            let mut winners = vec![None; self.starts.len()];
            for (state, position) in positions.states().enumerate() {
                if let Position::Won(seat) = *position {
                    winners[usize::from(seat)] = Some(state);
                }
            }
            let begins_round =
                |position| matches!(position, &Position::Playing(0, _)) && game.ends_turn(position);
            Ok(Moves {
                odds: positions.odds(),
                winners,
                begins_round: positions.states().map(begins_round).collect(),
            })
        })
    }

    fn by_turn(&self, options: &Options) -> Result<&(Explored<(Position, u16)>, InRounds)> {
        cached(&self.by_turn, || {
            let players = self.starts.len() as u16;
            let game = WholeRounds {
                turns: folded(self.game(), options),
                players,
            };
            let positions = explore_within(&game, u64::MAX, options)?;
            let rounds = InRounds {
                odds: positions.odds(),
                steps_per_round: players.into(),
            };
            Ok((positions, rounds))
        })
    }

    pub fn seats(&self, options: &Options) -> Result<Seats> {
        let moves = self.by_move(options)?;
        let odds = moves.odds.under(options);
        let endings = odds.endings()?;
        let chance = |&won: &Option<usize>| {
            let ending = endings.iter().find(|(state, _)| Some(*state) == won);
            ending.map_or(Number::ZERO, |(_, chance)| chance.clone())
        };
        let is_sure = odds.is_sure()?;
        Ok(Seats {
            wins: moves.winners.iter().map(chance).collect(),
            draw: if is_sure { Number::ZERO } else { odds.miss()? },
            rounds: odds.turns_if_reached(|state| moves.begins_round[state])?,
        })
    }

    pub fn rounds(&self, options: &Options) -> Result<&InRounds> {
        Ok(&self.by_turn(options)?.1)
    }

    /// The winner's squares on a route through the states of [`Self::rounds`].
    pub fn squares(&self, route: &[usize], options: &Options) -> Result<Vec<usize>> {
        let (positions, _) = self.by_turn(options)?;
        let route = || route.iter().map(|&state| positions.state(state).0);
        let Some(Position::Won(winner)) = route().next_back() else {
            return Ok(Vec::new());
        };
        let square = |position| match position {
            Position::Playing(_, states) => Some(
                self.moves
                    .state(states[usize::from(winner)].into())
                    .square(),
            ),
            Position::Won(_) => self.race.track().finish(),
        };
        Ok(route().filter_map(square).collect())
    }

    /// The chain of moves with its states named, for export.
    pub fn model(&self, options: &Options) -> Result<Model> {
        let positions = explore_within(&self.game(), u64::MAX, options)?;
        let name = |position: &Position| match position {
            Position::Won(seat) => format!("player {} won", seat + 1),
            Position::Playing(seat, states) => {
                let place =
                    |&state: &u16| self.race.rules.pawn_words(self.moves.state(state.into()));
                let places = Vec::from_iter(states[..self.starts.len()].iter().map(place));
                format!("player {} moves: {}", seat + 1, places.join(" / "))
            }
        };
        let won = positions
            .states()
            .enumerate()
            .filter(|(_, position)| matches!(position, Position::Won(_)));
        let labels = vec![
            ("init".into(), vec![0]),
            ("finish".into(), won.map(|(state, _)| state).collect()),
        ];
        let names = Names::Listed(positions.states().map(name).collect());
        Ok(Model {
            labels,
            ..Model::new(positions.chain().clone(), names)
        })
    }
}

/// The chain of one player's moves, from wherever a meeting may leave one.
fn moves(solo: SoloGame, starts: &[Pawn], options: &Options) -> Result<Explored<Pawn>> {
    let mut seeds = [starts, &[solo.start()]].concat();
    loop {
        let moves = explore_from(
            &folded(
                Paced {
                    solo,
                    pace: Pace::Move,
                },
                options,
            ),
            seeds.clone(),
            u64::MAX,
            options,
        )?;
        let known = seeds.len();
        let freed = moves.states().flat_map(|&pawn| {
            let relieved = (pawn.status == Status::Held).then(|| pawn.freed());
            relieved
                .into_iter()
                .chain([Pawn::resting(pawn.square, Status::Free)])
        });
        seeds.extend(freed.filter(|pawn| moves.number(pawn).is_none()));
        if seeds.len() == known {
            // Whole turns are not needed here, but finding them refuses one that never ends.
            let rolling = moves.states().any(|pawn| pawn.phase == Phase::Roll)
                && solo.rules.again.limit.is_none();
            if rolling {
                explore_from(
                    &folded(
                        Paced {
                            solo,
                            pace: Pace::Turn,
                        },
                        options,
                    ),
                    seeds,
                    u64::MAX,
                    options,
                )?;
            }
            return Ok(moves);
        }
    }
}
