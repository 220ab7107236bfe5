//! Rows that do not sum to 1: rounded ones, percentages and counts.

use super::*;

#[test]
fn a_miss_that_rounding_explains_is_rescaled() {
    for (text, expected) in [
        ("a,b,0.33\na,c,.33\na,d,33 %", "a>b 1/3; a>c 1/3; a>d 1/3"),
        (
            "a,b,0.13\na,c,0.88\nb,c,0.67\nb,d,0.34",
            "a>b 13/101; a>c 88/101; b>c 67/101; b>d 34/101",
        ),
        (
            ",a,b,c\na,33.3,33.3,33.3\nb,0,100,0",
            "a>a 1/3; a>b 1/3; a>c 1/3",
        ),
        (
            ",a,b,c,Total\na,0.33,0.33,0.33,1.00",
            "a>a 1/3; a>b 1/3; a>c 1/3",
        ),
        // Each zero may have been 0.0004.
        (
            ",a,b,c,d,e\na,0.499,0.499,0.000,0.000,0.000",
            "a>a 1/2; a>b 1/2",
        ),
    ] {
        let rounded = model("t.csv", text);
        assert_eq!(transitions(&rounded), expected);
        assert_eq!(rounded.notes.len(), 1, "{text}");
    }
}

#[test]
fn any_other_miss_is_refused() {
    for text in [
        "a,b,0.99",
        "a,b,0.499\na,c,0.499",
        "a,b,0.330\na,c,0.330\na,d,0.330",
        "a,b,0.33\na,c,0.33\na,d,0.33\nb,c,0.1234\nb,d,0.8766",
        "a,b,1/2\na,c,49/100",
        "a,b,0.3\na,c,0.3\na,d,0.3",
        "a,b,0.14\na,c,0.14\na,d,0.14\na,e,0.14\na,f,0.14\na,g,0.14\na,h,0.14",
        ",a,b,c,d,e\na,0.501,0.501,0,0,0",
        "a,b,60\na,c,40\nb,c,1",
    ] {
        assert_refused("t.csv", text, &["sums to", "Reading::normalize"]);
    }
}

#[test]
fn exact_columns_are_not_taken_for_rounded_rows() {
    assert_refused(
        "t.csv",
        ",a,b\na,0.60,0.41\nb,0.40,0.59",
        &["Reading::by_column"],
    );
    assert_refused(
        "t.csv",
        ",a,b,c\na,33,10,0\nb,33,90,0\nc,33,0,100",
        &["Reading::by_column"],
    );
}

#[test]
fn rows_that_all_sum_to_100_are_percentages() {
    let game = model("t.csv", "from,to,p,reward\na,a,75,4\na,z,25,8\n");
    assert_eq!(transitions(&game), "a>a 3/4; a>z 1/4");
    assert_eq!(shown(&game.rewards[0].1), "5 0");
    assert!(game.notes.is_empty());
    assert_refused("m.tra", "2 1\n0 1 100", &["CTMC"]);
}

#[test]
fn counts_are_normalized_on_request() {
    let counted = |text| {
        read_as(
            "t.csv",
            text,
            &Reading {
                normalize: true,
                ..Reading::default()
            },
        )
    };
    for text in [
        "a,a,6\na,z,2",
        "note,from,to,count\nx,a,a,6\ny,a,z,2",
        ",a,z,Total\na,6,2,8\nz,0,5,5\nTotal,6,7,13",
        "from,a,z,All\na,6,2,8\nAll,6,2,8",
    ] {
        assert_refused("t.csv", text, &["Reading::normalize"]);
        let game = counted(text).unwrap();
        assert_eq!(transitions(&game), "a>a 3/4; a>z 1/4");
        assert_eq!(game.chain.states(), 2);
        assert!(game.notes.is_empty());
    }
    assert_says(counted("a,a,\"1,250\"\na,z,750"), &["thousands"]);
    assert_says(counted(",a,z\na,6,2\nz,3"), &["cut short"]);
    assert_says(
        counted("name,x,y\nann,1,2\nbob,3,4"),
        &["not look like a chain"],
    );
    assert_says(
        counted(",a,b,c,Sum\na,1,1,1,3\nb,1,1,1,4\nc,1,1,1,3"),
        &["parts sum to 3", ":3:9"],
    );
    assert_says(counted("i,j,k\n0,1,5\n1,0,3\n1,1,2"), &["Layout::Edges"]);
}

#[test]
fn only_a_rounding_error_may_be_negative() {
    assert_eq!(transitions(&model("t.csv", "a,a,-1.1e-16\na,z,1")), "a>z 1");
    assert_refused("t.csv", "a,a,-1e-9\na,z,1", &["negative"]);
}
