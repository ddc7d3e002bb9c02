use mercer_linear::{Classifier, Loss};
use mercer_nn::Mlp;
use mercer_perceptron::Perceptron;
use mercer_svm::{
    CrossValidation, Estimator, FileError, GridSearch, Linear, Predictor, Rbf, ScaledModel, Sum,
    Svc, SvcModel, Svr, WithScaling,
};

use crate::points;

/// Leave-one-out has only one split, so a plain loop must give the same predictions.
fn cross_validates(estimator: impl Estimator<bool>) {
    let (rows, labels) = points(24);
    let scores = CrossValidation::new(24).run(&estimator, &rows, &labels).unwrap();
    let mut right = 0.0;
    for left_out in 0..24 {
        let (mut train, mut truth) = (rows.clone(), labels.clone());
        let (row, label) = (train.remove(left_out), truth.remove(left_out));
        let predicted = estimator.fit(&train, &truth).unwrap().model.predict(&row).unwrap()[0];
        assert_eq!(scores.predictions[left_out], Some(predicted));
        right += f64::from(predicted == label);
    }
    assert_eq!(scores.score, right / 24.0);
    assert!(scores.score > 0.7, "{scores:?}");
}

#[test]
fn one_function_cross_validates_every_family() {
    cross_validates(Svc::new(Rbf::new(0.5)).c(10.0));
    cross_validates(Classifier::new(Loss::Logistic).c(10.0));
    cross_validates(Perceptron::primal());
    cross_validates(Mlp::classifier().hidden(&[8]).epochs(100).learning_rate(0.05));
}

#[test]
fn a_row_that_only_its_group_or_its_future_explains_is_not_predicted() {
    // Pairs of equal rows, far apart, whose targets alternate.
    let rows = Vec::from_iter((0..40).map(|row| [f64::from(row / 2)]));
    let targets = Vec::from_iter((0..40).map(|row| f64::from(row / 2 % 2)));
    let score = |validation: CrossValidation<f64>| {
        validation.run(&Svr::new(Rbf::new(50.0)).c(10.0), &rows, &targets).unwrap().score
    };
    assert!(score(CrossValidation::new(40)) > 0.9);
    assert!(score(CrossValidation::new(5).groups((0..40).map(|row| row / 2).collect())) < 0.1);
    assert!(score(CrossValidation::new(5).times(rows.iter().map(|row| row[0]).collect())) < 0.1);
}

#[test]
fn a_grid_search_refits_the_candidate_that_cross_validates_best() {
    let (rows, labels) = points(60);
    let (gammas, svc) = ([1e3, 1.0, 1e-5], |gamma| Svc::new(Rbf::new(gamma)));
    let fit = GridSearch::new(gammas, svc).fit(&rows, &labels).unwrap();
    for (gamma, score, _) in fit.report.trials {
        assert_eq!(score, CrossValidation::new(5).run(&svc(gamma), &rows, &labels).unwrap().score);
    }
    assert_eq!(fit.report.best, 1.0);
    let direct = svc(1.0).fit(&rows, &labels).unwrap().model;
    assert_eq!(fit.model.scores(&rows).unwrap(), direct.scores(&rows).unwrap());
}

#[test]
fn a_scaled_model_ignores_units_and_loads_only_as_its_own_type() {
    type Saved<Kernel, Label> = ScaledModel<SvcModel<Kernel, Label>>;
    let (rows, labels) = points(60);
    let other = Vec::from_iter(rows.iter().map(|row| [1e4 * row[0] + 7.0, row[1] / 50.0, row[2]]));
    let svc = WithScaling::new(Svc::new(Sum(Rbf::new(0.5), Linear)).tolerance(1e-9));
    let file = tempfile::NamedTempFile::new().unwrap();
    svc.fit(&other, &labels).unwrap().model.save(&file).unwrap();

    let loaded = Saved::<Sum<Rbf, Linear>, bool>::load(&file).unwrap();
    let plain = svc.fit(&rows, &labels).unwrap().model;
    let found = loaded.inner().scores(loaded.scale(&other).unwrap()).unwrap();
    let expected = plain.inner().scores(plain.scale(&rows).unwrap()).unwrap();
    assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-6));
    assert!(matches!(Saved::<Rbf, bool>::load(&file), Err(FileError::OtherType { .. })));
    assert!(matches!(Saved::<Sum<Rbf, Linear>, u8>::load(&file), Err(FileError::OtherType { .. })));
}
