//! Learnt scales, as the last part of the scaling. So any kernel model can have them, each fold
//! learns its own, and a model file holds them as it holds any scaling.

use mercer_linalg::MatrixView;
use mercer_monitor::Oversight;
use mercer_nystrom::{LearntScales, ScaleLearning};

use crate::encoder::Inputs;
use crate::{Encoder, Error, StandardKernel, Targets};

/// Further classes share these dummies, which bounds the memory.
const MOST_DUMMIES: usize = 64;

/// Learns a scale for each column from the scaled rows `x`, and adds it to the `encoder`'s scaling.
pub(crate) fn learn(
    encoder: &mut Encoder,
    kernel: StandardKernel,
    (x, targets, weights): (MatrixView<'_>, &Targets, &[f64]),
    seed: u64,
    mut oversight: Oversight,
) -> Result<LearntScales, Error> {
    let dummies = encoder.class_names().len().min(MOST_DUMMIES);
    let one_hot =
        |&class: &u32| (0..dummies).map(move |at| f64::from(class as usize % dummies == at));
    let targets: Vec<f64> = match targets {
        Targets::Classes(classes) => classes.iter().flat_map(one_hot).collect(),
        Targets::Numbers(numbers) => numbers.clone(),
    };
    // The fit itself needs the other half.
    oversight.limits.time = oversight.limits.time.map(|time| time / 2);
    let groups = encoder.sources().into_iter().map(|source| source.values());
    let learning = ScaleLearning::new().groups(groups.filter(|it| it.len() > 1).collect());
    let learning = learning.kernel(kernel).seed(seed).oversight(oversight);
    let learnt = learning.fit_weighted(x, &targets, weights)?;
    if let Inputs::Features(_, scaler) = &mut encoder.inputs {
        *scaler = scaler.times(&learnt.scales);
    }
    Ok(learnt)
}
