//! How much of a gradient gets back through so many layers or steps, in untrained networks.

use mercer_nn::*;

const WIDTH: usize = 64;
const BATCH: usize = 32;
const DISTANCES: [usize; 5] = [1, 5, 10, 20, 50];

/// The size of the gradient at the first `BATCH` × `WIDTH` of `x`, for one of size 1 at `y`.
fn surviving(x: &Tensor<f64>, y: &Tensor<f64>) -> Result<f64, Error> {
    let probe = Init::he(1).uniform(y.shape(), 1.0 / y.values().len() as f64)?;
    let gradient = y.mul(&probe)?.sum_all()?.backward()?.dense(x);
    Ok(gradient.values()[..BATCH * WIDTH].iter().map(|it| it * it).sum::<f64>().sqrt())
}

fn by_depth(depth: usize, activation: Activation, has_skips: bool) -> Result<f64, Error> {
    let (init, pass) = (&mut Init::xavier(0), &mut Pass::inference());
    let x = init.uniform(&[BATCH, WIDTH], 1.0)?.tracked();
    let mut y = x.clone();
    for _ in 0..depth {
        let branch = Dense::new(WIDTH, WIDTH, init)?.forward_then(&y, activation, pass)?;
        y = if has_skips { y.add(&branch)? } else { branch };
    }
    surviving(&x, &y)
}

/// `hold` is added to the bias of the gate that keeps the state, which is the second.
fn by_time(steps: usize, cell: Cell, hold: f64) -> Result<f64, Error> {
    let init = &mut Init::xavier(0);
    let layer = Recurrent::new(cell, WIDTH, WIDTH, 1, init)?;
    let (_, bias) = layer.parameters()[3];
    let mut raised = bias.value();
    raised.values_mut().iter_mut().skip(WIDTH).take(WIDTH).for_each(|bias| *bias += hold);
    bias.set(&raised)?;
    let x = init.uniform(&[steps, BATCH, WIDTH], 1.0)?.tracked();
    surviving(&x, &layer.forward(&x, &mut Pass::inference())?.slice(0, steps - 1..steps)?)
}

fn print(name: &str, measure: impl Fn(usize) -> Result<f64, Error>) -> Result<(), Error> {
    let cell = |distance| Ok(format!("{:>9.1e}", measure(distance)?));
    println!("{name:26}{}", DISTANCES.map(cell).into_iter().collect::<Result<String, Error>>()?);
    Ok(())
}

fn main() -> Result<(), Error> {
    let heads = DISTANCES.map(|distance| format!("{distance:9}")).concat();
    println!("{:26}{heads}", "layers or steps");
    print("sigmoid", |depth| by_depth(depth, Activation::Sigmoid, false))?;
    print("ReLU", |depth| by_depth(depth, Activation::Relu, false))?;
    print("sigmoid, with skips", |depth| by_depth(depth, Activation::Sigmoid, true))?;
    print("RNN", |steps| by_time(steps, Cell::Rnn(Activation::Tanh), 0.0))?;
    print("GRU", |steps| by_time(steps, Cell::GruCho, 0.0))?;
    print("LSTM", |steps| by_time(steps, Cell::Lstm, 0.0))?;
    print("GRU, gate held open", |steps| by_time(steps, Cell::GruCho, 4.0))?;
    print("LSTM, gate held open", |steps| by_time(steps, Cell::Lstm, 3.0))
}
