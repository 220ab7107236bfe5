//! A fair die from a fair coin, in the fewest flips on average (Knuth and Yao).

use oddsmith::{Game, Outcomes, Result, explore};

struct Die;

impl Game for Die {
    /// A number that is uniform below a range: (range, number). A range of 6 is a face.
    type State = (u8, u8);

    fn start(&self) -> (u8, u8) {
        (1, 0)
    }

    fn step(&self, &(range, number): &(u8, u8), next: &mut impl Outcomes<(u8, u8)>) {
        for flip in (0..2).filter(|_| range < 6) {
            let after = match (2 * range, 2 * number + flip) {
                (6.., face @ ..6) => (6, face),
                (range @ 6.., left_over) => (range - 6, left_over - 6),
                short => short,
            };
            next.add(after, 1);
        }
    }
}

fn answer() -> Result<String> {
    let game = explore(&Die)?;
    let faces: Vec<String> = game
        .odds()
        .endings()?
        .iter()
        .map(|(_, chance)| chance.to_string())
        .collect();
    Ok(format!(
        "faces {}, in {} flips",
        faces.join(" "),
        game.odds().mean()?
    ))
}

fn main() -> Result<()> {
    answer().map(|answer| println!("{answer}"))
}

#[test]
fn is_the_known_answer() {
    assert_eq!(
        answer().unwrap(),
        "faces 1/6 1/6 1/6 1/6 1/6 1/6, in 11/3 flips"
    );
}
