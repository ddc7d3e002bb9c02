//! `svm-train`: LIBSVM's flags and conventions around `mercer-svm`.

mod classes;
mod machine;
mod options;
mod screen;
mod single;
mod validate;

use std::ffi::OsString;
use std::io;

use mercer_linalg::MatrixView;

use self::options::{Options, Settings};
use super::file::ModelFile;
use crate::examples::Examples;
use crate::{Console, Error, Program, flags, output, report};

/// `svm-train`.
pub const TRAIN: Program = Program { help: options::HELP, work };

fn work(args: &[OsString], console: &mut Console<'_>) -> Result<(), Error> {
    let (flags, files) = flags::split(args, "q")?;
    let options = Options::of(&flags)?;
    let (data_path, model_path) = match &files[..] {
        [] => return Err(Error::Usage(String::new())),
        [data] => (data, flags::default_model_path(data)),
        [data, model, extra @ ..] => {
            flags::warn_of_extra(extra, console)?;
            (data, model.clone())
        }
    };
    let output = options.folds.is_none().then(|| output::check(&model_path, &[data_path]));
    let output = output.transpose()?;
    let data = Examples::read(data_path)?;
    if data.y.is_empty() {
        return Err(Error::in_file(data_path, "it holds no data"));
    }
    let settings = options.settings(data.largest_index());
    screen::check(&settings, &data, console.err)?;

    let (x, y, mut nowhere) = (data.x.view(), &data.y, io::sink());
    let out: &mut dyn io::Write = if options.is_quiet { &mut nowhere } else { console.out };
    let log = &mut Console { out, err: console.err };
    if let Some(folds) = options.folds {
        let predicted = validate::held_out(&settings, x, y, folds, log)?;
        report::cross_validation(console.out, settings.kind.is_regression(), &predicted, y)?;
    } else if let Some(output) = output {
        let model = fit(&settings, x, y, log)?;
        output::write_file(&output, console, |sink| model.write(sink))?;
    }
    Ok(())
}

fn fit(
    settings: &Settings,
    x: MatrixView<'_>,
    y: &[f64],
    log: &mut Console<'_>,
) -> Result<ModelFile, Error> {
    if settings.kind.is_classification() {
        classes::fit(settings, x, &whole_labels(y), log)
    } else {
        single::fit(settings, x, y, log)
    }
}

/// A model file holds only whole labels, and LIBSVM cuts off any fraction.
fn whole_labels(y: &[f64]) -> Vec<i32> {
    y.iter().map(|&label| label as i32).collect()
}
