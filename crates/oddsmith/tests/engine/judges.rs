//! The contest problems, against trying every sequence of coin flips.

use oddsmith::games::judge::{Zero, poj1189, poj1644};
use oddsmith::{Fraction, UBig};

use crate::{exactly, for_seeds};

#[test]
fn poj1189_matches_every_flip() {
    for_seeds(200, |rng| {
        let rows = rng.usize(1..=11);
        let nails: Vec<Vec<bool>> = (0..rows)
            .map(|row| {
                (0..=row)
                    .map(|_| row + 1 == rows || rng.u8(..4) > 0)
                    .collect()
            })
            .collect();
        let lands = |flips: usize| {
            let mut row = 0;
            let mut place = 0;
            while row < rows {
                (row, place) = if nails[row][place] {
                    (row + 1, place + (flips >> row & 1))
                } else {
                    (row + 2, place + 1)
                };
            }
            place
        };
        let slot = rng.usize(..=rows);
        let chance = Fraction::new(
            (0..1 << rows).filter(|&flips| lands(flips) == slot).count(),
            1usize << rows,
        );
        let drawing: String = nails
            .iter()
            .flat_map(|row| {
                row.iter()
                    .map(|&nail| if nail { " *" } else { "." })
                    .chain(["\r\n\n"])
            })
            .collect();
        let output = poj1189(
            &format!("{rows} {slot}\n{drawing}"),
            Zero::Reduced,
            &exactly(),
        )
        .unwrap();
        assert_eq!(
            output,
            format!("{}/{}\n", chance.numerator(), chance.denominator())
        );
    });
}

#[test]
fn poj1189_prints_zero_either_way() {
    let input = format!(
        "70 0\n.\n{}",
        String::from_iter((2..=70).map(|marks| "*".repeat(marks) + "\n"))
    );
    assert_eq!(poj1189(&input, Zero::Reduced, &exactly()).unwrap(), "0/1\n");
    assert_eq!(
        poj1189(&input, Zero::Unreduced, &exactly()).unwrap(),
        format!("0/{}\n", UBig::ONE << 70)
    );
}

#[test]
fn poj1644_matches_every_flip() {
    for_seeds(2, |rng| {
        // Enough cases to be shared between threads.
        let mut input = String::from("1500\n");
        let mut output = String::new();
        for _ in 0..1500 {
            let end = rng.i32(2..=13);
            let turns = rng.u32(1..=10);
            let jump = |at: i32| match rng.u8(..5) {
                0 => None,
                1 | 2 => Some(rng.i32(-at..=end - at)),
                _ => Some(0),
            };
            let squares: Vec<Option<i32>> = (1..end).map(jump).collect();
            let ends = |flips: u32| {
                let mut at = 0;
                let mut turn = 0;
                while at < end && turn < turns {
                    at = end.min(at + 1 + (flips >> turn & 1) as i32);
                    turn += 1;
                    match squares.get(at as usize - 1) {
                        Some(Some(jump)) => at += jump,
                        Some(None) => turn += 1,
                        None => {}
                    }
                }
                at == end
            };
            let chance =
                (0..1 << turns).filter(|&flips| ends(flips)).count() as f64 / f64::from(1 << turns);
            let verdict = if chance > 0.5 {
                "Bet for."
            } else if chance < 0.5 {
                "Bet against."
            } else {
                "Push."
            };
            let token = |square: &Option<i32>| {
                square.map_or("L ".into(), |jump| {
                    if jump == 0 {
                        "0 ".into()
                    } else {
                        format!("{jump:+} ")
                    }
                })
            };
            input += &format!(
                "{} {turns}\n{}\n",
                end - 1,
                String::from_iter(squares.iter().map(token))
            );
            output += &format!("{verdict} {chance:.4}\n");
        }
        assert_eq!(poj1644(&input, &exactly()).unwrap(), output);
    });
}

#[test]
fn verdicts_come_from_the_exact_chance() {
    let output = poj1644(
        "\u{feff}3\r\n2 6\r\nl -2\r\n4 15 -1 +1 -1 -2\n4 300 -1 +1 -1 -2",
        &exactly(),
    );
    assert_eq!(
        output.unwrap(),
        "Bet for. 0.5312\nBet against. 0.5000\nBet against. 0.5000\n"
    );
}
