//! What each square does.

use indexmap::IndexSet;

use super::{KEYS, Reader};
use crate::games::document::{Content, Member, Node, entries};
use crate::games::race::rules::{Action, Script, Track};
use crate::{Error, Result, excerpt, limits};

impl<'a> Reader<'a> {
    /// Each square's number among the scripts, and those.
    pub fn squares(&mut self, table: Option<&Node<'a>>) -> Result<(Vec<u32>, Vec<Script>)> {
        let track = self.words.track;
        let mut scripts = IndexSet::from([Script::new()]);
        let mut squares = vec![0; track.squares()];
        let mut is_given = vec![false; track.squares()];
        for Member { key, place, node } in entries(table)? {
            if let Content::Removed { had_entry } = node.value {
                // An entry may be removed just because its squares are no longer on the board.
                let listed = self.words.squares(key).or_else(|error| {
                    if had_entry {
                        Ok(Vec::new())
                    } else {
                        Err(error)
                    }
                });
                let listed = listed.map_err(|error| place.mark(error))?;
                if !had_entry && listed.iter().all(|&square| !is_given[square as usize]) {
                    return Err(place.error(format!(
                        "there is no action on `{}` to remove",
                        excerpt(key)
                    )));
                }
                listed
                    .into_iter()
                    .for_each(|square| squares[square as usize] = 0);
                continue;
            }
            let listed = self.words.squares(key).map_err(|error| {
                match KEYS.iter().any(|known| key.eq_ignore_ascii_case(known)) {
                    true => {
                        place.mark(error.help(format!("move `{key}` above the first [heading]")))
                    }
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
                    return Err(
                        place.error(format!("square {square} is the finish, so it cannot act"))
                    );
                }
                stays_on_board(track, square, &scripts[number])
                    .map_err(|error| node.place.mark(error))?;
                squares[square as usize] = number as u32;
            }
        }
        Ok((squares, scripts.into_iter().collect()))
    }

    /// Refuses a board whose missed turns and tries alone make too many states.
    pub fn check_states(&self, squares: &[u32], scripts: &[Script]) -> Result<()> {
        let stays = |action: &Action| match action {
            Action::Miss(turns) => u64::from(*turns),
            Action::Wait(rule) => self.words.waits[usize::from(*rule)]
                .tries
                .map_or(1, u64::from),
            _ => 0,
        };
        let states = squares
            .iter()
            .map(|&script| 1 + scripts[script as usize].last().map_or(0, stays))
            .sum();
        limits::check(
            states,
            limits::FILE_STATES,
            "ways to be on the squares, with their missed turns and tries,",
        )
    }
}

fn stays_on_board(track: Track, square: u32, script: &[Action]) -> Result<()> {
    let (Some(finish), mut at) = (track.finish(), i64::from(square)) else {
        return Ok(());
    };
    for action in script {
        at = match action {
            Action::To(to) => (*to).into(),
            Action::Step(steps) => at + i64::from(*steps),
            Action::Next(squares) => squares
                .get(squares.partition_point(|&to| i64::from(to) <= at))
                .map(|&to| i64::from(to))
                .ok_or_else(|| {
                    Error::input(format!("none of these squares comes after square {at}"))
                })?,
            _ => at,
        };
        if let (Action::Step(steps), false) = (action, (0..=finish as i64).contains(&at)) {
            let error = Error::input(format!(
                "the move {steps:+} on square {square} leads to {at}, off the board"
            ));
            return Err(error.help(format!("the squares are 0 to {finish}")));
        }
    }
    Ok(())
}
