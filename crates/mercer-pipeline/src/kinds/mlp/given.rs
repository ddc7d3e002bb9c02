//! A [`Network`] that its caller trained, as a model.

use mercer_linalg::MatrixView;
use mercer_monitor::Status;
use mercer_store::{Section, Writer};

use super::KIND;
use super::lesson::outputs;
use crate::bare::{Link, Network};
use crate::encoder::Truth;
use crate::model::{Model, likeliest};
use crate::{Epoch, Error, Facts, Task};

pub(super) const SECTION: Section = Section::required("layers", 1);

mercer_data::checked_serde! {
    pub(crate) struct Given {
        status: Status,
        epochs: Vec<Epoch>,
        classes: Vec<u32>,
        network: Network,
    }
}

impl Given {
    pub(crate) fn new(
        network: Network,
        classes: usize,
        status: Status,
        epochs: Vec<Epoch>,
    ) -> Result<Self, Error> {
        let given = Self { status, epochs, classes: (0..classes as u32).collect(), network };
        Some(given).filter(Self::is_consistent).ok_or(Error::ManyOutputs)
    }

    fn is_consistent(&self) -> bool {
        let has_its_link = matches!(
            (self.classes.len(), self.network.activations().1),
            (0, Link::Identity | Link::Exp) | (2, Link::Logistic) | (3.., Link::Softmax)
        );
        has_its_link && self.network.widths().last() == Some(&outputs(&self.classes))
    }
}

impl Model for Given {
    fn name(&self) -> &'static str {
        KIND.name
    }

    fn classes(&self) -> &[u32] {
        &self.classes
    }

    fn predict(&self, x: MatrixView<'_>) -> Result<Truth, Error> {
        Ok(match self.task() {
            Task::Regress => self.network.outputs(x)?.into(),
            _ => self.probabilities(x)?.0.into(),
        })
    }

    fn function_count(&self) -> usize {
        outputs(&self.classes)
    }

    fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>, Error> {
        self.network.through(Link::Identity, x)
    }

    fn has_probabilities(&self) -> bool {
        !self.classes.is_empty()
    }

    fn probabilities(&self, x: MatrixView<'_>) -> Result<(Vec<u32>, Vec<f64>), Error> {
        let mut all = self.network.outputs(x)?;
        if self.classes.len() == 2 {
            all = all.into_iter().flat_map(|later| [1.0 - later, later]).collect();
        }
        Ok((likeliest(&self.classes, &all), all))
    }

    fn facts(&self) -> Facts {
        let (widths, (activation, link)) = (self.network.widths(), self.network.activations());
        Facts::of("hidden", &widths[1..widths.len() - 1])
            .with("weights", self.network.weight_count())
            .with("activation", activation)
            .with("link", link)
            .with("status", self.status)
            .with("epochs", self.epochs.len())
            .with_some("loss", self.epochs.last().map(|epoch| epoch.training_loss))
    }

    fn epochs(&self) -> &[Epoch] {
        &self.epochs
    }

    fn add_to<'a>(&'a self, file: &mut Writer<'a>) {
        file.add(SECTION, self);
    }
}
