use std::fs;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use image::{ImageFormat, Rgb, RgbImage};
use mercer_vision::classifier::{Augmentation, Classifier, Examples, Training, Transfer};
use mercer_vision::{Oversight, Picture, Pictures, Progress, Status};
use tempfile::TempDir;

use crate::images::encoded;
use crate::pretrained::{load, publish};
use crate::{assert_fails, fixture, write_all};

/// Stripes that run across if `number` is even, and else down.
fn stripes(number: u32) -> RgbImage {
    RgbImage::from_fn(24, 20, |x, y| {
        let is_bright = ([y, x][number as usize % 2] + number / 2) % 8 < 4;
        Rgb([u8::from(is_bright) * 200 + (number % 50) as u8; 3])
    })
}

fn class_of(number: u32) -> &'static str {
    ["across", "down"][number as usize % 2]
}

fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    for number in 0..24 {
        let name = format!("{}/{number}.png", class_of(number));
        write_all(&folder, [&*name], &encoded(stripes(number), ImageFormat::Png));
    }
    folder
}

/// Images that no training has seen.
fn unseen() -> Pictures {
    (30..38).map(|number| Picture::new([20, 24], 3, stripes(number).into_raw()).unwrap()).collect()
}

#[track_caller]
fn assert_is_right_and_reloads(model: &Classifier) {
    assert_eq!(model.predict(&unseen()).unwrap(), (30..38).map(class_of).collect::<Vec<_>>());
    let file = tempfile::NamedTempFile::new().unwrap();
    model.save(&file).unwrap();
    let loaded = Classifier::load(&file).unwrap();
    assert_eq!(loaded.probabilities(&unseen()).unwrap(), model.probabilities(&unseen()).unwrap());
}

fn short() -> Training {
    Training { epochs: Some(10), batch_size: Some(6), ..Training::default() }
}

#[test]
fn each_method_learns_stripes_and_survives_its_file() {
    let (images, weights) = (folder(), TempDir::new().unwrap());
    let examples = Examples::from_folder(&images).unwrap().hold_out(0.25, 0).unwrap();
    publish(weights.path(), "lenet5");
    let pretrained = || load(weights.path(), None).unwrap();

    let fit =
        Transfer { probability: true, ..Transfer::default() }.fit(pretrained(), &examples).unwrap();
    assert_eq!(fit.report.status, Status::Optimal);
    assert!(fit.model.svm().unwrap().support().iter().all(|&row| row < 18));
    assert_eq!(fit.model.embed(&unseen()).unwrap(), pretrained().embed(&unseen()).unwrap());
    assert_is_right_and_reloads(&fit.model);

    let fit = Training { rate: Some(0.005), ..short() }.fine_tune(pretrained(), &examples).unwrap();
    assert_ne!(fit.model.embed(&unseen()).unwrap(), pretrained().embed(&unseen()).unwrap());
    assert_is_right_and_reloads(&fit.model);

    let fit = short().from_scratch("lenet5".parse().unwrap(), Some(16), &examples).unwrap();
    assert_eq!((fit.report.status, fit.report.steps), (Status::Trained, 30));
    assert_eq!(fit.model.accuracy(&examples.held_out().unwrap()).unwrap(), 1.0);
    assert_is_right_and_reloads(&fit.model);
}

#[test]
fn feature_extraction_obeys_the_time_limit_and_the_observer_of_the_fit() {
    let (images, weights) = (folder(), TempDir::new().unwrap());
    // To decode this would be an error.
    write_all(&images, ["down/cut.bmp"], &encoded(stripes(1), ImageFormat::Bmp)[..200]);
    let examples = Examples::from_folder(&images).unwrap();
    publish(weights.path(), "lenet5");
    let pretrained = || load(weights.path(), None).unwrap();
    let [mut late, mut cancelled] = [(); 2].map(|()| Oversight::default());
    late.limits.time = Some(Duration::ZERO);
    cancelled.observer = Some(Arc::new(|_: &Progress| ControlFlow::Break(())));

    for (oversight, status) in [(late, Status::TimeLimit), (cancelled, Status::Cancelled)] {
        let training = Training { oversight: oversight.clone(), ..short() };
        let report = training.fine_tune(pretrained(), &examples).unwrap().report;
        assert_eq!((report.status, report.steps), (status, 0));
        let transfer = Transfer { oversight, probability: true, ..Transfer::default() };
        let path = weights.path().join("model");
        transfer.fit(pretrained(), &examples).unwrap().model.save(&path).unwrap();
        assert_eq!(Classifier::load(path).unwrap().status(), status);
    }
}

#[test]
fn the_seed_and_the_views_decide_the_result_and_the_memory_does_not() {
    let images = folder();
    let examples = Examples::from_folder(&images).unwrap();
    let outcome = |training: Training| {
        let fit = training.from_scratch("lenet5".parse().unwrap(), Some(16), &examples).unwrap();
        fit.model.probabilities(&unseen()).unwrap()
    };
    let (usual, mut starved) = (outcome(short()), short());
    starved.oversight.limits.memory = 0;
    assert_eq!(outcome(starved), usual);
    assert_ne!(outcome(Training { seed: 1, ..short() }), usual);
    assert_ne!(outcome(Training { augmentation: Augmentation::None, ..short() }), usual);
    assert_ne!(outcome(Training { augmentation: Augmentation::Mirror, ..short() }), usual);
}

#[test]
fn an_image_that_breaks_off_after_its_header_stops_training_by_name() {
    let (images, bytes) = (folder(), encoded(stripes(1), ImageFormat::Bmp));
    fs::write(images.path().join("down/cut.bmp"), &bytes[..200]).unwrap();
    let examples = Examples::from_folder(&images).unwrap();
    let fit = short().from_scratch("lenet5".parse().unwrap(), None, &examples);
    assert_fails(fit, "cut.bmp: cannot read the image");
}

/// `each_method_learns_stripes_and_survives_its_file` made them, in the first release that had them.
#[test]
fn released_files_still_open() {
    for name in ["image-1-network.mercer", "image-1-svm.mercer"] {
        assert_is_right_and_reloads(&Classifier::load(fixture(name)).unwrap());
    }
}
