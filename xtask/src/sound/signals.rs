//! Decoding beside libsndfile, and spectrograms beside librosa.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use bytemuck::{cast_slice, pod_read_unaligned};
use mercer_sound::{Catalogue, Clip, Mel, RATE, read_samples};
use serde::Deserialize;
use serde_json::json;

use super::CLIPS;
use crate::data::Data;
use crate::python::Python;
use crate::workspace;

/// Rate, length, hop and bands: the network's, librosa's defaults, and a common one for speech.
const PLANS: [[usize; 4]; 3] =
    [[RATE, 1024, 512, 64], [22_050, 2048, 512, 128], [RATE, 400, 160, 80]];

#[derive(Deserialize)]
struct Written {
    path: PathBuf,
    /// Of the error's power, as a share of the signal's.
    tolerance: f64,
}

fn numbers(path: PathBuf) -> Result<Vec<f64>> {
    Ok(fs::read(path)?.chunks(8).map(pod_read_unaligned).collect())
}

/// Spoken digits, at 8 kHz and down to 0.14 s.
pub(super) fn short_clips(data: &Data) -> Result<String> {
    let folder = data.unpack("audio/fsdd.tar.xz")?;
    let decoded =
        Catalogue::open(&[&folder], &Default::default(), None)?.decode(&Default::default())?;
    ensure!(decoded.tracks.len() == 600, "{:?}", decoded.faults);
    Ok("all 600 are decoded".into())
}

/// Every entry, however faint, on a clip of each genre. librosa gets our samples, and also decodes its own.
pub(super) fn mel_is_librosas(data: &Data, python: &Python) -> Result<String> {
    let folder = data.unpack(CLIPS)?;
    let catalogue = Catalogue::open(&[&folder], &Default::default(), None)?;
    let paths: Vec<_> = catalogue.files.values().flatten().step_by(30).collect();
    for path in &paths {
        fs::write(path.with_extension("samples"), cast_slice(&read_samples(path)?))?;
    }
    let mut script = python.script("sound_match.py", 1);
    workspace::run(script.arg("mel").arg(json!(PLANS).to_string()).args(&paths))?;

    let (mut relative, mut from_file, mut entries) = (0.0_f64, 0.0_f64, 0);
    for path in paths {
        for (number, [rate, length, hop, bands]) in PLANS.into_iter().enumerate() {
            let ours = Mel::new(rate, length, hop, bands)?.power(&read_samples(path)?);
            let same = numbers(path.with_extension(format!("same{number}")))?;
            let own = numbers(path.with_extension(format!("own{number}")))?;
            ensure!(
                [same.len(), own.len()] == [ours.len(); 2],
                "{}: the shapes differ",
                path.display()
            );
            let peak = own.iter().copied().fold(0.0, f64::max);
            for (ours, (same, own)) in ours.iter().zip(same.iter().zip(own)) {
                ensure!(ours.is_finite(), "{}: {ours}", path.display());
                relative = relative.max((ours - same).abs() / same);
                // Two decoders in `f32` differ by rounding, which is all there is 80 dB down.
                from_file = from_file.max((ours - own).abs() / own.max(1e-8 * peak));
            }
            entries += ours.len();
        }
    }
    let measured =
        format!("{entries} entries within {relative:.1e}, and from the files {from_file:.1e}");
    ensure!(relative <= 1e-3 && from_file <= 1e-3, measured);
    Ok(measured)
}

/// One signal of known form, as libsndfile writes it in each format, and then each file cut and damaged.
pub(super) fn formats_agree(python: &Python) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let files: Vec<Written> =
        workspace::json_from(python.script("sound_match.py", 1).arg("formats").arg(folder.path()))?;
    let (exact, mut worst) = (numbers(folder.path().join("exact"))?, [0.0_f64; 2]);
    for Written { path, tolerance } in &files {
        let (found, name) = (read_samples(path)?, path.display());
        ensure!(found.len() == exact.len(), "{name}: {} samples, not {}", found.len(), exact.len());
        let error: f64 = found.iter().zip(&exact).map(|(&a, b)| (f64::from(a) - b).powi(2)).sum();
        let error = error / exact.iter().map(|it| it * it).sum::<f64>();
        ensure!(error <= *tolerance, "{name}: the error is {error:.1e} of the signal");
        let worst = &mut worst[usize::from(*tolerance > 1e-6)];
        *worst = worst.max(error);

        let (mut bytes, broken) = (fs::read(path)?, folder.path().join("broken"));
        let third = bytes.len() / 3;
        fs::write(&broken, &bytes[..2 * third])?;
        let fault = Clip::read(&broken).err().map(|fault| fault.to_string()).unwrap_or_default();
        ensure!(fault.contains("cut short"), "{name}, cut short: {fault:?}");
        // Nothing in a WAV file can tell zeros from silence.
        bytes[third..2 * third].fill(0);
        fs::write(&broken, bytes)?;
        ensure!(
            path.extension() == Some("wav".as_ref()) || Clip::read(&broken).is_err(),
            "{name}, damaged"
        );
    }
    let [lossless, lossy] = worst.map(|error| -10.0 * error.log10());
    Ok(format!(
        "{} files; errors are {lossless:.0} dB down, or {lossy:.0} dB if lossy",
        files.len()
    ))
}
