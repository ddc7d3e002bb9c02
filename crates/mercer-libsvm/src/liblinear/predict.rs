//! `liblinear-predict`.

use std::ffi::OsString;

use super::{Model, Task, refuse_index_zero};
use crate::decimal::{g, g17};
use crate::examples::Examples;
use crate::{Console, Error, Program, flags, output, report};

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
    output::check_writable(output_path)?;
    let read_model =
        || Model::read(&output::read_file(model_path)?).map_err(|error| error.in_file(model_path));
    let (data, model) = rayon::join(|| Examples::read(data_path), read_model);
    let (data, model) = (data?, model?);
    refuse_index_zero(&data, data_path)?;

    let (predicted, probabilities) = if wants_probability {
        model.probabilities(&data.x)?
    } else {
        (model.predict(&data.x)?, Vec::new())
    };
    let width = if wants_probability { model.labels().len() } else { 0 };
    output::write_file(output_path, console, |sink| {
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
