use mercer_sound::{Excerpt, Mel, RATE};

use crate::signals::{chord, note, sampled};

#[test]
fn the_spectrogram_is_librosa_s() {
    let saw: Vec<_> = (0..1000).map(|at| (at * at % 251) as f32 / 251.0 - 0.5).collect();
    let found = Mel::new(22_050, 256, 200, 20).unwrap().power(&saw);
    let expected = include_str!("files/librosa.txt").split_whitespace();
    assert_eq!(found.len(), expected.clone().count());
    for (found, expected) in found.iter().zip(expected) {
        let error = found / expected.parse::<f64>().unwrap() - 1.0;
        assert!(error.abs() < 1e-5, "{found} {expected}");
    }
    assert_eq!(Mel::new(8_000, 64, 16, 4).unwrap().power(&[]), [0.0; 4]);
    assert!(Mel::new(8_000, 64, 0, 4).is_err() && Mel::new(8_000, 64, 16, 0).is_err());
}

#[test]
fn the_volume_does_not_matter() {
    let at = |gain: f64| Excerpt::all_of(&sampled(RATE, 1.0, |time| gain * chord(time))).unwrap();
    assert_eq!(at(1.0), at(1.0 / 64.0));
}

#[test]
fn excerpts_are_spread_over_what_is_not_silent() {
    let starts = |seconds, from, to| {
        let wave = |time| if (from..to).contains(&time) { note(440.0)(time) } else { 0.0 };
        let excerpts = Excerpt::all_of(&sampled(RATE, seconds, wave)).unwrap();
        Vec::from_iter(excerpts.iter().map(Excerpt::start))
    };
    assert_eq!(starts(0.2, 0.0, 0.2), [0.0]);
    assert_eq!(starts(6.0, 0.0, 6.0), [0.0, 6.0 - 4.096]);
    let long = starts(100.0, 0.0, 100.0);
    assert!(long.len() == 8 && long[0] < 10.0 && long[7] > 85.0, "{long:?}");
    assert!(matches!(starts(100.0, 61.0, 62.0)[..], [only] if (58.0..61.0).contains(&only)));
}

#[test]
fn silence_a_constant_and_a_click_are_refused() {
    let fault = |samples: &[f32]| Excerpt::all_of(samples).unwrap_err().to_string();
    assert_eq!([fault(&[0.0; RATE]), fault(&[0.5; RATE])], ["it is silent"; 2]);
    assert_eq!(fault(&sampled(RATE, 0.05, chord)), "it lasts 0.050 seconds, and the least is 0.1");
    assert!(fault(&[]).contains("0.000 seconds"));
}
