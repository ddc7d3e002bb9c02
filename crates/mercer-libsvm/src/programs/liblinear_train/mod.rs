//! `liblinear-train`: LIBLINEAR's flags and conventions around `mercer-linear`.

mod fit;
mod log;
mod options;
mod search;
mod write;

use std::ffi::OsString;

use mercer_data::input::check_class_count;

use self::options::Options;
use super::examples::{Examples, classes_in_order, whole_labels};
use super::folds::Folds;
use super::program::{Console, Program};
use super::{flags, output, report};
use crate::Error;
use crate::liblinear::Task;

/// `liblinear-train`.
pub const LIBLINEAR_TRAIN: Program = Program { help: options::HELP, work };

fn work(args: &[OsString], console: &mut Console<'_>) -> Result<(), Error> {
    let (flags, files) = flags::split(args, options::SWITCHES)?;
    let options = Options::of(&flags)?;
    let writes_model = options.folds.is_none() && !options.searches;
    let (data, output) = Examples::for_training(&files, writes_model, console)?;
    data.refuse_index_zero()?;
    if let Task::Classify(..) = options.solver.task {
        data.check_labels(11, console)?;
        let classes = classes_in_order(&whole_labels(&data.y));
        check_class_count(classes.len(), data.y.len())?;
        for (class, _) in options.class_weights.iter().filter(|it| !classes.contains(&it.0)) {
            writeln!(console.err, "WARNING: no row has the label of -w{class}")?;
        }
    }

    let (rows, log) = (data.rows(), &mut console.quiet_if(options.is_quiet));
    if options.searches {
        search::run(&options, rows, console)?;
    } else if let Some(folds) = options.folds {
        let folds = Folds::new(&data.y, folds, false, log)?;
        let starts = &mut vec![None; folds.len()];
        let predicted = folds.cross_validate(rows, starts, log, |start, train, test, log| {
            fit::fit(&options, train, start, log)?.predict(test)
        })?;
        report::cross_validation(console.out, options.is_regression(), &predicted, &data.y)?;
    } else if let Some(output) = output {
        let model = fit::fit(&options, rows, &mut None, log)?;
        output::write_file(&output, console, |sink| model.write(sink))?;
    }
    Ok(())
}
