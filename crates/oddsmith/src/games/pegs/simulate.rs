//! Drops balls one by one, by the same rules that are solved.

use super::{Ball, Board};
use crate::games::play::{Estimate, Player};
use crate::options::Meter;
use crate::{Game, Options, Result, cost};

impl Board {
    /// Where one seeded ball is after each row.
    pub fn play(&self, seed: u64) -> Result<Vec<Ball>> {
        self.fall(&mut Player::new(seed))
    }

    fn fall(&self, player: &mut Player<Ball>) -> Result<Vec<Ball>> {
        let mut path = vec![self.start()];
        while let Some(ball) = player.step(self, &path[path.len() - 1])? {
            path.push(ball);
        }
        Ok(path)
    }

    /// Drops seeded balls, and estimates the mean prize, or without prizes the mean slot.
    pub fn simulate(&self, balls: u64, seed: u64, options: &Options) -> Result<Estimate> {
        let work = cost::PLAYED_STEP * self.rows() as f64;
        options.afford(balls as f64 * work, 0.0)?;
        let mut player = Player::new(seed);
        let mut estimate = Estimate::default();
        let mut meter = Meter::new(options, "playing");
        for ball in 0..balls {
            let slot = self.fall(&mut player)?[self.rows()].place as usize;
            estimate.add(
                self.prizes()
                    .map_or(slot as f64, |prizes| prizes[slot].to_f64()),
            );
            meter.spend(work, ball as f64 / balls as f64)?;
        }
        Ok(estimate)
    }
}
