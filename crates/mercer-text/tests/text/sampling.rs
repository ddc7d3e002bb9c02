use mercer_text::{Error, Kind, LanguageModel, Sampling};

use crate::naive::Naive;
use crate::{KINDS, assert_near, code, small_model};

fn written(model: &LanguageModel, prompt: &str, temperature: f64, seed: u64) -> String {
    let sampler = model.sample(prompt, Sampling { temperature, seed }).unwrap();
    sampler.take(40).map(Result::unwrap).collect()
}

#[test]
fn characters_are_drawn_as_often_as_the_tempered_softmax_says() {
    const DRAWS: u64 = 3000;
    let model = small_model(Kind::Lstm);
    let (known, p) = (model.alphabet().characters(), Naive::new(&model, "a").probabilities());
    for temperature in [0.5, 1.0, 3.0] {
        let draw = |seed| model.sample("a", Sampling { temperature, seed }).unwrap().next();
        let draws: Vec<_> = (0..DRAWS).map(|seed| draw(seed).unwrap().unwrap()).collect();
        let weights: Vec<_> = p[..known.len()].iter().map(|p| p.powf(1.0 / temperature)).collect();
        for (character, weight) in known.iter().zip(&weights) {
            let expected = DRAWS as f64 * weight / weights.iter().sum::<f64>();
            let count = draws.iter().filter(|&drawn| drawn == character).count();
            assert_near(count as f64, expected, 4.0 * expected.sqrt() + 1.0);
        }
    }
}

#[test]
fn at_a_temperature_of_0_each_character_is_the_naive_networks_likeliest() {
    let long = code(400, 3) + "語";
    for (kind, prompt) in KINDS.into_iter().zip(["", "\"a", &long]) {
        let model = small_model(kind);
        let (known, mut naive) = (model.alphabet().characters(), Naive::new(&model, prompt));
        for character in written(&model, prompt, 0.0, 0).chars() {
            let p = naive.probabilities();
            let likeliest = (0..known.len()).max_by(|&a, &b| p[a].total_cmp(&p[b])).unwrap();
            assert_eq!(character, known[likeliest]);
            naive.read(character);
        }
        assert_eq!(written(&model, prompt, 1e-320, 1), written(&model, prompt, 0.0, 2));
    }
}

#[test]
fn the_seed_decides_the_text() {
    let model = small_model(Kind::Gru);
    assert_eq!(written(&model, "a", 1.0, 5), written(&model, "a", 1.0, 5));
    assert_ne!(written(&model, "a", 1.0, 5), written(&model, "a", 1.0, 6));
}

#[test]
fn a_bad_temperature_is_refused() {
    let model = small_model(Kind::Rnn);
    for temperature in [-0.1, f64::NAN, f64::INFINITY] {
        let refusal = model.sample("", Sampling { temperature, seed: 0 }).err();
        assert!(matches!(refusal, Some(Error::Setting(why)) if why.contains("temperature")));
    }
}
