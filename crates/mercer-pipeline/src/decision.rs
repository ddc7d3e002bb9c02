//! A look inside the model, in the user's own labels and units.

use mercer_data::Affine;

use crate::model::{Function, function_count, sides};
use crate::{Pipeline, Sides};

/// One function of the scaled features: Σ coefficientᵢ K(xᵢ, x) + b, or w·x + b. That of a
/// regression gives the target in its own units, or on its [scale](crate::Encoder::target_scale).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision<'a> {
    /// What the sign of its score means.
    pub sides: Sides<&'a str>,
    /// For a kernel model, the training rows xᵢ, from 0, and the coefficient of each.
    pub expansion: Option<(Vec<usize>, Vec<f64>)>,
    /// b.
    pub bias: f64,
    /// For an SVM's pair of classes, the width 2/‖w‖ of the margin among the scaled features.
    pub margin: Option<f64>,
    /// If it is linear, the same function on the unscaled features.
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
    /// How many scores a row has: one for each pair of classes (one-vs-one) or for each class
    /// (one-vs-rest). Two classes share one.
    pub fn decision_count(&self) -> usize {
        function_count(&*self.model)
    }

    /// What each of those scores tells apart. Pairs come in the order (0, 1), (0, 2), …, (1, 2), …
    pub fn sides(&self) -> impl Iterator<Item = Sides<&str>> {
        sides(&*self.model).map(|sides| match sides {
            Sides::None => Sides::None,
            Sides::Pair(classes) => Sides::Pair(classes.map(|class| self.name_of(class))),
            Sides::Rest(class) => Sides::Rest(self.name_of(class)),
        })
    }

    /// The decision functions that give those scores, each made when it is asked for. A network
    /// shows none, nor does a model from another program's file.
    pub fn decisions(&self) -> impl Iterator<Item = Decision<'_>> {
        let target = self.encoder.target_scaling();
        self.model.functions().zip(self.sides()).map(move |(function, sides)| {
            let Function { mut expansion, weights, bias, margin } = function;
            if let Some((_, coefficients)) = &mut expansion {
                coefficients.iter_mut().for_each(|coefficient| *coefficient *= target.divisor);
            }
            let hyperplane = weights.map(|weights| self.unscale(weights, bias));
            Decision { sides, expansion, bias: target.undo(bias), margin, hyperplane }
        })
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
