use crate::{Error, Tensor};

/// The largest difference between the gradient of `function` by backpropagation and by central
/// differences, as a share of the largest entry or of 1. A right gradient gives less than about
/// 10⁻⁷, away from any kink. The outputs are summed with unequal weights, so each one counts.
#[doc(alias = "gradcheck")]
pub fn gradient_error(
    inputs: &[Tensor<f64>],
    function: impl Fn(&[Tensor<f64>]) -> Result<Tensor<f64>, Error>,
) -> Result<f64, Error> {
    const STEP: f64 = 1e-6;
    let loss = |inputs: &[Tensor<f64>]| {
        let output = function(inputs)?;
        let weights = output.build_like(|weights| {
            weights.iter_mut().zip(1..).for_each(|(weight, at)| *weight = f64::from(at).sin());
        });
        output.mul(&weights)?.sum_all()
    };
    let variables: Vec<_> = inputs.iter().map(|input| input.clone().tracked()).collect();
    let gradients = loss(&variables)?.backward()?;
    let mut moved: Vec<_> = inputs.iter().map(Tensor::detached).collect();
    let (mut worst, mut largest) = (0.0, 1.0_f64);
    for (number, variable) in variables.iter().enumerate() {
        let gradient = gradients.dense(variable);
        for (place, (&found, &value)) in gradient.values().iter().zip(variable.values()).enumerate()
        {
            let mut loss_at = |value| {
                moved[number].values_mut()[place] = value;
                loss(&moved)?.item()
            };
            let estimate = (loss_at(value + STEP)? - loss_at(value - STEP)?) / (2.0 * STEP);
            moved[number].values_mut()[place] = value;
            // In this order NaN is the greatest.
            worst = std::cmp::max_by(worst, (found - estimate).abs(), f64::total_cmp);
            largest = largest.max(estimate.abs());
        }
    }
    Ok(worst / largest)
}
