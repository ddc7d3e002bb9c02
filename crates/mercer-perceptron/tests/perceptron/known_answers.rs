use mercer_perceptron::*;

use crate::{TEXTBOOK, XOR};

/// At w = (1, 1) and b = −3 the scores are 3, 4 and −1, and R² = 4² + 3² + 1.
fn textbook_certificate() -> Certificate {
    Certificate {
        unseparated: 0,
        functional_margin: 1.0,
        geometric_margin: Some(1.0 / 2f64.sqrt()),
        radius: Some(26f64.sqrt()),
        mistake_bound: Some(26.0 * 11.0),
    }
}

#[test]
fn the_primal_form_ends_where_the_textbook_does() {
    let (x, labels) = TEXTBOOK;
    let fit = Perceptron::primal().fit(&x, &labels).unwrap();
    let plane = fit.model.planes().next().unwrap();
    assert_eq!((*plane.class, plane.weights, plane.bias), (1, vec![(0, 1.0), (1, 1.0)], -3.0));
    let Report { status, certificate, mistakes, passes, .. } = fit.report;
    assert_eq!((status, mistakes, passes), (Status::Optimal, 7, 6));
    assert_eq!(certificate, textbook_certificate());
    assert_eq!(fit.model.certify(&x, &labels), Ok(textbook_certificate()));
}

#[test]
fn the_dual_form_does_too_from_the_rows_or_their_gram_matrix() {
    let (x, labels) = TEXTBOOK;
    let fit = Perceptron::dual(Linear).fit(&x, &labels).unwrap();
    let machine = fit.model.machines().next().unwrap();
    assert_eq!((machine.alpha(), machine.bias), (vec![(0, 2.0), (2, 5.0)], -3.0));
    assert_eq!(machine.weights, Some(vec![(0, 1.0), (1, 1.0)]));
    assert_eq!(fit.report.certificate, textbook_certificate());

    let gram = [[18.0, 21.0, 6.0], [21.0, 25.0, 7.0], [6.0, 7.0, 2.0]];
    let fit = Perceptron::dual(PositiveSemidefinite(Precomputed)).fit(&gram, &labels).unwrap();
    assert_eq!(fit.model.machines().next().unwrap().alpha(), machine.alpha());
    assert_eq!(fit.model.certify(&gram, &labels), Ok(textbook_certificate()));
    assert_eq!(fit.model.scores(&[[30.0, 35.0, 10.0]]), Ok(vec![7.0]));
}

#[test]
fn the_rate_scales_alpha_and_a_score_of_zero_is_positive() {
    let (x, labels) = TEXTBOOK;
    let dual = Perceptron::dual(Linear).rate(0.5).fit(&x, &labels).unwrap().model;
    assert_eq!(dual.machines().next().unwrap().alpha(), [(0, 1.0), (2, 2.5)]);
    let primal = Perceptron::primal().rate(0.5).fit(&x, &labels).unwrap().model;
    let new = [[1.0, 2.0], [1.0, 1.0]];
    assert_eq!((primal.scores(&new), primal.predict(&new)), (Ok(vec![0.0, -0.5]), Ok(vec![1, -1])));
    assert_eq!(dual.predict(&new), Ok(vec![1, -1]));
}

#[test]
fn no_line_ever_converges_on_xor() {
    let (x, labels) = XOR;
    for (passes, is_averaged) in (0..12).flat_map(|passes| [(passes, false), (passes, true)]) {
        let primal = Perceptron::primal().passes(passes).averaged(is_averaged);
        let dual = Perceptron::dual(Linear).passes(passes).averaged(is_averaged);
        let reports =
            [primal.clone(), primal.shuffled(passes)].map(|it| it.fit(&x, &labels).unwrap().report);
        for report in reports.into_iter().chain([dual.fit(&x, &labels).unwrap().report]) {
            let Report { status, certificate, .. } = report;
            assert_eq!((status, report.passes), (Status::IterationLimit, passes));
            assert!(certificate.unseparated > 0 && certificate.mistake_bound.is_none());
        }
    }
}

#[test]
fn a_kernel_separates_xor() {
    let (x, labels) = XOR;
    let fit = Perceptron::dual(Polynomial::new(2, 1.0, 1.0)).fit(&x, &labels).unwrap();
    assert_eq!((fit.report.status, fit.model.predict(&x)), (Status::Optimal, Ok(labels.into())));
    let report = Perceptron::dual(Rbf::new(1.0)).fit(&x, &labels).unwrap().report;
    assert_eq!((report.status, report.certificate.radius), (Status::Optimal, Some(2f64.sqrt())));
}

#[test]
fn a_kernel_with_no_features_has_no_lengths() {
    let fit = Perceptron::dual(Sigmoid::new(1.0, 0.0)).fit(&[[2.0], [-2.0]], &[1, 0]).unwrap();
    let Certificate { geometric_margin, radius, mistake_bound, .. } = fit.report.certificate;
    assert_eq!(fit.report.status, Status::Stationary);
    assert_eq!([geometric_margin, radius, mistake_bound], [None; 3]);
}

#[test]
fn a_feature_numbered_two_billion_costs_nothing() {
    const FAR: u32 = 2_000_000_000;
    let sparse =
        |columns| MatrixView::sparse(&[0, 1, 2], columns, &[5.0, 5.0], FAR as usize + 2).unwrap();
    let model = Perceptron::primal().fit(sparse(&[FAR, 7]), &["far", "near"]).unwrap().model;
    assert_eq!(model.planes().next().unwrap().weights, [(7, 5.0), (FAR as usize, -5.0)]);
    assert_eq!(model.scores(sparse(&[FAR + 1, FAR])), Ok(vec![0.0, -25.0]));
    assert!(serde_json::to_string(&model).unwrap().len() < 200);
}
