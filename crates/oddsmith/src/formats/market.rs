//! Matrix Market, sparse (`coordinate`) or dense (`array`). States count from 1.

use super::edges::Edges;
use super::reading::Reading;
use super::text::{Text, word};
use crate::chain::Model;
use crate::{Error, Result, limits};

const BANNER: &str = "%%MatrixMarket";

pub fn is_like(text: Text) -> bool {
    text.lines()
        .next()
        .is_some_and(|mut line| word(&mut line).eq_ignore_ascii_case(BANNER))
}

pub fn read(text: Text, reading: &Reading) -> Result<Model> {
    let mut banner = text
        .lines()
        .next()
        .ok_or_else(|| Error::input("the file is empty"))?;
    let mut choose = |choices: &[&str]| {
        let given = word(&mut banner);
        let choice = choices
            .iter()
            .position(|choice| choice.eq_ignore_ascii_case(given));
        choice.ok_or_else(|| text.expected(&format!("`{}`", choices.join("` or `")), given))
    };
    choose(&[BANNER])?;
    choose(&["matrix"])?;
    let is_sparse = choose(&["coordinate", "array"])? == 0;
    choose(&["real", "integer", "double"])?;
    let is_symmetric = choose(&["general", "symmetric"])? == 1;

    let mut lines = text.lines_without('%');
    let end = &text.0[text.0.len()..];
    let mut sizes = lines.next().unwrap_or(end);
    let states = text.count(word(&mut sizes), "states", text.most_states())?;
    let width = word(&mut sizes);
    if text.count(width, "states", text.most_states())? != states {
        return Err(text.error(
            width,
            format!("the matrix is not square: it is {states} by {width}"),
        ));
    }
    let mut edges = Edges::numbered(1, states);
    let mut add = |from, to, chance: &str, line: &str| {
        let mirror = (is_symmetric && from != to).then_some((to, from));
        let push = |(from, to)| {
            text.at(
                chance,
                edges.push(from, to, text.value(chance)?, text.place(line)),
            )
        };
        [(from, to)].into_iter().chain(mirror).try_for_each(push)
    };
    if is_sparse {
        text.count(sizes, "entries", limits::FILE_EDGES)?;
        let mut found = 0;
        for line in lines {
            let mut rest = line;
            let from = text.state_from(1, word(&mut rest), states)?;
            add(
                from,
                text.state_from(1, word(&mut rest), states)?,
                rest,
                line,
            )?;
            found += 1;
        }
        text.confirm(sizes, "entries", found)?;
    } else {
        // Column after column, and of a symmetric matrix only the lower triangle.
        for to in 0..states {
            for from in if is_symmetric { to } else { 0 }..states {
                let line = lines.next().unwrap_or(end);
                add(from, to, line, line)?;
            }
        }
        lines.next().map_or(Ok(()), |line| {
            Err(text.expected("the end of the matrix", line))
        })?;
    }
    edges.finish_at(reading, |error, place| text.locate(error, place))
}
