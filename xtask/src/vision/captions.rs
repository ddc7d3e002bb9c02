//! BLEU is NLTK's, and a decoder that is trained on Flickr8k looks at its images.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use mercer_vision::caption::{Example, Examples, ImageIndex, bleu, words};
use serde_json::Value;

use crate::command::{mercer, number};
use crate::conformance::Checks;
use crate::data::Data;
use crate::python::Python;
use crate::workspace;

const IMAGES: &str = "captions/flickr8k-images.tar.xz";

/// Each candidate with its references.
type Corpus = Vec<(Vec<String>, Vec<Vec<String>>)>;

pub(crate) fn run(checks: &mut Checks<'_>, data: &Data, python: &Python) {
    checks.check("caption-bleu", || bleu_is_nltks(data, python));
    if checks.is_full() {
        checks.check("caption-flickr8k", || flickr8k(data, python));
    }
}

fn nltk(corpora: &[Corpus], python: &Python) -> Result<Vec<[f64; 4]>> {
    let file = tempfile::NamedTempFile::new()?;
    fs::write(&file, serde_json::to_vec(corpora)?)?;
    workspace::json_from(python.script("caption_bleu.py", 1).arg(file.path()))
}

fn references(example: &Example) -> Vec<Vec<String>> {
    example.captions.iter().map(|caption| words(caption)).collect()
}

fn test_examples(data: &Data, images: &Path) -> Result<Vec<Example>> {
    let index = ImageIndex::of(images)?;
    let mut all = Examples::read(data.captions_folder().join("captions.tsv"), &index)?;
    let count: usize = all.captioned.iter().map(|example| example.captions.len()).sum();
    ensure!((all.captioned.len(), count) == (1800, 9000), "{count} captions were read");
    Ok(all.split_off(Examples::read(data.captions_folder().join("test.txt"), &index)?).captioned)
}

/// One person's caption against the other four, whole and cut short, in corpora of every size.
fn bleu_is_nltks(data: &Data, python: &Python) -> Result<String> {
    let images = data.unpack(IMAGES)?;
    let examples = test_examples(data, images.path())?;
    let mut corpora: Vec<Corpus> = Vec::new();
    for (size, longest) in [(200, 99), (200, 7), (50, 3), (10, 99), (1, 99), (1, 2)] {
        let entry = |example| {
            let mut references = references(example);
            (references.remove(0).into_iter().take(longest).collect(), references)
        };
        corpora.extend(examples.chunks(size).map(|some| some.iter().map(entry).collect()));
    }
    let theirs = nltk(&corpora, python)?;
    ensure!(theirs.len() == corpora.len(), "NLTK scored {} corpora", theirs.len());
    for (corpus, theirs) in corpora.iter().zip(&theirs) {
        let ours =
            bleu(corpus.iter().map(|(candidate, references)| (&candidate[..], &references[..])));
        ensure!((0..4).all(|n| (ours[n] - theirs[n]).abs() < 1e-12), "{ours:?}, not {theirs:?}");
    }
    Ok(format!("{} corpora within 1e-12; a person scores {:.3?}", corpora.len(), theirs[0]))
}

fn flickr8k(data: &Data, python: &Python) -> Result<String> {
    let folder = data.unpack(IMAGES)?;
    let (model, mut train) = (folder.path().join("model"), mercer("caption")?);
    train.args([
        "train",
        "captions.tsv",
        "--validation",
        "val.txt",
        "--test",
        "test.txt",
        "--images",
    ]);
    train.arg(folder.path()).arg("-o").arg(&model).current_dir(data.captions_folder());
    let printed: Value = workspace::json_from(&mut train)?;
    let scores = |part: &Value| {
        (1..=4).map(|n| number(part, &format!("bleu_{n}"))).collect::<Result<Vec<_>>>()
    };
    let (ours, wrong) = (scores(&printed)?, scores(&printed["wrong_pictures"])?);

    let examples = test_examples(data, folder.path())?;
    let images = examples.iter().map(|example| &example.image);
    let written: Value =
        workspace::json_from(mercer("caption")?.arg("predict").arg(model).args(images))?;
    let written: Vec<String> = serde_json::from_value(written["captions"].clone())?;
    let corpus = written.iter().map(|caption| words(caption)).zip(examples.iter().map(references));
    let theirs = nltk(&[corpus.collect()], python)?.pop().context("NLTK gave no score")?;
    ensure!((0..4).all(|n| (ours[n] - 100.0 * theirs[n]).abs() < 1e-9), "{ours:?}, not {theirs:?}");

    let measured = format!(
        "BLEU {ours:.1?}, with the wrong images {wrong:.1?}; encoded in {:.0} s, trained in {:.0} s",
        number(&printed, "encode_seconds")?,
        number(&printed, "fit_seconds")?
    );
    ensure!(
        ours[0] >= 50.0 && ours[3] >= 10.0 && ours[0] > wrong[0] + 10.0 && ours[3] > 2.0 * wrong[3],
        measured
    );
    Ok(measured)
}
