//! From dice or a spinner to the throws that the rules tell apart.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::rules::{Action, Script, Throw, Wanted};
use crate::games::document::whole;
use crate::{Error, Result, excerpt, limits};

/// `count` alike dice, whose faces are added up with a bonus.
pub(super) struct Dice {
    pub count: u32,
    pub bonus: i32,
    /// The weight of each face that only moves.
    pub faces: BTreeMap<i32, UBig>,
    /// The faces that do more, of a lone die.
    pub acting: Vec<(Script, UBig)>,
}

impl Dice {
    /// Reads `d6`, `2d6`, `2d6+1` and the like.
    pub fn parse(text: &str) -> Result<Self> {
        let malformed = || {
            Error::input(format!("`{}` is not a roll", excerpt(text)))
                .help("write it like \"d6\" or \"2d6+1\", or list the faces like [1, 1, 2, \"-2\"]")
        };
        let plain = text.to_lowercase().replace(' ', "");
        let (count, rest) = plain.split_once('d').ok_or_else(malformed)?;
        let (sides, bonus) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
        if !count.bytes().chain(sides.bytes()).all(|byte| byte.is_ascii_digit()) {
            return Err(malformed());
        }
        let count = if count.is_empty() { 1 } else { whole(count, "the number of dice", 1..=limits::DICE)? };
        let sides = whole(sides, "the number of sides", 1..=limits::PIPS / u64::from(count))?;
        let bonus: i32 = if bonus.is_empty() { 0 } else { bonus.parse().map_err(|_| malformed())? };
        limits::check(bonus.unsigned_abs().into(), limits::PIPS, "as a bonus")?;
        Ok(Self { count, bonus, faces: (1..=sides as i32).map(|face| (face, UBig::ONE)).collect(), acting: Vec::new() })
    }

    /// `count` dice with these faces.
    pub fn custom(count: u32, sides: Vec<(Script, UBig)>) -> Result<Self> {
        let mut dice = Self { count, bonus: 0, faces: BTreeMap::new(), acting: Vec::new() };
        for (script, weight) in sides {
            match script[..] {
                [] => *dice.faces.entry(0).or_default() += weight,
                [Action::Step(steps)] => *dice.faces.entry(steps).or_default() += weight,
                _ if count > 1 => {
                    return Err(Error::input("the faces of several dice are added up, so each must be a number"));
                }
                _ => dice.acting.push((script, weight)),
            }
        }
        if count > 1 {
            let widest = dice.faces.keys().map(|face| u64::from(face.unsigned_abs())).max().unwrap_or(0);
            limits::check(widest * u64::from(count), limits::PIPS, "as the largest total")?;
        }
        Ok(dice)
    }

    /// The number of ways to throw each total, before the bonus.
    fn totals(&self) -> Result<BTreeMap<i32, UBig>> {
        let ends = self.faces.first_key_value().zip(self.faces.last_key_value());
        let Some(((&lowest, _), (&highest, _))) = ends.filter(|_| self.count > 1) else {
            return Ok(self.faces.clone());
        };
        // A die is a polynomial. With its terms spaced out in one integer, a power of that is the sum.
        let width = self.faces.values().sum::<UBig>().bit_len() * self.count as usize;
        limits::check(
            width as u64 * u64::from(highest.abs_diff(lowest) * self.count),
            1 << 28,
            "bits in the chances of a roll",
        )?;
        let terms: Vec<UBig> =
            (lowest..=highest).map(|face| self.faces.get(&face).cloned().unwrap_or_default()).collect();
        let sums = UBig::from_chunks(terms.iter(), width).pow(self.count as usize).to_chunks(width);
        Ok((lowest * self.count as i32..).zip(sums).collect())
    }

    /// The number of ways to throw these faces, which are in ascending order.
    fn ways(&self, faces: &[i32]) -> UBig {
        let (mut ways, mut placed) = (UBig::from(faces.len() == self.count as usize), 0u32);
        for alike in faces.chunk_by(|a, b| a == b) {
            for (face, earlier) in alike.iter().zip(1u32..) {
                placed += 1;
                ways = ways * placed / earlier * self.faces.get(face).unwrap_or(&UBig::ZERO);
            }
        }
        ways
    }

    /// A throw for each total, and apart from those one for each set of faces that is `wanted`.
    pub fn throws<'a>(&self, wanted: impl Iterator<Item = &'a Wanted>) -> Result<Vec<Throw>> {
        let (mut special, mut has_doubles) = (BTreeSet::new(), false);
        for wanted in wanted.filter(|_| self.count > 1) {
            match wanted {
                Wanted::Faces(faces) if faces.len() == self.count as usize => _ = special.insert(faces.clone()),
                Wanted::Double => has_doubles = true,
                _ => {}
            }
        }
        special.extend(self.faces.keys().filter(|_| has_doubles).map(|&face| vec![face; self.count as usize]));
        let moving = |sum: i32, faces, weight| Throw {
            weight,
            total: Some(sum + self.bonus),
            faces,
            script: vec![Action::Step(sum + self.bonus)],
        };
        let (mut totals, mut throws) = (self.totals()?, Vec::new());
        for (ways, faces) in
            special.into_iter().map(|faces| (self.ways(&faces), faces)).filter(|(ways, _)| !ways.is_zero())
        {
            let sum = faces.iter().sum();
            totals.entry(sum).and_modify(|rest| *rest -= &ways);
            throws.push(moving(sum, faces, ways));
        }
        throws.extend(totals.into_iter().map(|(sum, weight)| moving(sum, Vec::new(), weight)));
        throws.extend(self.acting.iter().cloned().map(|(script, weight)| Throw {
            weight,
            total: None,
            faces: Vec::new(),
            script,
        }));
        throws.retain(|throw| !throw.weight.is_zero());
        Ok(throws)
    }
}
