//! POJ 1644: whether to bet that a coin-flip race ends within T turns.

use std::cmp::Ordering;
use std::fmt::{self, Write};

use crate::games::document::whole;
use crate::solve::step::counts::after_flips;
use crate::{ChainBuilder, Error, Fraction, Method, Number, Options, Precision, Result, Rounding};
use crate::{cost, excerpt, limits, parallel};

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

/// One case. Its states are the squares from Start to End, and then one for each lost turn.
struct CoinRace {
    /// Where heads and tails lead from each state.
    successors: Vec<[u32; 2]>,
    end: usize,
    turns: u32,
}

impl CoinRace {
    fn chance(&self, options: &Options) -> Result<Number> {
        // A contest's cases are so small that making a chain would be most of the work.
        if let Some(chance) = after_flips(&self.successors, self.end, self.turns) {
            options.log(Method::Counting);
            return Ok(chance.into());
        }
        let mut builder = ChainBuilder::within_budget(self.successors.len())?;
        for row in &self.successors {
            row.iter().for_each(|&to| builder.weight(to as usize, 1));
            builder.end_row()?;
        }
        let odds = builder.finish()?.odds().target([self.end]);
        odds.options(options).within(self.turns.into())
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
    let batches = (0..count).step_by(BATCH).map(|first| {
        (first..count.min(first.saturating_add(BATCH)))
            .map(|_| reader.race())
            .collect()
    });
    let work = if count > 1 {
        cost::JUDGED_BYTE * input.len() as f64
    } else {
        0.0
    };
    let lines = parallel::stream(work, batches, |races: Vec<_>| verdicts(&races, &options))?;
    match reader.tokens.next() {
        Some(extra) => Err(Error::input(format!(
            "there is more input after the last of {count} cases"
        ))
        .help("check the number of cases on the first line, and each case's number of squares")
        .at_part(input, extra)),
        None => Ok(lines.concat()),
    }
}

fn verdicts(races: &[CoinRace], options: &Options) -> Result<String> {
    let mut lines = String::new();
    options.report("judging", 0.0)?;
    for race in races {
        let chance = race.chance(options)?;
        let (bet, chance) = Bet::on(&chance)
            .zip(chance.exact())
            .expect("an exact answer was asked for");
        writeln!(lines, "{bet} {}", chance.to_places(4, Rounding::Nearest))
            .expect("a string takes any text");
    }
    Ok(lines)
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

    fn race(&mut self) -> Result<CoinRace> {
        self.case += 1;
        let end = self.whole("the number of squares", 0, limits::SQUARES)? + 1;
        let turns = self.whole("the number of turns", 0, u32::MAX.into())?;
        // A move past End stops on it.
        let mut successors = Vec::with_capacity(end as usize * 5 / 4 + 4);
        successors.resize(end as usize + 1, [end; 2]);
        for square in 1..end {
            let landing = match self.token("the last square")? {
                "0" => square,
                "L" | "l" => {
                    successors.push([square; 2]);
                    successors.len() as u32 - 1
                }
                token => {
                    jump(token, square, end).map_err(|error| error.at_part(self.input, token))?
                }
            };
            for (steps, from) in (0..square as usize).rev().take(2).enumerate() {
                successors[from][steps] = landing;
            }
        }
        Ok(CoinRace {
            successors,
            end: end as usize,
            turns,
        })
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
