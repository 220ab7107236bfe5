//! Plays a race step by step, by the same rules that are solved.

use super::rules::{Script, Throw};
use super::solo::{Pawn, Phase, SoloGame, Status};
use super::{Race, joint};
use crate::games::play::{Estimate, draw};
use crate::number::Real;
use crate::options::Meter;
use crate::{Error, Options, Result, UBig, cost};

/// What some played games came to.
#[derive(Clone, Debug, Default)]
pub struct Simulation {
    /// The rounds of the games that somebody won. For one player, those are turns.
    pub rounds: Estimate,
    /// The share of games that each seat won.
    pub wins: Vec<Estimate>,
    /// The share of games that nobody won within the rounds allowed.
    pub unfinished: Estimate,
}

/// What chance decided in a step.
#[derive(Clone, Copy)]
enum Luck<'a> {
    None,
    Throw(&'a Throw),
    Card(&'a Script),
}

/// A step that one player took.
struct Event<'a> {
    seat: usize,
    before: Pawn,
    luck: Luck<'a>,
    after: Pawn,
}

struct Dealer<'a> {
    solo: SoloGame<'a>,
    rng: fastrand::Rng,
    /// The chance of each throw or an earlier one, so that a wide die is thrown by bisection.
    throws: Vec<f64>,
    meter: Meter<'a>,
    done: f64,
}

impl<'a> Dealer<'a> {
    /// Steps in one turn, past which it is taken to be a loop.
    const LONGEST_TURN: usize = 10_000_000;

    fn new(race: &'a Race, seed: u64, options: &'a Options) -> Self {
        let mut throws = shares(race.rules.throws.iter().map(|throw| &throw.weight));
        for next in 1..throws.len() {
            throws[next] += throws[next - 1];
        }
        let rng = fastrand::Rng::with_seed(seed);
        let meter = Meter::new(options, "playing");
        Self {
            solo: SoloGame::new(&race.rules),
            rng,
            throws,
            meter,
            done: 0.0,
        }
    }

    fn step(&mut self, now: Pawn) -> (Pawn, Luck<'a>) {
        let rules = self.solo.rules;
        if let Some(next) = self.solo.forced(now) {
            return (next, Luck::None);
        }
        if let Phase::Draw(deck) = now.phase {
            let cards = &rules.decks[deck as usize].cards;
            let drawn = draw(
                &mut self.rng,
                shares(cards.iter().map(|card| &card.1)).into_iter(),
            )
            .unwrap_or(0);
            return (
                self.solo.obey(now, &cards[drawn].0),
                Luck::Card(&cards[drawn].0),
            );
        }
        let last = self.throws.len() - 1;
        let luck = self.rng.f64() * self.throws[last];
        let throw = &rules.throws[self.throws[..last].partition_point(|&sum| sum <= luck)];
        (self.solo.throw(now, throw), Luck::Throw(throw))
    }

    /// Plays for at most `rounds`. Returns the winner and the round, if somebody wins.
    fn game(
        &mut self,
        starts: &[u32],
        rounds: u64,
        mut watch: impl FnMut(u64, Event<'a>, &[Pawn]),
    ) -> Result<Option<(usize, u64)>> {
        let mut players: Vec<Pawn> = starts
            .iter()
            .map(|&square| self.solo.standing_on(square))
            .collect();
        for round in 1..=rounds {
            for seat in 0..players.len() {
                let mut mover = players[seat];
                for length in 1.. {
                    let before = players[seat];
                    let (after, luck) = self.step(players[seat]);
                    players[seat] = after;
                    if matches!(after.phase, Phase::Rest | Phase::Roll) {
                        joint::meet(&self.solo, &mut players, seat, mover);
                        mover = players[seat];
                    }
                    watch(
                        round,
                        Event {
                            seat,
                            before,
                            luck,
                            after,
                        },
                        &players,
                    );
                    self.meter.spend(cost::PLAYED_STEP, self.done)?;
                    if players[seat].phase == Phase::Rest {
                        break;
                    }
                    if length == Self::LONGEST_TURN {
                        return Err(Error::input(format!(
                            "a turn seems to loop for ever, through square {}",
                            after.square
                        )));
                    }
                }
                if self.solo.is_finish(players[seat].square) {
                    return Ok(Some((seat, round)));
                }
            }
            if players.iter().all(|player| player.status == Status::Held) {
                break;
            }
        }
        Ok(None)
    }
}

/// Each weight's share of their sum.
fn shares<'w>(weights: impl Iterator<Item = &'w UBig> + Clone) -> Vec<f64> {
    let total = weights.clone().sum();
    weights.map(|weight| f64::ratio(weight, &total)).collect()
}

impl Race {
    /// Plays `games` seeded games, of at most `rounds` rounds, among players who start on `starts`.
    pub fn simulate(
        &self,
        starts: &[usize],
        (games, rounds): (u64, u64),
        seed: u64,
        options: &Options,
    ) -> Result<Simulation> {
        let starts = self.seated(starts)?;
        let mut dealer = Dealer::new(self, seed, options);
        options.afford(cost::PLAYED_GAME * games as f64, 0.0)?;
        let mut tally = Simulation {
            wins: vec![Estimate::default(); starts.len()],
            ..Simulation::default()
        };
        for game in 0..games {
            dealer.done = game as f64 / games as f64;
            let outcome = dealer.game(&starts, rounds, |_, _, _| ())?;
            outcome
                .iter()
                .for_each(|&(_, round)| tally.rounds.add(round as f64));
            tally.unfinished.add(outcome.is_none().into());
            for (seat, wins) in tally.wins.iter_mut().enumerate() {
                wins.add(outcome.is_some_and(|(winner, _)| winner == seat).into());
            }
        }
        Ok(tally)
    }

    /// Estimates each square's share of one player's turns on a ring. Turns of one game depend on
    /// each other, so the samples are whole games of `turns` turns.
    pub fn simulate_ring(
        &self,
        start: usize,
        (games, turns): (u64, u64),
        seed: u64,
        options: &Options,
    ) -> Result<Vec<Estimate>> {
        let starts = self.seated(&[start])?;
        let mut dealer = Dealer::new(self, seed, options);
        options.afford(cost::PLAYED_GAME * games as f64 * turns as f64, 0.0)?;
        let mut shares = vec![Estimate::default(); self.track().squares()];
        for game in 0..games {
            let mut counts = vec![0; shares.len()];
            let mut last = (0, start);
            dealer.done = game as f64 / games as f64;
            dealer.game(&starts, turns, |turn, Event { after, .. }, _| {
                counts[after.square()] += u64::from(after.phase == Phase::Rest);
                last = (turn, after.square());
            })?;
            // A player who is held stays for all the turns that were not played.
            counts[last.1] += turns - last.0;
            shares
                .iter_mut()
                .zip(counts)
                .for_each(|(share, count)| share.add(count as f64 / turns as f64));
        }
        Ok(shares)
    }

    /// Plays one seeded game of at most `rounds` rounds, and tells it in a line for each turn.
    pub(crate) fn tell_game(
        &self,
        starts: &[usize],
        rounds: u64,
        seed: u64,
        options: &Options,
    ) -> Result<Vec<String>> {
        let rules = &self.rules;
        let starts = self.seated(starts)?;
        let mut lines = Vec::<String>::new();
        let mut squares = starts.clone();
        let tell = |round,
                    Event {
                        seat,
                        before,
                        luck,
                        after,
                    },
                    players: &[Pawn]| {
            if before.phase == Phase::Rest {
                let who = if players.len() > 1 {
                    format!("Round {round}, player {}", seat + 1)
                } else {
                    format!("Turn {round}")
                };
                lines.push(format!("{who}, on {}:", rules.square_name(before.square)));
            }
            let mut parts = Vec::from_iter(match (luck, before.phase, before.status) {
                (Luck::Throw(throw), ..) => Some(format!("rolls {}", rules.throw_words(throw))),
                (Luck::Card(card), ..) => Some(format!("draws \"{}\"", rules.words(card))),
                (_, Phase::Act, _) => Some(format!(
                    "it says \"{}\"",
                    rules.words(rules.script(before.square))
                )),
                (_, Phase::Rest, Status::Held) => Some("is held".into()),
                (_, Phase::Rest, _) => Some("misses the turn".into()),
                _ => None,
            });
            if after.square != before.square || after.is_landing() {
                parts.push(format!("goes to {}", rules.square_name(after.square)));
            } else if matches!(luck, Luck::Throw(_)) {
                parts.push("stays".into());
            }
            squares[seat] = after.square;
            for (other, player) in players.iter().enumerate() {
                if std::mem::replace(&mut squares[other], player.square) != player.square {
                    parts.push(format!(
                        "the meeting puts player {} on {}",
                        other + 1,
                        rules.square_name(player.square)
                    ));
                }
            }
            lines
                .last_mut()
                .iter_mut()
                .for_each(|line| parts.iter().for_each(|part| line.extend([" ", part, ","])));
        };
        let outcome = Dealer::new(self, seed, options).game(&starts, rounds, tell)?;
        lines
            .iter_mut()
            .for_each(|line| line.replace_range(line.len() - 1.., "."));
        lines.push(match outcome {
            Some((_, turn)) if starts.len() == 1 => format!("Finished on turn {turn}."),
            Some((seat, round)) => format!("Player {} wins in round {round}.", seat + 1),
            None => "Stopped, with nobody at the finish.".into(),
        });
        Ok(lines)
    }
}
