//! Every chain format. The first byte picks the extensions and the second the flags. What follows a
//! line of `---` is a file beside the main one. Whatever is read must survive an export.
#![no_main]

use oddsmith::formats::{self, Export, Layout, Model, Reading};
use oddsmith::unless_too_large;

const MAIN: [&str; 8] = [
    "-", "a.tra", "a.csv", "a.tsv", "a.txt", "a.json", "a.mtx", "a.drn",
];
const BESIDE: [&str; 9] = [
    "a.lab",
    "a.sta",
    "a.srew",
    "a.trew",
    "a.state.rew",
    "a.trans.rew",
    "r.csv",
    "list",
    "a1.trew",
];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let &[names, flags, ref files @ ..] = input else {
        return;
    };
    let name = MAIN[usize::from(names % 8)];
    let other = BESIDE[usize::from(names / 8 % 9)];
    let (main, beside) = match memchr::memmem::find(files, b"\n---\n") {
        Some(end) => (&files[..end], Some(&files[end + 5..])),
        None => (files, None),
    };
    let reading = Reading {
        by_column: flags & 1 != 0,
        sum_repeats: flags & 2 != 0,
        layout: [Layout::Edges, Layout::Matrix]
            .get(usize::from(!flags / 4 % 4))
            .copied(),
        normalize: flags & 64 != 0,
        sheet: None,
    };
    let find = |path: &str| Ok(beside.filter(|_| path == other).map(<[u8]>::to_vec));
    let Ok(model) = formats::read(name, main, &reading, &find) else {
        return;
    };
    match beside {
        _ if model.chain.states() > 100 => {}
        Some(list) if other == "list" => _ = model.states_listed(&formats::decode(list)),
        Some(rewards) if other == "r.csv" => _ = model.read_rewards(other, rewards),
        _ => export(
            &model,
            [Export::Drn, Export::Csv, Export::ExactPrism, Export::Dot]
                [usize::from(flags / 16 % 4)],
        ),
    }
});

fn export(model: &Model, format: Export) {
    let files = formats::export(model, format);
    if format == Export::Dot {
        return;
    }
    let find = |path: &str| {
        Ok(files
            .iter()
            .find(|file| file.0 == &path[2..])
            .map(|file| file.1.clone().into()))
    };
    let copy = formats::read(
        &format!("a.{}", files[0].0),
        files[0].1.as_bytes(),
        &Reading::default(),
        &find,
    );
    if let Some(copy) = unless_too_large(copy).unwrap() {
        assert_eq!(rows(&copy), rows(model));
    }
}

/// The chances of each state that moves, in an order that does not depend on how states are
/// numbered.
fn rows(model: &Model) -> Vec<Vec<oddsmith::Fraction>> {
    fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
        let mut items = Vec::from_iter(items);
        items.sort();
        items
    }
    let moving = (0..model.chain.states()).filter(|&state| !model.chain.absorbs(state));
    sorted(moving.map(|state| {
        sorted(
            model
                .chain
                .chances(state)
                .into_iter()
                .map(|(_, chance)| chance),
        )
    }))
}
