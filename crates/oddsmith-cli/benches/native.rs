//! The Rust side of the scripts in `bench/`: `native FILE QUESTION [KEY=VALUE...]`.
//!
//! It prints the least seconds that reading the file took, the same for answering, and the answer if
//! that is one number. The keys are `of` (the question's argument), `precision`, `target`, and `with`
//! or `without` for a shortcut.

use std::collections::HashMap;
use std::hint::black_box;
use std::time::{Duration, Instant};

use oddsmith::formats::Model;
use oddsmith::games::AnyGame;
use oddsmith::games::race::Per;
use oddsmith::{Number, Odds, Options, Precision, Shortcut};
use oddsmith_cli::{Source, read_chain};
use oddsmith_report::draw::{self, Scene};
use oddsmith_report::{Report, ask};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
type Answer = Result<Option<Number>>;

struct Job<'a> {
    question: &'a str,
    keys: HashMap<&'a str, &'a str>,
    options: Options,
}

/// For an answer that is more than one number.
fn several<T>(answer: oddsmith::Result<T>) -> Answer {
    Ok(black_box(answer).map(|_| None)?)
}

impl Job<'_> {
    fn of(&self) -> &str {
        self.keys["of"]
    }

    fn ask_odds(&self, odds: &Odds) -> Answer {
        match self.question {
            "reach" => Ok(Some(odds.reach()?)),
            "mean" => Ok(odds.mean_if_reached()?),
            "variance" => Ok(Some(odds.variance()?)),
            "within" => Ok(Some(odds.within(self.of().parse()?)?)),
            "distribution" => several(odds.distribution(self.of().parse()?)),
            "quantile" => several(odds.quantile(&self.of().parse()?)),
            "shortest" => several(odds.shortest()),
            "mode" => several(odds.mode()),
            "visits" => several(odds.visits()),
            "turns_left" => several(odds.turns_left()),
            "long_run" => several(odds.long_run()),
            other => Err(format!("no question is called {other}").into()),
        }
    }

    fn ask_chain(&self, model: &Model) -> Answer {
        let (starts, options) = (model.starts(), &self.options);
        let target = self.keys.get("target").map(|name| model.states_named(name)).transpose()?;
        let query =
            ask::Query { model, starts: &starts, target: target.as_deref(), rewards: None, is_start_assumed: false };
        let summary = || ask::chain(query, "", &Default::default(), options);
        match self.question {
            "read" => Ok(None),
            "reward" => Ok(Some(query.odds(starts[0], options).reward(&model.rewards[0].1)?)),
            "summary" => several(summary()),
            "plot" => several(draw::svg(Scene::Chain(query), &summary()?, options)),
            "report" => several(draw::html(Scene::Chain(query), &summary()?, options)),
            _ => self.ask_odds(&query.odds(starts[0], options)),
        }
    }

    fn ask_game(&self, game: &AnyGame, text: &str) -> Answer {
        let (inquiry, options) = (&ask::Inquiry::default(), &self.options);
        let summary = |game| -> oddsmith::Result<Report> { ask::game(game, "", inquiry, options) };
        let scene = match game {
            AnyGame::Race(race) => Scene::Race(race, &inquiry.race.setup),
            AnyGame::Pegs(board) => Scene::Pegs(board, &inquiry.pegs),
        };
        match (self.question, game) {
            ("summary", _) => several(summary(game)),
            ("plot", _) => several(draw::svg(scene, &summary(game)?, options)),
            ("report", _) => several(draw::html(scene, &summary(game)?, options)),
            ("worth", _) => several(ask::worth(game, "", inquiry, options)),
            ("sweep", _) => several(ask::sweep(text, "", &[], &self.of().parse()?, inquiry, options)),
            ("compare", _) => {
                let other = AnyGame::parse_with(text, &[self.of().into()])?;
                several(ask::compare([(game, ""), (&other, "")], &[], inquiry, options))
            }
            ("simulate", _) => {
                let trial = ask::Trial { games: Some(self.of().parse()?), seed: 1, rounds: None };
                several(ask::simulate(game, "", inquiry, trial, options))
            }
            ("ahead", AnyGame::Pegs(board)) => Ok(Some(board.ahead_after(self.of().parse()?, options)?)),
            ("drops", AnyGame::Pegs(board)) => several(board.drops(options)),
            (_, AnyGame::Pegs(board)) => several(board.slots(options)),
            ("wins", AnyGame::Race(race)) => several(race.seats(&vec![race.start(); self.of().parse()?], options)),
            ("landings", AnyGame::Race(race)) => {
                several(race.landings(race.start(), options).and_then(|all| Ok((all.ever()?, all.expected()?))))
            }
            (_, AnyGame::Race(race)) => self.ask_odds(&race.course(&[race.start()], Per::Turn, options)?.odds()),
        }
    }

    /// The time at which the file was read, and the answer.
    fn run(&self, path: &str) -> Result<(Instant, Option<Number>)> {
        if !path.ends_with(".toml") {
            let model = read_chain(path, &Default::default())?;
            return Ok((Instant::now(), self.ask_chain(&model)?));
        }
        let text = Source::game(path)?.text;
        let game = AnyGame::parse_with(&text, &[])?;
        Ok((Instant::now(), self.ask_game(&game, &text)?))
    }
}

fn options(keys: &HashMap<&str, &str>) -> Options {
    let precision = match keys.get("precision") {
        Some(&"exact") => Precision::Exact,
        Some(&"approx") => Precision::Approximate,
        _ => Precision::Auto,
    };
    let mut options = Options::from(precision);
    for shortcut in Shortcut::ALL {
        for (key, is_taken) in [("with", true), ("without", false)] {
            if keys.get(key).is_some_and(|names| names.contains(&format!("{shortcut:?}"))) {
                options = options.insisting(shortcut, is_taken);
            }
        }
    }
    options
}

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    // `cargo bench` and `cargo test` run it with no job.
    let [path, question, keys @ ..] = &words[..] else { return Ok(()) };
    let keys = keys.iter().filter_map(|pair| pair.split_once('=')).collect();
    let job = Job { question, options: options(&keys), keys };
    let (first, mut reading, mut asking) = (Instant::now(), Duration::MAX, Duration::MAX);
    loop {
        let began = Instant::now();
        let (read, answer) = job.run(path)?;
        (reading, asking) = (reading.min(read - began), asking.min(read.elapsed()));
        if first.elapsed() > Duration::from_millis(100) {
            let answer = answer.map_or("-".into(), |number| number.to_string());
            println!("{} {} {answer}", reading.as_secs_f64(), asking.as_secs_f64());
            return Ok(());
        }
    }
}
