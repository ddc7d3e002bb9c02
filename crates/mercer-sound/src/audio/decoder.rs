//! From a container's packets to each channel's samples.

use std::io::ErrorKind::UnexpectedEof;

use lewton::audio::{PreviousWindowRight, read_audio_packet_generic};
use lewton::header::{IdentHeader, SetupHeader, read_header_ident, read_header_setup};
use symphonia::core::codecs::audio::well_known::{CODEC_ID_OPUS, CODEC_ID_VORBIS};
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::errors::Error as Fault;
use symphonia::core::packet::Packet;

pub(super) const CUT_SHORT: &str = "it is cut short";

/// The length of Vorbis's first header. The reader puts the setup header straight after it.
const IDENTIFICATION: usize = 30;

pub(super) enum Decoder {
    /// Symphonia 0.6's own gives wrong samples for more than two channels, from 44.1 kHz up.
    Vorbis(Box<(IdentHeader, SetupHeader, PreviousWindowRight)>),
    Other(Box<dyn AudioDecoder>),
}

impl Decoder {
    pub(super) fn new(codec: &AudioCodecParameters) -> Result<Self, String> {
        if codec.codec == CODEC_ID_VORBIS {
            return Self::vorbis(codec).ok_or_else(|| "it is damaged (its Vorbis headers)".into());
        }
        let made = symphonia::default::get_codecs().make_audio_decoder(codec, &Default::default());
        made.map(Self::Other).map_err(|fault| match fault {
            _ if codec.codec == CODEC_ID_OPUS => "it is Opus; convert it to FLAC or Vorbis".into(),
            Fault::Unsupported(_) => "its encoding is not known; convert it to FLAC".into(),
            fault => describe(fault),
        })
    }

    fn vorbis(codec: &AudioCodecParameters) -> Option<Self> {
        let (first, second) = codec.extra_data.as_ref()?.split_at_checked(IDENTIFICATION)?;
        let first = read_header_ident(first).ok()?;
        let blocks = (first.blocksize_0, first.blocksize_1);
        let setup = read_header_setup(second, first.audio_channels, blocks).ok()?;
        Some(Self::Vorbis(Box::new((first, setup, PreviousWindowRight::new()))))
    }

    /// Without the encoder's delay and padding. None if the packet is bad.
    pub(super) fn channels(&mut self, packet: &Packet) -> Option<Vec<Vec<f32>>> {
        let mut channels: Vec<Vec<f32>> = Vec::new();
        match self {
            Self::Other(decoder) => decoder.decode(packet).ok()?.copy_to_vecs_planar(&mut channels),
            Self::Vorbis(state) => {
                let (first, setup, previous) = &mut **state;
                channels = read_audio_packet_generic(first, setup, &packet.data, previous).ok()?;
                for channel in &mut channels {
                    channel.truncate(channel.len().saturating_sub(packet.trim_end.get() as usize));
                    channel.drain(..channel.len().min(packet.trim_start.get() as usize));
                }
            }
        }
        Some(channels)
    }
}

pub(super) fn describe(fault: Fault) -> String {
    match fault {
        Fault::IoError(error) if error.kind() == UnexpectedEof => CUT_SHORT.into(),
        Fault::IoError(error) => error.to_string(),
        Fault::DecodeError("riff: invalid channel count") => {
            "a WAV file must have from 1 to 26 channels; mix it down".into()
        }
        fault => format!("it is damaged ({fault})"),
    }
}
