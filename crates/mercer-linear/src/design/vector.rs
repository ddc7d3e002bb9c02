//! One row or column of the packed data, and the two loops that take most of any fit's time.

use std::cell::Cell;

use mercer_linalg::cholesky::start_of;
use mercer_linalg::simd::vectorized;

/// From this length, a dense loop repays the choice of an instruction set.
const LONG: usize = 32;

/// Positions rise.
#[derive(Clone, Copy)]
pub(crate) enum Vector<'a> {
    Ones(&'a [u32]),
    Single(&'a [u32], &'a [f32]),
    Double(&'a [u32], &'a [f64]),
    DenseSingle(&'a [f32]),
    DenseDouble(&'a [f64]),
}

impl Vector<'_> {
    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        match self {
            Self::Ones(at) | Self::Single(at, _) | Self::Double(at, _) => at.len(),
            Self::DenseSingle(values) => values.len(),
            Self::DenseDouble(values) => values.len(),
        }
    }

    /// Visits each position and value.
    #[inline(always)]
    pub(crate) fn for_each(self, mut visit: impl FnMut(usize, f64)) {
        macro_rules! each {
            ($entries:expr) => {
                for (at, &value) in $entries {
                    visit(at, value.into());
                }
            };
        }
        match self {
            Self::Ones(at) => each!(at.iter().map(|&at| (at as usize, &1.0))),
            Self::Single(at, values) => each!(at.iter().map(|&at| at as usize).zip(values)),
            Self::Double(at, values) => each!(at.iter().map(|&at| at as usize).zip(values)),
            Self::DenseSingle(values) => each!(values.iter().enumerate()),
            Self::DenseDouble(values) => each!(values.iter().enumerate()),
        }
    }

    /// x·`dense`.
    #[inline(always)]
    pub(crate) fn dot(self, dense: &[f64]) -> f64 {
        match self {
            Self::Ones(at) => sum::<4, _, _>(at, at, |at, _| dense[at as usize]),
            Self::Single(at, x) => sum::<4, _, _>(at, x, |at, x| dense[at as usize] * f64::from(x)),
            Self::Double(at, x) => sum::<4, _, _>(at, x, |at, x| dense[at as usize] * x),
            Self::DenseSingle(values) => dot(values, dense),
            Self::DenseDouble(values) => dot(values, dense),
        }
    }

    /// `dense` += `factor`·x.
    #[inline(always)]
    pub(crate) fn add_to(self, factor: f64, dense: &mut [f64]) {
        match self {
            Self::DenseSingle(values) => add(factor, values, dense),
            Self::DenseDouble(values) => add(factor, values, dense),
            _ => self.for_each(|at, value| dense[at] += factor * value),
        }
    }

    /// `triangle` += `factor`·xxᵀ, for a lower triangle packed by rows.
    #[inline(always)]
    pub(crate) fn add_square_to(self, factor: f64, triangle: &mut [f64]) {
        match self {
            Self::Ones(at) => add_square(at, |_| 1.0, factor, triangle),
            Self::Single(at, x) => add_square(at, |entry| x[entry].into(), factor, triangle),
            Self::Double(at, x) => add_square(at, |entry| x[entry], factor, triangle),
            Self::DenseSingle(x) => add_dense_square(x, factor, triangle),
            Self::DenseDouble(x) => add_dense_square(x, factor, triangle),
        }
    }
}

/// Four rows of the triangle at a time, which share each position's load and check.
#[inline(always)]
fn add_square(at: &[u32], value: impl Fn(usize) -> f64, factor: f64, triangle: &mut [f64]) {
    let triangle = Cell::from_mut(triangle).as_slice_of_cells();
    let add = |cell: &Cell<f64>, term: f64| cell.set(cell.get() + term);
    let odd = at.len() % 4;
    for entry in 0..odd {
        let (row, factor) = (&triangle[start_of(at[entry] as usize)..], factor * value(entry));
        (0..=entry).for_each(|other| add(&row[at[other] as usize], factor * value(other)));
    }
    for (first, four) in (odd..).step_by(4).zip(at[odd..].as_chunks::<4>().0) {
        let row = |lane: usize| &triangle[start_of(four[lane] as usize)..][..=four[3] as usize];
        let scaled = |lane: usize| factor * value(first + lane);
        let (rows, factors) =
            ([row(0), row(1), row(2), row(3)], [scaled(0), scaled(1), scaled(2), scaled(3)]);
        for (other, &at) in at[..=first].iter().enumerate() {
            (0..4).for_each(|lane| add(&rows[lane][at as usize], factors[lane] * value(other)));
        }
        for (lane, other) in [(1, 1), (2, 1), (2, 2), (3, 1), (3, 2), (3, 3)] {
            add(&rows[lane][four[other] as usize], factors[lane] * value(first + other));
        }
    }
}

fn add_dense_square<T: Copy + Into<f64>>(x: &[T], factor: f64, triangle: &mut [f64]) {
    for (at, &value) in x.iter().enumerate() {
        add(factor * value.into(), &x[..=at], &mut triangle[start_of(at)..]);
    }
}

/// Σ `term`(aᵢ, bᵢ) over the length of `a`, in `N` parts so that no addition waits for the last.
#[inline(always)]
fn sum<const N: usize, A: Copy, B: Copy>(a: &[A], b: &[B], term: impl Fn(A, B) -> f64) -> f64 {
    if a.len() < 2 * N {
        // One loop has one end for the processor to guess wrongly, and not two.
        return a.iter().zip(b).map(|(&a, &b)| term(a, b)).sum();
    }
    let ((a_chunks, a_rest), (b_chunks, b_rest)) =
        (a.as_chunks::<N>(), b[..a.len()].as_chunks::<N>());
    let mut parts = [0.0; N];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..N {
            parts[lane] += term(a[lane], b[lane]);
        }
    }
    let rest: f64 = a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a, b)).sum();
    parts.iter().sum::<f64>() + rest
}

/// x·z, over the length of `x`.
#[inline]
pub(crate) fn dot<T: Copy + Into<f64>>(x: &[T], z: &[f64]) -> f64 {
    if x.len() < LONG {
        return x.iter().zip(z).map(|(&x, z)| x.into() * z).sum();
    }
    vectorized(
        #[inline(always)]
        || sum::<8, _, _>(x, z, |x, z| x.into() * z),
    )
}

/// `sum` += `factor`·x.
#[inline]
pub(crate) fn add<T: Copy + Into<f64>>(factor: f64, x: &[T], sum: &mut [f64]) {
    #[inline(always)]
    fn body<T: Copy + Into<f64>>(factor: f64, x: &[T], sum: &mut [f64]) {
        for (sum, &x) in sum.iter_mut().zip(x) {
            *sum += factor * x.into();
        }
    }
    if x.len() < LONG {
        return body(factor, x, sum);
    }
    vectorized(
        #[inline(always)]
        || body(factor, x, sum),
    )
}
