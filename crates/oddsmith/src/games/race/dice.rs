//! From dice or a spinner to the throws that the rules tell apart.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::UBig;
use dashu_int::ops::BitTest;

use super::rules::{Action, Script, Throw, Wanted};
use crate::games::document::whole;
use crate::{Error, Result, excerpt, limits};

/// Dice whose faces are added up with a bonus.
#[derive(Default)]
pub(super) struct Dice {
    /// The number of dice with each highest face. A die has all of `faces` up to its highest.
    kinds: BTreeMap<i32, u32>,
    bonus: i32,
    /// The weight of each face that only moves.
    faces: BTreeMap<i32, UBig>,
    /// The faces that do more, of a lone die.
    acting: Vec<(Script, UBig)>,
}

impl Dice {
    /// Reads `d6`, `2d6`, `2d6+1`, `d6+d4` and the like.
    pub fn parse(text: &str) -> Result<Self> {
        let malformed = || {
            Error::input(format!("`{}` is not a roll", excerpt(text))).help(
                "write it like \"d6\", \"2d6+1\" or \"d6+d4\", or \
                     list the faces like [1, 1, 2, \"-2\"]",
            )
        };
        let mut dice = Self::default();
        let mut pips = 0;
        for term in text
            .to_lowercase()
            .replace(' ', "")
            .replace('-', "+-")
            .split('+')
        {
            match term.split_once('d') {
                None => {
                    let bonus = i64::from(dice.bonus)
                        + i64::from(term.parse::<i32>().map_err(|_| malformed())?);
                    limits::check(bonus.unsigned_abs(), limits::PIPS, "as a bonus")?;
                    dice.bonus = bonus as i32;
                }
                Some((count, sides))
                    if count
                        .bytes()
                        .chain(sides.bytes())
                        .all(|byte| byte.is_ascii_digit()) =>
                {
                    let count = if count.is_empty() {
                        1
                    } else {
                        whole(count, "the number of dice", 1..=limits::DICE)?
                    };
                    let sides = whole(
                        sides,
                        "the number of sides",
                        1..=limits::PIPS / u64::from(count),
                    )?;
                    *dice.kinds.entry(sides as i32).or_default() += count;
                    pips += u64::from(count * sides);
                    limits::check(dice.count() as u64, limits::DICE, "dice")?;
                    limits::check(pips, limits::PIPS, "as the largest total")?;
                }
                Some(_) => return Err(malformed()),
            }
        }
        let &highest = dice.kinds.keys().last().ok_or_else(malformed)?;
        Ok(Self {
            faces: (1..=highest).map(|face| (face, UBig::ONE)).collect(),
            ..dice
        })
    }

    /// `count` dice with these faces.
    pub fn custom(count: u32, sides: Vec<(Script, UBig)>) -> Result<Self> {
        let mut dice = Self::default();
        for (script, weight) in sides {
            match script[..] {
                [] => *dice.faces.entry(0).or_default() += weight,
                [Action::Step(steps)] => *dice.faces.entry(steps).or_default() += weight,
                _ if count > 1 => {
                    return Err(Error::input(
                        "the faces of several dice are added up, so each must be a number",
                    ));
                }
                _ => dice.acting.push((script, weight)),
            }
        }
        if count > 1 {
            let widest = dice
                .faces
                .keys()
                .map(|face| u64::from(face.unsigned_abs()))
                .max()
                .unwrap_or(0);
            limits::check(
                widest * u64::from(count),
                limits::PIPS,
                "as the largest total",
            )?;
        }
        dice.kinds
            .extend(dice.faces.keys().last().map(|&highest| (highest, count)));
        Ok(dice)
    }

    fn count(&self) -> usize {
        self.kinds.values().sum::<u32>() as usize
    }

    /// The number of ways to throw each total, before the bonus.
    fn totals(&self) -> Result<BTreeMap<i32, UBig>> {
        let Some(&lowest) = self.faces.keys().next().filter(|_| self.count() > 1) else {
            return Ok(self.faces.clone());
        };
        // A die is a polynomial. With its terms spaced out in one integer, their product is the
        // sum.
        let terms = |highest| {
            Vec::from_iter(
                (lowest..=highest).map(|face| self.faces.get(&face).cloned().unwrap_or_default()),
            )
        };
        let mut width = 0;
        let mut span = 0;
        for (&highest, &count) in &self.kinds {
            width += terms(highest).iter().sum::<UBig>().bit_len() * count as usize;
            span += u64::from(highest.abs_diff(lowest) * count);
        }
        limits::check(
            width as u64 * span,
            1 << 28,
            "bits in the chances of a roll",
        )?;
        let power = |(&highest, &count)| {
            UBig::from_chunks(terms(highest).iter(), width).pow(count as usize)
        };
        let sums = self
            .kinds
            .iter()
            .map(power)
            .product::<UBig>()
            .to_chunks(width);
        Ok((lowest * self.count() as i32..).zip(sums).collect())
    }

    /// The number of ways to throw these faces, one for each die and in ascending order.
    fn ways(&self, faces: &[i32]) -> UBig {
        let mut ways = UBig::ONE;
        let mut placed = 0u32;
        // Highest first, since a die that has a face has all the lower ones.
        for alike in faces.chunk_by(|a, b| a == b).rev() {
            let able: u32 = self.kinds.range(alike[0]..).map(|(_, count)| count).sum();
            for (face, earlier) in alike.iter().zip(1u32..) {
                ways = ways * able.saturating_sub(placed) / earlier
                    * self.faces.get(face).unwrap_or(&UBig::ZERO);
                placed += 1;
            }
        }
        ways
    }

    /// A throw for each total, and apart from those one for each set of faces that is `wanted`.
    pub fn throws<'a>(&self, wanted: impl Iterator<Item = &'a Wanted>) -> Result<Vec<Throw>> {
        let mut special = BTreeSet::new();
        let mut has_doubles = false;
        let count = self.count();
        for wanted in wanted.filter(|_| count > 1) {
            match wanted {
                Wanted::Faces(faces) if faces.len() == count => _ = special.insert(faces.clone()),
                Wanted::Double => has_doubles = true,
                _ => {}
            }
        }
        special.extend(
            self.faces
                .keys()
                .filter(|_| has_doubles)
                .map(|&face| vec![face; count]),
        );
        let moving = |sum: i32, faces, weight| Throw {
            weight,
            total: Some(sum + self.bonus),
            faces,
            script: vec![Action::Step(sum + self.bonus)],
        };
        let mut totals = self.totals()?;
        let mut throws = Vec::new();
        for (ways, faces) in special
            .into_iter()
            .map(|faces| (self.ways(&faces), faces))
            .filter(|(ways, _)| !ways.is_zero())
        {
            let sum = faces.iter().sum();
            totals.entry(sum).and_modify(|rest| *rest -= &ways);
            throws.push(moving(sum, faces, ways));
        }
        throws.extend(
            totals
                .into_iter()
                .map(|(sum, weight)| moving(sum, Vec::new(), weight)),
        );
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mixed_dice_match_a_count_of_every_throw() {
        let wanted = [
            Wanted::Double,
            Wanted::Faces(vec![1, 3, 6]),
            Wanted::Faces(vec![2, 2, 3]),
            Wanted::Faces(vec![1, 5, 6]),
        ];
        let throws = Dice::parse("D4 + 1 + d6 + d4 - 3")
            .unwrap()
            .throws(wanted.iter())
            .unwrap();
        let mut counted = BTreeMap::new();
        for throw in 0..96 {
            let mut faces = vec![throw % 4 + 1, throw / 4 % 4 + 1, throw / 16 + 1];
            faces.sort_unstable();
            let total = faces.iter().sum::<i32>() - 2;
            let is_wanted = faces[0] == faces[2] || wanted.contains(&Wanted::Faces(faces.clone()));
            *counted
                .entry((total, if is_wanted { faces } else { Vec::new() }))
                .or_insert(UBig::ZERO) += 1u8;
        }
        let found = throws
            .into_iter()
            .map(|throw| ((throw.total.unwrap(), throw.faces), throw.weight));
        assert_eq!(BTreeMap::from_iter(found), counted);
    }
}
