use std::sync::LazyLock;

use mercer_recommend::{Interactions, Log, Repeats};
use mercer_sound::{Clip, Model, RATE, Track, Training};

use crate::signals::{fixture, note, sampled};

const LOW: [u32; 4] = [200, 210, 220, 230];
const HIGH: [u32; 4] = [2000, 2050, 2100, 2150];

fn tracks(notes: &[u32]) -> Vec<Track> {
    let track = |&hertz: &u32| {
        let clip = Clip::new(format!("{hertz}.wav"), &sampled(RATE, 0.5, note(hertz.into())));
        Track { id: hertz.to_string(), clips: vec![clip.unwrap()] }
    };
    notes.iter().map(track).collect()
}

/// Three users play all the low notes, and two the high ones. Then there are `more` rows.
fn plays(more: &[(&str, u32)]) -> Interactions {
    let mut log = Log::default();
    let usual = [("l1", LOW), ("l2", LOW), ("l3", LOW), ("h1", HIGH), ("h2", HIGH)];
    let usual = usual.into_iter().flat_map(|(user, notes)| notes.map(|hertz| (user, hertz)));
    for (user, hertz) in usual.chain(more.iter().copied()) {
        log.add(user, &hertz.to_string(), 1.0, None).unwrap();
    }
    log.finish(Repeats::Add).unwrap()
}

fn small(epochs: usize) -> Training {
    let (epochs, usual) = (Some(epochs), Training::default());
    Training { factors: 2, regularisation: 1.0, filters: 4, epochs, rate: 0.02, ..usual }
}

fn low_and_high() -> &'static Model {
    static MODEL: LazyLock<Model> = LazyLock::new(|| {
        small(100).fit(&plays(&[]), &tracks(&[LOW, HIGH].concat()), &[]).unwrap().model
    });
    &MODEL
}

#[test]
fn new_tracks_go_to_those_who_play_their_like() {
    let (model, all) = (low_and_high(), tracks(&[215, 2075, 200]));
    let ranked =
        |user| Vec::from_iter(model.recommend(user, &all, 9).unwrap().iter().map(|it| it.item));
    // "l1" has played the last, and most users play low notes.
    assert_eq!((ranked("l1"), ranked("h1")[0], ranked("stranger")[2]), (vec![0, 1], 1, 1));
    let similar = model.similar(&all[0], &all, 9).unwrap();
    assert!(similar.len() == 2 && similar[0].item == 2 && similar[0].score > 0.9, "{similar:?}");
}

#[test]
fn the_auc_is_the_mean_of_each_user_s_share_of_pairs_in_order() {
    let (model, new) = (low_and_high(), tracks(&[215, 2075]));
    // Right, right and wrong. One who played both has no pair.
    let later = plays(&[("l1", 215), ("h1", 2075), ("h2", 215), ("l2", 215), ("l2", 2075)]);
    let auc = model.auc(&later, &new).unwrap().unwrap();
    assert_eq!((auc.mean, auc.users), (2.0 / 3.0, 3));
    assert_eq!(model.auc(&plays(&[]), &new).unwrap(), None);
}

#[test]
fn neither_the_plays_nor_the_sound_of_a_held_out_track_change_a_bit() {
    let learnt = |user, hertz| {
        let (mut all, probe) = (tracks(&[200, 210, 2000, 2050, hertz]), tracks(&[500]));
        all[4].id = "9".into();
        let model = small(3).fit(&plays(&[(user, 9)]), &all, &all[4..]).unwrap().model;
        let user = model.user_factors().vector_or_mean("l1").to_vec();
        (model.tracks(), model.vectors(&probe).unwrap(), user)
    };
    assert_eq!(learnt("l1", 300), learnt("h1", 3000));
}

#[test]
fn a_filter_s_peak_is_found_in_the_right_clip_and_place() {
    let [low, high] = [200.0, 2000.0].map(|hertz| sampled(RATE, 4.096, note(hertz)));
    let track = |samples: &[&[f32]]| {
        let clips = samples.iter().map(|samples| Clip::new("", samples).unwrap()).collect();
        Track { id: String::new(), clips }
    };
    let (apart, joined) =
        ([track(&[&low]), track(&[&high])], [track(&[&low, &[&low[..], &high].concat()])]);
    let peaks = |tracks| {
        let of_layer = |layer| low_and_high().peaks(layer, tracks, 1).unwrap().concat();
        [1, 2, 3].map(of_layer).concat()
    };
    let mut starts = Vec::new();
    for (note, place) in peaks(&apart).iter().zip(peaks(&joined)) {
        let (clip, start) = if *note.track == apart[0] { (0, 0.0) } else { (1, 4.096) };
        assert_eq!((place.clip, place.start), (&joined[0].clips[clip], start));
        assert!((place.response - note.response).abs() < 1e-5);
        starts.push(start);
    }
    assert!(starts.contains(&0.0) && starts.contains(&4.096), "{starts:?}");
    assert!(low_and_high().peaks(4, &apart, 1).is_err());
}

#[test]
fn a_saved_model_gives_the_same_bits_and_a_released_one_still_opens() {
    let (file, new) = (tempfile::NamedTempFile::new().unwrap(), tracks(&[215, 2075]));
    low_and_high().save(&file).unwrap();
    let loaded = Model::load(&file).unwrap();
    assert_eq!(loaded.vectors(&new).unwrap(), low_and_high().vectors(&new).unwrap());

    let released =
        Model::load(fixture("sound-1.mercer")).unwrap().recommend("l1", &new, 2).unwrap();
    let mut pairs = released.iter().zip([0.8809, 0.1788]);
    assert!(pairs.all(|(it, score)| (it.score - score).abs() < 1e-3), "{released:?}");
}

#[test]
fn too_little_to_learn_from_and_bad_settings_are_refused() {
    let fault = |training: Training, notes: &[u32]| {
        training.fit(&plays(&[]), &tracks(notes), &[]).err().unwrap().to_string()
    };
    assert!(fault(small(1), &[200, 999]).ends_with("both sound and plays, and has 1"));
    assert!(fault(small(1), &LOW).contains("tell no track from another"));
    assert!(fault(Training { rate: f64::NAN, ..small(1) }, &LOW).contains("rate"));
    assert!(fault(Training { filters: 0, ..small(1) }, &LOW).contains("filters"));
}
