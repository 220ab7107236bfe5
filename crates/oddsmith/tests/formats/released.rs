//! Files that version 0.1.0 exported, and one of its games. They are never written anew.

use oddsmith::Options;
use oddsmith::games::race::{Per, Race};

use super::*;

fn fixture(name: &str) -> Option<Vec<u8>> {
    std::fs::read(format!(
        "{}/tests/formats/fixtures/version-1/{name}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .ok()
}

fn exports(stem: &str) -> [Model; 3] {
    ["csv", "drn", "tra"].map(|extension| {
        let name = format!("{stem}.{extension}");
        read(
            &name,
            &fixture(&name).unwrap(),
            &Reading::default(),
            &|path| Ok(fixture(path)),
        )
        .unwrap()
    })
}

#[test]
fn a_game_and_its_exports_open() {
    let race =
        Race::parse_with(str::from_utf8(&fixture("walk.toml").unwrap()).unwrap(), &[]).unwrap();
    let game = race
        .course(&[0], Per::Turn, &Options::default())
        .unwrap()
        .model();
    let [csv, drn, tra] = exports("walk");
    for walk in [&game, &csv, &drn, &tra] {
        assert_eq!(
            transitions(walk),
            "0>1 missing 1 1/3; 0>2 1/3; 0>3 1/3; 1 missing 1>1 1; 1>2 1/3; 1>3 2/3; 2>3 1"
        );
        assert_eq!(walk.name(walk.starts()[0]), "0");
    }
    for walk in [drn, tra] {
        assert_eq!(
            walk.states_named("finish").unwrap(),
            walk.states_named("3").unwrap()
        );
    }
}

#[test]
fn names_that_look_like_slips_or_headings_open_with_their_rewards() {
    for chain in exports("names") {
        assert_eq!(
            transitions(&chain),
            "Origin>Origin 1/3; Origin>Total 2/3; Total>a, b 1/2; Total>origin 1/2"
        );
        assert_eq!(shown(chain.reward("cost").unwrap()), "-3/2 1250 0 0");
        assert!(chain.notes.is_empty());
    }
}
