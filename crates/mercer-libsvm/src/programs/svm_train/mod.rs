//! `svm-train`: LIBSVM's flags and conventions around `mercer-svm`.

mod checks;
mod classes;
mod machine;
mod options;
mod single;
mod write;

use std::ffi::OsString;

use self::options::{Options, Settings};
use super::examples::{Examples, Rows, whole_labels};
use super::folds::Folds;
use super::program::{Console, Program};
use super::report::LAPLACE;
use super::{decimal, flags, output, report};
use crate::Error;
use crate::svm::Model;
use crate::svm::file::{ModelFile, Probability};

/// `svm-train`.
pub const SVM_TRAIN: Program = Program { help: options::HELP, work };

/// The folds whose errors give a regression's Laplace scale.
const LAPLACE_FOLDS: usize = 5;

fn work(args: &[OsString], console: &mut Console<'_>) -> Result<(), Error> {
    let (flags, files) = flags::split(args, "q")?;
    let options = Options::of(&flags)?;
    let (data, output) = Examples::for_training(&files, options.folds.is_none(), console)?;
    let settings = options.settings(data.largest_index());
    checks::check(&settings, &data, console)?;

    let log = &mut console.quiet_if(options.is_quiet);
    if let Some(folds) = options.folds {
        let predicted = cross_validate(&settings, data.rows(), folds, log)?;
        report::cross_validation(console.out, settings.kind.is_regression(), &predicted, &data.y)?;
    } else if let Some(output) = output {
        let model = fit(&settings, data.rows(), log)?;
        output::write_file(&output, console, |sink| model.write(sink))?;
    }
    Ok(())
}

fn fit(settings: &Settings, rows: Rows<'_>, log: &mut Console<'_>) -> Result<ModelFile, Error> {
    if settings.kind.is_classification() {
        return classes::fit(settings, rows.x, &whole_labels(rows.y), log);
    }
    let mut file = single::fit(settings, rows, log)?;
    if settings.probability && settings.kind.is_regression() {
        let predicted = cross_validate(settings, rows, LAPLACE_FOLDS, &mut log.quiet_if(true))?;
        let scale = single::laplace_scale(&predicted, rows.y);
        writeln!(log.out, "{LAPLACE} {}", decimal::g(scale))?;
        file.header.probability = Some(Probability::Laplace(scale));
    }
    Ok(file)
}

fn cross_validate(
    settings: &Settings,
    rows: Rows<'_>,
    folds: usize,
    log: &mut Console<'_>,
) -> Result<Vec<f64>, Error> {
    let folds = Folds::new(rows.y, folds, settings.kind.is_classification(), log)?;
    let mut settings = settings.clone();
    settings.limits.memory /= folds.workers();
    settings.probability &= settings.kind.is_classification();
    folds.cross_validate(rows, &mut vec![(); folds.len()], log, |(), train, test, log| {
        let model = Model::of(&fit(&settings, train, log)?);
        if settings.probability { Ok(model.probabilities(test)?.0) } else { model.predict(test) }
    })
}
