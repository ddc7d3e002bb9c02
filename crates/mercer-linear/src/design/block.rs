//! A vector with a dense matrix that has one row for each position, as many classes' weights do.

use mercer_linalg::simd::vectorized;

use super::Vector;

impl Vector<'_> {
    /// `sums` += `matrix`ᵀx. Four rows are read at once, so that their waits for memory overlap.
    pub(crate) fn add_product_to(self, matrix: &[f64], sums: &mut [f64]) {
        let width = sums.len();
        vectorized(
            #[inline(always)]
            || {
                let (mut held, mut count) = ([(&matrix[..0], 0.0); 4], 0);
                self.for_each(
                    #[inline(always)]
                    |at, value| {
                        (held[count % 4], count) = ((&matrix[at * width..], value), count + 1);
                        if count % 4 == 0 {
                            add_four(held, sums);
                        }
                    },
                );
                for (row, value) in &held[..count % 4] {
                    sums.iter_mut().zip(*row).for_each(|(sum, entry)| *sum += value * entry);
                }
            },
        )
    }

    /// `matrix` += x·`factors`ᵀ.
    pub(crate) fn add_outer_to(self, factors: &[f64], matrix: &mut [f64]) {
        let width = factors.len();
        let few: Vec<_> = factors.iter().enumerate().filter(|factor| *factor.1 != 0.0).collect();
        if 4 * few.len() <= width {
            return self.for_each(|at, value| {
                let row = &mut matrix[at * width..][..width];
                few.iter().for_each(|&(column, factor)| row[column] += value * factor);
            });
        }
        vectorized(
            #[inline(always)]
            || {
                self.for_each(
                    #[inline(always)]
                    |at, value| {
                        for (entry, factor) in matrix[at * width..].iter_mut().zip(factors) {
                            *entry += value * factor;
                        }
                    },
                )
            },
        )
    }
}

#[inline(always)]
fn add_four([(a, p), (b, q), (c, r), (d, s)]: [(&[f64], f64); 4], sums: &mut [f64]) {
    for ((((sum, a), b), c), d) in sums.iter_mut().zip(a).zip(b).zip(c).zip(d) {
        *sum += (p * a + q * b) + (r * c + s * d);
    }
}
