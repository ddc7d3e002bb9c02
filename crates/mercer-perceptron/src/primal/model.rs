use mercer_data::Classes;
use mercer_data::input::{self, check_features, check_width};
use mercer_linalg::threads::par_flat_map;
use mercer_linalg::{AsVector, IntoMatrix, MatrixView};
use mercer_monitor::Monitor;

use super::arithmetic::GROUP;
use super::packed::{Packed, SHARED_ROWS};
use super::planes::Planes;
use super::slots::Slots;
use crate::certificate::Geometry;
use crate::examples::Examples;
use crate::predict::{BATCH, Scorer, model};
use crate::{Certificate, Error};

mercer_data::checked_serde! {
    /// A trained primal perceptron: f(x) = w·x + b for each machine.
    #[derive(Clone, Debug)]
    pub struct PrimalModel<L> {
        pub(super) classes: Classes<L>,
        pub(super) slots: Slots,
        pub(super) dense_width: Option<usize>,
        #[serde(rename = "banks")]
        pub(super) blocks: Vec<Planes>,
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

model!(PrimalModel);

impl<L> PrimalModel<L> {
    /// One for two classes, and otherwise one-vs-rest.
    #[doc(alias("coef", "intercept"))]
    pub fn planes(&self) -> impl ExactSizeIterator<Item = Plane<'_, L>> {
        let lanes = self.blocks[0].lanes();
        self.positive().enumerate().map(move |(number, class)| {
            let (block, lane) = (&self.blocks[number / lanes], number % lanes);
            let weight = |(column, slot)| (column, block.weights[slot * lanes + lane]);
            let weights = self.slots.iter().map(weight).filter(|entry| entry.1 != 0.0).collect();
            Plane { class: &self.classes()[class], weights, bias: block.biases[lane] }
        })
    }

    fn is_consistent(&self) -> bool {
        let Some(lanes @ (1 | GROUP)) = self.blocks.first().map(Planes::lanes) else {
            return false;
        };
        let width = self.blocks.iter().map(|block| block.weights.len() / lanes).min().unwrap_or(0);
        self.classes().len() >= 2
            && self.blocks.len() == self.positive().len().div_ceil(lanes)
            && self.blocks.iter().all(|block| block.lanes() == lanes)
            && width >= GROUP
            && self.slots.is_consistent(width - width % GROUP - 1)
    }

    /// Checks `x`. Its rows are packed a batch at a time.
    fn scorer<'a>(&'a self, x: MatrixView<'a>) -> Result<impl Scorer + 'a, Error> {
        check_width(self.dense_width, x)?;
        let (blocks, slots, machines) = (&self.blocks, &self.slots, self.positive().len());
        Ok(move |rows: &[u32]| {
            let places: Vec<u32> = (0..rows.len() as u32).collect();
            // Each row is read once, so it is not worth a copy.
            let is_in_place =
                blocks[0].lanes() > 1 && !x.is_sparse() && slots.are_columns(x.cols());
            let x =
                if is_in_place { Packed::Wide { x, rows } } else { Packed::new(x, rows, slots) };
            scores(blocks, machines, &x, &places)
        })
    }

    /// The certificate, on the packed training rows.
    pub(super) fn measure(
        &self,
        x: &Packed<'_>,
        examples: &Examples,
        max_squared_norm: f64,
        monitor: &Monitor<'_>,
    ) -> Result<Certificate, Error> {
        let planes = par_flat_map(&self.blocks, Planes::sizes);
        let geometry = || Some(Geometry { max_squared_norm, planes });
        let (blocks, machines) = (&self.blocks, self.positive().len());
        let scorer = |rows: &[u32]| scores(blocks, machines, x, rows);
        Certificate::measure(examples, self.positive(), scorer, geometry, monitor)
    }
}

fn scores(blocks: &[Planes], machines: usize, x: &Packed<'_>, places: &[u32]) -> Vec<f64> {
    if let [block] = blocks
        && block.lanes() == machines
    {
        return block.scores(x, places);
    }
    let (mut scores, lanes) = (vec![0.0; places.len() * machines], blocks[0].lanes());
    let step = if matches!(x, Packed::Wide { .. }) { SHARED_ROWS } else { BATCH };
    for (scores, places) in scores.chunks_mut(step * machines).zip(places.chunks(step)) {
        for (first, block) in (0..).step_by(lanes).zip(blocks) {
            for (row, own) in scores.chunks_mut(machines).zip(block.scores(x, places).chunks(lanes))
            {
                row[first..].iter_mut().zip(own).for_each(|(score, own)| *score = *own);
            }
        }
    }
    scores
}

impl<L: PartialOrd + Clone> PrimalModel<L> {
    /// The certificate on some `rows` of any labelled data, from the [`planes`](Self::planes) in
    /// plain loops.
    pub fn certify_rows<'a>(
        &self,
        x: impl IntoMatrix<'a>,
        labels: &(impl AsVector<L> + ?Sized),
        rows: &[usize],
    ) -> Result<Certificate, Error> {
        let x = input::rows(x)?;
        let x = x.view();
        check_width(self.dense_width, x)?;
        let examples = Examples::of(&self.classes, x, &labels.as_vector(), Some(rows))?;
        check_features(x)?;
        let max_squared_norm =
            rows.iter().map(|&row| x.row(row).dot(x.row(row))).fold(0.0, f64::max);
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
        let geometry = || Some(Geometry { max_squared_norm, planes: sizes.collect() });
        Certificate::measure(&examples, self.positive(), scorer, geometry, &Monitor::default())
    }
}
