//! POJ 1644: whether to bet that a coin-flip race ends within T turns.

use std::cmp::Ordering;
use std::fmt::{self, Write};

use crate::games::document::whole;
use crate::{Error, Fraction, Game, Number, Options, Outcomes, Precision, Result, Rounding, cost};
use crate::{excerpt, explore_within, limits, parallel};

/// What to do when offered even money on an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bet {
    /// Its chance is over a half.
    For,
    /// Its chance is under a half.
    Against,
    /// Its chance is exactly a half.
    Push,
}

impl Bet {
    /// The bet on an event with this chance, or `None` if its bounds hold a half.
    pub fn on(chance: &Number) -> Option<Self> {
        let (low, high) = chance.bounds()?;
        let [low, high] = [low, high]
            .map(|end: &Fraction| (end.numerator() << 1).cmp(end.denominator().as_ibig()));
        (low == high).then_some(match low {
            Ordering::Greater => Self::For,
            Ordering::Less => Self::Against,
            Ordering::Equal => Self::Push,
        })
    }
}

impl fmt::Display for Bet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::For => "Bet for.",
            Self::Against => "Bet against.",
            Self::Push => "Push.",
        })
    }
}

/// A state is twice the square, plus 1 while a turn is being lost.
struct CoinRace<'a> {
    /// The state that a move onto each square leads to, from Start to End.
    landings: &'a [u32],
}

impl Game for CoinRace<'_> {
    type State = u32;

    fn start(&self) -> u32 {
        0
    }

    #[inline(always)]
    fn step(&self, &state: &u32, next: &mut impl Outcomes<u32>) {
        let square = state as usize / 2;
        let end = self.landings.len() - 1;
        let flip = |steps: usize| {
            if state % 2 == 1 {
                state - 1
            } else {
                self.landings[end.min(square + steps)]
            }
        };
        if square < end {
            next.add(flip(1), 1);
            next.add(flip(2), 1);
        }
    }

    fn keys(&self) -> usize {
        2 * self.landings.len()
    }

    fn key(&self, &state: &u32) -> Option<usize> {
        Some(state as usize)
    }
}

/// Answers a count of cases, each `m T` and m squares, with a line for each.
pub fn poj1644(input: &str, options: &Options) -> Result<String> {
    /// Cases that are read together, and then solved on one thread.
    const BATCH: usize = 256;
    let input = input.trim_start_matches('\u{feff}');
    let mut reader = Tokens {
        input,
        tokens: input.split_ascii_whitespace(),
        case: 0,
    };
    let count = reader.whole("the number of cases", 0, u32::MAX.into())? as usize;
    let options = options.with(Precision::Exact);
    let batches = (0..count)
        .step_by(BATCH)
        .map(|first| reader.batch(BATCH.min(count - first)));
    let work = if count > 1 {
        cost::JUDGED_BYTE * input.len() as f64
    } else {
        0.0
    };
    let lines = parallel::stream(work, batches, |batch| batch.solve(&options))?;
    match reader.tokens.next() {
        Some(extra) => Err(Error::input(format!(
            "there is more input after the last of {count} cases"
        ))
        .help("check the number of cases on the first line, and each case's number of squares")
        .at_part(input, extra)),
        None => Ok(lines.concat()),
    }
}

struct Cases {
    /// Each case's number of landings, and its turns.
    cases: Vec<(usize, u64)>,
    landings: Vec<u32>,
}

impl Cases {
    fn solve(&self, options: &Options) -> Result<String> {
        let mut lines = String::new();
        let mut rest = &self.landings[..];
        options.report("judging", 0.0)?;
        for &(length, turns) in &self.cases {
            let race = CoinRace {
                landings: rest
                    .split_off(..length)
                    .expect("each case has its landings"),
            };
            let chance = explore_within(&race, u64::MAX, options)?
                .odds()
                .options(options)
                .within(turns)?;
            let (bet, chance) = Bet::on(&chance)
                .zip(chance.exact())
                .expect("an exact answer was asked for");
            writeln!(lines, "{bet} {}", chance.to_places(4, Rounding::Nearest))
                .expect("a string takes any text");
        }
        Ok(lines)
    }
}

struct Tokens<'a> {
    input: &'a str,
    tokens: std::str::SplitAsciiWhitespace<'a>,
    case: usize,
}

impl<'a> Tokens<'a> {
    #[inline(always)]
    fn token(&mut self, what: &str) -> Result<&'a str> {
        self.tokens.next().ok_or_else(|| {
            let end = self.input.trim_end().len();
            let case = self.case;
            let within = if case == 0 {
                String::new()
            } else {
                format!(" of case {case}")
            };
            Error::input(format!("the input ends before {what}{within}"))
                .help("give the number of cases, and for each `m T` and then m squares")
                .at(self.input, end..end)
        })
    }

    fn whole(&mut self, what: &str, least: u64, most: u64) -> Result<u32> {
        let token = self.token(what)?;
        whole(token, what, least..=most).map_err(|error| error.at_part(self.input, token))
    }

    fn batch(&mut self, cases: usize) -> Result<Cases> {
        let mut batch = Cases {
            cases: Vec::with_capacity(cases),
            landings: Vec::with_capacity(64 * cases),
        };
        for _ in 0..cases {
            self.case += 1;
            let end = self.whole("the number of squares", 0, limits::SQUARES)? + 1;
            batch.cases.push((
                end as usize + 1,
                self.whole("the number of turns", 0, u32::MAX.into())?
                    .into(),
            ));
            batch.landings.push(0);
            for square in 1..end {
                let landing = match self.token("the last square")? {
                    "0" => 2 * square,
                    "L" | "l" => 2 * square + 1,
                    token => {
                        2 * jump(token, square, end)
                            .map_err(|error| error.at_part(self.input, token))?
                    }
                };
                batch.landings.push(landing);
            }
            batch.landings.push(2 * end);
        }
        Ok(batch)
    }
}

fn jump(token: &str, square: u32, end: u32) -> Result<u32> {
    let steps = token
        .parse::<i64>()
        .ok()
        .filter(|_| token.starts_with(['+', '-']))
        .ok_or_else(|| {
            Error::input(format!("`{}` is not a square", excerpt(token))).help(
                "a square is 0, L, or a jump such as +2 or -3; check \
                 too that the case lists all its squares",
            )
        })?;
    u32::try_from(steps.saturating_add(square.into()))
        .ok()
        .filter(|&to| to <= end)
        .ok_or_else(|| {
            Error::input(format!(
                "the jump {token} on square {square} leaves the board"
            ))
            .help(format!(
                "a jump from here is at least -{square} and at most +{}",
                end - square
            ))
        })
}
