use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;

/// Calls `visit` with the places in x, the weights and y of each term.
fn each_term(it: &Convolution, mut visit: impl FnMut(usize, usize, usize)) {
    let ([rows, columns, inputs], [down, across, outputs]) = (it.input, it.output);
    let Window { size, stride, padding, dilation } = it.window;
    for pixel in 0..it.images * down * across {
        let (image, i, j) = (pixel / across / down, pixel / across % down, pixel % across);
        for tap in 0..size[0] * size[1] {
            let row = (i * stride[0] + tap / size[1] * dilation[0]).wrapping_sub(padding[0]);
            let column = (j * stride[1] + tap % size[1] * dilation[1]).wrapping_sub(padding[1]);
            for pair in (0..inputs * outputs).filter(|_| row < rows && column < columns) {
                let d_x = ((image * rows + row) * columns + column) * inputs + pair / outputs;
                visit(d_x, tap * inputs * outputs + pair, pixel * outputs + pair % outputs);
            }
        }
    }
}

fn check<T: Float>(it: Convolution, random: &mut Xoshiro256PlusPlus) {
    let weights = it.window.size[0] * it.window.size[1] * it.input[2] * it.output[2];
    let count = |image: [usize; 3]| it.images * image.iter().product::<usize>();
    let sizes = [count(it.input), weights, count(it.output)];
    let mut numbers =
        |len| -> Vec<T> { (0..len).map(|_| T::from_f64(random.random_range(-1.0..1.0))).collect() };
    let ([x, w, d_y], bias) = (sizes.map(&mut numbers), numbers(it.output[2]));
    let [mut d_x, mut d_w, mut y] = sizes.map(|len| vec![0.0; len]);
    each_term(&it, |i, k, o| {
        y[o] += x[i].into() * w[k].into();
        d_x[i] += d_y[o].into() * w[k].into();
        d_w[k] += d_y[o].into() * x[i].into();
    });
    y.iter_mut().zip(bias.iter().cycle()).for_each(|(y, &bias)| *y = (*y + bias.into()).max(0.0));

    let mut found = sizes.map(|len| vec![T::from_f64(f64::NAN); len]);
    it.input_gradient(&d_y, &w, &mut found[0]);
    it.weight_gradient(&x, &d_y, &mut found[1]);
    it.forward(&x, (&w, &PackedWeights::default()), (Some(&bias), Activation::Relu), &mut found[2]);
    for (found, exact) in found.iter().zip([d_x, d_w, y]) {
        let size = exact.iter().fold(1.0, |most: f64, value| most.max(value.abs()));
        let allowed = size * T::ROUNDOFF * if it.is_winograd { 500.0 } else { 30.0 };
        let is_close = |(&found, exact): (&T, f64)| (found.into() - exact).abs() <= allowed;
        assert!(found.iter().zip(exact).all(is_close), "{it:?}");
    }
}

#[test]
fn both_methods_match_a_naive_convolution_on_every_instruction_set() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    for set in InstructionSet::available() {
        for case in 0..60 {
            let is_winograd = case % 6 == 0;
            let mut pair = |least, most| [(); 2].map(|()| random.random_range(least..=most));
            let (size, stride, padding) = (pair(1, 5), pair(1, 3), pair(0, 2));
            let mut window = Window { size, stride, padding, dilation: pair(1, 2) };
            let (mut channels, mut image) = (pair(1, 11), pair(3, 13));
            if is_winograd {
                window = Window { padding, ..Window::square(3) };
                channels = pair(1, 3).map(|registers| 16 * registers);
            }
            if case == 0 {
                (channels, image) = ([16; 2], [70, 66]);
            }
            let shape = [1 + case % 4, image[0], image[1], channels[0]];
            if let Some(it) = Convolution::new(shape, channels[1], window) {
                check::<f32>(Convolution { is_winograd, set, ..it }, random);
                check::<f64>(Convolution { is_winograd, set, ..it }, random);
            }
        }
    }
}
