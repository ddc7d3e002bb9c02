//! From a file to one channel of samples at one rate.

mod decoder;
mod joined;
mod mp3;
mod resample;
mod wav;

use std::fs::File;
use std::io::ErrorKind::UnexpectedEof;
use std::io::{Cursor, Read};
use std::ops::RangeInclusive;
use std::panic::catch_unwind;
use std::path::Path;

use symphonia::core::errors::Error as Fault;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::{MediaSourceStream, ReadOnlySource};

use self::decoder::{CUT_SHORT, Decoder, describe};
use self::joined::Joined;
use self::mp3::Reader;
pub use self::resample::RATE;
use self::resample::Resampler;
pub(crate) use self::wav::is_wav;
use crate::Error;

/// The rates that a file may have.
pub const RATES: RangeInclusive<usize> = 1_000..=768_000;
/// How much of a longer file is read.
pub const MAX_SECONDS: usize = 20 * 60;

/// Far louder than any recording, in which 1 is full scale. Some programs write 32-bit integers'
/// values as floats.
const MAX_SAMPLE: f32 = 1e12;
const NOT_SOUND: &str = "it is not WAV, FLAC, MP3 or Ogg Vorbis, or is damaged";

/// The mean of the channels of a WAV, FLAC, MP3 or Ogg Vorbis file, at [`RATE`]. The content decides
/// the format, never the name. Files that were concatenated are all read.
///
/// A player passes over a bad frame, and so does this. It is an error if that, or an early end,
/// loses more than a hundredth of the sound and more than a tenth of a second.
pub fn read_samples(path: impl AsRef<Path>) -> Result<Vec<f32>, Error> {
    let in_file = |cause| Error::in_file(path.as_ref(), cause);
    let file = File::open(&path).map_err(|error| in_file(error.to_string()))?;
    // On some damaged headers, the decoders' arithmetic overflows.
    catch_unwind(|| decode(file)).unwrap_or_else(|_| Err("it is damaged".into())).map_err(in_file)
}

fn decode(file: File) -> Result<Vec<f32>, String> {
    let (mut files, mut samples, mut has_stream) = (Joined::new(file), Vec::new(), false);
    while samples.len() < MAX_SECONDS * RATE {
        let header = files.next_header().map_err(|error| describe(error.into()))?;
        if header.is_empty() {
            break;
        }
        let has_signature = joined::starts_file(&header);
        // If it could seek, the reader would guess an MP3's length from its first frames, and stop there.
        let source = Box::new(ReadOnlySource::new(Cursor::new(header).chain(&mut files)));
        let source = MediaSourceStream::new(source, Default::default());
        let probe = symphonia::default::get_probe();
        let format =
            probe.probe(&Default::default(), source, Default::default(), Default::default());
        let mut next = match format {
            Err(Fault::Unsupported(_)) if has_signature => return Err(NOT_SOUND.into()),
            // Padding, or the chunks that follow a WAV file's tag.
            Err(Fault::Unsupported(_)) => None,
            format => Some(format.map_err(describe)?),
        };
        while let Some(format) = next {
            (next, has_stream) = (Stream::open(&*format)?.append(format, &mut samples)?, true);
        }
    }
    samples.truncate(MAX_SECONDS * RATE);
    has_stream.then_some(samples).ok_or_else(|| NOT_SOUND.into())
}

/// The channels' mean, frame after frame.
fn mean(channels: &[Vec<f32>]) -> impl ExactSizeIterator<Item = f64> {
    let sum = |frame: usize| channels.iter().map(|channel| channel[frame]).sum::<f32>();
    let frames = channels.first().map_or(0, Vec::len);
    (0..frames).map(move |frame| f64::from(sum(frame)) / channels.len() as f64)
}

/// Sound of one rate and number of channels.
struct Stream {
    track: u32,
    decoder: Decoder,
    rate: usize,
    /// The frames that its header promises.
    promised: Option<u64>,
    boundary: Option<mp3::Boundary>,
}

impl Stream {
    fn open(format: &dyn FormatReader) -> Result<Self, String> {
        let track = format.default_track(TrackType::Audio).ok_or("it holds no sound")?;
        let codec = track.codec_params.as_ref().and_then(|codec| codec.audio());
        let codec = codec.ok_or("it holds no sound")?;
        let rate = codec.sample_rate.unwrap_or(0) as usize;
        if !RATES.contains(&rate) {
            let (least, most) = RATES.into_inner();
            return Err(format!("its sample rate is {rate} Hz, and must be {least} to {most}"));
        }
        Ok(Self {
            track: track.id,
            decoder: Decoder::new(codec)?,
            rate,
            promised: track.num_frames,
            boundary: mp3::Boundary::new(format, track),
        })
    }

    /// Returns the reader of the next stream, if there is one.
    fn append<'s>(
        mut self,
        mut format: Reader<'s>,
        out: &mut Vec<f32>,
    ) -> Result<Option<Reader<'s>>, String> {
        let mut resampler = Resampler::new(self.rate)?;
        // Readers skip what fails its checksum, and only the timestamps show it.
        let (mut start, mut spanned, mut decoded) = (None, 0, 0);
        let is_ogg = format.format_info().short_name == "ogg";
        let next = loop {
            if out.len() >= MAX_SECONDS * RATE {
                self.promised = None;
                break None;
            }
            let packet = match format.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track => packet,
                Ok(Some(_)) => continue,
                Ok(None) => break None,
                Err(Fault::ResetRequired) => break Some(format),
                // An Ogg stream marks its last page. What is piped to a WAV file just stops.
                Err(Fault::IoError(error)) if error.kind() == UnexpectedEof && !is_ogg => {
                    break None;
                }
                Err(fault) => return Err(describe(fault)),
            };
            if self.boundary.as_mut().is_some_and(|boundary| boundary.is_before(&packet)) {
                break mp3::next(format, packet.data.len()).map_err(describe)?;
            }
            // What is before 0 is the encoder's delay.
            let moment = packet.pts.get().max(0) as u64;
            spanned = moment.saturating_sub(*start.get_or_insert(moment));
            let channels = self.decoder.channels(&packet).unwrap_or_default();
            if !channels.iter().flatten().all(|sample| sample.abs() <= MAX_SAMPLE) {
                return Err("it is damaged (a sample is NaN, infinite or enormous)".into());
            }
            decoded += channels.first().map_or(0, Vec::len) as u64;
            resampler.push(mean(&channels), out)?;
            if self.boundary.as_ref().is_some_and(|boundary| boundary.is_after(&packet)) {
                break mp3::next(format, 0).map_err(describe)?;
            }
        };
        self.check_whole(decoded, spanned)?;
        resampler.finish(out)?;
        Ok(next)
    }

    fn check_whole(&self, decoded: u64, spanned: u64) -> Result<(), String> {
        let due = self.promised.unwrap_or(0).max(spanned);
        if due.saturating_sub(decoded) <= (due / 100).max(self.rate as u64 / 10) {
            return Ok(());
        }
        let [decoded, due] = [decoded, due].map(|frames| frames as f64 / self.rate as f64);
        Err(format!("{CUT_SHORT} or damaged: {decoded:.1} of its {due:.1} seconds can be read"))
    }
}
