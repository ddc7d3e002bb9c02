//! What every model holds: functions f(x) = Σ βⱼK(x, xⱼ) + b that share their support vectors.

use mercer_data::input::{check_features, check_width, dense_width};
use mercer_kernel::{Evaluator, Expansions};
use mercer_linalg::MatrixView;
use mercer_linalg::threads::try_par_map;
use serde::{Deserialize, Serialize};

use crate::dual::Dual;
use crate::solver::Solved;
use crate::{Certificate, Error, Kernel, KernelError, Result, StandardKernel};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Machines<K> {
    pub(crate) functions: Expansions<K>,
    pub(crate) biases: Vec<f64>,
    /// ‖w‖² of each.
    pub(crate) squared_norms: Vec<f64>,
    /// The training row of each centre.
    pub(crate) support: Vec<usize>,
    training_rows: usize,
    /// The width of dense training data.
    dense_width: Option<usize>,
}

impl<K> Machines<K> {
    /// Whether a deserialised model holds `count` whole functions.
    pub(crate) fn is_consistent(&self, count: usize) -> bool {
        let lengths =
            [self.functions.expansions().len(), self.biases.len(), self.squared_norms.len()];
        lengths == [count; 3]
            && self.support.len() == self.functions.centres().rows()
            && self.support.iter().all(|&row| row < self.training_rows)
    }

    /// The training rows of one function's support vectors.
    pub(crate) fn support_of(&self, function: usize) -> Vec<usize> {
        let centres = &self.functions.expansions()[function].centres;
        centres.iter().map(|&centre| self.support[centre as usize]).collect()
    }

    pub(crate) fn coefficients(&self, function: usize) -> &[f64] {
        &self.functions.expansions()[function].coefficients
    }
}

impl<K: Kernel> Machines<K> {
    /// `solved_on` is `x` as the solver saw it, which may be [translated](mercer_kernel::translated).
    pub(crate) fn new(
        kernel: K,
        x: MatrixView<'_>,
        solved_on: MatrixView<'_>,
        solved: Vec<Solved>,
    ) -> Self {
        let (mut biases, squared_norms): (Vec<f64>, _) =
            solved.iter().map(|part| (part.bias, part.squared_norm)).unzip();
        let expansions = solved.into_iter().map(|part| part.expansion).collect();
        let (functions, support) = Expansions::over_rows(kernel, x, expansions);
        let has_moved = |&row: &usize| solved_on.row(row).squared_distance(x.row(row)) > 0.0;
        if functions.is_translated() || support.first().is_some_and(has_moved) {
            // b takes up the translation, so that the score of a support vector is the solver's.
            let point = |centre: u32| solved_on.row(support[centre as usize]);
            for (number, (f, bias)) in functions.expansions().iter().zip(&mut biases).enumerate() {
                let term = |(&centre, c): (&u32, &f64)| c * point(centre).dot(point(0));
                *bias += f.centres.iter().zip(&f.coefficients).map(term).sum::<f64>();
                *bias -= functions.plain_value(number, x.row(support[0]));
            }
        }
        let dense_width = dense_width(x);
        Self { functions, biases, squared_norms, support, training_rows: x.rows(), dense_width }
    }

    fn is_precomputed(&self) -> bool {
        self.functions.kernel().standard() == Some(StandardKernel::Precomputed)
    }

    pub(crate) fn check_input(&self, x: MatrixView<'_>) -> Result<()> {
        let (expected, found) = (self.training_rows, x.cols());
        if self.is_precomputed() && found != expected {
            return Err(KernelError::PrecomputedWidth { expected, found }.into());
        }
        u32::try_from(x.rows()).map_err(|_| KernelError::TooManyRows(x.rows()))?;
        check_width(self.dense_width, x)?;
        Ok(check_features(x)?)
    }

    /// Every function at every row, one row after another, in double precision.
    #[inline(never)]
    pub(crate) fn scores(&self, x: MatrixView<'_>) -> Result<Vec<f64>> {
        self.map_scores(x, self.biases.len(), |scores, out| out.copy_from_slice(scores))
    }

    /// `width` values for each row, which `map` writes from that row's scores.
    pub(crate) fn map_scores(
        &self,
        x: MatrixView<'_>,
        width: usize,
        map: impl Fn(&[f64], &mut [f64]) + Sync,
    ) -> Result<Vec<f64>> {
        self.check_input(x)?;
        let rows: Vec<u32> = (0..x.rows() as u32).collect();
        let (evaluator, step) = (self.functions.exact(), Evaluator::<K>::BATCH);
        let mut mapped = vec![0.0; rows.len() * width];
        try_par_map(mapped.chunks_mut(step * width).zip(rows.chunks(step)), |(mapped, rows)| {
            let (batch, mut scores) = (evaluator.evaluate(x, rows), self.biases.clone());
            for (place, mapped) in mapped.chunks_mut(width).enumerate() {
                for (function, (score, bias)) in scores.iter_mut().zip(&self.biases).enumerate() {
                    *score = batch.values(function)[place] + bias;
                }
                check_finite(&scores)?;
                map(&scores, mapped);
            }
            Ok::<_, Error>(())
        })?;
        Ok(mapped)
    }

    /// One function at some rows of checked input, in double precision.
    pub(crate) fn scores_of(
        &self,
        function: usize,
        x: MatrixView<'_>,
        rows: &[u32],
    ) -> Result<Vec<f64>> {
        let mut scores = self.functions.values_of(function, x, rows);
        scores.iter_mut().for_each(|sum| *sum += self.biases[function]);
        check_finite(&scores).map(|()| scores)
    }

    /// Checks that the support vectors are the rows of `x` that the model says they are.
    pub(crate) fn check_training_data(&self, x: MatrixView<'_>) -> Result<()> {
        self.check_input(x)?;
        let centres = self.functions.centres();
        let matches = |(centre, &row)| {
            self.is_precomputed() || centres.row(centre).squared_distance(x.row(row)) == 0.0
        };
        let is_same =
            x.rows() == self.training_rows && self.support.iter().enumerate().all(matches);
        if is_same { Ok(()) } else { Err(Error::NotTrainingData) }
    }

    /// Judges one function as a solution of `dual`, by the kernel's definition alone.
    pub(crate) fn certify(
        &self,
        function: usize,
        dual: &Dual,
        x: MatrixView<'_>,
    ) -> Result<Certificate> {
        let coefficients = self.coefficients(function);
        let mut beta = vec![0.0; dual.examples.len()];
        for (row, &coefficient) in self.support_of(function).into_iter().zip(coefficients) {
            let place = dual.examples.binary_search_by_key(&row, |example| example.row).ok();
            let allows = |&place: &usize| {
                (dual.examples[place].lower..=dual.examples[place].upper).contains(&coefficient)
            };
            beta[place.filter(allows).ok_or(Error::NotTrainingData)?] = coefficient;
        }
        let sums = self.functions.plain_values(function, x, &dual.rows());
        if !dual.admits(&beta) || check_finite(&sums).is_err() {
            return Ok(Certificate::UNKNOWN);
        }
        let is_convex = self.functions.kernel().is_positive_semidefinite();
        Ok(Certificate::of(dual, &beta, &sums, self.biases[function], is_convex).0)
    }
}

fn check_finite(scores: &[f64]) -> Result<()> {
    let is_finite = scores.iter().all(|score| score.is_finite());
    if is_finite { Ok(()) } else { Err(KernelError::Overflow.into()) }
}
