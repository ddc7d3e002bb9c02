//! The forward and backward passes. With e a row's lookups and T the table of their embeddings:
//!
//! ```text
//! h₁ = silu(Tᵀe + b₀)      hₗ₊₁ = silu(Wₗᵀhₗ + bₗ)      scores = V·h + c
//! ```
//!
//! They are written out, and not recorded on a tape, because a step lasts only microseconds.

use mercer_linalg::Aligned;
use mercer_linalg::network::{Axis, Float, Gemm, Start, StridedView};
use mercer_linalg::simd::vectorized;
use serde::{Deserialize, Serialize};

use super::Lookups;

/// The units of a layer. A row of them fits in the vector registers.
pub(super) const WIDTH: usize = 128;
pub(super) type Units = [f32; WIDTH];

/// The dense weights are rows of [`WIDTH`]: b₀, then each Wₗ and bₗ, then V, and then c.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Shape {
    /// Hidden layers.
    pub(super) depth: u8,
    pub(super) outputs: u32,
}

impl Shape {
    /// The first row of the weights that follow a hidden `layer`, counted from 0.
    pub(super) fn after(self, layer: usize) -> usize {
        1 + layer * (WIDTH + 1)
    }

    pub(super) fn head(self) -> usize {
        self.after(usize::from(self.depth).saturating_sub(1))
    }

    /// Where c starts, in weights.
    pub(super) fn intercepts(self) -> usize {
        (self.head() + self.outputs as usize) * WIDTH
    }

    pub(super) fn len(self) -> usize {
        self.intercepts() + (self.outputs as usize).next_multiple_of(WIDTH)
    }
}

/// The share of the units that is dropped, and what decides which.
#[derive(Clone, Copy, Default)]
pub(super) struct Dropout {
    pub(super) share: f32,
    pub(super) seed: u32,
}

/// One batch's activations.
pub(super) struct Batch {
    shape: Shape,
    hidden: Vec<Aligned<f32>>,
    /// Each layer's ∂h/∂z, and after the backward pass ∂loss/∂z.
    derivatives: Vec<Aligned<f32>>,
    /// Row after row. The backward pass takes their gradient from here.
    pub(super) scores: Vec<f64>,
}

impl Batch {
    pub(super) fn new(shape: Shape, most_rows: usize) -> Self {
        let layers = || vec![Aligned::zeros(most_rows * WIDTH); shape.depth.into()];
        Self { shape, hidden: layers(), derivatives: layers(), scores: Vec::new() }
    }

    pub(super) fn forward(
        &mut self,
        [table, dense]: [&[f32]; 2],
        lookups: &Lookups,
        rows: &[usize],
        dropout: Dropout,
    ) {
        let (shape, len) = (self.shape, rows.len() * WIDTH);
        gather(units(table), &units(dense)[0], lookups, rows, units_mut(&mut self.hidden[0]));
        for layer in 0..self.hidden.len() {
            let (done, later) = self.hidden.split_at_mut(layer + 1);
            let seed = dropout.seed.wrapping_add((layer * len) as u32);
            silu(
                &mut done[layer][..len],
                &mut self.derivatives[layer],
                Dropout { seed, ..dropout },
            );
            if let Some(next) = later.first_mut() {
                let (weights, bias) = dense[shape.after(layer) * WIDTH..].split_at(WIDTH * WIDTH);
                Gemm::new(matrix(&done[layer][..len]), matrix(weights))
                    .start(Start::Bias(&bias[..WIDTH]))
                    .write(next, Axis::even(rows.len(), WIDTH));
            }
        }
        let head = &units(dense)[shape.head()..][..shape.outputs as usize];
        let last = units(&self.hidden[self.hidden.len() - 1][..len]);
        self.scores.resize(rows.len() * head.len(), 0.0);
        project(last, head, &dense[shape.intercepts()..], &mut self.scores);
    }

    /// Adds the table's gradient to what is there, and writes that of the `dense` weights.
    pub(super) fn backward(
        &mut self,
        dense: &[f32],
        lookups: &Lookups,
        rows: &[usize],
        [of_table, of_dense]: [&mut [f32]; 2],
    ) {
        let (shape, len, last) = (self.shape, rows.len() * WIDTH, self.hidden.len() - 1);
        let (of_weights, of_intercepts) = of_dense.split_at_mut(shape.intercepts());
        let (of_layers, of_head) = of_weights.split_at_mut(shape.head() * WIDTH);
        let head = &units(dense)[shape.head()..][..shape.outputs as usize];
        project_back(&self.scores, head, &mut self.hidden[last][..len], of_head, of_intercepts);
        // Each layer's activations give way to their gradient, once they have been used.
        for layer in (0..=last).rev() {
            let (delta, start) = (&mut self.derivatives[layer][..len], shape.after(layer) - 1);
            silu_back(&self.hidden[layer], delta, &mut units_mut(of_layers)[start]);
            if let Some(below) = layer.checked_sub(1) {
                let (inputs, start) = (&mut self.hidden[below][..len], shape.after(below) * WIDTH);
                Gemm::new(matrix(inputs).transposed(), matrix(delta))
                    .write(&mut of_layers[start..], Axis::even(WIDTH, WIDTH));
                Gemm::new(matrix(delta), matrix(&dense[start..][..WIDTH * WIDTH]).transposed())
                    .write(inputs, Axis::even(rows.len(), WIDTH));
            }
        }
        scatter(units(&self.derivatives[0]), lookups, rows, units_mut(of_table));
    }
}

pub(super) fn units(values: &[f32]) -> &[Units] {
    values.as_chunks().0
}

pub(super) fn units_mut(values: &mut [f32]) -> &mut [Units] {
    values.as_chunks_mut().0
}

fn matrix(values: &[f32]) -> StridedView<'_, f32> {
    StridedView::matrix(values, values.len() / WIDTH, WIDTH)
}

#[inline(always)]
pub(super) fn add_scaled(sum: &mut Units, factor: f32, term: &Units) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += factor * term);
}

#[inline(always)]
pub(super) fn dot(a: &Units, b: &Units) -> f32 {
    let mut sums = [0.0; 16];
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        (0..16).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    sums.iter().sum()
}

fn gather(table: &[Units], bias: &Units, lookups: &Lookups, rows: &[usize], out: &mut [Units]) {
    vectorized(
        #[inline(always)]
        || {
            for (&row, out) in rows.iter().zip(out) {
                let mut sum = *bias;
                for &(slot, weight) in lookups.row(row) {
                    add_scaled(&mut sum, weight, &table[slot as usize]);
                }
                *out = sum;
            }
        },
    );
}

fn scatter(deltas: &[Units], lookups: &Lookups, rows: &[usize], of_table: &mut [Units]) {
    vectorized(
        #[inline(always)]
        || {
            for (&row, &delta) in rows.iter().zip(deltas) {
                for &(slot, weight) in lookups.row(row) {
                    add_scaled(&mut of_table[slot as usize], weight, &delta);
                }
            }
        },
    );
}

/// z·σ(z) in place, with inverted dropout.
fn silu(values: &mut [f32], derivatives: &mut [f32], Dropout { share, seed }: Dropout) {
    let (least, gain) = ((f64::from(share) * f64::from(u32::MAX)) as u32, 1.0 / (1.0 - share));
    vectorized(
        #[inline(always)]
        || {
            for (at, (value, derivative)) in values.iter_mut().zip(derivatives).enumerate() {
                // A hash of the place, since a generator's state would not be vectorised.
                let bits = seed.wrapping_add(at as u32).wrapping_mul(0x9E37_79B1);
                let bits = (bits ^ (bits >> 15)).wrapping_mul(0x85EB_CA6B);
                let (z, sigmoid) = (*value, value.sigmoid());
                let kept = if bits >= least { gain * sigmoid } else { 0.0 };
                (*value, *derivative) = (kept * z, kept * (1.0 + z * (1.0 - sigmoid)));
            }
        },
    );
}

fn silu_back(of_values: &[f32], derivatives: &mut [f32], of_bias: &mut Units) {
    vectorized(
        #[inline(always)]
        || {
            let mut sum = [0.0; WIDTH];
            for (delta, of_value) in units_mut(derivatives).iter_mut().zip(units(of_values)) {
                let mut product = [0.0; WIDTH];
                (0..WIDTH).for_each(|unit| product[unit] = delta[unit] * of_value[unit]);
                add_scaled(&mut sum, 1.0, &product);
                *delta = product;
            }
            *of_bias = sum;
        },
    );
}

fn project(hidden: &[Units], head: &[Units], intercepts: &[f32], scores: &mut [f64]) {
    vectorized(
        #[inline(always)]
        || {
            for (hidden, scores) in hidden.iter().zip(scores.chunks_mut(head.len())) {
                for ((score, weights), intercept) in scores.iter_mut().zip(head).zip(intercepts) {
                    *score = (dot(hidden, weights) + intercept).into();
                }
            }
        },
    );
}

fn project_back(
    of_scores: &[f64],
    head: &[Units],
    hidden: &mut [f32],
    of_head: &mut [f32],
    of_intercepts: &mut [f32],
) {
    of_head.fill(0.0);
    of_intercepts.fill(0.0);
    vectorized(
        #[inline(always)]
        || {
            for (hidden, of_scores) in
                units_mut(hidden).iter_mut().zip(of_scores.chunks(head.len()))
            {
                let (values, mut of_values) = (*hidden, [0.0; WIDTH]);
                for (output, &gradient) in of_scores.iter().enumerate() {
                    // A subnormal would slow every product after it.
                    let gradient = if gradient.abs() < 1e-12 { 0.0 } else { gradient as f32 };
                    add_scaled(&mut of_values, gradient, &head[output]);
                    add_scaled(&mut units_mut(of_head)[output], gradient, &values);
                    of_intercepts[output] += gradient;
                }
                *hidden = of_values;
            }
        },
    );
}
