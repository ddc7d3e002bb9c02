//! `svm-predict` and `liblinear-predict`, whose arguments are the same.

use std::ffi::OsString;

use mercer_linalg::threads::join;
use mercer_store::Output;

use super::decimal::{g, g17};
use super::examples::Examples;
use super::program::{Console, Program};
use super::report::LAPLACE;
use super::{flags, output, report};
use crate::{Error, Malformed, liblinear, svm};

/// `svm-predict`.
pub const SVM_PREDICT: Program = Program {
    help: "\
Usage: svm-predict [options] test_file model_file output_file
Predicts with a LIBSVM model. This is Mercer's version of the program.
  -b 0|1   also write probabilities, from a model trained with -b 1 (0)
  -q       print nothing
",
    work: svm_predict,
};

/// `liblinear-predict`.
pub const LIBLINEAR_PREDICT: Program = Program {
    help: "\
Usage: liblinear-predict [options] test_file model_file output_file
Predicts with a LIBLINEAR model. This is Mercer's version of the program.
  -b 0|1   also write probabilities, from a logistic regression (0)
  -q       print nothing
",
    work: liblinear_predict,
};

fn svm_predict(args: &[OsString], console: &mut Console<'_>) -> Result<(), Error> {
    let Request { wants_probability, is_quiet, data, model, output } =
        Request::read(args, console, svm::Model::read)?;
    let laplace_scale = model.laplace_scale().filter(|_| wants_probability);
    let (header, (predicted, probabilities)) = match model.kind() {
        _ if !wants_probability || laplace_scale.is_some() => {
            (None, (model.predict(&data.x)?, vec![]))
        }
        svm::Kind::OneClass => (Some("label normal outlier".into()), model.probabilities(&data.x)?),
        _ => (Some(header_of(model.labels())), model.probabilities(&data.x)?),
    };
    let out = console.quiet_if(is_quiet).out;
    if let Some(scale) = laplace_scale {
        writeln!(out, "{LAPLACE}{}", g(scale))?;
    } else if model.header.probability.is_some() && !wants_probability {
        writeln!(out, "Model supports probability estimates, but disabled in prediction.")?;
    }
    write(&output, console, header, &predicted, &probabilities)?;
    let out = console.quiet_if(is_quiet).out;
    Ok(match model.kind().is_regression() {
        true => report::regression(out, &predicted, &data.y),
        false => writeln!(out, "{} (classification)", report::accuracy(&predicted, &data.y)),
    }?)
}

fn liblinear_predict(args: &[OsString], console: &mut Console<'_>) -> Result<(), Error> {
    let Request { wants_probability, is_quiet, data, model, output } =
        Request::read(args, console, liblinear::Model::read)?;
    data.refuse_index_zero()?;
    let (header, (predicted, probabilities)) = match wants_probability {
        true => (Some(header_of(model.labels())), model.probabilities(&data.x)?),
        false => (None, (model.predict(&data.x)?, vec![])),
    };
    write(&output, console, header, &predicted, &probabilities)?;
    let out = console.quiet_if(is_quiet).out;
    Ok(match model.solver().task {
        liblinear::Task::Regress(_) => report::regression(out, &predicted, &data.y),
        _ => writeln!(out, "{}", report::accuracy(&predicted, &data.y)),
    }?)
}

fn header_of(labels: &[i32]) -> String {
    labels.iter().fold("labels".to_owned(), |header, label| header + " " + &label.to_string())
}

/// A line for each row. Probabilities come with a `header`, and with fewer digits.
fn write(
    output: &Output,
    console: &mut Console<'_>,
    header: Option<String>,
    predicted: &[f64],
    probabilities: &[f64],
) -> Result<(), Error> {
    let width = probabilities.len() / predicted.len().max(1);
    output::write_file(output, console, |sink| {
        header.iter().try_for_each(|header| writeln!(sink, "{header}"))?;
        output::write_lines(sink, predicted.len(), |row, text| {
            (if header.is_some() { g } else { g17 })(predicted[row]).push_to(text);
            for &probability in &probabilities[row * width..][..width] {
                text.push(b' ');
                g(probability).push_to(text);
            }
            text.push(b'\n');
        })
    })
}

struct Request<M> {
    wants_probability: bool,
    is_quiet: bool,
    data: Examples,
    model: M,
    output: Output,
}

impl<M: Send> Request<M> {
    /// Reads the data and the model side by side, once the output is known to be writable.
    fn read(
        args: &[OsString],
        console: &mut Console<'_>,
        parse: fn(&[u8]) -> Result<M, Malformed>,
    ) -> Result<Self, Error> {
        let (flags, files) = flags::split(args, "q")?;
        let (mut wants_probability, mut is_quiet) = (false, false);
        for flag in flags {
            match flag.letter {
                'b' => wants_probability = flag.integer()? != 0,
                'q' => is_quiet = true,
                _ => return Err(flag.unknown()),
            }
        }
        let [data_path, model_path, output_path, extra @ ..] = &files[..] else {
            return Err(Error::Usage(String::new()));
        };
        flags::warn_of_extra(extra, console)?;
        let output = output::check(output_path, &[data_path, model_path])?;
        let read_data = || Examples::of(mercer_io::read(data_path), data_path);
        let (data, model) = join(read_data, || output::read_file(model_path, parse));
        Ok(Self { wants_probability, is_quiet, data: data?, model: model?, output })
    }
}
