//! Models on borrowed arrays. The Python package's tests compare them with scikit-learn's.

use mercer_linalg::{MatrixView, Values};
use mercer_monitor::Status;
use mercer_nn::Activation;
use mercer_pipeline::bare::{Answer, Details, Link, Network, Rows, Targets};
use mercer_pipeline::{Error, Pipeline, Settings, Training};

#[test]
fn classes_out_of_order_or_past_the_names_are_refused() {
    let fit = |names: [&str; 2], of_rows: &[u32]| {
        let targets = Targets::Classes { names: &names.map(String::from), of_rows };
        let rows = Rows { x: (&[[0.0], [1.0]]).into(), targets, weights: None };
        rows.fit(&Settings::default(), Details::default(), Default::default())
    };
    assert!(fit(["9", "10"], &[0, 1]).is_ok());
    assert!(matches!(fit(["10", "9"], &[0, 1]), Err(Error::ClassNames)));
    assert!(matches!(fit(["9", "10"], &[0, 2]), Err(Error::ClassNames)));
}

#[test]
fn a_network_of_given_weights_computes_them_after_it_is_saved() {
    // 3·tanh(2x − 1) + 0.5
    let weights = Values::F64(vec![2.0, -1.0, 3.0, 0.5]);
    let network = Network::new(vec![1, 1, 1], Activation::Tanh, Link::Identity, weights).unwrap();
    let training = Training::new(Status::Trained, 0, false);
    let mut file = Vec::new();
    network.into_pipeline(&[], training, Vec::new()).unwrap().write_to(&mut file).unwrap();
    let x = MatrixView::from(&[[0.75]]);
    let found = Pipeline::read_from(&file[..]).unwrap().answer(Answer::Prediction, x).unwrap();
    assert!((found[0] - (3.0 * 0.5f64.tanh() + 0.5)).abs() < 1e-12);
}
