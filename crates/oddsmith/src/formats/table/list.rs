//! Tables with a row for each transition or reward.

use super::cell::{self, Role};
use super::layout::Head;
use super::{Place, Row, Table};
use crate::formats::lookup::Directory;
use crate::formats::rewards::{self, Entry};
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

impl Table<'_> {
    /// The columns of a list with a header that names them, where `value` is the one with numbers.
    pub(super) fn titled_columns(&self, rows: &[Row], value: Role) -> Result<Option<Columns>> {
        let is_data = |row: &Row| row.filled().skip(2).any(|(_, cell)| cell::is_number(cell));
        for row in rows.iter().take_while(|row| !is_data(row)) {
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

    /// Visits the rows of data in batches.
    fn batches(&self, columns: &Columns, mut visit: impl FnMut(&[Row]) -> Result<()>) -> Result<()> {
        self.rows().batches(|rows| {
            let rows = &rows[rows.partition_point(|row| row.place < columns.start)..];
            for row in rows {
                if let Some(column) = (columns.width..row.cells.len()).find(|&column| !row.cell(column).is_empty()) {
                    let error = Error::input("the row has more cells than the list has columns")
                        .help("name every column in a header, and quote a cell that holds the delimiter");
                    return Err(self.locate_cell(error, row, column));
                }
            }
            visit(rows)
        })
    }

    pub(super) fn edge_list(&self, columns: &Columns, reading: &Reading) -> Result<Model> {
        let mut edges = Edges::new();
        columns.rewards.iter().for_each(|(_, name)| edges.declare_reward(name.clone()));
        let ends = [columns.from, columns.to.unwrap_or(columns.from)];
        self.batches(columns, |rows| {
            let [sources, targets] = ends.map(|column| edges.known(rows.iter().map(|row| row.name(column))));
            for (row, (from, to)) in rows.iter().zip(sources.into_iter().zip(targets)) {
                let mut new = |column| self.at(row, column, edges.checked_state(row.name(column)));
                let (from, to) = (from.map_or_else(|| new(ends[0]), Ok)?, to.map_or_else(|| new(ends[1]), Ok)?);
                let chance = || self.at(row, columns.value, cell::number(row.cell(columns.value)));
                self.at(row, columns.value, edges.push(from, to, chance()?, row.place))?;
                for (index, &(column, _)) in columns.rewards.iter().enumerate() {
                    let reward = self.at(row, column, cell::reward(row.cell(column), self.delimiter))?;
                    let earner = if reading.by_column { to } else { from };
                    self.at(row, column, edges.earn(index, earner, &(&reward * &Fraction::from(chance()?))))?;
                }
            }
            Ok(())
        })?;
        self.check_header(columns, |name| edges.known([name].into_iter()) != [None])?;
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
        let entry = |row: &Row| {
            let state = |column| {
                let name = row.name(column);
                let state = directory.state(name).and_then(|state| state.ok_or_else(|| directory.unknown(name)));
                self.at(row, column, state)
            };
            let (from, to) = (state(columns.from)?, columns.to.map(state).transpose()?);
            let reward = self.at(row, columns.value, cell::reward(row.cell(columns.value), self.delimiter))?;
            Ok(Entry { from, to, reward, place: row.place })
        };
        let mut entries = Vec::new();
        self.batches(&columns, |rows| rows.iter().try_for_each(|row| entry(row).map(|entry| entries.push(entry))))?;
        Ok(entries)
    }
}
