//! `liblinear-predict`.

use std::ffi::OsString;

use super::{Model, Task, refuse_index_zero};
use crate::decimal::{g, g17};
use crate::request::Request;
use crate::{Console, Error, Program, output, report};

/// `liblinear-predict`.
pub const PREDICT: Program = Program {
    help: "\
Usage: liblinear-predict [options] test_file model_file output_file
Predicts with a LIBLINEAR model. This is Mercer's version of the program.
  -b 0|1   also write probabilities, from a logistic regression (0)
  -q       print nothing
",
    work,
};

fn work(args: &[OsString], console: &mut Console<'_>) -> Result<(), Error> {
    let Request { wants_probability, is_quiet, data, model, output, data_path } =
        Request::read(args, console, |path| {
            Model::read(&output::read_file(path)?).map_err(|error| error.in_file(path))
        })?;
    refuse_index_zero(&data, &data_path)?;

    let (predicted, probabilities) = if wants_probability {
        model.probabilities(&data.x)?
    } else {
        (model.predict(&data.x)?, Vec::new())
    };
    let width = if wants_probability { model.labels().len() } else { 0 };
    output::write_file(&output, console, |sink| {
        if wants_probability {
            let labels: Vec<_> = model.labels().iter().map(i32::to_string).collect();
            writeln!(sink, "labels {}", labels.join(" "))?;
        }
        output::write_lines(sink, predicted.len(), |row, text| {
            (if wants_probability { g } else { g17 })(predicted[row]).push_to(text);
            for &probability in &probabilities[row * width..][..width] {
                text.push(b' ');
                g(probability).push_to(text);
            }
            text.push(b'\n');
        })
    })?;
    match model.solver().task {
        _ if is_quiet => {}
        Task::Regress(_) => report::regression(console.out, &predicted, &data.y)?,
        _ => writeln!(console.out, "{}", report::accuracy(&predicted, &data.y))?,
    }
    Ok(())
}
