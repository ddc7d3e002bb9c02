//! What a user asks for. Whatever is unset is chosen from the data.

use mercer_data::{Holdout, Scaling};

use crate::{Error, KernelKind, Kind, NumberEncoding, Options, TargetScaling, Task};

/// How to get from examples to a model.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// What to predict. If unset, the labels decide between classes and regression.
    pub task: Option<Task>,
    /// Any scaling but `None` also standardises the target of a regression.
    pub scaling: Scaling,
    /// How a table's numbers become features.
    pub numbers: NumberEncoding,
    /// The scale that a regression is fitted on. If unset it is linear, unless the model chooses.
    pub target_scale: Option<TargetScaling>,
    /// Rows to keep from training, and from the choice of scaling.
    pub holdout: Option<Holdout>,
    /// Decides the model's random choices.
    pub seed: u64,
    /// The kind of model. A kernel SVM by default.
    pub model: Kind,
    /// The model's hyperparameters.
    pub options: Options,
}

impl Settings {
    /// Refuses what cannot go together, as far as that can be told without the data.
    pub fn check(&self) -> Result<(), Error> {
        let Self { model, options, .. } = self;
        let is_taken = |option| option == "positive" || model.options.contains(&option);
        if let Some(option) = options.given().find(|&option| !is_taken(option)) {
            let to = format!("the {} model", model.info.name);
            return Err(Error::Inapplicable { option, to });
        } else if self.kernel().is_none() {
            options.refuse(&["gamma", "degree", "coef0"], "a model with no kernel")?;
        } else if !self.kernel().is_some_and(KernelKind::is_radial) {
            options.refuse(&["learn-scales"], "any kernel but rbf, laplace and matern")?;
        }
        let preprocessing = [
            ("scale", !matches!(self.scaling, Scaling::Auto | Scaling::None)),
            ("numbers", self.numbers != NumberEncoding::Values),
            ("target-scale", self.target_scale.is_some_and(|it| it != TargetScaling::Auto)),
        ];
        if let Some(&(option, _)) = preprocessing.iter().find(|it| it.1 && model.encodes_columns) {
            let to = format!("the {} model, which scales for itself", model.info.name);
            return Err(Error::Inapplicable { option, to });
        }
        self.task.map_or(Ok(()), |task| self.check_for(task))
    }

    pub(crate) fn check_for(&self, task: Task) -> Result<(), Error> {
        if !self.model.tasks.contains(&task) {
            return Err(Error::NoSuchTask { model: self.model.info.name, task });
        } else if task != Task::Classify {
            self.options.refuse(&["class-weight", "probability", "positive"], task)?;
        }
        if let Some(metric) = self.options.metric
            && metric.is_for_classes() != (task == Task::Classify)
        {
            return Err(Error::OtherMetric { metric, task });
        }
        if task != Task::Regress && self.target_scale.is_some() {
            return Err(Error::Inapplicable { option: "target-scale", to: task.to_string() });
        }
        if task == Task::OneClass {
            self.options.refuse(&["cost", "epsilon", "learn-scales"], task)?;
        }
        (self.model.check)(&self.options, task)
    }

    /// The options that are set and mean nothing with this kernel and task. They are not refused,
    /// so that a search over kernels can give each the same options.
    pub fn unused_options(&self, task: Task) -> impl Iterator<Item = &'static str> {
        let used = self.kernel().map_or(&[][..], KernelKind::parameters);
        self.options.given().filter(move |option| match *option {
            "gamma" | "degree" | "coef0" => !used.contains(option),
            "epsilon" => task == Task::Classify,
            "class-weight" => self.options.c == Some(f64::INFINITY),
            _ => false,
        })
    }

    pub(crate) fn kernel(&self) -> Option<KernelKind> {
        self.options.kernel.or(self.model.default_kernel)
    }
}
