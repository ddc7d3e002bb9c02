//! What the operations compute: by hand, or built again from simpler ones.

use mercer_autograd::{Activation, Cell, Error, Recurrence, Tensor, Window};

use crate::random::{Random, assert_close, plain_norm};

fn counting(shape: &[usize]) -> Tensor<f64> {
    Tensor::build(shape, |all| (0..).zip(all).for_each(|(n, it)| *it = f64::from(n))).unwrap()
}

#[test]
fn small_cases_come_out_as_by_hand() -> Result<(), Error> {
    let (x, image) = (counting(&[2, 3]), counting(&[1, 2, 3, 1]));
    let (halves, padded) = (Window::new(1, 2), Window::square(2).stride(2).padding(1));
    let joined = Tensor::concat(&[&x.slice(1, 1..2)?, &counting(&[2, 1])], 1)?;
    for (found, shape, values) in [
        (x.add(&counting(&[2, 1]))?, &[2, 3][..], &[0.0, 1.0, 2.0, 4.0, 5.0, 6.0][..]),
        (counting(&[2, 1]).sub(&counting(&[3]))?, &[2, 3], &[0.0, -1.0, -2.0, 1.0, 0.0, -1.0]),
        ((((-&x)? + 9.0)? / (&x + 1.0)?)?.select(1, &[1])?, &[2, 1], &[4.0, 1.0]),
        (((&x * 3.0)? - &x)?, &[2, 3], &[0.0, 2.0, 4.0, 6.0, 8.0, 10.0]),
        (x.permute(&[1, 0])?, &[3, 2], &[0.0, 3.0, 1.0, 4.0, 2.0, 5.0]),
        (x.sum(0)?, &[1, 3], &[3.0, 5.0, 7.0]),
        (x.mean(1)?, &[2, 1], &[1.0, 4.0]),
        (x.max(1)?, &[2, 1], &[2.0, 5.0]),
        (x.select(1, &[2, 0])?, &[2, 2], &[2.0, 0.0, 5.0, 3.0]),
        (joined, &[2, 2], &[1.0, 0.0, 4.0, 1.0]),
        (x.matmul(&counting(&[3, 1]))?, &[2, 1], &[5.0, 14.0]),
        (x.reshape(&[2, 1, 3])?.matmul(&x.reshape(&[2, 3, 1])?)?, &[2, 1, 1], &[5.0, 50.0]),
        (image.scale(-1.0)?.max_pool(padded)?, &[1, 2, 2, 1], &[0.0, -1.0, -3.0, -4.0]),
        (image.average_pool(halves)?, &[1, 2, 2, 1], &[0.5, 1.5, 3.5, 4.5]),
        (image.resize_nearest([1, 5])?, &[1, 1, 5, 1], &[0.0, 0.0, 1.0, 1.0, 2.0]),
        (image.resize_bilinear([1, 6])?, &[1, 1, 6, 1], &[1.5, 1.75, 2.25, 2.75, 3.25, 3.5]),
    ] {
        assert_eq!(found, Tensor::new(shape, values)?);
    }
    Ok(())
}

#[test]
fn huge_scores_give_finite_and_right_answers() -> Result<(), Error> {
    let scores =
        Tensor::new(&[2, 3], &[1e4_f32, -1e4, 1e4, -1e4, -1e4, f32::NEG_INFINITY])?.tracked();
    assert_eq!(scores.softmax()?.values(), [0.5, 0.0, 0.5, 0.5, 0.5, 0.0]);
    assert_eq!(scores.log_softmax()?.values()[0], -std::f32::consts::LN_2);
    let losses = scores.cross_entropy(&[1, 0])?;
    assert_eq!(losses.values(), [2e4 + std::f32::consts::LN_2, std::f32::consts::LN_2]);
    let gradient = losses.sum_all()?.backward()?.dense(&scores);
    assert_eq!(gradient.values(), [0.5, -1.0, 0.5, -0.5, 0.5, 0.0]);
    let logistic =
        Tensor::new(&[2], &[1e4, -1e4])?.logistic_loss(&Tensor::new(&[2], &[0.0, 0.0])?)?;
    assert_eq!(logistic.values(), [1e4, 0.0]);
    Ok(())
}

#[test]
fn a_last_window_may_hang_over_the_edge_but_not_start_past_it() -> Result<(), Error> {
    let (two, three) = (Window::square(2).stride(2), Window::square(3).stride(2));
    for (side, window, maxima) in [
        (3, two, &[4.0, 5.0, 7.0, 8.0][..]),
        (3, two.padding(1), &[0.0, 2.0, 6.0, 8.0]),
        (4, three, &[10.0, 11.0, 14.0, 15.0]),
        (3, three, &[8.0]),
        (2, three, &[3.0]),
    ] {
        assert_eq!(counting(&[1, side, side, 1]).max_pool_ceil(window)?.values(), maxima);
    }
    Ok(())
}

#[test]
fn a_nan_is_not_hidden() -> Result<(), Error> {
    for place in 0..4 {
        let mut x = counting(&[1, 2, 2, 1]);
        x.values_mut()[place] = f64::NAN;
        let pooled = x.activate(Activation::Relu)?.max_pool(Window::square(2))?;
        let flat = x.reshape(&[4])?;
        let all = [pooled, flat.max(0)?, flat.cross_entropy(&[0])?];
        assert!(all.iter().all(|y| y.values()[0].is_nan()));
    }
    Ok(())
}

#[test]
fn a_transposed_convolution_is_the_adjoint() -> Result<(), Error> {
    let (random, window) = (&mut Random::new(0), Window::new(3, 2).stride(2).padding(1));
    let (x, weights) = (random.tensor(&[2, 6, 5, 3]), random.tensor(&[3, 2, 3, 4]));
    let y = x.convolve(&weights, None, window, Activation::Identity)?;
    let other = random.tensor(y.shape());
    let back = other.convolve_transposed(&weights, window, [1, 1])?;
    assert_close(y.mul(&other)?.sum_all()?.values(), x.mul(&back)?.sum_all()?.values(), 1e-12);
    Ok(())
}

#[test]
fn batch_normalisation_is_its_formula_over_many_jobs_and_far_from_0() -> Result<(), Error> {
    let random = &mut Random::new(0);
    let far = random.tensor(&[30_000, 5]).add(&Tensor::scalar(1e6))?;
    let x = far.add(&counting(&[30_000, 1]).scale(1e-4)?)?.tracked();
    let (scale, shift, weights) =
        (random.tensor(&[5]).tracked(), random.tensor(&[5]), random.tensor(x.shape()));
    let centred = x.sub(&x.mean(0)?)?;
    let plain = centred.div(&centred.square()?.mean(0)?.sqrt()?)?.mul(&scale)?.add(&shift)?;
    let fused = x.batch_norm(plain_norm(&scale, &shift))?.0;
    assert_close(fused.values(), plain.values(), 1e-7);
    let [fused, plain] =
        [fused, plain].map(|y| y.mul(&weights).and_then(|y| y.sum_all()?.backward()).unwrap());
    for variable in [&x, &scale] {
        assert_close(fused.dense(variable).values(), plain.dense(variable).values(), 1e-5);
    }
    Ok(())
}

/// One step as its equations, on [sequence, number].
fn step(
    cell: Cell,
    x: &Tensor<f64>,
    [h, c]: [Tensor<f64>; 2],
    weights: &Tensor<f64>,
    bias: &Tensor<f64>,
) -> Result<[Tensor<f64>; 2], Error> {
    let units = h.shape()[1];
    let part = |all: &Tensor<f64>, gate: usize| all.slice(1, gate * units..(gate + 1) * units);
    let own = |h: &Tensor<f64>, gate| part(&h.matmul(weights)?.add(bias)?, gate);
    let gate = |gate, activation| part(x, gate)?.add(&own(&h, gate)?)?.activate(activation);
    let (sigmoid, tanh) = (Activation::Sigmoid, Activation::Tanh);
    Ok(match cell {
        Cell::Rnn(activation) => [gate(0, activation)?, c],
        Cell::Lstm => {
            let c = gate(1, sigmoid)?.mul(&c)?.add(&gate(0, sigmoid)?.mul(&gate(2, tanh)?)?)?;
            [gate(3, sigmoid)?.mul(&c.activate(tanh)?)?, c]
        }
        Cell::Gru | Cell::GruCho => {
            let (r, z) = (gate(0, sigmoid)?, gate(1, sigmoid)?);
            let reset = if cell == Cell::Gru { r.mul(&own(&h, 2)?)? } else { own(&r.mul(&h)?, 2)? };
            let n = part(x, 2)?.add(&reset)?.activate(tanh)?;
            [Tensor::scalar(1.0).sub(&z)?.mul(&n)?.add(&z.mul(&h)?)?, c]
        }
    })
}

#[test]
fn each_cell_is_its_equations() -> Result<(), Error> {
    let (random, [steps, sequences, units]) = (&mut Random::new(0), [4, 9, 19]);
    for cell in [Cell::Rnn(Activation::Relu), Cell::Lstm, Cell::Gru, Cell::GruCho] {
        let width = cell.gates() * units;
        let x = random.tensor(&[steps, sequences, width]);
        let state = random.tensor(&[cell.states(), sequences, units]);
        let (weights, bias) = (&random.tensor(&[units, width]), &random.tensor(&[width]));
        let (outputs, last) =
            x.recur(Recurrence { cell, weights, bias, state: &state, lengths: None })?;
        let layer = |all: &Tensor<f64>, at| all.select(0, &[at])?.reshape(&all.shape()[1..]);
        let mut plain = [layer(&state, 0)?, layer(&state, cell.states() - 1)?];
        for at in 0..steps {
            plain = step(cell, &layer(&x, at)?, plain, weights, bias)?;
            assert_close(layer(&outputs, at)?.values(), plain[0].values(), 1e-12);
        }
        let states = [plain[0].values(), plain[1].values()];
        assert_close(last.values(), &states[..cell.states()].concat(), 1e-12);
    }
    Ok(())
}
