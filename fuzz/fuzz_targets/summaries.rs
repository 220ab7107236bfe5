//! The summary of any small game. Solving is far slower than reading, so it has a target of its
//! own.
#![no_main]

use libfuzzer_sys::Corpus;
use oddsmith::games::AnyGame;
use oddsmith::{Hint, Options};
use oddsmith_ask::{Job, Subject};
use oddsmith_report::write;

libfuzzer_sys::fuzz_target!(|text: &str| -> Corpus {
    let is_small = |game: &AnyGame| match game {
        AnyGame::Race(race) => race.track().squares() <= 41,
        AnyGame::Pegs(board) => board.rows() * board.slot_count() <= 400,
    };
    let Some(game) = AnyGame::parse_with(text, &[]).ok().filter(is_small) else {
        return Corpus::Reject;
    };
    if let Ok(report) = Job::One(&Subject::new("", game))
        .report(&Default::default(), &Options::default().work_limit(1e6))
    {
        write::json(&report, Hint::in_rust, &mut Vec::new()).unwrap();
    }
    Corpus::Keep
});
