//! Files that are cut off, oversized or garbled.

use super::tools::{COINS, DRN, MATRIX_MARKET};
use super::*;

#[test]
fn a_file_that_states_its_size_is_refused_when_cut_anywhere() {
    for text in [
        COINS[0],
        COINS[4],
        DRN,
        MATRIX_MARKET[0].0,
        MATRIX_MARKET[1].0,
    ] {
        for bytes in [text.trim_end().into(), gzip(text.as_bytes())] {
            for end in 0..bytes.len() {
                assert!(
                    read_as("-", &bytes[..end], &Reading::default()).is_err(),
                    "{end} bytes of {text}"
                );
            }
        }
    }
    assert_refused(
        "m.tra",
        "3 2\n0 1 1\n",
        &["counts 2 transitions", "cut off"],
    );
}

#[test]
fn claims_past_the_limits_are_refused() {
    assert_refused("m.tra", "1000000000 1\n0 1 1", &["limit", ":1:1"]);
    // A chain may have so many states, but so short a file cannot mean them.
    assert_refused("m.tra", "50000000 1\n0 1 1", &["limit of 5000000", ":1:1"]);
    let market = "%%MatrixMarket matrix coordinate real general\n50000000 50000000 1\n1 2 1";
    assert_refused("m.mtx", market, &["limit of 5000000", ":2:1"]);
    assert_refused(
        "m.tra",
        "dtmc\n0 1000000000 1",
        &["limit of 5000000", ":2:3"],
    );
    assert_refused(
        "m.tra",
        format!("{} 1\n0 1 1", "9".repeat(30)),
        &["limit of 5000000"],
    );
    for start in ["a,b,0.", "from,to,p\na,b,0.", "a;b;0,", "a b 1/"] {
        assert_refused(
            "m.csv",
            start.to_owned() + &"1".repeat(20_000),
            &["limit of 10000"],
        );
    }
    assert_refused(
        "m.drn",
        DRN.replace("@nr_states\n2", "@nr_states\n1000000000"),
        &["limit"],
    );
    assert_refused(
        "bomb.gz",
        gzip(&[b'0'; 1 << 20]).repeat(4096),
        &["unpacks to more", "bomb.gz"],
    );
}

#[test]
fn garbled_files_never_panic() {
    let tables = [
        "t\nfrom;to;p;reward\né;é;0,5;1\né;\"b\";1/2;-2\n",
        ",a,b\na,0,1\nb,1,0\n",
        "0 1\n1 0\n",
        "a,b,1\n",
        ",To é,To b,Total\nFrom é,75,25,100\nb,-,100,100\nTotal,75,125,200\n",
        ",0,1,2\n0,a,bad,1\n1,bed,a,1\n",
        "[[0,1],[1,0]]",
    ];
    let beside = [
        ("m.lab", "0=\"init\" 1=\"é\"\n0: 0 1\n"),
        ("m.lab", "#DECLARATION\na\n#END\n0 a\n"),
        ("m.sta", "(s)\n0:(é)\n1:(1)\n"),
        ("m.trew", "2 1\n0 1 2\n"),
    ];
    let alone = COINS
        .into_iter()
        .chain(MATRIX_MARKET.map(|case| case.0))
        .chain(tables)
        .map(|text| ("-", text));
    let mut random = fastrand::Rng::with_seed(5);
    let marks = b"019,;:\"'[]/#@-. \t\n\r\x0b\xc3a";
    for (name, text) in alone.chain(beside) {
        for _ in 0..1000 {
            let mut bytes = text.as_bytes().to_vec();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..=bytes.len());
                let end = bytes.len().min(at + random.usize(..3));
                bytes.splice(
                    at..end,
                    random.bool().then(|| marks[random.usize(..marks.len())]),
                );
            }
            let files = [("m.tra", COINS[0].as_bytes()), (name, &bytes)];
            let model = read_files(&files[usize::from(name == "-")..], &Reading::default());
            let _ = model
                .and_then(|model| model.read_rewards("-", &bytes))
                .map_err(|error| error.to_string());
        }
    }
}
