//! LIBSVM text: `label index:value index:value …` on each line.
//!
//! The text is cut into blocks of whole lines. While the threads parse one batch of blocks, the
//! next is read, so memory holds the matrix and two batches, never the file.

pub(crate) mod column;
mod line;
mod rows;

use mercer_linalg::threads::par_map;

pub(crate) use self::line::resembles_row;
pub(crate) use self::rows::Zeros;
use self::rows::{Block, Rows};
use crate::blocks::{BLOCK_BYTES, Blocks};
use crate::{Dataset, Result, Source};

const BATCH_BYTES: usize = 4 << 20;

/// Reads text that is already decoded.
pub(crate) fn read(source: Source<'_>, zeros: Zeros) -> Result<Dataset> {
    let mut blocks = Blocks::new(source, BLOCK_BYTES);
    let mut rows = Rows::default();
    let mut batch = blocks.next_batch(BATCH_BYTES)?;
    while !batch.is_empty() {
        let (next, appended) = rayon::join(
            || blocks.next_batch(BATCH_BYTES),
            || {
                let parsed = par_map(&batch, |text| Block::parse(text, zeros));
                parsed.into_iter().try_for_each(|block| rows.append(block))
            },
        );
        appended?;
        batch = next?;
    }
    rows.finish()
}
