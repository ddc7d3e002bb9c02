//! Undoes the compression that a file's first bytes announce.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use ruzstd::decoding::errors::FrameDecoderError::ReadFrameHeaderError;
use ruzstd::decoding::errors::ReadFrameHeaderError::SkipFrame;
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use crate::error::check_unpacked;
use crate::source::{Source, peek};

pub(crate) fn decompress(source: Source<'_>) -> io::Result<Source<'_>> {
    /// Four times what `xz -9` needs. The header asks for this memory before any data is seen.
    const XZ_MEMORY_KIB: u32 = 256 << 10;

    let (head, source) = peek(source, 8)?;
    let packed = Arc::new(AtomicU64::new(0));
    let source = BufReader::with_capacity(1 << 16, Counted { source, bytes: packed.clone() });
    let (name, decoder): (_, Source) = match head[..] {
        [0x1f, 0x8b, ..] => ("gzip", Box::new(flate2::bufread::MultiGzDecoder::new(source))),
        [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, 0x41 | 0x72, ..] => {
            ("bzip2", Box::new(bzip2::bufread::MultiBzDecoder::new(source)))
        }
        [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => {
            ("xz", Box::new(lzma_rust2::XzReader::new_mem_limit(source, true, XZ_MEMORY_KIB)))
        }
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            ("zstd", Box::new(ZstdFrames { source, frame: FrameDecoder::new(), in_frame: false }))
        }
        _ => return Ok(Box::new(source)),
    };
    Ok(Box::new(Unpacking { name, decoder, packed, unpacked: 0 }))
}

/// Counts what a decoder takes from the source that it owns.
struct Counted<'a> {
    source: Source<'a>,
    bytes: Arc<AtomicU64>,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.source.read(buffer)?;
        self.bytes.fetch_add(read as u64, Relaxed);
        Ok(read)
    }
}

/// Keeps a decoder within the limit on unpacked size, and says which one failed: their own messages
/// assume that the reader knows.
struct Unpacking<'a> {
    name: &'static str,
    decoder: Source<'a>,
    packed: Arc<AtomicU64>,
    unpacked: u64,
}

impl Read for Unpacking<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.decoder.read(buffer).map_err(|error| {
            let message = format!("its {} data is damaged or cut short ({error})", self.name);
            io::Error::new(error.kind(), message)
        })?;
        self.unpacked += read as u64;
        check_unpacked(self.packed.load(Relaxed), self.unpacked).map_err(io::Error::other)?;
        Ok(read)
    }
}

/// Every frame of a zstd file. ruzstd's own reader stops after the first, and checks no sum.
struct ZstdFrames<R> {
    source: R,
    frame: FrameDecoder,
    in_frame: bool,
}

impl<R: BufRead> Read for ZstdFrames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self { source, frame, in_frame } = self;
        loop {
            if !*in_frame {
                if source.fill_buf()?.is_empty() {
                    return Ok(0);
                }
                match frame.reset(&mut *source) {
                    Ok(()) => *in_frame = true,
                    Err(ReadFrameHeaderError(SkipFrame { length, .. })) => {
                        io::copy(&mut source.take(length.into()), &mut io::sink())?;
                    }
                    Err(error) => return Err(io::Error::other(error)),
                }
            } else if frame.can_collect() > 0 {
                return frame.read(buffer);
            } else if frame.is_finished() {
                *in_frame = false;
                let stated = frame.get_checksum_from_data();
                if stated.is_some() && stated != frame.get_calculated_checksum() {
                    return Err(io::Error::other("wrong checksum"));
                }
            } else {
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                frame.decode_blocks(&mut *source, one_block).map_err(io::Error::other)?;
            }
        }
    }
}
