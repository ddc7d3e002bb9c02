use mercer_store::{Section, Writer};
use mercer_text::{LanguageModel, Sampling};

use crate::{KINDS, assert_near, code, small_model};

#[test]
fn a_loaded_model_gives_the_same_bits() {
    let (file, text) = (tempfile::NamedTempFile::new().unwrap(), code(50, 1));
    for kind in KINDS {
        let model = small_model(kind);
        model.save(&file).unwrap();
        let [before, after] = [model, LanguageModel::load(&file).unwrap()]
            .map(|it| (it.loss(&text).unwrap(), it.design(), it.status(), it.validation_loss()));
        assert_eq!(before, after);
    }
}

/// Each was made so:
///
/// ```sh
/// yes 'to bé, or not' | head -n 100 | mercer text train - -o text-1-KIND.mercer --cell KIND \
///     --layers 2 --units 6 --epochs 150 --learning-rate 0.03 --dropout 0
/// ```
#[test]
fn files_of_the_first_version_still_open() {
    for kind in KINDS {
        let name = format!("tests/text/files/text-1-{kind}.mercer").to_lowercase();
        let model = LanguageModel::load(name).unwrap();
        let sampler = model.sample("to", Sampling { temperature: 0.0, seed: 0 }).unwrap();
        assert_eq!(sampler.take(14).map(Result::unwrap).collect::<String>(), " bé, or not\nto");
        assert_eq!(model.design().kind, kind);
        let held_out = "to bé, or not\n".repeat(10);
        assert_near(model.loss(&held_out).unwrap(), model.validation_loss().unwrap(), 1e-5);
    }
}

#[test]
fn a_file_with_right_checksums_and_impossible_content_is_refused() {
    let (file, model) = (tempfile::NamedTempFile::new().unwrap(), small_model(KINDS[0]));
    let (known, design) = (model.alphabet().characters().to_vec(), model.design());
    let load = |known: &[char], design, weights: &[_]| {
        let saved = (known, design, weights, model.status(), model.validation_loss());
        Writer::new().add(Section::required("text", 1), &saved).save(&file).unwrap();
        LanguageModel::load(&file).err()
    };
    let (weights, mut spoilt) = (model.network().snapshot(), model.network().snapshot());
    spoilt[0].values_mut()[0] = f32::NAN;
    assert!(load(&known, design, &weights).is_none());
    for refusal in [
        load(&[], design, &weights),
        load(&known[1..], design, &weights),
        load(&Vec::from_iter(known.iter().rev().copied()), design, &weights),
        load(&known, mercer_text::Design { units: usize::MAX, ..design }, &weights),
        load(&known, design, &spoilt),
    ] {
        assert!(refusal.unwrap().to_string().contains("the model is malformed"));
    }
}
