//! A recurrent layer over whole sequences, and backpropagation through time.
//!
//! Sequences do not affect each other, so each thread takes some through every step with no
//! waiting. W's gradient is then one product over all steps.

mod cells;
mod run;

use mercer_linalg::network::{Buffer, Gemm, Packed, StridedView};

pub use self::cells::Cell;
use self::cells::Saved;
use self::run::Run;
use crate::error::{require_below, require_same};
use crate::loops::column_sums;
use crate::{Backward, Error, Float, Operation, Tensor};

/// The settings of one [`recur`](Tensor::recur).
#[derive(Clone, Copy, Debug)]
pub struct Recurrence<'a, T: Float> {
    /// The equations.
    pub cell: Cell,
    /// W, as [units, gates × units].
    pub weights: &'a Tensor<T>,
    /// b.
    pub bias: &'a Tensor<T>,
    /// [[`Cell::states`], sequences, units]: h, and for an LSTM then c.
    pub state: &'a Tensor<T>,
    /// How many steps each sequence has. With none, all have every step.
    pub lengths: Option<&'a [usize]>,
}

/// Its inputs are x, W, b and the first state. Its output is every step's h, and then the last state.
struct Unrolled<T> {
    cell: Cell,
    lengths: Vec<usize>,
    is_frozen: bool,
    /// The gates of each step, and the first state and that after each step.
    saved: Saved<Buffer<T>>,
}

impl<T: Float> Unrolled<T> {
    /// W's columns for all the gates but a candidate, and for that.
    fn blocks<'a>(&self, weights: &'a Tensor<T>) -> [StridedView<'a, T>; 2] {
        let (units, width) = (weights.shape()[0], weights.shape()[1]);
        let first = width - if self.cell.has_candidate() { units } else { 0 };
        [0..first, first..width].map(|part| {
            StridedView::strided(&weights.values()[part.start..], units, part.len(), width)
        })
    }
}

impl<T: Float> Operation<T> for Unrolled<T> {
    fn forward(&mut self, inputs: &[Tensor<T>]) -> Result<Tensor<T>, Error> {
        let (x, weights, bias, state) = (&inputs[0], &inputs[1], &inputs[2], &inputs[3]);
        let run = Run::new(self.cell, x.shape(), &self.lengths);
        let [first, candidate] = self.blocks(weights);
        // The one block of other cells is all of W, which is how a dense layer packs it.
        let kept = weights.filters().filter(|_| self.is_frozen && !self.cell.has_candidate());
        let fresh = Default::default();
        let packed =
            [kept.unwrap_or(&fresh).packed(|| Packed::new(first)), &Packed::new(candidate)];
        let layer = run.sequences * run.units;
        let [mut hidden, mut memory] = [(); 2].map(|()| Buffer::stale((run.steps + 1) * layer));
        hidden[..layer].copy_from_slice(&state.values()[..layer]);
        memory[..layer].copy_from_slice(&state.values()[state.values().len() - layer..]);
        let mut saved = Saved { gates: Buffer::stale(x.values().len()), hidden, memory };
        let output =
            Tensor::build(&[run.steps + self.cell.states(), run.sequences, run.units], |y| {
                let (outputs, last) = y.split_at_mut(run.steps * layer);
                run.forward(x.values(), packed, bias.values(), &mut saved, outputs);
                for (last, all) in last.chunks_mut(layer).zip([&saved.hidden, &saved.memory]) {
                    last.copy_from_slice(&all[run.steps * layer..]);
                }
            });
        self.saved = saved;
        output
    }

    fn backward(&self, gradient: Tensor<T>, pass: &mut Backward<'_, T>) -> Result<(), Error> {
        let (x, weights, bias, state) =
            (&pass.inputs[0], &pass.inputs[1], &pass.inputs[2], &pass.inputs[3]);
        let run = Run::new(self.cell, x.shape(), &self.lengths);
        let (rows, units, width) = (run.steps * run.sequences, run.units, x.shape()[2]);
        let (d_outputs, d_last) = gradient.values().split_at(rows * units);
        let packed = self.blocks(weights).map(|block| Packed::new(block.transposed()));
        let mut d_state = Buffer::zeros(2 * run.sequences * units);
        d_state[..d_last.len()].copy_from_slice(d_last);
        let mut d_candidate =
            Buffer::stale(if self.cell.has_candidate() { rows * units } else { 0 });
        let d_x = x.build_like(|d_x| {
            run.backward(&self.saved, &packed, d_outputs, &mut d_state, d_x, &mut d_candidate)
        });

        let first = width - if self.cell.has_candidate() { units } else { 0 };
        let before = |all| StridedView::matrix(all, rows, units).transposed();
        pass.give(1, || {
            Ok(weights.build_like(|d_weights| {
                let d_sums = StridedView::strided(d_x.values(), rows, first, width);
                Gemm::new(before(&self.saved.hidden), d_sums).par_write(d_weights, width);
                if self.cell.has_candidate() {
                    let reset = &self.saved.memory[run.sequences * units..];
                    let left = if self.cell == Cell::GruCho { reset } else { &self.saved.hidden };
                    Gemm::new(before(left), StridedView::matrix(&d_candidate, rows, units))
                        .par_write(&mut d_weights[first..], width);
                }
            }))
        })?;
        pass.give(2, || {
            Ok(bias.build_like(|d_bias| {
                column_sums(d_x.values(), d_bias);
                if self.cell.has_candidate() {
                    column_sums(&d_candidate, &mut d_bias[first..]);
                }
            }))
        })?;
        pass.give(3, || Tensor::new(state.shape(), &d_state[..state.values().len()]))?;
        pass.give(0, || Ok(d_x))
    }
}

impl<T: Float> Tensor<T> {
    /// Runs a recurrent layer, given the input's part of each gate as [step, sequence, gates × units].
    /// Returns every h, which is 0 past the end of its sequence, and each sequence's last state.
    #[inline(never)]
    pub fn recur(
        &self,
        Recurrence { cell, weights, bias, state, lengths }: Recurrence<'_, T>,
    ) -> Result<(Self, Self), Error> {
        const NAME: &str = "recurrence";
        let (&[steps, sequences @ (1..), width], &[units @ (1..), _]) =
            (self.shape(), weights.shape())
        else {
            return Err(Error::shapes(NAME, self.shape(), weights.shape()));
        };
        require_same(NAME, weights.shape(), &[units, cell.gates() * units])?;
        require_same(NAME, self.shape(), &[steps, sequences, cell.gates() * units])?;
        require_same("bias", bias.shape(), &[width])?;
        require_same("state", state.shape(), &[cell.states(), sequences, units])?;
        let lengths = lengths.map_or_else(|| vec![steps; sequences], Vec::from);
        require_same("lengths", &[lengths.len()], &[sequences])?;
        require_below("lengths", &lengths, steps + 1)?;
        let saved =
            Saved { gates: Buffer::stale(0), hidden: Buffer::stale(0), memory: Buffer::stale(0) };
        let unrolled = Unrolled { cell, lengths, is_frozen: !weights.is_tracked(), saved };
        let all = Self::apply(unrolled, &[self, weights, bias, state])?;
        Ok((all.slice(0, 0..steps)?, all.slice(0, steps..steps + cell.states())?))
    }
}
