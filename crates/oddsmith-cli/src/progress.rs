//! A progress bar on a terminal, for work that takes over a second.

use std::io::{IsTerminal, stderr};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use oddsmith::{Options, Precision};

const STEPS: u64 = 1000;

pub struct Progress {
    began: Instant,
    bar: Arc<OnceLock<ProgressBar>>,
}

impl Progress {
    pub fn new() -> Self {
        Self {
            began: Instant::now(),
            bar: Arc::default(),
        }
    }

    /// Options whose work moves the bar.
    pub fn options(&self, precision: Precision) -> Options {
        let options = Options::from(precision);
        let began = self.began;
        let bar = self.bar.clone();
        if !stderr().is_terminal() {
            return options;
        }
        options.watched(move |task, done| {
            if began.elapsed() > Duration::from_secs(1) {
                let bar = bar.get_or_init(|| {
                    let style =
                        ProgressStyle::with_template("{spinner} {msg:20} {bar:40} {elapsed}");
                    ProgressBar::new(STEPS)
                        .with_style(style.expect("the template is valid"))
                        .with_elapsed(began.elapsed())
                });
                bar.set_message(task.to_owned());
                bar.set_position((done * STEPS as f64) as u64);
            }
            true
        })
    }

    /// Takes the bar away, before anything else is written.
    pub fn clear(&self) {
        self.bar
            .get()
            .into_iter()
            .for_each(ProgressBar::finish_and_clear);
    }
}
