//! All that a kind of model is given to fit.

use mercer_data::SplitConstraints;
use mercer_linalg::MatrixView;
use mercer_monitor::Oversight;

use crate::{Encoder, Error, Options, StandardKernel, Targets};

/// The default ε, on the scaled target.
const EPSILON: f64 = 0.1;

pub(crate) struct Problem<'a> {
    pub(crate) options: &'a Options,
    pub(crate) kernel: Option<StandardKernel>,
    /// The ratio of noise to signal, if that was learnt with the scales.
    pub(crate) noise: Option<f64>,
    pub(crate) seed: u64,
    pub(crate) encoder: &'a Encoder,
    pub(crate) x: MatrixView<'a>,
    pub(crate) targets: &'a Targets,
    /// A row that is held out has weight 0.
    pub(crate) weights: &'a [f64],
    pub(crate) constraints: &'a SplitConstraints,
    pub(crate) oversight: Oversight,
}

impl Problem<'_> {
    /// ε on the scaled target, and in the target's own units.
    pub(crate) fn epsilon(&self) -> (f64, f64) {
        let unit = self.encoder.target_scaling().divisor;
        self.options.epsilon.map_or((EPSILON, EPSILON * unit), |own| (own / unit, own))
    }

    /// The class weights that were given by label, by class number.
    pub(crate) fn class_weights(&self) -> Result<Vec<(u32, f64)>, Error> {
        let find = self.encoder.class_finder();
        let number = |(label, weight): &(String, f64)| match find(label) {
            Some(class) => Ok((class, *weight)),
            None => Err(Error::UnknownClass(label.clone())),
        };
        self.options.class_weights.by_label.iter().map(number).collect()
    }
}
