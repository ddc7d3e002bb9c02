use mercer_data::Classes;
use mercer_data::input::{self, check_features, check_width};
use mercer_kernel::{Evaluator, Expansion, Expansions};
use mercer_linalg::threads::{par_flat_map, try_par_map};
use mercer_linalg::{AsVector, IntoMatrix, MatrixView};
use mercer_monitor::Monitor;

use crate::certificate::Geometry;
use crate::examples::Examples;
use crate::predict::{BATCH, Scorer, model};
use crate::{Certificate, Error, Kernel, StandardKernel};

mercer_data::checked_serde! {
    /// A trained dual perceptron: f(x) = Σⱼ αⱼyⱼK(x, xⱼ) + b for each machine.
    #[derive(Clone, Debug)]
    pub struct DualModel<K, L> {
        pub(super) classes: Classes<L>,
        pub(super) functions: Expansions<K>,
        pub(super) biases: Vec<f64>,
        /// The training row of each centre.
        pub(super) support: Vec<usize>,
        pub(super) training_rows: usize,
        pub(super) dense_width: Option<usize>,
    }
}

/// One machine of a [`DualModel`].
#[derive(Clone, Debug, PartialEq)]
pub struct Machine<'a, L> {
    /// The class that a positive score means.
    pub class: &'a L,
    /// The training rows on which it made a mistake, rising.
    pub support: Vec<usize>,
    /// αy of each.
    pub coefficients: &'a [f64],
    /// b.
    pub bias: f64,
    /// For a linear kernel, w as (column, value), rising and without its zeros.
    pub weights: Option<Vec<(usize, f64)>>,
}

impl<L> Machine<'_, L> {
    /// (training row, α), where α is not 0. Without averaging it is the rate times the mistakes.
    pub fn alpha(&self) -> Vec<(usize, f64)> {
        self.support.iter().zip(self.coefficients).map(|(&row, c)| (row, c.abs())).collect()
    }
}

model!(DualModel<K>);

impl<K, L> DualModel<K, L> {
    /// The kernel.
    pub fn kernel(&self) -> &K {
        self.functions.kernel()
    }

    /// The training rows on which any machine made a mistake, rising.
    pub fn support(&self) -> &[usize] {
        &self.support
    }

    fn is_consistent(&self) -> bool {
        self.classes().len() >= 2
            && [self.functions.expansions().len(), self.biases.len()] == [self.positive().len(); 2]
            && self.support.len() == self.functions.centres().rows()
            && self.support.iter().all(|&row| row < self.training_rows)
    }
}

impl<K: Kernel, L: PartialOrd + Clone> DualModel<K, L> {
    /// One for two classes, and otherwise one-vs-rest.
    #[doc(alias("dual_coef", "intercept"))]
    pub fn machines(&self) -> impl ExactSizeIterator<Item = Machine<'_, L>> {
        self.positive().enumerate().map(|(number, class)| {
            let Expansion { centres, coefficients } = &self.functions.expansions()[number];
            Machine {
                class: &self.classes()[class],
                support: centres.iter().map(|&centre| self.support[centre as usize]).collect(),
                coefficients,
                bias: self.biases[number],
                weights: self.functions.weights(number),
            }
        })
    }

    /// Recomputes the certificate from the model and the `rows` of its training data that it learnt
    /// from, by the kernel's definition in plain `f64`. It uses no micro-kernel, and is much slower.
    pub fn certify_rows<'a>(
        &self,
        x: impl IntoMatrix<'a>,
        labels: &(impl AsVector<L> + ?Sized),
        rows: &[usize],
    ) -> Result<Certificate, Error> {
        let x = input::rows(x)?;
        let x = self.checked(x.view())?;
        let examples = Examples::of(&self.classes, x, &labels.as_vector(), Some(rows))?;
        let (functions, biases) = (&self.functions, &self.biases);
        let is_kept = |(centre, &row): (usize, &usize)| {
            self.is_precomputed()
                || functions.centres().row(centre).squared_distance(x.row(row)) == 0.0
        };
        if x.rows() != self.training_rows || !self.support.iter().enumerate().all(is_kept) {
            return Err(Error::NotTrainingData);
        }
        let at = |&row: &u32| {
            (0..biases.len())
                .map(move |f| functions.plain_value(f, x.row(row as usize)) + biases[f])
        };
        let scorer = |rows: &[u32]| rows.iter().flat_map(at).collect();
        self.measure(x, &examples, scorer, &Monitor::default())
    }

    fn is_precomputed(&self) -> bool {
        self.kernel().standard() == Some(StandardKernel::Precomputed)
    }

    fn checked<'a>(&self, x: MatrixView<'a>) -> Result<MatrixView<'a>, Error> {
        let (expected, found) = (self.training_rows, x.cols());
        if self.is_precomputed() && found != expected {
            return Err(mercer_kernel::Error::PrecomputedWidth { expected, found }.into());
        }
        self.kernel().validate()?;
        check_width(self.dense_width, x)?;
        check_features(x)?;
        Ok(x)
    }

    fn scorer<'a>(&'a self, x: MatrixView<'a>) -> Result<impl Scorer + 'a, Error> {
        Ok(self.unchecked_scorer(self.checked(x)?))
    }

    pub(super) fn unchecked_scorer<'a>(&'a self, x: MatrixView<'a>) -> impl Scorer + 'a {
        let (evaluator, biases) = (self.functions.exact(), &self.biases);
        move |rows: &[u32]| {
            let batch = |rows: &[u32]| {
                let batch = evaluator.evaluate(x, rows);
                let places =
                    (0..rows.len()).flat_map(|row| (0..biases.len()).map(move |f| (row, f)));
                places.map(|(row, f)| batch.values(f)[row] + biases[f]).collect::<Vec<_>>()
            };
            par_flat_map(rows.chunks(Evaluator::<K>::BATCH), batch)
        }
    }

    /// The certificate, on the training data.
    pub(super) fn measure(
        &self,
        x: MatrixView<'_>,
        examples: &Examples,
        scorer: impl Scorer,
        monitor: &Monitor<'_>,
    ) -> Result<Certificate, Error> {
        let geometry = || {
            self.kernel().is_positive_semidefinite().then_some(())?;
            let planes = self.sizes(&scorer, monitor)?;
            Some(Geometry { max_squared_norm: self.max_squared_norm(x, &examples.rows), planes })
        };
        Certificate::measure(examples, self.positive(), &scorer, geometry, monitor)
    }

    /// The greatest K(x, x).
    fn max_squared_norm(&self, x: MatrixView<'_>, rows: &[u32]) -> f64 {
        let diagonal = |row: usize| match self.is_precomputed() {
            true => x.row(row).get(row),
            false => self.kernel().value(x.row(row), x.row(row)),
        };
        rows.iter().map(|&row| diagonal(row as usize)).fold(0.0, f64::max)
    }

    /// ‖w‖² = Σⱼ αⱼyⱼ(f(xⱼ) − b) and b of each machine, if there is time for it.
    fn sizes(&self, scorer: &impl Scorer, monitor: &Monitor<'_>) -> Option<Vec<(f64, f64)>> {
        let rows: Vec<u32> = self.support.iter().map(|&row| row as u32).collect();
        let batch = |rows| monitor.may_measure().map(|()| scorer(rows));
        let scores = try_par_map(rows.chunks(BATCH), batch).ok()?.concat();
        let biases = &self.biases;
        let size = |(f, Expansion { centres, coefficients }): (usize, &Expansion)| {
            let sums = centres.iter().map(|&j| scores[j as usize * biases.len() + f] - biases[f]);
            (sums.zip(coefficients).map(|(sum, c)| sum * c).sum::<f64>().max(0.0), biases[f])
        };
        Some(self.functions.expansions().iter().enumerate().map(size).collect())
    }
}
