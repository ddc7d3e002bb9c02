//! Multi-layer perceptrons, from `mercer-nn`.

use std::sync::Arc;

use mercer_data::input::require;
use mercer_linalg::{MatrixView, Values};
use mercer_monitor::Status;
use mercer_nn::{Activation, Epoch, Fit, Link, Mlp, MlpModel, MlpNetwork, MlpReport, Tensor};
use mercer_store::{Reader, Section, Writer};
use serde::{Deserialize, Serialize};

use crate::kind::{Fitted, Loaded, load};
use crate::model::{Model, likeliest};
use crate::problem::Problem;
use crate::search::Search;
use crate::{
    Check, ClassWeights, Criterion, Error, Kind, KindInfo, Options, Summary, Targets, Task, Tuning,
};

const SECTION: Section = Section::required(KIND.info.name, 2);

pub(super) const KIND: Kind = Kind {
    info: KindInfo { name: "mlp", noun: "A neural network", criterion: Criterion::Epochs },
    help: "A multi-layer perceptron: a neural network of dense layers",
    tasks: &[Task::Classify, Task::Regress],
    options: &[
        "hidden",
        "epochs",
        "batch-size",
        "optimizer",
        "learning-rate",
        "restarts",
        "class-weight",
        "probability",
    ],
    encodes_columns: false,
    default_kernel: None,
    check: |options, _| {
        let narrowest = options.hidden.iter().flatten().min().map_or(1.0, |&width| width as f64);
        Ok(require(narrowest > 0.0, "a layer's width", "at least 1", narrowest)?)
    },
    fit,
    forecast: |_| None,
    tune: Some(tune),
    load: |file| load::<Trained>(file, SECTION)?.map_or_else(|| load_old(file), |it| Ok(Some(it))),
};

#[derive(Serialize, Deserialize)]
pub(crate) struct Trained {
    history: History,
    form: Form,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum History {
    /// With the class weights as they were given, and by class number.
    Fitted(MlpReport, ClassWeights, Vec<(u32, f64)>),
    /// The caller trained it.
    Imported(Status, Vec<Epoch>),
}

#[derive(Serialize, Deserialize)]
enum Form {
    Classes(MlpModel<u32>),
    Numbers(MlpNetwork),
}

/// One to three layers, each half as wide as the one before.
fn tune(search: &Search<'_>) -> Result<Tuning, Error> {
    let given = search.problem.options;
    let funnel = |first: usize, depth: usize| (0..depth).map(|layer| first >> layer).collect();
    let usual =
        [16, 64, 256].into_iter().flat_map(|first| (1..=3).map(move |depth| funnel(first, depth)));
    let shapes: Vec<Vec<_>> = given.hidden.clone().map_or_else(|| usual.collect(), |it| vec![it]);
    let candidate = |hidden| {
        (Summary::of("hidden", &hidden), Options { hidden: Some(hidden), ..given.clone() })
    };
    search.race(&Vec::from_iter(shapes.into_iter().map(candidate)), None)
}

fn configured<T, L>(mlp: Mlp<T, L>, problem: &Problem<'_>) -> Mlp<T, L> {
    let options = problem.options;
    let mlp = options.hidden.as_deref().into_iter().fold(mlp, Mlp::hidden);
    let mlp = options.optimizer.into_iter().fold(mlp, Mlp::solver);
    let mlp = options.learning_rate.into_iter().fold(mlp, Mlp::learning_rate);
    let mlp = options.batch_size.into_iter().fold(mlp, Mlp::batch_size);
    let mlp = options.epochs.into_iter().fold(mlp, Mlp::epochs);
    let mlp = options.restarts.into_iter().fold(mlp, Mlp::restarts);
    let mlp = mlp.seed(problem.seed).constraints(problem.constraints.clone());
    mlp.oversight(problem.oversight.clone())
}

fn classifier(
    given: &ClassWeights,
    by_class: &[(u32, f64)],
) -> Mlp<mercer_nn::Classification, u32> {
    let mlp = if given.balanced { Mlp::classifier().balanced() } else { Mlp::classifier() };
    by_class.iter().fold(mlp, |mlp, &(class, weight)| mlp.class_weight(class, weight))
}

fn fit(problem: &Problem<'_>) -> Fitted {
    let (&Problem { options, x, weights, .. }, by_class) = (problem, problem.class_weights()?);
    let (form, report) = match problem.targets {
        Targets::Classes(classes) => {
            let mlp = configured(classifier(&options.class_weights, &by_class), problem);
            let Fit { model, report } = mlp.fit_weighted(x, &classes[..], weights)?;
            (Form::Classes(model), report)
        }
        Targets::Numbers(targets) => {
            let fit =
                configured(Mlp::regressor(), problem).fit_weighted(x, &targets[..], weights)?;
            (Form::Numbers(fit.model), fit.report)
        }
    };
    let status = report.training.status;
    let history = History::Fitted(report, options.class_weights.clone(), by_class);
    Ok((Arc::new(Trained { history, form }), status))
}

/// Converts the two sections of version 1: the command's, and Python's.
fn load_old(file: &mut Reader) -> Loaded {
    type Layers = (Vec<usize>, Vec<usize>, Vec<Tensor>);
    type Own = (mercer_nn::MlpSettings, ClassWeights, Vec<(u32, f64)>, mercer_nn::Report, f64);
    type Imported = (Status, Vec<Epoch>, Vec<u32>, Vec<usize>, Activation, Link, Values);
    let convert = |(own, classes, (columns, widths, tensors)): (Own, Vec<u32>, Layers)| {
        let (settings, class_weights, by_class, training, loss) = own;
        let link = match classes.len() {
            0 => Link::Identity,
            2 => Link::Logistic,
            _ => Link::Softmax,
        };
        let weights = Values::F32(tensors.iter().flat_map(Tensor::values).copied().collect());
        let widths = [&[columns.len()], &widths[..]].concat();
        let network = MlpNetwork::new(widths, Activation::Relu, link, weights)?;
        let history =
            History::Fitted(MlpReport { settings, training, loss }, class_weights, by_class);
        Trained::new(network.on_columns(columns)?, classes, history)
    };
    let import = |(status, epochs, classes, widths, activation, link, weights): Imported| {
        let network = MlpNetwork::new(widths, activation, link, weights)?;
        Trained::new(network, classes, History::Imported(status, epochs))
    };
    let own = file.take(Section::required(KIND.info.name, 1))?.map(convert);
    let model = own.or(file.take(Section::required("layers", 1))?.map(import)).transpose();
    let model = model.map_err(|error| mercer_store::Error::Malformed(error.to_string()))?;
    Ok(model.map(|model| Arc::new(model) as _))
}

impl Trained {
    pub(crate) fn new(
        network: MlpNetwork,
        classes: Vec<u32>,
        history: History,
    ) -> Result<Self, Error> {
        let form = match network.widths().last() {
            _ if !classes.is_empty() => Form::Classes(MlpModel::new(classes, network)?),
            Some(1) => Form::Numbers(network),
            _ => return Err(Error::ManyOutputs),
        };
        Ok(Self { history, form })
    }

    fn network(&self) -> &MlpNetwork {
        match &self.form {
            Form::Classes(model) => model.network(),
            Form::Numbers(network) => network,
        }
    }
}

impl Model for Trained {
    fn kind(&self) -> KindInfo {
        KIND.info
    }

    fn classes(&self) -> &[u32] {
        if let Form::Classes(model) = &self.form { model.classes() } else { &[] }
    }

    fn predict(&self, x: MatrixView<'_>) -> Result<Targets, Error> {
        Ok(match &self.form {
            Form::Classes(_) => self.probabilities(x)?.0.into(),
            Form::Numbers(network) => network.predict(x)?.into(),
        })
    }

    fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        Ok(self.network().scores(x)?)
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
        let (network, widths) = (self.network(), self.network().widths());
        let shape = Summary::of("hidden", &widths[1..widths.len() - 1])
            .with("weights", network.weight_count());
        match &self.history {
            History::Fitted(MlpReport { settings, training, loss }, class_weights, _) => shape
                .with("optimizer", settings.solver)
                .with("learning_rate", settings.learning_rate)
                .with("batch_size", settings.batch_size)
                .with_some("restarts", Some(settings.restarts).filter(|&count| count > 1))
                .and(class_weights.into())
                .with("status", training.status)
                .with("epochs", training.epochs.len())
                .with("kept_epoch", training.kept_epoch.map(|epoch| epoch.saturating_add(1)))
                .with("validation_loss", training.validation_loss())
                .with("loss", loss)
                .with("fit_seconds", training.elapsed.as_secs_f64()),
            History::Imported(status, epochs) => shape
                .with("activation", network.activation())
                .with("link", network.link())
                .with("status", status)
                .with("epochs", epochs.len())
                .with_some("loss", epochs.last().map(|epoch| epoch.training_loss)),
        }
    }

    fn has_learnt(&self) -> bool {
        match &self.history {
            History::Fitted(report, ..) => report.training.has_learnt(),
            History::Imported(_, epochs) => !epochs.is_empty(),
        }
    }

    fn epochs(&self) -> &[Epoch] {
        match &self.history {
            History::Fitted(report, ..) => &report.training.epochs,
            History::Imported(_, epochs) => epochs,
        }
    }

    fn check(&self, x: MatrixView<'_>, targets: &Targets, weights: &[f64]) -> Result<Check, Error> {
        let History::Fitted(report, class_weights, by_class) = &self.history else {
            return Err(Error::Foreign);
        };
        let loss = match &self.form {
            Form::Classes(model) => {
                classifier(class_weights, by_class).loss(model, x, targets.classes()?, weights)?
            }
            Form::Numbers(model) => Mlp::regressor().loss(model, x, targets.numbers()?, weights)?,
        };
        let holds = (loss - report.loss).abs() <= 1e-3 * report.loss + 1e-6;
        Ok(Check { summary: Summary::of("loss", loss), holds })
    }

    fn add_to<'a>(&'a self, file: &mut Writer<'a>) {
        file.add(SECTION, self);
    }
}
