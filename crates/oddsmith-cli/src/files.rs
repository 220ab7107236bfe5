//! Finds and reads what the user names.

use std::fs::File;
use std::io::{self, Read, Write};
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
        let text = String::from_utf8(bytes(path)?).unwrap_or_else(|other| formats::decode(other.as_bytes()).into());
        Ok(Self { name: if path == "-" { "standard input" } else { path }.into(), text })
    }

    /// The same, or the bundled game of that name if there is no such file.
    pub fn game(name: &str) -> Result<Self> {
        if name == "-" || name.contains(['/', '\\', '.']) || Path::new(name).is_file() {
            return Self::file(name);
        }
        Ok(Self { name: name.into(), text: games::bundled(name)?.into() })
    }

    /// Reads the text with `parse`, whose errors are about this file.
    pub fn parse<T>(&self, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        parse(&self.text).map_err(|error| error.in_file(&self.name))
    }
}

fn bytes(path: &str) -> Result<Vec<u8>> {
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
    formats::read(path, &bytes(path)?, reading, &|beside| {
        Path::new(beside).is_file().then(|| bytes(beside)).transpose()
    })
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

/// Writes a file, which takes the place of any old one only when it is complete.
pub fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut draft = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
        draft.write_all(bytes)?;
        draft.persist(path).map(drop).map_err(io::Error::from)
    };
    write().map_err(|error| Error::input(format!("cannot write {}: {error}", path.display())))
}
