//! The objective of the primal problem, whose dual SMO solves. With g = Kβ + p it is
//!
//! ```text
//! ½βᵀKβ + Σ upperᵢ·(−gᵢ − b − ε)₊ + Σ |lowerᵢ|·(gᵢ + b − ε)₊ + b·Σβ
//! ```
//!
//! plus ε‖β‖₁ where that norm is kept. It is piecewise linear in b and ε, so their best values are
//! weighted quantiles.

use super::variables::Variables;

/// One variable's part in the objective.
pub(super) struct Term {
    /// Its place in the problem.
    pub(super) place: usize,
    pub(super) point: u32,
    linear: f64,
    /// |lower| and upper.
    costs: [f64; 2],
    /// How many variables it stands for.
    count: f64,
}

/// The objective, or an estimate of it from a sample of the variables.
pub(super) struct Primal {
    pub(super) terms: Vec<Term>,
    /// The sizes of β's negative part and of its positive part, at the start.
    parts: [f64; 2],
    /// ε, unless it is to be found.
    l1_weight: Option<f64>,
}

/// The objective's least value for one β, and the b and ε that give it.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub(super) objective: f64,
    pub(super) multiplier: f64,
    pub(super) l1_weight: f64,
}

impl Primal {
    /// On at most `size` variables of each stratum: those at 0 and the others, in each class. Every
    /// box must be finite, and hold 0.
    pub(super) fn sampled(variables: &Variables, start: &[f64], size: usize) -> Self {
        let mut strata = [const { Vec::new() }; 4];
        for (index, (&beta, &(_, upper))) in
            variables.beta.iter().zip(&variables.bounds).enumerate()
        {
            strata[2 * usize::from(beta == 0.0) + usize::from(upper > 0.0)].push(index);
        }
        let mut terms = Vec::new();
        for stratum in strata {
            let taken = stratum.iter().step_by(stratum.len().div_ceil(size).max(1));
            let count = stratum.len() as f64 / taken.len() as f64;
            terms.extend(taken.map(|&index| Term {
                place: variables.original[index] as usize,
                point: variables.point[index],
                linear: variables.linear[index],
                costs: [-variables.bounds[index].0, variables.bounds[index].1],
                count,
            }));
        }
        let parts = [-1.0, 1.0].map(|sign| start.iter().map(|beta| (sign * beta).max(0.0)).sum());
        Self { terms, parts, l1_weight: (!variables.keeps_l1_norm).then_some(variables.l1_weight) }
    }

    /// Given βᵢ and (Kβ)ᵢ for each of its terms.
    pub(super) fn value(&self, point: impl Iterator<Item = [f64; 2]>) -> Value {
        let ([negative, positive], epsilon) = (self.parts, self.l1_weight.unwrap_or(0.0));
        // The b above which a variable's first cost is charged, and below which its second is.
        let (mut falling, mut rising, mut objective) = (Vec::new(), Vec::new(), 0.0);
        for (&Term { linear, costs: [below, above], count, .. }, [beta, sum]) in
            self.terms.iter().zip(point)
        {
            objective += count * beta * sum / 2.0;
            if below > 0.0 {
                falling.push((epsilon - sum - linear, count * below));
            }
            if above > 0.0 {
                rising.push((-epsilon - sum - linear, count * above));
            }
        }
        let excess = rising.iter().map(|knot| knot.1).sum::<f64>() - positive;
        let [low, high] = match self.l1_weight {
            Some(_) => [quantile(&mut [&falling[..], &rising].concat(), excess + negative); 2],
            None => [quantile(&mut falling, negative), quantile(&mut rising, excess)],
        };
        objective += falling.iter().map(|(knot, cost)| cost * (low - knot).max(0.0)).sum::<f64>();
        objective += rising.iter().map(|(knot, cost)| cost * (knot - high).max(0.0)).sum::<f64>();
        Value {
            objective: objective + high * positive - low * negative,
            multiplier: low.midpoint(high),
            l1_weight: epsilon + (high - low) / 2.0,
        }
    }
}

/// The value below which the weights add up to `mass`. Where a whole interval does, its middle.
fn quantile(mut knots: &mut [(f64, f64)], mut mass: f64) -> f64 {
    let rounding = 1e-12 * mass;
    let (mut floor, mut ceiling) = (None, None);
    while !knots.is_empty() {
        let (below, &mut (value, weight), above) =
            knots.select_nth_unstable_by(knots.len() / 2, |a, b| a.0.total_cmp(&b.0));
        let lighter: f64 = below.iter().map(|knot| knot.1).sum();
        if mass <= lighter + rounding {
            (knots, ceiling) = (below, Some(value));
        } else if mass >= lighter + weight - rounding {
            (knots, floor, mass) = (above, Some(value), mass - lighter - weight);
        } else {
            return value;
        }
    }
    [floor, ceiling].into_iter().flatten().reduce(f64::midpoint).unwrap_or(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quantile_is_a_knot_or_lies_midway_between_two() {
        let found = [0.0, 0.5, 2.0, 2.5, 3.0, 6.0, 9.0]
            .map(|mass| quantile(&mut [(7.0, 3.0), (1.0, 2.0), (3.0, 1.0)], mass));
        assert_eq!(found, [1.0, 1.0, 2.0, 3.0, 5.0, 7.0, 7.0]);
    }
}
