//! Checked data with its task and its held-out rows: what all the fits to one data set share.

use std::time::Instant;

use mercer_data::{ClassNames, Folds, Split};
use mercer_linalg::Matrix;
use mercer_monitor::{Oversight, Status};

use crate::positive::rarer_label;
use crate::{
    Error, Evaluation, Examples, Features, NumberEncoding, Options, OutOfFold, Plan, Settings,
    Task, TaskReason, search, warnings,
};

/// Data and settings that go together, from which the final fit and each fold are planned.
#[derive(Clone, Debug)]
pub struct TrainingSet {
    pub(crate) settings: Settings,
    pub(crate) data: Examples,
    pub(crate) task: Task,
    pub(crate) task_reason: Option<TaskReason>,
    /// The rows to fit, and those held out.
    pub(crate) split: Split,
    pub(crate) oversight: Oversight,
}

impl TrainingSet {
    /// Checks the data, chooses the task, and holds out any rows that the settings ask for.
    pub fn new(settings: &Settings, data: Examples) -> Result<Self, Error> {
        settings.check()?;
        let train = data.check()?;
        if let Features::Matrix(matrix, _) = &data.features
            && let Some((row, column)) = matrix.view().find_non_finite()
        {
            return Err(Error::NotFinite { row, column });
        }
        if settings.numbers != NumberEncoding::Values
            && matches!(data.features, Features::Matrix(..))
        {
            return Err(Error::Inapplicable {
                option: "numbers",
                to: "data that is no table".into(),
            });
        }
        let (task, task_reason) = match settings.task {
            Some(task) => (task, None),
            None => match (TaskReason::of(&data.labels, &train), settings.model.tasks) {
                (Err(Error::UnclearTask { .. }), &[only]) => (only, None),
                (reason, _) => reason.map(|reason| (reason.task(), Some(reason)))?,
            },
        };
        settings.check_for(task)?;
        let mut settings = settings.clone();
        // Chosen once, since a fold's rarer class could be the other.
        if task == Task::Classify && settings.options.positive.is_none() {
            settings.options.positive = rarer_label(&data, &train);
        }
        let (holdout, split) = (settings.holdout, Split { train, test: Vec::new() });
        let mut set =
            Self { settings, data, task, task_reason, split, oversight: Oversight::default() };
        if let Some(holdout) = holdout {
            let split = set.data.constraints.hold_out(holdout, &set.split.train, set.class_of());
            if split.test.is_empty() || split.train.is_empty() {
                return Err(Error::EmptyHoldout(set.data.features.rows()));
            }
            set.split = split;
        }
        Ok(set)
    }

    /// Limits the planning itself, which takes long only to learn scales. That may use half the time.
    pub fn oversight(self, oversight: Oversight) -> Self {
        Self { oversight, ..self }
    }

    /// Plans the final fit, in the data's own memory.
    pub fn into_plan(self) -> Result<Plan, Error> {
        let warnings = warnings::of(&self.data, self.task, &self.split.train);
        let mut plan = Plan::of(self)?;
        plan.warnings = warnings;
        Ok(plan)
    }

    /// The splits of a cross-validation, among the rows that are not held out. One that has a single
    /// class to learn from is left out.
    pub(crate) fn splits(&self, count: usize) -> Result<Vec<Split>, Error> {
        let folds = Folds { count, seed: self.settings.seed };
        let class_of = self.class_of();
        let mut splits = self.data.constraints.cross(folds, &self.split.train, &class_of);
        let is_mixed = |rows: &[usize]| rows.iter().any(|&row| class_of(row) != class_of(rows[0]));
        splits.retain(|split| self.task != Task::Classify || is_mixed(&split.train));
        if splits.is_empty() { Err(Error::NoFolds) } else { Ok(splits) }
    }

    /// Fits and scores each of so many `folds`, each with its own scaling, imputation and
    /// categories. The time limit is for all of them together.
    pub fn cross_validate(&self, folds: usize, oversight: &Oversight) -> Result<OutOfFold, Error> {
        search::Folds::score(self, &self.settings.options, &self.splits(folds)?, oversight)
    }

    fn fold(&self, split: &Split, options: &Options, oversight: Oversight) -> Result<Plan, Error> {
        let settings = Settings { options: options.clone(), ..self.settings };
        Plan::of(Self {
            settings,
            data: self.data.clone(),
            split: split.clone(),
            oversight,
            ..*self
        })
    }

    fn class_of(&self) -> impl Fn(usize) -> u32 + use<> {
        let classes = (self.task == Task::Classify).then(|| ClassNames::of(&self.data.labels).1);
        move |row| classes.as_ref().map_or(0, |classes| classes[row])
    }
}

impl search::Folds for TrainingSet {
    fn features(&self, split: &Split, oversight: Oversight) -> Result<Matrix, Error> {
        Ok(self.fold(split, &self.settings.options, oversight)?.examples.x)
    }

    fn score(
        &self,
        options: &Options,
        splits: &[Split],
        oversight: &Oversight,
    ) -> Result<OutOfFold, Error> {
        let (start, rows) = (Instant::now(), splits.iter().map(|split| split.test.len()).sum());
        let mut so_far: Option<OutOfFold> = None;
        for (number, split) in splits.iter().enumerate() {
            // Planning a fold takes some passes over the data, which nothing can cut short.
            if let Some(done) = &mut so_far
                && oversight.limits.time.is_some_and(|time| start.elapsed() >= time)
            {
                done.status = Status::TimeLimit;
                break;
            }
            let plan = self.fold(split, options, oversight.after(start.elapsed()))?;
            let Oversight { limits, observer } =
                search::as_part(oversight.after(start.elapsed()), [number, splits.len()], start);
            let pipeline = plan.fit(limits, observer)?;
            let status = pipeline.training().expect("it was trained here").status;
            let done = so_far.get_or_insert_with(|| OutOfFold {
                evaluation: Evaluation::new(plan.encoder(), rows),
                folds: 0,
                status,
            });
            if !status.is_success() {
                done.status = status;
            }
            if done.was_stopped() {
                break;
            }
            done.evaluation.append(&pipeline, &plan.held_out().ok_or(Error::NoFolds)?)?;
            done.folds += 1;
        }
        so_far.ok_or(Error::NoFolds)
    }
}
