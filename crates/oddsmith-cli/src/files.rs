//! Finds and reads what the user names.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use oddsmith::formats::{self, Model, Reading};
use oddsmith::{Error, Fraction, Result, games, limits};

/// The text of a game or of a judge's input.
#[derive(Clone, Debug)]
pub struct Source {
    /// What to call it in messages.
    pub name: String,
    /// Its contents.
    pub text: String,
}

impl Source {
    /// Reads a path, or standard input for `-`.
    pub fn file(path: &str) -> Result<Self> {
        bytes(path).map(|bytes| Self::decode(path, bytes))
    }

    /// The file at `path`, which held `bytes`.
    pub(crate) fn decode(path: &str, bytes: Vec<u8>) -> Self {
        let text = String::from_utf8(bytes).unwrap_or_else(|other| formats::decode(other.as_bytes()).into());
        Self { name: if path == "-" { "standard input" } else { path }.into(), text }
    }

    /// Reads a file, or the bundled game of that name if there is no such file.
    pub fn game(name: &str) -> Result<Self> {
        if is_path(name) {
            return Self::file(name);
        }
        let beside = format!("{name}.toml");
        let hint = |error: Error| {
            if Path::new(&beside).is_file() { error.help(format!("did you mean {beside}?")) } else { error }
        };
        Ok(Self { name: name.into(), text: games::bundled(name).map_err(hint)?.into() })
    }

    /// Reads the text with `parse`, whose errors are about this file.
    pub fn parse<T>(&self, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        parse(&self.text).map_err(|error| error.in_file(&self.name))
    }
}

/// A path's extension, in lower case.
pub fn extension(path: &Path) -> Option<String> {
    path.extension().map(|extension| extension.to_string_lossy().to_lowercase())
}

/// Whether `name` stands for a file or standard input, and not for a bundled game.
pub fn is_path(name: &str) -> bool {
    name == "-" || name.contains(['/', '\\', '.']) || Path::new(name).is_file()
}

/// All of a file, or of standard input for `-`.
pub fn bytes(path: &str) -> Result<Vec<u8>> {
    let unreadable = |error: io::Error| Error::input(format!("cannot read {path}: {error}"));
    let too_large = || Error::limit(format!("{path} is past the limit of {} MiB", limits::FILE_BYTES >> 20));
    let (reader, size): (Box<dyn Read>, u64) = match path {
        "-" => (Box::new(io::stdin()), 0),
        _ => File::open(path)
            .and_then(|file| file.metadata().map(|about| (Box::new(file) as _, about.len())))
            .map_err(unreadable)?,
    };
    if size > limits::FILE_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    reader.take(limits::FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > limits::FILE_BYTES { Err(too_large()) } else { Ok(bytes) }
}

/// Reads a chain file, with the labels, names and rewards beside it.
pub fn read_chain(path: &str, reading: &Reading) -> Result<Model> {
    let other = match extension(Path::new(path)).as_deref() {
        Some("pm" | "prism" | "nm" | "sm" | "jani") => Some((
            "a model's source",
            "export its states first: prism MODEL -exportmodel chain.all, and give chain.tra",
        )),
        Some("lab" | "sta" | "srew" | "trew" | "rew") => {
            Some(("only a part of a model", "give the .tra file; the others are read with it"))
        }
        Some("toml") => Some(("a game", "ask about it with `race` or `pegs`")),
        _ => None,
    };
    if let Some((what, help)) = other {
        return Err(Error::input(format!("{path} is {what}, not a chain")).help(help));
    }
    parse_chain(path, &bytes(path)?, reading)
}

/// The same, for a file that held `contents`.
pub fn parse_chain(path: &str, contents: &[u8], reading: &Reading) -> Result<Model> {
    formats::read(path, contents, reading, &|beside| Path::new(beside).is_file().then(|| bytes(beside)).transpose())
}

/// The rewards in the file `wanted`, or those of that name in `model`; without either, its only ones.
pub fn read_rewards(model: &Model, wanted: Option<&str>) -> Result<Vec<Fraction>> {
    let names = || Vec::from_iter(model.rewards.iter().map(|(name, _)| name.as_str())).join(", ");
    match (wanted, &model.rewards[..]) {
        (Some(name), known) if known.iter().any(|reward| reward.0 == name) => model.reward(name).map(<[_]>::to_vec),
        (Some(path), known) if known.is_empty() || path.contains(['/', '.']) || Path::new(path).is_file() => {
            model.read_rewards(path, &bytes(path)?)
        }
        (Some(name), _) => model.reward(name).map(<[_]>::to_vec),
        (None, [(_, only)]) => Ok(only.clone()),
        (None, []) => Err(Error::input("the chain has no rewards").help("give a file of them with --rewards")),
        (None, _) => {
            Err(Error::input("the chain has several rewards").help(format!("choose one with --rewards: {}", names())))
        }
    }
}
