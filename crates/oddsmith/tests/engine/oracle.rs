//! Textbook answers on dense matrices of fractions, written to read like their definitions.

use oddsmith::{Chain, ChainBuilder, Fraction};

pub type Vector = Vec<Fraction>;

/// Every row sums to 1.
#[derive(Clone, Debug)]
pub struct Dense(pub Vec<Vector>);

pub fn unit(size: usize, place: usize) -> Vector {
    (0..size)
        .map(|index| u8::from(index == place).into())
        .collect()
}

pub fn dot(a: &[Fraction], b: &[Fraction]) -> Fraction {
    Vec::from_iter(a.iter().zip(b).map(|(a, b)| a * b))
        .iter()
        .sum()
}

/// Gauss-Jordan elimination on rows that end with their right-hand side.
fn solve(mut rows: Vec<Vector>) -> Vector {
    for column in 0..rows.len() {
        let pivot = (column..rows.len())
            .find(|&row| !rows[row][column].is_zero())
            .expect("a regular system");
        rows.swap(column, pivot);
        let pivot: Vector = rows[column]
            .iter()
            .map(|entry| entry / &rows[column][column])
            .collect();
        for row in rows.iter_mut().filter(|row| !row[column].is_zero()) {
            *row = row
                .iter()
                .zip(&pivot)
                .map(|(entry, above)| entry - &(above * &row[column]))
                .collect();
        }
        rows[column] = pivot;
    }
    rows.into_iter().map(|mut row| row.pop().unwrap()).collect()
}

impl Dense {
    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn of(chain: &Chain) -> Self {
        let row = |state: usize| {
            let mut row = vec![Fraction::ZERO; chain.states()];
            row[state] = u8::from(chain.absorbs(state)).into();
            for (to, chance) in chain.chances(state) {
                row[to] = chance;
            }
            row
        };
        Self((0..chain.states()).map(row).collect())
    }

    pub fn chain(&self) -> Chain {
        let mut builder = ChainBuilder::new(0);
        for row in &self.0 {
            row.iter()
                .enumerate()
                .for_each(|(to, chance)| builder.share(to, chance.clone()));
            builder.end_row().unwrap();
        }
        builder.finish().unwrap()
    }

    /// The same chain, in which `target` absorbs.
    pub fn stopped(&self, target: &[usize]) -> Self {
        let row = |state: usize| {
            if target.contains(&state) {
                unit(self.size(), state)
            } else {
                self.0[state].clone()
            }
        };
        Self((0..self.size()).map(row).collect())
    }

    /// Whether some path, maybe empty, leads from each state to each other.
    pub fn leads(&self) -> Vec<Vec<bool>> {
        let states = 0..self.size();
        let row = |from: usize| {
            states
                .clone()
                .map(|to| from == to || !self.0[from][to].is_zero())
                .collect()
        };
        let mut leads: Vec<Vec<bool>> = states.clone().map(row).collect();
        for via in states.clone() {
            for from in states.clone() {
                leads[from] = states
                    .clone()
                    .map(|to| leads[from][to] || (leads[from][via] && leads[via][to]))
                    .collect();
            }
        }
        leads
    }

    /// The x with `x = gain + P x` on the states that `counts`, and 0 on the rest.
    pub fn total(
        &self,
        counts: impl Fn(usize) -> bool,
        gain: impl Fn(usize) -> Fraction,
    ) -> Vector {
        let equation = |state: usize| {
            let mut row = unit(self.size() + 1, state);
            if counts(state) {
                row.iter_mut()
                    .zip(&self.0[state])
                    .for_each(|(entry, chance)| *entry = &*entry - chance);
                row[self.size()] = gain(state);
            }
            row
        };
        solve((0..self.size()).map(equation).collect())
    }

    /// The same until `target`, over the states that can get there.
    pub fn until(&self, target: &[usize], gain: impl Fn(usize) -> Fraction) -> Vector {
        let leads = self.leads();
        self.total(
            |state| !target.contains(&state) && target.iter().any(|&end| leads[state][end]),
            gain,
        )
    }

    pub fn reach(&self, target: &[usize]) -> Vector {
        let mut reach = self.until(target, |state| {
            target.iter().map(|&end| &self.0[state][end]).sum()
        });
        target.iter().for_each(|&end| reach[end] = Fraction::ONE);
        reach
    }

    /// The chance of having reached `target` after 0, 1, ... `turns` turns.
    pub fn within(&self, start: usize, target: &[usize], turns: usize) -> Vector {
        let stopped = self.stopped(target);
        let first: Vector = (0..self.size())
            .map(|state| u8::from(target.contains(&state)).into())
            .collect();
        let next = |now: &Vector| Some(stopped.0.iter().map(|row| dot(row, now)).collect());
        std::iter::successors(Some(first), next)
            .take(turns + 1)
            .map(|chances| chances[start].clone())
            .collect()
    }

    pub fn is_recurrent(&self, state: usize) -> bool {
        let leads = self.leads();
        (0..self.size()).all(|other| !leads[state][other] || leads[other][state])
    }

    /// The chance of getting to a recurrent state, over the mean time to come back to it.
    pub fn long_run(&self, start: usize) -> Vector {
        let share = |state: usize| match self.is_recurrent(state) {
            true => {
                let back =
                    &Fraction::ONE + &dot(&self.0[state], &self.until(&[state], |_| Fraction::ONE));
                &self.reach(&[state])[start] / &back
            }
            false => Fraction::ZERO,
        };
        (0..self.size()).map(share).collect()
    }
}

/// The same, in which some chances are from 1e-100 to 1e-330, where doubles underflow.
pub fn random_with_rare_steps(rng: &mut fastrand::Rng, most_states: usize) -> Dense {
    let Dense(mut rows) = random(rng, most_states);
    let size = rows.len();
    for row in rows
        .iter_mut()
        .filter(|_| rng.u8(..3) > 0)
        .collect::<Vec<_>>()
    {
        let exponent = if rng.bool() {
            rng.u32(305..=330)
        } else {
            rng.u32(100..=170)
        };
        let rare: Fraction = format!("{}e-{exponent}", rng.u8(1..100)).parse().unwrap();
        let to = if rng.bool() {
            size - 1
        } else {
            rng.usize(..size)
        };
        let usual = (to + rng.usize(1..=size)) % size;
        row[usual] = &row[usual] + &row[to];
        row[to] = rare;
        let total = row.iter().sum();
        *row = row.iter().map(|weight| weight / &total).collect();
    }
    Dense(rows)
}

/// A walk on a graph with random weights, some of whose states absorb. It is reversible on the rest.
pub fn random_reversible(rng: &mut fastrand::Rng, most_states: usize) -> Dense {
    let size = rng.usize(2..=most_states);
    let heaviest = 1u64 << [1, 3, 12][rng.usize(..3)];
    let has_period = rng.bool();
    let mut weights = vec![vec![Fraction::ZERO; size]; size];
    let mut links = Vec::from_iter((1..size).map(|state| (state, state - 1)));
    links.extend((1..size).map(|state| (state, rng.usize(..size))));
    links.retain(|(a, b)| !has_period || (a + b) % 2 == 1);
    for (a, b) in links {
        weights[a][b] = rng.u64(1..heaviest).into();
        weights[b][a] = weights[a][b].clone();
    }
    let row = |weights: &Vector| {
        let total = weights.iter().sum();
        weights.iter().map(|weight| weight / &total).collect()
    };
    let traps = Vec::from_iter((1..size).filter(|_| rng.u8(..8) == 0));
    Dense(weights.iter().map(row).collect()).stopped(&traps)
}

/// A small chain with loops, traps and cycles, and weights of very different sizes.
pub fn random(rng: &mut fastrand::Rng, most_states: usize) -> Dense {
    let size = rng.usize(1..=most_states);
    let bits = [1, 2, 3, 8, 30, 64, 100][rng.usize(..7)];
    let row = |state: usize| {
        let mut weights = vec![Fraction::ZERO; size];
        for _ in 0..rng.usize(1..=4) {
            let to = if rng.bool() {
                rng.usize(..size)
            } else {
                (state + rng.usize(..3)).min(size - 1)
            };
            weights[to] = &weights[to] + &(1 + (rng.u128(..) >> (128 - rng.u32(1..=bits)))).into();
        }
        let total = weights.iter().sum();
        weights.iter().map(|weight| weight / &total).collect()
    };
    Dense((0..size).map(row).collect())
}
