//! A trained kernel member.

use mercer_data::checked_serde;
use mercer_nn::table::Frame;
use mercer_nystrom::{KernelLogisticModel, KernelRidgeModel, MatrixView, StandardKernel};
use serde::{Deserialize, Serialize};

use super::features::Features;
use crate::additive::AdditiveModel;

checked_serde! {
    #[derive(Clone, Debug)]
    pub(crate) struct KernelModel {
        pub(super) features: Features,
        pub(super) machine: Machine,
        /// A regression's offset.
        pub(super) trend: AdditiveModel,
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Machine {
    Ridge(KernelRidgeModel<StandardKernel>),
    /// Of a skewed target's square root. The target's mean is the prediction's square plus the
    /// variance of its residual.
    Root {
        ridge: KernelRidgeModel<StandardKernel>,
        variance: f64,
    },
    Logistic(KernelLogisticModel<StandardKernel, u32>),
}

impl KernelModel {
    pub(crate) fn scores(&self, frame: &Frame) -> Vec<f64> {
        let x = self.features.points(frame, &Vec::from_iter(0..frame.rows()));
        self.machine.scores(x.view(), self.trend.scores(frame))
    }

    pub(crate) fn outputs(&self) -> usize {
        self.machine.parts().1.len()
    }

    fn is_consistent(&self) -> bool {
        let (landmarks, intercepts) = self.machine.parts();
        landmarks.cols() == self.features.width()
            && self.trend.outputs() == 1
            && intercepts.iter().all(|it| it.is_finite())
    }
}

impl Machine {
    /// Before the response's link, row after row, with each row's offset added.
    pub(super) fn scores(
        &self,
        x: MatrixView<'_>,
        offsets: impl IntoIterator<Item = f64>,
    ) -> Vec<f64> {
        let scores = match self {
            Self::Ridge(ridge) | Self::Root { ridge, .. } => ridge.predict(x),
            Self::Logistic(logistic) => logistic.scores(x),
        };
        // Features are bounded, so only a corrupt file can make them or the kernel overflow.
        let mut scores = scores.unwrap_or_else(|_| self.parts().1.repeat(x.rows()));
        if let Self::Root { variance, .. } = self {
            let mean = |root: f64| (root.max(0.0).powi(2) + variance).max(f64::MIN_POSITIVE);
            scores.iter_mut().for_each(|score| *score = mean(*score).ln());
        }
        for (row, offset) in scores.chunks_mut(self.parts().1.len().max(1)).zip(offsets) {
            row[0] += offset;
        }
        scores
    }

    /// The landmarks and the intercepts.
    fn parts(&self) -> (MatrixView<'_>, &[f64]) {
        match self {
            Self::Ridge(ridge) | Self::Root { ridge, .. } => {
                (ridge.landmarks(), ridge.intercepts())
            }
            Self::Logistic(logistic) => (logistic.landmarks(), logistic.intercepts()),
        }
    }
}
