//! A drawing of a board: `*` for a peg and `.` for a missing one, a row to a line.

use super::{Board, PegRow, pegs_in};
use crate::{Error, Result, limits, parallel};

/// Gives an error the place of a slice of the drawing.
pub(crate) type Marker<'a> = &'a (dyn Fn(Error, &str) -> Error + Sync);

/// Whether `text` starts as a drawing of a peg board does, and as no TOML file can.
pub fn starts_with_mark(text: &str) -> bool {
    first_line(text).is_some_and(|line| line.starts_with(['*', '.']))
}

/// Whether a game file is a drawing, maybe a faulty one, and not TOML.
pub(crate) fn is_drawing(text: &str) -> bool {
    starts_with_mark(text) || (first_line(text).is_some() && !text.contains('='))
}

fn first_line(text: &str) -> Option<&str> {
    lines(text.trim_start_matches('\u{feff}')).next()
}

/// The lines that are neither blank nor comments.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(if text.contains('\n') { '\n' } else { '\r' })
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// The gaps of each row. There must be `count` rows, if that is given.
pub(crate) fn gaps(
    text: &str,
    walled: Option<u32>,
    count: Option<u32>,
    mark: Marker,
) -> Result<Vec<Vec<u32>>> {
    let lines: Vec<&str> = lines(text).take(limits::ROWS as usize + 1).collect();
    limits::check(lines.len() as u64, limits::ROWS, "rows")?;
    let rows = parallel::map(
        text.len() as f64,
        lines.iter().enumerate(),
        |(row, line)| {
            let is_bottom = row + 1 == count.map_or(lines.len(), |count| count as usize);
            row_gaps(line, (row, pegs_in(walled, row)), is_bottom)
        },
    );
    let rows: Vec<_> = rows
        .into_iter()
        .collect::<std::result::Result<_, _>>()
        .map_err(|(e, part)| mark(e, part))?;
    match count
        .map(|count| count as usize)
        .unwrap_or(rows.len().max(1))
    {
        count if count == rows.len() => Ok(rows),
        count => Err(mark(
            Error::input(format!(
                "the drawing has {} rows, but needs {count}",
                rows.len()
            )),
            lines
                .get(count)
                .copied()
                .unwrap_or(&text[text.trim_end().len()..][..0]),
        )),
    }
}

fn row_gaps(
    line: &str,
    (row, pegs): (usize, u32),
    is_bottom: bool,
) -> std::result::Result<Vec<u32>, (Error, &str)> {
    let is_known = |byte: &u8| matches!(byte, b'*' | b'.' | b' ');
    // A fold has no early exit, so it vectorises.
    if !line
        .as_bytes()
        .iter()
        .fold(true, |all, byte| all & is_known(byte))
        && let Some(stray) = line
            .matches(|c: char| !c.is_whitespace() && c != '*' && c != '.')
            .next()
    {
        let error = Error::input(format!("`{}` is no mark of a board", stray.escape_debug()));
        return Err((
            error.help("draw a peg as `*` and a missing one as `.`"),
            stray,
        ));
    }
    let mut gaps = vec![0; line.len() + 1];
    let mut marks = 0;
    let mut found = 0;
    for &byte in line.as_bytes() {
        gaps[found] = marks;
        found += usize::from(byte == b'.');
        marks += u32::from(byte == b'.' || byte == b'*');
    }
    if marks != pegs {
        let error = Error::input(format!("this row has {marks} marks, but needs {pegs}"));
        return Err((
            error.help(format!(
                "it is row {row}, counting from 0; draw a missing peg as `.`"
            )),
            line,
        ));
    }
    match line.matches('.').next() {
        Some(gap) if is_bottom => Err((bottom_gap(), gap)),
        _ => Ok(gaps[..found].to_vec()),
    }
}

pub(crate) fn bottom_gap() -> Error {
    Error::input("the bottom row has a gap, so a ball would land between two slots")
        .help("put the peg back")
}

impl Board {
    /// A fair triangle from its drawing.
    pub(crate) fn triangle(text: &str, rows: Option<u32>, mark: Marker) -> Result<Self> {
        let rows = gaps(text, None, rows, mark)?
            .into_iter()
            .map(PegRow::fair)
            .collect();
        Ok(Self {
            name: None,
            walled: None,
            drop: 0,
            rows,
            prizes: None,
            stake: None,
        })
    }
}
