use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;

fn check<T: Float>(set: InstructionSet, random: &mut Xoshiro256PlusPlus, sizes: [usize; 3]) {
    let [height, width, depth] = sizes;
    let mut numbers =
        |len| -> Vec<T> { (0..len).map(|_| T::from_f64(random.random_range(-1.0..1.0))).collect() };
    let stride = width + 3;
    let [a, b, bias, earlier] =
        [height * depth, depth * width, width, height * stride].map(&mut numbers);
    let transposed = |values, rows, columns, is_transposed| match is_transposed {
        true => StridedView::matrix(values, columns, rows).transposed(),
        false => StridedView::matrix(values, rows, columns),
    };
    let (is_a_transposed, is_b_transposed) = (random.random(), random.random());
    let lhs = transposed(&a, height, depth, is_a_transposed);
    let rhs = transposed(&b, depth, width, is_b_transposed);
    let start = [Start::Zero, Start::Bias(&bias), Start::Keep][random.random_range(0..3)];
    let activation = [Activation::Identity, Activation::Relu][random.random_range(0..2)];
    let packed = Packed::on(set, rhs);
    for rhs in [Rhs::from(rhs), Rhs::from(&packed)] {
        let mut out = earlier.clone();
        Gemm::new(lhs, rhs).on(set).start(start).then(activation).par_write(&mut out, stride);
        for (place, &found) in out.iter().enumerate() {
            let (i, j) = (place / stride, place % stride);
            if j >= width {
                assert_eq!(found, earlier[place], "{set}: wrote between the rows");
                continue;
            }
            let a =
                |k: usize| a[if is_a_transposed { k * height + i } else { i * depth + k }].into();
            let b =
                |k: usize| b[if is_b_transposed { j * depth + k } else { k * width + j }].into();
            let first = match start {
                Start::Zero => 0.0,
                Start::Bias(bias) => bias[j].into(),
                Start::Keep => earlier[place].into(),
            };
            let sum = first + (0..depth).map(|k| a(k) * b(k)).sum::<f64>();
            let exact = if activation == Activation::Relu { sum.max(0.0) } else { sum };
            let allowed = 8.0 * T::ROUNDOFF * (depth + 1) as f64;
            assert!((found.into() - exact).abs() <= allowed, "{set}: {sizes:?} at {i}, {j}");
        }
    }
}

#[test]
fn products_match_a_naive_one_on_every_instruction_set() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(0);
    let large = [[800, 20, 30], [9, 300, 40], [100, 140, 300], [25, 6, 5000]];
    let empty = [[0, 4, 4], [4, 0, 4], [4, 4, 0]];
    for set in InstructionSet::available() {
        let small: Vec<_> =
            (0..60).map(|_| [14, 70, 20].map(|most| random.random_range(1..most))).collect();
        for sizes in small.into_iter().chain(large).chain(empty) {
            check::<f32>(set, random, sizes);
            check::<f64>(set, random, sizes);
        }
    }
}
