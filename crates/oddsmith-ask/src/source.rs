//! The text of a game, with its name.

use oddsmith::{Error, Hint, Result, games};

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
        let script = oddsmith_script::BUNDLED
            .iter()
            .find(|script| script.0.eq_ignore_ascii_case(name));
        let text = script.map_or_else(|| games::bundled(name), |script| Ok(script.1));
        let text =
            text.map_err(|error| error.suggest(name, Self::all_bundled().map(|game| game.0)))?;
        Ok(Self {
            name: name.into(),
            text: text.into(),
        })
    }

    /// The name and the file of each bundled game, the scripts last.
    pub fn all_bundled() -> impl Iterator<Item = (&'static str, &'static str)> {
        games::BUNDLED
            .iter()
            .chain(oddsmith_script::BUNDLED)
            .copied()
    }

    /// Whether it is Python, by its name or by a line that no other kind of game can have.
    pub fn is_script(&self) -> bool {
        let is_python = |line: &str| {
            let is_import = line.starts_with("import ")
                || (line.starts_with("from ") && line.contains(" import "));
            (is_import && !line.contains('=')) || (line.starts_with("def ") && line.contains('('))
        };
        let name = self.name.to_lowercase();
        name.ends_with(".py") || (!name.ends_with(".toml") && self.text.lines().any(is_python))
    }

    /// The title of a bundled script, which is its docstring.
    pub(crate) fn title(&self) -> Option<&str> {
        const QUOTES: &str = r#"""""#;
        oddsmith_script::BUNDLED
            .iter()
            .find(|script| script.1 == self.text)?;
        Some(
            self.text
                .strip_prefix(QUOTES)?
                .split_once(QUOTES)?
                .0
                .trim_end_matches('.'),
        )
    }

    pub(crate) fn refuse_script(&self) -> Result<()> {
        if !self.is_script() {
            return Ok(());
        }
        let error = Error::unsupported("this is a script, and not a race or a peg board")
            .in_file(&self.name);
        Err(error.hint("ask about it with", Hint::Command("script")))
    }

    /// Reads the text with `parse`, whose errors are about this file.
    pub fn parse<T>(&self, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        parse(&self.text).map_err(|error| error.in_file(&self.name))
    }
}
