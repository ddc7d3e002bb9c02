//! No line separates the classes of XOR, so one layer cannot learn it. A hidden layer can.

use mercer_nn::*;

fn main() -> Result<(), Error> {
    let x = Tensor::new(&[4, 2], &[0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 1.0, 1.0])?;
    let xor = Tensor::new(&[4, 1], &[0.0, 1.0, 1.0, 0.0])?;
    let init = &mut Init::xavier(0);
    let perceptron: Sequential = Sequential::new().then(Dense::new(2, 1, init)?);
    let layered = Sequential::new()
        .then(Dense::new(2, 4, init)?)
        .then(Activation::Tanh)
        .then(Dense::new(4, 1, init)?);
    for (name, network) in [("one layer", perceptron), ("two layers", layered)] {
        Trainer::new(Adam::default(), 0.05).epochs(500).fit(&network, 4, |rows, pass| {
            let scores = network.forward(&x.select(0, rows)?, pass)?;
            loss::logistic(&scores, &xor.select(0, rows)?, None)
        })?;
        let probabilities = network.predict(&x)?.activate(Activation::Sigmoid)?;
        println!("{name:10} gives {:.2?} for {:?}", probabilities.values(), xor.values());
    }
    Ok(())
}
