//! The loops over time. Every array is [step, sequence, number].

use std::ops::Range;

use mercer_linalg::network::{Axis, Buffer, Grid, Packed, Product, Start};

use super::cells::{Cell, State, Trace};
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
        (0..self.sequences)
            .step_by(self.group)
            .map(|first| first..self.sequences.min(first + self.group))
    }

    /// Each group's rows of `values`, at each step.
    fn deal<'b, T>(&self, values: &'b mut [T], width: usize) -> Vec<Vec<&'b mut [T]>> {
        let mut hands: Vec<_> = self.groups().map(|_| Vec::new()).collect();
        for step in values.chunks_mut(self.sequences * width) {
            hands
                .iter_mut()
                .zip(step.chunks_mut(self.group * width))
                .for_each(|(hand, rows)| hand.push(rows));
        }
        hands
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
        self.lengths[group.clone()]
            .iter()
            .enumerate()
            .filter(move |&(_, &length)| length <= step)
            .map(|(row, _)| row)
    }

    /// Fills `trace`, which starts with the first state, and `outputs`.
    pub(super) fn forward<T: Float>(
        &self,
        x: &[T],
        weights: [&Packed<T>; 2],
        bias: &[T],
        trace: &mut Trace<Buffer<T>>,
        outputs: &mut [T],
    ) {
        let &Self { cell, units, width, first, .. } = self;
        let states = self
            .deal(&mut trace.hidden, units)
            .into_iter()
            .zip(self.deal(&mut trace.memory, units));
        let results = self.deal(&mut trace.gates, width).into_iter().zip(self.deal(outputs, units));
        each(
            self.groups().zip(states.zip(results)),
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
                    macro_rules! trace {
                        ($row:ident) => {
                            Trace {
                                gates: row_mut(gates, $row, width),
                                hidden: row_mut(new_h, $row, units),
                                memory: row_mut(new_c, $row, units),
                            }
                        };
                    }
                    let product = Product::new(Grid::matrix(h, group.len(), units), weights[0]);
                    product.start(Start::Bias(&bias[..first])).write(gates, rows);
                    for (row, sequence) in self.running(&group, step) {
                        let before = State { hidden: &h[row * units..], memory: &c[row * units..] };
                        cell.open(self.at(x, step, sequence, width), before, trace!(row));
                    }
                    if cell.has_candidate() {
                        let reset = Grid::matrix(
                            if cell == Cell::GruCho { new_c } else { h },
                            group.len(),
                            units,
                        );
                        Product::new(reset, weights[1])
                            .start(Start::Bias(&bias[first..]))
                            .write(&mut gates[first..], rows);
                        for (row, sequence) in self.running(&group, step) {
                            cell.close(
                                self.at(x, step, sequence, width),
                                &h[row * units..],
                                trace!(row),
                            );
                        }
                    }
                    for (row, _) in self.running(&group, step) {
                        row_mut(output, row, units).copy_from_slice(row_mut(new_h, row, units));
                    }
                }
            },
        );
    }

    /// Takes `at_state` from the last state to the first. Writes the gradient at each gate's sum,
    /// and at a candidate's product. `weights` are transposed.
    pub(super) fn backward<T: Float>(
        &self,
        trace: &Trace<Buffer<T>>,
        weights: &[Packed<T>; 2],
        at_outputs: &[T],
        at_state: &mut [T],
        at_gates: &mut [T],
        at_candidate: &mut [T],
    ) {
        let &Self { cell, units, width, first, .. } = self;
        let results = self.deal(at_gates, width).into_iter().zip(self.deal(at_candidate, units));
        each(
            self.groups().zip(self.deal(at_state, units)).zip(results),
            #[inline(always)]
            |((group, mut at_state), (at_gates, mut at_candidate))| {
                let [at_h, at_c] = &mut at_state[..] else { return };
                let (rows, mut at_left) =
                    (Axis::even(group.len(), units), Buffer::stale(at_h.len()));
                for (step, at_gates) in at_gates.into_iter().enumerate().rev() {
                    let mut at_candidate = at_candidate.pop();
                    for row in self.ended(&group, step) {
                        row_mut(at_gates, row, width).fill(T::ZERO);
                        at_candidate
                            .iter_mut()
                            .for_each(|all| row_mut(all, row, units).fill(T::ZERO));
                    }
                    if self.running(&group, step).next().is_none() {
                        continue;
                    }
                    let state = |step, sequence| {
                        let [hidden, memory] = [&trace.hidden, &trace.memory]
                            .map(|all| self.at(all, step, sequence, units));
                        State { hidden, memory }
                    };
                    let trace = |sequence| {
                        let State { hidden, memory } = state(step + 1, sequence);
                        Trace {
                            gates: self.at(&trace.gates, step, sequence, width),
                            hidden,
                            memory,
                        }
                    };
                    for (row, sequence) in self.running(&group, step) {
                        let memory =
                            row_mut(at_candidate.as_deref_mut().unwrap_or(at_c), row, units);
                        let at = State { hidden: row_mut(at_h, row, units), memory };
                        add_to(at.hidden, self.at(at_outputs, step, sequence, units));
                        cell.back(
                            trace(sequence),
                            state(step, sequence),
                            at,
                            row_mut(at_gates, row, width),
                        );
                    }
                    if let Some(at_candidate) = at_candidate {
                        Product::new(Grid::matrix(at_candidate, group.len(), units), &weights[1])
                            .write(&mut at_left, rows);
                        for (row, sequence) in self.running(&group, step) {
                            let (h, at_left) =
                                (state(step, sequence).hidden, &at_left[row * units..]);
                            cell.back_reset(
                                trace(sequence),
                                h,
                                at_left,
                                row_mut(at_h, row, units),
                                row_mut(at_gates, row, width),
                            );
                        }
                    }
                    let at_sums = Grid::strided(at_gates, group.len(), first, width);
                    Product::new(at_sums, &weights[0]).start(Start::Keep).write(at_h, rows);
                }
            },
        );
    }
}

#[inline(always)]
fn row_mut<T>(values: &mut [T], row: usize, width: usize) -> &mut [T] {
    &mut values[row * width..][..width]
}
