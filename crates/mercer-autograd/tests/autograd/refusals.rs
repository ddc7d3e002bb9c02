//! Shapes that do not fit give errors, and odd ones that do give answers. Nothing panics.

use mercer_autograd::{Activation, Cell, Error, Norm, Recurrence, Tensor, Window};

use crate::random::{Random, plain_norm};

#[test]
fn an_error_names_the_operation_and_both_shapes() -> Result<(), Error> {
    let (x, other) = (Tensor::<f32>::zeros(&[2, 3])?, Tensor::zeros(&[4, 5])?);
    let message = |result: Result<Tensor, Error>| result.unwrap_err().to_string();
    assert_eq!(message(x.add(&other)), "add: the shape [2, 3] does not fit [4, 5]");
    assert_eq!(message(x.matmul(&other)), "matmul: the shape [2, 3] does not fit [4, 5]");
    assert_eq!(message(x.cross_entropy(&[0, 3])), "cross_entropy: 3 is not below 3");
    assert!(matches!(Tensor::<f32>::zeros(&[usize::MAX, 2]), Err(Error::TooLarge(_))));
    Ok(())
}

#[test]
fn no_shape_or_window_makes_any_operation_panic() {
    let (random, mut answered) = (&mut Random::new(0), 0);
    for _ in 0..6000 {
        let axes = random.between(0, 4);
        let [a, b, c] = [axes, [axes, 2][random.between(0, 1)], 1].map(|axes| {
            let shape: Vec<_> =
                (0..axes).map(|_| [0, 1, 1, 2, 2, 2][random.between(0, 5)]).collect();
            random.tensor(&shape).tracked()
        });
        let mut number = || [0, 1, 1, 1, 1, 1, 1, 2, 2, 2, usize::MAX][random.between(0, 10)];
        let mut pair = || [number(), number()];
        let window = Window { size: pair(), stride: pair(), padding: pair(), dilation: pair() };
        let (extra, [axis, end]) = (pair(), pair());
        let (relu, state) = (Activation::Relu, &random.tensor(&[1, 2, 2]));
        let norm = Norm { epsilon: 1e-5, activation: relu, ..plain_norm(&c, &c) };
        let (cell, lengths) = (Cell::Rnn(relu), Some(&extra[..]));
        let recurrence = Recurrence { cell, weights: &b, bias: &c, state, lengths };
        for result in [
            a.div(&b),
            a.matmul(&b),
            a.dense(&b, Some(&c), relu),
            a.mean(axis),
            a.max(axis),
            a.softmax(),
            a.cross_entropy(&extra),
            a.logistic_loss(&b),
            a.permute(&extra),
            a.reshape(&extra),
            a.select(axis, &extra),
            a.slice(axis, extra[0]..end),
            Tensor::concat(&[&a, &b], axis),
            a.convolve(&b, Some(&c), window, relu),
            a.convolve_transposed(&b, window, extra),
            a.max_pool(window),
            a.average_pool(window),
            a.resize_bilinear(extra),
            a.batch_norm(norm).map(|(y, _)| y),
            a.recur(recurrence).map(|(y, _)| y),
        ] {
            answered +=
                result.map(|y| y.sum_all().and_then(Tensor::backward).unwrap()).iter().count();
        }
    }
    assert!(answered > 10_000);
}
