//! A game of tennis, for a server who wins each point with the chance 3/5.

use oddsmith::{Game, Outcomes, Result, explore};

struct Tennis;

impl Game for Tennis {
    /// The points of the server and of the receiver. Every deuce is 3 all.
    type State = (u8, u8);

    fn start(&self) -> (u8, u8) {
        (0, 0)
    }

    fn step(&self, &(server, receiver): &(u8, u8), next: &mut impl Outcomes<(u8, u8)>) {
        if server.max(receiver) < 4 || server.abs_diff(receiver) < 2 {
            for (score, weight) in [((server + 1, receiver), 3), ((server, receiver + 1), 2)] {
                next.add(if score == (4, 4) { (3, 3) } else { score }, weight);
            }
        }
    }
}

fn answer() -> Result<String> {
    let holds = explore(&Tennis)?
        .odds_of(|&(server, receiver)| server >= 4 && server >= receiver + 2)
        .reach()?;
    Ok(format!("the server wins {holds}"))
}

fn main() -> Result<()> {
    answer().map(|answer| println!("{answer}"))
}

#[test]
fn is_the_known_answer() {
    assert_eq!(answer().unwrap(), "the server wins 29889/40625");
}
