//! A case from Rust, on the files and flags that `peers/sweep_files.py` made for the command.

use std::path::PathBuf;

use anyhow::{Context, Result};
use mercer_linalg::Matrix;
use mercer_linear::{Classifier, Loss, RegressionLoss, Regressor};
use mercer_svm::StandardKernel;
use serde::Deserialize;

use crate::rows::Rows;
use crate::stopwatch::RULE;
use crate::svm::problem::Settings;

#[derive(Deserialize)]
pub(super) struct Files {
    train: PathBuf,
    test: PathBuf,
    flags: Flags,
}

#[derive(Deserialize)]
struct Flags {
    task: String,
    /// None for a linear model.
    kernel: Option<String>,
    #[serde(default)]
    gamma: f64,
    cost: Option<f64>,
    nu: Option<f64>,
    #[serde(default)]
    epsilon: f64,
}

impl Files {
    /// Seconds to fit and to predict. Nothing for a data frame, which the model crates do not take.
    pub(super) fn time(&self) -> Result<Vec<f64>> {
        if self.train.extension().is_some_and(|ending| ending == "csv") {
            return Ok(Vec::new());
        }
        let read = |path: &PathBuf| -> Result<Matrix> { Ok(mercer_io::read(path)?.features) };
        let labels = mercer_io::read_array(self.train.with_file_name("labels.npy"))?;
        let labels = labels.context("no labels")?.1;
        let y = labels.view().dense_values::<f64>().context("labels are numbers")?.to_vec();
        let train = Rows { x: read(&self.train)?, y };
        let test = Rows { x: read(&self.test)?, y: Vec::new() };

        let Flags { gamma, nu, epsilon, .. } = self.flags;
        let (c, is_regression) = (self.flags.cost.unwrap_or(1.0), self.flags.task == "regress");
        let kernel = match self.flags.kernel.as_deref() {
            None if is_regression => {
                let svr = Regressor::new(RegressionLoss::Squared).c(c).epsilon(epsilon);
                return both(
                    || Ok(svr.fit(&train.x, &train.y)?),
                    |it| Ok(it.model.predict(&test.x)?),
                );
            }
            None => {
                let svc = Classifier::new(Loss::SquaredHinge).c(c);
                return both(
                    || Ok(svc.fit(&train.x, &train.y)?),
                    |it| Ok(it.model.predict(&test.x)?),
                );
            }
            Some("linear") => StandardKernel::Linear,
            Some("precomputed") => StandardKernel::Precomputed,
            Some("poly") => StandardKernel::Polynomial { degree: 3, gamma, coef0: 0.0 },
            Some("sigmoid") => StandardKernel::Sigmoid { gamma, coef0: 0.0 },
            Some(_) => StandardKernel::Rbf { gamma },
        };
        let (epsilon, is_one_class) =
            (is_regression.then_some(epsilon), self.flags.task == "one-class");
        let settings = Settings { epsilon, nu, is_one_class, ..Settings::new(kernel, c) };
        both(|| settings.fit(&train), |(model, _)| model.predict(&test))
    }
}

fn both<M>(
    fit: impl Fn() -> Result<M>,
    predict: impl Fn(&M) -> Result<Vec<f64>>,
) -> Result<Vec<f64>> {
    let (time, model) = RULE.best(fit)?;
    Ok(vec![time.seconds, RULE.best(|| predict(&model))?.0.seconds])
}
