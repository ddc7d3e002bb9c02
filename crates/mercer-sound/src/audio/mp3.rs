//! Where one MP3 ends and the next begins, where the next has no signature.
//!
//! Symphonia's reader would drop all that follows the length in the first header, and its decoder
//! takes only one rate and number of channels.

use std::io::ErrorKind::UnexpectedEof;

use symphonia::core::errors::Error as Fault;
use symphonia::core::formats::well_known::FORMAT_ID_MP3;
use symphonia::core::formats::{FormatReader, Track};
use symphonia::core::io::SeekBuffered;
use symphonia::core::packet::Packet;
use symphonia::default::formats::MpaReader;

pub(super) type Reader<'s> = Box<dyn FormatReader + 's>;

pub(super) struct Boundary {
    /// The frames that the header promises, and the padding after them.
    length: Option<(u64, u64)>,
    /// Of the first packet.
    signal: Option<[u8; 3]>,
}

impl Boundary {
    /// None for other formats.
    pub(super) fn new(format: &dyn FormatReader, track: &Track) -> Option<Self> {
        let length = track.num_frames.map(|frames| (frames, track.padding.unwrap_or(0).into()));
        is_mp3(format).then_some(Self { length, signal: None })
    }

    /// Whether a stream of no stated length has changed its version, layer, rate or channels.
    pub(super) fn is_before(&mut self, packet: &Packet) -> bool {
        let [_, version, rate, mode, ..] = packet.data[..] else { return false };
        let signal = [version & 0x1E, rate & 0x0C, u8::from(mode >> 6 == 3)];
        self.length.is_none() && *self.signal.get_or_insert(signal) != signal
    }

    /// Whether this is the last packet that the header promises.
    pub(super) fn is_after(&self, packet: &Packet) -> bool {
        let end = packet.pts.get().saturating_add_unsigned(packet.dur.get());
        self.length.is_some_and(|(frames, padding)| {
            end >= frames as i64 && packet.trim_end.get() >= padding
        })
    }
}

/// The next MP3, if there is one, from so many bytes before where `format` has got to.
pub(super) fn next(format: Reader<'_>, unread: usize) -> Result<Option<Reader<'_>>, Fault> {
    let mut source = format.into_inner();
    source.seek_buffered_rev(unread);
    loop {
        let mut format: Reader = match MpaReader::try_new(source, Default::default()) {
            Err(Fault::IoError(error)) if error.kind() == UnexpectedEof => return Ok(None),
            format => Box::new(format?),
        };
        if is_mp3(&*format) {
            return Ok(Some(format));
        }
        // In a tag, UTF-16's byte-order marks look like frames of layer 1.
        format.next_packet()?;
        source = format.into_inner();
    }
}

fn is_mp3(format: &dyn FormatReader) -> bool {
    format.format_info().format == FORMAT_ID_MP3
}
