//! Numbers and sweeps. A number must lie between its own roundings.
#![no_main]

use libfuzzer_sys::Corpus;
use oddsmith::{Fraction, Rounding};
use oddsmith_ask::Sweep;

libfuzzer_sys::fuzz_target!(|text: &str| -> Corpus {
    if let Ok(number) = text.parse::<Fraction>() {
        let [low, high] = [Rounding::Down, Rounding::Up]
            .map(|way| number.to_digits(5, way).to_string().parse::<Fraction>());
        assert!(low.is_err() || low.is_ok_and(|low| low <= number));
        assert!(high.is_err() || high.is_ok_and(|high| high >= number));
    }
    // Long sweeps are slow, so they are not built on.
    if text
        .parse::<Sweep>()
        .is_ok_and(|sweep| sweep.values.len() > 20)
    {
        Corpus::Reject
    } else {
        Corpus::Keep
    }
});
