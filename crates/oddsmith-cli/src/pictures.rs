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
        self.plot.iter().chain(&self.report).try_for_each(|path| check_folder(path))?;
        let (report, mut files) = (ask(options)?, Vec::new());
        if let Some(path) = &self.plot {
            let bytes = match has_extension(path, "png") {
                true => draw::png(scene, &report, options)?,
                false => draw::svg(scene, &report, options)?.into(),
            };
            files.push((path.clone(), bytes));
        }
        if let Some(path) = &self.report {
            files.push((path.clone(), draw::html(scene, &report, options)?.into()));
        }
        save(&files).map(|()| report)
    }
}
