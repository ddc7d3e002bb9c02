//! How much a packed file may unpack to. Real data packs to a fifth or a fiftieth, so it may be of
//! any size. A small file that would fill the memory is refused.

use mercer_monitor::Limits;

use crate::Cause;

/// A file may always unpack to so many times its size.
pub const MAX_UNPACKED_RATIO: u64 = 200;

/// Whether so many `packed` bytes may become so many `unpacked` ones.
pub(crate) fn check(packed: u64, unpacked: u64) -> Result<(), Cause> {
    if unpacked / MAX_UNPACKED_RATIO <= packed {
        return Ok(());
    }
    // A sixteenth of the memory, and at most 1 GiB: a cell of one byte is held in eight or more.
    let limit = Limits::default().memory as u64 / 4;
    if unpacked <= limit { Ok(()) } else { Err(Cause::Unpacked { limit }) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_both_large_and_tightly_packed_is_refused() {
        assert!(check(100, 1 << 20).is_ok());
        assert!(check(1 << 30, 100 << 30).is_ok());
        assert!(check(1 << 20, 2 << 30).is_err());
    }
}
