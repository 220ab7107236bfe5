//! Matrices as they are published: with prefixes, row numbers, totals and dashes.

use super::*;

#[test]
fn what_surrounds_the_chances_is_left_out() {
    for text in [
        "From,To a,To z\na,0.75,0.25\nz,0,1",
        ",to_z,to_a\nfrom_a,0.25,0.75\nfrom_z,1,0",
        ",Next a,Next z\nCurrent a,0.75,0.25\nCurrent z,0,1",
        "von;nach a;nach z\na;0,75;0,25\nz;0;1",
        ",a,z\n0,0.75,0.25\n1,0,1",
        "Unnamed: 0,a,z\n0,0.75,0.25\n1,0,1",
        "\"a\" \"z\"\n\"1\" 0.75 0.25\n\"2\" 0 1",
        "\"\",\"state\",\"z\",\"a\"\n\"1\",\"a\",0.25,0.75\n\"2\",\"z\",1,0",
        ",a,z\na,0.75,0.25\nz,–,1",
        ",a,z\nz,-,-\na,0.75,0.25",
        "a,z,Sum\n0.75,0.25,1\n0,1,1",
        ",To a,To z,Row total\na,75%,25%,100%\nz,0%,100%,100%\nTotal,75%,125%,200%",
        ",a,z\na,0.75,0.25\nz,0,1\nTotal,0.75,1.25",
    ] {
        let game = model("m.csv", text);
        assert_eq!(transitions(&game), "a>a 3/4; a>z 1/4", "{text}");
        assert_eq!(game.chain.states(), 2, "{text}");
        assert!(game.notes.is_empty(), "{text}");
    }
}

#[test]
fn names_may_look_like_something_else() {
    for (text, expected) in [
        (
            "Source,Target\n0.75,0.25\n0,1",
            "Source>Source 3/4; Source>Target 1/4",
        ),
        (
            "Origin,Via,Next\n0,0.5,0.5\n0,1,0\n0,0,1",
            "Origin>Next 1/2; Origin>Via 1/2",
        ),
        (
            ",from,to,p\nfrom,0,1,0\nto,0,0,1\np,0,0,1",
            "from>to 1; to>p 1",
        ),
        ("state,new,next\nnew,0,1\nnext,0,1", "new>next 1"),
        ("from,to,p\n0,0,1\n0,1,0\n1,0,0", ""),
        (
            ",Partial,Total\nPartial,0.75,0.25\nTotal,0,1",
            "Partial>Partial 3/4; Partial>Total 1/4",
        ),
        (
            ",Some,All\nSome,0.5,0.5\nAll,0,1",
            "Some>All 1/2; Some>Some 1/2",
        ),
        (",+,-\n+,0,1\n-,-,1", "+>- 1"),
        (",To 1,To 0\n0,0.25,0.75\n1,1,0", "0>0 3/4; 0>1 1/4"),
        ("From,5,7\nState 5,0,1\nState 7,0,1", "5>7 1"),
        ("From,To 5,To 7\n5,0,1\n7,0,1", "5>7 1"),
        (",Tree.cover,X\nTree cover,0,1\nX,0,1", "Tree.cover>X 1"),
        (
            ",0,1,Total\n0,0.5,0.5,1\n1,0,1,1\nTotal,0.5,1.5,2",
            "0>0 1/2; 0>1 1/2",
        ),
        (",0,1,2\n0,a,b,1\n1,b,c,1", "a>b 1; b>c 1"),
        (",a,b,c\na,,1,\nb,,,1\nc,,,1", "a>b 1; b>c 1"),
        ("[[0, 1, 0], [0, 0, 1], [0, 0, 1]]", "0>1 1; 1>2 1"),
    ] {
        assert_eq!(transitions(&model("m.csv", text)), expected, "{text}");
    }
}

#[test]
fn a_start_needs_no_column() {
    for (text, expected) in [
        (",a,z\ngo,1,0\na,0,1", "a>z 1; go>a 1"),
        (",a,z\ngo,1,0\na,0,1\nz,0,1", "a>z 1; go>a 1"),
        (
            ",a,z\ngo,1,0\nskip,0,1\na,0,1\nz,0,1",
            "a>z 1; go>a 1; skip>z 1",
        ),
        ("from,1,2\n0,1,0\n1,0,1", "0>1 1; 1>2 1"),
        (",1,2\n0,1,0\n1,0,1\n2,0,1", "0>1 1; 1>2 1"),
    ] {
        let game = model("m.csv", text);
        assert_eq!(transitions(&game), expected);
        assert!(matches!(&*game.name(game.starts()[0]), "go" | "0"));
    }
}

#[test]
fn names_that_could_be_misread_are_refused() {
    for (text, words) in [
        (",a,b,d\na,0,1,0\nb,0,0,1\nc,1,0,0", "`c` has no column"),
        (
            ",Coat 1,Coat 2\nHat 1,0.5,0.5\nHat 2,0.5,0.5",
            "has no column",
        ),
        (
            ",rainy,sun,x\nsun,1,0,0\nrainey,0,1,0",
            "did you mean `rainy`",
        ),
        (",1,2\n0,0.5,0.5\n1,0,1", "could number the rows"),
        (
            ",From a,From b\nTo a,0.5,0.5\nTo b,0.5,0.5",
            "Reading::by_column",
        ),
        (
            "Origin,Chance,Target\n0,1,0\n0.5,0,0.5\n0,0,1",
            "Layout::Edges",
        ),
        ("Source,Via,Target\n0,1,0\n0,0,1\n0,0,1", "Layout::Edges"),
        ("Source,Via,Target\n0.5,0.6,1\n0,0,1\n1,0,0", "sums to"),
        (",a,b,Total\na,NA,0.5,1\nb,0,1,1", "`NA` is not a number"),
        ("[[0.5, 0.5], [0.5, 0.6]]", "the rows of m.csv:2:1"),
    ] {
        assert_refused("m.csv", text, &[words]);
    }
}

fn as_counts(text: &str) -> Result<Model> {
    let reading = Reading {
        normalize: true,
        ..Reading::default()
    };
    read_as("m.csv", text, &reading)
}

#[test]
fn names_that_are_the_same_number_are_one_state() {
    for (text, a, b) in [
        (",1.0,2.0\n1,9,1\n2,5,5", "1.0", "2.0"),
        (",1,2\n1.0,9,1\n2.0,5,5", "1", "2"),
        (",-1.00,1.00\n1,5,5\n-1,9,1", "-1.00", "1.00"),
        (";1,0;2,0\n1;9;1\n2;5;5", "1,0", "2,0"),
        ("Regime_new,0.0,1.0\n0,9,1\n1,5,5", "0.0", "1.0"),
        (
            "x,1.0,2.0,All\n1,9,1,10\n2,5,5,10\nAll,14,6,20",
            "1.0",
            "2.0",
        ),
    ] {
        let game = as_counts(text).expect(text);
        let expected = format!("{a}>{a} 9/10; {a}>{b} 1/10; {b}>{a} 1/2; {b}>{b} 1/2");
        assert_eq!(transitions(&game), expected, "{text}");
        assert_eq!(game.chain.states(), 2, "{text}");
    }
    for (text, expected) in [
        (
            "Regime_new,0.0,1.0\n0,0.9,0.1\n1,0,1",
            "0.0>0.0 9/10; 0.0>1.0 1/10",
        ),
        (",1.1,1.10\n1.1,0,1\n1.10,0,1", "1.1>1.10 1"),
    ] {
        assert_eq!(transitions(&model("m.csv", text)), expected, "{text}");
    }
}

const COUNTED: &str = "a>a 9/10; a>b 1/10; b>a 1/2; b>b 1/2";

#[test]
fn a_column_of_totals_is_no_state_wherever_it_is() {
    for text in [
        ",Total,a,b\na,10,9,1\nb,10,5,5",
        ",a,Sum,b\na,9,10,1\nb,5,10,5",
        "Total,a,b\n10,9,1\n10,5,5",
        ",a,b,N\na,9,1,10\nb,5,5,10",
        ",a,b,N\na,45,5,50\nb,25,25,50",
        ",n,a,b\na,10,9,1\nb,20,10,10",
        ",To a,To b,count\na,9,1,10\nb,5,5,10",
        ",N,a,b,Total\na,10,9,1,10\nb,10,5,5,10",
        ",Total,a,b\na,10,9,1\nb,10,5,5\nTotal,20,14,6",
    ] {
        let game = as_counts(text).expect(text);
        assert_eq!(transitions(&game), COUNTED, "{text}");
        assert_eq!(game.chain.states(), 2, "{text}");
    }
    let game = as_counts(",a,b,Total,Loss\na,8,1,10,1\nb,0,0,0,0").unwrap();
    assert_eq!(transitions(&game), "a>Loss 1/10; a>a 4/5; a>b 1/10");
}

#[test]
fn a_column_that_may_hold_totals_is_refused() {
    for (text, words) in [
        (",a,b,Size\na,9,1,10\nb,5,7,12", "`Size` has no row"),
        (",a,b,N\na,.9,.1,120\nb,.5,.5,80", "`N` has no row"),
        (
            ",a,b,Total,Loss\na,9,1,10,1\nb,5,5,10,5",
            "`Loss` comes after",
        ),
        (
            ",Total,a,b\na,10,9,1\nb,10,5,5\nc,12,5,5",
            "parts sum to 10",
        ),
    ] {
        assert_says(as_counts(text), &[words, "remove"]);
    }
}

#[test]
fn a_state_may_take_half_of_every_row() {
    for (text, states) in [
        (",a,N\na,.5,.5", 2),
        (",a,b,N\na,.25,.25,.5\nb,.1,.4,.5", 3),
        (",a,b,z\na,.25,.25,.5\nb,.1,.4,.5", 3),
        (",All,b\nAll,.5,.5\nb,.5,.5", 2),
    ] {
        assert_eq!(model("m.csv", text).chain.states(), states, "{text}");
        assert_eq!(as_counts(text).unwrap().chain.states(), states, "{text}");
    }
    assert_eq!(
        model("m.csv", ",a,b,z\na,25,25,50\nb,10,40,50").rowless,
        [2]
    );
    for text in [",S,E,N\nS,1,1,2\nE,1,2,3\nN,2,2,4", ",a,y,z\na,1,2,3"] {
        assert_eq!(as_counts(text).unwrap().chain.states(), 3, "{text}");
    }
}

#[test]
fn a_matrix_whose_corner_says_to_from_is_read_only_by_column() {
    let by_column = Reading {
        by_column: true,
        ..Reading::default()
    };
    let ring = |corner| format!("{corner},a,b,c\na,0,0,1\nb,1,0,0\nc,0,1,0");
    for corner in [
        "to\\from",
        "to/from",
        "To ↓ / From →",
        "next state \\ state",
    ] {
        assert_refused("m.csv", ring(corner), &[corner, "Reading::by_column"]);
        let game = read_as("m.csv", ring(corner), &by_column).unwrap();
        assert_eq!(transitions(&game), "a>b 1; b>c 1; c>a 1");
    }
    for corner in ["from\\to", "from/to", "state/next", "n/a"] {
        let game = model("m.csv", ring(corner));
        assert_eq!(transitions(&game), "a>c 1; b>a 1; c>b 1");
    }
    assert_says(
        as_counts("to\\from,1,2\n1,9,1\n2,5,5"),
        &["Reading::by_column"],
    );
}

#[test]
fn a_row_of_overall_shares_is_no_state() {
    for text in [
        "Row Labels,a,b,Grand Total\na,90%,10%,100%\nb,50%,50%,100%\nGrand Total,70%,30%,100%",
        "Row Labels,Grand Total,a,b\nGrand Total,100%,70%,30%\na,100%,90%,10%\nb,100%,50%,50%",
        "old,a,b\na,0.9,0.1\nb,0.5,0.5\nAll,0.8,0.2",
        "old,a,b\nAll,0.8,0.2\na,0.9,0.1\nb,0.5,0.5",
        ",a,b\na,0.9,0.1\nb,0.5,0.5\nAll customers,0.8,0.2",
        ",a,b\nTotal,1.4,0.6\na,0.9,0.1\nb,0.5,0.5",
    ] {
        let game = model("m.csv", text);
        assert_eq!(transitions(&game), COUNTED, "{text}");
        assert_eq!(game.name(game.starts()[0]), "a", "{text}");
    }
    let numbered = model("m.csv", "old,1,2\n1,0.9,0.1\n2,0.5,0.5\nAll,0.8,0.2");
    assert_eq!(
        transitions(&numbered),
        "1>1 9/10; 1>2 1/10; 2>1 1/2; 2>2 1/2"
    );
    let by_column = Reading {
        by_column: true,
        normalize: true,
        ..Reading::default()
    };
    for text in [
        "new,a,b,All\na,0.9,0.5,0.8\nb,0.1,0.5,0.2",
        ",a,b\na,9,5\nb,1,5\nN,10,10",
    ] {
        let game = read_as("m.csv", text, &by_column).expect(text);
        assert_eq!(transitions(&game), COUNTED, "{text}");
    }
}

#[test]
fn a_start_may_be_named_like_a_total() {
    let with = |row| format!(",a,b\n{row}\na,0.9,0.1\nb,0.5,0.5");
    for row in ["All,1,0", "All in,0,1", "Sum 0,0.7,0.3", "N,0.7,0.3"] {
        assert_eq!(model("m.csv", with(row)).chain.states(), 3, "{row}");
    }
    for row in ["Total,1,0", "All in,0.7,0.3"] {
        assert_refused(
            "m.csv",
            with(row),
            &["could hold totals", "column of zeros"],
        );
    }
}

#[test]
fn a_misnamed_row_is_no_start_in_any_order() {
    let rows = ["A,90,5,4,1", "B,5,80,10,5"];
    for header in [",A,CCC,B,D", ",A,B,CCC,D", ",D,CCC,B,A"] {
        for place in 0..=rows.len() {
            let mut lines = rows.to_vec();
            lines.insert(place, "CCC/C,0,20,50,30");
            let text = format!("{header}\n{}", lines.join("\n"));
            assert_refused("m.csv", text, &["`CCC/C` has no column", "`CCC`"]);
        }
    }
    for text in [
        ",A,CCC,B,D\nA,90,5,4,1\nB,5,80,10,5\nJunk,0,20,50,30",
        ",A,CCC,B,D\nJunk,0,20,50,30\nA,90,5,4,1\nB,5,80,10,5",
    ] {
        assert_refused("m.csv", text, &["`Junk` has no column"]);
    }
    let by_column = Reading {
        by_column: true,
        ..Reading::default()
    };
    let steps = read_as("m.csv", ",go,a\na,1,0\nz,0,1", &by_column).unwrap();
    assert_eq!(transitions(&steps), "a>z 1; go>a 1");
}
