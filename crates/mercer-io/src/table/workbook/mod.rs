//! Excel workbooks, through calamine. One worksheet is read whole, and its table is found as that of
//! a text file is.

mod formula;
mod grid;
mod rows;
mod sheet;

use std::io::Cursor;
use std::slice::from_ref;

use calamine::{Reader, SheetType, SheetVisible, Xlsx};

use self::rows::SheetRows;
use self::sheet::Sheet;
use super::{Dialect, TableReader};
use crate::archive::{self, Budget, damaged};
use crate::{Cause, Result, Source};

impl<'a> TableReader<'a> {
    pub(crate) fn workbook(source: Source<'a>, name: &str, dialect: &Dialect) -> Result<Self> {
        let file = archive::load(source)?;
        let may_be_uncomputed = archive::check_workbook(&file)?;
        let mut workbook = Xlsx::new(Cursor::new(&file[..])).map_err(damaged)?;

        let all = workbook.sheets_metadata().iter().filter(|it| it.typ == SheetType::WorkSheet);
        let [visible, hidden] = [true, false].map(|is_visible| {
            let sheets =
                all.clone().filter(|it| (it.visible == SheetVisible::Visible) == is_visible);
            Vec::from_iter(sheets.map(|sheet| sheet.name.clone()))
        });
        let no_sheet = |name: &str| Cause::NoSheet { name: name.into(), known: visible.clone() };
        let candidates = match &dialect.sheet {
            Some(name) => from_ref(find(name, &visible, &hidden).ok_or_else(|| no_sheet(name))?),
            None => &visible,
        };
        let mut budget = Budget::of(&file);
        for own in candidates {
            let mut sheet = Sheet::read(&mut workbook, own, may_be_uncomputed, &mut budget)?;
            if !sheet.cells.is_empty() {
                sheet.cells.retain(|cell| cell.row as usize >= dialect.skip.unwrap_or(0));
                let others = visible.iter().filter(|&other| other != own);
                let sheets = [own].into_iter().chain(others).cloned().collect();
                let rows = Box::new(SheetRows::new(sheet, sheets, dialect, &mut budget)?);
                let (header, width) = (rows.body.names(), rows.body.width);
                return Ok(Self {
                    name: name.into(),
                    header,
                    width,
                    separator: None,
                    quote: None,
                    rows,
                });
            }
        }
        Err(Cause::Empty.into())
    }
}

/// The sheet with this name, in any letter case, or with this number among the visible ones.
fn find<'a>(wanted: &str, visible: &'a [String], hidden: &'a [String]) -> Option<&'a String> {
    let key = |name: &str| name.trim().to_lowercase();
    let by_name = visible.iter().chain(hidden).find(|name| key(name) == key(wanted));
    by_name.or_else(|| visible.get(wanted.parse::<usize>().ok()?.checked_sub(1)?))
}
