//! Workbooks. A sheet becomes delimited text with a line for each row, and is read as any table.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};

use calamine::{Data, Ods, Reader, Sheets, Xls, XlsOptions, Xlsx, XlsxError};
use zip::ZipArchive;

use super::cell;
use super::cells::append;
use super::delimited::{Delimited, TextTable};
use super::head::Head;
use crate::chain::Model;
use crate::formats::bytes::{check_unpacked, damaged, decode, unpacked_limit};
use crate::formats::reading::Reading;
use crate::formats::text::Text;
use crate::{Error, Float, Hint, Result, excerpt};

pub fn read(file: &str, bytes: &[u8], reading: &Reading) -> Result<Model> {
    let mut workbook = Workbook::open(bytes)?;
    let mut names = workbook.sheets.sheet_names();
    if let Some(wanted) = &reading.sheet {
        if !names.contains(wanted) {
            return Err(
                Error::input(format!("no sheet is called `{}`", excerpt(wanted)))
                    .suggest(wanted, names),
            );
        }
        names = vec![wanted.clone()];
    }
    let mut sheets = Vec::new();
    let mut used = 0;
    for name in names {
        let mut sheet = SheetText {
            text: String::new(),
            last: None,
            has_formulas: false,
            used,
            limit: unpacked_limit(bytes),
        };
        workbook.copy(&name, &mut sheet)?;
        used += sheet.text.len() as u64;
        if sheet.has_formulas || Head::of(&table(&sheet.text, file).head()).is_ok() {
            sheets.push((format!("`{}`", excerpt(&name)), sheet));
        }
    }
    match &sheets[..] {
        [] => Err(Error::input("found no table of numbers in the workbook")
            .help("write rows like `from,to,probability`, or a square matrix")),
        [(name, sheet)] => {
            let place = format!("{file}, sheet {name}");
            let table = table(&sheet.text, &place);
            // A formula without its value would pass for a word, and hide the table's shape.
            for row in table.rows().take_while(|_| sheet.has_formulas) {
                let mut formulas = row.filled().filter(|(_, content)| content.starts_with('='));
                formulas.try_for_each(|(column, formula)| {
                    table.at(&row, column, cell::number(formula).map(drop))
                })?;
            }
            table.read(reading)
        }
        _ => {
            let names: Vec<_> = sheets
                .iter()
                .take(16)
                .map(|(name, _)| name.as_str())
                .collect();
            Err(
                Error::input(format!("several sheets hold numbers: {}", names.join(", ")))
                    .hint("choose one with", Hint::Sheet),
            )
        }
    }
}

fn table<'a>(text: &'a str, sheet: &'a str) -> TextTable<'a> {
    TextTable {
        text: Text(text),
        delimiter: b',',
        source: Delimited::Sheet(sheet),
    }
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    damaged("workbook", cause)
}

struct Workbook<'a> {
    sheets: Sheets<Cursor<&'a [u8]>>,
    /// Libraries that cannot calculate save each formula's value as 0, and ask for a calculation.
    is_uncalculated: bool,
}

impl<'a> Workbook<'a> {
    fn open(bytes: &'a [u8]) -> Result<Self> {
        let file = Cursor::new(bytes);
        let limit = unpacked_limit(bytes);
        if !bytes.starts_with(b"PK") {
            let mut options = XlsOptions::default();
            options.max_cells = limit as usize / size_of::<Data>();
            let sheets = Sheets::Xls(Xls::new_with_options(file, options).map_err(unreadable)?);
            return Ok(Self {
                sheets,
                is_uncalculated: false,
            });
        }
        let mut archive = ZipArchive::new(file.clone()).map_err(unreadable)?;
        check_size(&mut archive, limit)?;
        if archive.index_for_name("content.xml").is_some() {
            return Ok(Self {
                sheets: Sheets::Ods(Ods::new(file).map_err(unreadable)?),
                is_uncalculated: false,
            });
        }
        let unknown = |cause| {
            unreadable(cause).help("of all spreadsheet formats, xlsx, xls, ods and CSV are read")
        };
        let sheets = Sheets::Xlsx(Xlsx::new(file).map_err(unknown)?);
        let mut settings = Vec::new();
        if let Ok(mut part) = archive.by_name("xl/workbook.xml") {
            part.read_to_end(&mut settings).map_err(unreadable)?;
        }
        let marks = [
            r#"fullCalcOnLoad="1""#,
            r#"fullCalcOnLoad="true""#,
            r#"calcOnSave="0""#,
        ];
        Ok(Self {
            sheets,
            is_uncalculated: marks.iter().any(|mark| decode(&settings).contains(mark)),
        })
    }

    fn copy(&mut self, name: &str, sheet: &mut SheetText) -> Result<()> {
        // Cells are streamed where they can be, because a sheet's full range is huge when one lies
        // far out.
        if let Sheets::Xlsx(xlsx) = &mut self.sheets {
            let mut cells = match xlsx.worksheet_cells_reader(name) {
                Err(XlsxError::NotAWorksheet(_)) => return Ok(()),
                cells => cells.map_err(unreadable)?,
            };
            while let Some(cell) = cells.next_cell_with_formula().map_err(unreadable)? {
                let value = Data::from(cell.value);
                let is_unsaved =
                    value == Data::Empty || self.is_uncalculated && value == Data::Float(0.0);
                let formula = cell.formula.filter(|_| is_unsaved);
                sheet.add(
                    cell.pos,
                    formula
                        .as_deref()
                        .map_or(Content::Literal(&value), Content::Formula),
                )?;
            }
            return Ok(());
        }
        let values = self.sheets.worksheet_range(name).map_err(unreadable)?;
        let formulas = self.sheets.worksheet_formula(name).map_err(unreadable)?;
        let position = |start: Option<(u32, u32)>, row: usize, column: usize| {
            start.map_or((0, 0), |start| {
                (start.0 + row as u32, start.1 + column as u32)
            })
        };
        let mut cells = BTreeMap::new();
        for (row, column, formula) in formulas.used_cells() {
            cells.insert(
                position(formulas.start(), row, column),
                Content::Formula(formula),
            );
        }
        for (row, column, value) in values.used_cells().filter(|cell| *cell.2 != "") {
            cells.insert(
                position(values.start(), row, column),
                Content::Literal(value),
            );
        }
        cells
            .into_iter()
            .try_for_each(|(position, content)| sheet.add(position, content))
    }
}

/// Unpacks every part to nowhere first, since the sizes that an archive declares may be false.
fn check_size(archive: &mut ZipArchive<Cursor<&[u8]>>, limit: u64) -> Result<()> {
    let mut size = 0;
    for index in 0..archive.len() {
        let mut part = archive
            .by_index(index)
            .map_err(unreadable)?
            .take(limit + 1 - size);
        size += std::io::copy(&mut part, &mut std::io::sink()).map_err(unreadable)?;
        check_unpacked(size, limit)?;
    }
    Ok(())
}

enum Content<'a> {
    Literal(&'a Data),
    /// One whose value was not saved.
    Formula(&'a str),
}

impl Content<'_> {
    fn text(&self) -> String {
        match self {
            Self::Formula(formula) => format!("={formula}"),
            Self::Literal(Data::Float(number)) => Float::Cell(*number).to_string(),
            Self::Literal(Data::Bool(truth)) => truth.to_string().to_uppercase(),
            // A typed `1/2` often becomes a date, whose serial number must not pass for a number.
            Self::Literal(
                date @ (Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_)),
            ) => {
                format!("date {date}")
            }
            Self::Literal(value) => value.to_string(),
        }
    }
}

/// A sheet as delimited text.
struct SheetText {
    text: String,
    /// The row and column of the last cell.
    last: Option<(u32, u32)>,
    /// Whether any formula lacks its value.
    has_formulas: bool,
    /// The bytes of earlier sheets, and the most for all.
    used: u64,
    limit: u64,
}

impl SheetText {
    fn add(&mut self, position: (u32, u32), content: Content) -> Result<()> {
        self.has_formulas |= matches!(content, Content::Formula(_));
        let content = content.text();
        if content.is_empty() {
            return Ok(());
        }
        if Some(position) <= self.last {
            return Err(unreadable("its cells are out of order"));
        }
        let last = self.last.replace(position).unwrap_or((0, 0));
        let lines = (position.0 - last.0) as usize;
        let commas = (position.1 - if lines == 0 { last.1 } else { 0 }) as usize;
        check_unpacked(
            self.used + (self.text.len() + content.len()) as u64 + lines as u64 + commas as u64,
            self.limit,
        )?;
        self.text
            .extend(std::iter::repeat_n('\n', lines).chain(std::iter::repeat_n(',', commas)));
        append(&mut self.text, &content);
        Ok(())
    }
}
