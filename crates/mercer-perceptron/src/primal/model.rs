use std::ops::Range;

use mercer_data::Classes;
use mercer_data::input::{check_features, check_width};
use mercer_linalg::MatrixView;
use mercer_monitor::Monitor;
use rayon::prelude::*;

use super::SHARED_ROWS;
use super::arithmetic::GROUP;
use super::packed::Packed;
use super::planes::Planes;
use super::slots::Slots;
use crate::certificate::Geometry;
use crate::decide::{self, BATCH, Scorer};
use crate::examples::{Examples, positive_classes};
use crate::{Certificate, Error};

mercer_data::checked_serde! {
    /// A trained primal perceptron: f(x) = w·x + b for each machine.
    #[derive(Clone, Debug)]
    pub struct PrimalModel<L> {
        pub(super) classes: Classes<L>,
        pub(super) slots: Slots,
        pub(super) dense_width: Option<usize>,
        pub(super) banks: Vec<Planes>,
    }
}

/// One machine of a [`PrimalModel`].
#[derive(Clone, Debug, PartialEq)]
pub struct Plane<'a, L> {
    /// The class that a positive score means.
    pub class: &'a L,
    /// w as (column, value), rising and without its zeros.
    pub weights: Vec<(usize, f64)>,
    /// b.
    pub bias: f64,
}

impl<L> PrimalModel<L> {
    /// The labels, sorted.
    pub fn classes(&self) -> &[L] {
        self.classes.labels()
    }

    /// One for two classes, and otherwise one for each class against the rest.
    pub fn planes(&self) -> impl ExactSizeIterator<Item = Plane<'_, L>> {
        let lanes = self.banks[0].lanes();
        self.positive().enumerate().map(move |(number, class)| {
            let (bank, lane) = (&self.banks[number / lanes], number % lanes);
            let all =
                self.slots.iter().map(|(column, slot)| (column, bank.weights[slot * lanes + lane]));
            let weights = all.filter(|&(_, weight)| weight != 0.0).collect();
            Plane { class: &self.classes()[class], weights, bias: bank.biases[lane] }
        })
    }

    fn positive(&self) -> Range<usize> {
        positive_classes(self.classes().len())
    }

    fn is_consistent(&self) -> bool {
        let Some(lanes @ (1 | GROUP)) = self.banks.first().map(Planes::lanes) else { return false };
        let width = self.banks.iter().map(|bank| bank.weights.len() / lanes).min();
        self.classes().len() >= 2
            && self.banks.len() == self.positive().len().div_ceil(lanes)
            && self.banks.iter().all(|bank| bank.lanes() == lanes)
            && width.is_some_and(|width| {
                width >= GROUP && self.slots.is_consistent(width - width % GROUP - 1)
            })
    }

    /// Checks `x`. Its rows are packed a batch at a time.
    fn scorer<'a>(&'a self, x: MatrixView<'a>) -> Result<impl Scorer + 'a, Error> {
        check_width(self.dense_width, x)?;
        check_features(x)?;
        let (banks, slots, machines) = (&self.banks, &self.slots, self.positive().len());
        Ok(move |rows: &[u32]| {
            let places: Vec<u32> = (0..rows.len() as u32).collect();
            scores(banks, machines, &Packed::new(x, rows, slots), &places)
        })
    }

    /// The certificate, on the packed training rows.
    pub(super) fn measure(
        &self,
        x: &Packed<'_>,
        examples: &Examples,
        squared_reach: f64,
        monitor: &Monitor<'_>,
    ) -> Result<Certificate, Error> {
        let planes = self.banks.par_iter().flat_map_iter(Planes::sizes).collect();
        let geometry = || Some(Geometry { squared_reach, planes });
        let (banks, machines) = (&self.banks, self.positive().len());
        let scorer = |rows: &[u32]| scores(banks, machines, x, rows);
        Certificate::measure(examples, self.positive(), scorer, geometry, monitor)
    }
}

fn scores(banks: &[Planes], machines: usize, x: &Packed<'_>, places: &[u32]) -> Vec<f64> {
    if let [bank] = banks
        && bank.lanes() == machines
    {
        return bank.scores(x, places);
    }
    let (mut scores, lanes) = (vec![0.0; places.len() * machines], banks[0].lanes());
    let step = if matches!(x, Packed::Wide { .. }) { SHARED_ROWS } else { BATCH };
    for (scores, places) in scores.chunks_mut(step * machines).zip(places.chunks(step)) {
        for (first, bank) in (0..).step_by(lanes).zip(banks) {
            for (row, own) in scores.chunks_mut(machines).zip(bank.scores(x, places).chunks(lanes))
            {
                row[first..].iter_mut().zip(own).for_each(|(score, own)| *score = *own);
            }
        }
    }
    scores
}

impl<L: PartialOrd + Clone> PrimalModel<L> {
    /// The class of each row. Of two, the later where f(x) ≥ 0. Of more, the one with the highest
    /// score, and the earliest of those that tie.
    pub fn predict<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Vec<L>, Error> {
        let x = x.into();
        decide::classes(&self.classes, x, self.scorer(x)?)
    }

    /// f(x) for each of the [`planes`](Self::planes), one row after another.
    pub fn scores<'a>(&self, x: impl Into<MatrixView<'a>>) -> Result<Vec<f64>, Error> {
        let x = x.into();
        decide::scores(x, self.scorer(x)?)
    }

    /// The certificate on any labelled rows, from the [`planes`](Self::planes) in plain loops.
    pub fn certify<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        labels: &[L],
    ) -> Result<Certificate, Error> {
        let x = x.into();
        self.certify_rows(x, labels, &(0..x.rows()).collect::<Vec<_>>())
    }

    /// The same, on these rows alone.
    pub fn certify_rows<'a>(
        &self,
        x: impl Into<MatrixView<'a>>,
        labels: &[L],
        rows: &[usize],
    ) -> Result<Certificate, Error> {
        let x = x.into();
        check_width(self.dense_width, x)?;
        let examples = Examples::of(&self.classes, x, labels, Some(rows))?;
        check_features(x)?;
        let squared_reach = rows.iter().map(|&row| x.row(row).dot(x.row(row))).fold(0.0, f64::max);
        let planes: Vec<_> = self.planes().map(|plane| (plane.weights, plane.bias)).collect();
        let score = |row: u32, (w, b): &(Vec<(usize, f64)>, f64)| {
            let weight =
                |column| w.binary_search_by_key(&column, |entry| entry.0).map_or(0.0, |k| w[k].1);
            x.row(row as usize).entries().map(|(column, value)| value * weight(column)).sum::<f64>()
                + b
        };
        let scorer = |rows: &[u32]| {
            rows.iter().flat_map(|&row| planes.iter().map(move |plane| score(row, plane))).collect()
        };
        let sizes = planes.iter().map(|(w, b)| (w.iter().map(|(_, w)| w * w).sum(), *b));
        let geometry = || Some(Geometry { squared_reach, planes: sizes.collect() });
        Certificate::measure(&examples, self.positive(), scorer, geometry, &Monitor::default())
    }
}
