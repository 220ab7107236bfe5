//! The text of a game, with its name.

use oddsmith::{Result, games};

/// The text of a game or of a judge's input.
#[derive(Clone, Debug)]
pub struct Source {
    /// What to call it in messages.
    pub name: String,
    /// Its contents.
    pub text: String,
}

impl Source {
    /// The file of a bundled game.
    pub fn bundled(name: &str) -> Result<Self> {
        Ok(Self {
            name: name.into(),
            text: games::bundled(name)?.into(),
        })
    }

    /// Reads the text with `parse`, whose errors are about this file.
    pub fn parse<T>(&self, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        parse(&self.text).map_err(|error| error.in_file(&self.name))
    }
}
