use mercer_nn::*;

const X: [[f64; 2]; 4] = [[0.3, -1.0], [1.2, 0.4], [-0.7, 0.9], [0.1, 0.2]];
const WEIGHTS: [f64; 4] = [1.0, 2.0, 0.0, 1.0];

/// One plain step at the rate 1, which gives the objective and its gradient.
fn evaluate(link: Link, at: &[f64], objective: MlpObjective<'_>, rows: &[usize]) -> Vec<f64> {
    let mut network =
        MlpNetwork::new(vec![2, 2, 3], Activation::Tanh, link, Values::F64(at.into())).unwrap();
    let state = &mut OptimiserState::new(Sgd::default());
    let value = network.train_epoch(objective, [rows].into_iter(), state, 1.0, &Monitor::default());
    let Values::F64(moved) = network.weights() else { unreachable!() };
    at.iter().zip(moved).map(|(at, moved)| at - moved).chain(value.ok()).collect()
}

#[test]
fn each_links_gradient_matches_finite_differences_and_a_weight_equals_duplication() {
    let at = Vec::from_iter((1..=15).map(|k| f64::from(k).sin()));
    let targets = [1.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.5, 0.0, 1.0];
    for link in [Link::Identity, Link::Exp, Link::Logistic, Link::Softmax] {
        let targets = if link == Link::Softmax { &[2.0, 0.0, 1.0, 1.0] } else { &targets[..] };
        let weighted = MlpObjective { x: (&X).into(), targets, weights: &WEIGHTS, penalty: 0.3 };
        let found = evaluate(link, &at, weighted, &[0, 1, 2, 3]);
        let repeated =
            evaluate(link, &at, MlpObjective { weights: &[1.0; 4], ..weighted }, &[0, 1, 1, 3]);
        assert!(found.iter().zip(repeated).all(|(a, b)| (a - b).abs() < 1e-12), "{link:?}");
        for k in 0..15 {
            let value = |step| {
                let mut moved = at.clone();
                moved[k] += step;
                evaluate(link, &moved, weighted, &[0, 1, 2, 3])[15]
            };
            assert!((found[k] - (value(1e-6) - value(-1e-6)) / 2e-6).abs() < 1e-7, "{link:?} {k}");
        }
    }
}

#[test]
fn lbfgs_reaches_the_ridge_solution() -> Result<(), Error> {
    // With x centred, w = Σxy/(Σx² + α) and b is the mean of y.
    let mut line =
        MlpNetwork::new(vec![1, 1], Activation::Relu, Link::Identity, Values::F64(vec![0.0; 2]))?;
    let x = (&[[-1.0], [1.0]]).into();
    let objective = MlpObjective { x, targets: &[1.0, 7.0], weights: &[1.0; 2], penalty: 1.0 };
    assert!(line.minimise(objective, 1e-9, 100, &Monitor::default())?.status.is_success());
    assert!((line.predict(&[3.0])?[0] - (2.0 * 3.0 + 4.0)).abs() < 1e-8);
    Ok(())
}

#[test]
fn with_nothing_to_tell_rows_apart_it_learns_the_weighted_shares_and_mean() -> Result<(), Error> {
    let (x, labels) = ([[0.0]; 4], ["a", "b", "never", "c"]);
    let mlp = Mlp::classifier().hidden(&[]).solver(Solver::Momentum).class_weight("c", 5.0);
    let Fit { model, report } = mlp.fit_weighted(&x, &labels, &WEIGHTS)?;
    let shares = [0.125, 0.25, 0.625];
    assert!(model.probabilities(&[0.0])?.iter().zip(shares).all(|(p, q)| (p - q).abs() < 1e-3));
    assert!((report.loss + shares.iter().map(|p| p * p.ln()).sum::<f64>()).abs() < 1e-5);
    assert_eq!(mlp.loss(&model, &x, &labels, &WEIGHTS)?, report.loss);
    assert!(matches!(mlp.loss(&model, &x, &labels, &[1.0; 4]), Err(Error::OtherClasses)));

    let Fit { model, report } =
        Mlp::regressor().fit_weighted(&x, &[1e6, 4e6, f64::NAN, 3e6], &WEIGHTS)?;
    assert!((model.predict(&[0.0])?[0] / 3e6 - 1.0).abs() < 1e-3);
    assert!((report.loss / 1.5e12 - 1.0).abs() < 1e-3);
    assert!((report.training.epochs[499].training_loss / report.loss - 1.0).abs() < 1e-3);
    Ok(())
}

#[test]
fn a_saved_regression_predicts_the_same_and_ignores_an_unused_column() -> Result<(), Error> {
    let x = Vec::from_iter((0..300).map(|k| [f64::from(k).sin(), 0.0, f64::from(3 * k).cos()]));
    let targets = Vec::from_iter(x.iter().map(|x| 5e4 + 1e3 * x[0] * x[2]));
    let Fit { model, report } = Mlp::regressor().hidden(&[32, 32]).epochs(150).fit(&x, &targets)?;
    assert!(report.loss.sqrt() < 50.0 && report.training.validation_loss().is_some(), "{report:?}");
    let folder = tempfile::tempdir().unwrap();
    model.save(folder.path().join("mlp")).unwrap();
    let loaded = MlpNetwork::load(folder.path().join("mlp")).unwrap();
    assert_eq!(loaded.predict(&[0.5, 9.0, 0.5])?, model.predict(&[0.5, 0.0, 0.5])?);
    assert!(matches!(loaded.predict(&[0.5, 0.5]), Err(Error::Input(InputError::Width { .. }))));
    assert!(matches!(loaded.predict(&[1e300, 0.0, 0.0]), Err(Error::Overflow { row: 0 })));
    Ok(())
}

#[test]
fn targets_that_f32_cannot_resolve_are_learnt_and_an_unused_first_column_is_ignored()
-> Result<(), Error> {
    let mlp = Mlp::regressor().hidden(&[]).solver(Solver::Momentum);
    for (shift, unit) in [(1.7e9, 1.0), (0.0, 1e40), (0.0, 1e-50)] {
        let fit = mlp.fit(&[[0.0, -1.0], [0.0, 1.0]], &[shift - unit, shift + unit])?;
        assert!(((fit.model.predict(&[9.0, 0.5])?[0] - shift) / unit - 0.5).abs() < 1e-3);
        assert!(fit.report.loss.sqrt() < 1e-3 * unit);
    }
    Ok(())
}

#[test]
fn a_search_passes_over_the_target_of_a_row_of_weight_0() {
    let search = GridSearch::new([1], |epochs| Mlp::regressor().hidden(&[]).epochs(epochs));
    assert!(search.fit_weighted(&X, &[1.0, 2.0, f64::NAN, 4.0], &WEIGHTS).is_ok());
    let error = search.fit_weighted(&X, &[1.0, 2.0, f64::NAN, f64::NAN], &WEIGHTS);
    assert!(matches!(error, Err(Error::Input(InputError::Target { row: 3 }))));
}

#[test]
fn bad_settings_and_weights_are_refused() {
    let all = Mlp::regressor;
    let few_groups = SplitConstraints { groups: Some(vec![0]), times: None };
    for mlp in [
        all().hidden(&[0]),
        all().hidden(&[usize::MAX]),
        all().batch_size(0),
        all().validation(f64::NAN),
        all().constraints(few_groups),
    ] {
        assert!(mlp.fit(&X, &WEIGHTS).is_err());
    }
    let line =
        |link, weights| MlpNetwork::new(vec![1, 1], Activation::Relu, link, Values::F32(weights));
    assert!(line(Link::Exp, vec![0.0]).is_err() && line(Link::Exp, vec![0.0, f32::NAN]).is_err());
    for (link, target, weight, penalty) in [
        (Link::Softmax, -1.0, 1.0, 0.0),
        (Link::Exp, f64::NAN, 1.0, 0.0),
        (Link::Exp, 0.0, -1.0, 0.0),
        (Link::Exp, 0.0, 1.0, f64::NAN),
    ] {
        let (x, state) = ((&[[1.0]]).into(), &mut OptimiserState::new(Sgd::default()));
        let data = MlpObjective { x, targets: &[target], weights: &[weight], penalty };
        let mut line = line(link, vec![0.0; 2]).unwrap();
        let batches = [&[0][..]].into_iter();
        assert!(line.train_epoch(data, batches, state, 1.0, &Monitor::default()).is_err());
    }
}
