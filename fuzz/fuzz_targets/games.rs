//! Race and peg files, with a setting after each NUL. Large boards are slow, so they are not built
//! on.
#![no_main]

use libfuzzer_sys::Corpus;
use oddsmith::games::AnyGame;

libfuzzer_sys::fuzz_target!(|text: &str| -> Corpus {
    let mut parts = text.split('\0');
    let file = parts.next().unwrap_or_default();
    let settings = Vec::from_iter(parts.map(String::from));
    match AnyGame::parse_with(file, &settings) {
        Ok(AnyGame::Race(race)) if race.track().squares() <= 128 => {
            _ = (race.describe(), race.specials())
        }
        Ok(AnyGame::Pegs(board)) if board.rows() <= 128 => {}
        Ok(_) => return Corpus::Reject,
        Err(error) => _ = error.to_string(),
    }
    Corpus::Keep
});
