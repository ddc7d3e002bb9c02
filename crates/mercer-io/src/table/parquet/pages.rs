//! Pages in zstd, which Polars writes by default, or in Brotli. The parquet crate's zstd is in C,
//! and its Brotli comes with an encoder that is slow to compile.

use std::io::Read;

use parquet::basic::Compression;
use parquet::column::page::{Page, PageMetadata, PageReader};
use parquet::errors::{ParquetError, Result};
use ruzstd::decoding::StreamingDecoder;

use crate::error::check_unpacked;
use crate::limits::exceeded;

/// Decompresses the pages that a reader gives as they are stored.
pub(super) struct Decompressed(pub(super) Box<dyn PageReader>, pub(super) Compression);

fn decompress(mut page: Page, compression: Compression) -> Result<Page> {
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
        let external = |error| ParquetError::External(Box::new(error));
        let decoder: Box<dyn Read> = match compression {
            Compression::BROTLI(_) => {
                Box::new(brotli_decompressor::Decompressor::new(values, 4096))
            }
            _ => Box::new(StreamingDecoder::new(values).map_err(external)?),
        };
        // A page's size is a signed 32-bit number.
        let (packed, most) = (values.len() as u64, i32::MAX as u64);
        let limit = exceeded(packed, most).map_or(most, |limit| limit + 1);
        let unpacked = decoder.take(limit).read_to_end(&mut whole)?;
        check_unpacked(packed, unpacked as u64).map_err(std::io::Error::other)?;
    }
    *buffer = whole.into();
    Ok(page)
}

impl Iterator for Decompressed {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}

impl PageReader for Decompressed {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        self.0.get_next_page()?.map(|page| decompress(page, self.1)).transpose()
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        self.0.peek_next_page()
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.0.skip_next_page()
    }
}
