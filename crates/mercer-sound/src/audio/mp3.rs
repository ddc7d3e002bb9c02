//! Where an MP3 that has no signature begins: after another MP3, or after any other file.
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

/// So many frames in a row are not there by chance: each header has 17 bits that are fixed.
const RUN: usize = 5;
/// Bytes that hold such a run, at 320 kbit/s and 32 kHz.
pub(super) const RUN_BYTES: usize = RUN * 1441;

/// Whether `bytes` begin with frames of one version and rate, each where the last one ends.
pub(super) fn starts_run(bytes: &[u8]) -> bool {
    let is_like_first = |frame: &[u8]| (frame[1], frame[2] & 0x0C) == (bytes[1], bytes[2] & 0x0C);
    let end = (0..RUN).try_fold(0, |start, _| {
        let frame = bytes.get(start..)?;
        frame_length(frame).filter(|_| is_like_first(frame)).map(|length| start + length)
    });
    // A steady tone's samples can look like a header, and then do so in every period.
    let repeats = |end: usize| {
        let run = &bytes[..end.min(bytes.len())];
        frame_length(run).is_some_and(|period| run.starts_with(&run[period..]))
    };
    end.is_some_and(|end| !repeats(end))
}

/// The bytes of the layer III frame whose header begins `bytes` (ISO 11172-3 and 13818-3).
fn frame_length(bytes: &[u8]) -> Option<usize> {
    const FIRST: [usize; 14] = [32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
    const LATER: [usize; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
    let [0xFF, version, rates, _, ..] = *bytes else { return None };
    // Versions 1, 2 and 2.5, with or without a checksum.
    let (kilobits, samples, divisor) = match version | 1 {
        0xFB => (FIRST, 1152, 1),
        0xF3 => (LATER, 576, 2),
        0xE3 => (LATER, 576, 4),
        _ => return None,
    };
    let kilobits = kilobits.get(usize::from(rates >> 4).checked_sub(1)?)?;
    let rate = [44_100, 48_000, 32_000].get(usize::from(rates >> 2 & 3))? / divisor;
    Some(samples * 125 * kilobits / rate + usize::from(rates >> 1 & 1))
}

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
