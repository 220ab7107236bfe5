//! Running out of memory is an error like any other.

use std::process::Output;

use crate::{answer, run};

const HUGE: &str = "race chutes-and-ladders --set finish=1999999 --set roll=d30 --mean";

fn assert_out_of_memory(done: &Output, words: &str) {
    let said = String::from_utf8_lossy(&done.stderr);
    assert_eq!(done.status.code(), Some(1), "{said}");
    assert!(
        said.starts_with("error: ") && said.contains("needs about"),
        "{said}"
    );
    assert!(said.contains(words), "{said}");
}

#[test]
fn a_job_is_held_to_its_budget() {
    let done = run(&format!("{HUGE} --memory 200MB"), "");
    assert_out_of_memory(&done, "budget of 200 MB");
    assert_out_of_memory(&done, "--memory");
    let mean = answer("race hi-ho-cherry-o --mean --exact --memory 200MB", "");
    assert!(mean.contains("494813746/31313403"));
}

#[test]
fn a_step_that_never_asks_is_held_to_it_too() {
    let done = run("chain - --memory 64MB", " ".repeat(100_000_000));
    assert_out_of_memory(&done, "budget of 64 MB");
}

#[test]
fn a_budget_needs_a_unit() {
    assert_eq!(run("race goose --memory 8", "").status.code(), Some(2));
}

#[test]
#[cfg(target_os = "linux")]
fn no_budget_goes_past_the_address_space() {
    for flag in ["", "--memory 100GB"] {
        let done = std::process::Command::new("sh")
            .arg("-c")
            .arg(format!("ulimit -v 400000; exec \"$0\" {HUGE} {flag}"))
            .arg(env!("CARGO_BIN_EXE_oddsmith"))
            .output()
            .unwrap();
        assert_out_of_memory(&done, "budget of 368 MB");
    }
}
