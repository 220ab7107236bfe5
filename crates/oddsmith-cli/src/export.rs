//! The `export` command.

use std::io::Write;
use std::path::Path;

use clap::ValueEnum;
use oddsmith::formats::{self, Export, Model, Reading};
use oddsmith::games::AnyGame;
use oddsmith::{Error, Options, Result};
use oddsmith_report::ask::Inquiry;

use crate::arguments::{Format, Game};
use crate::files::{Source, read_chain, replace};
use crate::{Failure, tell};

fn extension(path: &Path) -> Option<String> {
    path.extension().map(|extension| extension.to_string_lossy().to_lowercase())
}

/// The chain of a game, or of a chain file.
pub fn model(game: &Game, inquiry: &Inquiry, reading: &Reading, options: &Options) -> Result<Model> {
    let is_game = match extension(Path::new(&game.name)).as_deref() {
        None | Some("toml") => true,
        Some("txt") => {
            Source::file(&game.name)?.text.trim_start_matches('\u{feff}').trim_start().starts_with(['*', '.'])
        }
        Some(_) => !game.set.is_empty(),
    };
    if !is_game {
        return read_chain(&game.name, reading);
    }
    match game.read(AnyGame::parse_with)?.0 {
        AnyGame::Pegs(board) => inquiry.pegs.dropped(&board)?.model(options),
        AnyGame::Race(race) => match inquiry.race.setup.starts(&race, 1)?[..] {
            [start] => Ok(race.course(&[start], inquiry.race.setup.per, options)?.model()),
            _ => Err(Error::input("only the chain of one player can be exported")),
        },
    }
}

pub fn write(
    model: &Model,
    format: Option<Format>,
    path: Option<&Path>,
    out: &mut dyn Write,
) -> std::result::Result<(), Failure> {
    let by_name = path.and_then(extension).map(|extension| {
        let unknown = |_| {
            Error::input(format!("`.{extension}` names no format"))
                .help("use .csv, .tra, .drn or .dot, or give --format")
        };
        Format::from_str(&extension, true).map_err(unknown)
    });
    let files = formats::export(
        model,
        match format.map(Ok).or(by_name).unwrap_or(Ok(Format::Csv))? {
            Format::Csv => Export::Csv,
            Format::Prism => Export::Prism,
            Format::Drn => Export::Drn,
            Format::Dot => Export::Dot,
        },
    );
    model.notes.iter().for_each(|note| tell("note", note));
    let Some(path) = path else {
        if files.len() > 1 {
            tell("note", "these are the transitions alone; --output FILE.tra also writes the labels beside them");
        }
        return Ok(out.write_all(files[0].1.as_bytes())?);
    };
    for (index, (extension, text)) in files.iter().enumerate() {
        replace(&if index == 0 { path.into() } else { path.with_extension(extension) }, text.as_bytes())?;
    }
    Ok(())
}
