//! Numbers and sweeps. A number must lie between its own roundings.
#![no_main]

use oddsmith::{Fraction, Rounding};

libfuzzer_sys::fuzz_target!(|text: &str| {
    _ = text.parse::<oddsmith_report::ask::Sweep>();
    if let Ok(number) = text.parse::<Fraction>() {
        let [low, high] =
            [Rounding::Down, Rounding::Up].map(|way| number.to_digits(5, way).to_string().parse::<Fraction>());
        assert!(low.is_err() || low.is_ok_and(|low| low <= number));
        assert!(high.is_err() || high.is_ok_and(|high| high >= number));
    }
});
