//! `--plot` and `--report`.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use oddsmith::{Options, Result};
use oddsmith_report::Report;
use oddsmith_report::draw::{self, Scene};

use crate::files::extension;
use crate::save::{check_folder, save};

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
    extension(path).is_some_and(|extension| extension == wanted)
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
            check_folder(path)?;
        }
        let report = ask(options)?;
        let plot = self.plot.iter().map(|path| match has_extension(path, "png") {
            true => Ok((path, draw::png(scene, &report, options)?)),
            false => Ok((path, draw::svg(scene, &report, options)?.into_bytes())),
        });
        let page = self.report.iter().map(|path| Ok((path, draw::html(scene, &report, options)?.into_bytes())));
        // No file is opened until all the work is done, so an interruption leaves nothing behind.
        for (path, bytes) in plot.chain(page).collect::<Result<Vec<_>>>()? {
            save(path, &bytes)?;
        }
        Ok(report)
    }
}
