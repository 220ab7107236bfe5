//! The rules in plain words, so that an author can see how the file was understood.

use super::rules::{Action, Meeting, Overshoot, Rules, Throw, Track, Wanted};
use super::solo::{Pawn, Phase, Status};

pub(super) fn pattern(pattern: &[Wanted]) -> String {
    let wanted = |wanted: &Wanted| match wanted {
        Wanted::Total(total) => total.to_string(),
        Wanted::Double => "a double".to_owned(),
        Wanted::Faces(faces) => join(faces.iter().map(i32::to_string), "+"),
    };
    join(pattern.iter().map(wanted), " or ")
}

fn join(parts: impl Iterator<Item = String>, between: &str) -> String {
    Vec::from_iter(parts).join(between)
}

impl Rules {
    pub fn square_name(&self, square: u32) -> String {
        self.names
            .get(&square)
            .map_or_else(|| square.to_string(), |name| format!("{square} ({name})"))
    }

    /// A script's name, if it has one, or else its actions.
    pub fn words(&self, script: &[Action]) -> String {
        let named = self
            .actions
            .iter()
            .find(|(_, named)| named == script && !script.is_empty());
        named.map_or_else(|| self.spelt_out(script), |(name, _)| name.clone())
    }

    fn spelt_out(&self, script: &[Action]) -> String {
        let action = |action: &Action| match action {
            Action::To(square) => format!("to {}", self.square_name(*square)),
            Action::Step(steps) => format!("{steps:+}"),
            Action::Next(squares) => {
                format!("next {}", join(squares.iter().map(u32::to_string), " or "))
            }
            Action::Again => "roll again".into(),
            Action::Repeat => "repeat".into(),
            Action::Act => "act".into(),
            Action::Draw(deck) => format!("draw {}", self.decks[*deck as usize].name),
            Action::Miss(1) => "miss".into(),
            Action::Miss(turns) => format!("miss {turns}"),
            Action::Wait(rule) => {
                let wait = &self.waits[*rule as usize];
                let tries = wait
                    .tries
                    .map(|tries| format!(" up to {tries} tries"))
                    .unwrap_or_default();
                format!("wait for {}{tries}", pattern(&wait.pattern))
            }
            Action::Hold => "hold".into(),
            Action::EndTurn => "end turn".into(),
            Action::Undo => "undo".into(),
        };
        if script.is_empty() {
            "nothing".into()
        } else {
            join(script.iter().map(action), ", ")
        }
    }

    pub fn throw_words(&self, throw: &Throw) -> String {
        match throw.total {
            Some(total) if throw.faces.is_empty() => total.to_string(),
            Some(total) => format!(
                "{total} ({})",
                pattern(&[Wanted::Faces(throw.faces.clone())])
            ),
            None => format!("\"{}\"", self.words(&throw.script)),
        }
    }

    /// The square, and whatever else tells this state from others on it.
    pub fn pawn_words(&self, pawn: &Pawn) -> String {
        let status = match pawn.status {
            Status::Free => String::new(),
            Status::Missing(turns) => format!(" missing {turns}"),
            Status::Waiting { rule, failed } => {
                let kind = if self.waits.len() > 1 {
                    format!(" by rule {rule}")
                } else {
                    String::new()
                };
                format!(
                    " waiting{kind}{}",
                    if failed > 0 {
                        format!(" after {failed}")
                    } else {
                        String::new()
                    }
                )
            }
            Status::Held => " held".into(),
        };
        let origin = if pawn.origin() == 0 {
            String::new()
        } else {
            format!(" from {}", pawn.origin())
        };
        let square = format!(
            "{}{}",
            pawn.square,
            if pawn.is_fresh {
                " before entering"
            } else {
                ""
            }
        );
        match (pawn.phase, pawn.rolls()) {
            (Phase::Roll, 0) => format!("{square} rolling again{origin}"),
            (Phase::Roll, rolls) => format!("{square} before roll {}{origin}", rolls + 1),
            _ => format!("{square}{status}"),
        }
    }

    /// One sentence for each rule.
    pub fn sentences(&self) -> Vec<String> {
        let start = self.square_name(self.start);
        let mut lines = Vec::new();
        lines.push(match self.track {
            Track::Ring(squares) => format!(
                "A ring of {squares} squares, from {start}, with {}.",
                self.roll
            ),
            Track::Line { finish, overshoot } => {
                let overshoot = match overshoot {
                    Overshoot::Stay => "does nothing",
                    Overshoot::Finish => "finishes",
                    Overshoot::Bounce => "bounces back",
                };
                format!(
                    "From {start} to {finish} with {}; a move past the finish {overshoot}.",
                    self.roll
                )
            }
        });
        let weighted = |words: String, weight: &dashu_int::UBig| {
            if weight.is_one() {
                words
            } else {
                format!("{words} ×{weight}")
            }
        };
        if self.roll.contains(' ') {
            let throws = self
                .throws
                .iter()
                .map(|throw| weighted(self.throw_words(throw), &throw.weight));
            lines.push(format!("Throws: {}.", join(throws, "; ")));
        }
        lines.extend(
            (!self.enter.is_empty())
                .then(|| format!("Leaving the start takes {}.", pattern(&self.enter))),
        );
        let first = self
            .first
            .iter()
            .map(|(wanted, script)| format!("{}: {}", pattern(wanted), self.words(script)));
        lines.extend((first.len() > 0).then(|| format!("From the start, {}.", join(first, "; "))));
        lines.extend(
            (!self.again.on.is_empty())
                .then(|| format!("Roll again on {}.", pattern(&self.again.on))),
        );
        lines.extend(self.again.limit.map(|limit| match &self.again.penalty {
            Some(penalty) => {
                format!(
                    "If roll {limit} of a turn would earn another, then in its place: {}.",
                    self.words(penalty)
                )
            }
            None => format!("A turn has at most {limit} rolls."),
        }));
        let mut alike = indexmap::IndexMap::<u32, Vec<u32>>::new();
        self.squares
            .iter()
            .zip(0..)
            .filter(|(script, _)| **script != 0)
            .for_each(|(&s, square)| alike.entry(s).or_default().push(square));
        let squares = alike.iter().map(|(&script, squares)| {
            format!(
                "{}: {}",
                join(squares.iter().map(|&square| self.square_name(square)), ", "),
                self.words(&self.scripts[script as usize])
            )
        });
        if squares.len() > 0 {
            lines.push(format!("Squares: {}.", join(squares, "; ")));
            lines.push(format!(
                "The square that an action leads to {}.",
                if self.chain {
                    "acts too"
                } else {
                    "does not act"
                }
            ));
        }
        let named = self
            .actions
            .iter()
            .map(|(name, script)| format!("{name} is \"{}\"", self.spelt_out(script)));
        lines.extend((named.len() > 0).then(|| format!("Here {}.", join(named, "; "))));
        for deck in &self.decks {
            let cards = deck
                .cards
                .iter()
                .map(|(script, weight)| weighted(self.words(script), weight));
            lines.push(format!(
                "Deck {}, drawn with replacement: {}.",
                deck.name,
                join(cards, "; ")
            ));
        }
        lines.extend(match self.meeting {
            Meeting::Share => None,
            Meeting::Cancel => Some("A move onto another player is cancelled.".into()),
            Meeting::Swap => Some("A move onto another player swaps their places.".into()),
            Meeting::SendHome => {
                Some("A move onto another player sends that player to the start.".into())
            }
        });
        lines
    }
}
