use std::fs;

use mercer_sound::{Clip, MAX_SECONDS, RATE, read_samples};

use crate::signals::{chord, fixture, note, sampled, wav};

/// The file has no ending, so its content decides.
fn read(bytes: &[u8]) -> Result<Vec<f32>, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, bytes).unwrap();
    read_samples(&file).map_err(|error| error.to_string())
}

fn bytes(name: &str) -> Vec<u8> {
    fs::read(fixture(name)).unwrap()
}

#[track_caller]
fn assert_is_chord(found: &[f32], tolerance: f32) {
    assert_eq!(found.len(), RATE);
    let errors = sampled(RATE, 1.0, chord).into_iter().zip(found).map(|(a, b)| (a - b).abs());
    let worst = errors.fold(0.0, f32::max);
    assert!(worst < tolerance, "{worst}");
}

#[test]
fn every_format_rate_and_number_of_channels_gives_the_same_samples() {
    for (rate, channels) in [(16_000, 1), (8_000, 2), (22_050, 6), (44_101, 1), (192_000, 2)] {
        assert_is_chord(&read(&wav(rate, channels, &sampled(rate, 1.0, chord))).unwrap(), 2e-4);
    }
    for (name, tolerance) in [("chord.flac", 2e-4), ("chord.mp3", 0.02), ("chord.ogg", 0.02)] {
        assert_is_chord(&read(&bytes(name)).unwrap(), tolerance);
    }
}

#[test]
fn too_many_channels_are_not_called_damage() {
    let with = |channels| read(&wav(RATE, channels, &sampled(RATE, 1.0, chord)));
    assert_is_chord(&with(26).unwrap(), 2e-4);
    assert!(with(27).unwrap_err().contains("from 1 to 26 channels"));
}

#[test]
fn a_note_above_half_the_new_rate_leaves_no_alias() {
    let found = read(&wav(48_000, 1, &sampled(48_000, 1.0, note(8_200.0)))).unwrap();
    assert!(found[2000..14_000].iter().all(|sample| sample.abs() < 1e-5));
}

#[test]
fn a_file_that_is_cut_short_says_so() {
    let whole = wav(8_000, 2, &sampled(8_000, 1.0, chord));
    for whole in [whole, bytes("chord.flac"), bytes("chord.mp3"), bytes("chord.ogg")] {
        let cut = &whole[..whole.len() * 3 / 4];
        for parts in [[cut, &[]], [cut, &whole], [&whole, cut]] {
            let error = read(&parts.concat()).unwrap_err();
            assert!(error.contains("cut short"), "{error}");
        }
        for length in [0, 3, 20, 43] {
            read(&whole[..length]).unwrap_err();
        }
    }
}

#[test]
fn tags_change_nothing() {
    let tag = [&b"ID3\x03\0\0\0\0\x10\0"[..], &[0; 2048]].concat();
    let tagged = [tag, bytes("chord.mp3"), [&b"TAG"[..], &[0; 125]].concat()].concat();
    assert_is_chord(&read(&tagged).unwrap(), 0.02);
}

#[test]
fn a_wav_file_written_to_a_pipe_is_read_to_its_end() {
    for length in [0, 0x7FFF_EFFC, 0x7FFF_F000, 0x7FFF_FFFF, 0x8000_0000, u32::MAX] {
        let mut piped = wav(8_000, 1, &sampled(8_000, 1.0, chord));
        piped[4..8].copy_from_slice(&length.wrapping_add(36).to_le_bytes());
        piped[40..44].copy_from_slice(&length.to_le_bytes());
        assert_is_chord(&read(&piped).unwrap(), 2e-4);
    }
}

#[test]
fn rf64_is_read_up_to_the_length_in_its_own_chunk() {
    let plain = wav(8_000, 1, &sampled(8_000, 1.0, chord));
    let lengths = [32_100_u64, 32_000, 8_000].map(u64::to_le_bytes).concat();
    let start = [&b"RF64\xFF\xFF\xFF\xFFWAVEds64\x1C\0\0\0"[..], &lengths, &[0; 4]].concat();
    let long = [&start, &plain[12..40], &[0xFF; 4], &plain[44..], b"JUNK\x04\0\0\0note"].concat();
    assert_is_chord(&read(&long).unwrap(), 2e-4);
}

#[test]
fn extensible_a_law_and_mu_law_give_the_levels_of_g711() {
    for (tag, codes, levels) in [
        (6, [0xD5, 0xAA, 0x2A], [8.0, 32256.0, -32256.0]),
        (7, [0xFF, 0x80, 0], [0.0, 32124.0, -32124.0]),
    ] {
        let words = [40, 0x1_FFFE, 16_000, 16_000, 0x8_0001, 0x8_0016, 4, tag];
        let format = words.map(u32::to_le_bytes).concat();
        let guid = b"\0\0\x10\0\x80\0\0\xAA\0\x38\x9B\x71";
        let file = [&b"RIFF\x40\0\0\0WAVEfmt "[..], &format, guid, b"data\x03\0\0\0", &codes, &[0]];
        assert_eq!(read(&file.concat()).unwrap(), levels.map(|level| level / 32768.0));
    }
}

#[test]
fn mp3s_end_to_end_are_all_read_whatever_their_rates_and_tags() {
    // Each byte-order mark looks like the header of a frame of 104 bytes.
    let text = [&b"\xFF\xFE\x30\0"[..], &[0; 100]].concat().repeat(3);
    let tags = [&b"TAG"[..], &[0xFF; 125], b"ID3\x03\0\0\0\0\x02\x38", &text].concat();
    let (stereo, mono) = (bytes("chord.mp3"), bytes("mono.mp3"));
    let found = read(&[&stereo[..], &stereo, &tags, &mono, &tags].concat()).unwrap();
    assert_eq!(found.len(), 3 * RATE);
    found.chunks(RATE).for_each(|part| assert_is_chord(part, 0.02));

    // With no header to give their lengths, the encoder's delay and padding are decoded too.
    let [stereo, mono] = [stereo, mono].map(|file| file[4..].to_vec());
    let parts = [&stereo, &mono].map(|file| read(file).unwrap());
    let found = read(&[stereo, mono].concat()).unwrap();
    assert_eq!(found, parts.concat());
}

#[test]
fn files_of_any_two_formats_end_to_end_are_both_read() {
    let (plain, flac) = (wav(8_000, 2, &sampled(8_000, 1.0, chord)), bytes("chord.flac"));
    let tag = b"ID3\x03\0\0\0\0\0\x0CTIT2\0\0\0\x02\0\0\0a";
    let files = [
        [&plain[..], b"id3 \x16\0\0\0", tag, b"LIST\x04\0\0\0INFO"].concat(),
        [&plain[..40], &[0xFF; 4], &plain[44..]].concat(),
        // Its metadata quotes the header of a WAV file.
        [&flac[..42], b"\x02\0\0\x30riff", &plain[..44], &flac[42..]].concat(),
        [&tag[..], &flac].concat(),
        bytes("chord.mp3"),
        bytes("chord.ogg"),
    ];
    for (first, second) in (0..36).map(|pair| (pair / 6, pair % 6)) {
        let found = read(&[&files[first][..], &files[second]].concat());
        let found = found.unwrap_or_else(|error| panic!("{first} and {second}: {error}"));
        assert_eq!(found.len(), 2 * RATE, "{first} and {second}");
        found.chunks(RATE).for_each(|part| assert_is_chord(part, 0.02));
    }
}

#[test]
fn an_mp3_with_no_tag_or_length_is_read_after_a_file_of_any_format() {
    let plain = wav(8_000, 2, &sampled(8_000, 1.0, chord));
    let piped = [&plain[..40], &[0xFF; 4], &plain[44..]].concat();
    for first in [plain, piped, bytes("chord.flac"), bytes("chord.ogg"), bytes("chord.mp3")] {
        for name in ["chord.mp3", "mono.mp3"] {
            // The second frame starts as the first does, which holds the Xing header.
            let file = bytes(name);
            let second = (4..).find(|&at| file[at..at + 2] == file[..2]).unwrap();
            let parts = [&first[..], &file[second..]];
            assert!(read(&parts.concat()).unwrap() == parts.map(|it| read(it).unwrap()).concat());
        }
    }
}

#[test]
fn samples_that_look_like_an_mp3s_frames_are_samples() {
    // 32 kbit/s at 48 kHz makes frames of 96 bytes.
    let period = [&[0xFF, 0xFB, 0x14, 0][..], &[7; 92]].concat();
    let with = |length: u32, samples: &[u8]| {
        let format = [16, 0x1_0001, 16_000, 32_000, 0x10_0002].map(u32::to_le_bytes).concat();
        [&b"RIFF\0\0\0\0WAVEfmt "[..], &format, b"data", &length.to_le_bytes(), samples].concat()
    };
    let (tone, mut noisy) = (period.repeat(100), period.repeat(100));
    noisy[200] = 8;
    for file in [with(u32::MAX, &tone), with(9600, &noisy)] {
        assert_eq!(read(&file).unwrap().len(), 4800);
    }
}

#[test]
fn what_is_not_sound_is_refused_with_its_cause() {
    let mut flac = bytes("chord.flac");
    let middle = flac.len() / 2;
    flac[middle] ^= 0x55;
    for (bytes, cause) in [
        (b"user,track\n".repeat(99), "not WAV, FLAC, MP3 or Ogg"),
        (wav(8_000, 1, &[0.1, f32::NAN]), "NaN"),
        (wav(999, 1, &[0.1]), "999 Hz"),
        (flac, "damaged"),
    ] {
        let error = read(&bytes).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_very_long_file_is_read_up_to_the_limit() {
    // The header promises hours, which are never reached.
    let mut long = wav(RATE, 1, &[]);
    [4, 40].into_iter().for_each(|at| long[at + 3] = 0x7F);
    long.extend(&wav(RATE, 1, &sampled(RATE, 1.0, chord))[44..]);
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, long).unwrap();
    file.as_file().set_len(((MAX_SECONDS + 1) * RATE * 4) as u64).unwrap();
    assert_eq!(read_samples(&file).unwrap().len(), MAX_SECONDS * RATE);
    assert!(Clip::read(&file).unwrap().is_truncated());
}
