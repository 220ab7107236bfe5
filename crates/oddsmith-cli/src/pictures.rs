//! `--plot` and `--report`: files that appear whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use oddsmith::{Error, Options, Result};
use oddsmith_report::Report;
use oddsmith_report::draw::{self, Scene};

#[derive(Args)]
#[command(next_help_heading = "Pictures")]
pub struct Pictures {
    /// Draw the main picture
    #[arg(long, value_name = "FILE.svg|png", value_parser = ending_in(&["svg", "png"]))]
    plot: Option<PathBuf>,
    /// Write one page with the rules, the answers and all pictures
    #[arg(long, value_name = "FILE.html", value_parser = ending_in(&["html", "htm"]))]
    report: Option<PathBuf>,
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn ending_in(extensions: &'static [&str]) -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match extensions.iter().any(|wanted| has_extension(&path, wanted)) {
        true => Ok(path),
        false => Err(format!("the name must end in .{}", extensions.join(" or ."))),
    })
}

impl Pictures {
    /// Gets a report from `ask`, and writes the files that are wanted of it and of `scene`.
    pub fn of(&self, scene: Scene, options: &Options, ask: impl FnOnce(&Options) -> Result<Report>) -> Result<Report> {
        // A mistyped folder should not cost a long computation.
        for path in self.plot.iter().chain(&self.report) {
            fs::metadata(folder(path)).map_err(|error| unwritable(path, &error))?;
        }
        let report = ask(options)?;
        let plot = self.plot.iter().map(|path| match has_extension(path, "png") {
            true => Ok((path, draw::png(scene, &report, options)?)),
            false => Ok((path, draw::svg(scene, &report, options)?.into_bytes())),
        });
        let page = self.report.iter().map(|path| Ok((path, draw::html(scene, &report, options)?.into_bytes())));
        // No file is opened until all the work is done, so an interruption leaves nothing behind.
        for (path, bytes) in plot.chain(page).collect::<Result<Vec<_>>>()? {
            replace(path, &bytes).map_err(|error| unwritable(path, &error))?;
        }
        Ok(report)
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Error {
    Error::input(format!("cannot write {}: {error}", path.display()))
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes a draft beside the file, and renames it once it is complete.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A link stays a link, and a pipe or a device is not replaced by a file.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, bytes);
    }
    // Opened like any new file, since a temporary one would be readable by its owner alone.
    let mut draft =
        tempfile::Builder::new().prefix(".oddsmith").make_in(folder(&path), |draft| fs::File::create_new(draft))?;
    let file = draft.as_file_mut();
    old.into_iter().try_for_each(|old| file.set_permissions(old.permissions()))?;
    file.write_all(bytes)?;
    file.sync_all()?;
    draft.persist(path).map(drop).map_err(|failure| failure.error)
}
