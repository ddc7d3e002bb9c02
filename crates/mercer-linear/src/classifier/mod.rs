//! Classification: one-vs-rest, or all the classes at once.

mod model;
mod task;

use mercer_data::input::{check_class_count, check_count, kept_rows};
use mercer_data::{Classes, Weighting};
use mercer_estimator::{Classification, fit_methods, impl_estimator};
use mercer_linalg::MatrixView;

pub use self::model::{ClassifierModel, probabilities_from_scores};
use self::task::{Task, targets};
use crate::design::Design;
use crate::problem::Objective;
use crate::report::fit_of;
use crate::settings::{Settings, objective_setters, setters};
use crate::{Error, Fit, Loss, Report};

/// The hyperparameters of a linear SVM or a logistic regression, with labels of type `L`.
#[derive(Clone, Debug)]
#[doc(alias("LinearSVC", "LogisticRegression"))]
pub struct Classifier<L> {
    loss: Loss,
    objective: Objective,
    weighting: Weighting<L>,
    weighs_the_rest: bool,
    allows_any_class_count: bool,
    start: Option<ClassifierModel<L>>,
    settings: Settings,
}

impl<L: PartialOrd + Clone> Classifier<L> {
    /// Classification with this loss.
    pub fn new(loss: Loss) -> Self {
        Self {
            loss,
            objective: Objective::default(),
            weighting: Weighting::default(),
            weighs_the_rest: true,
            allows_any_class_count: false,
            start: None,
            settings: Settings::default(),
        }
    }

    objective_setters!();
    setters!();

    mercer_estimator::class_weight_setters!();

    /// With more than two classes, applies a class's weight only where it stands against the rest,
    /// and not where it is among them. LIBLINEAR does so.
    pub fn unweighted_rest(mut self) -> Self {
        self.weighs_the_rest = false;
        self
    }

    /// Accepts more classes than half the rows, which is otherwise taken for a mistaken regression.
    pub fn any_class_count(mut self) -> Self {
        self.allows_any_class_count = true;
        self
    }

    /// A warm start for Newton's method, from a model with the same classes, such as the last one in
    /// a search for C. This changes only the speed, and the dual method ignores it.
    #[doc(alias = "warm_start")]
    pub fn start_from(mut self, model: ClassifierModel<L>) -> Self {
        self.start = Some(model);
        self
    }

    fit_methods!(labels: L => Result<Fit<ClassifierModel<L>>, Error>);

    fn train(
        &self,
        x: MatrixView<'_>,
        labels: &[L],
        weights: &[f64],
    ) -> Result<Fit<ClassifierModel<L>>, Error> {
        self.settings.check()?;
        check_count(x, "labels", labels.len())?;
        let kept = kept_rows(x, weights)?;
        let classes = Classes::to_learn(kept.iter().map(|&row| (row, &labels[row])))?;
        let count = classes.labels().len();
        if !self.allows_any_class_count {
            check_class_count(count, kept.len())?;
        }
        if self.start.as_ref().is_some_and(|model| model.classes != classes) {
            return Err(Error::OtherClasses);
        }
        let (targets, mut totals) = (targets(&classes, labels, &kept, weights)?, vec![0.0; count]);
        targets.iter().for_each(|&(class, weight)| totals[class] += weight);
        let task = Task {
            loss: self.loss,
            objective: self.objective,
            class_weights: self.weighting.of(&classes, labels, &totals)?,
            weighs_the_rest: self.weighs_the_rest,
        };
        task.check(self.settings.method)?;

        let monitor = self.settings.oversight.monitor(task.problems());
        let design = Design::new(x, &kept, self.objective.intercept)?;
        let start = self.start.as_ref().map(|model| &model.trained);
        let (trained, parts) = task.solve(design, &targets, start, &self.settings, &monitor)?;
        Ok(fit_of(ClassifierModel { classes, task, trained }, parts, &monitor))
    }
}

impl_estimator!([L: PartialOrd + Clone] Classifier<L>: Classification, L => ClassifierModel<L>, Report);
