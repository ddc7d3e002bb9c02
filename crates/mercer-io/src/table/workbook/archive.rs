//! The zip archive that a workbook is. Its parts are measured by unpacking them, since its headers
//! may lie, and calamine keeps the shared strings and the styles whole.

use std::io::{Cursor, Read};

use memchr::memmem;
use zip::ZipArchive;

use super::damaged;
use crate::table::MAX_WORKBOOK_BYTES;
use crate::{Cause, unpacked};

/// A style is held in about a hundred times its bytes. Excel allows 65,490 of them.
const MAX_STYLES_BYTES: u64 = 32 << 20;

/// Counts what a workbook takes, as XML or as cells.
pub(super) struct Budget {
    packed: u64,
    spent: u64,
}

impl Budget {
    pub(super) fn of(file: &[u8]) -> Self {
        Self { packed: file.len() as u64, spent: 0 }
    }

    pub(super) fn spend(&mut self, bytes: usize) -> Result<(), Cause> {
        self.spent = self.spent.saturating_add(bytes as u64);
        match self.spent > MAX_WORKBOOK_BYTES {
            true => Err(Cause::LargeWorkbook { part: "the workbook", limit: MAX_WORKBOOK_BYTES }),
            false => unpacked::check(self.packed, self.spent),
        }
    }
}

/// Checks that the `file` is an xlsx workbook within the limits. Returns whether it asks to have its
/// formulas computed when it is opened, as one does that a program wrote.
pub(super) fn check(file: &[u8]) -> Result<bool, Cause> {
    let mut archive = ZipArchive::new(Cursor::new(file)).map_err(damaged)?;
    let has = |name| archive.index_for_name(name).is_some();
    if has("xl/workbook.bin") || has("content.xml") {
        return Err(Cause::OtherWorkbook(if has("content.xml") {
            "an OpenDocument file (ods)"
        } else {
            "a binary workbook (xlsb)"
        }));
    } else if !has("[Content_Types].xml") {
        return Err(Cause::Archive);
    }
    let (mut budget, mut chunk, mut is_uncomputed) = (Budget::of(file), Vec::new(), false);
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(damaged)?;
        let name = part.name_raw().to_ascii_lowercase();
        let mut size = 0;
        while part.by_ref().take(1 << 20).read_to_end(&mut chunk).map_err(damaged)? > 0 {
            budget.spend(chunk.len())?;
            size += chunk.len() as u64;
            if name.ends_with(b"styles.xml") && size > MAX_STYLES_BYTES {
                let part = "its list of styles";
                return Err(Cause::LargeWorkbook { part, limit: MAX_STYLES_BYTES });
            }
            is_uncomputed |= name.ends_with(b"workbook.xml")
                && memmem::find(&chunk, br#"fullCalcOnLoad="1""#).is_some();
            chunk.clear();
        }
    }
    Ok(is_uncomputed)
}
