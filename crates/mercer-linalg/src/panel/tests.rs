//! Every micro-kernel against its naive twin, on every instruction set that the machine has.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::strips::Combinations;
use super::*;

const COUNT: usize = 140;

/// A point as a plain row, and its offset.
type Plain = (Vec<f64>, f64);

/// Points of length under 1, the same as plain rows, and their offsets.
fn sample<T: Real>(width: usize, sparse: bool, formula: Formula) -> (Points<T>, Vec<Plain>) {
    let ones = formula.product == Product::Overlap;
    let takes_root = matches!(formula.curve, Curve::Laplace | Curve::Matern);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(width as u64);
    let (mut starts, mut columns, mut values, mut offsets) = (vec![0], vec![], vec![], vec![]);
    let mut plain = Vec::new();
    for _ in 0..COUNT {
        // Early columns are common and late ones rare, so that both strips and lists occur.
        let mut entry = |column: usize| {
            let present = !sparse || random.random_bool(4.0 / (column as f64 + 5.0));
            let value = random.random_range(-1.0..1.0)
                / (width.min(if sparse { 50 } else { width }) as f64).sqrt();
            T::from_f64(f64::from(present) * if ones { 1.0 } else { value })
        };
        let row: Vec<T> = (0..width).map(&mut entry).collect();
        for (column, &value) in (0..).zip(&row).filter(|it| !sparse || *it.1 != T::default()) {
            columns.push(column);
            values.push(value);
        }
        starts.push(values.len());
        let offset = T::from_f64(if takes_root { 0.0 } else { random.random_range(-0.3..0.0) });
        offsets.push(offset);
        plain.push((row.into_iter().map(Into::into).collect(), offset.into()));
    }
    let points = if ones {
        Points::indicators(width, starts, columns, offsets.into_iter().map(Into::into))
    } else if sparse {
        Points::sparse(width, starts, columns, values, offsets)
    } else {
        Points::dense(width, values, offsets)
    };
    (points, plain)
}

fn naive(formula: Formula, (x, x_offset): &Plain, (z, z_offset): &Plain) -> f64 {
    let terms = x.iter().zip(z).map(|(x, z)| match formula.product {
        Product::Dot | Product::IntegerDot | Product::ByteDot | Product::Overlap => x * z,
        Product::SquaredDistance => (x - z) * (x - z),
    });
    let argument = formula.slope * terms.sum::<f64>() + x_offset + z_offset;
    match formula.curve {
        Curve::Power(exponent) => argument.powf(exponent.into()),
        Curve::Exp2 => argument.exp2(),
        Curve::Tanh => argument.tanh(),
        Curve::Laplace => (-argument.sqrt()).exp(),
        Curve::Matern => (1.0 + argument.sqrt() + argument / 3.0) * (-argument.sqrt()).exp(),
    }
}

fn check<T: Real>(formula: Formula, width: usize, sparse: bool) {
    let (points, plain) = sample::<T>(width, sparse, formula);
    for (packed, streamed) in [(1, 1), (7, 13), (40, 55), (113, 6), (128, 49)] {
        let columns: Vec<u32> = (0..packed).map(|index| index * 3 % COUNT as u32).collect();
        let rows: Vec<u32> = (0..streamed).map(|index| (index * 11 + 5) % COUNT as u32).collect();
        let weights: Vec<f64> = columns.iter().map(|&index| f64::from(index % 5) - 2.0).collect();
        for set in InstructionSet::available() {
            let panel = Panel::pack_for(set, formula, &points, &columns);
            let stride = columns.len() + 3;
            let mut values = vec![T::from_f64(9.0); rows.len() * stride];
            let mut sums = vec![1.0; rows.len()];
            panel.fill(&points, &rows, &mut values, stride);
            panel.add_sums(&weights, &points, &rows, &mut sums);
            let case = format!("{set}, {formula:?}, width {width}, {packed} by {streamed}");
            for ((&row, values), sum) in rows.iter().zip(values.chunks(stride)).zip(sums) {
                let mut naive_sum = 1.0;
                for ((&column, &value), weight) in columns.iter().zip(values).zip(&weights) {
                    let expected = naive(formula, &plain[row as usize], &plain[column as usize]);
                    assert!((value.into() - expected).abs() <= 24.0 * T::ROUNDOFF, "{case}");
                    naive_sum += weight * expected;
                }
                let allowed = 24.0 * T::ROUNDOFF * f64::from(packed);
                assert!((sum - naive_sum).abs() <= allowed, "{case}");
                assert_eq!(values[columns.len()..], [T::from_f64(9.0); 3], "{case}");
            }
        }
    }
}

#[test]
fn panels_of_every_layout_match_the_naive_formula() {
    for curve in [Curve::Exp2, Curve::Tanh, Curve::Power(1), Curve::Power(3)] {
        let dot = Formula { product: Product::Dot, slope: 0.5, curve };
        let distance = Formula { product: Product::SquaredDistance, slope: -0.25, curve };
        let dense = [1, 17, 128, 300].map(|width| [(dot, width, false), (distance, width, false)]);
        let sparse = [(dot, 30, true), (dot, 1500, true)];
        for (formula, width, sparse) in dense.into_iter().flatten().chain(sparse) {
            check::<f32>(formula, width, sparse);
            check::<f64>(formula, width, sparse);
        }
    }
    let formula = Formula { product: Product::Overlap, slope: 0.04, curve: Curve::Exp2 };
    check::<f32>(formula, 30, true);
    check::<f64>(formula, 30, true);
}

/// The rows include the panel's own points, where a root would show any cancellation.
#[test]
fn curves_of_a_distance_match_the_naive_formula() {
    for curve in [Curve::Laplace, Curve::Matern] {
        let formula = Formula { product: Product::SquaredDistance, slope: 2.0, curve };
        for (width, sparse) in [(1, false), (17, false), (300, false), (30, true), (1500, true)] {
            check::<f32>(formula, width, sparse);
            check::<f64>(formula, width, sparse);
        }
    }
}

#[test]
fn combinations_match_a_plain_loop() {
    let lanes = 240;
    let table: Vec<f32> = (0..5 * lanes).map(|index| (index % 37) as f32).collect();
    for set in InstructionSet::available() {
        let mut sums = vec![1.0; 2 * lanes];
        let combinations = [(1, &[4, 0][..], &[2.0, -3.0][..])].into_iter();
        set.run(Combinations { table: &table, lanes, combinations, sums: &mut sums });
        for lane in 0..lanes {
            let expected = 1.0 + 2.0 * table[4 * lanes + lane] - 3.0 * table[lane];
            assert_eq!((sums[lane], sums[lanes + lane]), (1.0, expected.into()), "{set}");
        }
    }
}

#[test]
fn projecting_on_a_weighted_sum_gives_the_weighted_dot_products() {
    for (width, sparse) in [(45, false), (45, true)] {
        let linear = Formula { product: Product::Dot, slope: 1.0, curve: Curve::Power(1) };
        let (points, plain) = sample::<f64>(width, sparse, linear);
        let (mut direction, mut sums) = (vec![0.0; width], [0.0]);
        points.add_weighted(&[2, 5], &[3.0, -1.0], &mut direction);
        points.add_projections(&[7], &direction, &mut sums);
        let terms = (0..width).map(|k| plain[7].0[k] * (3.0 * plain[2].0[k] - plain[5].0[k]));
        assert!((sums[0] - terms.sum::<f64>()).abs() < 1e-15);
    }
}

/// `packed` holds the whole numbers of the `plain` rows. `scale` gives the roundings that a product may lose.
fn check_whole_numbers<T: Real>(
    product: Product,
    packed: Vec<T>,
    plain: &[Plain],
    scale: fn(f64) -> f64,
) {
    let (count, formula) = (plain.len(), Formula { product, slope: 1.0, curve: Curve::Power(1) });
    let points = Points::dense(packed.len() / count, packed, vec![T::default(); count]);
    let all: Vec<u32> = (0..count as u32).collect();
    for set in InstructionSet::available() {
        let mut values = vec![T::default(); count * count];
        Panel::pack_for(set, formula, &points, &all).fill(&points, &all, &mut values, count);
        for (place, value) in values.into_iter().enumerate() {
            let expected = naive(formula, &plain[place / count], &plain[place % count]);
            let allowed = T::ROUNDOFF * scale(expected.abs());
            assert!((value.into() - expected).abs() <= allowed, "{set}");
        }
    }
}

fn check_integers<T: Real>() {
    let (count, width, largest) = (75, 1100, Product::LARGEST_INTEGER);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut values = vec![T::default(); count * width * 2 / size_of::<T>()];
    let integers = bytemuck::cast_slice_mut::<T, i16>(&mut values);
    integers.fill_with(|| random.random_range(-largest..=largest));
    integers[..width].fill(-largest);
    let plain: Vec<_> =
        integers.chunks(width).map(|row| (row.iter().map(|&k| k.into()).collect(), 0.0)).collect();
    check_whole_numbers(Product::IntegerDot, values, &plain, |size| 5.0 * size.max(2e8));
}

fn check_bytes<T: Real>() {
    let (count, width) = (75, 1104);
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut values = vec![T::default(); count * width / size_of::<T>()];
    let bytes = bytemuck::cast_slice_mut::<T, u8>(&mut values);
    bytes.fill_with(|| random.random());
    // The extremes, and zeros, whose products must be exactly 0.
    for (row, byte) in bytes.chunks_mut(width).zip([0, 255, Product::ZERO_BYTE]) {
        row.fill(byte);
    }
    let signed = |&byte: &u8| f64::from(byte) - f64::from(Product::ZERO_BYTE);
    let plain: Vec<_> =
        bytes.chunks(width).map(|row| (row.iter().map(signed).collect(), 0.0)).collect();
    check_whole_numbers(Product::ByteDot, values, &plain, |size| 2.0 * size);
}

#[test]
fn products_of_integers_and_bytes_match_the_naive_formula_and_do_not_overflow() {
    check_integers::<f32>();
    check_integers::<f64>();
    check_bytes::<f32>();
    check_bytes::<f64>();
}
