//! Matches the rows of a matrix with its columns, by name.

use foldhash::{HashMap, HashSet};

use super::cell::{Role, by_value};
use crate::formats::spelling::{composed, folded};

/// Words of a shared prefix that are tried, as in `To state 1`.
const PREFIX_WORDS: usize = 3;

/// The names above a matrix and beside it, without a prefix that only says which side they are on.
pub struct Sides<'a> {
    pub above: Vec<&'a str>,
    pub beside: Vec<&'a str>,
    /// The column of each row, as an index into `above`.
    pub columns: Vec<Option<usize>>,
    /// Whether the prefixes say that the columns are the states that are left.
    pub is_by_column: bool,
}

impl<'a> Sides<'a> {
    /// Takes off the shortest prefixes that give the most rows a column.
    pub fn new(above: &[&'a str], beside: &[&'a str]) -> Self {
        let mut best = Self::without(above, "", beside, "");
        for top in prefixes(above) {
            for side in prefixes(beside) {
                // `Coat 1` and `Hat 1` are not one state.
                let is_fair = top.is_empty()
                    || side.is_empty()
                    || role(top).is_some() && role(side).is_some();
                if is_fair && best.matches() < beside.len() {
                    best = std::cmp::max_by_key(
                        Self::without(above, top, beside, side),
                        best,
                        Self::matches,
                    );
                }
            }
        }
        best
    }

    fn without(above: &[&'a str], top: &str, beside: &[&'a str], side: &str) -> Self {
        let above: Vec<_> = above.iter().map(|name| &name[top.len()..]).collect();
        let beside: Vec<_> = beside.iter().map(|name| &name[side.len()..]).collect();
        let exact: HashMap<_, _> = above.iter().map(|name| composed(name)).zip(0..).collect();
        // A heading in capitals, with a dot for a space, or with `1.0` for `1`, still names its
        // row, if no other could.
        let loosely = |name| folded(&by_value(name));
        let rows: HashSet<_> = beside.iter().map(|name| composed(name)).collect();
        let mut alike = HashMap::default();
        for (column, name) in above
            .iter()
            .enumerate()
            .filter(|(_, name)| !rows.contains(&composed(name)))
        {
            alike
                .entry(loosely(name))
                .and_modify(|shared| *shared = None)
                .or_insert(Some(column));
        }
        let column = |name: &&'a str| {
            exact
                .get(&composed(name))
                .copied()
                .or_else(|| *alike.get(&loosely(name))?)
        };
        let columns = beside.iter().map(column).collect();
        Self {
            above,
            beside,
            columns,
            is_by_column: role(top) == Some(Role::From) || role(side) == Some(Role::To),
        }
    }

    pub fn matches(&self) -> usize {
        self.columns.iter().flatten().count()
    }

    /// The first row that has no column, and cannot be a start that nothing leads back to.
    ///
    /// Where a column has no row, such a row could be that state under another name. So the matrix
    /// must then be laid out as a table of steps is: the start, and then the states that go on, in
    /// the same order on both sides, and then those that absorb.
    pub fn stray(&self, by_column: bool) -> Option<usize> {
        let mut strays = (0..self.beside.len()).filter(|&row| self.columns[row].is_none());
        let first = strays
            .next()
            .filter(|_| self.above.is_empty() || self.matches() < self.above.len())?;
        let shared = self.matches();
        // By column, the start is the first column, and the row without one absorbs.
        let (place, skipped) = if by_column { (shared, 1) } else { (0, 0) };
        let in_order = skipped..skipped + shared;
        let is_orderly =
            first == place && self.columns.iter().flatten().copied().eq(in_order.clone());
        let is_renamed = (0..self.above.len())
            .filter(|column| !in_order.contains(column))
            .any(|column| is_part_of_other(self.above[column], self.beside[first]));
        (!is_orderly || is_renamed || strays.next().is_some() || shared == 0).then_some(first)
    }
}

/// Whether one name has all the words of the other, as `CCC/C` has those of `CCC`.
fn is_part_of_other(one: &str, other: &str) -> bool {
    let words = |name: &str| -> HashSet<_> {
        name.split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(folded)
            .collect()
    };
    let (one, other) = (words(one), words(other));
    !one.is_empty() && !other.is_empty() && (one.is_subset(&other) || other.is_subset(&one))
}

/// The whole words that all `names` start with, from none on.
fn prefixes<'a>(names: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let first = names.first().copied().unwrap_or("");
    let starts_word = |&(last, (_, next)): &(char, (usize, char))| {
        !last.is_alphanumeric() && next.is_alphanumeric()
            || last.is_lowercase() && next.is_uppercase()
    };
    let cuts = first
        .chars()
        .zip(first.char_indices().skip(1))
        .filter(starts_word)
        .map(|(_, (cut, _))| &first[..cut]);
    // A minus sign is a part of its number.
    let is_shared =
        |prefix: &&str| !prefix.ends_with('-') && names.iter().all(|name| name.starts_with(prefix));
    [""].into_iter()
        .chain(cuts.take(PREFIX_WORDS).filter(is_shared))
}

/// Whether a corner such as `to\from` puts the states that are left above the columns. Its first
/// word is for the rows.
pub fn is_by_column(corner: &str) -> bool {
    corner
        .split_once(['\\', '/', '|'])
        .is_some_and(|(rows, columns)| {
            let roles = (role(rows), role(columns));
            matches!(
                roles,
                (Some(Role::To), Some(Role::From) | None) | (None, Some(Role::From))
            )
        })
}

fn role(prefix: &str) -> Option<Role> {
    Role::of(prefix).filter(|_| {
        !prefix
            .trim_matches([' ', '_'])
            .eq_ignore_ascii_case("state")
    })
}
