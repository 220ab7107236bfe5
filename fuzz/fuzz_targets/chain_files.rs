//! Every chain format. The first byte picks the extension and the flags, and what follows a 0xFF
//! stands for each file beside the main one.
#![no_main]

use oddsmith::formats::{self, Export, Reading};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, files)) = input.split_first() else { return };
    let mut files = files.split(|&byte| byte == 0xFF);
    let (main, beside) = (files.next().unwrap_or_default(), files.next());
    let name = ["-", "a.csv", "a.tsv", "a.txt", "a.json", "a.mtx", "a.tra", "a.drn"][usize::from(choice % 8)];
    let wanted =
        ["a.lab", "a.sta", "a.srew", "a.trew", "a.state.rew", "a.trans.rew", "", ""][usize::from(choice / 8 % 8)];
    let reading = Reading { by_column: choice & 64 != 0, sum_repeats: choice & 128 != 0, ..Reading::default() };
    let find = |path: &str| Ok(beside.filter(|_| path == wanted).map(<[u8]>::to_vec));
    let Ok(model) = formats::read(name, main, &reading, &find) else { return };
    if model.chain.states() < 1000 {
        _ = model.read_rewards("rewards.csv", beside.unwrap_or_default());
        _ = model.states_listed(&formats::decode(beside.unwrap_or_default()));
        _ = model.chain.odds().options(oddsmith::Options::default().work_limit(5e6)).mean();
        _ = [Export::Csv, Export::Prism, Export::Drn, Export::Dot].map(|format| formats::export(&model, format));
    }
});
