//! Classification: each class against the rest, or all of them at once.

mod model;
mod task;

use mercer_data::Classes;
use mercer_linalg::MatrixView;

pub use self::model::{ClassifierModel, probabilities_from_scores};
use self::task::{Members, Task};
use crate::design::Design;
use crate::input::{check_count, kept_rows};
use crate::problem::Objective;
use crate::settings::{Settings, objective_setters, require_positive, setters};
use crate::{Error, Fit, Loss};

/// Up to this many rows, each may be a class of its own.
const TOY_ROWS: usize = 20;

/// Settings for linear classification, with labels of type `L`.
#[derive(Clone, Debug)]
pub struct Classifier<L> {
    loss: Loss,
    objective: Objective,
    class_weights: Vec<(L, f64)>,
    is_balanced: bool,
    weighs_the_rest: bool,
    start: Option<ClassifierModel<L>>,
    settings: Settings,
}

impl<L: PartialOrd + Clone> Classifier<L> {
    /// Classification with this loss.
    pub fn new(loss: Loss) -> Self {
        Self {
            loss,
            objective: Objective::default(),
            class_weights: Vec::new(),
            is_balanced: false,
            weighs_the_rest: true,
            start: None,
            settings: Settings::default(),
        }
    }

    objective_setters!();
    setters!();

    /// Multiplies C for the rows of one class.
    pub fn class_weight(mut self, label: L, weight: f64) -> Self {
        self.class_weights.retain(|(earlier, _)| *earlier != label);
        self.class_weights.push((label, weight));
        self
    }

    /// Multiplies each class's C so that all classes weigh the same in total.
    pub fn balanced(mut self) -> Self {
        self.is_balanced = true;
        self
    }

    /// With more than two classes, applies a class's weight only where it stands against the rest,
    /// and not where it is among them. LIBLINEAR does so.
    pub fn unweighted_rest(mut self) -> Self {
        self.weighs_the_rest = false;
        self
    }

    /// Starts Newton's method from a model with the same classes, such as the last one in a search
    /// for C. This changes only the speed, and the dual method ignores it.
    pub fn start_from(mut self, model: ClassifierModel<L>) -> Self {
        self.start = Some(model);
        self
    }

    /// Trains on the rows of `x`.
    pub fn fit<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        labels: &[L],
    ) -> Result<Fit<ClassifierModel<L>>, Error> {
        let x = x.into();
        self.fit_weighted(x, labels, &vec![1.0; x.rows()])
    }

    /// Trains with a weight for each row: 0 is as if absent, and 2 as if repeated.
    pub fn fit_weighted<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        labels: &[L],
        weights: &[f64],
    ) -> Result<Fit<ClassifierModel<L>>, Error> {
        let x = x.into();
        self.settings.check()?;
        check_count(x, "labels", labels.len())?;
        let kept = kept_rows(x, weights)?;
        let classes = Classes::of(kept.iter().map(|&row| (row, &labels[row])))?;
        let count = classes.labels().len();
        if count == 1 {
            return Err(Error::OneClass);
        } else if kept.len() > TOY_ROWS && 2 * count > kept.len() {
            return Err(Error::TooManyClasses { classes: count, rows: kept.len() });
        } else if self.start.as_ref().is_some_and(|model| model.classes != classes) {
            return Err(Error::OtherClasses);
        }
        let members = Members::new(&classes, labels, &kept, weights)?;
        let task = Task {
            loss: self.loss,
            objective: self.objective,
            class_weights: self.class_weights(&classes, labels, &members)?,
            weighs_the_rest: self.weighs_the_rest,
        };
        task.check(self.settings.method)?;

        let monitor = self.settings.monitor(task.problems());
        let design = Design::new(x, &kept, self.objective.intercept)?;
        let start = self.start.as_ref().map(|model| &model.trained);
        let (trained, parts) = task.solve(design, &members, start, &self.settings, &monitor)?;
        Ok(Fit::new(ClassifierModel { classes, task, trained }, parts, &monitor))
    }

    fn class_weights(
        &self,
        classes: &Classes<L>,
        labels: &[L],
        members: &Members,
    ) -> Result<Vec<f64>, Error> {
        let mut weights = vec![1.0; classes.labels().len()];
        if self.is_balanced {
            let mut totals = vec![0.0; weights.len()];
            members.iter().for_each(|(class, weight)| totals[class] += weight);
            let mean = totals.iter().sum::<f64>() / totals.len() as f64;
            weights = totals.iter().map(|total| mean / total).collect();
        }
        for (label, weight) in &self.class_weights {
            require_positive("a class weight", *weight)?;
            match classes.index_of(label) {
                Some(class) => weights[class] *= weight,
                None if labels.contains(label) => {}
                None => return Err(Error::UnknownClass),
            }
        }
        Ok(weights)
    }
}
