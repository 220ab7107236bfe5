//! Peg boards, against a ball followed in half-slots.

use std::collections::BTreeMap;

use oddsmith::games::pegs::Board;
use oddsmith::{Fraction, Precision};

use crate::oracle::{Vector, dot};
use crate::{
    PRECISIONS, assert_all_hold, assert_chances, assert_holds, exactly, for_seeds, number,
};

#[derive(Clone)]
struct Drawn {
    /// The slots and the drop slot, if there are walls.
    walls: Option<(usize, usize)>,
    /// Each peg's chance of going right, or `None` if it is missing.
    rows: Vec<Vec<Option<Fraction>>>,
    prizes: Vector,
}

impl Drawn {
    fn random(rng: &mut fastrand::Rng, most_rows: usize) -> Self {
        let walls = rng
            .bool()
            .then(|| rng.usize(2..7))
            .map(|slots| (slots, rng.usize(..slots)));
        let count = rng
            .usize(1..=most_rows)
            .next_multiple_of(if walls.is_some() { 2 } else { 1 });
        let pegs = |row: usize| walls.map_or(row + 1, |(slots, _)| slots - row % 2);
        let biases = [
            "1/2",
            "0.37",
            "1",
            "0",
            "2/7",
            "0.1234567890123456789012",
            "3e-324",
        ];
        let usual = rng.usize(..2);
        let variety = rng.usize(1..=biases.len());
        let mut peg = |row: usize| match rng.u8(..12) {
            0 | 1 if row + 1 < count => None,
            2 => Some(number(biases[rng.usize(..variety)])),
            _ => Some(number(biases[usual])),
        };
        let rows = (0..count)
            .map(|row| (0..pegs(row)).map(|_| peg(row)).collect())
            .collect();
        Self {
            walls,
            rows,
            prizes: (0..pegs(count))
                .map(|_| Fraction::new(rng.i8(-2..9), 2u8))
                .collect(),
        }
    }

    fn board(&self) -> Board {
        let walls = self.walls.map_or(String::new(), |(slots, drop)| {
            format!("slots = {slots}\ndrop = {drop}\n")
        });
        let prizes = Vec::from_iter(self.prizes.iter().map(Fraction::to_string));
        let mut text = format!(
            "rows = {}\n{walls}stake = 1\nprizes = {prizes:?}\n[peg]\n",
            self.rows.len()
        );
        for (row, pegs) in self.rows.iter().enumerate() {
            for (peg, right) in pegs.iter().enumerate() {
                text += &format!(
                    "\"{row},{peg}\" = \"{}\"\n",
                    right.as_ref().map_or("missing".into(), Fraction::to_string)
                );
            }
        }
        Board::parse(&text).unwrap()
    }

    fn slots(&self) -> Vector {
        // Places are in half-slots from the middle of slot 0.
        let count = self.rows.len();
        let mut slots = vec![Fraction::ZERO; self.prizes.len()];
        let mut balls = BTreeMap::from([(
            (0, self.walls.map_or(count, |(_, drop)| 2 * drop)),
            Fraction::ONE,
        )]);
        while let Some(((row, place), chance)) = balls.pop_first() {
            let mut send = |to, share: &Fraction| {
                let sum = balls.entry(to).or_default();
                *sum = &*sum + &(&chance * share);
            };
            let peg = if self.walls.is_some() {
                place / 2
            } else {
                (place + row - count) / 2
            };
            match self.rows.get(row).map(|pegs| &pegs[peg]) {
                None => slots[place / 2] = chance.clone(),
                Some(None) => send((row + 2, place), &Fraction::ONE),
                Some(_) if place == 0 => send((row + 1, 1), &Fraction::ONE),
                Some(_) if place == 2 * slots.len() - 2 => {
                    send((row + 1, place - 1), &Fraction::ONE)
                }
                Some(Some(right)) => {
                    send((row + 1, place + 1), right);
                    send((row + 1, place - 1), &(&Fraction::ONE - right));
                }
            }
        }
        slots
    }
}

#[test]
fn slots_and_prizes_match_the_oracle() {
    for_seeds(60, |rng| {
        let most_rows = if rng.u8(..4) == 0 { 90 } else { 14 };
        let drawn = Drawn::random(rng, most_rows);
        let board = drawn.board();
        let slots = drawn.slots();
        let mean = dot(&slots, &drawn.prizes);
        for precision in PRECISIONS {
            let got = board.slots(&precision.into()).unwrap();
            assert_chances(&got, &slots, precision);
            let payout = board.payout(&got, &precision.into()).unwrap();
            let wins: Vector = drawn
                .prizes
                .iter()
                .map(|prize| u8::from(*prize > Fraction::ONE).into())
                .collect();
            let figures = [
                payout.mean,
                payout.house_edge.unwrap(),
                payout.profit.unwrap(),
            ];
            assert_all_hold(
                &figures,
                &[mean.clone(), &Fraction::ONE - &mean, dot(&slots, &wins)],
                precision,
            );
            let spread: Vector = drawn
                .prizes
                .iter()
                .map(|prize| &(prize - &mean) * &(prize - &mean))
                .collect();
            let (low, high) = payout.deviation.bounds().unwrap();
            assert!(low * low <= dot(&slots, &spread) && dot(&slots, &spread) <= high * high);
        }
    });
}

#[test]
fn a_long_fair_board_gives_the_binomials() {
    let slots = Board::parse("rows = 700")
        .unwrap()
        .slots(&exactly())
        .unwrap();
    let mut binomial = Fraction::new(1, oddsmith::UBig::ONE << 700);
    for (slot, got) in slots.iter().enumerate() {
        assert_eq!(got.exact(), Some(&binomial));
        binomial = &binomial * &Fraction::new(700 - slot, slot + 1);
    }
}

#[test]
fn what_if_answers_match_changed_boards() {
    for_seeds(40, |rng| {
        let drawn = Drawn::random(rng, 6);
        let board = drawn.board();
        let slots = drawn.slots();
        let mean = |drawn: &Drawn| dot(&drawn.slots(), &drawn.prizes);
        let worths = board.peg_worths(&exactly()).unwrap();
        assert_eq!(
            worths.len(),
            drawn.rows.iter().rev().skip(1).flatten().flatten().count()
        );
        for worth in worths {
            let mut without = drawn.clone();
            without.rows[worth.row][worth.peg] = None;
            assert_eq!(worth.change, (&mean(&without) - &mean(&drawn)).into());
        }
        if let Some((count, _)) = drawn.walls {
            let means: Vector = (0..count)
                .map(|drop| {
                    mean(&Drawn {
                        walls: Some((count, drop)),
                        ..drawn.clone()
                    })
                })
                .collect();
            assert_all_hold(&board.drops(&exactly()).unwrap(), &means, Precision::Exact);
        }
        let mut three = vec![(Fraction::ZERO, Fraction::ONE)];
        for _ in 0..3 {
            three = three
                .iter()
                .flat_map(|(won, p)| {
                    drawn
                        .prizes
                        .iter()
                        .zip(&slots)
                        .map(move |(prize, q)| (won + prize, p * q))
                })
                .collect();
        }
        let ahead = three
            .iter()
            .filter(|(won, _)| *won > 3.into())
            .map(|(_, chance)| chance)
            .sum();
        PRECISIONS
            .into_iter()
            .for_each(|p| assert_holds(&board.ahead_after(3, &p.into()).unwrap(), Some(&ahead), p));
    });
}
