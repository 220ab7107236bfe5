//! A loaded script, and the call that plays one game of it.

use std::sync::{Arc, OnceLock};

use oddsmith::{ErrorKind, Fraction, Number, Options, Result};
use oddsmith_script::{Results, Script, limits};

use super::memo::Memo;
use crate::{Setup, Source};

#[derive(Debug)]
pub(super) struct LoadedScript {
    source: Source,
    /// For a setup that has none.
    call: Option<String>,
    settings: Vec<String>,
    /// By the call and the most states.
    calls: Memo<(Option<String>, Option<u64>), ScriptSituation>,
}

/// A script with its call.
#[derive(Clone, Debug)]
pub struct ScriptSituation {
    pub script: Arc<Script>,
    results: Arc<OnceLock<Results>>,
}

impl LoadedScript {
    pub fn new(source: &Source, call: Option<String>, settings: &[String]) -> Self {
        Self {
            source: source.clone(),
            call,
            settings: settings.to_vec(),
            calls: Memo::default(),
        }
    }

    pub fn at(&self, setup: &Setup) -> Result<ScriptSituation> {
        self.calls.get((setup.call.clone(), setup.max_states), || {
            let Source { name, text } = &self.source;
            let script = Script::new(
                name,
                text,
                setup.call.as_deref().or(self.call.as_deref()),
                &self.settings,
            )?;
            let script = script.allowing(setup.max_states.unwrap_or(limits::STATES));
            Ok(ScriptSituation {
                script: script.into(),
                results: Arc::default(),
            })
        })
    }
}

impl ScriptSituation {
    pub fn results(&self, options: &Options) -> Result<&Results> {
        if let Some(results) = self.results.get() {
            return Ok(results);
        }
        let results = self.script.explore(options)?;
        Ok(self.results.get_or_init(|| results))
    }

    /// What `figure` gives if the game is sure to end. Otherwise there is no such thing.
    pub fn if_sure(
        &self,
        figure: fn(&Results, &Options) -> Result<Option<Number>>,
        options: &Options,
    ) -> Result<Number> {
        let results = self.results(options)?;
        let figure = results
            .odds(options)
            .is_sure()?
            .then(|| figure(results, options));
        Ok(figure.transpose()?.flatten().unwrap_or(Number::Unknown))
    }

    pub fn at_most(&self, bound: &Fraction, options: &Options) -> Result<Number> {
        match self.results(options) {
            Err(error) if error.kind() == ErrorKind::Limit => self
                .script
                .at_most_growing(bound, options)
                .unwrap_or(Err(error)),
            results => results?.at_most(bound, options),
        }
    }

    /// What is called, and once it has been explored, what its states are.
    pub fn rules(&self) -> Vec<String> {
        let settings = String::from_iter(
            self.script
                .settings()
                .map(|setting| format!(", with `{setting}`")),
        );
        let call = format!("One game is `{}`{settings}.", self.script.call());
        [call]
            .into_iter()
            .chain(self.results.get().into_iter().flat_map(Results::rules))
            .collect()
    }
}
