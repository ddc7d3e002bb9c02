//! The loops over time. Every array is [step, sequence, number].

use std::ops::Range;

use mercer_linalg::network::{Axis, Buffer, Gemm, Packed, Start, StridedView};

use super::cells::{Cell, Saved, State};
use crate::Float;
use crate::loops::{add_to, each};

pub(super) struct Run<'a> {
    cell: Cell,
    lengths: &'a [usize],
    pub(super) steps: usize,
    pub(super) sequences: usize,
    pub(super) units: usize,
    /// Gates × units.
    width: usize,
    /// How much of that is not a candidate.
    first: usize,
    /// The sequences that one thread takes.
    group: usize,
}

impl<'a> Run<'a> {
    pub(super) fn new(cell: Cell, shape: &[usize], lengths: &'a [usize]) -> Self {
        let (steps, sequences, width) = (shape[0], shape[1], shape[2]);
        let units = width / cell.gates();
        let first = width - if cell.has_candidate() { units } else { 0 };
        let group = sequences.div_ceil(rayon::current_num_threads()).max(2);
        Self { cell, lengths, steps, sequences, units, width, first, group }
    }

    fn groups(&self) -> impl Iterator<Item = Range<usize>> {
        let firsts = (0..self.sequences).step_by(self.group);
        firsts.map(|first| first..self.sequences.min(first + self.group))
    }

    /// Each group's rows of `values`, at each step.
    fn split_by_group<'b, T>(&self, values: &'b mut [T], width: usize) -> Vec<Vec<&'b mut [T]>> {
        let mut groups: Vec<_> = self.groups().map(|_| Vec::new()).collect();
        for step in values.chunks_mut(self.sequences * width) {
            let parts = step.chunks_mut(self.group * width);
            groups.iter_mut().zip(parts).for_each(|(group, rows)| group.push(rows));
        }
        groups
    }

    /// One sequence's numbers at one step.
    #[inline(always)]
    fn at<'b, T>(&self, values: &'b [T], step: usize, sequence: usize, width: usize) -> &'b [T] {
        &values[(step * self.sequences + sequence) * width..][..width]
    }

    /// Each sequence of a group that has this step, after its place in the group.
    #[inline(always)]
    fn running(&self, group: &Range<usize>, step: usize) -> impl Iterator<Item = (usize, usize)> {
        group.clone().enumerate().filter(move |&(_, sequence)| step < self.lengths[sequence])
    }

    /// The places of the others, which keep their state and get no gradient.
    #[inline(always)]
    fn ended(&self, group: &Range<usize>, step: usize) -> impl Iterator<Item = usize> {
        let lengths = self.lengths[group.clone()].iter().enumerate();
        lengths.filter(move |&(_, &length)| length <= step).map(|(row, _)| row)
    }

    /// Fills `saved`, which starts with the first state, and `outputs`.
    pub(super) fn forward<T: Float>(
        &self,
        x: &[T],
        weights: [&Packed<T>; 2],
        bias: &[T],
        saved: &mut Saved<Buffer<T>>,
        outputs: &mut [T],
    ) {
        let &Self { cell, units, width, first, .. } = self;
        let hidden = self.split_by_group(&mut saved.hidden, units).into_iter();
        let states = hidden.zip(self.split_by_group(&mut saved.memory, units));
        let gates = self.split_by_group(&mut saved.gates, width).into_iter();
        each(
            self.groups().zip(states.zip(gates.zip(self.split_by_group(outputs, units)))),
            #[inline(always)]
            |(group, ((mut hidden, mut memory), (gates, outputs)))| {
                let rows = Axis::even(group.len(), width);
                for (step, (gates, output)) in gates.into_iter().zip(outputs).enumerate() {
                    let ([h, new_h, ..], [c, new_c, ..]) =
                        (&mut hidden[step..], &mut memory[step..])
                    else {
                        break;
                    };
                    for row in self.ended(&group, step) {
                        row_mut(new_h, row, units).copy_from_slice(row_mut(h, row, units));
                        row_mut(new_c, row, units).copy_from_slice(row_mut(c, row, units));
                        row_mut(output, row, units).fill(T::ZERO);
                    }
                    if self.running(&group, step).next().is_none() {
                        continue;
                    }
                    macro_rules! saved {
                        ($row:ident) => {
                            Saved {
                                gates: row_mut(gates, $row, width),
                                hidden: row_mut(new_h, $row, units),
                                memory: row_mut(new_c, $row, units),
                            }
                        };
                    }
                    let product = Gemm::new(StridedView::matrix(h, group.len(), units), weights[0]);
                    product.start(Start::Bias(&bias[..first])).write(gates, rows);
                    for (row, sequence) in self.running(&group, step) {
                        let before = State { hidden: &h[row * units..], memory: &c[row * units..] };
                        cell.forward_gates(self.at(x, step, sequence, width), before, saved!(row));
                    }
                    if cell.has_candidate() {
                        let reset = if cell == Cell::GruCho { &**new_c } else { &**h };
                        Gemm::new(StridedView::matrix(reset, group.len(), units), weights[1])
                            .start(Start::Bias(&bias[first..]))
                            .write(&mut gates[first..], rows);
                        for (row, sequence) in self.running(&group, step) {
                            let x = self.at(x, step, sequence, width);
                            cell.forward_candidate(x, &h[row * units..], saved!(row));
                        }
                    }
                    for (row, _) in self.running(&group, step) {
                        row_mut(output, row, units).copy_from_slice(row_mut(new_h, row, units));
                    }
                }
            },
        );
    }

    /// Takes `d_state` from the last state to the first. Writes the gradient at each gate's sum,
    /// and at a candidate's product. `weights` are transposed.
    pub(super) fn backward<T: Float>(
        &self,
        saved: &Saved<Buffer<T>>,
        weights: &[Packed<T>; 2],
        d_outputs: &[T],
        d_state: &mut [T],
        d_gates: &mut [T],
        d_candidate: &mut [T],
    ) {
        let &Self { cell, units, width, first, .. } = self;
        let d_gates = self.split_by_group(d_gates, width).into_iter();
        let results = d_gates.zip(self.split_by_group(d_candidate, units));
        each(
            self.groups().zip(self.split_by_group(d_state, units)).zip(results),
            #[inline(always)]
            |((group, mut d_state), (d_gates, mut d_candidate))| {
                let [d_h, d_c] = &mut d_state[..] else { return };
                let (rows, mut d_left) = (Axis::even(group.len(), units), Buffer::stale(d_h.len()));
                for (step, d_gates) in d_gates.into_iter().enumerate().rev() {
                    let mut d_candidate = d_candidate.pop();
                    for row in self.ended(&group, step) {
                        row_mut(d_gates, row, width).fill(T::ZERO);
                        d_candidate
                            .iter_mut()
                            .for_each(|all| row_mut(all, row, units).fill(T::ZERO));
                    }
                    if self.running(&group, step).next().is_none() {
                        continue;
                    }
                    let state = |step, sequence| {
                        let [hidden, memory] = [&saved.hidden, &saved.memory]
                            .map(|all| self.at(all, step, sequence, units));
                        State { hidden, memory }
                    };
                    let saved = |sequence| {
                        let State { hidden, memory } = state(step + 1, sequence);
                        let gates = self.at(&saved.gates, step, sequence, width);
                        Saved { gates, hidden, memory }
                    };
                    for (row, sequence) in self.running(&group, step) {
                        let memory = row_mut(d_candidate.as_deref_mut().unwrap_or(d_c), row, units);
                        let at = State { hidden: row_mut(d_h, row, units), memory };
                        add_to(at.hidden, self.at(d_outputs, step, sequence, units));
                        let d_gates = row_mut(d_gates, row, width);
                        cell.backward(saved(sequence), state(step, sequence), at, d_gates);
                    }
                    if let Some(d_candidate) = d_candidate {
                        let d_candidate = StridedView::matrix(d_candidate, group.len(), units);
                        Gemm::new(d_candidate, &weights[1]).write(&mut d_left, rows);
                        for (row, sequence) in self.running(&group, step) {
                            let (h, d_left) =
                                (state(step, sequence).hidden, &d_left[row * units..]);
                            let (d_h, d_gates) =
                                (row_mut(d_h, row, units), row_mut(d_gates, row, width));
                            cell.backward_reset(saved(sequence), h, d_left, d_h, d_gates);
                        }
                    }
                    let d_sums = StridedView::strided(d_gates, group.len(), first, width);
                    Gemm::new(d_sums, &weights[0]).start(Start::Keep).write(d_h, rows);
                }
            },
        );
    }
}

#[inline(always)]
fn row_mut<T>(values: &mut [T], row: usize, width: usize) -> &mut [T] {
    &mut values[row * width..][..width]
}
