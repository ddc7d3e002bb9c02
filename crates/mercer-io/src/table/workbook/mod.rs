//! Excel workbooks, through calamine. One worksheet is read whole, and its table is found as that of
//! a text file is.

mod formula;
mod grid;
mod rows;
mod sheet;

use std::io::Cursor;

use calamine::{Reader, SheetType, SheetVisible, Xlsx};

use self::rows::SheetRows;
use self::sheet::Sheet;
use super::{Dialect, TableReader};
use crate::archive::{self, Budget, damaged};
use crate::error::Fault;
use crate::{Cause, Source};

impl<'a> TableReader<'a> {
    pub(crate) fn workbook(
        source: Source<'a>,
        name: &str,
        dialect: &Dialect,
    ) -> Result<Self, Fault> {
        let file = archive::load(source)?;
        let may_be_uncomputed = archive::check_workbook(&file)?;
        let mut workbook = Xlsx::new(Cursor::new(&file[..])).map_err(damaged)?;

        let all = workbook.sheets_metadata().iter().filter(|it| it.typ == SheetType::WorkSheet);
        let [visible, hidden] = [true, false].map(|is_visible| {
            let sheets =
                all.clone().filter(|it| (it.visible == SheetVisible::Visible) == is_visible);
            Vec::from_iter(sheets.map(|sheet| sheet.name.clone()))
        });
        let candidates = match &dialect.sheet {
            Some(wanted) => std::slice::from_ref(find(wanted, &visible, &hidden)?),
            None => &visible,
        };
        let mut budget = Budget::of(&file);
        for own in candidates {
            let mut sheet = Sheet::read(&mut workbook, own, may_be_uncomputed, &mut budget)?;
            if !sheet.cells.is_empty() {
                sheet.cells.retain(|cell| cell.row as usize >= dialect.skip.unwrap_or(0));
                let others = visible.iter().filter(|&other| other != own);
                let sheets = [own].into_iter().chain(others).cloned().collect();
                let rows = SheetRows::new(sheet, sheets, dialect, &mut budget)?;
                let (header, width) = (rows.body.names(), rows.body.width);
                return Ok(Self::new(name, header, width, Box::new(rows)));
            }
        }
        Err(Cause::Empty.into())
    }
}

/// The sheet with this name, in any letter case, or with this number among the visible ones.
fn find<'a>(
    wanted: &str,
    visible: &'a [String],
    hidden: &'a [String],
) -> Result<&'a String, Cause> {
    let key = |name: &str| name.trim().to_lowercase();
    let by_name = visible.iter().chain(hidden).find(|name| key(name) == key(wanted));
    let by_number = || visible.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
    by_name
        .or_else(by_number)
        .ok_or_else(|| Cause::NoSheet { name: wanted.into(), known: visible.into() })
}
