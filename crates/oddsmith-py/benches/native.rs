//! The Rust side of `bench/python.py`: `native FILE mean|TURNS REPEATS` asks a race for its exact
//! mean or its chance within so many turns. It prints the best time in seconds, and the answer in hex.

use std::error::Error;
use std::time::{Duration, Instant};

use oddsmith::games::race::{Per, Race};
use oddsmith::{Number, Options, Precision};

fn main() -> Result<(), Box<dyn Error>> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let [file, question, repeats] = &words[..] else {
        eprintln!("bench/python.py runs this benchmark");
        return Ok(());
    };
    let (race, options) = (Race::parse(&std::fs::read_to_string(file)?)?, Options::from(Precision::Exact));
    let turns = (question != "mean").then(|| question.parse()).transpose()?;
    let (mut best, mut answer) = (Duration::MAX, Number::ZERO);
    for _ in 0..repeats.parse::<u32>()? {
        let began = Instant::now();
        let course = race.course(&[race.start()], Per::Turn, &options)?;
        answer = turns.map_or_else(|| course.odds().mean(), |turns| course.odds().within(turns))?;
        best = best.min(began.elapsed());
    }
    let answer = answer.exact().ok_or("the answer is infinite")?;
    println!("{} {:x} {:x}", best.as_secs_f64(), answer.numerator(), answer.denominator());
    Ok(())
}
