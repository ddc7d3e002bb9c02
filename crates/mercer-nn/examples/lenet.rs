//! LeNet-5 on Fashion-MNIST, or on any data in MNIST's four files.
//!
//! `lenet FOLDER [wide]` trains, scores the test images once, and writes `lenet.safetensors`.
//! `wide` is the same design with more channels, batch normalisation and dropout.

use std::path::Path;

use mercer_nn::Activation::Relu;
use mercer_nn::*;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const HALVE: MaxPool =
    MaxPool(Window { size: [2; 2], stride: [2; 2], padding: [0; 2], dilation: [1; 2] });

fn lenet(init: &mut Init) -> Result<Sequential, Error> {
    Ok(Sequential::new()
        .then(Conv2d::new(1, 6, Window::square(5).padding(2), init)?)
        .then(Relu)
        .then(HALVE)
        .then(Conv2d::new(6, 16, Window::square(5), init)?)
        .then(Relu)
        .then(HALVE)
        .then(Flatten)
        .then(Dense::new(400, 120, init)?)
        .then(Relu)
        .then(Dense::new(120, 84, init)?)
        .then(Relu)
        .then(Dense::new(84, 10, init)?))
}

fn wide(init: &mut Init) -> Result<Sequential, Error> {
    let mut network = Sequential::new();
    for [inputs, outputs] in [[1, 32], [32, 64]] {
        let convolution = Conv2d::new(inputs, outputs, Window::square(3).padding(1), init)?;
        network = network
            .then(convolution.without_bias())
            .then(HALVE)
            .then(BatchNorm::new(outputs)?)
            .then(Relu);
    }
    let hidden = network
        .then(Flatten)
        .then(Dropout(0.25))
        .then(Dense::new(7 * 7 * 64, 128, init)?)
        .then(Relu);
    Ok(hidden.then(Dropout(0.25)).then(Dense::new(128, 10, init)?))
}

/// Images with pixels in [0, 1], and their classes.
fn read(folder: &Path, part: &str) -> Outcome<(Tensor, Vec<usize>)> {
    let images = mercer_io::read(folder.join(format!("{part}-images-idx3-ubyte.gz")))?.features;
    let labels =
        mercer_io::read_labels(folder.join(format!("{part}-labels-idx1-ubyte.gz")))?.numbers()?;
    let rows = (0..images.view().rows()).flat_map(|row| images.view().row(row).entries());
    let pixels: Vec<_> = rows.map(|(_, byte)| byte as f32 / 255.0).collect();
    let classes = labels.iter().map(|&label| label as usize).collect();
    Ok((Tensor::new(&[labels.len(), 28, 28, 1], &pixels)?, classes))
}

fn main() -> Outcome<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (folder, network) = match &arguments[..] {
        [folder] => (Path::new(folder), lenet(&mut Init::he(0))?),
        [folder, design] if design == "wide" => (Path::new(folder), wide(&mut Init::he(0))?),
        _ => return Err("usage: lenet FOLDER [wide]".into()),
    };
    let (images, classes) = read(folder, "train")?;
    let trainer = Trainer::new(Adam::decoupled(0.05), 0.002).annealed().epochs(8).validation(0.05);
    let report = trainer.fit(&network, classes.len(), |rows, pass| {
        let truth: Vec<_> = rows.iter().map(|&row| classes[row]).collect();
        loss::cross_entropy(&network.forward(&images.select(0, rows)?, pass)?, &truth, None)
    })?;
    for (number, &Epoch { training_loss, validation_loss }) in (1..).zip(&report.epochs) {
        let held_out = validation_loss.unwrap_or_default();
        println!("epoch {number}: loss {training_loss:.4}, held out {held_out:.4}");
    }
    weights::save(&network, "lenet.safetensors")?;

    let ((images, classes), mut right) = (read(folder, "t10k")?, 0);
    for (first, truth) in (0..).step_by(100).zip(classes.chunks(100)) {
        let scores = network.predict(&images.slice(0, first..first + truth.len())?)?;
        let is_right = |&(scores, &class): &(&[f32], &usize)| {
            scores.iter().all(|&score| score <= scores[class])
        };
        right += scores.values().chunks(10).zip(truth).filter(is_right).count();
    }
    let accuracy = 100.0 * right as f64 / classes.len() as f64;
    println!("{} in {:.0?}; test accuracy {accuracy:.2}%", report.status, report.elapsed);
    Ok(())
}
