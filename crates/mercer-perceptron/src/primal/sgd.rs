//! The perceptron as stochastic gradient descent on the loss max(0, −y·f(x)), as scikit-learn has
//! it: with class weights, a warm start and early stopping.

use mercer_data::Classes;
use mercer_data::input::{InputError, kept_rows, require, require_positive, require_size};
use mercer_linalg::MatrixView;
use mercer_linalg::threads::par_map;
use mercer_monitor::Status;

use super::arithmetic::GROUP;
use super::passes::Passes;
use super::slots::Slots;
use super::weights::Weights;
use super::{Online, Primal};
use crate::examples::{Examples, all_rows};
use crate::fit::{Fitted, SampleWeights};
use crate::schedule::{Run, Schedule};
use crate::{Fit, Perceptron, Report};

/// What [`Perceptron::fit_weighted`] takes for more than sample weights. The labels are then `u32`
/// from 0, the rate may be any above 0, and averaging must be off. The model is the last one, and
/// has a weight for every column.
#[derive(Clone, Copy, Debug)]
pub struct Weighted<'a> {
    /// Multiplies each row's steps. One of weight 0 is as if absent.
    pub row_weights: &'a [f64],
    /// One for each class, which need not have any rows. With more than two, a weight counts only
    /// in its class's own machine.
    pub class_weights: &'a [f64],
    /// Multiplies the steps of b. At 0, b stays where it starts.
    pub bias_rate: f64,
    /// A warm start: each machine's w and then its b, one machine after another. Zeros if unset.
    pub start: Option<&'a [f64]>,
    /// When a machine that still makes mistakes may stop.
    pub patience: Option<Patience<'a>>,
}

/// Early stopping: a machine stops after some passes in a row that do not beat its best by the
/// tolerance. The status is then `IterationLimit`.
#[derive(Clone, Copy, Debug)]
#[doc(alias("early_stopping", "n_iter_no_change"))]
pub struct Patience<'a> {
    /// How many.
    pub passes: u64,
    /// Of the mean loss, or of the accuracy if rows are held out.
    pub tolerance: f64,
    /// The validation rows, rising.
    pub held_out: &'a [usize],
}

impl SampleWeights<Primal, u32> for Weighted<'_> {
    fn train(
        self,
        settings: &Perceptron<Primal>,
        x: MatrixView<'_>,
        classes: &[u32],
    ) -> Fitted<Primal, u32> {
        require_positive("the rate", settings.rate)?;
        require(!settings.is_averaged, "averaging", "off in a weighted fit", 1.0)?;
        require_size("the rate of b", self.bias_rate)?;
        self.class_weights.iter().try_for_each(|&it| require_positive("a class weight", it))?;
        let held_out = self.patience.map_or(&[][..], |patience| patience.held_out);
        let (held_out, rows): (Vec<_>, Vec<_>) = (kept_rows(x, self.row_weights)?.into_iter())
            .partition(|row| held_out.binary_search(row).is_ok());
        let numbers = Vec::from_iter(0..self.class_weights.len() as u32);
        let known = Classes::to_learn(numbers.iter().enumerate())?;
        let examples_of = |rows: &[usize]| {
            let weighted = |it| Examples { weights: self.row_weights.into(), ..it };
            Examples::of(&known, x, classes, Some(rows)).map(weighted)
        };
        let (examples, validation) = (&examples_of(&rows)?, examples_of(&held_out)?);

        let (mut learner, all) = (Online::new(&Perceptron::primal(), known, true)?, all_rows(x)?);
        learner.slots = Slots::all(x.cols());
        let (packed, max_squared_norm) = learner.prepare(x, &all, &examples.rows)?;
        self.start.map_or(Ok(()), |start| place(start, x.cols(), &mut learner.blocks))?;

        let (schedule, row_len) = (settings.schedule(), x.stored() / x.rows());
        let problems = learner.blocks.len().saturating_mul(schedule.passes as usize);
        let monitor = &settings.oversight.monitor(problems);
        let learn = |blocks: &mut [Weights]| {
            self.size_steps(&mut blocks[0], settings.rate);
            let passes = Passes { blocks, x: &packed, row_len, examples, monitor };
            self.run(passes, schedule, &validation)
        };
        let runs = par_map(learner.blocks.chunks_mut(1), learn);
        let model = learner.into_model();
        let certificate = model.measure(&packed, examples, max_squared_norm, monitor)?;
        Ok(Fit { model, report: Report::of(&runs, certificate, monitor) })
    }
}

impl Weighted<'_> {
    fn size_steps(&self, block: &mut Weights, rate: f64) {
        let of_rest = if let [negative, _] = self.class_weights { *negative } else { 1.0 };
        for (lane, class) in block.positive.clone().enumerate() {
            block.steps.iter_mut().for_each(|steps| steps[lane] = -rate * of_rest);
            block.steps[lane][lane] = rate * self.class_weights[class];
        }
        block.bias_rate = self.bias_rate;
    }

    /// Takes one block through its passes, and stops each machine whose patience runs out.
    fn run(&self, mut passes: Passes<'_>, schedule: Schedule, validation: &Examples) -> Run {
        let (mut best, mut idle_passes) = ([f64::NEG_INFINITY; GROUP], [0; GROUP]);
        let mut run = Run::before(&passes.examples.rows, Status::IterationLimit);
        while run.status == Status::IterationLimit
            && run.passes < schedule.passes
            && passes.blocks[0].steps[0].iter().any(|step| !step.is_nan())
        {
            let seed = schedule.seed.map(|seed| seed.wrapping_add(run.passes));
            let pass = passes.run(Schedule { passes: 1, seed, checkpoint_period: u64::MAX });
            run.status = pass.status;
            run.passes += pass.passes;
            run.mistakes += pass.mistakes;
            let Some(patience) = self.patience else { continue };
            for (lane, score) in scores(&mut passes, validation).into_iter().enumerate() {
                let is_idle = score < best[lane] + patience.tolerance;
                idle_passes[lane] = if is_idle { idle_passes[lane] + 1 } else { 0 };
                best[lane] = best[lane].max(score);
                if idle_passes[lane] >= patience.passes {
                    passes.blocks[0].steps.iter_mut().for_each(|steps| steps[lane] = f64::NAN);
                }
            }
        }
        run
    }
}

/// Each machine's validation accuracy, or with no such rows the negative of its last mean loss.
fn scores(passes: &mut Passes<'_>, validation: &Examples) -> [f64; GROUP] {
    let (block, rows, mut hits) = (&mut passes.blocks[0], &validation.rows, [0.0; GROUP]);
    let losses = std::mem::take(&mut block.losses);
    if rows.is_empty() {
        return losses.map(|loss| -loss / passes.examples.rows.len() as f64);
    }
    block.count((passes.x, validation, rows), &mut hits, |y, score| (score > 0.0) == (y > 0.0));
    let total: f64 = rows.iter().map(|&row| validation.weight(row)).sum();
    hits.map(|hits| hits / total)
}

fn place(start: &[f64], cols: usize, blocks: &mut [Weights]) -> Result<(), InputError> {
    let machines: usize = blocks.iter().map(|block| block.positive.len()).sum();
    let (len, wanted) = (start.len(), "that of a w and a b for each machine");
    require(len == machines * (cols + 1), "the length of the start", wanted, len as f64)?;
    start.iter().try_for_each(|&value| require(value.is_finite(), "the start", "finite", value))?;
    for (machine, plane) in start.chunks(cols + 1).enumerate() {
        let (planes, lane) = (&mut blocks[machine / GROUP].planes, machine % GROUP);
        let lanes = planes.lanes();
        let own = planes.weights[lane..].iter_mut().step_by(lanes);
        own.zip(&plane[..cols]).for_each(|(weight, start)| *weight = *start);
        planes.biases[lane] = plane[cols];
    }
    Ok(())
}
