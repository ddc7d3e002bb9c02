use mercer_text::{Corpus, Error, Kind, Settings, Status};
use std::f64::consts::LN_2;
use std::time::Duration;

use crate::naive::Naive;
use crate::{KINDS, assert_near, code, drawn, small_model};

#[test]
fn the_loss_is_a_naive_networks_with_unknown_characters_too() {
    for kind in KINDS {
        let model = small_model(kind);
        for text in ["a".into(), "語".into(), code(70, 1) + "語🦀" + &code(9, 2)] {
            assert_near(model.loss(&text).unwrap(), Naive::new(&model, "").loss(&text), 1e-5);
        }
    }
}

#[test]
fn a_long_text_read_in_lanes_has_the_loss_of_one_piece() {
    let (model, text) = (small_model(Kind::Lstm), code(7001, 1));
    assert!(text.chars().count() > 3 * 8192);
    assert_near(model.loss(&text).unwrap(), Naive::new(&model, "").loss(&text), 3e-4);
}

#[test]
fn every_kind_reaches_the_entropy_of_its_source_and_goes_no_lower() {
    // Two bits in five characters, since the last repeats the first.
    let (text, entropy) = (drawn(&["aaxya", "abxya", "baxyb", "bbxyb"], 4000, 0), 2.0 * LN_2 / 5.0);
    let corpus = Corpus::new(&[text], None).unwrap();
    for kind in KINDS {
        let (units, window, epochs) = (Some(16), Some(12), Some(4));
        let settings = Settings { kind, units, window, epochs, ..Settings::default() };
        let report = settings.fit(&corpus).unwrap().report;
        assert_near(report.validation_loss().unwrap(), entropy + 0.008, 0.01);
        // With no state from the window before, not knowing its place would cost 0.1 more.
        assert_near(report.epochs[3].training_loss, entropy + 0.008, 0.012);
    }
}

#[test]
fn a_model_that_overfits_noise_goes_back_to_its_best_epoch() {
    let text = drawn(&["a", "b", "c", "d"], 400, 0);
    let (units, dropout) = (Some(48), Some(0.0));
    let settings = Settings { units, dropout, epochs: Some(100), ..Settings::default() };
    let corpus = Corpus::new(&[&text], Some(0.25)).unwrap();
    let mercer_text::Fit { model, report } = settings.fit(&corpus).unwrap();
    let losses: Vec<_> = report.epochs.iter().map(|it| it.validation_loss.unwrap()).collect();
    let best = losses.iter().copied().fold(f64::INFINITY, f64::min);
    assert!(losses[99] > best + 0.1, "{losses:?}");
    assert_eq!(model.validation_loss(), Some(best));
    assert_near(Naive::new(&model, "").loss(&text[300..]), best, 1e-5);
}

#[test]
fn the_seed_decides_every_bit() {
    let corpus = Corpus::new(&[code(100, 0)], Some(0.0)).unwrap();
    let weights = |seed| {
        let settings = Settings { epochs: Some(2), seed, ..Settings::default() };
        let model = settings.fit(&corpus).unwrap().model;
        assert_eq!((model.status(), model.validation_loss()), (Status::Trained, None));
        model.network().snapshot()
    };
    assert!(weights(0) == weights(0) && weights(0) != weights(1));
}

#[test]
fn a_run_that_is_cut_short_says_so_and_keeps_what_it_has_learned() {
    let corpus = Corpus::new(&[code(9000, 0)], None).unwrap();
    let after = |steps| {
        let mut settings = Settings { units: Some(16), epochs: Some(2), ..Settings::default() };
        settings.oversight.limits.iterations = Some(steps);
        let model = settings.fit(&corpus).unwrap().model;
        assert_eq!((model.status(), model.validation_loss()), (Status::IterationLimit, None));
        model.loss(&code(100, 1)).unwrap()
    };
    assert!(after(40) < after(0) - 0.1);
}

#[test]
fn a_first_step_that_would_overrun_the_time_limit_is_not_begun() {
    let (units, batch_size, window) = (Some(768), Some(1024), Some(32));
    let mut settings = Settings { units, batch_size, window, ..Settings::default() };
    settings.oversight.limits.time = Some(Duration::from_millis(500));
    settings.oversight.limits.memory = 4 << 30;
    let report = settings.fit(&Corpus::new(&[code(100, 0)], None).unwrap()).unwrap().report;
    assert_eq!(report.status, Status::TimeLimit);
    assert!(report.steps == 0 || report.elapsed < Duration::from_millis(1050), "{report:?}");
}

#[test]
fn settings_out_of_range_are_named() {
    let (corpus, usual) = (Corpus::new(&[code(100, 0)], None).unwrap(), Settings::default);
    for (mut settings, name) in [
        (Settings { units: Some(0), ..usual() }, "units"),
        (Settings { layers: Some(usize::MAX), ..usual() }, "layers"),
        (Settings { window: Some(0), ..usual() }, "window"),
        (Settings { batch_size: Some(usize::MAX), ..usual() }, "batch size"),
        (Settings { epochs: Some(0), ..usual() }, "epochs"),
        (Settings { dropout: Some(f64::NAN), ..usual() }, "dropout"),
        (Settings { rate: Some(0.0), ..usual() }, "rate"),
        (Settings { weight_decay: Some(-1.0), ..usual() }, "weight decay"),
        (Settings { units: Some(2048), layers: Some(8), ..usual() }, "memory"),
    ] {
        settings.oversight.limits.memory = 1 << 30;
        let error = settings.fit(&corpus).err();
        assert!(matches!(&error, Some(Error::Setting(why)) if why.contains(name)), "{error:?}");
    }
}
