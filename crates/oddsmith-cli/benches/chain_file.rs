//! `chain_file PATH [TARGET reach|mean|reward]` prints the seconds that it takes to read a chain file and
//! answer exactly, without start-up, and then the answer. `bench/compare.py` runs it.

use std::time::{Duration, Instant};

use oddsmith::{Precision, Result};

fn answer(path: &str, question: &[String]) -> Result<String> {
    let model = oddsmith_cli::read_chain(path, &Default::default())?;
    let [target, kind] = question else { return Ok(format!("{} states", model.chain.states())) };
    let odds =
        model.chain.odds().start(model.starts()[0]).target(model.states_named(target)?).options(Precision::Exact);
    let answer = match kind.as_str() {
        "reward" => odds.reward(&model.rewards[0].1),
        "mean" => odds.mean(),
        _ => odds.reach(),
    };
    answer.map(|number| number.to_string())
}

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    let Some((path, question)) = words.split_first() else { return Ok(()) };
    let (began, mut best) = (Instant::now(), Duration::MAX);
    for run in 1.. {
        let start = Instant::now();
        let answer = answer(path, question)?;
        best = best.min(start.elapsed());
        if run == 20 || (run > 2 && began.elapsed().as_secs() > 0) {
            println!("{} {answer}", best.as_secs_f64());
            break;
        }
    }
    Ok(())
}
