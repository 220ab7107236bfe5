//! The pass line at craps: 7 or 11 wins at once, 2, 3 or 12 loses, and any other total must come
//! again before a 7.

use oddsmith::{Game, Outcomes, Result, explore};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Bet {
    ComeOut,
    Point(u8),
    Won,
    Lost,
}

struct Craps;

impl Game for Craps {
    type State = Bet;

    fn start(&self) -> Bet {
        Bet::ComeOut
    }

    fn step(&self, &bet: &Bet, next: &mut impl Outcomes<Bet>) {
        for total in 2..=12u8 {
            let after = match (bet, total) {
                (Bet::Won | Bet::Lost, _) => return,
                (Bet::ComeOut, 7 | 11) => Bet::Won,
                (Bet::ComeOut, 2 | 3 | 12) | (Bet::Point(_), 7) => Bet::Lost,
                (Bet::ComeOut, _) => Bet::Point(total),
                (Bet::Point(point), _) if point == total => Bet::Won,
                (Bet::Point(_), _) => bet,
            };
            next.add(after, (6 - total.abs_diff(7)).into());
        }
    }
}

fn answer() -> Result<String> {
    let game = explore(&Craps)?;
    Ok(format!(
        "wins {}, in {} rolls",
        game.odds_of(|&bet| bet == Bet::Won).reach()?,
        game.odds().mean()?
    ))
}

fn main() -> Result<()> {
    answer().map(|answer| println!("{answer}"))
}

#[test]
fn is_the_known_answer() {
    assert_eq!(answer().unwrap(), "wins 244/495, in 557/165 rolls");
}
