//! Tables with a row for each transition or reward.

use std::ops::Range;

use super::cell::{self, Role};
use super::layout::Head;
use super::{Place, Row, Table};
use crate::formats::lookup::Directory;
use crate::formats::rewards::{self, Entry};
use crate::formats::text::state_name;
use crate::formats::value::Value;
use crate::formats::{Edges, Model, Reading};
use crate::{Error, Fraction, Result, excerpt};

/// Where a list keeps what.
pub struct Columns {
    from: usize,
    to: Option<usize>,
    /// The probability in a list of transitions, and the reward in a list of rewards.
    value: usize,
    /// Rewards beside the probabilities, with their names.
    rewards: Vec<(usize, String)>,
    /// Cells from this column on must be empty.
    width: usize,
    /// Rows above this place are not data.
    start: Place,
    /// The header, if its words are not known ones.
    unknown_header: Option<Row>,
}

impl Columns {
    /// The `count` columns, two or three, of a list whose header says nothing.
    pub fn untitled(head: &Head, count: usize) -> Self {
        let first = head.body.iter().find(|row| row.filled().count() == count);
        let columns: Vec<_> =
            first.map_or_else(|| (0..count).collect(), |row| row.filled().map(|cell| cell.0).collect());
        Self {
            from: columns[0],
            to: (count == 3).then_some(columns[1]),
            value: columns[count - 1],
            rewards: Vec::new(),
            width: columns[count - 1] + 1,
            start: head.body[0].place,
            unknown_header: head.header.cloned(),
        }
    }
}

/// Rows of an edge list, parsed but for their states' numbers.
#[derive(Default)]
struct Batch {
    text: String,
    /// Where in `text` each row's source is, and then its target.
    names: Vec<Range<usize>>,
    chances: Vec<(Value, Place)>,
    /// Each row's rewards times its chance.
    shares: Vec<Fraction>,
}

impl Table<'_> {
    /// The columns of a list with a header that names them, where `value` is the one with numbers.
    pub(super) fn titled_columns(&self, rows: &[Row], value: Role) -> Result<Option<Columns>> {
        let is_edge = |row: &Row| row.filled().skip(2).any(|(_, cell)| cell::is_number(cell));
        for row in rows.iter().take_while(|row| !is_edge(row)) {
            let roles: Vec<_> = row.filled().map(|(column, heading)| (column, Role::of(heading))).collect();
            let all = |role| roles.iter().filter(move |cell| cell.1 == role).map(|cell| cell.0);
            let [from, to, mut number] = [Role::From, Role::To, value].map(|role| all(Some(role)).next());
            if roles.len() == 3 && to.is_some() {
                number = number.or(all(None).next());
            }
            let (Some(from), true) = (from, to.is_some() || value == Role::Reward && number.is_some()) else {
                continue;
            };
            if let Some(column) = [Role::From, Role::To, value].into_iter().find_map(|role| all(Some(role)).nth(1)) {
                let message = format!("the column `{}` means the same as one before it", excerpt(row.cell(column)));
                return Err(self.locate_cell(Error::input(message).help("rename or remove one of them"), row, column));
            }
            let missing = if value == Role::Chance { "probability" } else { "reward" };
            let missing = || self.locate(Error::input(format!("the header has no column `{missing}`")), row.place);
            let named = |column| (column, cell::reward_name(row.cell(column)).unwrap_or(rewards::UNNAMED).to_owned());
            let rewards = all(Some(Role::Reward)).map(named).collect();
            let (value, width, start) = (number.ok_or_else(missing)?, row.width(), row.place + 1);
            return Ok(Some(Columns { from, to, value, rewards, width, start, unknown_header: None }));
        }
        Ok(None)
    }

    /// Whether `row` is below the header. It must then fit the columns.
    #[inline]
    fn is_data(&self, columns: &Columns, row: &Row) -> Result<bool> {
        match (columns.width..row.cells.len()).find(|&column| !row.cell(column).is_empty()) {
            Some(column) if row.place >= columns.start => {
                let error = Error::input("the row has more cells than the list has columns")
                    .help("name every column in a header, and quote a cell that holds the delimiter");
                Err(self.locate_cell(error, row, column))
            }
            _ => Ok(row.place >= columns.start),
        }
    }

    #[inline]
    fn gather(&self, columns: &Columns, batch: &mut Batch, row: &Row) -> Result<()> {
        for column in [columns.from, columns.to.unwrap_or(columns.from)] {
            let start = batch.text.len();
            batch.text += self.at(row, column, state_name(row.name(column)))?;
            batch.names.push(start..batch.text.len());
        }
        let chance = self.at(row, columns.value, cell::number(row.cell(columns.value)))?;
        for &(column, _) in &columns.rewards {
            let reward = self.at(row, column, cell::reward(row.cell(column), self.delimiter))?;
            batch.shares.push(&reward * &Fraction::from(chance.clone()));
        }
        batch.chances.push((chance, row.place));
        Ok(())
    }

    pub(super) fn edge_list(&self, columns: &Columns, reading: &Reading) -> Result<Model> {
        self.text.check_lines()?;
        let mut edges = Edges::new();
        columns.rewards.iter().for_each(|(_, name)| edges.declare_reward(name.clone()));
        let gather = |batch: &mut Batch, row: &Row| {
            if self.is_data(columns, row)? { self.gather(columns, batch, row) } else { Ok(()) }
        };
        self.rows().batches(gather, |Batch { text, names, chances, shares }| {
            let states = edges.states_of(names.into_iter().map(|name| &text[name]));
            let mut shares = shares.iter();
            for (&[from, to], (chance, place)) in states.as_chunks().0.iter().zip(chances) {
                let earner = if reading.by_column { to } else { from };
                let mut own = shares.by_ref().take(columns.rewards.len()).enumerate();
                edges
                    .push(from, to, chance, place)
                    .and_then(|()| own.try_for_each(|(reward, share)| edges.earn(reward, earner, share)))
                    .map_err(|error| self.locate_cell(error, &self.row_at(place), columns.value))?;
            }
            Ok(())
        })?;
        self.check_header(columns, |name| edges.has_state(name))?;
        let mut model = edges.finish_at(reading, |error, place| self.locate(error, place))?;
        if let Some(header) = columns.unknown_header.as_ref().filter(|header| header.filled().count() == 3) {
            let headings: Vec<_> = header.filled().map(|(_, heading)| excerpt(heading)).collect();
            model.notes.push(format!("`{}` was read as the header from, to, probability", headings.join(", ")));
        }
        if let Some(name) = (0..model.chain.states()).map(|state| model.name(state)).find(|name| name.starts_with('#'))
        {
            model.notes.push(format!("`{}` was read as a state, and not as the start of a comment", excerpt(&name)));
        }
        Ok(model)
    }

    /// Refuses a "header" that names a state: it is a first row with a slip in its number.
    fn check_header(&self, columns: &Columns, is_state: impl Fn(&str) -> bool) -> Result<()> {
        if let Some(header) = &columns.unknown_header
            && [columns.from].into_iter().chain(columns.to).any(|column| is_state(header.name(column)))
        {
            self.at(header, columns.value, cell::number(header.cell(columns.value)))?;
        }
        Ok(())
    }

    /// Reads `state,reward` or `from,to,reward`.
    pub fn rewards(&self, directory: &Directory) -> Result<Vec<Entry>> {
        let rows = self.head();
        let columns = match self.titled_columns(&rows, Role::Reward)? {
            Some(columns) => columns,
            None => Head::of(&rows).map(|head| Columns::untitled(&head, head.body[0].filled().count().clamp(2, 3)))?,
        };
        self.check_header(&columns, |name| matches!(directory.state(name), Ok(Some(_))))?;
        if let Some((header, to)) = columns.unknown_header.as_ref().zip(columns.to) {
            let error = Error::input("these could be rewards of transitions, or two rewards of states");
            return Err(self.locate_cell(
                error.help("head the columns `from,to,reward` or `state,reward`"),
                header,
                to,
            ));
        }
        let mut spent = 0;
        let mut entry = |row: &Row| {
            let state = |column| {
                let name = row.name(column);
                let state = directory.state(name).and_then(|state| state.ok_or_else(|| directory.unknown(name)));
                self.at(row, column, state)
            };
            let (from, to) = (state(columns.from)?, columns.to.map(state).transpose()?);
            let reward = self.at(row, columns.value, cell::reward(row.cell(columns.value), self.delimiter))?;
            self.at(row, columns.value, reward.charge(1, &mut spent))?;
            Ok(Entry { from, to, reward, place: row.place })
        };
        let mut entries = Vec::new();
        for row in self.rows() {
            if self.is_data(&columns, &row)? {
                entries.push(entry(&row)?);
            }
        }
        Ok(entries)
    }
}
