use mercer_nn::*;

use crate::toy::{self, assert_close};

const CELLS: [Cell; 4] = [Cell::Rnn(Activation::Tanh), Cell::Lstm, Cell::Gru, Cell::GruCho];

#[test]
fn a_recurrent_stack_run_in_two_pieces_is_as_in_one() -> Result<(), Error> {
    let (init, pass) = (&mut Init::xavier(0), &mut Pass::inference());
    for cell in CELLS {
        let (stack, x) =
            (Recurrent::<f64>::new(cell, 3, 5, 2, init)?, init.uniform(&[7, 4, 3], 1.0)?);
        let (whole, last) = stack.run(&x, None, None, pass)?;
        let (first, state) = stack.run(&x.slice(0, 0..3)?, None, None, pass)?;
        let (second, state) = stack.run(&x.slice(0, 3..7)?, Some(&state), None, pass)?;
        assert_eq!((Tensor::concat(&[&first, &second], 0)?, state), (whole, last));
    }
    Ok(())
}

#[test]
fn a_short_sequence_in_a_batch_is_as_it_is_alone() -> Result<(), Error> {
    let (init, pass, lengths) = (&mut Init::xavier(0), &mut Pass::inference(), [2, 5, 0, 3]);
    for cell in CELLS {
        let (stack, x) =
            (Recurrent::<f64>::new(cell, 3, 5, 2, init)?, init.uniform(&[5, 4, 3], 1.0)?);
        let (outputs, states) = stack.run(&x, None, Some(&lengths), pass)?;
        for (sequence, length) in lengths.into_iter().enumerate() {
            let (alone, state) =
                stack.run(&x.select(1, &[sequence])?.slice(0, 0..length)?, None, None, pass)?;
            let padded = Tensor::concat(&[&alone, &Tensor::zeros(&[5 - length, 1, 5])?], 0)?;
            assert_close(&outputs.select(1, &[sequence])?, &padded);
            assert_close(&states.select(2, &[sequence])?, &state);
        }
    }
    Ok(())
}

#[test]
fn batch_normalisation_learns_unbiased_moments_and_uses_them_on_one_row() -> Result<(), Error> {
    let (mut layer, pass) = (BatchNorm::<f64>::new(1)?, &mut Pass::training(0));
    (layer.epsilon, layer.momentum) = (0.0, 0.5);
    let column = |values: &[f64]| Tensor::new(&[values.len(), 1], values);
    assert_close(&layer.forward(&column(&[1.0, 5.0])?, pass)?, &column(&[-1.0, 1.0])?);
    let learned = layer.snapshot();
    assert_eq!([layer.running_mean.value().item()?, layer.running_var.value().item()?], [1.5, 4.5]);
    assert_close(&layer.forward(&column(&[4.5])?, pass)?, &column(&[2_f64.sqrt()])?);
    layer.freeze("", true)?;
    assert_close(&layer.forward(&column(&[1.5, 4.5])?, pass)?, &column(&[0.0, 2_f64.sqrt()])?);
    assert_eq!(layer.snapshot(), learned);
    Ok(())
}

#[test]
fn dropout_drops_its_share_keeps_the_mean_and_rests_in_inference() -> Result<(), Error> {
    let ones = Tensor::<f64>::build(&[40_001], |ones| ones.fill(1.0))?;
    let dropped = Dropout(0.2).forward(&ones, &mut Pass::training(0))?;
    assert!(dropped.values().iter().all(|&value| value == 0.0 || value == 1.25));
    assert!((dropped.mean_all()?.item()? - 1.0).abs() < 0.01);
    assert_eq!(Dropout(0.2).predict(&ones)?, ones);
    assert!(Dropout(1.0).predict(&ones).is_err());
    Ok(())
}

#[test]
fn first_weights_have_their_scheme_s_variance() -> Result<(), Error> {
    for (mut init, fan) in [(Init::he(0), 360.0), (Init::xavier(0), 360.0 + 900.0)] {
        let weights = Conv2d::<f64>::new(40, 100, Window::square(3), &mut init)?.weight.value();
        assert!((weights.square()?.mean_all()?.item()? / (2.0 / fan) - 1.0).abs() < 0.02);
    }
    Ok(())
}

#[test]
fn sequence_and_image_layers_come_out_as_by_hand() -> Result<(), Error> {
    let difference =
        Conv1d::<f64>::new(1, 1, Window::square(2).padding(1).dilation(2), &mut Init::he(0))?;
    difference.weight.set(&Tensor::new(&[2, 1, 1], &[-1.0, 1.0])?)?;
    let x = Tensor::new(&[1, 4, 1], &[1.0, 2.0, 4.0, 8.0])?;
    assert_eq!(difference.predict(&x)?.values(), [2.0, 3.0, 6.0, -4.0]);
    let image = x.reshape(&[1, 1, 2, 2])?;
    assert_eq!(Flatten.predict(&image)?, Tensor::new(&[1, 4], &[1.0, 4.0, 2.0, 8.0])?);
    assert_eq!(GlobalAveragePool.predict(&image)?, Tensor::new(&[1, 2], &[2.5, 5.0])?);
    assert_eq!(GlobalMaxPool.predict(&image)?, Tensor::new(&[1, 2], &[4.0, 8.0])?);
    Ok(())
}

#[test]
fn a_row_of_weight_2_counts_twice_in_every_loss() -> Result<(), Error> {
    let scores = Init::he(0).uniform::<f64>(&[3, 2], 1.0)?;
    let targets = Tensor::new(&[3, 2], &[0.0, 1.0, 1.0, 0.5, 0.0, 0.0])?;
    let (weights, twice) = (Some(&[2.0, 0.0, 1.0][..]), |x: &Tensor<f64>| x.select(0, &[0, 0, 2]));
    for loss in [loss::quadratic, loss::logistic, loss::poisson] {
        let repeated = loss(&twice(&scores)?, &twice(&targets)?, None)?;
        assert_close(&loss(&scores, &targets, weights)?, &repeated);
    }
    let repeated = loss::cross_entropy(&twice(&scores)?, &[1, 1, 0], None)?;
    assert_close(&loss::cross_entropy(&scores, &[1, 1, 0], weights)?, &repeated);
    Ok(())
}

#[test]
fn a_shape_mismatch_names_the_layer_and_both_shapes() -> Result<(), Error> {
    let outer = Sequential::new().then_named("body", toy::network(0)?);
    let error = outer.predict(&Tensor::zeros(&[3, 5])?).unwrap_err();
    assert_eq!(error.to_string(), "layer body.0: dense: the shape [3, 5] does not fit [4, 32]");
    assert!(!outer.predict(&toy::x())?.is_tracked());
    Ok(())
}

#[test]
fn plain_data_need_not_be_a_part_and_a_sequential_shows_its_shapes() -> Result<(), Error> {
    struct Masked {
        inner: Sequential,
        _plain: (Tensor, Box<dyn Fn() + Send + Sync>),
    }
    impl Module for Masked {
        fn parts(&self) -> Parts<'_, f32> {
            parts![self: inner]
        }
    }
    let inner = Sequential::new().then(Dense::new(2, 3, &mut Init::he(0))?).then(Flatten);
    assert_eq!(format!("{inner:?}"), "Sequential { 0: [[2, 3], [3]], 1: [] }");
    assert_eq!(Masked { inner, _plain: (Tensor::scalar(0.0), Box::new(|| ())) }.weight_count(), 9);
    Ok(())
}
