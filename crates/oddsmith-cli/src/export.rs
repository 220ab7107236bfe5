//! The `export` command.

use std::io::Write;
use std::path::Path;

use clap::ValueEnum;
use oddsmith::formats::{self, Export, Model, Reading};
use oddsmith::games::{AnyGame, pegs};
use oddsmith::{Error, Options, Result};
use oddsmith_report::ask::{Inquiry, Setup};

use crate::arguments::{Format, Game};
use crate::files::{Source, extension, read_chain};
use crate::save::save;
use crate::{Failure, tell};

/// The chain of a game, or of a chain file.
pub fn model(game: &Game, inquiry: &Inquiry, reading: &Reading, options: &Options) -> Result<Model> {
    let is_game = match extension(Path::new(&game.name)).as_deref() {
        None | Some("toml") => true,
        Some("txt") => pegs::starts_with_mark(&Source::file(&game.name)?.text),
        Some(_) => false,
    };
    let setup = &inquiry.race.setup;
    if !is_game {
        let others = Setup { start: Vec::new(), ..setup.clone() };
        if !game.set.is_empty() || inquiry.pegs.drop.is_some() || others != Setup::default() {
            return Err(Error::input("a flag for games was given, but this is a chain"));
        }
        let mut model = read_chain(&game.name, reading)?;
        if !setup.start.is_empty() {
            let starts = model.starts_listed(&setup.start.join(","))?;
            model.labels.retain(|(label, _)| label != "init");
            model.labels.insert(0, ("init".into(), starts));
        }
        return Ok(model);
    }
    if reading.layout.is_some() || reading.by_column || reading.sum_repeats || reading.sheet.is_some() {
        return Err(Error::input("a flag for chain files was given, but this is a game"));
    }
    let (game, _) = game.read(AnyGame::parse_with)?;
    inquiry.check(&game)?;
    match game {
        AnyGame::Pegs(board) => inquiry.pegs.dropped(&board)?.model(options),
        AnyGame::Race(race) => match &setup.starts(&race, 1)?[..] {
            alone @ [_] => Ok(race.course(alone, setup.per, options)?.model()),
            several => race.joint_model(several, options),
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
    // A side file of an earlier model would be read as a part of this one.
    let sides = formats::side_files(&path.to_string_lossy()).into_iter().filter(|_| files[0].0 == "tra");
    let mut kept = sides.filter(|(kind, _)| files.iter().all(|file| file.0 != *kind)).flat_map(|(_, paths)| paths);
    if let Some(stale) = kept.find(|path| Path::new(path).exists()) {
        let error = Error::input(format!("{stale} would be read as a part of the new model"));
        return Err(error.help("move it away, or choose another name").into());
    }
    let place = |index: usize, extension: &str| if index == 0 { path.into() } else { path.with_extension(extension) };
    let files = files.into_iter().enumerate().map(|(index, (extension, text))| (place(index, extension), text.into()));
    Ok(save(&Vec::from_iter(files))?)
}
