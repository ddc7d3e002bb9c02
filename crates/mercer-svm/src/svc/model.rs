use mercer_data::Classes;
use mercer_linalg::MatrixView;
use serde::{Deserialize, Serialize};

use super::groups::{Groups, class_pairs};
use super::{Pair, vote};
use crate::input::{check_count, weighted_rows};
use crate::machines::{Machines, checked_serde};
use crate::{Certificate, Error, Kernel};

/// A trained classifier.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct SvcModel<K, L> {
    pub(super) classes: Classes<L>,
    /// C for each class, with its weight.
    pub(super) costs: Vec<f64>,
    pub(super) machines: Machines<K>,
}

checked_serde!(SvcModel<K, L>);

impl<K, L> SvcModel<K, L> {
    fn is_consistent(&self) -> bool {
        let count = self.classes.labels().len();
        count >= 2
            && self.costs.len() == count
            && self.machines.is_consistent(count * (count - 1) / 2)
    }
}

impl<K: Kernel, L: PartialOrd + Clone> SvcModel<K, L> {
    /// The class of each row: the one that wins the most pairs by [`scores`](Self::scores), and
    /// the earliest of those that tie.
    pub fn predict<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Vec<L>, Error> {
        let winners = vote::winners(&self.machines, self.costs.len(), x.into())?;
        Ok(winners.into_iter().map(|class| self.classes()[class].clone()).collect())
    }

    /// Each pair's f(x) in double precision, one row after another, in the order of
    /// [`pairs`](Self::pairs). A positive score means the later class of the pair.
    pub fn scores<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Vec<f64>, Error> {
        self.machines.scores(x.into())
    }

    /// The labels, sorted.
    pub fn classes(&self) -> &[L] {
        self.classes.labels()
    }

    /// The kernel.
    pub fn kernel(&self) -> &K {
        self.machines.functions.kernel()
    }

    /// The training rows that are a support vector of any pair, rising.
    pub fn support(&self) -> &[usize] {
        &self.machines.support
    }

    /// Those rows' values. With a precomputed kernel, only their numbers.
    pub fn support_vectors(&self) -> MatrixView<'_> {
        self.machines.functions.centres()
    }

    /// The machine for each pair of classes: (0, 1), (0, 2), …, (1, 2), … Two classes have one.
    pub fn pairs(&self) -> impl ExactSizeIterator<Item = Pair<'_, K, L>> {
        let pairs: Vec<_> = class_pairs(self.costs.len()).collect();
        pairs.into_iter().enumerate().map(|(number, classes)| Pair { model: self, number, classes })
    }

    /// Recomputes the certificate from the model and its training data, by the kernel's definition
    /// in plain `f64`. It uses nothing from the solver or the micro-kernels, and is much slower.
    pub fn certify<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        labels: &[L],
    ) -> Result<Certificate, Error> {
        let x = x.into();
        self.certify_weighted(x, labels, &vec![1.0; x.rows()])
    }

    /// The same, for a model trained with row weights.
    pub fn certify_weighted<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        labels: &[L],
        weights: &[f64],
    ) -> Result<Certificate, Error> {
        let x = x.into();
        check_count(x, "labels", labels.len())?;
        self.machines.check_training_data(x)?;
        let groups = Groups::new(&self.classes, labels, weighted_rows(x, weights)?)?;
        class_pairs(self.costs.len()).enumerate().try_fold(
            Certificate::EMPTY,
            |all, (number, pair)| {
                Ok(all.join(self.machines.certify(number, &groups.dual(pair, &self.costs), x)?))
            },
        )
    }
}
