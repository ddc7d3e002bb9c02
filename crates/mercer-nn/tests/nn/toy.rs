//! A small noisy problem, and a network for it with every kind of state.

use mercer_nn::*;

pub(crate) const ROWS: usize = 101;

pub(crate) fn network(seed: u64) -> Result<Sequential, Error> {
    let init = &mut Init::he(seed);
    let hidden = Sequential::new()
        .then(Dense::new(4, 32, init)?)
        .then(BatchNorm::new(32)?)
        .then(Activation::Relu);
    Ok(hidden.then(Dropout(0.1)).then_named("head", Dense::new(32, 2, init)?))
}

pub(crate) fn x() -> Tensor {
    Init::he(7).uniform(&[ROWS, 4], 1.0).unwrap()
}

/// The class is the sign of a product, except in every fifth row.
pub(crate) fn loss(network: &Sequential, rows: &[usize], pass: &mut Pass) -> Result<Tensor, Error> {
    let x = x().select(0, rows)?;
    let class =
        |(x, row): (&[f32], &usize)| usize::from((x[0] * x[1] > 0.0) != row.is_multiple_of(5));
    let classes: Vec<_> = x.values().chunks(4).zip(rows).map(class).collect();
    loss::cross_entropy(&network.forward(&x, pass)?, &classes, None)
}

#[track_caller]
pub(crate) fn assert_close(found: &Tensor<f64>, expected: &Tensor<f64>) {
    let is_close = found.values().iter().zip(expected.values()).all(|(a, b)| (a - b).abs() < 1e-12);
    assert!(is_close && found.shape() == expected.shape(), "{found:?} is not {expected:?}");
}
