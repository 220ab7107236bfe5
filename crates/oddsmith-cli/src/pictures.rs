//! `--plot` and `--report`.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PathBufValueParser, TypedValueParser};
use oddsmith::{Options, Result};
use oddsmith_ask::figures::{Extent, Figures};
use oddsmith_ask::files::extension;
use oddsmith_ask::{Job, Report, Request};
use oddsmith_report::draw;

use crate::flags::wording;
use crate::save::{check_folder, save};

#[derive(Args, Default)]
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
    PathBufValueParser::new().try_map(|path| {
        match extensions.iter().any(|wanted| has_extension(&path, wanted)) {
            true => Ok(path),
            false => Err(format!(
                "the name must end in .{}",
                extensions.join(" or .")
            )),
        }
    })
}

impl Pictures {
    /// Answers `request`, and writes the files that are wanted of the answers.
    pub fn of(&self, job: Job, request: &Request, options: &Options) -> Result<Report> {
        self.plot
            .iter()
            .chain(&self.report)
            .try_for_each(|path| check_folder(path))?;
        let report = job.report(request, options)?;
        let figures = |extent| Figures::of(job, &request.setup, &report, extent, options);
        let mut files = Vec::new();
        if let Some(path) = &self.plot {
            let figures = figures(Extent::Main)?;
            let bytes = if has_extension(path, "png") {
                draw::png(&figures)?
            } else {
                draw::svg(&figures).into()
            };
            files.push((path.clone(), bytes));
        }
        if let Some(path) = &self.report {
            files.push((
                path.clone(),
                draw::html(&report, &figures(Extent::All)?, wording).into(),
            ));
        }
        save(&files).map(|()| report)
    }
}
