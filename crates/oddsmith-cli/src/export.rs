//! The `export` command.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use oddsmith::formats::{self, Export, Model, Reading};
use oddsmith::games::race::Per;
use oddsmith::games::{AnyGame, pegs};
use oddsmith::{Error, Options, Result};
use oddsmith_report::ask::{Inquiry, Setup};

use crate::arguments::{Format, Game};
use crate::files::{Source, bytes, extension, is_path, parse_chain, read_chain};
use crate::save::{check_folder, save};
use crate::{Failure, tell};

/// The format that is asked for, or else the one that the name of the `output` stands for.
pub fn format(asked: Option<Format>, exact: bool, output: Option<&Path>) -> Result<Export> {
    output.into_iter().try_for_each(check_folder)?;
    let format = match (asked, output.and_then(extension)) {
        (Some(format), _) => format,
        (None, None) => Format::Csv,
        (None, Some(extension)) => Format::from_str(&extension, true).map_err(|_| {
            Error::input(format!("`.{extension}` names no format"))
                .help("use .csv, .tra, .drn or .dot, or give --format")
        })?,
    };
    Ok(match format {
        Format::Csv => Export::Csv,
        Format::Prism if exact => Export::ExactPrism,
        Format::Prism => Export::Prism,
        Format::Drn => Export::Drn,
        Format::Dot => Export::Dot,
    })
}

/// The chain of a game, or of a chain file. Where the name does not tell which it is, the content does.
pub fn model(game: &Game, inquiry: &Inquiry, reading: &Reading, options: &Options) -> Result<Model> {
    let (name, has_settings) = (&game.name, !game.set.is_empty());
    let source = match extension(Path::new(name)).as_deref() {
        None | Some("txt") if is_path(name) => {
            let contents = bytes(name)?;
            if !is_game(&formats::decode(&contents)) {
                return of_chain(has_settings, inquiry, || parse_chain(name, &contents, reading));
            }
            Source::decode(name, contents)
        }
        None | Some("toml") => Source::game(name)?,
        Some(_) => return of_chain(has_settings, inquiry, || read_chain(name, reading)),
    };
    if *reading != Reading::default() {
        return Err(Error::input("a flag for chain files was given, but this is a game"));
    }
    of_game(&source.parse(|text| AnyGame::parse_with(text, &game.set))?, inquiry, options)
}

/// Whether `text` is blank, or starts with a drawing or with `key =`.
fn is_game(text: &str) -> bool {
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    let is_key = |key: &str| !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || "._\"'".contains(c));
    lines.find(|line| !line.is_empty() && !line.starts_with('#')).is_none_or(|line| match line.split_once('=') {
        Some((key, _)) => is_key(key.trim_end()),
        // A matrix may start with `.5`.
        None => pegs::starts_with_mark(line) && !line.contains(|c: char| c.is_ascii_digit()),
    })
}

fn of_chain(has_settings: bool, inquiry: &Inquiry, read: impl FnOnce() -> Result<Model>) -> Result<Model> {
    let Setup { players, start, per } = &inquiry.race.setup;
    if has_settings || inquiry.pegs.drop.is_some() || players.is_some() || *per != Per::Turn {
        return Err(Error::input("a flag for games was given, but this is a chain"));
    }
    let mut model = read()?;
    if !start.is_empty() {
        let starts = model.starts_listed(&start.join(","))?;
        model.labels.retain(|(label, _)| label != "init");
        model.labels.insert(0, ("init".into(), starts));
    }
    Ok(model)
}

fn of_game(game: &AnyGame, inquiry: &Inquiry, options: &Options) -> Result<Model> {
    inquiry.check(game)?;
    let setup = &inquiry.race.setup;
    match game {
        AnyGame::Pegs(board) => inquiry.pegs.dropped(board)?.model(options),
        AnyGame::Race(race) => match (&setup.starts(race, 1)?[..], setup.per) {
            (alone @ [_], per) => Ok(race.course(alone, per, options)?.model()),
            (several, Per::Turn) => race.joint_model(several, options),
            (_, Per::Roll) => Err(Error::input("the chain of several players is counted in turns only")),
        },
    }
}

/// Writes the model's files at and beside `path`, or else the first of them to `out`.
pub fn write(
    model: &Model,
    format: Export,
    path: Option<&Path>,
    out: &mut dyn Write,
) -> std::result::Result<(), Failure> {
    let files = formats::export(model, format);
    model.notes.iter().for_each(|note| tell("note", note));
    let Some(path) = path else {
        if files.len() > 1 {
            tell("note", "these are the transitions alone; --output FILE.tra also writes the labels beside them");
        }
        return Ok(out.write_all(files[0].1.as_bytes())?);
    };
    let sides = Vec::from_iter(files[1..].iter().map(|(extension, _)| path.with_extension(extension)));
    if matches!(format, Export::Prism | Export::ExactPrism) {
        check_sides(path, &sides)?;
    }
    let paths = [path.into()].into_iter().chain(sides);
    Ok(save(&Vec::from_iter(paths.zip(files.into_iter().map(|(_, text)| text.into()))))?)
}

/// Refuses a place from which a PRISM model with these `sides` would not be read back as it is.
fn check_sides(path: &Path, sides: &[PathBuf]) -> Result<()> {
    if sides.iter().any(|side| side == path) {
        let error = Error::input(format!("{} is the name of one of the model's side files", path.display()));
        return Err(error.help("end the name in .tra"));
    }
    let is_new = |side: &str| sides.iter().any(|new| new == Path::new(side));
    let exists = |side: &str| Ok((is_new(side) || Path::new(side).exists()).then_some(()));
    let read = formats::side_files(&path.to_string_lossy(), exists)?;
    read.into_iter().map(|side| side.path).find(|side| !is_new(side)).map_or(Ok(()), |old| {
        let error = Error::input(format!("{old} would be read as a part of the new model"));
        Err(error.help("move it away, or choose another name"))
    })
}
