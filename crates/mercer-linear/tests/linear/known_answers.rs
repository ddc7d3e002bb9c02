use mercer_linear::*;

use crate::data::Data;
use crate::naive::{is_close, point};

fn assert_close(found: &[f64], wanted: &[f64]) {
    assert_eq!(found.len(), wanted.len());
    assert!(found.iter().zip(wanted).all(|(&a, &b)| is_close(a, b, 1e-5)), "{found:?}");
}

#[test]
fn the_textbook_example_has_the_maximum_margin() {
    let x = [[3.0f32, 3.0], [4.0, 3.0], [1.0, 1.0]];
    let settings =
        Classifier::new(Loss::Hinge).intercept(Intercept::Free).c(100.0).tolerance(1e-10);
    let model = settings.fit(&x, &[1, 1, -1]).unwrap().model;
    assert_close(model.functions().weights(), &[0.5, 0.5]);
    assert_close(model.functions().biases(), &[-2.0]);
}

#[test]
fn orthogonal_columns_give_the_closed_forms_of_ridge_and_lasso() {
    let (x, y) = ([[2.0, 0.0], [0.0, 1.0]], [3.0, 0.25]);
    let settings = Regressor::new(RegressionLoss::Squared).epsilon(0.0).intercept(Intercept::None);
    let fit = |penalty| settings.clone().penalty(penalty).tolerance(1e-12).fit(&x, &y).unwrap();
    // 2xy/(1 + 2x²), and the soft threshold (2xy − 1)₊/2x².
    assert_close(fit(Penalty::L2).model.functions().weights(), &[12.0 / 9.0, 0.5 / 3.0]);
    assert_close(fit(Penalty::L1).model.functions().weights(), &[11.0 / 8.0]);
    assert_eq!(fit(Penalty::L1).model.functions().columns(), [0]);
}

#[test]
fn with_no_features_a_free_intercept_gives_the_odds_and_the_median() {
    let x = [[0.0]; 5];
    let settings = Classifier::new(Loss::Logistic).intercept(Intercept::Free).tolerance(1e-12);
    let probabilities = |settings: Classifier<_>| {
        settings.fit(&x, &[0, 1, 1, 1, 1]).unwrap().model.probabilities(&x[..1]).unwrap()
    };
    assert_close(&probabilities(settings.clone()), &[0.2, 0.8]);
    assert_close(&probabilities(settings.balanced()), &[0.5, 0.5]);

    let settings = Regressor::new(RegressionLoss::Absolute).intercept(Intercept::Free).epsilon(0.0);
    let fit = settings.tolerance(1e-10).fit(&x, &[1.0, 2.0, 7.0, 9.0, 100.0]).unwrap();
    assert_close(fit.model.functions().biases(), &[7.0]);
}

#[test]
fn one_class_on_a_line_cuts_off_the_lowest_fraction() {
    let x = [[4.0], [1.0], [3.0], [2.0]];
    let model = OneClass::new(0.5).fit(&x).unwrap().model;
    // w = 1 + 2, and ρ is the middle of the scores of 2 and 3.
    assert_close(model.functions().weights(), &[3.0]);
    assert_close(model.functions().biases(), &[-7.5]);
    assert_eq!(model.predict(&x).unwrap(), [true, false, true, false]);
}

#[test]
fn an_unweighted_rest_leaves_the_other_classes_functions_alone() {
    let data = Data::new(1, (60, 4), 3, 1.0);
    let fit = |settings: Classifier<_>| {
        point(settings.fit(&data.rows, &data.labels).unwrap().model.functions(), &data)
    };
    let settings = Classifier::new(Loss::Logistic);
    let (plain, weighted) = (fit(settings.clone()), settings.class_weight(0, 5.0));
    let (own, all) = (fit(weighted.clone().unweighted_rest()), fit(weighted));
    assert_eq!((&own[0], &own[1..]), (&all[0], &plain[1..]));
    assert!(own[0] != plain[0] && all[1] != plain[1]);
}

#[test]
fn probabilities_share_out_one_however_low_the_scores() {
    assert_close(&probabilities_from_scores(&[3f64.ln()]), &[0.25, 0.75]);
    assert_close(&probabilities_from_scores(&[0.0, 3f64.ln(), 3f64.ln()]), &[0.25, 0.375, 0.375]);
    assert_close(&probabilities_from_scores(&[-1e4, -1e4, -2e4]), &[0.5, 0.5, 0.0]);
}
