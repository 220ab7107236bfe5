//! Race and peg files, with a setting after each NUL.
#![no_main]

use oddsmith::games::AnyGame;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut parts = text.split('\0');
    let (file, settings) = (parts.next().unwrap_or_default(), Vec::from_iter(parts.map(String::from)));
    match AnyGame::parse_with(file, &settings) {
        Ok(AnyGame::Race(race)) if race.track().squares() <= 128 => _ = (race.describe(), race.specials()),
        Ok(_) => {}
        Err(error) => _ = error.to_string(),
    }
});
