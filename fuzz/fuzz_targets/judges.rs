//! The input of both contest problems.
#![no_main]

use oddsmith::Options;
use oddsmith::games::judge::{Zero, poj1189, poj1644};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let options = Options::default().work_limit(1e5);
    _ = (
        poj1189(text, Zero::Unreduced, &options),
        poj1644(text, &options),
    );
});
