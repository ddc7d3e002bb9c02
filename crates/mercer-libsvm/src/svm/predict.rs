//! `svm-predict`.

use std::ffi::OsString;
use std::io::{self, Write};

use super::{Kind, Model};
use crate::decimal::{g, g17};
use crate::request::Request;
use crate::{Console, Error, Program, output, report};

/// `svm-predict`.
pub const PREDICT: Program = Program {
    help: "\
Usage: svm-predict [options] test_file model_file output_file
Predicts with a LIBSVM model. This is Mercer's version of the program.
  -b 0|1   also write probabilities, from a model trained with -b 1 (0)
  -q       print nothing
",
    work,
};

/// The start of a line that both programs print, and that scripts look for.
pub(super) const LAPLACE: &str = "\
Prob. model for test data: target value = predicted value + z,
z: Laplace distribution e^(-|z|/sigma)/(2sigma),sigma=";

fn work(args: &[OsString], console: &mut Console<'_>) -> Result<(), Error> {
    let Request { wants_probability, is_quiet, data, model, output, .. } =
        Request::read(args, console, |path| {
            Model::read(&output::read_file(path)?).map_err(|error| error.in_file(path))
        })?;

    let laplace_scale = model.laplace_scale().filter(|_| wants_probability);
    let (predicted, probabilities) = if wants_probability && laplace_scale.is_none() {
        model.probabilities(&data.x).map(|(labels, all)| (labels, Some(all)))?
    } else {
        (model.predict(&data.x)?, None)
    };
    if let Some(scale) = laplace_scale.filter(|_| !is_quiet) {
        writeln!(console.out, "{LAPLACE}{}", g(scale))?;
    } else if model.header.probability.is_some() && !wants_probability && !is_quiet {
        writeln!(console.out, "Model supports probability estimates, but disabled in prediction.")?;
    }
    output::write_file(&output, console, |sink| match &probabilities {
        Some(probabilities) => write_probabilities(sink, &model, &predicted, probabilities),
        None => output::write_lines(sink, predicted.len(), |row, text| {
            g17(predicted[row]).push_to(text);
            text.push(b'\n');
        }),
    })?;
    match model.kind() {
        _ if is_quiet => {}
        kind if kind.is_regression() => report::regression(console.out, &predicted, &data.y)?,
        _ => writeln!(console.out, "{} (classification)", report::accuracy(&predicted, &data.y))?,
    }
    Ok(())
}

fn write_probabilities(
    sink: &mut dyn Write,
    model: &Model,
    predicted: &[f64],
    probabilities: &[f64],
) -> io::Result<()> {
    let labels: Vec<String> = model.labels().iter().map(i32::to_string).collect();
    match model.kind() {
        Kind::OneClass => writeln!(sink, "label normal outlier")?,
        _ => writeln!(sink, "labels {}", labels.join(" "))?,
    }
    output::write_lines(sink, predicted.len(), |row, text| {
        g(predicted[row]).push_to(text);
        for &probability in &probabilities[row * labels.len()..][..labels.len()] {
            text.push(b' ');
            g(probability).push_to(text);
        }
        text.push(b'\n');
    })
}
