//! Reads a peg file: a bare drawing, or TOML.

use std::collections::{BTreeMap, BTreeSet};

use super::drawing::{self, bottom_gap, is_drawing};
use super::{Board, PegRow, pegs_in};
use crate::games::document::{self, Content, Member, Node, entries, whole};
use crate::{Error, Fraction, Hint, Result, limits};

pub(in crate::games) fn is_board(file: &Node) -> bool {
    file.has_any(&["rows", "pegs", "slots", "prizes"])
}

impl Board {
    /// Reads a drawing of a triangle, or a TOML peg file.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_with(text, &[])
    }

    /// The same, with each `KEY=VALUE` of `settings` in place of what the file says.
    pub fn parse_with(text: &str, settings: &[String]) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let is_drawn = is_drawing(text);
        let file = document::parse(if is_drawn { "" } else { text }, settings)?;
        if file.has_any(&["finish", "ring", "roll"]) {
            return Err(Error::input("this is a race, not a peg board")
                .hint("ask about it with", Hint::Command("race")));
        }
        let [
            name,
            rows,
            pegs,
            slots,
            drop,
            right,
            by_row,
            by_peg,
            prizes,
            stake,
        ] = file.fields([
            "name", "rows", "pegs", "slots", "drop", "right", "row", "peg", "prizes", "stake",
        ])?;
        let walled = slots
            .map(|node| node.whole("`slots`", 2..=limits::ROWS))
            .transpose()?;
        let count = rows
            .map(|node| node.whole("`rows`", 1..=limits::ROWS))
            .transpose()?;
        let mut gaps = match (pegs, count) {
            (Some(node), _) => {
                // Errors can point into the drawing only if the file holds it as it reads.
                let text = node.text()?;
                let written = node.place.written.trim_matches(['"', '\'']);
                let is_plain = !written.contains('\\');
                let mark = |error, part: &str| {
                    node.place
                        .mark_part(error, if is_plain { part } else { written })
                };
                drawing::gaps(if is_plain { written } else { text }, walled, count, &mark)?
            }
            _ if is_drawn => drawing::gaps(text, walled, count, &|error, part| {
                error.at_part(text, part)
            })?,
            (None, Some(count)) => vec![Vec::new(); count as usize],
            (None, None) => {
                return Err(Error::input("the board has no rows")
                    .help("write `rows = 8`, or draw its `pegs`"));
            }
        };
        if let Some(node) = slots.filter(|_| gaps.len() % 2 == 1) {
            let error = node.place.error(format!(
                "after {} rows, a ball is on the divider between two slots",
                gaps.len()
            ));
            return Err(error.help("a walled board needs an even number of rows"));
        }
        let spent = &mut 0;
        let rights = row_rights(right, by_row, gaps.len(), spent)?;
        let odd_pegs = odd_pegs(by_peg, walled, &mut gaps, spent)?;
        let rows = (gaps.into_iter().zip(rights).zip(0..)).map(|((gaps, right), row)| {
            biased(
                PegRow::fair(gaps),
                right,
                odd_pegs.range((row, 0)..(row + 1, 0)),
                spent,
            )
        });
        let mut board = Self {
            name: name
                .map(|node| node.text().map(str::to_owned))
                .transpose()?,
            walled,
            drop: walled.map_or(0, |slots| slots / 2),
            rows: rows.collect::<Result<_>>()?,
            prizes: prizes
                .map(|node| {
                    node.list()?
                        .iter()
                        .map(|prize| prize.fraction(spent))
                        .collect()
                })
                .transpose()?,
            stake: stake.map(|node| node.fraction(spent)).transpose()?,
        };
        if let Some((node, given)) = prizes
            .zip(board.prizes())
            .filter(|(_, given)| given.len() != board.slot_count())
        {
            let error = node.place.error(format!(
                "there are {} prizes for {} slots",
                given.len(),
                board.slot_count()
            ));
            return Err(error.help("list one for each slot, from the left"));
        }
        if let Some(node) =
            stake.filter(|_| board.prizes.is_none() || board.stake <= Some(Fraction::ZERO))
        {
            return Err(node
                .place
                .error("a stake must be above 0, and needs `prizes`"));
        }
        if let Some(node) = drop {
            board = node
                .read(|text| board.dropped_at(whole(text, "`drop`", 0..=limits::ROWS)? as usize))?;
        }
        Ok(board)
    }
}

fn chance(node: &Node, spent: &mut u64) -> Result<Fraction> {
    let chance = node.fraction(spent)?;
    if chance.is_negative() || chance > Fraction::ONE {
        return Err(node
            .place
            .error("a chance must be from 0 to 1")
            .help("write it like \"3/5\", 0.6 or \"60%\""));
    }
    Ok(chance)
}

/// Each row's chance of going right.
fn row_rights(
    right: Option<&Node>,
    by_row: Option<&Node>,
    rows: usize,
    spent: &mut u64,
) -> Result<Vec<Fraction>> {
    let mut rights = match right {
        None => vec![Fraction::new(1, 2u8); rows],
        Some(
            node @ Node {
                value: Content::List(items),
                ..
            },
        ) if items.len() != rows => {
            return Err(node
                .place
                .error(format!("there are {} chances for {rows} rows", items.len())));
        }
        Some(Node {
            value: Content::List(items),
            ..
        }) => items
            .iter()
            .map(|item| chance(item, spent))
            .collect::<Result<_>>()?,
        Some(node) => {
            let right = chance(node, spent)?;
            right
                .charge(rows, spent)
                .map_err(|error| node.place.mark(error))?;
            vec![right; rows]
        }
    };
    let mut given = BTreeSet::new();
    for Member { key, place, node } in entries(by_row)? {
        let row = whole(key, "a row", 0..=rows as u64 - 1).map_err(|error| place.mark(error))?;
        if !given.insert(row) && !place.is_setting {
            return Err(place.error(format!("row {row} is given twice")));
        }
        rights[row as usize] = chance(node, spent)?;
    }
    Ok(rights)
}

/// The pegs with a chance of their own, by row and peg. Also takes out those called missing.
fn odd_pegs(
    table: Option<&Node>,
    walled: Option<u32>,
    gaps: &mut [Vec<u32>],
    spent: &mut u64,
) -> Result<BTreeMap<(u32, u32), Fraction>> {
    let mut odd_pegs = BTreeMap::new();
    let mut given = BTreeSet::new();
    for Member { key, place, node } in entries(table)? {
        let malformed = || {
            place
                .error("a peg is named by its row and its place in it")
                .help("write it like \"3,1\"")
        };
        let (row, peg) = key.split_once(',').ok_or_else(malformed)?;
        let row =
            whole(row, "the row", 0..=gaps.len() as u64 - 1).map_err(|error| place.mark(error))?;
        let last = u64::from(pegs_in(walled, row as usize)) - 1;
        let peg = whole(peg, "the peg", 0..=last).map_err(|error| place.mark(error))?;
        if !given.insert((row, peg)) && !place.is_setting {
            return Err(place.error(format!("the peg {row},{peg} is given twice")));
        }
        let is_missing = node.text()?.eq_ignore_ascii_case("missing");
        if is_missing && row as usize + 1 == gaps.len() {
            return Err(place.mark(bottom_gap()));
        }
        let gaps = &mut gaps[row as usize];
        match gaps.binary_search(&peg) {
            Err(index) if is_missing => gaps.insert(index, peg),
            Ok(index) if !is_missing => _ = gaps.remove(index),
            _ => {}
        }
        if !is_missing {
            let chance = chance(node, spent)
                .map_err(|error| error.help("give its chance of going right, or \"missing\""))?;
            odd_pegs.insert((row, peg), chance);
        }
    }
    Ok(odd_pegs)
}

fn biased<'a>(
    row: PegRow,
    right: Fraction,
    odd_pegs: impl Iterator<Item = (&'a (u32, u32), &'a Fraction)>,
    spent: &mut u64,
) -> Result<PegRow> {
    let (pegs, mut chances): (Vec<u32>, Vec<Fraction>) = odd_pegs
        .map(|(&(_, peg), right)| (peg, right.clone()))
        .unzip();
    chances.push(right);
    let (rights, denominator) = Fraction::weights(&chances, spent)?;
    let mut biases = rights
        .into_iter()
        .map(|right| [&denominator - &right, right]);
    let bias = biases.next_back().expect("the row's own comes last");
    Ok(PegRow {
        odd_pegs: pegs.into_iter().zip(biases).collect(),
        bias,
        denominator,
        ..row
    })
}
