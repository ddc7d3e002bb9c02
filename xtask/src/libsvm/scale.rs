//! `svm-scale` writes the original's bytes: the rows, the range file and the warnings.

use anyhow::{Context, Result, ensure};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::folder::Folder;
use super::programs::Side;
use super::sets;
use super::text::same;
use crate::conformance::Checks;
use crate::data::Data;

/// Exact in `f32`, which is how Debian's build, unlike LIBSVM itself, reads its flags.
const FLAGS: [&str; 4] =
    ["", "-l 0", "-l -0.375 -u 1e7 -y 0 1", "-l -1.52587890625e-5 -u 0 -y -2.5 1e10"];

pub(super) fn run(checks: &mut Checks, data: &Data) {
    let large = if checks.is_full() { &["a9a", "cadata", "letter.scale"][..] } else { &[] };
    for name in ["svmguide1", "svmguide3", "abalone"].iter().chain(large) {
        checks.check(&format!("libsvm svm-scale, {name}"), || {
            let bytes = compare(&sets::folder(&data.svm(name)?, 0)?)?;
            Ok(format!("{bytes} bytes the same"))
        });
    }
    let count = if checks.is_full() { 500 } else { 25 };
    checks.check("libsvm svm-scale, awkward numbers", || {
        let mut bytes = 0;
        for seed in 0..count {
            let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
            let folder = Folder::with(&[("train", &awkward(random)), ("test", &awkward(random))])?;
            bytes += compare(&folder).with_context(|| format!("seed {seed}"))?;
        }
        Ok(format!("{bytes} bytes the same, from {count} pairs of files"))
    });
}

/// Returns the number of bytes compared.
fn compare(folder: &Folder) -> Result<usize> {
    let mut bytes = 0;
    for flags in FLAGS {
        let written = |side| -> Result<_> {
            let saving = folder.run(side, &format!("svm-scale {flags} -s range train"))?;
            let restoring = folder.run(side, "svm-scale -u 9 -y 3 4 -r range test")?;
            ensure!(saving.code == Some(0), "-s failed: {}", saving.stderr);
            ensure!(restoring.code == Some(0), "-r failed: {}", restoring.stderr);
            let range = folder.read("range")?;
            Ok([saving.stdout, saving.stderr, range, restoring.stdout, restoring.stderr])
        };
        for (ours, theirs) in written(Side::Ours)?.iter().zip(written(Side::Original)?) {
            same(ours, &theirs).with_context(|| format!("with {flags:?}"))?;
            bytes += theirs.len();
        }
    }
    Ok(bytes)
}

/// Rows with index 0, gaps, constant features, zeros of both signs, ties and extreme sizes.
fn awkward(random: &mut Xoshiro256PlusPlus) -> String {
    let number = |random: &mut Xoshiro256PlusPlus| match random.random_range(0..8) {
        0 => 0.0,
        1 => -0.0,
        2 | 3 => 1.0,
        4 => f64::from(random.random_range(0..64)) / 64.0,
        5 => random.random_range(-1.0..1.0),
        _ => random.random_range(-0.2..1.0) * 10f64.powi(random.random_range(-12..12)),
    };
    let (first, step) = (random.random_range(0..2), [1, 1, 700][random.random_range(0..3)]);
    let (last, density) = (random.random_range(1..12), [0.2, 0.7, 1.0][random.random_range(0..3)]);
    let mut text = String::new();
    for _ in 0..random.random_range(1..30) {
        text += &number(random).to_string();
        for index in first..=last {
            if random.random_bool(density) {
                text += &format!(" {}:{:e}", index * step, number(random));
            }
        }
        text.push('\n');
    }
    text
}
