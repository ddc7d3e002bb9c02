//! The model files of images, text, recommendations and sound. Each model that opens is put to work.
#![no_main]

use std::path::Path;
use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use mercer_recommend::{Recommender, Request};
use mercer_sound::{Clip, Track};
use mercer_text::{LanguageModel, Sampling};
use mercer_vision::caption::Captioner;
use mercer_vision::classifier::Classifier;
use mercer_vision::scene::Labeller;
use mercer_vision::{Picture, Pictures};

fn image() -> Picture {
    Picture::new([5, 7], 3, (0..105).collect()).unwrap()
}

fn classify(model: Classifier) {
    let images = Pictures::from_iter([image()]);
    let _ = model.predict(&images);
    if let Ok(probabilities) = model.probabilities(&images) {
        assert_eq!(probabilities.len(), model.classes().len());
    }
}

fn scene(model: Labeller) {
    let classes = model.classes();
    let _ = (classes.legend(), classes.void().count());
    if let Ok(labelling) = model.predict(&image()) {
        let _ = (classes.label_map(&labelling), classes.overlay(&image(), &labelling));
    }
}

fn caption(model: Captioner) {
    let _ = model.predict(&image(), 2);
}

fn text(model: LanguageModel) {
    let _ = model.loss("ab é\n");
    let _ = model.sample("a", Sampling::default()).map(|written| written.take(3).count());
}

fn recommend(model: Recommender) {
    let known = model.interactions();
    for user in known.users().iter().take(2).chain(["nobody"]) {
        let Ok(list) = model.recommend(user, Request::default()) else { continue };
        assert!(list.items.iter().all(|it| (it.item as usize) < known.items().len()));
    }
    let _ = known.items().iter().next().map(|item| model.similar(item, 3));
    let _ = (model.dimensions(), model.depth());
}

fn sound(model: mercer_sound::Model) {
    static TRACKS: LazyLock<[Track; 1]> = LazyLock::new(|| {
        let tone = Vec::from_iter((0..2000_u16).map(|moment| f32::from(moment).sin()));
        [Track { id: "1".into(), clips: vec![Clip::new("tone", &tone).unwrap()] }]
    });
    let user = model.user_factors().users().iter().last().unwrap_or("nobody");
    let _ = (model.recommend(user, &*TRACKS, 3), model.peaks(1, &*TRACKS, 1));
}

fn open(path: &Path) {
    let _ = Classifier::load(path).map(classify);
    let _ = Labeller::load(path).map(scene);
    let _ = Captioner::load(path).map(caption);
    let _ = LanguageModel::load(path).map(text);
    let _ = Recommender::load(path).map(recommend);
    let _ = mercer_sound::Model::load(path).map(sound);
}

fuzz_target!(|file: &[u8]| {
    mercer_fuzz::stay_on_this_thread();
    let saved = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&saved, mercer_fuzz::sealed(file)).unwrap();
    open(saved.path());
});

// Nearly all of such a file is weights. So most changes are made beside a size, whose high bytes are 0.
fuzz_mutator!(|file: &mut [u8], size: usize, room: usize, seed: u32| {
    let sizes =
        Vec::from_iter((0..size.saturating_sub(4)).filter(|&at| file[at..at + 4] == [0; 4]));
    if seed.is_multiple_of(4) || sizes.is_empty() {
        return fuzzer_mutate(file, size, room);
    }
    let place = sizes[seed as usize / 4 % sizes.len()];
    let window = &mut file[place.saturating_sub(16)..size.min(place + 16)];
    fuzzer_mutate(window, window.len(), window.len());
    size.min(room)
});
