//! `liblinear-train`: LIBLINEAR's flags and conventions around `mercer-linear`.

mod fit;
mod log;
mod options;
mod search;
mod validate;

use std::ffi::OsString;
use std::io;

use mercer_data::input::check_class_count;

use self::fit::Rows;
use self::options::Options;
use self::validate::Validation;
use super::{Task, refuse_index_zero};
use crate::examples::{Examples, classes_in_order};
use crate::{Console, Error, Program, flags, output, report};

/// `liblinear-train`.
pub const TRAIN: Program = Program { help: options::HELP, work };

fn work(args: &[OsString], console: &mut Console<'_>) -> Result<(), Error> {
    let (flags, files) = flags::split(args, options::SWITCHES)?;
    let options = Options::of(&flags)?;
    let (data_path, model_path) = match &files[..] {
        [] => return Err(Error::Usage(String::new())),
        [data] => (data, flags::default_model_path(data)),
        [data, model, extra @ ..] => {
            flags::warn_of_extra(extra, console)?;
            (data, model.clone())
        }
    };
    let writes_model = options.folds.is_none() && !options.searches;
    let output = writes_model.then(|| output::check(&model_path, &[data_path])).transpose()?;
    let data = Examples::read(data_path)?;
    if data.y.is_empty() {
        return Err(Error::in_file(data_path, "it holds no data"));
    }
    refuse_index_zero(&data, data_path)?;
    if let Task::Classify(..) = options.solver.task {
        check_labels(&options, &data, console)?;
    }
    let rows = Rows { x: data.x.view(), y: &data.y };
    if options.searches {
        return search::run(&options, rows, console);
    }

    let mut nowhere = io::sink();
    let out: &mut dyn io::Write = if options.is_quiet { &mut nowhere } else { console.out };
    let log = &mut Console { out, err: console.err };
    if let Some(folds) = options.folds {
        let predicted = Validation::new(rows, folds, log)?.held_out(&options, log)?;
        let is_regression = matches!(options.solver.task, Task::Regress(_));
        report::cross_validation(console.out, is_regression, &predicted, &data.y)?;
    } else if let Some(output) = output {
        let (model, parts) = fit::fit(&options, rows, &mut None)?;
        log::print(&model, &parts, log)?;
        output::write_file(&output, console, |sink| model.write(sink))?;
    }
    Ok(())
}

fn check_labels(
    options: &Options,
    data: &Examples,
    console: &mut Console<'_>,
) -> Result<(), Error> {
    let range = f64::from(i32::MIN)..=f64::from(i32::MAX);
    if let Some(row) = data.y.iter().position(|label| !range.contains(label)) {
        return Err(data.error_at(row, "the label of a class must fit a 32-bit integer"));
    }
    if let Some(label) = data.y.iter().find(|label| label.fract() != 0.0) {
        let class = *label as i32;
        writeln!(console.err, "WARNING: {label} counts as class {class}; -s 11 is regression")?;
    }
    let classes = classes_in_order(&data.y.iter().map(|&label| label as i32).collect::<Vec<_>>());
    check_class_count(classes.len(), data.y.len()).map_err(Error::failed)?;
    for &(class, _) in &options.class_weights {
        if !classes.contains(&class) {
            writeln!(console.err, "WARNING: no row has the label of -w{class}")?;
        }
    }
    Ok(())
}
