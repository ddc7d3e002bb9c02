//! The micro-kernels on one thread. An element is one multiply-add, so a kernel's throughput over
//! that of `peak` in the same precision is its share of the machine's peak.

use std::any::type_name;
use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, Throughput};
use mercer_linalg::simd::{MAX_LANES, Simd, Task, Vector};
use mercer_linalg::{Curve, Formula, InstructionSet, Panel, Points, Product, Real};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const STREAMED: usize = 2400;
const PACKED: usize = Panel::<f32>::CAPACITY;

/// Independent chains of multiply-adds in registers. Returns how many it did.
struct Peak<T>(T);

impl<T: Real> Task for Peak<T> {
    type Output = usize;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> usize {
        const ROUNDS: usize = 10_000;
        let factor = Vector::<S, T, 12>::splat(simd, black_box(self.0));
        let mut sums = Vector::<S, T, 12>::load(simd, black_box(&[self.0; 12 * MAX_LANES]));
        for _ in 0..ROUNDS {
            sums = factor.mul_add(factor, sums);
        }
        black_box(sums.sum());
        ROUNDS * Vector::<S, T, 12>::LANES
    }
}

/// Points `width` wide: dense, or with `entries` non-zeros spread over that width.
fn points<T: Real>(product: Product, width: usize, entries: Option<usize>) -> Points<T> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let offsets = vec![T::default(); STREAMED];
    let Some(entries) = entries else {
        // Zero bits are a valid integer too, and time does not depend on the values.
        let bytes = match product {
            Product::ByteDot => Some(width),
            Product::IntegerDot => Some(2 * width),
            _ => None,
        };
        let width = bytes.map_or(width, |bytes| bytes / size_of::<T>());
        let value = |_| T::from_f64(if bytes.is_some() { 0.0 } else { random.random() });
        return Points::dense(width, (0..STREAMED * width).map(value).collect(), offsets);
    };
    // One column from each of `entries` groups, and early ones more often, as categories are.
    let group = width / entries;
    let mut within = || random.random_range(0..group).min(random.random_range(0..group));
    let columns =
        (0..STREAMED * entries).map(|entry| (entry % entries * group + within()) as u32).collect();
    let starts = (0..=STREAMED).map(|row| row * entries).collect();
    if product == Product::Overlap {
        Points::indicators(width, starts, columns, offsets.into_iter().map(Into::into))
    } else {
        Points::sparse(width, starts, columns, vec![T::from_f64(0.5); STREAMED * entries], offsets)
    }
}

fn rbf_sums<T: Real>(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group(type_name::<T>());
    let peak = || InstructionSet::current().run(Peak(T::from_f64(0.5)));
    group
        .throughput(Throughput::Elements(peak() as u64))
        .bench_function("peak", |bencher| bencher.iter(peak));

    // The argument, the polynomial and the weighted sum.
    let exponential = T::EXP2_POLYNOMIAL.len() + 2;
    for (name, product, width, entries) in [
        ("dense 8", Product::Dot, 8, None),
        ("dense 54", Product::Dot, 54, None),
        ("dense 784", Product::Dot, 784, None),
        ("differences 16", Product::SquaredDistance, 16, None),
        ("integers 784", Product::IntegerDot, 784, None),
        ("bytes 784", Product::ByteDot, 784, None),
        ("sparse 14 of 126", Product::Dot, 126, Some(14)),
        ("indicators 14 of 126", Product::Overlap, 126, Some(14)),
    ] {
        if product == Product::ByteDot && !InstructionSet::current().is_quick_with_bytes() {
            continue;
        }
        let points = points::<T>(product, width, entries);
        let rows: Vec<u32> = (0..STREAMED as u32).collect();
        let panel = Panel::pack(
            Formula { product, slope: -0.01, curve: Curve::Exp2 },
            &points,
            &rows[..PACKED],
        );
        let each_value =
            entries.unwrap_or(width) + if product == Product::Overlap { 0 } else { exponential };
        let mut sums = vec![0.0; STREAMED];
        group.throughput(Throughput::Elements((STREAMED * PACKED * each_value) as u64));
        group.bench_function(name, |bencher| {
            bencher.iter(|| panel.add_sums(&[1.0; PACKED], &points, &rows, &mut sums))
        });
    }
    group.finish();
}

fn main() {
    let brief = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    let mut criterion = brief.sample_size(20).configure_from_args();
    rbf_sums::<f32>(&mut criterion);
    rbf_sums::<f64>(&mut criterion);
    criterion.final_summary();
}
