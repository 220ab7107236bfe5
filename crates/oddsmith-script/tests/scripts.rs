//! Textbook answers through the Rust interface. The Python tests compare scripts with CPython.

use oddsmith::{ErrorKind, Fraction, Number, Options, Precision};
use oddsmith_script::{BUNDLED, Results, Script};

fn explore(body: &str) -> oddsmith::Result<Results> {
    let lines = String::from_iter(body.lines().map(|line| format!("    {line}\n")));
    let text = format!("import random\ndef game():\n{lines}");
    Script::new("game.py", &text, None, &[])?
        .allowing(30_000)
        .explore(&Options::default())
}

fn holds(number: &Number, truth: &Fraction) -> bool {
    let (low, high) = number.bounds().unwrap();
    (low..=high).contains(&truth) && (high - low).to_f64() <= 1e-9 * truth.abs().to_f64()
}

#[test]
fn a_fair_ruin_has_its_textbook_length() {
    // From k of n, the mean is k(n - k), and the variance that times (k² + (n - k)² - 2)/3.
    let ruin = "purse, bets = 30, 0
while 0 < purse < 100:
    purse += random.choice([-1, 1])
    bets -= 1
return bets";
    let results = explore(ruin).unwrap();
    for options in [Precision::Exact, Precision::Approximate].map(Options::from) {
        assert!(holds(
            &results.mean(&options).unwrap().unwrap(),
            &(-2100).into()
        ));
        assert!(holds(
            &results.variance(&options).unwrap().unwrap(),
            &(700 * 5798).into()
        ));
        assert!(holds(
            &results.at_least(&(-30).into(), &options).unwrap(),
            &Fraction::new(1, 1u32 << 30)
        ));
    }
}

#[test]
fn the_first_ace_comes_after_53_fifths_cards() {
    let ace = "deck = [0] * 48 + [1] * 4
random.shuffle(deck)
return deck.index(1) + 1";
    let mean = explore(ace).unwrap().mean(&Options::default()).unwrap();
    assert_eq!(mean.unwrap().to_string(), "53/5");
}

#[test]
fn endless_states_are_blamed_on_their_variable() {
    let walk = "height, side = 1, 0
while height:
    side = 1 - side
    height += random.choice([-1, side])
    height += random.randint(0, 1)
return side";
    let error = explore(walk).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(
        error.message().contains("`height` takes the most values"),
        "{error}"
    );
}

#[test]
fn every_bundled_script_surely_ends() {
    let options = Options::default();
    for (name, text) in BUNDLED {
        let results = Script::new(name, text, None, &[])
            .unwrap()
            .explore(&options)
            .unwrap();
        assert!(results.odds(&options).is_sure().unwrap(), "{name}");
    }
}
