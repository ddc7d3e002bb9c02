//! What a graph keeps, and what it lets go.

use std::sync::Arc;

use mercer_autograd::{Activation, Backward, Error, Gradient, Operation, Tensor};

/// The identity, which holds a token for as long as a graph holds it, and has no gradient.
struct Witness(#[allow(dead_code)] Arc<()>);

impl Operation<f64> for Witness {
    fn forward(&mut self, inputs: &[Tensor<f64>]) -> Result<Tensor<f64>, Error> {
        Ok(inputs[0].clone())
    }

    fn backward(&self, _: Tensor<f64>, _: &mut Backward<'_, f64>) -> Result<(), Error> {
        Ok(())
    }
}

#[test]
fn constants_keep_no_graph_and_a_forgotten_gradient_is_an_error() -> Result<(), Error> {
    let (token, x) = (Arc::new(()), Tensor::scalar(1.0));
    let constant = Tensor::apply(Witness(token.clone()), &[&x])?;
    assert_eq!(Arc::strong_count(&token), 1);
    assert_eq!(constant.backward().unwrap_err(), Error::NotTracked);
    let tracked = Tensor::apply(Witness(token.clone()), &[&x.tracked()])?;
    assert_eq!(Arc::strong_count(&token), 2);
    assert_eq!(tracked.backward().unwrap_err(), Error::NoGradient(0));
    assert_eq!(Arc::strong_count(&token), 1);
    Ok(())
}

#[test]
fn a_very_long_chain_needs_no_deep_stack() -> Result<(), Error> {
    let x = Tensor::scalar(1.0).tracked();
    let chain = || (1..50_000).try_fold(x.clone(), |sum, _| sum.add(&x));
    drop(chain()?);
    assert_eq!(chain()?.backward()?.dense(&x).item()?, 50_000.0);
    Ok(())
}

#[test]
fn a_table_s_gradient_has_only_the_rows_that_were_used() -> Result<(), Error> {
    let table = Tensor::zeros(&[1000, 2])?.tracked();
    let loss =
        table.select(0, &[7, 3, 7])?.sum_all()?.add(&table.select(0, &[9, 7])?.sum_all()?)?;
    let values = Tensor::new(&[3, 2], &[1.0, 1.0, 3.0, 3.0, 1.0, 1.0])?;
    assert_eq!(loss.backward()?.get(&table), Some(&Gradient::Rows { rows: vec![3, 7, 9], values }));
    Ok(())
}

#[test]
fn changed_or_reshaped_weights_are_packed_again() -> Result<(), Error> {
    let (x, mut weights) = (Tensor::new(&[2], &[1.0, 10.0])?, Tensor::new(&[2, 1], &[1.0, 2.0])?);
    let dense =
        |x: &Tensor<f64>, weights: &Tensor<f64>| x.dense(weights, None, Activation::Identity);
    assert_eq!(dense(&x, &weights)?.values(), [21.0]);
    weights.values_mut()[0] = 3.0;
    assert_eq!(dense(&x, &weights)?.values(), [23.0]);
    assert_eq!(dense(&x.slice(0, 1..2)?, &weights.reshape(&[1, 2])?)?.values(), [30.0, 20.0]);
    Ok(())
}

#[test]
fn a_later_step_allocates_no_memory_for_its_tensors() -> Result<(), Error> {
    let (x, weights) = (Tensor::<f32>::zeros(&[500, 300])?, Tensor::zeros(&[300, 400])?.tracked());
    let step = || {
        x.dense(&weights, None, Activation::Tanh)?.cross_entropy(&[0; 500])?.sum_all()?.backward()
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    // The least of several, since other tests draw on the same buffers.
    let bytes = (0..10).map(|_| {
        pool.install(|| allocation_counter::measure(|| drop(step().unwrap())).bytes_total)
    });
    assert!(bytes.min() < Some(size_of_val(weights.values()) as u64 / 10));
    Ok(())
}
