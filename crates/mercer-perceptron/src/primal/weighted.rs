//! The perceptron as stochastic descent on the loss max(0, −y·f(x)), whose step has a size for
//! each row. It may start anywhere, and each machine may stop once it no longer improves.

use mercer_data::Classes;
use mercer_data::input::{InputError, kept_rows, require, require_positive, require_size};
use mercer_linalg::MatrixView;
use rayon::prelude::*;

use super::arithmetic::GROUP;
use super::passes::Training;
use super::slots::Slots;
use super::{Online, Primal, PrimalModel, VALUES_BETWEEN_LOOKS};
use crate::examples::{Examples, all_rows, positive_classes};
use crate::{Error, Fit, Perceptron, Report};

/// What [`Perceptron::fit_weighted`] takes besides the rows and their classes.
#[derive(Clone, Copy, Debug)]
pub struct Weighted<'a> {
    /// Multiplies each row's steps. One of weight 0 is as if absent.
    pub row_weights: &'a [f64],
    /// One for each class, which need not have any rows. With more than two, a weight counts only
    /// in its class's own machine.
    pub class_weights: &'a [f64],
    /// Multiplies the steps of b. At 0, b stays where it starts.
    pub bias_rate: f64,
    /// Each machine's w and then its b, one machine after another. Zeros if unset.
    pub start: Option<&'a [f64]>,
    /// When a machine that still makes mistakes may stop.
    pub patience: Option<Patience<'a>>,
}

/// Stops a machine after some passes in a row that do not beat its best by the tolerance.
#[derive(Clone, Copy, Debug)]
pub struct Patience<'a> {
    /// How many.
    pub passes: u64,
    /// Of the mean loss, or of the accuracy if rows are held out.
    pub tolerance: f64,
    /// Rows that only judge, rising.
    pub held_out: &'a [usize],
}

impl Perceptron<Primal> {
    /// Trains on classes that are numbered from 0, with no averaging, and at any rate above 0. It
    /// keeps a weight for every column. Where patience runs out, the status is `IterationLimit`.
    pub fn fit_weighted<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        classes: &[u32],
        weighted: Weighted<'_>,
    ) -> Result<Fit<PrimalModel<u32>>, Error> {
        let (x, count) = (x.into(), weighted.class_weights.len());
        require_positive("the rate", self.rate)?;
        require(!self.is_averaged, "averaging", "off in a weighted fit", 1.0)?;
        require_size("the rate of b", weighted.bias_rate)?;
        weighted.class_weights.iter().try_for_each(|&it| require_positive("a class weight", it))?;
        let held_out = weighted.patience.map_or(&[][..], |patience| patience.held_out);
        let (judges, rows): (Vec<_>, Vec<_>) = (kept_rows(x, weighted.row_weights)?.into_iter())
            .partition(|row| held_out.binary_search(row).is_ok());
        let known = Classes::to_learn((0..count as u32).collect::<Vec<_>>().iter().enumerate())?;
        let examples = Examples::of(&known, x, classes, Some(&rows))?;
        let judges = Examples::of(&known, x, classes, Some(&judges))?;

        let (mut learner, all) = (Online::new(&Perceptron::primal(), known, true)?, all_rows(x)?);
        learner.slots = Slots::all(x.cols());
        let (packed, squared_reach) = learner.admit(x, &all, &examples.rows)?;
        let mut model = learner.into_model();
        weighted.start.map_or(Ok(()), |start| place(start, x.cols(), &mut model))?;

        let schedule = self.schedule();
        let monitor =
            self.oversight.monitor(model.banks.len().saturating_mul(schedule.passes as usize));
        let piece = (VALUES_BETWEEN_LOOKS / (x.stored() / x.rows() + 16)).max(1);
        let (rate, lesson) = (self.rate, [&examples, &judges]);
        let training = Training { x: &packed, lesson, weighted, rate, piece, monitor: &monitor };
        let learn = |(bank, planes)| training.run(planes, bank * GROUP, schedule);
        let runs: Vec<_> = model.banks.par_iter_mut().enumerate().map(learn).collect();
        let mut certificate = model.measure(&packed, &examples, squared_reach, &monitor)?;
        // Novikoff's bound is for equal steps from 0.
        certificate.mistake_bound = None;
        Ok(Fit { model, report: Report::of(&runs, certificate, &monitor) })
    }
}

fn place(start: &[f64], cols: usize, model: &mut PrimalModel<u32>) -> Result<(), InputError> {
    let fits = start.len() == positive_classes(model.classes().len()).len() * (cols + 1);
    let wanted = "that of a w and a b for each machine";
    require(fits, "the length of the start", wanted, start.len() as f64)?;
    start.iter().try_for_each(|&value| require(value.is_finite(), "the start", "finite", value))?;
    for (machine, plane) in start.chunks(cols + 1).enumerate() {
        let (planes, lane) = (&mut model.banks[machine / GROUP], machine % GROUP);
        let lanes = planes.lanes();
        let own = planes.weights[lane..].iter_mut().step_by(lanes);
        own.zip(&plane[..cols]).for_each(|(weight, start)| *weight = *start);
        planes.biases[lane] = plane[cols];
    }
    Ok(())
}
