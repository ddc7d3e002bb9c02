//! The limits on input.

use mercer_monitor::Limits;

/// The longest line of text.
pub const MAX_LINE_BYTES: usize = 64 << 20;
/// The longest label.
pub const MAX_LABEL_BYTES: usize = 1024;
/// The largest feature index.
pub const MAX_INDEX: u32 = u32::MAX - 1;
/// The longest text, once it is decompressed.
pub const MAX_TEXT_BYTES: usize = 1 << 30;
/// The longest MPS file, once it is decompressed.
pub const MAX_MPS_BYTES: usize = 2 << 30;
/// The most columns in a table.
pub const MAX_COLUMNS: usize = 100_000;
/// The most that a workbook, or any zip archive, may unpack to.
pub const MAX_ARCHIVE_BYTES: u64 = 4 << 30;
/// A file may always unpack to so many times its size.
pub const MAX_UNPACKED_RATIO: u64 = 200;

/// The limit that a file has passed, if any. Real data packs to a fifth or a fiftieth, so it may be
/// of any size. A small file that would fill the memory is refused.
pub(crate) fn exceeded(packed: u64, unpacked: u64) -> Option<u64> {
    // A sixteenth of the memory, and at most 1 GiB: a cell of one byte is held in eight or more.
    let limit = || Limits::default().memory as u64 / 4;
    (unpacked / MAX_UNPACKED_RATIO > packed).then(limit).filter(|&limit| unpacked > limit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_both_large_and_tightly_packed_is_refused() {
        assert!(exceeded(100, 1 << 20).is_none());
        assert!(exceeded(1 << 30, 100 << 30).is_none());
        assert!(exceeded(1 << 20, 2 << 30).is_some());
    }
}
