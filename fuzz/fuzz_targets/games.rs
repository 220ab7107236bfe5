//! Race and peg files, with settings after a NUL. Whatever is read is also asked about.
#![no_main]

use oddsmith::Options;
use oddsmith::games::AnyGame;
use oddsmith_report::ask;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut parts = text.split('\0');
    let (file, settings) = (parts.next().unwrap_or_default(), Vec::from_iter(parts.map(String::from)));
    let Ok(game) = AnyGame::parse_with(file, &settings) else { return };
    let is_small = match &game {
        AnyGame::Race(race) => race.track().squares() <= 128,
        AnyGame::Pegs(board) => board.rows() * board.slot_count() <= 2000,
    };
    if is_small && let Ok(report) = ask::game(&game, "", &Default::default(), &Options::default().work_limit(5e6)) {
        oddsmith_report::write::json(&report, &mut Vec::new()).unwrap();
    }
});
