//! Zip archives: workbooks, and single files. Parts are measured by unpacking them, since headers
//! may lie, and calamine keeps the shared strings and the styles whole.

use std::fmt::Display;
use std::io::{Cursor, Read};

use memchr::memmem;
use zip::ZipArchive;

use crate::error::check_unpacked;
use crate::folder::is_hidden;
use crate::source::{Source, peek};
use crate::{Cause, MAX_ARCHIVE_BYTES};

/// A style is held in about a hundred times its bytes. Excel allows 65,490 of them.
const MAX_STYLES_BYTES: u64 = 32 << 20;

pub(crate) fn damaged(error: impl Display) -> Cause {
    Cause::DamagedArchive(error.to_string())
}

/// Counts what an archive takes, unpacked or as cells.
pub(crate) struct Budget {
    packed: u64,
    spent: u64,
}

impl Budget {
    pub(crate) fn of(file: &[u8]) -> Self {
        Self { packed: file.len() as u64, spent: 0 }
    }

    pub(crate) fn spend(&mut self, bytes: usize) -> Result<(), Cause> {
        self.spent = self.spent.saturating_add(bytes as u64);
        match self.spent > MAX_ARCHIVE_BYTES {
            true => Err(Cause::LargeArchive { part: "it", limit: MAX_ARCHIVE_BYTES }),
            false => check_unpacked(self.packed, self.spent),
        }
    }

    /// Appends the next MiB of `part`, and says whether there was any.
    fn read(&mut self, part: &mut dyn Read, bytes: &mut Vec<u8>) -> Result<bool, Cause> {
        let read = part.take(1 << 20).read_to_end(bytes).map_err(damaged)?;
        self.spend(read).map(|()| read > 0)
    }
}

/// The whole archive, whose index is at its end.
pub(crate) fn load(source: Source<'_>) -> Result<Vec<u8>, Cause> {
    let mut file = Vec::new();
    source.take(MAX_ARCHIVE_BYTES + 1).read_to_end(&mut file)?;
    Budget::of(&file).spend(file.len()).map(|()| file)
}

/// The one visible file of a zip archive. Any other `source` stays as it is.
pub(crate) fn unzip_single_file(source: Source<'_>) -> Result<Source<'_>, Cause> {
    let file = match peek(source, 4)? {
        (head, source) if head == b"PK\x03\x04" => load(source)?,
        (_, source) => return Ok(source),
    };
    let Ok(mut archive) = ZipArchive::new(Cursor::new(&file[..])) else {
        return Ok(Box::new(Cursor::new(file)));
    };
    let count = archive.len();
    let is_visible = |name: &str| !name.split('/').any(|it| is_hidden(it.as_ref()));
    let is_data = |&index: &usize| {
        let part = archive.by_index_raw(index);
        part.is_ok_and(|it| it.is_file() && is_visible(&String::from_utf8_lossy(it.name_raw())))
    };
    let [index] = Vec::from_iter((0..count).filter(is_data))[..] else {
        return Ok(Box::new(Cursor::new(file)));
    };
    let (mut part, mut bytes) = (archive.by_index(index).map_err(damaged)?, Vec::new());
    let mut budget = Budget::of(&file);
    while budget.read(&mut part, &mut bytes)? {}
    Ok(Box::new(Cursor::new(bytes)))
}

/// Checks that the `file` is an xlsx workbook within the limits. Returns whether it asks to have its
/// formulas computed when it is opened, as one does that a program wrote.
pub(crate) fn check_workbook(file: &[u8]) -> Result<bool, Cause> {
    let mut archive = ZipArchive::new(Cursor::new(file)).map_err(damaged)?;
    let has = |name| archive.index_for_name(name).is_some();
    if has("content.xml") {
        return Err(Cause::OtherWorkbook("an OpenDocument file (ods)"));
    } else if has("xl/workbook.bin") {
        return Err(Cause::OtherWorkbook("a binary workbook (xlsb)"));
    } else if !has("[Content_Types].xml") {
        return Err(Cause::Archive);
    }
    let (mut budget, mut chunk, mut is_uncomputed) = (Budget::of(file), Vec::new(), false);
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(damaged)?;
        let (name, before) = (part.name_raw().to_ascii_lowercase(), budget.spent);
        while budget.read(&mut part, &mut chunk)? {
            if name.ends_with(b"styles.xml") && budget.spent - before > MAX_STYLES_BYTES {
                let part = "its list of styles";
                return Err(Cause::LargeArchive { part, limit: MAX_STYLES_BYTES });
            }
            is_uncomputed |= name.ends_with(b"workbook.xml")
                && memmem::find(&chunk, br#"fullCalcOnLoad="1""#).is_some();
            chunk.clear();
        }
    }
    Ok(is_uncomputed)
}
