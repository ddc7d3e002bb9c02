//! The automatic model, from `mercer-blend`: several families, blended by out-of-fold predictions.

mod leaderboard;

use std::sync::Arc;
use std::time::{Duration, Instant};

use mercer_blend::{Blend, BlendModel, Column, Ensemble, Fit};
use mercer_data::metrics::log_loss;
use mercer_data::{Classes, Weighting, checked_serde};
use mercer_linalg::MatrixView;
use mercer_monitor::Status;
use mercer_store::{Section, Writer};
use serde::{Deserialize, Serialize};

use self::leaderboard::Leaderboard;
use crate::encoded::present_rows;
use crate::kind::{Fitted, load};
use crate::model::{HeldOut, Model, likeliest};
use crate::problem::Problem;
use crate::rule::Rule;
use crate::{
    Check, ClassWeights, Contents, Criterion, Error, Kind, KindInfo, Source, Summary, Targets, Task,
};

const SECTION: Section = Section::required(KIND.info.name, 1);
/// The saved loss is of at most so many training rows, so that it costs little beside the fit.
const CHECKED_ROWS: usize = 1000;

pub(super) const KIND: Kind = Kind {
    info: KindInfo {
        name: "auto",
        noun: "A blend of models",
        criterion: Criterion::CrossValidation,
    },
    help: "A blend of the families that suit the table, weighted by cross-validation",
    tasks: &[Task::Classify, Task::Regress],
    options: &["class-weight", "probability", "metric", "folds"],
    encodes_columns: true,
    default_kernel: None,
    check: |_, _| Ok(()),
    fit,
    forecast,
    tune: None,
    load: |file| load::<Trained>(file, SECTION),
};

checked_serde! {
    struct Trained {
        form: Form,
        class_weights: ClassWeights,
        leaderboard: Leaderboard,
        status: Status,
        /// On some of the training rows.
        loss: f64,
        seconds: f64,
        #[serde(skip)]
        rule: Option<Rule>,
        #[serde(skip)]
        held_out: Option<HeldOut>,
    }
}

#[derive(Serialize, Deserialize)]
enum Form {
    Classes(BlendModel<u32>),
    Numbers(Ensemble),
}

fn configured<T, L>(blend: Blend<T, L>, problem: &Problem<'_>) -> Blend<T, L> {
    let column = |Source { contents, features, .. }| match contents {
        _ if features.is_empty() => None,
        Contents::Numbers => Some(Column::Number(features)),
        Contents::Dates => Some(Column::Date(features)),
        Contents::Categories => Some(Column::Category(features)),
        _ => Some(Column::Text(features)),
    };
    let columns = problem.encoder.columns().map(|it| it.sources().into_iter().filter_map(column));
    let blend = columns.map(Vec::from_iter).into_iter().fold(blend, Blend::columns);
    let blend = problem.options.folds.into_iter().fold(blend, Blend::folds);
    let blend = blend.seed(problem.seed).constraints(problem.constraints.clone());
    blend.oversight(problem.oversight.clone())
}

/// About how long its fit takes.
fn forecast(problem: &Problem<'_>) -> Option<Duration> {
    let classes = problem.encoder.class_names().len();
    configured(Blend::regressor(), problem).forecast(problem.x, classes).ok()
}

fn fit(problem: &Problem<'_>) -> Fitted {
    let (&Problem { x, targets, weights, .. }, start) = (problem, Instant::now());
    let (form, rule, report) = match targets {
        Targets::Classes(classes) => {
            let rule = weighted_rule(problem, classes)?;
            let blend = configured(Blend::classifier(), problem);
            let Fit { model, report } = blend.fit_weighted(x, &classes[..], weights)?;
            (Form::Classes(model), rule, report)
        }
        Targets::Numbers(targets) => {
            let blend = configured(Blend::regressor(), problem);
            let Fit { model, report } = blend.fit_weighted(x, &targets[..], weights)?;
            (Form::Numbers(model), None, report)
        }
    };
    let leaderboard = Leaderboard::of(&report, form.classes(), &targets.select(&report.rows));
    let mut folds = report.folds;
    folds.sort_unstable();
    folds.dedup();
    let trained = Trained {
        loss: form.loss(x, targets, weights)?,
        form,
        class_weights: problem.options.class_weights.clone(),
        leaderboard,
        status: report.status,
        seconds: start.elapsed().as_secs_f64(),
        rule,
        held_out: Some(HeldOut {
            rows: report.rows,
            values: report.out_of_fold,
            folds: folds.len(),
        }),
    };
    Ok((Arc::new(trained), report.status))
}

/// Class weights go into the decision, so that the probabilities stay calibrated.
fn weighted_rule(problem: &Problem<'_>, labels: &[u32]) -> Result<Option<Rule>, Error> {
    let given = &problem.options.class_weights;
    if !given.is_set() {
        return Ok(None);
    }
    let mut weighting = Weighting::default();
    weighting.is_balanced = given.balanced;
    problem.class_weights()?.into_iter().for_each(|(class, weight)| weighting.set(class, weight));
    let rows = present_rows(labels.len(), Some(problem.weights));
    let classes = Classes::to_learn(rows.iter().map(|&row| (row, &labels[row])))?;
    let mut totals = vec![0.0; classes.labels().len()];
    for row in rows {
        totals[classes.index_of(&labels[row]).unwrap_or(0)] += problem.weights[row];
    }
    Ok(Some(Rule::WeightedProbability(weighting.of(&classes, labels, &totals)?)))
}

impl Form {
    fn classes(&self) -> &[u32] {
        if let Self::Classes(model) = self { model.classes() } else { &[] }
    }

    fn ensemble(&self) -> &Ensemble {
        match self {
            Self::Classes(model) => model.ensemble(),
            Self::Numbers(ensemble) => ensemble,
        }
    }

    /// The log loss or the mean squared error, on evenly spaced training rows.
    fn loss(&self, x: MatrixView<'_>, targets: &Targets, weights: &[f64]) -> Result<f64, Error> {
        let rows = present_rows(x.rows(), Some(weights));
        let step = rows.len().div_ceil(CHECKED_ROWS).max(1);
        let rows = Vec::from_iter(rows.into_iter().step_by(step));
        let values = self.ensemble().predict(x.select_rows(&rows).view())?;
        let (classes, targets) = (self.classes(), targets.select(&rows));
        let loss = |(place, values): (usize, &[f64])| match &targets {
            Targets::Numbers(truth) => (truth[place] - values[0]).powi(2),
            Targets::Classes(truth) => {
                let own = classes.binary_search(&truth[place]).map_or(0.0, |index| values[index]);
                log_loss([own].into_iter())
            }
        };
        let losses = values.chunks(classes.len().max(1)).enumerate().map(loss);
        let total: f64 = rows.iter().map(|&row| weights[row]).sum();
        Ok(losses.zip(&rows).map(|(loss, &row)| loss * weights[row] / total).sum())
    }
}

impl Trained {
    fn is_consistent(&self) -> bool {
        matches!(self.form, Form::Numbers(_)) == self.form.ensemble().is_regression()
    }
}

impl Model for Trained {
    fn kind(&self) -> KindInfo {
        KIND.info
    }

    fn classes(&self) -> &[u32] {
        self.form.classes()
    }

    fn predict(&self, x: MatrixView<'_>) -> Result<Targets, Error> {
        Ok(match &self.form {
            Form::Classes(model) => model.predict(x)?.into(),
            Form::Numbers(ensemble) => ensemble.predict(x)?.into(),
        })
    }

    fn rule(&self) -> Option<Rule> {
        self.rule.clone()
    }

    fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        let Form::Classes(model) = &self.form else { return Err(Error::NoScores) };
        Ok(model.scores(x)?)
    }

    fn has_probabilities(&self) -> bool {
        matches!(self.form, Form::Classes(_))
    }

    fn probabilities(&self, x: MatrixView<'_>) -> Result<(Vec<u32>, Vec<f64>), Error> {
        let Form::Classes(model) = &self.form else { return Err(Error::NoProbabilities) };
        let all = model.probabilities(x)?;
        Ok((likeliest(model.classes(), &all), all))
    }

    fn summary(&self) -> Summary {
        Summary::of("leaderboard", self.leaderboard.summaries(self.classes().len()))
            .with("members", self.form.ensemble().families().map(|it| it.2).sum::<usize>())
            .and((&self.class_weights).into())
            .with("status", self.status)
            .with("loss", self.loss)
            .with("fit_seconds", self.seconds)
    }

    fn has_learnt(&self) -> bool {
        self.form.ensemble().families().next().is_some()
    }

    fn out_of_fold(&self) -> Option<&HeldOut> {
        self.held_out.as_ref()
    }

    fn check(&self, x: MatrixView<'_>, targets: &Targets, weights: &[f64]) -> Result<Check, Error> {
        let loss = self.form.loss(x, targets, weights)?;
        let holds = (loss - self.loss).abs() <= 1e-3 * self.loss + 1e-12;
        Ok(Check { summary: Summary::of("loss", loss), holds })
    }

    fn add_to<'a>(&'a self, file: &mut Writer<'a>) {
        file.add(SECTION, self);
    }
}
