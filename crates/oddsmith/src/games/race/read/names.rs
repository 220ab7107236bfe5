//! The names that a file gives to squares, decks and actions.

use indexmap::IndexMap;

use super::Reader;
use crate::games::document::{Member, Node, entries};
use crate::games::race::language::key;
use crate::{Result, excerpt, limits};

impl<'a> Reader<'a> {
    /// The key of a new name.
    fn new_name<V>(entry: &Member, taken: &IndexMap<String, V>) -> Result<String> {
        let name = key(&entry.key);
        if taken.contains_key(&name) {
            return Err(entry
                .place
                .error(format!("the name `{}` is given twice", excerpt(&entry.key))));
        }
        if !name.contains(char::is_alphabetic) || name.contains([',', ';']) {
            return Err(entry
                .place
                .error("a name needs a letter, and cannot have a comma")
                .help("write the name first: jail = 10"));
        }
        limits::check(taken.len() as u64, limits::COUNTER, "names")
            .map_err(|error| entry.place.mark(error))?;
        Ok(name)
    }

    pub fn name_squares(&mut self, table: Option<&Node>) -> Result<()> {
        for entry in entries(table)? {
            let name = Self::new_name(entry, &self.words.squares)?;
            let square = entry.node.read(|text| self.words.square(text))?;
            self.words.squares.insert(name, (entry.name(), square));
        }
        if let Some(finish) = self.words.track.finish() {
            for name in ["finish", "end"] {
                self.words
                    .squares
                    .entry(name.into())
                    .or_insert((name.into(), finish as u32));
            }
        }
        Ok(())
    }

    pub fn name_actions(&mut self, decks: Option<&Node>, actions: Option<&Node<'a>>) -> Result<()> {
        for entry in entries(decks)? {
            self.words
                .decks
                .insert(Self::new_name(entry, &self.words.decks)?, entry.name());
        }
        for entry in entries(actions)? {
            let name = Self::new_name(entry, &self.words.actions)?;
            if self.words.script(&entry.key).is_ok() {
                return Err(entry
                    .place
                    .error(format!("`{}` is an action already", excerpt(&entry.key)))
                    .help("choose another name"));
            }
            let script = self.script(entry.node.text()?, entry.node.place)?;
            self.words.actions.insert(name, (entry.name(), script));
        }
        Ok(())
    }
}
