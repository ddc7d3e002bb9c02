//! A look inside the model, in the user's own labels and units.

use mercer_data::Affine;

use crate::Pipeline;
use crate::pipeline::Model;

/// One function Σ coefficientᵢ K(xᵢ, x) + b of the scaled features: that of a pair of classes, or
/// of a regression, where it gives the target in its own units.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision<'a> {
    /// The classes that a negative and a positive score mean.
    pub classes: Option<[&'a str; 2]>,
    /// The training rows xᵢ, from 0.
    pub support: Vec<usize>,
    /// The coefficient of each.
    pub coefficients: Vec<f64>,
    /// b.
    pub bias: f64,
    /// For classes, the width 2/‖w‖ of the margin among the scaled features.
    pub margin: Option<f64>,
    /// For a linear kernel, the same function on the unscaled features.
    pub hyperplane: Option<Hyperplane>,
}

/// The function w·x + `intercept`.
#[derive(Clone, Debug, PartialEq)]
pub struct Hyperplane {
    /// w, as (column, value).
    pub weights: Vec<(usize, f64)>,
    /// The value where every feature is zero.
    pub intercept: f64,
}

impl Pipeline {
    /// The pairs of classes (0, 1), (0, 2), …, (1, 2), …, or the one function of a regression.
    /// Each is made when it is asked for.
    pub fn decisions(&self) -> Box<dyn ExactSizeIterator<Item = Decision<'_>> + '_> {
        match &self.model {
            Model::Svc(model) => Box::new(model.pairs().map(|pair| Decision {
                classes: Some(<[_; 2]>::from(pair.classes()).map(|&class| self.name_of(class))),
                support: pair.support(),
                coefficients: pair.coefficients().to_vec(),
                bias: pair.bias(),
                margin: Some(pair.margin()),
                hyperplane: pair.weights().map(|weights| self.unscale(weights, pair.bias())),
            })),
            Model::Svr(model) => Box::new(std::iter::once_with(|| {
                let target = self.encoder.target_scaling();
                Decision {
                    classes: None,
                    support: model.support().to_vec(),
                    coefficients: model
                        .coefficients()
                        .iter()
                        .map(|value| value * target.divisor)
                        .collect(),
                    bias: target.undo(model.bias()),
                    margin: None,
                    hyperplane: model.weights().map(|weights| self.unscale(weights, model.bias())),
                }
            })),
        }
    }

    fn unscale(&self, mut weights: Vec<(usize, f64)>, mut bias: f64) -> Hyperplane {
        let target = self.encoder.target_scaling();
        weights.retain(|&(_, weight)| weight != 0.0);
        for (column, weight) in &mut weights {
            let map = self.encoder.scaler().map_or(Affine::IDENTITY, |scaler| scaler.map(*column));
            bias += *weight * map.apply(0.0);
            *weight *= target.divisor / map.divisor;
        }
        Hyperplane { weights, intercept: target.undo(bias) }
    }
}
