//! A state with no row absorbs, unless its name looks like a slip.

use super::*;

/// A chain in which `meant` has a row, and `typed` has none.
fn chain(meant: &str, typed: &str) -> String {
    format!("from,to,p\n@,\"{meant}\",1/2\n@,\"{typed}\",1/2\n\"{meant}\",@,1\n")
}

#[test]
fn slips_are_refused() {
    for (meant, typed) in [
        ("rain", "Rain"),
        ("Level 1", "Level1"),
        ("on_hold", "on hold"),
        ("on hold", "on\u{a0}hold"),
        ("built-up", "BuiltUp"),
        ("(1,2)", "(1, 2)"),
        ("hub", "hub\u{200b}"),
        ("hub", "\x1b[31mhub\x1b[0m"),
        ("café", "cafe"),
        ("2", "02"),
        ("2", "2.0"),
        ("2", "2.00"),
        ("0.5", "0.50"),
        ("0.5", ".5"),
        ("-0.5", "−.50"),
        ("30-59", "30–59"),
        ("AA-", "AA−"),
        ("built-up", "Built—up"),
        ("don't know", "don’t know"),
        ("checkout", "'checkout'"),
        ("checkout", "“checkout”"),
        ("home", "home/"),
        ("/shop/", "/shop"),
        ("s7", "s007"),
        ("Level 1", "Level l"),
        ("s10", "s1O"),
        ("s21", "s2I"),
        ("A", "\u{410}"),
        ("B2", "\u{392}2"),
        ("cloudy", "clowdy"),
        ("cloudy", "cloud"),
        ("sun", "sunn"),
        ("sun", "snu"),
        ("sun", "sum"),
        ("winter", "qinter"),
        ("room 12", "rom 12"),
        ("дождь", "дожть"),
    ] {
        assert_refused(
            "t.csv",
            chain(meant, typed),
            &["misspelling of", "t.csv:3:1", "give it a row"],
        );
        let with_row = model(
            "t.csv",
            format!("{}\"{typed}\",\"{typed}\",1\n", chain(meant, typed)),
        );
        assert_eq!(with_row.chain.states(), 3);
        assert!(with_row.rowless.is_empty());
    }
    assert_refused(
        "t.csv",
        chain("hub", "hub\u{200b}"),
        &["`hub\\u{200b}` has no row", "of `hub`"],
    );
}

#[test]
fn names_that_differ_by_design_are_states() {
    for (with_row, rowless) in [
        ("s2", "s3"),
        ("s1", "s10"),
        ("die1", "die2"),
        ("A", "B"),
        ("HH", "HT"),
        ("HTH", "HHT"),
        ("(1,2)", "(1,3)"),
        ("1 12", "11 2"),
        ("0.5", "0.05"),
        ("1", "-1"),
        ("AA", "AA-"),
        ("AA", "AA−"),
        ("AA+", "AA–"),
        ("A", "A'"),
        ("5", ".5"),
        ("1", "10"),
        ("v1.1", "v1.10"),
        ("Stage II", "Stage III"),
        ("playerA", "playerB"),
        ("win", "won"),
        ("last", "lost"),
        ("hired", "fired"),
        ("cat", "bat"),
        ("状態一", "状態二"),
    ] {
        assert_eq!(
            model("t.csv", chain(with_row, rowless)).rowless,
            [2],
            "{rowless}"
        );
    }
    assert_eq!(
        model("t.csv", "ab,abr,1\nabr,abra,1\nabra,abrac,1").rowless,
        [3]
    );
}

#[test]
fn a_slip_is_found_among_many_states() {
    let rows: String = (0..20_000)
        .map(|room| {
            format!(
                "room{room},room{},1/2\nroom{room},exit{room},1/2\n",
                room + 1
            )
        })
        .collect();
    assert_eq!(model("t.csv", &rows).rowless.len(), 20_001);
    assert_refused(
        "t.csv",
        rows.replace(",room777,", ",rooom777,"),
        &["`rooom777`", "`room777`", ":1553:1"],
    );
}

#[test]
fn both_encodings_of_an_accent_are_one_name() {
    for text in [
        "\u{e9},e\u{301},1/2\ne\u{301},z,1/2",
        ",e\u{301},z\n\u{e9},1/2,1/2",
    ] {
        let game = model("t.csv", text);
        assert_eq!(transitions(&game), "é>z 1/2; é>é 1/2");
        assert_eq!(game.states_named("e\u{301}").unwrap(), [0]);
    }
}

#[test]
fn a_row_of_zeros_is_a_row() {
    assert!(model("t.csv", ",a,A\na,0,1\nA,0,0").rowless.is_empty());
    assert!(model("t.csv", "a,A,1\nA,a,0").rowless.is_empty());
    assert_eq!(model("t.csv", ",a,y,z\na,0,1/2,1/2").rowless, [1, 2]);
    assert_eq!(model("t.tra", "3 1\n1 2 1").rowless, [0, 2]);
}
