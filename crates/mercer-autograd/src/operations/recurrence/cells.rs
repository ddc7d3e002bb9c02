//! The equations of one step of one sequence. Each gate is the sum of its part x from the input,
//! and its part from the state, hW + b. Gates are in PyTorch's order.
//!
//! ```text
//! RNN    h′ = f(x + hW + b)
//! LSTM   i, f, o = σ(…)   g = tanh(…)   c′ = fc + ig   h′ = o tanh c′
//! GRU    r, z = σ(…)      h′ = (1 − z)n + zh
//!        n = tanh(x + (r ⊙ h)W + b)       as Cho and others (2014) have it
//!        n = tanh(x + r ⊙ (hW + b))       as PyTorch has it
//! ```

use serde::{Deserialize, Serialize};

use crate::loops::add_to;
use crate::{Activation, Float};

/// The kind of a recurrent layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cell {
    /// Elman's, with this activation.
    Rnn(Activation),
    /// Long short-term memory, whose state is h and c.
    Lstm,
    /// Cho's gated unit: the reset gate acts before the recurrent weights.
    GruCho,
    /// PyTorch's: it acts after them.
    Gru,
}

/// What a step leaves for backpropagation.
pub(super) struct Saved<S> {
    /// First the state's part of each gate, and then the gates.
    pub(super) gates: S,
    /// h′.
    pub(super) hidden: S,
    /// The LSTM's c′, Cho's r ⊙ h, or the hW + b in PyTorch's n.
    pub(super) memory: S,
}

/// h and c before a step, or their gradients.
pub(super) struct State<S> {
    pub(super) hidden: S,
    pub(super) memory: S,
}

#[inline(always)]
fn parts<T, const N: usize>(values: &[T], size: usize) -> [&[T]; N] {
    std::array::from_fn(|part| &values[part * size..][..size])
}

#[inline(always)]
fn parts_mut<T, const N: usize>(mut values: &mut [T], size: usize) -> [&mut [T]; N] {
    std::array::from_fn(|_| {
        let (part, rest) = std::mem::take(&mut values).split_at_mut(size);
        values = rest;
        part
    })
}

impl Cell {
    /// How many numbers each unit gets from the input.
    pub fn gates(self) -> usize {
        match self {
            Self::Rnn(_) => 1,
            Self::Lstm => 4,
            Self::GruCho | Self::Gru => 3,
        }
    }

    /// How many numbers each unit carries from step to step.
    pub fn states(self) -> usize {
        if self == Self::Lstm { 2 } else { 1 }
    }

    /// Whether the last gate is a candidate n, whose product waits for the other gates.
    pub(super) fn has_candidate(self) -> bool {
        matches!(self, Self::GruCho | Self::Gru)
    }

    /// All of a step up to the candidate's product.
    #[inline(always)]
    pub(super) fn forward_gates<T: Float>(
        self,
        x: &[T],
        before: State<&[T]>,
        Saved { gates, hidden, memory }: Saved<&mut [T]>,
    ) {
        let size = hidden.len();
        let first = (self.gates() - usize::from(self.has_candidate())) * size;
        add_to(&mut gates[..first], x);
        match self {
            Self::Rnn(activation) => {
                activation.apply(gates);
                hidden.copy_from_slice(gates);
            }
            Self::Lstm => {
                Activation::Sigmoid.apply(&mut gates[..2 * size]);
                let [i, f, g, o] = parts_mut(gates, size);
                Activation::Tanh.apply(g);
                Activation::Sigmoid.apply(o);
                let (c, memory) = (&before.memory[..size], &mut memory[..size]);
                for u in 0..size {
                    memory[u] = f[u] * c[u] + i[u] * g[u];
                    hidden[u] = o[u] * memory[u].tanh();
                }
            }
            Self::GruCho | Self::Gru => {
                Activation::Sigmoid.apply(&mut gates[..first]);
                for ((memory, &r), &h) in memory.iter_mut().zip(&*gates).zip(before.hidden) {
                    *memory = r * h;
                }
            }
        }
    }

    /// The rest of a GRU's step.
    #[inline(always)]
    pub(super) fn forward_candidate<T: Float>(
        self,
        x: &[T],
        h: &[T],
        Saved { gates, hidden, memory }: Saved<&mut [T]>,
    ) {
        let size = hidden.len();
        let ([r, z, n], x, h) = (parts_mut(gates, size), &x[2 * size..][..size], &h[..size]);
        if self == Self::Gru {
            memory.copy_from_slice(n);
            n.iter_mut().zip(&*r).for_each(|(n, &r)| *n *= r);
        }
        for u in 0..size {
            n[u] = (x[u] + n[u]).tanh();
            hidden[u] = n[u] + z[u] * (h[u] - n[u]);
        }
    }

    /// From the gradient `at` the new state, writes that at each gate's sum, and leaves in `at`
    /// what reaches the old state other than through W. A GRU leaves in `at.memory` the gradient at
    /// the candidate's product, and its reset gate waits for [`backward_reset`](Self::backward_reset).
    #[inline(always)]
    pub(super) fn backward<T: Float>(
        self,
        saved: Saved<&[T]>,
        before: State<&[T]>,
        at: State<&mut [T]>,
        d_gates: &mut [T],
    ) {
        let (size, one) = (at.hidden.len(), T::ONE);
        let (d_h, d_memory) = (&mut at.hidden[..size], &mut at.memory[..size]);
        match self {
            Self::Rnn(activation) => {
                d_gates.copy_from_slice(d_h);
                activation.pull_back(saved.hidden, d_gates);
                d_h.fill(T::ZERO);
            }
            Self::Lstm => {
                let ([i, f, g, o], [d_i, d_f, d_g, d_o]) =
                    (parts(saved.gates, size), parts_mut(d_gates, size));
                let (c, new_c) = (&before.memory[..size], &saved.memory[..size]);
                for u in 0..size {
                    let tanh_c = new_c[u].tanh();
                    d_o[u] = d_h[u] * tanh_c * o[u] * (one - o[u]);
                    d_memory[u] += d_h[u] * o[u] * (one - tanh_c * tanh_c);
                }
                for u in 0..size {
                    d_i[u] = d_memory[u] * g[u] * i[u] * (one - i[u]);
                    d_g[u] = d_memory[u] * i[u] * (one - g[u] * g[u]);
                }
                for u in 0..size {
                    d_f[u] = d_memory[u] * c[u] * f[u] * (one - f[u]);
                    d_memory[u] *= f[u];
                }
                d_h.fill(T::ZERO);
            }
            Self::GruCho | Self::Gru => {
                let ([r, z, n], [_, d_z, d_n]) =
                    (parts(saved.gates, size), parts_mut(d_gates, size));
                let h = &before.hidden[..size];
                for u in 0..size {
                    d_z[u] = d_h[u] * (h[u] - n[u]) * z[u] * (one - z[u]);
                    d_n[u] = d_h[u] * (one - z[u]) * (one - n[u] * n[u]);
                }
                for u in 0..size {
                    d_memory[u] = if self == Self::Gru { d_n[u] * r[u] } else { d_n[u] };
                    d_h[u] *= z[u];
                }
            }
        }
    }

    /// Takes the gradient `d_left`, at the left-hand side of the candidate's product, on to r and h.
    #[inline(always)]
    pub(super) fn backward_reset<T: Float>(
        self,
        saved: Saved<&[T]>,
        h: &[T],
        d_left: &[T],
        d_h: &mut [T],
        d_gates: &mut [T],
    ) {
        let size = d_h.len();
        let (r, [d_r, _, d_n]) = (&saved.gates[..size], parts_mut(d_gates, size));
        // What r multiplied, and the gradient at that product.
        let (reset, d_reset) = if self == Self::Gru { (saved.memory, &*d_n) } else { (h, d_left) };
        let (reset, d_reset, d_left) = (&reset[..size], &d_reset[..size], &d_left[..size]);
        for u in 0..size {
            d_r[u] = d_reset[u] * reset[u] * r[u] * (T::ONE - r[u]);
            d_h[u] += if self == Self::Gru { d_left[u] } else { d_left[u] * r[u] };
        }
    }
}
