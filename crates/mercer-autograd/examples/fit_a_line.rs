//! Fits y = ax + b by gradient descent, with the gradients from the graph.

use mercer_autograd::{Error, Tensor};

fn main() -> Result<(), Error> {
    let x: Tensor = Tensor::new(&[4], &[0.0, 1.0, 2.0, 3.0])?;
    let y = Tensor::new(&[4], &[1.0, 3.0, 5.0, 7.0])?;
    let mut line = [Tensor::scalar(0.0), Tensor::scalar(0.0)];
    for _ in 0..300 {
        let [a, b] = line.map(Tensor::tracked);
        let gradients = x.mul(&a)?.add(&b)?.sub(&y)?.square()?.mean_all()?.backward()?;
        let step = |weight: &Tensor| weight.detached().sub(&gradients.dense(weight).scale(0.1)?);
        line = [step(&a)?, step(&b)?];
    }
    println!("y = {:.3}x + {:.3}", line[0].item()?, line[1].item()?);
    Ok(())
}
