//! Workbooks. A sheet becomes delimited text with a line for each row, and is read as any table.

use std::io::{Cursor, Read};

use calamine::{DataRef, Reader, Xlsx, XlsxError};

use super::layout::Head;
use super::{Table, Text};
use crate::formats::bytes::{check_unpacked, damaged, unpacked_limit};
use crate::formats::{Model, Reading};
use crate::{Error, Result, excerpt};

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub fn read(file: &str, bytes: &[u8], reading: &Reading) -> Result<Model> {
    let limit = unpacked_limit(bytes);
    check_size(bytes, limit)?;
    let mut workbook = Workbook::new(Cursor::new(bytes))
        .map_err(|cause| unreadable(cause).help("of all spreadsheet formats, only xlsx and CSV are read"))?;
    let mut names = workbook.sheet_names();
    if let Some(wanted) = &reading.sheet {
        if !names.contains(wanted) {
            return Err(Error::input(format!("no sheet is called `{}`", excerpt(wanted))).suggest(wanted, names));
        }
        names = vec![wanted.clone()];
    }
    let (mut sheets, mut used) = (Vec::new(), 0);
    for name in names {
        let text = sheet_text(&mut workbook, &name, |size| check_unpacked(used + size, limit))?;
        used += text.len() as u64;
        if Head::of(&table(&text, file).head()).is_ok() {
            sheets.push((format!("`{}`", excerpt(&name)), text));
        }
    }
    match &sheets[..] {
        [] => Err(Error::input("found no table of numbers in the workbook")
            .help("if it holds only formulas, open it in a spreadsheet and save it again")),
        [(name, text)] => table(text, &format!("{file}, sheet {name}")).read(reading),
        _ => {
            let names: Vec<_> = sheets.iter().take(16).map(|(name, _)| name.as_str()).collect();
            Err(Error::input(format!("several sheets hold numbers: {}", names.join(", ")))
                .help("choose one with --sheet NAME"))
        }
    }
}

fn table<'a>(text: &'a str, sheet: &'a str) -> Table<'a> {
    Table { text: Text(text), delimiter: b',', sheet: Some(sheet) }
}

fn unreadable(cause: impl std::fmt::Display) -> Error {
    damaged("workbook", cause)
}

/// Unpacks every part to nowhere first, since the sizes that an archive declares may be false.
fn check_size(bytes: &[u8], limit: u64) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let mut size = 0;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(unreadable)?.take(limit + 1 - size);
        size += std::io::copy(&mut part, &mut std::io::sink()).map_err(unreadable)?;
        check_unpacked(size, limit)?;
    }
    Ok(())
}

/// Streams the cells, because a sheet's full range is huge when one cell lies far out.
fn sheet_text(workbook: &mut Workbook, name: &str, allow: impl Fn(u64) -> Result<()>) -> Result<String> {
    let mut cells = match workbook.worksheet_cells_reader(name) {
        Err(XlsxError::NotAWorksheet(_)) => return Ok(String::new()),
        cells => cells.map_err(unreadable)?,
    };
    let (mut text, mut last) = (String::new(), (0, 0));
    while let Some(cell) = cells.next_cell_with_formula().map_err(unreadable)? {
        let content = match cell.value {
            DataRef::Empty => match cell.formula {
                Some(formula) => format!("={formula}"),
                None => continue,
            },
            DataRef::Int(number) => number.to_string(),
            // The shortest decimal that gives this double back: 0.1 is 1/10.
            DataRef::Float(number) => number.to_string(),
            DataRef::String(content) => content,
            DataRef::SharedString(content) => content.into(),
            DataRef::Bool(truth) => truth.to_string().to_uppercase(),
            DataRef::Error(error) => error.to_string(),
            // A typed `1/2` often becomes a date, whose serial number must not pass for a number.
            DataRef::DateTime(date) => format!("date {date}"),
            DataRef::DateTimeIso(date) | DataRef::DurationIso(date) => format!("date {date}"),
        };
        let (row, column) = cell.pos;
        if cell.pos <= last && !text.is_empty() {
            return Err(unreadable("its cells are out of order"));
        }
        let (lines, commas) = (row - last.0, column - if row == last.0 { last.1 } else { 0 });
        allow((text.len() + content.len()) as u64 + u64::from(lines) + u64::from(commas))?;
        text.extend(std::iter::repeat_n('\n', lines as usize).chain(std::iter::repeat_n(',', commas as usize)));
        text.extend(["\"", &content.replace('"', "\"\"").replace(['\n', '\r'], " "), "\""]);
        last = cell.pos;
    }
    Ok(text)
}
