//! Backpropagation against central differences, on random shapes.

use mercer_autograd::*;
use proptest::prelude::*;

use crate::random::Random;

type Outcome = Result<Tensor<f64>, Error>;

#[track_caller]
fn check(random: &mut Random, shapes: &[&[usize]], function: impl Fn(&[Tensor<f64>]) -> Outcome) {
    let inputs: Vec<_> = shapes.iter().map(|shape| random.tensor(shape)).collect();
    let error = gradient_error(&inputs, function).unwrap();
    assert!(error < 1e-6, "off by {error:e} on {shapes:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..ProptestConfig::with_cases(32) })]

    #[test]
    fn arithmetic_with_broadcasting(seed: u64) {
        let random = &mut Random::new(seed);
        let whole = random.shape();
        let [left, right]: [Vec<_>; 2] = [(); 2].map(|()| {
            let kept = &whole[random.between(0, whole.len())..];
            kept.iter().map(|&len| if random.between(0, 2) == 0 { 1 } else { len }).collect()
        });
        for operation in [Tensor::add, Tensor::sub, Tensor::mul] {
            check(random, &[&left, &right], |x| operation(&x[0], &x[1]));
        }
        check(random, &[&left, &right], |x| x[0].div(&x[1].exp()?));
    }

    #[test]
    fn functions_of_each_entry(seed: u64) {
        let random = &mut Random::new(seed);
        let shape = random.shape();
        for activation in [Activation::Relu, Activation::Sigmoid, Activation::Tanh] {
            check(random, &[&shape], |x| x[0].scale(3.0)?.activate(activation));
        }
        check(random, &[&shape], |x| x[0].square()?.add(&Tensor::scalar(0.5))?.sqrt()?.ln());
    }

    #[test]
    fn reductions_and_softmax(seed: u64) {
        let random = &mut Random::new(seed);
        let shape = random.shape();
        let axis = random.between(0, shape.len() - 1);
        for operation in [Tensor::sum, Tensor::mean, Tensor::max] {
            check(random, &[&shape], |x| operation(&x[0], axis));
        }
        for operation in [Tensor::sum_all, Tensor::mean_all, Tensor::softmax, Tensor::log_softmax] {
            check(random, &[&shape], |x| operation(&x[0]));
        }
    }

    #[test]
    fn indexing_and_layout(seed: u64) {
        let random = &mut Random::new(seed);
        let shape = random.shape();
        let (axis, mut axes): (_, Vec<_>) = (random.between(0, shape.len() - 1), (0..shape.len()).collect());
        let indices: Vec<_> = (0..random.between(0, 6)).map(|_| random.between(0, shape[axis] - 1)).collect();
        axes.rotate_left(axis);
        axes.swap(0, random.between(0, shape.len() - 1));
        check(random, &[&shape], |x| x[0].permute(&axes)?.reshape(&[x[0].values().len()]));
        check(random, &[&shape, &shape], |x| {
            let parts = [&x[0].select(axis, &indices)?, &x[1], &x[0].slice(axis, 1..shape[axis])?, &x[1].select(axis, &indices)?];
            Tensor::concat(&parts, axis)
        });
    }

    #[test]
    fn products(seed: u64) {
        let random = &mut Random::new(seed);
        let ([stack, rows], [depth, columns], activation) = (random.sizes(1, 4), random.sizes(1, 10), random.activation());
        check(random, &[&[stack, rows, depth], &[depth, columns], &[columns]], |x| x[0].dense(&x[1], Some(&x[2]), activation));
        check(random, &[&[stack, rows, depth], &[stack, depth, columns]], |x| x[0].matmul(&x[1]));
        check(random, &[&[rows, depth], &[depth, columns]], |x| x[0].matmul(&x[1]));
    }

    #[test]
    fn losses(seed: u64) {
        let random = &mut Random::new(seed);
        let [rows, classes] = random.sizes(1, 6);
        let truth: Vec<_> = (0..rows).map(|_| random.between(0, classes - 1)).collect();
        check(random, &[&[rows, classes]], |x| x[0].scale(5.0)?.cross_entropy(&truth));
        check(random, &[&[rows, classes], &[rows, classes]], |x| x[0].scale(5.0)?.logistic_loss(&x[1]));
    }

    #[test]
    fn convolution_and_its_transpose(seed: u64) {
        let random = &mut Random::new(seed);
        let ((window, [rows, columns]), [images, inputs, outputs]) = (random.window(), random.sizes(1, 3));
        let (image, activation) = ([images, rows, columns, inputs], random.activation());
        let filters = |inputs, outputs| [window.size[0], window.size[1], inputs, outputs];
        check(random, &[&image, &filters(inputs, outputs), &[outputs]], |x| x[0].convolve(&x[1], Some(&x[2]), window, activation));
        let extra = window.stride.map(|stride| random.between(0, stride - 1));
        check(random, &[&image, &filters(outputs, inputs)], |x| x[0].convolve_transposed(&x[1], window, extra));
    }

    #[test]
    fn pooling_and_resizing(seed: u64) {
        let random = &mut Random::new(seed);
        let ((window, [rows, columns]), size) = (random.window(), random.sizes(1, 9));
        let image = [random.between(1, 2), rows, columns, [1, 3, 6, 17][random.between(0, 3)]];
        check(random, &[&image], |x| x[0].max_pool(window));
        let image = [2, rows, columns, 2];
        check(random, &[&image], |x| x[0].average_pool(window));
        check(random, &[&image], |x| x[0].resize_nearest(size));
        check(random, &[&image], |x| x[0].resize_bilinear(size));
    }

    #[test]
    fn batch_normalisation(seed: u64) {
        let random = &mut Random::new(seed);
        let ([rows, steps, channels], activation) = (random.sizes(1, 5), random.activation());
        let running = Moments { mean: random.tensor(&[channels]), variance: random.tensor(&[channels]).exp().unwrap() };
        let shape = [rows, steps, channels];
        for moments in [None, Some(&running)] {
            check(random, &[&shape, &[channels], &[channels], &shape], |x| {
                let norm = Norm { scale: &x[1], shift: &x[2], moments, epsilon: 1e-3, shortcut: Some(&x[3]), activation };
                Ok(x[0].batch_norm(norm)?.0)
            });
        }
    }

    #[test]
    fn every_recurrent_cell_on_sequences_of_unequal_length(seed: u64) {
        let random = &mut Random::new(seed);
        let [steps, sequences, units] = random.sizes(1, 4);
        let lengths: Vec<_> = (0..sequences).map(|_| random.between(0, steps)).collect();
        for cell in [Cell::Rnn(Activation::Tanh), Cell::Lstm, Cell::Gru, Cell::GruCho] {
            let width = cell.gates() * units;
            check(random, &[&[steps, sequences, width], &[units, width], &[width], &[cell.states(), sequences, units]], |x| {
                let (outputs, state) = x[0].recur(Recurrence { cell, weights: &x[1], bias: &x[2], state: &x[3], lengths: Some(&lengths) })?;
                Tensor::concat(&[&outputs, &state], 0)
            });
        }
    }
}

#[test]
fn overlapping_pools_and_a_stride_that_leaves_a_remainder() {
    let random = &mut Random::new(0);
    check(random, &[&[2, 8, 7, 2]], |x| x[0].max_pool(Window::square(3).stride(2).padding(1)));
    check(random, &[&[2, 8, 7, 2]], |x| x[0].max_pool_ceil(Window::square(3).stride(2)));
    let window = Window::square(7).stride(2).padding(3);
    check(random, &[&[1, 10, 12, 3], &[7, 7, 3, 2]], |x| {
        x[0].convolve(&x[1], None, window, Activation::Relu)
    });
}

#[test]
fn a_weight_used_twice_gets_its_whole_gradient() {
    check(&mut Random::new(0), &[&[2, 3], &[3, 3], &[3]], |x| {
        let layer = |input: &Tensor<f64>| input.dense(&x[1], Some(&x[2]), Activation::Relu);
        layer(&layer(&x[0])?)?.add(&x[1].select(0, &[2, 2])?)?.mul(&x[1].select(0, &[0, 2])?)
    });
}

#[test]
fn the_check_notices_a_wrong_derivative() {
    let x = [Random::new(0).tensor(&[5])];
    assert!(gradient_error(&x, |x| x[0].map(f64::sin, |x| 1.01 * x.cos())).unwrap() > 1e-3);
}
