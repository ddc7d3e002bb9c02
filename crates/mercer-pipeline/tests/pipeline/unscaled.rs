//! Models on borrowed arrays. The Python package's tests compare them with scikit-learn's.

use mercer_linalg::Values;
use mercer_monitor::Status;
use mercer_nn::{Activation, Link, MlpNetwork};
use mercer_pipeline::{Error, Pipeline, Settings, Targets, Training, Unscaled};

#[test]
fn classes_out_of_order_or_past_the_names_are_refused() {
    let fit = |names: [&str; 2], of_rows: &[u32]| {
        let (x, class_names) = ((&[[0.0], [1.0]]).into(), &names.map(String::from));
        let targets = Some(Targets::Classes(of_rows.into()));
        Unscaled { x, targets, class_names, weights: None }
            .fit(&Settings::default(), Default::default())
    };
    assert!(fit(["9", "10"], &[0, 1]).is_ok());
    assert!(matches!(fit(["10", "9"], &[0, 1]), Err(Error::ClassNames)));
    assert!(matches!(fit(["9", "10"], &[0, 2]), Err(Error::ClassNames)));
}

#[test]
fn a_network_of_given_weights_computes_them_after_it_is_saved() {
    // 3·tanh(2x − 1) + 0.5
    let weights = Values::F64(vec![2.0, -1.0, 3.0, 0.5]);
    let network =
        MlpNetwork::new(vec![1, 1, 1], Activation::Tanh, Link::Identity, weights).unwrap();
    let training = Training::new(Status::Trained, 0, false);
    let loaded = crate::reloaded(&Pipeline::from_network(network, &[], training, vec![]).unwrap());
    let found = loaded.predict_targets(&loaded.encoder().encode_view((&[[0.75]]).into()).unwrap());
    let expected = 3.0 * 0.5f64.tanh() + 0.5;
    assert!(matches!(found, Ok(Targets::Numbers(y)) if (y[0] - expected).abs() < 1e-12));
}
