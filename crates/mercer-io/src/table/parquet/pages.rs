//! Pages in zstd, which Polars writes by default. The parquet crate's own decoder is in C.

use std::io::Read;

use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use ruzstd::decoding::StreamingDecoder;

/// Decompresses the pages that a reader gives as they are stored.
pub(super) struct Decompressed<P>(pub(super) P);

fn decompress(mut page: Page) -> Result<Page> {
    let (buffer, plain) = match &mut page {
        Page::DataPage { buf, .. } | Page::DictionaryPage { buf, .. } => (buf, 0),
        Page::DataPageV2 { is_compressed: false, .. } => return Ok(page),
        Page::DataPageV2 { buf, def_levels_byte_len, rep_levels_byte_len, .. } => {
            (buf, *def_levels_byte_len as usize + *rep_levels_byte_len as usize)
        }
    };
    let (levels, values) = buffer.split_at(plain.min(buffer.len()));
    let mut whole = levels.to_vec();
    if !values.is_empty() {
        let decoder =
            StreamingDecoder::new(values).map_err(|error| ParquetError::External(error.into()))?;
        // A page's size is a signed 32-bit number.
        decoder.take(i32::MAX as u64).read_to_end(&mut whole)?;
    }
    *buffer = whole.into();
    Ok(page)
}

impl<P: PageReader> Iterator for Decompressed<P> {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

impl<P: PageReader> PageReader for Decompressed<P> {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        self.0.get_next_page()?.map(decompress).transpose()
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.0.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.0.skip_next_page()
    }
}
