//! The ReLU network of both stages.

use mercer_nn::{Activation, Dense, Error, Init, Sequential, Tensor};

/// Hidden layers of these widths, and then a linear one whose output starts at 0.
pub(crate) fn tower(
    mut inputs: usize,
    hidden: &[usize],
    outputs: usize,
    init: &mut Init,
) -> Result<Sequential, Error> {
    let mut tower = Sequential::new();
    for &width in hidden {
        tower = tower.then(Dense::new(inputs, width, init)?).then(Activation::Relu);
        inputs = width;
    }
    let last = Dense::new(inputs, outputs, init)?;
    last.weight.set(&Tensor::zeros(&[inputs, outputs])?)?;
    Ok(tower.then(last))
}
